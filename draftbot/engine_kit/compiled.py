"""The `Game` interface over one compiled entry point, for games with a fixed list of actions."""

from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from draftbot.engine_kit.interface import OVER, Ints, check_actions
from draftbot.engine_kit.records import Record, Records, new_records

Tiny = Annotated[int, np.int8]

START, STEP, RESAMPLE, PLAY_ON, LIST = range(5)
ALL_TURNS = 10_000

_NO_DECKS = np.zeros((0, 0, 0), np.int16)
_NO_MASK = np.zeros((0, 0), np.bool_)


def for_each(games: Records, values: ArrayLike) -> Ints:
    """One number for each game, as an entry point takes them."""
    return np.full(len(games), values, np.int64)


class CompiledGame:
    """Its record has the fields `mover`, `decision`, `turn` and `half_points`, which are seat 0's.

    All tasks share one entry point, since each would compile its own copy of the rules.
    """

    record: ClassVar[type[Record]]
    action_count: int

    def _drive(self, games: Records, task: int, *arrays: NDArray[Any]) -> None:
        """`arrays` are a value and a seed for each game, the decks, and the mask for `LIST`."""
        raise NotImplementedError

    def _run(self, games: Records, task: int, values: ArrayLike, seeds: ArrayLike = 0) -> None:
        self._drive(
            games, task, for_each(games, values), for_each(games, seeds), _NO_DECKS, _NO_MASK
        )

    def _started(self, seeds: Ints, values: ArrayLike, decks: NDArray[Any] | None) -> Records:
        games = new_records(self.record, len(seeds))
        laid_out = _NO_DECKS if decks is None else np.array(decks, np.int16, order="C")
        self._drive(
            games, START, for_each(games, values), for_each(games, seeds), laid_out, _NO_MASK
        )
        return games

    def start(self, seeds: Ints, decks: NDArray[Any] | None = None) -> Records:
        raise NotImplementedError

    def to_move(self, games: Records) -> Ints:
        return np.array(games["mover"], np.int64)

    def decision_kinds(self, games: Records) -> Ints:
        return np.array(games["decision"], np.int64)

    def legal_actions(self, games: Records) -> NDArray[np.bool_]:
        legal, unused = np.zeros((len(games), self.action_count), np.bool_), for_each(games, 0)
        self._drive(games, LIST, unused, unused, _NO_DECKS, legal)
        return legal

    def step(self, games: Records, actions: Ints) -> None:
        check_actions(self, games, actions)
        self._run(games, STEP, actions)

    def resample(self, games: Records, seats: Ints, seeds: Ints) -> None:
        self._run(games, RESAMPLE, seats, seeds)

    def turns(self, games: Records) -> Ints:
        return np.array(games["turn"], np.int64)

    def play_on(
        self, games: Records, turns: Ints | int | None = None, seeds: Ints | None = None
    ) -> None:
        self._run(
            games, PLAY_ON, ALL_TURNS if turns is None else turns, 0 if seeds is None else seeds
        )

    def results(self, games: Records) -> NDArray[np.float64]:
        return np.where(games["mover"] == OVER, games["half_points"] / 2, np.nan)


def side_by_side(*parts: ArrayLike) -> NDArray[np.float32]:
    """Arrays with a row for each game, as one [game, feature]."""
    arrays = [np.asarray(part, np.float32) for part in parts]
    return np.hstack([array.reshape(len(array), int(np.prod(array.shape[1:]))) for array in arrays])
