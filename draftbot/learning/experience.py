"""Playing games in order to learn from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Floats
from draftbot.engine_kit.interface import OVER, Ints
from draftbot.engine_kit.records import Records, copies
from draftbot.learning.chance import derived
from draftbot.learning.environment import Environment, Player
from draftbot.learning.game_network import Purpose
from draftbot.learning.matches import alternating, play_out


@dataclass(frozen=True)
class Experience:
    """A row for each position, as one seat saw it. A seat's rows of one game run in order."""

    features: NDArray[np.float16]
    heads: Ints
    """Which output of the network is about it: for a policy, the action taken."""
    scores: Floats
    """What came of the game for that seat."""
    rows_left: Ints

    @classmethod
    def joined(cls, parts: Iterable["Experience"]) -> "Experience":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def returns(self, estimates: Floats, decay: float) -> Floats:
        """TD(λ) targets from the network's own estimates. With a decay of 1, the scores."""
        targets = self.scores.copy()
        for left in range(1, self.rows_left.max(initial=0) + 1):
            rows = np.flatnonzero(self.rows_left == left)
            targets[rows] = (1 - decay) * estimates[rows + 1] + decay * targets[rows + 1]
        return targets


class _Recorder:
    def __init__(self, environment: Environment, count: int) -> None:
        self._environment = environment
        self._parts: list[tuple[Ints, NDArray[np.float16], Ints]] = []
        self._turns = np.full(count, -1)

    def _keep(self, games: Records, rows: Ints, seats: Ints, heads: Ints) -> None:
        features = self._environment.encode(games, seats).astype(np.float16)
        self._parts.append((2 * rows + seats, features, heads))

    def positions(self, games: Records, _: Ints | None = None) -> None:
        """Those that a search would judge: the start of each turn, or at depth 0 all."""
        game = self._environment.game
        turns = game.turns(games)
        is_new = (turns != self._turns) | (self._environment.search.depth == 0)
        self._turns, rows = turns, np.flatnonzero(is_new & (game.to_move(games) != OVER))
        if not len(rows):
            return
        shown = copies(games, rows)
        for seat in range(2):
            self._keep(shown, rows, np.full(len(rows), seat), np.zeros(len(rows), np.int64))

    def decisions(self, games: Records, actions: Ints, seats: Ints) -> None:
        game = self._environment.game
        has_choice = game.legal_actions(games).sum(axis=1) > 1
        if len(rows := np.flatnonzero(has_choice & (game.to_move(games) == seats))):
            heads = game.decision_kinds(games) * game.action_count + actions
            self._keep(copies(games, rows), rows, seats[rows], heads[rows])

    def finish(self, games: Records) -> Experience:
        owners, features, heads = map(np.concatenate, zip(*self._parts, strict=True))
        order = np.argsort(owners, kind="stable")
        owners = owners[order]
        scores = np.abs(owners % 2 - self._environment.game.results(games)[owners // 2])
        rows_left = np.searchsorted(owners, owners, "right") - 1 - np.arange(len(owners))
        return Experience(features[order], heads[order], scores.astype(np.float32), rows_left)


@dataclass(frozen=True)
class Rollouts:
    environment: Environment
    purpose: Purpose
    learner: Player
    opponents: Sequence[Player]
    straying: float
    records_opponent: bool = False

    def play(self, task: tuple[Ints, bool]) -> Experience:
        """A task is the games' seeds, and whether the script plays both seats."""
        seeds, by_script = task
        game, script = self.environment.game, self.environment.script
        games, recorder = self.environment.deal(seeds), _Recorder(self.environment, len(seeds))
        if by_script and script:
            for turn in range(2**31):
                recorder.positions(games)
                if (game.to_move(games) == OVER).all():
                    break
                script.play_on(games, 1, derived(seeds, turn), self.straying)
            return recorder.finish(games)
        sides = alternating(len(seeds))
        seated = sides * (1 + derived(seeds, -3) // 2 % len(self.opponents))[:, None]

        def watch(games: Records, actions: Ints) -> None:
            if self.purpose == Purpose.VALUE:
                recorder.positions(games)
            else:
                seats = game.to_move(games) if self.records_opponent else sides[:, 0]
                recorder.decisions(games, actions, seats)

        play_out(game, games, [self.learner, *self.opponents], seated, seeds, watch)
        return recorder.finish(games)
