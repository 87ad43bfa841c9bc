"""The model that scores cards unplayed: Gaussian process regression on features and terms.

It has two outputs: the card's strength, and what a playtest is expected to say of it.
"""

import gzip
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from draftbot.cards.card import Card
from draftbot.core.arrays import Floats
from draftbot.core.errors import FormatError
from draftbot.core.files.storage import (
    BUNDLED,
    atomic_file,
    expecting_shape,
    read_document,
    write_document,
)
from draftbot.models.forecast.blend import Blend, CardScore, Scores
from draftbot.models.forecast.inputs import STEPS_A_UNIT, CardInputs, Hashes, feature_bytes

KIND = "forecast-model"
VERSION = 2
FOLDER = BUNDLED / "models" / "forecast"
_MANIFEST, _WEIGHTS = "manifest.json", "weights.safetensors.gz"
_LINEAR_WEIGHT, _LOCAL_WEIGHT, _LOCAL_REACH = 0.0015, 0.8, 6.5
# Between counting a long text's terms in full, at 0, and giving every text the same length, at 0.5.
_LENGTH_POWER, _LEAST_LENGTH = 0.3, 5.0


def feature_kernel(left: NDArray[np.int8], right: NDArray[np.int8]) -> Floats:
    """A linear part, and one that falls off exponentially with the distance between two cards."""
    ours, theirs = (side.astype(np.float32) / STEPS_A_UNIT for side in (left, right))
    products = ours @ theirs.T
    kernel = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * products
    kernel = _LOCAL_WEIGHT * np.exp(-np.sqrt(np.maximum(kernel, 0, out=kernel)) / _LOCAL_REACH)
    return np.asarray(kernel + _LINEAR_WEIGHT * products, np.float32)


@dataclass(frozen=True)
class Vocabulary:
    hashes: Hashes
    """Sorted."""
    rarities: Floats
    """The root of each term's inverse document frequency."""

    def vector(self, terms: Hashes) -> tuple[NDArray[np.intp], Floats]:
        """The places of the known terms, and their values."""
        places = np.searchsorted(self.hashes, terms).clip(max=len(self.hashes) - 1)
        places = places[self.hashes[places] == terms]
        values = self.rarities[places]
        return places, values / (values @ values + _LEAST_LENGTH) ** _LENGTH_POWER


@dataclass(frozen=True)
class ForecastModel:
    sets: Sequence[str]
    """Those that it was fitted to, and so must not be asked about."""
    feature_names: Sequence[str]
    examples: NDArray[np.int8]
    example_weights: Floats
    """[example, output]"""
    vocabularies: Mapping[str, Vocabulary]
    term_weights: Mapping[str, Floats]
    """For each kind of term, [term, output]."""
    blend: Blend

    def scores(self, cards: Sequence[Card], inputs: Sequence[CardInputs]) -> Scores:
        kernel = feature_kernel(feature_bytes(inputs, self.feature_names), self.examples)
        outputs = kernel @ self.example_weights
        for at, card in enumerate(inputs):
            for kind, vocabulary in self.vocabularies.items():
                places, values = vocabulary.vector(card.terms[kind])
                outputs[at] += values @ self.term_weights[kind][places]
        rows = zip(cards, outputs.tolist(), strict=True)
        return Scores({card.name: CardScore(*row) for card, row in rows}, self.blend)

    def save(self, folder: Path) -> None:
        arrays = {"examples": self.examples.T, "example_weights": self.example_weights}
        for kind, vocabulary in self.vocabularies.items():
            arrays[f"{kind}.hashes"] = vocabulary.hashes
            arrays[f"{kind}.rarities"] = vocabulary.rarities
            arrays[f"{kind}.weights"] = self.term_weights[kind]
        content = safetensors.save({key: np.ascontiguousarray(arrays[key]) for key in arrays})
        with atomic_file(folder / _WEIGHTS) as scratch:
            scratch.write_bytes(gzip.compress(content, mtime=0))
        manifest = {
            "source": "Fitted to 17Lands data, CC BY 4.0",
            "sets": self.sets,
            "features": self.feature_names,
            "terms": list(self.vocabularies),
            "blend": asdict(self.blend),
        }
        write_document(folder / _MANIFEST, KIND, VERSION, manifest)


@cache
def load_model(folder: Path = FOLDER) -> ForecastModel:
    manifest = read_document(folder / _MANIFEST, KIND, VERSION)
    try:
        arrays = safetensors.load(gzip.decompress((folder / _WEIGHTS).read_bytes()))
    except (OSError, EOFError, zlib.error, SafetensorError) as error:
        raise FormatError(
            f"{folder / _WEIGHTS}: missing or damaged. Reinstall draftbot."
        ) from error
    with expecting_shape(folder, KIND):
        kinds = manifest["terms"]
        return ForecastModel(
            manifest["sets"],
            manifest["features"],
            arrays["examples"].T,
            arrays["example_weights"],
            {
                kind: Vocabulary(arrays[f"{kind}.hashes"], arrays[f"{kind}.rarities"])
                for kind in kinds
            },
            {kind: arrays[f"{kind}.weights"] for kind in kinds},
            Blend.from_json(manifest["blend"]),
        )
