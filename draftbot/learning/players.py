"""The players that need no search."""

from dataclasses import dataclass

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.engine_kit.interface import Game, Ints
from draftbot.engine_kit.records import Records
from draftbot.learning.chance import any_of, derived, uniform
from draftbot.learning.environment import Environment, Player, Script
from draftbot.learning.game_network import GameNetwork


@dataclass(frozen=True)
class RandomPlayer:
    game: Game

    def choose(self, games: Records, seeds: Ints) -> Ints:
        return any_of(self.game.legal_actions(games), seeds)


@dataclass(frozen=True)
class ScriptedPlayer:
    script: Script

    def choose(self, games: Records, seeds: Ints) -> Ints:
        return self.script.advise(games)[0]


@dataclass(frozen=True)
class Exploring:
    """Takes a share of another player's decisions at random."""

    game: Game
    player: Player
    share: float

    def choose(self, games: Records, seeds: Ints) -> Ints:
        strays = uniform(derived(seeds, 1), 1)[:, 0] < self.share
        at_random = any_of(self.game.legal_actions(games), derived(seeds, 2))
        return np.where(strays, at_random, self.player.choose(games, seeds))


@dataclass(frozen=True)
class PolicyPlayer:
    """Asks a network that has a head for each kind of decision. At temperature 0 it is greedy."""

    environment: Environment
    network: GameNetwork
    temperature: float = 0.0

    def action_scores(self, games: Records) -> Floats:
        """[game, action]: the logit that the seat to move wins by it, or minus infinity."""
        game = self.environment.game
        heads = self.network(self.environment.encode(games, np.maximum(game.to_move(games), 0)))
        heads = heads.reshape(len(games), -1, game.action_count)
        head = heads[np.arange(len(games)), game.decision_kinds(games)]
        return np.where(game.legal_actions(games), head, -np.inf)

    def choose(self, games: Records, seeds: Ints) -> Ints:
        scores = self.action_scores(games)
        if self.temperature:
            scores -= self.temperature * np.log(-np.log(uniform(seeds, scores.shape[1])))
        return np.asarray(scores.argmax(axis=1))
