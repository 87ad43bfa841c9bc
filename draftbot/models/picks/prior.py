"""How early people will take a card, foretold from its features and its results.

This is kernel ridge regression, since a network would learn a few thousand cards by heart. A set
that the prior was fitted on gets coefficients that were fitted without it. The pick network
therefore trains on estimates that are as wrong as those of a new set.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.core.files.storage import BUNDLED, expecting_shape, read_document
from draftbot.models.picks.card_facts import CardFacts
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.results import RATE_SPREAD, Results, centered
from draftbot.models.runtime import read_arrays

KIND, VERSION = "strength-prior", 1
FOLDER = BUNDLED / "models" / "strength-prior"
MANIFEST, WEIGHTS = "manifest.json", "weights.safetensors"
SOURCES = ("cards", "forecast", "win_rate", "win_rate_and_games")
REACH = 14.0
_LEVEL = 0.0
"""The mean strength of the cards in a pack."""
_DOUBT_OF_A_BARE_NAME = 1.1
_BASIC_LAND = -3.0, 0.3
"""Its strength and doubt."""


def basis_of(features: Floats, landmarks: Floats) -> Floats:
    """The features, then the card's likeness to each landmark card."""
    distances = (features**2).sum(axis=1)[:, None] + (landmarks**2).sum(axis=1)
    return np.hstack([features, np.exp((2 * features @ landmarks.T - distances) / REACH)])


def hints_of(cards: CardFacts, evidence: Evidence, results: Results) -> dict[str, Floats]:
    """For each source, [card, column]: what it has beyond the features."""
    forecast = centered(evidence["forecast"], cards.frequency) / RATE_SPREAD
    rate, popularity = results.win_rate, results.popularity
    rare, uncommon = cards.rarity >= 2, cards.rarity == 1

    def curved(values: Floats) -> list[Floats]:
        return [values, np.maximum(values, 0), np.minimum(values + 1, 0), values * rare,
                values * uncommon, values * cards.is_land]  # fmt: skip

    by_rate = [*curved(rate), results.color_win_rate]
    by_games = [
        *curved(popularity),
        popularity * np.maximum(rate, 0),
        popularity * cards.gold.any(axis=1),
    ]
    return {
        "cards": np.zeros((len(rate), 0), np.float32),
        "forecast": np.column_stack(curved(forecast)),
        "win_rate": np.column_stack(by_rate),
        "win_rate_and_games": np.column_stack([*by_rate, *by_games]),
    }


@dataclass(frozen=True)
class StrengthPrior:
    features: list[str]
    sets: list[str]
    landmarks: Floats
    coefficients: dict[str, Floats]
    """By source, [set left out, column]. The last row leaves none out."""
    doubts: dict[str, list[float]]
    """By source and rarity, the root mean square error on sets left out."""

    @classmethod
    def read(cls, folder: Path) -> "StrengthPrior":
        manifest, arrays = (
            read_document(folder / MANIFEST, KIND, VERSION),
            read_arrays(folder / WEIGHTS),
        )
        with expecting_shape(folder / MANIFEST, KIND):
            return cls(
                manifest["features"],
                manifest["sets"],
                arrays["landmarks"].astype(np.float32),
                {source: arrays[source] for source in SOURCES},
                manifest["doubts"],
            )

    def for_cards(self, cards: CardFacts) -> "SetPrior":
        return SetPrior(self, cards)


class SetPrior:
    def __init__(self, prior: StrengthPrior, cards: CardFacts) -> None:
        self._cards, self._doubts = cards, prior.doubts
        code = cards.catalog.code
        row = prior.sets.index(code) if code in prior.sets else -1
        features = cards.features(prior.features)
        self._has_features = features.any(axis=1)
        basis = basis_of(features, prior.landmarks)
        self._by_features, self._by_hints = {}, {}
        for source, coefficients in prior.coefficients.items():
            of_basis, self._by_hints[source] = np.split(coefficients[row], [basis.shape[1]])
            self._by_features[source] = basis @ of_basis.astype(np.float32)

    def estimate(self, evidence: Evidence, results: Results) -> tuple[Floats, Floats]:
        """Each card's strength and the standard deviation of that."""
        cards, hints = self._cards, hints_of(self._cards, evidence, results)
        with_games = results.has_popularity
        mean, doubt = np.zeros((2, len(with_games)), np.float32)
        # Each source replaces those before it, as far as it can be relied on.
        for source, trust in (
            ("cards", np.ones_like(mean)),
            ("forecast", np.isfinite(evidence["forecast"])),
            ("win_rate", results.reliability * (1 - with_games)),
            ("win_rate_and_games", np.sqrt(results.reliability) * with_games),
        ):
            if trust.any():
                by_features = np.where(self._has_features, self._by_features[source], np.nan)
                estimate = (
                    centered(by_features, cards.frequency) + hints[source] @ self._by_hints[source]
                )
                # Strength is relative: the cards that a source covers keep their mean.
                estimate -= (estimate - mean) @ (weights := cards.frequency * trust) / weights.sum()
                mean += trust * (estimate - mean)
                doubt += trust * (np.take(self._doubts[source], cards.rarity) - doubt)
        doubt += ~self._has_features * (1 - results.reliability) * (_DOUBT_OF_A_BARE_NAME - doubt)
        mean += _LEVEL
        mean[cards.is_basic], doubt[cards.is_basic] = _BASIC_LAND
        return mean, doubt


@cache
def bundled_prior() -> StrengthPrior:
    return StrengthPrior.read(FOLDER)
