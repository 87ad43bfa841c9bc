"""How much more each spell in an opening hand is worth to the pilot than it is in real games.

The pilot misplays some cards, which would make a hand that holds them look like a mulligan. What is
left after this is taken out is how the cards fit the lands and each other.
"""

import numpy as np

from draftbot.core.arrays import Doubles, Indices
from draftbot.decks.deck import Deck
from draftbot.models.evaluator.gaps import FIGURES
from draftbot.models.evaluator.model import Evaluator

# In win rate: its standard deviation over the cards of three sets.
_USUAL_BIAS = 0.023
# A real rate also holds the worth of having the card in the deck, where it may be drawn anyway.
_OWED_TO_THE_HAND = 0.75
_GAME_VARIANCE = 0.23


class PilotBias:
    """A ridge regression on one deck's games. Hands are [hand, card], as places in `deck.main`."""

    def __init__(self, evaluator: Evaluator, deck: Deck, hands: Indices, scores: Doubles) -> None:
        places, self._is_land = (
            evaluator.places_of(deck.main),
            np.array([c.is_land for c in deck.main]),
        )
        spells = np.unique(places[~self._is_land])
        is_spell = 1.0 * (places[:, None] == spells)
        # Each spell stands where a usual one of the deck would.
        self._terms = (is_spell - is_spell.sum(axis=0) / max(is_spell.sum(), 1)) * ~self._is_land[
            :, None
        ]
        pairs = evaluator.deck_scorer.pairs(evaluator.counted([deck.main]))[0]
        quality = evaluator.quality
        real = quality.edges @ pairs + quality.gaps[:, [*FIGURES].index("opening_hand")]
        real += evaluator.fitted_edges

        terms, lands = self._terms[hands].sum(axis=1), self._is_land[hands].sum(axis=1)
        surprises = scores - (np.bincount(lands, scores) / np.maximum(np.bincount(lands), 1))[lands]
        surprises -= terms @ (_OWED_TO_THE_HAND * real[spells])
        gram = terms.T @ terms
        inverse = np.linalg.inv(gram + _GAME_VARIANCE / _USUAL_BIAS**2 * np.eye(len(spells)))
        self._biases = inverse @ terms.T @ surprises
        self._covariance = _GAME_VARIANCE * inverse @ gram @ inverse

    def of(self, hand: Indices) -> float:
        """In win rate, near an even game."""
        return float(self._terms[hand].sum(axis=0) @ self._biases)

    def variance(self, hand: Indices, less: Indices | None = None) -> float:
        """Of that figure, or of its difference from another hand's, over other shuffles."""
        terms = self._terms[hand].sum(axis=0) - (
            0 if less is None else self._terms[less].sum(axis=0)
        )
        return float(terms @ self._covariance @ terms)
