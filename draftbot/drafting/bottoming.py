"""Which cards of a seven look best to put on the bottom, before any game is played."""

from itertools import combinations

import numpy as np

from draftbot.core.arrays import Doubles, Indices
from draftbot.decks.deck import Deck
from draftbot.games.magic.state import HAND_SIZE
from draftbot.models.evaluator.model import Evaluator

# In win rate, from a regression on simulated games that began with random hands of five and six.
_BY_LANDS = np.array([-0.03, -0.026, 0, 0, -0.046, -0.11, -0.2, -0.3])
_SPELL, _BY_COST, _BY_VALUE, _EARLY_CREATURE = -0.022, 0.011, 0.48, 0.025
_LAND_LACKED, _PIP_LACKED, _COLORS_LACKED = -0.012, -0.012, -0.086
# Half of what those games show, since the pilot plays creatures better than its other spells.
_CREATURE = 0.016
_MOST_PIPS_LACKED, _EARLY = 2, 2


class HandValues:
    """For one deck. A hand is places in `deck.main`."""

    def __init__(self, evaluator: Evaluator, deck: Deck) -> None:
        places = evaluator.places_of(deck.main)
        columns, inverse, copies = np.unique(places, return_inverse=True, return_counts=True)
        worth = evaluator.deck_scorer.among(columns).card_values(copies[None].astype(float))[
            0, inverse
        ]
        self._mana = mana = evaluator.shape.mana.among(places)
        self._costs = np.array([card.mana_value for card in deck.main]) * (1 - mana.is_land)
        is_creature = np.array([card.is_creature for card in deck.main])
        self._is_early = is_creature & (self._costs <= _EARLY)
        values = _BY_VALUE * worth + _CREATURE * is_creature
        self._values = (_SPELL + _BY_COST * self._costs + values) * (1 - mana.is_land)
        self._sources = np.maximum(mana.makes, mana.fetches) * mana.is_land[:, None]
        pips = mana.pips.sum(axis=0)
        self._color_shares = pips / max(pips.sum(), 1)

    def __call__(self, hands: Indices) -> Doubles:
        """[hand, card] to [hand]. Only the differences between hands of one size mean anything."""
        mana = self._mana
        lands, sources = mana.is_land[hands].sum(axis=1), self._sources[hands].sum(axis=1)
        short = np.maximum(mana.need_pips - sources @ mana.need_colors.T, 0)
        pips_lacked = np.take_along_axis(short @ mana.needs.T, hands, 1)
        by_card = (
            self._values[hands]
            + _LAND_LACKED * np.maximum(self._costs[hands] - lands[:, None], 0)
            + _PIP_LACKED * np.minimum(pips_lacked, _MOST_PIPS_LACKED)
        )
        return np.asarray(
            by_card.sum(axis=1)
            + _BY_LANDS[lands.astype(np.int64)]
            + _COLORS_LACKED * ((sources == 0) @ self._color_shares)
            + _EARLY_CREATURE * (self._is_early[hands] & (pips_lacked == 0)).any(axis=1)
        )

    def best(self, sevens: Indices, mulligans: int) -> Indices:
        """Each seven with the cards to keep first."""
        ways = ways_to_keep(mulligans)
        values = [self(sevens[:, way[: HAND_SIZE - mulligans]]) for way in ways]
        return np.take_along_axis(sevens, ways[np.argmax(values, axis=0)], 1)


def ways_to_keep(mulligans: int) -> Indices:
    """Orders of seven cards. The last `mulligans` of each go to the bottom."""
    every = range(HAND_SIZE)
    bottoms = combinations(every, mulligans)
    return np.array([[*(at for at in every if at not in bottom), *bottom] for bottom in bottoms])
