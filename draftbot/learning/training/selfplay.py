"""Generations of self-play: play, learn, and challenge the best so far."""

import copy
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from draftbot.core.errors import FormatError
from draftbot.core.files.storage import atomic_file, atomic_folder, read_document, recover_folder
from draftbot.core.intervals import win_rate_interval
from draftbot.core.messages import Action, Message
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.randomness import game_seeds
from draftbot.learning import game_network
from draftbot.learning.chance import derived
from draftbot.learning.charts import plot_learning
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.environment import Environment, Player
from draftbot.learning.experience import Experience, Rollouts
from draftbot.learning.game_network import GameNetwork, Purpose
from draftbot.learning.matches import play_match
from draftbot.learning.naming import player_for
from draftbot.learning.players import Exploring, RandomPlayer, ScriptedPlayer
from draftbot.learning.training.network import Network, graph_of, new_network
from draftbot.learning.workers import Workers
from draftbot.models.picks import saved
from draftbot.models.runtime import read_arrays, write_arrays
from draftbot.models.training.checkpoint import Checkpoint

log = logging.getLogger(__name__)

_PAST_BESTS = 4
_ROWS_AT_ONCE = 8192
_FILES = {saved.MANIFEST, saved.WEIGHTS, saved.PLOT, game_network.GRAPH}


@dataclass
class Progress:
    promotions: int = 0
    stale: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)


def _check_folder(out: Path, game: str, may_replace: bool) -> None:
    recover_folder(out.resolve())
    saved.check_replaceable(out, _FILES, game_network.KIND, game_network.VERSION)
    if not (out / saved.MANIFEST).exists():
        return
    held = read_document(out / saved.MANIFEST, game_network.KIND, game_network.VERSION).get("game")
    if held != game:
        raise FormatError(
            f"{out}: holds a network for {held}, which would be lost. Give a new or empty folder."
        )
    if not may_replace:
        saved.check_unused(out, "network")
    log.warning("%s holds a finished network, which this run replaces when it ends.", out)


class SelfPlay:
    def __init__(
        self,
        environment: Environment,
        config: SelfPlayConfig,
        out: Path,
        workers: Workers,
        may_replace: bool = False,
    ) -> None:
        _check_folder(out, environment.name, may_replace)
        torch.manual_seed(config.seed)
        self._environment, self._out, self._workers = environment, out, workers
        self._config = replace(config, generations=min(config.generations, config.games))
        self._learner = self._new_network()
        self._bests = [copy.deepcopy(self._learner) for _ in range(_PAST_BESTS)]
        self._optimizer = torch.optim.AdamW(
            self._learner.parameters(), weight_decay=config.weight_decay, fused=True
        )
        self._graph = self._new_graph()
        first_deals = environment.deal(game_seeds(0, 8))
        shown = environment.encode(first_deals, environment.game.to_move(first_deals))
        self._checkpoint = Checkpoint(out, repr((environment.name, config, float(shown.sum()))))
        self._kept_games = self._checkpoint.path.with_suffix(".games")

    def run(self) -> dict[str, Any]:
        """Write the best network to `out`. The same call goes on from an interrupted one."""
        config, optimizers = self._config, [self._optimizer]
        # A place that cannot be written should show before any game is played.
        self._kept_games.mkdir(parents=True, exist_ok=True)
        modules = {"learner": self._learner} | {f"best{n}": b for n, b in enumerate(self._bests)}
        progress = Progress(**self._checkpoint.restore(modules, optimizers) or {})
        if progress.history:
            log.info("Resuming after generation %d.", len(progress.history))
        while len(progress.history) < config.generations and progress.stale < config.patience:
            generation = len(progress.history)
            loss = self._improve(generation, progress)
            self._challenge(progress, generation, loss)
            self._checkpoint.save(modules, optimizers, asdict(progress))
            self._games_path(generation + 1 - config.retained).unlink(missing_ok=True)
        if len(progress.history) < config.generations:
            log.info("Stopped early: no promotion in %d generations.", config.patience)
        return self._finish(progress)

    def _new_network(self) -> Network:
        return new_network(self._environment, self._config.purpose)

    def _new_graph(self) -> bytes:
        return graph_of(self._learner)

    def _improve(self, generation: int, progress: Progress) -> float:
        """One generation's games and learning. Returns the loss."""
        return self._learn(self._experience(generation, progress), generation)

    def _runnable(self, network: Network) -> GameNetwork:
        environment, purpose = self._environment, self._config.purpose
        return GameNetwork(
            environment.name, purpose, environment.layout.width, self._graph, network.arrays()
        )

    def _player(self, network: Network, exploration: float = 0.0) -> Player:
        player = player_for(self._runnable(network), self._environment, exploration)
        is_value = self._config.purpose == Purpose.VALUE
        return (
            Exploring(self._environment.game, player, exploration)
            if exploration and is_value
            else player
        )

    def _past_bests(self, progress: Progress) -> list[Player]:
        """The newest first. Before any promotion, the script or else the random player."""
        script = self._environment.script
        first = ScriptedPlayer(script) if script else RandomPlayer(self._environment.game)
        return [*map(self._player, self._bests[: progress.promotions])] or [first]

    def _games_path(self, generation: int) -> Path:
        return self._kept_games / f"{generation}.safetensors"

    def _games_through(self, generation: int) -> int:
        return self._config.games * (generation + 1) // self._config.generations

    def _practice(
        self, learner: Player, opponents: Sequence[Player], exploration: float
    ) -> Rollouts:
        config, environment = self._config, self._environment
        both = config.learns_from_opponent
        return Rollouts(environment, config.purpose, learner, opponents, exploration, both)

    def _new_games(self, seeds: Ints, generation: int, progress: Progress) -> Experience:
        config, environment = self._config, self._environment
        exploration = float(np.geomspace(*config.exploration, config.generations)[generation])
        learner = self._player(self._learner, exploration)
        if config.against_random:
            opponents: list[Player] = [RandomPlayer(environment.game)]
        else:
            opponents = [learner] if config.against_itself else self._past_bests(progress)
        can_script = environment.script and config.purpose == Purpose.VALUE
        scripted = round(len(seeds) * config.scripted_share) if can_script else 0
        tasks = [
            (part[start : start + config.games_a_task], by_script)
            for part, by_script in ((seeds[scripted:], False), (seeds[:scripted], True))
            for start in range(0, len(part), config.games_a_task)
        ]
        rollouts = self._practice(learner, opponents, exploration)
        return Experience.joined(
            self._workers.map(type(rollouts).play, rollouts, tasks, f"Generation {generation + 1}")
        )

    def _experience(self, generation: int, progress: Progress) -> Experience:
        config = self._config
        count = self._games_through(generation) - self._games_through(generation - 1)
        seeds = game_seeds(int(derived(config.seed, generation)), count)
        new = self._new_games(seeds, generation, progress)
        if config.retained == 1:
            return new
        with atomic_file(self._games_path(generation)) as scratch:
            write_arrays(scratch, vars(new))
        earlier = range(max(generation + 1 - config.retained, 0), generation)
        kept = [Experience(**read_arrays(self._games_path(generation))) for generation in earlier]
        return Experience.joined([*kept, new])

    def _loss(
        self, logits: torch.Tensor, heads: torch.Tensor, targets: torch.Tensor
    ) -> torch.Tensor:
        return functional.binary_cross_entropy_with_logits(logits.gather(1, heads)[:, 0], targets)

    def _learn(self, experience: Experience, generation: int) -> float:
        config, features = self._config, torch.from_numpy(experience.features)
        heads = torch.from_numpy(experience.heads)[:, None]
        random, losses = np.random.default_rng([config.seed, generation]), []
        for number in range(config.passes):
            targets = torch.from_numpy(experience.scores)
            # An untrained network's estimates would only drag the targets towards a half.
            if config.purpose == Purpose.VALUE and generation + number > 0:
                with torch.no_grad():
                    logits = [
                        self._learner(chunk.float())
                        for chunk in torch.split(features, _ROWS_AT_ONCE)
                    ]
                estimates = torch.cat(logits)[:, 0].sigmoid().numpy()
                targets = torch.from_numpy(experience.returns(estimates, config.decay))
            batches = torch.split(
                torch.from_numpy(random.permutation(len(features))), config.batch_size
            )
            for step, rows in enumerate(batches):
                # Each generation ends on small steps, so that what is tested has settled.
                within = 1 - 0.9 * (number + step / len(batches)) / config.passes
                pace = within * (1 - 0.8 * generation / config.generations)
                self._optimizer.param_groups[0]["lr"] = config.learning_rate * pace
                loss = self._loss(self._learner(features[rows].float()), heads[rows], targets[rows])
                torch.autograd.backward(loss)
                self._optimizer.step()
                self._optimizer.zero_grad()
                losses.append(loss.item())
        return float(np.mean(losses))

    def _win_rate(self, network: Network, opponent: Player, games: int, stream: int) -> float:
        seed, player = int(derived(self._config.seed, -1 - stream)), self._player(network)
        match = play_match(
            self._environment,
            player,
            opponent,
            games,
            seed,
            self._workers,
            self._config.games_a_task,
        )
        return float(match.scores.mean())

    def _challenge(self, progress: Progress, generation: int, loss: float) -> None:
        games, random = self._config.match_games, RandomPlayer(self._environment.game)
        best = self._past_bests(progress)[0]
        against_best = self._win_rate(self._learner, best, games, 2 * generation + 1)
        against_random = self._win_rate(self._learner, random, games // 4 + 1, 2 * generation + 2)
        is_promoted = against_best > 0.5 or self._config.promotes_all
        progress.stale = 0 if is_promoted else progress.stale + 1
        if is_promoted:
            progress.promotions += 1
            newer = [self._learner, *self._bests[:-1]]
            for older, network in reversed(list(zip(self._bests, newer, strict=True))):
                older.load_state_dict(network.state_dict())
        progress.history.append(
            {
                "games": self._games_through(generation),
                "loss": loss,
                "win_rate_vs_best": against_best,
                "win_rate_vs_random": against_random,
                "promoted": is_promoted,
            }
        )
        log.info(
            "Generation %d: loss %.3f; wins %.1f%% against the best so far%s, %.1f%% against random.",
            *(generation + 1, loss, 100 * against_best),
            *(" (promoted)" if is_promoted else "", 100 * against_random),
        )

    def _finish(self, progress: Progress) -> dict[str, Any]:
        if not progress.promotions:
            problem = "No generation was promoted, so the last is saved."
            log.warning(Message(problem, Action.RAISE("games")))
        best, games = (
            self._bests[0] if progress.promotions else self._learner,
            self._config.match_games,
        )
        rate = self._win_rate(best, RandomPlayer(self._environment.game), games, 0)
        summary = {
            "games": progress.history[-1]["games"],
            "win_rate_vs_random": rate,
            "interval": win_rate_interval(rate, games),
            "promotions": progress.promotions,
            "generations": progress.history,
        }
        with atomic_folder(self._out) as folder:
            replace(self._runnable(best), training=summary | {"plan": asdict(self._config)}).save(
                folder
            )
            plot_learning(folder / saved.PLOT, progress.history)
        self._checkpoint.discard()
        shutil.rmtree(self._kept_games)
        return summary
