"""A network that plays a game, as saved and run without torch.

Its weights are inputs of its graph, so each generation of training reuses one exported graph.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from draftbot.core.arrays import Floats
from draftbot.core.errors import FormatError
from draftbot.core.files.storage import (
    expecting_shape,
    read_document,
    recover_folder,
    write_document,
)
from draftbot.core.messages import Action
from draftbot.models.picks.saved import MANIFEST, WEIGHTS
from draftbot.models.runtime import open_graph, read_arrays, session_of, write_arrays

KIND = "game-network"
VERSION = 2
"""In version 1, every array of weights is an input of the graph."""
GRAPH = "network.onnx"
FEATURES = "features"


class Purpose(StrEnum):
    VALUE = "value"
    """One logit: that the seat wins."""
    POLICY = "policy"
    """A logit for each action of each kind of decision."""


@lru_cache(maxsize=8)
def _session(graph: bytes) -> onnxruntime.InferenceSession:
    return session_of(graph)


@dataclass(frozen=True, repr=False)
class GameNetwork:
    game: str
    purpose: Purpose
    inputs: int
    graph: bytes
    weights: Mapping[str, Floats]
    training: Mapping[str, Any] = field(default_factory=dict)
    columns: Sequence[int] = ()
    """The features that it reads, if the game has gained others since."""

    def __call__(self, features: Floats) -> Floats:
        session = _session(self.graph)
        given = {FEATURES: features[:, self.columns] if self.columns else features, **self.weights}
        logits: Floats = session.run(None, {i.name: given[i.name] for i in session.get_inputs()})[0]
        return logits

    def save(self, folder: Path) -> None:
        (folder / GRAPH).write_bytes(self.graph)
        write_arrays(folder / WEIGHTS, self.weights)
        about = {name: getattr(self, name) for name in ("game", "purpose", "inputs", "training")}
        write_document(folder / MANIFEST, KIND, VERSION, about)

    @classmethod
    def load(cls, folder: Path) -> "GameNetwork":
        """Raises FormatError if the folder is no such network, is damaged or is of a newer format."""
        recover_folder(folder)
        if not (folder / MANIFEST).exists():
            raise FormatError(f"{folder}: no network.", Action.NAME_NETWORK())
        about = read_document(folder / MANIFEST, KIND, VERSION)
        wanted = {given.name: given.shape for given in open_graph(folder / GRAPH).get_inputs()}
        weights = read_arrays(folder / WEIGHTS)
        with expecting_shape(folder, KIND):
            found = {name: list(array.shape) for name, array in weights.items()}
            if wanted.pop(FEATURES)[1] != about["inputs"] or not wanted.items() <= found.items():
                raise ValueError("its weights do not fit its graph")
            return cls(
                about["game"],
                Purpose(about["purpose"]),
                about["inputs"],
                (folder / GRAPH).read_bytes(),
                {name: array.astype(np.float32) for name, array in weights.items()},
                about["training"],
            )
