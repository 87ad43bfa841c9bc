"""The deck that a part-drafted pool will become, without drafting the rest."""

import numpy as np

from draftbot.models.evaluator.calibration import Calibration
from draftbot.models.evaluator.mana import Array
from draftbot.models.evaluator.quality import Quality
from draftbot.models.evaluator.shape import USUAL_SPELLS

# Candidates for the log odds of the last card to make the deck. The least is that of any filler.
_CUT_OFFS = np.linspace(-0.16, 0.08, 13)


class Prospects:
    """In each pair, the best 23 among the pool and the picks to come; then a soft best of the pairs.

    The sum of the best 23 values is the least, over cut-offs, of 23 times the cut-off plus each
    value's excess over it. Unlike a sort, that adds up over cards and over expected cards.
    """

    def __init__(self, quality: Quality, calibration: Calibration) -> None:
        weights, self._weights = calibration.deck, calibration.prospects
        values = weights["cards"] * quality.edges
        self.excess = quality.playable[:, :, None] * np.maximum(values[:, :, None] - _CUT_OFFS, 0)
        """[card, pair, cut-off]"""
        self._to_come = np.einsum("cp,cpt->pt", quality.usual_decks, self.excess)
        self._pair_logits = weights["pair"] * quality.pair_edges
        self._popularity = quality.popularity

    def totals(self, pools: Array) -> Array:
        """[pool, pair, cut-off], from [pool, card] counts."""
        excess = self.excess[: pools.shape[1]]
        return np.asarray(pools @ excess.reshape(len(excess), -1)).reshape(-1, *excess.shape[1:])

    def terms(self, totals: Array, left: Array) -> dict[str, Array]:
        """`left` is the share of the draft that is still to come."""
        expected = self._weights["playables"] * left[:, None, None] * self._to_come
        by_pair = (totals + expected + USUAL_SPELLS * _CUT_OFFS).min(axis=2) + self._pair_logits
        best = by_pair.max(axis=1)
        # With picks to come, a second good pair is worth something too.
        softness = 0.02 + self._weights["softness"] * np.sqrt(left)
        odds = np.exp((by_pair - best[:, None]) / softness[:, None]) @ self._popularity
        return {
            "best_cards": best + softness * np.log(odds),
            "base": np.ones(len(left)),
            "left": left,
            "left_squared": left**2,
        }

    def logits(self, totals: Array, left: Array) -> Array:
        terms = self.terms(totals, left)
        return np.asarray(sum(self._weights[name] * term for name, term in terms.items()))
