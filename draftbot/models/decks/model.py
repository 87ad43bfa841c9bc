"""Which cards of a pool people put in their deck. Runs without torch."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Floats, Indices
from draftbot.core.files.storage import BUNDLED, expecting_shape, read_document
from draftbot.models.picks.card_inputs import CardInputs, InputNames, StatisticArrays
from draftbot.models.picks.model import SetScorer
from draftbot.models.picks.saved import learned_ids
from draftbot.models.runtime import open_graph

KIND = "deck-model"
VERSION = 2
FOLDER = BUNDLED / "models" / "deck-builder"
MANIFEST = "manifest.json"
GRAPH = "deck.onnx"
_POOLS_AT_ONCE = 64


class PoolArrays(NamedTuple):
    """[pool, card, ...], with a place for each copy. `present` is 0 where a pool is padded."""

    ids: Indices
    estimate: Floats
    statistics: Floats
    card_pair_statistics: Floats
    features: Floats
    colors: Floats
    roles: Floats
    synergy: Floats
    """[pool, card, card]: how much the first rewards the second."""
    copy_number: Floats
    present: Floats


class PoolEncoder:
    """Gives the builder's network the same inputs as the pick model's."""

    def __init__(self, inputs: CardInputs, ids: Indices, statistics: StatisticArrays) -> None:
        self._fixed, self._ids, self._statistics = inputs.fixed, ids, statistics
        # A theme that half the set supplies says little about any two cards.
        self._theme_weights = np.clip(-np.log(self._fixed.theme_rates[1] + 0.01) / 3, 0.2, 1)
        usual = statistics.estimate[inputs.cards.in_boosters & ~inputs.cards.is_land]
        center, spread = (usual.mean(), usual.std() + 1e-3) if len(usual) else (0, 1)
        self.strengths: Floats = ((statistics.estimate - center) / spread).astype(np.float32)
        """In standard deviations from the set's mean spell."""

    def encode(self, pools: Sequence[Indices]) -> PoolArrays:
        cards = np.zeros((len(pools), max(map(len, pools))), np.int64)
        present = np.zeros(cards.shape, np.float32)
        for row, pool in enumerate(pools):
            cards[row, : len(pool)], present[row, : len(pool)] = pool, 1
        earlier_copies = np.tril(cards[:, :, None] == cards[:, None, :], -1).sum(axis=2)
        fixed, statistics = self._fixed, self._statistics
        rewards = (fixed.wants[cards] * self._theme_weights) @ fixed.gives[cards].swapaxes(1, 2)
        return PoolArrays(
            self._ids[cards],
            statistics.estimate[cards],
            statistics.statistics[cards],
            statistics.card_pair_statistics[cards],
            fixed.features[cards],
            fixed.colors[cards],
            fixed.roles[cards],
            np.minimum(rewards, 2),
            np.log1p(earlier_copies, dtype=np.float32),
            present,
        )


class DeckModel:
    def __init__(self, folder: Path) -> None:
        manifest = read_document(folder / MANIFEST, KIND, VERSION)
        with expecting_shape(folder / MANIFEST, KIND):
            self._names, self._vocabulary = InputNames(**manifest["inputs"]), manifest["vocabulary"]
        self._session = open_graph(folder / GRAPH)

    def encoder(self, scorer: SetScorer) -> PoolEncoder:
        """It knows as much of the set as the scorer does, and no more."""
        is_shared = self._names == scorer.model.manifest.inputs
        inputs = scorer.inputs if is_shared else CardInputs(scorer.catalog, self._names)
        ids = learned_ids(self._vocabulary, scorer.catalog) * scorer.knows_set
        return PoolEncoder(inputs, ids, inputs.statistics(scorer.evidence, scorer.strength))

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
