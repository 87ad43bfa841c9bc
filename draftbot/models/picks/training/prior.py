"""Fitting the strength prior on many sets, once with each of them left out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.catalog import Catalog
from draftbot.cards.features import FEATURE_NAMES
from draftbot.core.arrays import Floats
from draftbot.core.files.storage import atomic_folder, write_document
from draftbot.models.picks import prior
from draftbot.models.picks.card_facts import RARITIES, CardFacts
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.prior import SOURCES, StrengthPrior, basis_of, hints_of
from draftbot.models.picks.results import results_of
from draftbot.models.picks.strength import strength_at
from draftbot.models.runtime import write_arrays

Doubles = NDArray[np.float64]

_LANDMARKS = 500
_FEATURE_RIDGE, _LOCAL_RIDGE, _HINT_RIDGE = 5.0, 0.8, 1.0
_IMPUTED_WEIGHT = 0.7
_TEACHER = "win_rate_and_games"


class _Examples:
    """One set's cards. Those without pick positions get theirs from their results."""

    def __init__(self, cards: CardFacts, evidence: Evidence, landmarks: Floats) -> None:
        features, results = cards.features(FEATURE_NAMES), results_of(cards, evidence)
        strengths = strength_at(evidence["average_pick"], cards.catalog.pack_size)
        self.has_picks = bool(np.isfinite(strengths).any())
        labelled = np.isfinite(strengths) if self.has_picks else results.has_popularity > 0
        kept = features.any(axis=1) & labelled & ~cards.is_basic
        basis, hints = basis_of(features, landmarks), hints_of(cards, evidence, results)
        self.rarity, self.frequency = cards.rarity[kept], cards.frequency[kept]
        # Packs are mostly commons, but the rarer cards decide the picks that matter.
        self.weights = np.sqrt(self.frequency) * (1 if self.has_picks else _IMPUTED_WEIGHT)
        self.strengths = self._centered(strengths[kept].astype(np.float64))
        has = {"forecast": "self-play", "win_rate": "win rates", _TEACHER: "win rates"}
        self.columns = {
            source: self._centered(np.hstack([basis, hints[source]])[kept].astype(np.float64))
            for source in SOURCES
            if source == "cards" or has[source] in evidence.groups
        }
        self.products = {
            source: (columns.T * self.weights) @ columns for source, columns in self.columns.items()
        }

    def _centered(self, values: Doubles) -> Doubles:
        return np.asarray(values - self.frequency @ values / self.frequency.sum())

    def targets(self, teacher: Doubles) -> Doubles:
        return self.strengths if self.has_picks else self.columns[_TEACHER] @ teacher


def fit_prior(sets: Sequence[tuple[Catalog, Evidence]]) -> StrengthPrior:
    """Each set needs pick positions or win rates, and at least two need both."""
    facts = [CardFacts(catalog) for catalog, _ in sets]
    features = np.unique(np.concatenate([cards.features(FEATURE_NAMES) for cards in facts]), axis=0)
    chosen = np.random.default_rng(0).permutation(len(features))[:_LANDMARKS]
    landmarks = features[chosen].astype(np.float16).astype(np.float32)
    examples = [
        _Examples(c, evidence, landmarks) for c, (_, evidence) in zip(facts, sets, strict=True)
    ]
    local = basis_of(landmarks, landmarks)[:, len(FEATURE_NAMES) :]
    size = len(FEATURE_NAMES) + len(landmarks)

    def solved(source: str, lessons: Sequence[_Examples], teacher: Doubles) -> Doubles:
        lessons = [example for example in lessons if source in example.columns]
        if not lessons:
            return np.zeros(size + hint_counts[source])
        products = sum(example.products[source] for example in lessons)
        ridge = np.diag(np.r_[[_FEATURE_RIDGE] * len(FEATURE_NAMES), [1e-3] * len(landmarks),
                              [_HINT_RIDGE] * hint_counts[source]])  # fmt: skip
        ridge[len(FEATURE_NAMES) : size, len(FEATURE_NAMES) : size] += _LOCAL_RIDGE * local
        moments = sum((e.weights * e.targets(teacher)) @ e.columns[source] for e in lessons)
        return np.linalg.solve(products + ridge, moments)

    empty = Evidence(len(facts[0].catalog))
    hint_counts = {
        source: hints.shape[1]
        for source, hints in hints_of(facts[0], empty, results_of(facts[0], empty)).items()
    }
    rows: dict[str, list[Doubles]] = {source: [] for source in SOURCES}
    errors: dict[str, list[Doubles]] = {source: [] for source in SOURCES}
    for left_out in [*examples, None]:
        others = [example for example in examples if example is not left_out]
        with_picks = [example for example in others if example.has_picks]
        teacher = solved(_TEACHER, with_picks, np.zeros(0))
        for source in SOURCES:
            # Strengths that were imputed from win rates would teach nothing about win rates.
            fitted = solved(source, with_picks if "win_rate" in source else others, teacher)
            rows[source].append(fitted)
            if left_out and left_out.has_picks and source in left_out.columns:
                error = left_out.columns[source] @ fitted - left_out.strengths
                errors[source].append(np.column_stack([left_out.rarity, error]))
    return StrengthPrior(
        list(FEATURE_NAMES),
        [catalog.code for catalog, _ in sets],
        landmarks,
        {source: np.array(fitted, np.float32) for source, fitted in rows.items()},
        {source: _doubts(errors[source] or errors["cards"]) for source in SOURCES},
    )


def _doubts(errors: Sequence[Doubles]) -> list[float]:
    rarity, error = np.concatenate(errors).T
    squares, counts = (np.bincount(rarity.astype(int), w, len(RARITIES)) for w in (error**2, None))
    return [round(float(x), 3) for x in np.sqrt((squares + 20 * np.mean(error**2)) / (counts + 20))]


def write_prior(out: Path, fitted: StrengthPrior) -> None:
    with atomic_folder(out) as folder:
        body = {"features": fitted.features, "sets": fitted.sets, "doubts": fitted.doubts}
        write_document(folder / prior.MANIFEST, prior.KIND, prior.VERSION, body)
        landmarks = fitted.landmarks.astype(np.float16)
        write_arrays(folder / prior.WEIGHTS, {"landmarks": landmarks, **fitted.coefficients})
