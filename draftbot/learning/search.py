"""Players that try their options out. They see no hidden card: each trial deals those afresh."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Floats, Mask
from draftbot.engine_kit.interface import OVER, Game, Ints
from draftbot.engine_kit.records import Records, copies
from draftbot.learning.chance import any_of, derived
from draftbot.learning.environment import Environment, Search
from draftbot.learning.game_network import GameNetwork, Purpose
from draftbot.learning.players import PolicyPlayer

Values = NDArray[np.float64]

# Trials are made in blocks that stay in the processor's cache.
_BLOCK_BYTES = 6_000_000
_STRAYING = 0.3


def _blocks(count: int, games: Records, growth: int = 1) -> list[slice]:
    size = max(_BLOCK_BYTES // (games.itemsize * growth), 1)
    return [slice(start, start + size) for start in range(0, count, size)]


def _tried(
    game: Game, games: Records, rows: Ints, actions: Ints, seeds: Ints
) -> tuple[Records, Ints]:
    """Copies after the action, and who took it. Equal seeds deal the hidden cards alike."""
    trials = copies(games, rows)
    seats = game.to_move(trials)
    game.resample(trials, seats, seeds)
    game.step(trials, actions)
    return trials, seats


def _trials_of(options: Mask, samples: range, seeds: Ints) -> tuple[Ints, Ints, Ints]:
    """The row, action and seed of each sample of each option."""
    rows, actions = (axis.repeat(len(samples)) for axis in np.nonzero(options))
    return rows, actions, derived(seeds[rows], np.resize(samples, len(rows)))


def _by_option(options: Mask, values: Values) -> Values:
    means = np.full(options.shape, -np.inf)
    if options.any():
        means[options] = values.reshape(options.sum(), -1).mean(axis=1)
    return means


@dataclass(frozen=True)
class MonteCarlo:
    """Takes the action that wins the most of its random playouts."""

    game: Game
    playouts: int
    judge: Callable[[Records], Values] | None = None
    """Seat 0's score in finished games, from 0 to 1, where a margin says more than a result."""

    def choose(self, games: Records, seeds: Ints) -> Ints:
        legal = self.game.legal_actions(games)
        options = legal & (legal.sum(axis=1) > 1)[:, None]
        rows, actions, deals = _trials_of(options, range(self.playouts), seeds)
        scores = np.zeros(len(rows))
        for block in _blocks(len(rows), games):
            trials, seats = _tried(self.game, games, rows[block], actions[block], deals[block])
            self.game.play_on(trials)
            scores[block] = np.abs(seats - (self.judge or self.game.results)(trials))
        means = _by_option(options, scores)
        return any_of(legal & (means == means.max(axis=1, keepdims=True)), derived(seeds, -2))


@dataclass(frozen=True)
class Minimax:
    """Plays sampled turns ahead, each seat taking its best, with a value network at the leaves."""

    environment: Environment
    network: GameNetwork
    search: Search

    def choose(self, games: Records, seeds: Ints) -> Ints:
        script, search = self.environment.script, self.search
        if script:
            usual, options = script.advise(games)
        else:
            options = self.environment.game.legal_actions(games)
            usual = options.argmax(axis=1)
        options = options & (options.sum(axis=1) > 1)[:, None]
        values = self._option_values(games, options, range(search.samples), seeds)
        rows, best = np.arange(len(games)), values.argmax(axis=1)
        rows = rows[options.any(axis=1)]
        rows = rows[values[rows, best[rows]] > values[rows, usual[rows]] + search.margin]
        if search.rechecks and len(rows):
            rivals = np.zeros_like(options)
            rivals[rows, best[rows]] = rivals[rows, usual[rows]] = True
            later = range(search.samples, search.samples + search.rechecks)
            values = self._option_values(games, rivals, later, seeds)
            rows = rows[values[rows, best[rows]] > values[rows, usual[rows]] + search.margin]
        usual[rows] = best[rows]
        return usual

    def _option_values(self, games: Records, options: Mask, samples: range, seeds: Ints) -> Values:
        game, search = self.environment.game, self.search
        rows, actions, deals = _trials_of(options, samples, seeds)
        values, turns = np.zeros(len(rows)), game.turns(games)[rows]
        for block in _blocks(len(rows), games, search.width**search.depth):
            trials, seats = _tried(game, games, rows[block], actions[block], deals[block])
            values[block] = self._values(trials, seats, turns[block] + search.depth, deals[block])
        return _by_option(options, values)

    def _values(self, games: Records, seats: Ints, horizons: Ints, seeds: Ints) -> Values:
        """Each seat's win chance at the start of the horizon's turn. Uses the records up."""
        game, width = self.environment.game, self.search.width
        movers, turns = game.to_move(games), game.turns(games)
        is_going = (movers != OVER) & (turns < horizons)
        if not is_going.any():
            return self._leaf_values(games, seats)
        if width == 1:
            self._play_turns(games, np.where(is_going, horizons - turns, 0), seeds, 0.0)
            return self._leaf_values(games, seats)
        ways = []
        for way in range(width):
            branch, branch_seeds = copies(games, np.arange(len(games))), derived(seeds, way)
            self._play_turns(branch, is_going.astype(np.int64), branch_seeds, _STRAYING * (way > 0))
            ways.append(self._values(branch, seats, horizons, branch_seeds))
        return np.asarray(np.where(movers == seats, np.max(ways, axis=0), np.min(ways, axis=0)))

    def _play_turns(self, games: Records, turns: Ints, seeds: Ints, straying: float) -> None:
        if script := self.environment.script:
            script.play_on(games, turns, seeds, straying)
        else:
            self.environment.game.play_on(games, turns, seeds)

    def _leaf_values(self, games: Records, seats: Ints) -> Values:
        results = np.abs(seats - self.environment.game.results(games))
        chances = (1 + np.tanh(self._logits(games, seats) / 2)) / 2
        return np.where(np.isnan(results), chances, results)

    def _logits(self, games: Records, seats: Ints) -> Floats:
        if getattr(self.network, "purpose", None) != Purpose.POLICY:
            return np.asarray(self.network(self.environment.encode(games, seats))[:, 0])
        # To a policy, a position is worth what the best action of the seat to move is.
        best = PolicyPlayer(self.environment, self.network).action_scores(games).max(axis=1)
        return np.asarray(np.where(self.environment.game.to_move(games) == seats, best, -best))
