"""Self-play that shares each generation's games among several environments of one game."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from draftbot.engine_kit.interface import Ints
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.environment import Environment
from draftbot.learning.experience import Experience
from draftbot.learning.game_network import GameNetwork
from draftbot.learning.training.network import Network
from draftbot.learning.training.selfplay import Progress, SelfPlay
from draftbot.learning.workers import Workers


class SelfPlayAcross(SelfPlay):
    """They take turns to hold the promotion match. Training goes on from `start`, if it is given."""

    def __init__(
        self,
        environments: Sequence[Environment],
        config: SelfPlayConfig,
        out: Path,
        workers: Workers,
        start: GameNetwork | None = None,
    ) -> None:
        self._environments, self._start = environments, start
        super().__init__(environments[0], config, out, workers)

    def _new_network(self) -> Network:
        network = super()._new_network()
        if self._start:
            weights = self._start.weights
            network.load_state_dict({name: torch.tensor(weights[name]) for name in weights})
        return network

    def _has_estimates(self, generation: int, number: int) -> bool:
        return self._start is not None or super()._has_estimates(generation, number)

    def _new_games(self, seeds: Ints, generation: int, progress: Progress) -> Experience:
        parts, count = [], len(self._environments)
        for environment, share in zip(
            self._environments, np.array_split(seeds, count), strict=True
        ):
            self._environment = environment
            parts.append(super()._new_games(share, generation, progress))
        self._environment = self._environments[generation % count]
        return Experience.joined(parts)
