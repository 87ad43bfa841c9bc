"""Carrying the pilot's training on with one set's decks."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from draftbot.core.errors import DraftbotError
from draftbot.core.intervals import win_rate_interval
from draftbot.core.messages import framed
from draftbot.games.magic.pilot.saved import pilot_weights
from draftbot.games.magic.pilot.simulator import Decks, Simulator, fixtures_for
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.game_network import GameNetwork
from draftbot.learning.naming import network_for
from draftbot.learning.workers import Workers
from draftbot.models.picks.settings import require_training_packages

log = logging.getLogger(__name__)

TRAINING = SelfPlayConfig(
    games=40_000,
    generations=4,
    scripted_share=0.3,
    exploration=(0.03, 0.01),
    learning_rate=2e-3,
    promotes_all=True,
)
# The match that decides is played afterwards, by the search.
_CONTINUED = replace(TRAINING, scripted_share=0.0, learning_rate=1e-4, match_games=2)
_GAMES_A_GENERATION = 8000
_TRAINING_GAMES_A_TEST_GAME = 12


@dataclass(frozen=True)
class Retrained:
    network: GameNetwork
    win_rate: float
    """Against the network that it started from, in fresh games."""
    games: int

    @property
    def interval(self) -> tuple[float, float]:
        return win_rate_interval(self.win_rate, self.games)

    @property
    def is_kept(self) -> bool:
        return self.win_rate > 0.5

    @property
    def figures(self) -> dict[str, Any]:
        names = ("win_rate", "interval", "games")
        return {name: getattr(self, name) for name in names} | {"kept": self.is_kept}


def can_retrain() -> bool:
    try:
        require_training_packages()
    except DraftbotError as error:
        log.warning(framed("The learned pilot is not retrained: ", error.message))
        return False
    return True


def retrained(
    simulator: Simulator, decks: Decks, start: GameNetwork, games: int, seed: int, workers: Workers
) -> Retrained:
    from draftbot.games.magic.pilot.training.iteration import ExpertIteration  # noqa: PLC0415 (torch)

    config = replace(
        _CONTINUED, games=games, generations=games // _GAMES_A_GENERATION + 1, seed=seed
    )
    pairs = games // _TRAINING_GAMES_A_TEST_GAME // 2 + 1
    ours, theirs = decks[np.random.default_rng(seed).integers(len(decks), size=(2, pairs))]
    with TemporaryDirectory() as name:
        old, new = Path(name), Path(name) / "new"
        start.save(old)
        environment = simulator.environment(decks)
        weights = pilot_weights(network_for(environment, old))
        ExpertIteration([environment], config, new, workers, start=weights).run()
        # Each deal is played with the networks on either side.
        scores = [
            simulator.play(fixtures_for(ours, theirs, seed + 1), pilots, workers).scores.mean()
            for pilots in (
                [f"learned:{new}", f"learned:{old}"],
                [f"learned:{old}", f"learned:{new}"],
            )
        ]
        return Retrained(GameNetwork.load(new), float(1 + scores[0] - scores[1]) / 2, 2 * pairs)
