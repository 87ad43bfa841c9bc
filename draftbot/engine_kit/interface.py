"""What every game offers, over batches of fixed-size records. Copying a record clones a game."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.records import Records

Ints = NDArray[np.int64]
OVER = -1
"""The seat to move in a finished game."""


class Game(Protocol):
    """A game for two seats. Methods that return nothing change the records in place.

    A compound choice is several small decisions. Simultaneous moves are taken in turn, and stay
    hidden until the rules reveal them.
    """

    @property
    def action_count(self) -> int: ...

    def start(self, seeds: Ints, decks: NDArray[Any] | None = None) -> Records:
        """New games at their first decision, seat 0 starting. `decks` is [game, seat, card]."""

    def to_move(self, games: Records) -> Ints:
        """The seat whose decision is next, or `OVER`."""

    def decision_kinds(self, games: Records) -> Ints: ...

    def legal_actions(self, games: Records) -> NDArray[np.bool_]:
        """[game, action]; all false once a game is over."""

    def step(self, games: Records, actions: Ints) -> None:
        """Passes over finished games. Raises ValueError, changing nothing, on an illegal action."""

    def resample(self, games: Records, seats: Ints, seeds: Ints) -> None:
        """Deal afresh all that the seat cannot see, the future's randomness included."""

    def turns(self, games: Records) -> Ints:
        """The number of the turn under way, counting both seats' turns."""

    def play_on(
        self, games: Records, turns: Ints | int | None = None, seeds: Ints | None = None
    ) -> None:
        """Play at random to the end of the game, or until this many turns have ended.

        With `seeds`, copies of one game make different choices from the same hidden cards.
        """

    def results(self, games: Records) -> NDArray[np.float64]:
        """Seat 0's score: 1, 0, or a half for a draw. NaN while a game goes on."""


def check_actions(game: Game, games: Records, actions: Ints) -> None:
    legal = game.legal_actions(games)
    known = (actions >= 0) & (actions < game.action_count)
    allowed = known & legal[np.arange(len(games)), np.where(known, actions, 0)]
    for at in np.flatnonzero(~allowed & legal.any(axis=1))[:1]:
        raise ValueError(f"action {actions[at]} is not legal in game {at} of the batch.")
