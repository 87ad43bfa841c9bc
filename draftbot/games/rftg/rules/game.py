"""Race for the Galaxy behind the `Game` interface."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.interface import OVER, Ints, check_actions
from draftbot.engine_kit.jit import entry
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.rftg.rules import flow
from draftbot.games.rftg.rules.cards import card_table
from draftbot.games.rftg.rules.state import Galaxy, Hidden
from draftbot.games.rftg.rules.vocabulary import DESIGNS, LAST_ROUND, PASS

_START, _STEP, _RESAMPLE, _PLAY_ON = range(4)
ALL_ROUNDS = LAST_ROUND + 1


@entry
def _drive(games: Any, tables: Any, scratch: Any, task: int, values: Any, seeds: Any) -> None:
    table = tables[0]
    for at in range(len(games)):
        game, value = games[at], values[at]
        if task == _START:
            flow.set_up(game, table, seeds[at])
            flow.run_to_decision(game, table)
        elif task == _RESAMPLE:
            flow.resample(game, table, value, seeds[at], scratch[0])
        elif task == _STEP and game.mover != OVER:
            flow.advance(game, table, value)
        elif task == _PLAY_ON:
            if seeds[at]:
                reseed(game.dice, seeds[at], 2)
            last = game.round_number + value
            while game.mover != OVER and game.round_number < last:
                flow.advance(game, table, game.options.items[roll(game.dice, game.options.count)])


def _tally(cards: NDArray[Any], is_counted: NDArray[Any], width: int = DESIGNS) -> Ints:
    """[game, number]: how often each number is among a game's counted cards."""
    rows, places = np.nonzero(is_counted)
    counts = np.bincount(rows * width + cards[rows, places], minlength=len(cards) * width)
    return counts.reshape(len(cards), width)


def _first(cards: NDArray[Any], counts: NDArray[Any], width: int = DESIGNS) -> Ints:
    return _tally(cards, np.arange(cards.shape[1]) < counts[:, None], width)


class RaceForTheGalaxy:
    """A turn is a round. `Decision` says what an action stands for."""

    action_count = PASS + 1

    def _run(self, games: Records, task: int, values: Any, seeds: Any = 0) -> None:
        values, seeds = (np.full(len(games), column, np.int64) for column in (values, seeds))
        _drive(games, card_table(), new_records(Hidden, 1), task, values, seeds)

    def start(self, seeds: Ints, decks: NDArray[Any] | None = None) -> Records:
        if decks is not None:
            raise ValueError("both players draw from the one deck of the base game.")
        games = new_records(Galaxy, len(seeds))
        self._run(games, _START, 0, seeds)
        return games

    def to_move(self, games: Records) -> Ints:
        return np.array(games["mover"], np.int64)

    def decision_kinds(self, games: Records) -> Ints:
        return np.array(games["empires"]["decision"].max(axis=1), np.int64)

    def legal_actions(self, games: Records) -> NDArray[np.bool_]:
        return _first(games["options"]["items"], games["options"]["count"], self.action_count) > 0

    def step(self, games: Records, actions: Ints) -> None:
        check_actions(self, games, actions)
        self._run(games, _STEP, actions)

    def resample(self, games: Records, seats: Ints, seeds: Ints) -> None:
        if (self.to_move(games) == 1 - seats).any():
            raise ValueError("a seat can resample only at its own decision.")
        self._run(games, _RESAMPLE, seats, seeds)

    def turns(self, games: Records) -> Ints:
        return np.array(games["round_number"], np.int64)

    def play_on(
        self, games: Records, turns: Ints | int | None = None, seeds: Ints | None = None
    ) -> None:
        rounds = ALL_ROUNDS if turns is None else turns
        self._run(games, _PLAY_ON, rounds, 0 if seeds is None else seeds)

    def results(self, games: Records) -> NDArray[np.float64]:
        lead = games["standings"][:, 0] - games["standings"][:, 1]
        return np.where(games["mover"] == OVER, (1 + np.sign(lead)) / 2, np.nan)

    def scores(self, games: Records) -> Ints:
        """[game, seat]: victory points as they stand."""
        return np.array(games["standings"] // 1000, np.int64)
