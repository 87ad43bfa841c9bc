"""Running a saved pick model, without torch."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.datasets.drafts import Drafts, Floats, Indices
from draftbot.files.storage import BUNDLED, expecting_shape
from draftbot.models.picks import saved
from draftbot.models.picks.hints import Hints
from draftbot.models.picks.inputs import Situations, card_arrays, situations_of
from draftbot.models.picks.strength import StrengthEstimator
from draftbot.models.runtime import open_graph, read_arrays

GENERALIST = BUNDLED / "models" / "generalist"

_LOGITS_A_STRENGTH, _HINT_TRUST, _HINT_DECAY = 2.5, 0.5, 3.0
_FEATURE_FADING, _ESTIMATE_GAIN = 0.3, 1.35
# A model's temperature for unseen cards comes from its own sets, whose features it has learned.
_CAUTION_IN_A_NEW_SET = 1.35

Origin = Literal["chosen", "installed", "bundled", "generalist"]


@dataclass(frozen=True)
class Scores:
    """A row for each pick and a column for each card. Cards not on offer have probability 0."""

    logits: Floats
    maindeck: Floats

    @property
    def probabilities(self) -> Floats:
        odds: Floats = np.exp(self.logits - self.logits.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds


def _read_estimator(path: Path) -> StrengthEstimator:
    with expecting_shape(path, "model file"):
        arrays = read_arrays(path)
        return StrengthEstimator(**{key: arrays[key].astype(np.float32) for key in arrays})


class PickModel:
    def __init__(self, folder: Path, origin: Origin = "chosen") -> None:
        """Raises FormatError if the folder is no model, is damaged or is of a newer format."""
        self.folder = folder
        self.origin = origin
        self.manifest = saved.read_manifest(folder)
        self.session = open_graph(folder / saved.GRAPH)
        self.input_names = [given.name for given in self.session.get_inputs()]

    @classmethod
    def for_set(cls, code: str) -> "PickModel":
        """The model that the user installed for the set, else the bundled one or the generalist."""
        if (folder := saved.installed_folder(code)).exists():
            return cls(folder, "installed")
        if (folder := BUNDLED / "models" / code).exists():
            return cls(folder, "bundled")
        return cls(GENERALIST, "generalist")

    @property
    def name(self) -> str:
        if self.origin in ("installed", "bundled"):
            return f"{self.origin} {self.folder.name}"
        return "generalist" if self.origin == "generalist" else str(self.folder)

    @cached_property
    def strength_estimator(self) -> StrengthEstimator:
        return _read_estimator(self.folder / saved.STRENGTH)

    @cached_property
    def informed_estimator(self) -> StrengthEstimator | None:
        """Only the generalist has one. It also reads `Hints.self_play_features`."""
        path = self.folder / saved.INFORMED
        return _read_estimator(path) if path.exists() else None

    @cached_property
    def trained_drafts(self) -> Indices:
        return read_arrays(self.folder / saved.DRAFTS)["fingerprints"]

    def count_trained_on(self, drafts: Drafts) -> int:
        return int(np.isin(drafts.fingerprints(), self.trained_drafts).sum())


class SetScorer:
    """A model made ready for the cards of one catalog."""

    def __init__(self, model: PickModel, catalog: Catalog) -> None:
        self.model = model
        self.unaided = self
        self.hints_used: list[str] = []
        self._caution = 1.0
        self.catalog = catalog
        manifest = model.manifest
        self.ids = manifest.ids(catalog)
        self.arrays = card_arrays(catalog, manifest.features)
        self.estimate, self.offsets = np.zeros((2, len(catalog)), np.float32)
        self._shown_estimate = self.estimate
        if (unseen := np.flatnonzero(self.ids == 0)).size:
            self.estimate[unseen] = model.strength_estimator.estimate(self.arrays.features[unseen])

    def helped_by(self, hints: Hints) -> "SetScorer":
        """With better estimates for a set that the model never saw picked."""
        if self.knows_set:
            return self
        cards, estimate, used = self.catalog.cards, self.estimate.copy(), []
        extra = hints.self_play_features(cards)
        rows = np.isfinite(extra).all(axis=1) & self.arrays.features.any(axis=1)
        if rows.any() and (informed := self.model.informed_estimator):
            estimate[rows] = informed.estimate(np.hstack([self.arrays.features, extra])[rows])
            used.append("self-play")
        estimate, priors = hints.applied(cards, estimate)
        if used or priors:
            return self.with_estimate(estimate, [*used, *priors])
        other = copy.copy(self)
        other._caution = _CAUTION_IN_A_NEW_SET
        vars(other).pop("first_pick_logits", None)
        return other

    def with_estimate(self, estimate: Floats, hints_used: Sequence[str] = ()) -> "SetScorer":
        """The network knows its training cards by their features, and trusts those too far on new
        ones. So it is shown fainter features, and its liking is moved towards the estimate.
        """
        other, features = copy.copy(self), self.arrays.features
        fainter = features - _FEATURE_FADING * (features - features.mean(axis=0))
        other.arrays, other.hints_used = self.arrays._replace(features=fainter), list(hints_used)
        other.estimate, other._shown_estimate = estimate, _ESTIMATE_GAIN * estimate
        other._caution = 1.0
        vars(other).pop("first_pick_logits", None)
        gaps = _LOGITS_A_STRENGTH * estimate - other.first_pick_logits
        other.offsets = (_HINT_TRUST * (gaps - gaps.mean())).astype(np.float32)
        del other.first_pick_logits
        return other

    @property
    def knows_set(self) -> bool:
        return bool(self.ids.any())

    @cached_property
    def first_pick_logits(self) -> Floats:
        """Each card's pull on a drafter with an empty pool, the middling card's being 0."""
        in_boosters = np.array([card.in_boosters for card in self.catalog])
        # One pack with a little of every card looks to the network like an average pack.
        pack = np.full(
            (1, len(self.catalog)), self.catalog.pack_size / len(self.catalog), np.float32
        )
        logits = self.score(situations_of(pack, 0 * pack, self.catalog.pack_size)).logits[0]
        middling = np.sort(logits[in_boosters] if in_boosters.any() else logits)
        centred: Floats = logits - middling[len(middling) // 2]
        return centred

    def score(self, situations: Situations) -> Scores:
        # The network's work grows with the cards that it is shown, so show only those involved.
        used = np.flatnonzero(situations.counts.any(axis=(0, 1)))
        shown = Situations(situations.counts[:, :, used], situations.position)
        rows, cards = shown.candidates()
        manifest = self.model.manifest
        counts, position = shown.named(manifest.channels, manifest.position)
        inputs = {
            "ids": self.ids[used],
            "estimate": self._shown_estimate[used],
            "features": self.arrays.features[used],
            "colors": self.arrays.colors[used],
            "synergy": self.arrays.synergy.take(used, axis=0).take(used, axis=2),
            "pair_support": self.arrays.pair_support,
            "counts": counts,
            "position": position,
            "rows": rows,
            "cards": cards,
        }
        (outputs,) = self.model.session.run(
            None, {name: np.ascontiguousarray(inputs[name]) for name in self.model.input_names}
        )
        known_share = np.bincount(rows, self.ids[used][cards] > 0) / np.bincount(rows)
        temperature = np.interp(
            known_share, (0, 1), (manifest.unseen_temperature * self._caution, manifest.temperature)
        )
        logits = np.full((len(shown.counts), len(self.catalog)), -np.inf, np.float32)
        # A card's raw strength counts for less and less as the pool takes shape.
        offsets = self.offsets[used[cards]] / (1 + _HINT_DECAY * shown.position[rows, 0])
        logits[rows, used[cards]] = outputs[:, 0] / temperature[rows] + offsets
        maindeck = np.zeros_like(logits)
        maindeck[rows, used[cards]] = (1 + np.tanh(outputs[:, 1] / 2)) / 2
        return Scores(logits, maindeck)
