"""Playing games between any two players. All games of a batch pause together at each decision."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.interface import OVER, Game, Ints
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import Records, copies
from draftbot.learning.chance import derived
from draftbot.learning.environment import Environment, Player
from draftbot.learning.workers import Workers

Scores = NDArray[np.float64]
Watcher = Callable[[Records, Ints], None]
"""Sees the games and their coming actions before each step, and once more at the end."""

GAMES_A_TASK = 128
_DECK_GAMES_A_TASK = 512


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
            if len(chosen_rows := np.flatnonzero(choosers == number)):
                actions[chosen_rows] = player.choose(
                    copies(games, chosen_rows), derived(seeds[chosen_rows], decisions)
                )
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


def _play_some(shared: tuple[Environment, Sequence[Player]], seeds: Ints) -> tuple[Scores, Ints]:
    environment, players = shared
    games, seated = environment.deal(seeds), alternating(len(seeds))
    play_out(environment.game, games, players, seated, seeds)
    return np.abs(seated[:, 0] - environment.game.results(games)), environment.game.turns(games)


def play_match(
    environment: Environment,
    first: Player,
    second: Player,
    games: int,
    seed: int,
    workers: Workers,
    games_a_task: int = GAMES_A_TASK,
) -> Match:
    """Each deal is played twice, with the seats swapped."""
    seeds = game_seeds(seed, (games + 1) // 2).repeat(2)[:games]
    tasks = np.split(seeds, range(games_a_task, games, games_a_task))
    parts = workers.map(_play_some, (environment, (first, second)), tasks, "Playing")
    return Match(*map(np.concatenate, zip(*parts, strict=True)))


def _play_dealt(
    shared: tuple[Game, Sequence[Player]], task: tuple[Ints, Ints, Ints]
) -> tuple[Scores, Ints]:
    (game, pilots), (seeds, pairs, seats) = shared, task
    seated = seats[:, None] ^ np.arange(2)
    games = game.start(seeds, np.take_along_axis(pairs, seated[:, :, None], axis=1))
    play_out(game, games, pilots, seated % len(pilots), seeds)
    return np.abs(seats - game.results(games)), game.turns(games)


def play_decks(
    game: Game, pilots: Sequence[Player], ours: Ints, theirs: Ints, seed: int, workers: Workers
) -> Match:
    """Results as [deck, game], from `ours` as [deck, game, card] and `theirs` as [game, card].

    `pilots` are ours and theirs, or one for both. Our decks all meet the same seats and shuffles.
    """
    pairs = np.stack(np.broadcast_arrays(ours, theirs), axis=2, dtype=np.int16)
    shape = pairs.shape[:2]
    seeds = np.tile(game_seeds(seed, len(theirs)), len(ours))
    columns = seeds, pairs.reshape(len(seeds), 2, -1), np.indices(shape)[1].ravel() % 2
    cuts = range(_DECK_GAMES_A_TASK, len(seeds), _DECK_GAMES_A_TASK)
    tasks = list(zip(*(np.split(column, cuts) for column in columns), strict=True))
    parts = workers.map(_play_dealt, (game, pilots), tasks, "Playing")
    return Match(*(np.concatenate(column).reshape(shape) for column in zip(*parts, strict=True)))
