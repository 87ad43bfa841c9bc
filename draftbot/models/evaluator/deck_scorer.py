"""From decks, as rows of counts, to their log odds of winning a real game."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Doubles
from draftbot.models.evaluator.calibration import Calibration
from draftbot.models.evaluator.quality import Quality
from draftbot.models.evaluator.shape import Shape

_DECK_SIZE = 40
# The pilot is fonder of lands than real results are, so the simulation's plain `lands` term is left
# out. It tells only what straying costs, and how the curve moves the best count.
_SIMULATED_TERMS = {
    "colors": ("late_on_curve", "stuck_in_hand", "color_count"),
    "land_balance": ("lands_squared", "lands_by_cost"),
    "curve": ("cost_squared", "creatures_squared", "support"),
}
# More lands, fewer lands and more splashes than these were too rare in real decks to learn from.
_KNOWN_LANDS, _KNOWN_SPLASHES = (-1.5, 1.5), 6
# The standard error of each term's weight, as a share of it.
_TERM_ERRORS = {
    "cards": 0.12,
    "pair": 0.3,
    "colors": 0.3,
    "land_balance": 0.3,
    "curve": 0.4,
    "lands": 0.5,
    "splashes": 0.5,
}
# In log odds: what no term sees, and which is alike for the builds of one pool.
_UNSEEN_ERROR = 0.06


def win_chance(logits: Doubles) -> Doubles:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


@dataclass(frozen=True)
class DeckScorer:
    quality: Quality
    shape: Shape
    calibration: Calibration

    def among(self, cards: NDArray[np.int64]) -> "DeckScorer":
        """The same for decks that have columns for these cards only, which is much quicker."""
        by_card = ("playable", "edges", "errors", "pair_shares", "usual_decks")
        quality = replace(self.quality, **{n: getattr(self.quality, n)[cards] for n in by_card})
        return DeckScorer(quality, self.shape.among(cards), self.calibration)

    def pairs(self, decks: Doubles) -> Doubles:
        """[deck, pair]: nearly 1 for the pair that casts most of its spells."""
        castable = decks @ self.quality.playable
        odds = np.exp(castable - castable.max(axis=1, keepdims=True)) * self.quality.popularity**0.3
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def terms(self, decks: Doubles) -> dict[str, Doubles]:
        decks = _scaled(decks)
        castable, pairs = self.shape.mana.castable(decks), self.pairs(decks)
        shape = self.shape.terms(decks, castable)
        simulated = {
            term: np.asarray(sum(self.calibration.shape[name] * shape[name] for name in names))
            for term, names in _SIMULATED_TERMS.items()
        }
        spells = decks @ (1 - self.shape.mana.is_land)
        splashes = spells - (decks @ self.quality.playable).max(axis=1)
        return {
            # A card that is never cast is no better than any other.
            "cards": (decks * castable[1] * (pairs @ self.quality.edges.T)).sum(axis=1),
            "pair": pairs @ self.quality.pair_edges,
            **simulated,
            "lands": np.clip(shape["lands"], *_KNOWN_LANDS),
            "splashes": np.minimum(splashes, _KNOWN_SPLASHES),
            "base": np.ones(len(decks)),
        }

    def parts(self, decks: Doubles) -> dict[str, Doubles]:
        """What each term adds to each deck's log odds."""
        return {
            name: self.calibration.deck[name] * term for name, term in self.terms(decks).items()
        }

    def logits(self, decks: Doubles) -> Doubles:
        return np.asarray(sum(self.parts(decks).values()))

    def logits_and_errors(self, decks: Doubles) -> tuple[Doubles, Doubles]:
        """The errors are [deck, independent cause]. A row's length is that deck's standard error,
        and the distance between two rows is that of their difference.
        """
        parts, weights = self.parts(decks), self.calibration.deck
        errors = [
            _scaled(decks) * self.quality.errors * weights["cards"],
            self.pairs(decks) * self.quality.pair_errors * weights["pair"],
            *(share * parts[name] for name, share in _TERM_ERRORS.items()),
            np.full(len(decks), _UNSEEN_ERROR),
        ]
        return np.asarray(sum(parts.values())), np.column_stack(errors)


def _scaled(decks: Doubles) -> Doubles:
    """A larger deck draws each of its cards less often."""
    sizes = np.maximum(decks.sum(axis=1, keepdims=True), _DECK_SIZE)
    return np.asarray(decks * (_DECK_SIZE / sizes))
