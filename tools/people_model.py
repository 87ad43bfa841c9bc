"""The bundle's model of people's decks. Each real deck is set against other builds of its pool."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from draftbot import Advisor
from draftbot.core.arrays import Doubles
from draftbot.decks.build_options import BuildOptions, can_build
from draftbot.decks.mana_base import with_basics
from draftbot.decks.proposals import Proposer
from draftbot.models.context import SetContext
from draftbot.models.decks.training import BuiltPool
from draftbot.models.people.model import FOLDER, DeckArrays, bundled_people_model
from draftbot.models.people.training import Choice, ChoiceSet, train_people_model
from draftbot.models.picks.card_inputs import InputNames
from tools.pick_models import deck_sets

_STEPS = 7000
_SWAPS_TRIED, _DECKS_DRAWN = 34, 4
_SPELLS, _MOST_CARDS = range(20, 27), 36
# Of a basic land being the card that goes out or comes in.
_BASIC_ODDS = 0.4


def _choice(
    context: SetContext, proposer: Proposer, pool: BuiltPool, random: np.random.Generator
) -> Choice | None:
    evaluator, is_played = context.evaluator, pool.played >= 0.5
    basics = np.flatnonzero(evaluator.shape.mana.basic_type.any(axis=1))
    columns = np.union1d(pool.cards, basics)
    shape, places = evaluator.shape.among(columns), columns.searchsorted(pool.cards)

    def counted(cards: list[int] | np.ndarray) -> Doubles:
        return np.bincount(columns.searchsorted(cards), minlength=len(columns)).astype(float)

    deck, is_land = counted(pool.cards[is_played]), shape.mana.is_land
    if deck @ (1 - is_land) not in _SPELLS or deck.sum() > _MOST_CARDS:
        return None
    # Close calls teach most, so swaps are drawn by the proposer's doubt. The last place is a basic.
    chances, (cut, added) = proposer.chances(pool.cards), np.zeros((2, len(columns) + 1))
    np.maximum.at(cut, places[is_played], 1.04 - chances[is_played])
    np.maximum.at(added, places[~is_played], chances[~is_played] + 0.02)
    cut[-1] = added[-1] = _BASIC_ODDS
    odds = np.outer(cut, added) * (1 - np.eye(len(cut)))
    odds = np.minimum(_SWAPS_TRIED * odds / odds.sum(), 1)
    # Every card that was left out is also tried once, in place of one of its kind.
    spare = np.flatnonzero(added[:-1])
    alike = (
        cut[:-1, None] * (is_land[:, None] == is_land[spare]) * (1 - np.eye(len(deck)))[:, spare]
    )
    alike = np.vstack([alike, 9 * is_land[spare] + 1e-6])
    replaced = (np.log(alike + 1e-30) + random.gumbel(size=alike.shape)).argmax(axis=0)
    is_drawn = random.random(odds.shape) < odds
    is_drawn[replaced, spare] = False
    outs, ins = np.nonzero(is_drawn)

    logits = np.log(chances / (1 - chances + 1e-6) + 1e-9)
    noisy = 1 / (1 + np.exp(-logits - random.logistic(size=(_DECKS_DRAWN, len(logits)))))
    lists = [cards for _, cards in proposer.proposals(pool.cards, BuildOptions())]
    lists += [proposer.persons_build(pool.cards, row) for row in noisy]
    far = np.unique([counted(cards) for cards in lists], axis=0)
    far = far[(np.abs(far - deck).sum(axis=1) > 2) & (far.sum(axis=1) <= _MOST_CARDS + 1)]

    one = np.eye(len(cut), len(deck))
    decks = np.vstack([deck, deck - one[replaced] + one[spare], deck - one[outs] + one[ins], far])
    weights = np.concatenate(
        [np.zeros(1 + len(spare)), -np.log(odds[outs, ins]), np.ones(len(far))]
    )
    passed = np.zeros(decks.shape, np.int8)
    passed[1 + np.arange(len(spare)), spare] = 1
    decks, playable = with_basics(shape.mana, decks), evaluator.quality.playable[columns]
    builds = DeckArrays.of(shape, playable, decks, shape.mana.castable(decks))
    halved = DeckArrays(*(array.astype(np.float16) for array in builds))
    return Choice(columns, halved, weights.astype(np.float32), passed)


def build_people_model(out: Path = FOLDER, left_out: Collection[str] = ()) -> None:
    random, sets = np.random.default_rng(0), []
    for decks in deck_sets(left_out):
        context = Advisor.for_set(decks.source.training.catalog.code).context
        proposer, cards = Proposer(context.scorer, context.evaluator), context.evaluator.cards
        pools = (pool for pool in decks.pools if can_build([cards[at] for at in pool.cards]))
        choices = filter(None, (_choice(context, proposer, pool, random) for pool in pools))
        sets.append(ChoiceSet(decks, list(choices), len(cards)))
    train_people_model(sets, InputNames(), out, _STEPS)
    bundled_people_model.cache_clear()
