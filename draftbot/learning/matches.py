"""Playing games between any two players. All games of a batch pause together at each decision."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.games.interface import OVER, Game, Ints
from draftbot.games.randomness import game_seeds
from draftbot.games.records import Records, copies
from draftbot.learning.chance import derived
from draftbot.learning.setting import Player, Setting
from draftbot.learning.workers import Workers

Scores = NDArray[np.float64]
Watcher = Callable[[Records, Ints], None]
"""Sees the games and their coming actions before each step, and once more at the end."""

GAMES_A_TASK = 128


def play_out(
    game: Game,
    games: Records,
    players: Sequence[Player],
    seated: Ints,
    seeds: Ints,
    watch: Watcher | None = None,
) -> None:
    """`seated` is [game, seat]: which of the players sits there."""
    rows, decisions = np.arange(len(games)), 0
    while True:
        seats = game.to_move(games)
        choosers = np.where(seats == OVER, OVER, seated[rows, seats])
        actions = np.zeros(len(games), np.int64)
        for number, player in enumerate(players):
            if len(own := np.flatnonzero(choosers == number)):
                actions[own] = player.choose(copies(games, own), derived(seeds[own], decisions))
        if watch:
            watch(games, actions)
        if (seats == OVER).all():
            return
        game.step(games, actions)
        decisions += 1


def alternating(count: int) -> Ints:
    """Seats for two players, the first of whom starts every other game."""
    return (np.arange(count)[:, None] + np.arange(2)) % 2


@dataclass(frozen=True)
class Match:
    """The first player's score in each game, and each game's length."""

    scores: Scores
    turns: Ints


def _play_some(shared: tuple[Setting, Sequence[Player]], seeds: Ints) -> tuple[Scores, Ints]:
    setting, players = shared
    games, seated = setting.deal(seeds), alternating(len(seeds))
    play_out(setting.game, games, players, seated, seeds)
    return np.abs(seated[:, 0] - setting.game.results(games)), setting.game.turns(games)


def play_match(
    setting: Setting, first: Player, second: Player, games: int, seed: int, workers: Workers
) -> Match:
    """Each deal is played twice, with the seats swapped."""
    seeds = game_seeds(seed, (games + 1) // 2).repeat(2)[:games]
    tasks = np.split(seeds, range(GAMES_A_TASK, games, GAMES_A_TASK))
    parts = workers.map(_play_some, (setting, (first, second)), tasks, "Playing")
    return Match(*map(np.concatenate, zip(*parts, strict=True)))
