"""How many lands a deck wants, and which basics."""

from collections.abc import Sequence

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.core.arrays import Doubles
from draftbot.decks.deck import DECK_SIZE
from draftbot.models.evaluator.mana import USUAL_LANDS, Mana

LAND_COUNTS = (15, 16, 17, 18)
# What it costs to lack a spell's colours on curve, and to lack them late in the game.
_TROUBLE = np.array([1.0, 1.0])
_SHORTFALL = 20.0
# A land for each mana of average cost, which comes to 16.6 for a usual deck.
_LANDS_BESIDES_COST = 13.6
_MOVES = (np.eye(len(COLORS))[None] - np.eye(len(COLORS))[:, None]).reshape(-1, len(COLORS))


def lands_for_curve(spells: Sequence[Card]) -> int:
    """As many as a person would play with these spells."""
    cost = sum(card.mana_value for card in spells) / max(len(spells), 1)
    ideal = min(max(_LANDS_BESIDES_COST + cost, LAND_COUNTS[0]), LAND_COUNTS[-1] - 0.01)
    fewer, more = int(ideal), int(ideal) + 1
    # In doubt, people take the extra land up to the usual count, and none beyond it.
    return more if ideal - fewer > (0.25 if more <= USUAL_LANDS else 0.75) else fewer


def with_basics(mana: Mana, decks: Doubles) -> Doubles:
    """Each row filled to 40 with the basics that cast its spells most often."""
    columns = mana.basic_type.argmax(axis=0)
    demand = decks @ mana.pips
    demand[~demand.any(axis=1), 0] = 1
    decks = decks.copy()
    decks[:, columns] += _first_guess(
        demand, mana.land_sources(decks), DECK_SIZE - decks.sum(axis=1)
    )
    active = np.arange(len(decks))
    while active.size:
        is_possible = (decks[active][:, None, columns] + _MOVES >= 0).all(axis=2)
        is_possible &= (demand[active] > 0) @ (_MOVES > 0).T
        # The first move changes nothing, and wins ties.
        is_possible[:, 0] = True
        rows, moves = np.nonzero(is_possible)
        tried = decks[active[rows]]
        tried[:, columns] += _MOVES[moves]
        trouble = np.full(is_possible.shape, np.inf)
        trouble[rows, moves] = _trouble(mana, tried).round(6)
        best = trouble.argmin(axis=1)
        decks[active[:, None], columns] += _MOVES[best]
        active = active[best > 0]
    return decks


def basic_lands(cards: Sequence[Card]) -> list[Card]:
    """Those that fill these spells and drafted lands to 40."""
    basics = [Card.basic_land(color) for color in COLORS]
    deck = np.array([[1.0] * len(cards) + [0.0] * len(basics)])
    counts = with_basics(Mana.of([*cards, *basics]), deck)[0, len(cards) :]
    return [basic for basic, count in zip(basics, counts, strict=True) for _ in range(int(count))]


def _first_guess(demand: Doubles, sources: Doubles, basics: Doubles) -> Doubles:
    wanted = demand**0.6
    wanted *= (basics + (sources * (demand > 0)).sum(axis=1))[:, None] / wanted.sum(axis=1)[:, None]
    wanted = np.maximum(wanted - sources, 1e-6 * demand)
    ends = (wanted.cumsum(axis=1) / wanted.sum(axis=1)[:, None] * basics[:, None]).round()
    return np.array(np.diff(ends, axis=1, prepend=0), float)


def _trouble(mana: Mana, decks: Doubles) -> Doubles:
    missed = ((1 - mana.castable(decks)) * decks).sum(axis=2)
    return np.asarray(_TROUBLE @ missed + _SHORTFALL * mana.faults(decks))
