"""Which cards of a pool people put in their deck. Runs without torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.datasets.drafts import Floats, Indices
from draftbot.files.storage import BUNDLED, expecting_shape, read_document
from draftbot.models.picks.inputs import card_arrays
from draftbot.models.runtime import open_graph

KIND = "deck-model"
VERSION = 1
FOLDER = BUNDLED / "models" / "deck-builder"
MANIFEST = "manifest.json"
GRAPH = "deck.onnx"
_POOLS_AT_ONCE = 64


class PoolArrays(NamedTuple):
    """[pool, card, ...], with a place for each copy. `present` is 0 where a pool is padded."""

    ids: Indices
    strength: Floats
    features: Floats
    colors: Floats
    synergy: Floats
    copy_number: Floats
    present: Floats


class PoolEncoder:
    def __init__(
        self, catalog: Catalog, strengths: Floats, features: Sequence[str], known: Sequence[str]
    ) -> None:
        """`known` are the cards that have a learned part, numbered from 1."""
        numbers = {name: at for at, name in enumerate(known, 1)}
        self._ids = np.array([numbers.get(card.name, 0) for card in catalog], np.int64)
        self._arrays = card_arrays(catalog, features)
        usual = strengths[[card.in_boosters and not card.is_land for card in catalog]]
        centre, spread = (usual.mean(), usual.std() + 1e-3) if len(usual) else (0, 1)
        self.strengths: Floats = ((strengths - centre) / spread).astype(np.float32)

    def encode(self, pools: Sequence[Indices]) -> PoolArrays:
        cards = np.zeros((len(pools), max(map(len, pools))), np.int64)
        present = np.zeros(cards.shape, np.float32)
        for row, pool in enumerate(pools):
            cards[row, : len(pool)], present[row, : len(pool)] = pool, 1
        earlier_copies = np.tril(cards[:, :, None] == cards[:, None, :], -1).sum(axis=2)
        rewards = self._arrays.synergy[:, 0][cards[:, :, None], cards[:, None, :]]
        return PoolArrays(
            self._ids[cards],
            self.strengths[cards],
            self._arrays.features[cards],
            self._arrays.colors[cards],
            rewards,
            np.log1p(earlier_copies, dtype=np.float32),
            present,
        )


class DeckModel:
    def __init__(self, folder: Path) -> None:
        manifest = read_document(folder / MANIFEST, KIND, VERSION)
        with expecting_shape(folder / MANIFEST, KIND):
            self._features, self._set, self._known = (
                manifest[k] for k in ("features", "set", "cards")
            )
        self._session = open_graph(folder / GRAPH)

    def encoder(self, catalog: Catalog, strengths: Floats) -> PoolEncoder:
        known = self._known if catalog.code == self._set else ()
        return PoolEncoder(catalog, strengths, self._features, known)

    def chances(self, encoder: PoolEncoder, pools: Sequence[Indices]) -> list[Floats]:
        """For each copy in each pool, the chance that a person plays it."""
        found = []
        for start in range(0, len(pools), _POOLS_AT_ONCE):
            chunk = pools[start : start + _POOLS_AT_ONCE]
            (logits,) = self._session.run(None, encoder.encode(chunk)._asdict())
            found += [
                (1 + np.tanh(row[: len(pool)] / 2)) / 2
                for row, pool in zip(logits, chunk, strict=True)
            ]
        return found


@cache
def bundled_deck_model() -> DeckModel:
    return DeckModel(FOLDER)
