"""A saved pick model: a folder of JSON, ONNX and safetensors, so opening one never runs code."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.core.arrays import Indices
from draftbot.core.errors import FormatError
from draftbot.core.files import seals
from draftbot.core.files.storage import (
    BUNDLED,
    expecting_shape,
    home,
    read_document,
    recover_folder,
    set_path,
    write_document,
)
from draftbot.core.messages import Action
from draftbot.models.picks import version1
from draftbot.models.picks.card_inputs import InputNames

KIND = "pick-model"
VERSION = 2
MANIFEST = "manifest.json"
GRAPH = "pick.onnx"
WEIGHTS = "weights.safetensors"
STATISTICS = "statistics.safetensors"
DRAFTS = "drafts.safetensors"
PLOT = "training.png"
HELD_OUT = "held-out.parquet"
_FITS = "evaluators"
FOLDERS_BY_SET = ("cards", "statistics", "boosters", _FITS)
"""What its drafts showed of each set, laid out as in the home."""
_PARTS = frozenset(
    {MANIFEST, GRAPH, WEIGHTS, STATISTICS, DRAFTS, PLOT, HELD_OUT, *FOLDERS_BY_SET, *version1.FILES}
)


@dataclass(frozen=True)
class Manifest:
    shape: Mapping[str, Any]
    inputs: InputNames
    vocabulary: Mapping[str, Sequence[str]]
    """For each set, the cards that have a learned part. Numbered from 1, set after set."""
    temperature: float = 1.0
    unseen_temperature: float = 1.0
    training: Mapping[str, Any] = field(default_factory=dict)
    version: int = VERSION
    corrections: Mapping[str, Mapping[str, Sequence[float]]] = field(default_factory=dict)
    """By set and card, what a few drafts add to a strength, and the doubt of that strength.

    They are for sets with too few drafts for a learned part, and no other pick positions.
    """

    @property
    def vocabulary_size(self) -> int:
        return 1 + sum(map(len, self.vocabulary.values()))

    def ids(self, catalog: Catalog) -> Indices:
        return learned_ids(self.vocabulary, catalog)

    def drafts_of(self, catalog: Catalog) -> int:
        """How many of the set's it was trained on; 0 if it does not say."""
        names = (code for code, cards in self.vocabulary.items() for _ in cards)
        code = ["", *names][self.ids(catalog).max()]
        return int(self.training.get("drafts", {}).get(code, 0))


def learned_ids(vocabulary: Mapping[str, Sequence[str]], catalog: Catalog) -> Indices:
    """Each card's number, or 0 if it has no learned part.

    A card's value depends on its set, so a reprint elsewhere is a new card. A set that goes by
    another code here, as with `--cards`, is recognised by sharing most of its cards.
    """
    numbered: dict[str, dict[str, int]] = {}
    start = 1
    for code, names in vocabulary.items():
        numbered[code] = {name: start + at for at, name in enumerate(names)}
        start += len(names)

    def shared(numbers: Mapping[str, int]) -> int:
        count = sum(card.name in numbers for card in catalog)
        return count if count > min(len(catalog), len(numbers)) / 2 else 0

    known = numbered.get(catalog.code) or max([{}, *numbered.values()], key=shared)
    return np.array([known.get(card.name, 0) for card in catalog], np.int64)


def read_manifest(folder: Path) -> Manifest:
    recover_folder(folder)
    path = folder / MANIFEST
    if not path.exists():
        if (folder / _FITS).exists():
            raise FormatError(f"{folder}: was trained on games alone, and so has no pick model.")
        raise FormatError(f"{folder}: not a model (no {MANIFEST}).", Action.NAME_MODEL())
    document = read_document(path, KIND, VERSION)
    with expecting_shape(path, KIND):
        if document["version"] == 1:
            document["inputs"] = {"features": document["features"], **version1.INPUT_NAMES}
            document["shape"]["context"] = 2 * document["shape"]["hidden"]
        document.setdefault("corrections", {})
        document["inputs"] = InputNames(**document["inputs"])
        manifest = Manifest(**{name: document[name] for name in Manifest.__dataclass_fields__})
        if manifest.vocabulary_size != manifest.shape["vocabulary"]:
            raise ValueError("its card list does not fit its weights")
        if not (manifest.temperature > 0 and manifest.unseen_temperature > 0):
            raise ValueError("a temperature is not positive")
        if unknown := manifest.inputs.unknown():
            raise FormatError(
                f"{folder}: this model reads {min(unknown)}, which this draftbot does not know. "
                "Upgrade draftbot to use it."
            )
        return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_document(folder / MANIFEST, KIND, VERSION, asdict(manifest))


def check_replaceable(
    folder: Path, parts: Set[str] = _PARTS, kind: str = KIND, version: int = VERSION
) -> None:
    """Saving replaces the whole folder, so refuse one that holds anything but a model."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise FormatError(f"{folder}: is a file. Give a folder for the model.")
    present = {path.name for path in folder.iterdir() if path.suffix != seals.SUFFIX}
    present -= {".DS_Store", "Thumbs.db"}
    if _FITS in parts and present == {_FITS}:
        return
    if foreign := sorted(present - parts if MANIFEST in present else present):
        raise FormatError(
            f"{folder}: holds {foreign[0]}, which is no part of a model and would be lost. "
            "Give a new or empty folder."
        )
    if present:
        read_document(folder / MANIFEST, kind, version)


def check_unused(folder: Path, what: str) -> None:
    """A finished run may have taken hours, so only the user can give it up."""
    recover_folder(folder.resolve())
    if (folder / MANIFEST).exists() or (folder / _FITS).exists():
        raise FormatError(
            f"{folder}: holds a finished {what}, which would be lost.",
            Action.CHANGE("out"),
            Action.REPLACE("it"),
        )


def bundled_folder(code: str) -> Path:
    return set_path(BUNDLED / "models", code)


def installed_folder(code: str) -> Path:
    folder = set_path(home() / "models", code)
    recover_folder(folder)
    return folder
