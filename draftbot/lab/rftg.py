"""Experiments with Race for the Galaxy."""

import secrets
from dataclasses import replace
from pathlib import Path

from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.messages import Action
from draftbot.games.rftg.players.environment import RaceEnvironment, weights_of
from draftbot.games.rftg.players.inputs import shapes
from draftbot.games.rftg.players.interactive_game import InteractiveGame
from draftbot.games.rftg.players.networks import networks_of
from draftbot.games.rftg.players.thinking import Planner
from draftbot.games.rftg.spec import SPEC
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.environment import Environment, Player
from draftbot.learning.game_network import Purpose
from draftbot.learning.lab import Figures, Lab, chosen
from draftbot.learning.naming import network_for
from draftbot.models.picks.settings import require_training_packages
from draftbot.players.rftg.nets import Net, file_name, read_folder, write_net

_GAMES_A_GENERATION = 1000
_FEWEST_GENERATIONS = 5


class RaceLab(Lab):
    spec = SPEC
    config = SelfPlayConfig(
        games=15_000,
        retained=4,
        exploration=(0.02, 0.004),
        learning_rate=2e-3,
        weight_decay=0.05,
        match_games=100,
        promotes_all=True,
    )

    def environment(self) -> RaceEnvironment:
        return RaceEnvironment()

    def nets(self, name: str) -> tuple[Net, Net] | None:
        """The eval and role networks of the player of this name, if it has them."""
        kind, colon, folder = name.partition(":")
        if kind == "keldon" and not folder:
            raise DraftbotError(
                "keldon needs the folder of its .net files, as in keldon:rftg/network."
            )
        if kind == "keldon":
            return read_folder(Path(folder).expanduser())
        if kind != "learned" or (colon and not folder):
            return None
        network = network_for(self.environment(), Path(folder).expanduser() if folder else None)
        try:
            weights = weights_of(network)
        except KeyError as error:
            raise FormatError(f"{folder}: lacks the weights {error}. Train it again.") from error
        judge, predictor = (
            Net(*layers, tuple(shape.names), network.training.get("games", 0))
            for layers, shape in zip(weights, shapes(), strict=True)
        )
        return judge, predictor

    def player(self, name: str, environment: Environment) -> Player:
        if nets := self.nets(name):
            return Planner(networks_of(*(net.layers for net in nets)))
        if name.partition(":")[0] not in ("random", "heuristic", "montecarlo", "minimax"):
            raise DraftbotError(
                f'no player "{name}". Use random, heuristic, montecarlo:N, minimax:DEPTH, learned, '
                "learned:DIR or keldon:DIR."
            )
        return super().player(name, environment)

    def train(self, out: Path) -> Figures:
        if self.request.purpose == Purpose.POLICY:
            raise DraftbotError(
                "rftg learns an eval and a role network.", Action.LEAVE_OUT("purpose")
            )
        require_training_packages()
        from draftbot.learning.training.forecasting import ForecastingSelfPlay  # noqa: PLC0415 (torch)

        config = replace(self.config, **chosen(self.request, "games", "seed", "against_random"))
        usual = max(config.games // _GAMES_A_GENERATION, _FEWEST_GENERATIONS)
        config = replace(config, generations=self.request.generations or usual)
        how = self.request.workers, self.request.may_replace
        return ForecastingSelfPlay(self.environment(), config, out, *how).run()

    def interactive_game(self, opponent: str, seed: int | None) -> InteractiveGame:
        """Without a seed, a new deal."""
        seed = secrets.randbelow(10**9) if seed is None else seed
        return InteractiveGame(self.player(opponent, self.environment()), seed)

    def export(self, name: str, out: Path) -> list[Path]:
        """Write a player's networks as `.net` files. Never replaces one."""
        if not (nets := self.nets(name)):
            raise DraftbotError(
                f'"{name}" has no networks. Use learned, learned:DIR or keldon:DIR.'
            )
        paths = [out / file_name(shape) for shape in shapes()]
        for path in filter(Path.exists, paths):
            raise DraftbotError(f"{path}: exists already. Give another folder.")
        for path, net in zip(paths, nets, strict=True):
            write_net(path, net)
        return paths


LAB = RaceLab
