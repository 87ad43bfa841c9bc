"""Measuring a pick model against the picks that people made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.inputs import History, draft_situations
from draftbot.models.picks.model import PickModel, SetScorer

_CALIBRATION_BINS = 15
DRAFTS_AT_ONCE = 32


@dataclass(frozen=True)
class Outcomes:
    """An entry for each pick. Forced last picks and basic lands count like any other."""

    rank: Indices
    """Where the model put the card that was taken; 0 is first."""
    chance: Floats
    confidence: Floats
    """The probability of the model's own first choice."""
    picks_made: Indices
    draft_sizes: Indices
    predicted: Indices = field(default_factory=lambda: np.zeros(0, np.int64))
    """The model's first choice."""

    @classmethod
    def of(cls, drafts: Drafts, chances: Floats | Doubles, scores: Floats | Doubles) -> "Outcomes":
        """Both are [pick, card]. `scores` give the order, and may be NaN for cards not on offer."""
        rows = np.concatenate(drafts.rows)
        taken = drafts.taken[rows][:, None]
        own = scores[np.arange(len(rows))[:, None], taken]
        # A tie goes to the earlier name, as in `pick`, so equal scores earn no free hits.
        ahead = (scores > own) | (scores == own) & (np.arange(scores.shape[1]) < taken)
        return cls(
            ahead.sum(axis=1),
            np.take_along_axis(chances, taken, axis=1)[:, 0].astype(np.float32),
            chances.max(axis=1).astype(np.float32),
            drafts.pools.lengths(rows),
            np.array([len(draft) for draft in drafts.rows]),
            chances.argmax(axis=1),
        )

    @property
    def losses(self) -> Doubles:
        return np.abs(np.log(np.maximum(self.chance, 1e-12), dtype=float))

    @classmethod
    def joined(cls, parts: Iterable["Outcomes"]) -> "Outcomes":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def summary(self) -> dict[str, float]:
        return {
            "picks": len(self.rank),
            "drafts": len(self.draft_sizes),
            "top1": float(np.mean(self.rank == 0)),
            "top3": float(np.mean(self.rank < 3)),
            "nll": float(self.losses.mean()),
            "ece": self.calibration_error(),
        }

    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over equal bins of confidence."""
        bins = np.minimum(self.confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
        gaps = np.bincount(bins, self.confidence - (self.rank == 0))
        return float(np.abs(gaps).sum() / len(self.rank))

    def top1_interval(self) -> tuple[float, float] | None:
        """95%, with the draft as the unit, since one drafter's picks are not independent."""
        interval = self._interval_of((self.rank == 0).astype(int))
        return interval and (max(interval[0], 0), min(interval[1], 1))

    def against(self, other: "Outcomes") -> tuple[float, tuple[float, float] | None]:
        """The gain in top-1 over another model on the same picks, and its paired 95% interval."""
        gains = (self.rank == 0).astype(int) - (other.rank == 0)
        return float(gains.mean()), self._interval_of(gains)

    def loss_against(self, other: "Outcomes") -> tuple[float, tuple[float, float] | None]:
        excess = self.losses - other.losses
        return float(excess.mean()), self._interval_of(excess)

    def _interval_of(self, values: Indices | Doubles) -> tuple[float, float] | None:
        sizes = self.draft_sizes
        if len(sizes) < 2:
            return None
        sums, mean = np.add.reduceat(values, np.cumsum(sizes) - sizes), values.mean()
        margin = 1.96 * np.std(sums - mean * sizes, ddof=1) * np.sqrt(len(sizes)) / sizes.sum()
        return float(mean - margin), float(mean + margin)

    def top1_by_pick(self) -> NDArray[np.float64]:
        """Indexed by the picks already made; NaN where there were none."""
        counts = np.bincount(self.picks_made)
        return np.bincount(self.picks_made, self.rank == 0) / np.where(counts, counts, np.nan)


def outcomes_of(
    model: PickModel,
    sets: Sequence[Drafts],
    history: History = History.ORDERED,
    evidence: Evidence | None = None,
) -> Outcomes:
    """By default with the evidence on hand for each set, as in `pick`."""
    parts = []
    for drafts in filter(len, sets):
        known = evidence or evidence_for(drafts.catalog, model=model.folder)
        scorer = SetScorer(model, drafts.catalog, known)
        for chunk in drafts.in_chunks(DRAFTS_AT_ONCE):
            situations, _ = draft_situations(chunk, [history] * len(chunk))
            chances = scorer.score(situations).probabilities
            parts.append(Outcomes.of(chunk, chances, chances))
    return Outcomes.joined(parts)
