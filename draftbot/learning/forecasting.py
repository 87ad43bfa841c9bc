"""For games whose turns open with a secret move by both seats, which a second network predicts."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Floats
from draftbot.engine_kit.interface import OVER, Ints
from draftbot.engine_kit.records import Records, copies
from draftbot.learning.chance import derived
from draftbot.learning.environment import Environment, Player
from draftbot.learning.experience import Experience, Rollouts
from draftbot.learning.game_network import GameNetwork
from draftbot.learning.matches import alternating, play_out

Sizes = tuple[int, int, int]
"""Inputs, hidden units and outputs."""


class Forecaster(Player, Protocol):
    def study(self, games: Records, seats: Ints, seeds: Ints) -> Floats:
        """As `Environment.encode`, but free to use the player's own networks."""


class ForecastingEnvironment(Environment, Protocol):
    """Its features, each from -1 to 1, are the value network's and then the predictor's."""

    @property
    def sizes(self) -> tuple[Sizes, Sizes]:
        """Of the value network, whose outputs are the two seats, and of the predictor."""

    def trainee(self, network: GameNetwork) -> Forecaster:
        """The player during training."""

    def openings(self, games: Records) -> Ints:
        """[game, seat]: the opening move that was last revealed."""

    def outcomes(self, games: Records) -> NDArray[np.float64]:
        """Seat 0's score in finished games, from 0 to 1, which may count the margin too."""


@dataclass(frozen=True, kw_only=True)
class ForecastingRollouts(Rollouts):
    """Keeps the start of each turn as each seat saw it, with the other's opening as its head."""

    environment: ForecastingEnvironment
    student: Forecaster

    def play(self, task: tuple[Ints, bool]) -> Experience:
        (seeds, _), environment, student = task, self.environment, self.student
        game, games = environment.game, environment.deal(seeds)
        turns, seen = np.zeros(len(seeds), np.int64), []
        openings: dict[tuple[int, int], Ints] = {}

        def watch(games: Records, _: Ints) -> None:
            now = game.turns(games) + (game.to_move(games) == OVER)
            if not len(rows := np.flatnonzero(now != turns)):
                return
            for row, moves in zip(rows, environment.openings(games)[rows], strict=True):
                openings[int(row), int(turns[row])] = moves
            turns[rows] = now[rows]
            rows = rows[game.to_move(games)[rows] != OVER].repeat(2)
            seats = np.arange(len(rows)) % 2
            row_seeds = derived(seeds[rows], -10 - 2 * turns[rows] - seats)
            features = student.study(copies(games, rows), seats, row_seeds).astype(np.float16)
            seen.append((rows, seats, turns[rows], features))

        players = [self.learner, *self.opponents]
        play_out(game, games, players, alternating(len(seeds)) % len(players), seeds, watch)
        rows, seats, numbers, features = map(np.concatenate, zip(*seen, strict=True))
        order = np.lexsort((numbers, seats, rows))
        rows, seats, numbers = rows[order], seats[order], numbers[order]
        moves = np.array([openings[key] for key in zip(rows, numbers, strict=True)])
        scores = np.abs(seats - environment.outcomes(games)[rows]).astype(np.float32)
        heads = moves[np.arange(len(rows)), 1 - seats]
        return Experience(features[order], heads, scores, turns[rows] - 1 - numbers)
