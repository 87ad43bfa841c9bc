"""A saved pick model, and making it ready for one set's cards. Neither needs torch."""

import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Floats, Indices
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import BUNDLED, expecting_shape
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks import saved, version1
from draftbot.models.picks.card_inputs import BY_CARD, DOUBT_SCALE, CardInputs, StatisticArrays
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.inputs import Situations, situations_of
from draftbot.models.picks.strength import Strength
from draftbot.models.picks.updating import (
    LOGITS_A_STRENGTH,
    MOVING_GROUPS,
    Knowledge,
    corrected,
    updated,
)
from draftbot.models.runtime import open_graph, read_arrays

GENERALIST = BUNDLED / "models" / "generalist"
TERMS = ("payoff", "enabler", "need", "pair")
"""Parts of a card's score: what the pool supplies that it rewards, what it supplies that the pool
rewards, the roles that the pool lacks, and its results in the likely colours."""
OUTPUTS = ("taken", "maindeck", *TERMS, *COLOR_PAIRS)

Origin = Literal["chosen", "installed", "bundled", "generalist"]


@dataclass(frozen=True)
class Scores:
    """A row for each pick and a column for each card. Cards not on offer have probability 0."""

    logits: Floats
    maindeck: Floats
    outputs: Floats
    """[candidate, output], in the order of `Situations.candidates`. Some models have only two."""

    @property
    def probabilities(self) -> Floats:
        odds: Floats = np.exp(self.logits - self.logits.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds


class PickModel:
    def __init__(self, folder: Path, origin: Origin = "chosen") -> None:
        """Raises FormatError if the folder is no model, is damaged or is of a newer format."""
        if (folder := model_folder(folder)) == GENERALIST:
            origin = "generalist"
        self.folder = folder
        self.origin = origin
        self.manifest = saved.read_manifest(folder)
        self.session = open_graph(folder / saved.GRAPH)
        self.input_names = [given.name for given in self.session.get_inputs()]

    @classmethod
    def for_set(cls, code: str) -> "PickModel":
        """The model that the user installed for the set, else the bundled one or the generalist."""
        installed = saved.installed_folder(code)
        if installed.exists() and (model := unless_damaged(lambda: cls(installed, "installed"))):
            return model
        if (folder := saved.bundled_folder(code)).exists():
            return cls(folder, "bundled")
        return cls(GENERALIST)

    @property
    def name(self) -> str:
        if self.origin in ("installed", "bundled"):
            return f"{self.origin} {self.folder.name}"
        return "generalist" if self.origin == "generalist" else str(self.folder)

    @cached_property
    def trained_drafts(self) -> Indices:
        return read_arrays(self.folder / saved.DRAFTS)["fingerprints"]

    def was_trained_on(self, drafts: Drafts) -> NDArray[np.bool_]:
        return np.isin(drafts.fingerprints(), self.trained_drafts)

    def count_trained_on(self, drafts: Drafts) -> int:
        return int(self.was_trained_on(drafts).sum())

    @property
    def reads_statistics(self) -> bool:
        """Those of a card that it has learned."""
        return self.manifest.version > 1 and self.manifest.shape["arch"] == "context"

    def learned_strengths(self, ids: Indices) -> Floats:
        """What training added to these cards' estimates."""
        if not self.reads_statistics:
            return np.zeros(len(ids), np.float32)
        with expecting_shape(path := self.folder / saved.WEIGHTS, "model file"):
            return np.asarray(read_arrays(path)["own_strength"][ids], np.float32)

    def learned_statistics(self, ids: Indices) -> StatisticArrays:
        """Those that these cards' learned parts were trained beside."""
        path = self.folder / saved.STATISTICS
        with expecting_shape(path, "model file"):
            arrays = read_arrays(path)
            rows = [arrays[name][ids] for name in StatisticArrays._fields[:-1]]
            rows.append(arrays["pair_statistics"][arrays["sets"][ids.max()]])
        return StatisticArrays(*(array.astype(np.float32) for array in rows))


def model_folder(given: Path) -> Path:
    """The word `generalist` stands for that model, unless a folder has the name."""
    return GENERALIST if str(given) == "generalist" and not given.exists() else given


class SetScorer:
    """A model made ready for the cards of one catalog, and for what is known of them."""

    def __init__(
        self, model: PickModel, catalog: Catalog, evidence: Evidence | None = None
    ) -> None:
        self.model = model
        self.catalog = catalog
        self.evidence = evidence or Evidence(len(catalog))
        self.ids = model.manifest.ids(catalog)
        self.inputs = CardInputs(catalog, model.manifest.inputs)
        self.arrays = self.inputs.fixed
        self._is_updated = bool(self.evidence.columns)

    @cached_property
    def unaided(self) -> "SetScorer":
        """With no statistics, grades or forecast. What the model learned of a card stays."""
        if not self.evidence.columns:
            return self
        other = copy.copy(self)
        for name in ("statistics", "_given", "_offsets", "first_pick_logits", "hints_used"):
            vars(other).pop(name, None)
        other._is_updated = False
        if not self.ids.all():
            other.evidence = Evidence(len(self.catalog))
        return other

    @cached_property
    def knows_set(self) -> bool:
        """Whether cards of this set have a learned part."""
        return bool(self.ids.any())

    @cached_property
    def hints_used(self) -> list[str]:
        groups = self.evidence.groups
        if not self.knows_set:
            return groups if self.model.manifest.shape["arch"] == "context" else []
        return [g for g in groups if g in MOVING_GROUPS or self.model.reads_statistics]

    @cached_property
    def statistics(self) -> StatisticArrays:
        if self.model.manifest.version == 1 or not self.knows_set:
            corrections = self.model.manifest.corrections.get(self.catalog.code, {})
            return corrected(self.inputs, corrections, self.evidence)
        if not self._is_updated:
            return self._knowledge().statistics
        return updated(self.inputs, self._knowledge(), self.evidence)

    def _knowledge(self) -> Knowledge:
        model, known = self.model, self.ids > 0
        if model.manifest.version == 1:
            logits = self.unaided.first_pick_logits
            return version1.knowledge(model.manifest.training, self.inputs, logits)
        statistics = model.learned_statistics(self.ids)
        if not known.all():
            fresh = self.inputs.statistics(self.evidence)
            for ours, theirs in zip(statistics[:-1], fresh[:-1], strict=True):
                ours[~known] = theirs[~known]
        learned = model.learned_strengths(self.ids) * known
        return Knowledge(statistics, learned, model.manifest.drafts_of(self.catalog))

    @cached_property
    def _offsets(self) -> Floats:
        """What the evidence adds to each card's log odds, where the network cannot be told."""
        if self.model.reads_statistics or not (self.knows_set and self._is_updated):
            return np.zeros(len(self.catalog), np.float32)
        knew = self._knowledge()
        moved = updated(self.inputs, knew, self.evidence).estimate - knew.statistics.estimate
        return np.asarray(LOGITS_A_STRENGTH * moved * (self.ids > 0), np.float32)

    @property
    def estimate(self) -> Floats:
        """Each card's strength; see `strength.py`."""
        return self.statistics.estimate

    @property
    def strength(self) -> Strength:
        column = self.model.manifest.inputs.statistics.index("doubt")
        doubt = self.statistics.statistics[:, column] / DOUBT_SCALE
        return Strength(self.estimate, doubt.astype(np.float32))

    @cached_property
    def _given(self) -> dict[str, NDArray[Any]]:
        given = {"ids": self.ids, **self.arrays._asdict(), **self.statistics._asdict()}
        if self.model.manifest.version == 1:
            given["estimate"] = (
                version1.STRENGTH_SCALE * self.estimate
                if self.hints_used and not self.knows_set
                else version1.estimated_strengths(self.model.folder, self.arrays.features)
            )
        return given

    @cached_property
    def first_pick_logits(self) -> Floats:
        """Each card's pick score with an empty pool, the middling card's being 0."""
        size, in_boosters = len(self.catalog), self.inputs.cards.in_boosters
        # One pack with a little of every card looks to the network like an average pack.
        pack = np.full((1, size), self.catalog.pack_size / size, np.float32)
        logits = self.score(situations_of(pack, 0 * pack, self.catalog.pack_size)).logits[0]
        middling = np.sort(logits[in_boosters] if in_boosters.any() else logits)
        centered: Floats = logits - middling[len(middling) // 2]
        return centered

    def score(self, situations: Situations) -> Scores:
        # The network's work grows with the cards that it is shown, so show only those involved.
        used = np.flatnonzero(situations.counts.reshape(-1, len(self.catalog)).max(axis=0))
        shown = Situations(situations.counts.take(used, axis=2), situations.position)
        rows, cards = shown.candidates()
        manifest = self.model.manifest
        counts, position = shown.named(manifest.inputs.channels, manifest.inputs.position)
        inputs = {"counts": counts, "position": position, "rows": rows, "cards": cards}
        for name in self.model.input_names:
            if name == "synergy":
                inputs[name] = version1.synergy(self.inputs, used)
            elif name not in inputs:
                inputs[name] = self._given[name][used if name in BY_CARD else ...]
        (outputs,) = self.model.session.run(
            None, {name: np.ascontiguousarray(inputs[name]) for name in self.model.input_names}
        )
        known_share = np.bincount(rows, self.ids[used][cards] > 0) / np.bincount(rows)
        temperature = np.interp(
            known_share, (0, 1), (manifest.unseen_temperature, manifest.temperature)
        )
        logits = np.full((len(shown.counts), len(self.catalog)), -np.inf, np.float32)
        logits[rows, used[cards]] = outputs[:, 0] / temperature[rows] + self._offsets[used[cards]]
        maindeck = np.zeros_like(logits)
        maindeck[rows, used[cards]] = (1 + np.tanh(outputs[:, 1] / 2)) / 2
        return Scores(logits, maindeck, outputs)
