"""Titans of Eden behind the `Game` interface."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.compiled import (
    LIST,
    PLAY_ON,
    RESAMPLE,
    START,
    STEP,
    CompiledGame,
    side_by_side,
)
from draftbot.engine_kit.interface import OVER, Ints
from draftbot.engine_kit.jit import entry
from draftbot.engine_kit.randomness import reseed
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.titans.rules import flow as rules
from draftbot.games.titans.rules.cards import CARDS, Card
from draftbot.games.titans.rules.flow import ACTIONS, Game, Table

_ZONES = ("deck", "discard", "hand", "play")
STATE_WIDTH = 7 * CARDS + 2 * len(_ZONES)


@entry
def _drive(games: Any, tables: Any, task: int, values: Any, seeds: Any, _: Any, legal: Any) -> None:
    table = tables[0]
    for at in range(len(games)):
        game, value = games[at], values[at]
        if task == START:
            rules.set_up(game, table, seeds[at])
        elif game.mover == OVER:
            continue
        elif task == LIST:
            for action in range(ACTIONS):
                legal[at, action] = rules.is_legal(game, table, action)
        elif task == STEP:
            rules.advance(game, table, value)
        elif task == RESAMPLE:
            rules.resample(game, table, value, seeds[at])
        elif task == PLAY_ON:
            if seeds[at]:
                reseed(game.dice, seeds[at], 2)
            last_turn = game.turn + value
            while game.mover != OVER and game.turn < last_turn:
                rules.advance(game, table, rules.random_action(game, table))


class Titans(CompiledGame):
    """In each age seat 0 plays and awakens, and then seat 1, who sees neither choice."""

    record = Game
    action_count = ACTIONS

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = tuple(cards)
        self.table = new_records(Table, 1)
        for field in Card._fields[1:]:
            self.table[field] = [getattr(card, field) for card in cards]

    def _drive(self, games: Records, task: int, *arrays: NDArray[Any]) -> None:
        _drive(games, self.table, task, *arrays)

    def start(self, seeds: Ints, decks: NDArray[Any] | None = None) -> Records:
        if decks is not None:
            raise ValueError("every game of Titans starts with the same decks.")
        return self._started(seeds, 0, None)

    def observe(self, games: Records, seats: Ints) -> NDArray[np.float32]:
        """The 148 counts, as they were at the start of the age."""
        rows, shown = np.arange(len(games)), np.asarray(games["shown"])
        counts = np.stack([shown[zone]["counts"] for zone in _ZONES], axis=2)
        ours, enemy = counts[rows, seats], counts[rows, 1 - seats]
        unseen = enemy[:, 0] + enemy[:, 2]
        return side_by_side(
            ours, ours.sum(axis=2), unseen, enemy[:, 1], enemy[:, 3], enemy.sum(axis=2)
        )
