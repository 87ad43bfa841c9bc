"""LOCM behind the `Game` interface."""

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
)
from draftbot.engine_kit.interface import OVER, Ints
from draftbot.engine_kit.jit import entry
from draftbot.engine_kit.randomness import reseed
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.locm.rules import flow
from draftbot.games.locm.rules.cards import PICKS, Cards, Stats
from draftbot.games.locm.rules.state import ACTIONS, Game, Rules, Scratch, Table

_STACKED = len(Rules)


@entry
def _drive(
    games: Any,
    tables: Any,
    scratches: Any,
    task: int,
    values: Any,
    seeds: Any,
    decks: Any,
    legal: Any,
) -> None:
    table, scratch = tables[0], scratches[0]
    for at in range(len(games)):
        game, value = games[at], values[at]
        if task == START:
            flow.set_up(game, seeds[at], value % _STACKED)
            game.was_drafted = len(decks) == 0
            if game.was_drafted:
                flow.deal_offers(game, table, scratch, 0)
                continue
            for seat in range(2):
                for pick in range(PICKS):
                    game.decks[seat].picks[pick] = decks[at, seat, pick]
            flow.begin_duel(game, table, value < _STACKED)
        elif game.mover == OVER:
            continue
        elif task == LIST:
            flow.list_options(game, scratch)
            for option in range(scratch.option_count):
                legal[at, scratch.options[option]] = True
        elif task == STEP:
            flow.advance(game, table, value)
        elif task == RESAMPLE:
            flow.resample(game, table, scratch, value, seeds[at])
        elif task == PLAY_ON:
            if seeds[at]:
                reseed(game.dice, seeds[at], 2)
            last_turn = game.turn + value
            while game.mover != OVER and game.turn < last_turn:
                flow.advance(game, table, flow.random_action(game, scratch))


class Locm(CompiledGame):
    """A deck is 30 card numbers; without decks a game starts at its draft.

    Where several rules are given, each game's seed chooses among them.
    """

    record = Game
    action_count = ACTIONS

    def __init__(self, cards: Cards, rules: Sequence[Rules] = (Rules.TWO_LANES,)) -> None:
        self.cards, self.rules = cards, tuple(rules)
        self.table = new_records(Table, 1)
        self.table["card_count"] = len(cards.stats)
        rows = np.asarray(self.table["cards"])[0, 1 : len(cards.stats) + 1]
        rows["number"] = 1 + np.arange(len(rows))
        for field, values in zip(Stats._fields, np.array(cards.stats).T, strict=True):
            rows[field] = values

    def _drive(self, games: Records, task: int, *arrays: NDArray[Any]) -> None:
        _drive(games, self.table, new_records(Scratch, 1), task, *arrays)

    def start(
        self, seeds: Ints, decks: NDArray[Any] | None = None, stacked: bool = False
    ) -> Records:
        """`stacked` decks are drawn in the order given, as the replay of a recorded game needs."""
        if decks is not None:
            if decks.shape != (len(seeds), 2, PICKS):
                raise ValueError(f"each game needs two decks of {PICKS} cards.")
            if decks.min(initial=1) < 1 or decks.max(initial=1) > len(self.cards.stats):
                raise ValueError("a deck holds a card that is not in the table.")
        rules = np.array(self.rules)[seeds // 2 % len(self.rules)]
        return self._started(seeds, rules + _STACKED * stacked, decks)
