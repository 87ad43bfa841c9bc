"""Measuring a pick model against the picks that people made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Floats, Indices
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.inputs import History, draft_situations
from draftbot.models.picks.model import PickModel, SetScorer

_CALIBRATION_BINS = 15
_DRAFTS_AT_ONCE = 32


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

    @classmethod
    def joined(cls, parts: Iterable["Outcomes"]) -> "Outcomes":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def summary(self) -> dict[str, float]:
        return {
            "picks": len(self.rank),
            "drafts": len(self.draft_sizes),
            "top1": float(np.mean(self.rank == 0)),
            "top3": float(np.mean(self.rank < 3)),
            "nll": float(-np.log(np.maximum(self.chance, 1e-12)).mean()),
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

    def _interval_of(self, values: Indices) -> tuple[float, float] | None:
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
        for chunk in drafts.in_chunks(_DRAFTS_AT_ONCE):
            situations, rows = draft_situations(chunk, [history] * len(chunk))
            chances = scorer.score(situations).probabilities
            taken = drafts.taken[rows][:, None]
            chance = np.take_along_axis(chances, taken, axis=1)
            # A tie goes to the earlier name, as in `pick`, so equal scores earn no free hits.
            ahead = (chances > chance) | (chances == chance) & (np.arange(chances.shape[1]) < taken)
            sizes = np.array([len(rows) for rows in chunk.rows])
            made = drafts.pools.lengths(rows)
            parts.append(
                Outcomes(ahead.sum(axis=1), chance[:, 0], chances.max(axis=1), made, sizes)
            )
    return Outcomes.joined(parts)
