"""Estimating from its features alone how highly people take a card.

A few hundred cards are too few for a neural network, which learns them by heart. Kernel regression
does better, and gives for free the estimate that each card would have had if left out. The pick
network trains on those, and so learns how far to trust an estimate for a card that is really new.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.datasets.drafts import Drafts, Floats

_BIAS = 10.0
_LOCAL_WEIGHT = 10.0
_LOCAL_REACH = 12.0
_NOISE = 4.0
_FEWEST_ALTERNATIVES = 4
_LOGITS_PER_UNIT = 1.3
_MOST_EXAMPLES = 3000


def _kernel(left: Floats, right: Floats) -> NDArray[np.float64]:
    products = (left @ right.T).astype(np.float64)
    distances = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * products
    similarity: NDArray[np.float64] = _LOCAL_WEIGHT * np.exp(-distances / _LOCAL_REACH)
    return products + _BIAS + similarity


def measured_strength(drafts: Drafts) -> tuple[Floats, Floats]:
    """Each card's log odds of being taken when seen, centred, and the variance of that figure."""
    cards = len(drafts.catalog)
    seen, taken = np.zeros((2, cards))
    for chunk in drafts.in_chunks(2000):
        rows = np.concatenate(chunk.rows)
        rows = rows[drafts.packs.lengths(rows) >= _FEWEST_ALTERNATIVES]
        seen += np.bincount(drafts.packs.of(rows), minlength=cards)
        taken += np.bincount(drafts.taken[rows], minlength=cards)
    yes, no = taken + 0.5, seen - taken + 3
    odds = np.log(yes / no)
    odds -= odds[seen > 0].mean() if seen.any() else odds.mean()
    variance = np.where(seen > 0, (1 / yes + 1 / no) / _LOGITS_PER_UNIT**2, np.inf)
    return (odds / _LOGITS_PER_UNIT).astype(np.float32), variance.astype(np.float32)


@dataclass(frozen=True)
class StrengthEstimator:
    examples: Floats
    strengths: Floats
    variances: Floats
    coefficients: Floats

    @classmethod
    def fit(
        cls, features: Floats, strengths: Floats, variances: Floats
    ) -> tuple["StrengthEstimator", Floats]:
        """The estimator, and for each given card the estimate made without it."""
        usable = np.flatnonzero(np.isfinite(variances) & features.any(axis=1))
        usable = usable[np.argsort(variances[usable], kind="stable")[:_MOST_EXAMPLES]]
        examples = features[usable]
        noise = np.diag(_NOISE * (1 + 10 * variances[usable]))
        inverse = np.linalg.inv(_kernel(examples, examples) + noise)
        coefficients = (inverse @ strengths[usable]).astype(np.float32)
        estimator = cls(examples, strengths[usable], variances[usable], coefficients)
        left_out = estimator.estimate(features)
        left_out[usable] = strengths[usable] - coefficients / np.diag(inverse)
        return estimator, left_out

    def estimate(self, features: Floats) -> Floats:
        """A card without features counts as average."""
        estimates = _kernel(features, self.examples) @ self.coefficients
        return np.where(features.any(axis=1), estimates, 0).astype(np.float32)
