"""Expert iteration: the policy plays a league, a search improves on it, and both networks learn."""

import copy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import new_records
from draftbot.games.magic.pilot.classes import Classes, Coursework, fixtures_of
from draftbot.games.magic.pilot.encoding import LAYOUT
from draftbot.games.magic.pilot.network import Weights, laid_out
from draftbot.games.magic.pilot.playing import Pilot, Task
from draftbot.games.magic.pilot.script import Learned
from draftbot.games.magic.pilot.simulator import MagicEnvironment, Results, seat_compiled
from draftbot.games.magic.pilot.training.networks import Lessons, PilotNetwork
from draftbot.games.magic.state import Game
from draftbot.learning.chance import derived
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.environment import Player
from draftbot.learning.matches import alternating
from draftbot.learning.players import RandomPlayer, ScriptedPlayer
from draftbot.learning.training.network import Network, SlotNetwork, graph_of
from draftbot.learning.training.selfplay import Progress, SelfPlay
from draftbot.learning.workers import Workers

_GAMES_A_ROUND, _GAMES_A_TASK = 2048, 64
_LESSON_SHARE = 0.25
_LESSONS_A_BATCH, _LESSON_PASSES = 256, 2
_LAST_PACE, _STEADYING = 0.1, 0.005


class ExpertIteration(SelfPlay):
    """It goes on from `start`, if that is given. `scripted_share` of the games come first, and teach
    only the value network, without which a search would be blind.
    """

    def __init__(
        self,
        environments: Sequence[MagicEnvironment],
        config: SelfPlayConfig,
        out: Path,
        workers: Workers,
        may_replace: bool = False,
        start: Weights | None = None,
    ) -> None:
        self._environments, self._start = environments, start
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        super().__init__(environments[0], config, out, workers, may_replace)

    def _new_network(self) -> Network:
        network = PilotNetwork()
        if self._start:
            network.load_state_dict({name: torch.tensor(w) for name, w in self._start.items()})
        return network.to(self._device)

    def _new_graph(self) -> bytes:
        return graph_of(SlotNetwork(LAYOUT, 1))

    def _player(self, network: Network, exploration: float = 0.0) -> Player:
        return Learned(self._environments[0].script, laid_out(network.arrays()), Pilot.POLICY)

    def _league(self, progress: Progress) -> list[Player]:
        pupil, first = self._player(self._steady), self._environments[0]
        if self._config.against_random:
            return [pupil, RandomPlayer(first.game)]
        script = ScriptedPlayer(first.script)
        return [pupil, pupil, pupil, script, script, self._past_bests(progress)[-1]]

    def _improve(self, generation: int, progress: Progress) -> float:
        config, losses = self._config, []
        first, last = self._games_through(generation - 1), self._games_through(generation)
        self._steady = copy.deepcopy(self._learner)
        for start in range(first, last, _GAMES_A_ROUND):
            done = start / config.games
            seeds = game_seeds(int(derived(config.seed, start)), min(_GAMES_A_ROUND, last - start))
            work = self._coursework(seeds, done, progress)
            self._optimizer.param_groups[0]["lr"] = config.learning_rate * max(1 - done, _LAST_PACE)
            random = np.random.default_rng([config.seed, start])
            losses += self._learn_values(work, random, has_estimates=bool(start or self._start))
            self._learn_policy(work, random)
        self._learner.load_state_dict(self._steady.state_dict())
        return float(np.mean(losses))

    def _coursework(self, seeds: Ints, done: float, progress: Progress) -> Coursework:
        config, count = self._config, len(self._environments)
        straying = float(np.interp(done, (0, 1), config.exploration))
        share = _LESSON_SHARE * (done >= config.scripted_share)
        classes = Classes(self._environments, self._league(progress), share, straying)
        parts = np.split(seeds, range(_GAMES_A_TASK, len(seeds), _GAMES_A_TASK))
        tasks = [((int(seeds[0] // 2) + at) % count, part) for at, part in enumerate(parts)]
        title = f"Generation {len(progress.history) + 1}"
        return Coursework.joined(self._workers.map(Classes.play, classes, tasks, title))

    def _step(self, loss: Tensor) -> float:
        torch.autograd.backward(loss)
        self._optimizer.step()
        # A search tells options apart by a point or so, which the noise of single steps would drown.
        for steady, learning in zip(
            self._steady.parameters(), self._learner.parameters(), strict=True
        ):
            if learning.grad is not None:
                steady.data.lerp_(learning.data, _STEADYING)
        self._optimizer.zero_grad()
        return loss.item()

    def _batches(self, count: int, size: int, random: np.random.Generator) -> Sequence[Tensor]:
        order = torch.from_numpy(random.permutation(count)).to(self._device)
        return order.tensor_split(max(count // size, 1)) if count else ()

    def _learn_values(
        self, work: Coursework, random: np.random.Generator, has_estimates: bool
    ) -> list[float]:
        views, returns = torch.from_numpy(work.turns.features).to(self._device), work.turns.scores
        if has_estimates:
            with torch.no_grad():
                logits = torch.cat(
                    [*map(self._steady, torch.split(views, self._config.batch_size))]
                )
            returns = work.turns.returns(logits[:, 0].sigmoid().cpu().numpy(), self._config.decay)
        targets = torch.from_numpy(returns).to(self._device)[:, None]
        return [
            self._step(
                functional.binary_cross_entropy_with_logits(
                    self._learner(views[rows]), targets[rows]
                )
            )
            for rows in self._batches(len(views), self._config.batch_size, random)
        ]

    def _learn_policy(self, work: Coursework, random: np.random.Generator) -> None:
        assert isinstance(self._learner, PilotNetwork)
        lessons = torch.from_numpy(work.lessons).to(self._device)
        for _ in range(_LESSON_PASSES):
            for rows in self._batches(len(lessons), _LESSONS_A_BATCH, random):
                self._step(self._learner.policy.loss(Lessons.of(lessons[rows])))

    def _win_rate(self, network: Network, opponent: Player, games: int, stream: int) -> float:
        """Of the policy alone. Each deal is played twice, with the seats swapped."""
        environment = self._environments[stream // 2 % len(self._environments)]
        seeds = game_seeds(int(derived(self._config.seed, -1 - stream)), (games + 1) // 2)
        fixtures = fixtures_of(environment, seeds.repeat(2)[:games])
        networks = seat_compiled(fixtures, [self._player(network), opponent], alternating(games))
        environment.script.run(Task.PLAY, new_records(Game, 1), fixtures, networks=networks)
        return float(Results(fixtures).scores.mean())
