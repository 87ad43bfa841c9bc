"""A pack's cards by the chance that a person takes them, with all that is known of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from draftbot.advisor.reasons import explainer_of
from draftbot.cards.card import Card
from draftbot.cards.statistics import CardStatistics
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.decks.build_options import can_build
from draftbot.decks.builder import builder_of
from draftbot.models.context import SetContext
from draftbot.models.evaluator.picks import USUAL_PLAY_CHANCE
from draftbot.models.picks.inputs import add_seen, situations_of

_UNKNOWN = CardStatistics()


class Situation(NamedTuple):
    pack: Sequence[Card]
    pool: Sequence[Card] = ()
    seen: Sequence[Sequence[Card]] = ()
    """The packs of the picks just before, oldest first."""

    def after_taking(self, name: str) -> "Situation":
        """The same pack, with this card moved to the pool."""
        pack, pool, seen = self
        at = [card.name for card in pack].index(name)
        left = [*pack[:at], *pack[at + 1 :]]
        return Situation(left, [*pool, pack[at]], [*seen, pack] if seen else [])


@displayed("card probability predicted_win_rate gih_win_rate reasons")
@dataclass(frozen=True)
class Pick:
    """One card of a pack, as ranked. A figure that is not known is None."""

    card: str
    probability: float
    """That a person takes it."""
    strength: float
    """Log odds of being taken as a first pick, against the set's median card."""
    fit: float
    """What this pool and draft add to those odds, against the pack's other cards."""
    maindeck_probability: float | None
    """That it makes the deck if taken."""
    predicted_win_rate: float
    """Of the deck that this draft ends in, if it is taken."""
    gih_win_rate: float | None
    gih_games: int
    average_last_seen: float | None
    times_seen: int
    colors: str
    mana_cost: str
    rarity: str
    copies: int
    comes_back: float | None = None
    """This and the next three come from looking ahead. That it is still there when the pack returns."""
    interval: tuple[float, float] | None = None
    """95%, of `predicted_win_rate`. Only plausible cards are tried."""
    lead_margin: float | None = None
    """95%, of that rate's distance from the likeliest pick's, which is known far better."""
    imagined_drafts: int = 0
    reasons: tuple[str, ...] = ()
    """What speaks for it, the weightiest first."""
    drawbacks: tuple[str, ...] = field(default=(), kw_only=True)
    average_pick: float | None = None
    arena_name: str | None = None
    """Where Arena shows another name than `card`."""
    gain: float = 0
    """What it adds to `predicted_win_rate`, over a card that is never played."""


class Figures(NamedTuple):
    """For a pack's distinct cards, in the set's order."""

    places: Indices
    probabilities: Doubles
    played: Doubles
    """The chance that each makes the deck."""
    gains: Doubles
    """What each card adds to the final deck's win rate. The advice is the card with the most."""
    strengths: Doubles
    fits: Doubles
    base: float
    """That win rate if this pick is wasted, by the pool's prospects."""


def why_not_scored(situation: Situation) -> str:
    pack, pool, seen = situation
    if len(seen) > len(pool):
        return (
            f"{len(seen)} packs were seen earlier but the pool has {len(pool)} cards. "
            "Give the whole pool, and leave the current pack out of those seen."
        )
    return "" if pack else "the pack is empty. Name at least one card."


def figures_of(context: SetContext, situation: Situation) -> Figures:
    return figures_for(context, [situation])[0]


def figures_for(context: SetContext, situations: Sequence[Situation]) -> list[Figures]:
    """One call of the model for all, which is several times quicker. Raises DraftbotError."""
    for why in filter(None, map(why_not_scored, situations)):
        raise DraftbotError(why)
    if not situations:
        return []
    evaluator = context.evaluator
    # The picks of one draft share their earlier packs.
    earlier = {id(pack): pack for situation in situations for pack in situation.seen}
    places = dict(zip(earlier, map(evaluator.places_of, earlier.values()), strict=True))
    seen = [[places[id(pack)] for pack in situation.seen] for situation in situations]
    packs = [evaluator.places_of(situation.pack) for situation in situations]
    pools = [evaluator.places_of(situation.pool) for situation in situations]
    return figures_at(context, packs, pools, seen)


def figures_at(
    context: SetContext,
    packs: Sequence[Indices],
    pools: Sequence[Indices],
    seen: Sequence[Sequence[Indices]],
) -> list[Figures]:
    """The same for situations whose cards are given by their places in the set."""
    evaluator, scorer, pack_size = context.evaluator, context.scorer, context.catalog.pack_size
    offered, held = _vectors(context, packs), _vectors(context, pools)
    add_seen(inputs := situations_of(offered, held, pack_size), pools, seen, pack_size)
    scores = scorer.score(inputs)
    rows, cards = np.divmod(np.flatnonzero(offered > 0), offered.shape[1])
    bases, prospects = evaluator.gains(held, rows, cards)
    chances = scores.probabilities[rows, cards].astype(np.float64)
    chances /= np.bincount(rows, chances)[rows]
    played = scores.maindeck[rows, cards].astype(np.float64)
    if not context.model.manifest.training.get("learned_maindeck"):
        played[:] = USUAL_PLAY_CHANCE
    gains = evaluator.believed(cards, prospects, chances, played, rows)
    strengths, sizes = scorer.first_pick_logits[cards].astype(np.float64), np.bincount(rows)
    fits = scores.logits[rows, cards] - strengths
    fits -= (np.bincount(rows, fits) / sizes)[rows]
    columns = cards, chances, played, gains, strengths.round(3), fits.round(3)
    parts = pairwise([0, *sizes.cumsum().tolist()])
    return [
        Figures._make([*[column[start:end] for column in columns], base])
        for (start, end), base in zip(parts, bases.tolist(), strict=True)
    ]


def _base(context: SetContext, pool: Sequence[Card], figures: Figures) -> float:
    """At the last pick there is nothing left to guess."""
    evaluator, gains = context.evaluator, figures.gains
    if len(pool) + 1 >= evaluator.picks:
        whole = [*pool, evaluator.cards[figures.places[gains.argmax()]]]
        if can_build(whole):
            deck = builder_of(context).build(whole)
            return evaluator.estimate(deck.main).value - float(gains.max())
    return figures.base


def rank(context: SetContext, situation: Situation, figures: Figures | None = None) -> list[Pick]:
    figures = figures or figures_of(context, situation)
    places, chances, played, gains, strengths, fits, _ = figures
    base, names = _base(context, situation.pool, figures), [card.name for card in situation.pack]
    knows_maindeck = context.model.manifest.training.get("learned_maindeck")
    columns = places, chances, strengths, fits, played.round(4), gains.round(6)
    explainer = explainer_of(context)
    pool_fit = explainer.fit(situation.pool)
    picks = []
    for at, chance, strength, edge, maindeck, gain in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        card = context.catalog.cards[at]
        real = context.statistics.get(card.name, _UNKNOWN)
        reasons, drawbacks = explainer.words(card.name, pool_fit)
        picks.append(
            Pick(
                card=card.name,
                probability=chance,
                strength=strength,
                fit=edge,
                maindeck_probability=maindeck if knows_maindeck else None,
                predicted_win_rate=round(base + gain, 6),
                gih_win_rate=real.gih_win_rate,
                gih_games=real.gih_games,
                average_last_seen=real.average_last_seen,
                times_seen=real.times_seen,
                colors=card.colors,
                mana_cost=card.mana_cost,
                rarity=card.rarity,
                copies=names.count(card.name),
                reasons=reasons,
                drawbacks=drawbacks,
                average_pick=real.average_pick,
                arena_name=card.arena_name or None,
                gain=gain,
            )
        )
    return sorted(picks, key=lambda pick: -pick.probability)


def _vectors(context: SetContext, lists: Sequence[Indices]) -> Floats:
    size, rows = len(context.catalog), np.arange(len(lists)).repeat([*map(len, lists)])
    cells = rows * size + np.concatenate(lists)
    return np.bincount(cells, minlength=len(lists) * size).reshape(-1, size).astype(np.float32)
