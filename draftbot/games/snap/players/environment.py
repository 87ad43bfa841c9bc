"""Snap as the learners see it, and its own players."""

from dataclasses import dataclass, replace

import numpy as np

from draftbot.core.arrays import Floats, Mask
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records
from draftbot.games.snap.players import encoding
from draftbot.games.snap.rules.game import Snap
from draftbot.learning.environment import Player, Search
from draftbot.learning.naming import player_named
from draftbot.learning.search import MonteCarlo, Values

SEES_ALL = ":all"
_CLOSE = 3.0


@dataclass(frozen=True)
class Planner:
    """Plans as its game's playouts do."""

    game: Snap

    def choose(self, games: Records, seeds: Ints) -> Ints:
        return self.game.next_steps(games)


@dataclass(frozen=True)
class Tempo:
    game: Snap

    def advise(self, games: Records) -> tuple[Ints, Mask]:
        return self.game.straying(0).next_steps(games), self.game.legal_actions(games)

    def play_on(
        self, games: Records, turns: Ints | int | None, seeds: Ints, straying: float
    ) -> None:
        self.game.straying(straying).play_on(games, turns, seeds)


@dataclass(frozen=True)
class SnapEnvironment:
    game: Snap
    name = "snap"
    layout = encoding.LAYOUT
    decision_kind_count = 1
    # Two turns are both seats' plans, so the network judges once the cards are revealed.
    search = Search(depth=2, samples=12)

    @property
    def script(self) -> Tempo:
        return Tempo(self.game)

    def deal(self, seeds: Ints) -> Records:
        return self.game.start(seeds)

    def encode(self, games: Records, seats: Ints) -> Floats:
        return encoding.encode(games, self.game.cards.table, seats)


def graded_results(games: Records) -> Values:
    """Seat 0's chance of two locations, were each margin a little uncertain.

    A few playouts often all win or all lose, and then only the margins tell the options apart.
    """
    powers = games["players"]["sides"]["power"]
    left, middle, right = (1 + np.tanh((powers[:, 0] - powers[:, 1]).T / (2 * _CLOSE))) / 2
    return np.asarray(left * middle + left * right + middle * right - 2 * left * middle * right)


def snap_player(name: str, game: Snap) -> Player:
    """`montecarlo:N:all` sees both hands, both decks and the hidden locations."""
    if name.startswith("montecarlo:") and name.endswith(SEES_ALL):
        name, game = (
            name.removesuffix(SEES_ALL),
            Snap(game.cards, game.has_locations, sees_all=True),
        )
    player = player_named(name, SnapEnvironment(game), {"random": Planner(game)})
    return replace(player, judge=graded_results) if isinstance(player, MonteCarlo) else player
