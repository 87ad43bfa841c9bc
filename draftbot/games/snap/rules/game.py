"""Snap behind the `Game` interface. Seat 0 plans first, unseen, and then seat 1."""

from copy import copy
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
from draftbot.engine_kit.jit import entry, rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.engine_kit.records import Records, copies, new_records
from draftbot.games.snap.rules import flow, planning
from draftbot.games.snap.rules.cards import Cards
from draftbot.games.snap.rules.state import (
    ACTIONS,
    DECK_SIZE,
    DONE,
    NONE,
    PLACES,
    Game,
    Scratch,
    Table,
)
from draftbot.games.snap.rules.tempo import plan_for_tempo

_PLAN = LIST + 1
ALWAYS = 2.0
"""In place of a share of one seat's plans: both seats make all of theirs at random."""


@rule
def _plan(game: Game, table: Table, scratch: Scratch, at_random: bool) -> None:
    if at_random:
        planning.plan_at_random(game, table, scratch, game.mover)
    else:
        plan_for_tempo(game, table, scratch, game.mover)


@entry
def _drive(
    games: Any,
    tables: Any,
    scratches: Any,
    sees_all: bool,
    straying: float,
    task: int,
    values: Any,
    seeds: Any,
    decks: Any,
    legal: Any,
) -> None:
    table, scratch = tables[0], scratches[0]
    scratch.event.card = scratch.event.origin = NONE
    for at in range(len(games)):
        game, value = games[at], values[at]
        seat = game.mover
        if task == START:
            reseed(game.dice, seeds[at], 0)
            for owner in range(2):
                if len(decks) == 0:
                    flow.deal_random_deck(game, table, scratch, owner)
                for card in range(decks.shape[2]):
                    flow.add_to_deck(game, table, owner, decks[at, owner, card])
            flow.begin(game, table, scratch, value != 0)
        elif seat == OVER:
            continue
        elif task == LIST:
            legal[at, DONE] = True
            for source in range(planning.SOURCES):
                places = planning.destinations(game, table, scratch, seat, source)
                for place in range(PLACES):
                    legal[at, 1 + PLACES * source + place] = places >> place & 1
        elif task == STEP and value == DONE:
            flow.finish_plan(game, table, scratch)
        elif task == STEP:
            planning.add_step(game, seat, (value - 1) // PLACES, (value - 1) % PLACES)
        elif task == RESAMPLE:
            flow.resample(game, table, scratch, value, seeds[at], sees_all)
        elif task == _PLAN:
            if straying:
                planning.forget_plan(game, seat)
                reseed(game.dice, game.dice.state, 4 + game.turn)
            _plan(game, table, scratch, straying > 0)
        elif task == PLAY_ON:
            if seeds[at]:
                reseed(game.dice, seeds[at], 2)
            last_turn = game.turn + value
            while game.mover != OVER and game.turn < last_turn:
                strays = game.mover == seat and roll(game.dice, 1000) < 1000 * straying
                _plan(game, table, scratch, straying == ALWAYS or strays)
                flow.finish_plan(game, table, scratch)


class Snap(CompiledGame):
    """A deck is 12 different faces; without decks each seat is dealt a random one.

    `sees_all` makes `resample` leave the cards and locations as they are.
    """

    record = Game
    action_count = ACTIONS

    def __init__(self, cards: Cards, has_locations: bool = True, sees_all: bool = False) -> None:
        self.cards, self.has_locations, self.sees_all = cards, has_locations, sees_all
        self._straying = ALWAYS

    def straying(self, share: float) -> "Snap":
        """The same game played on for tempo, but for this share of the moving seat's plans."""
        game = copy(self)
        game._straying = float(share)
        return game

    def _drive(self, games: Records, task: int, *arrays: NDArray[Any]) -> None:
        scratch = new_records(Scratch, 1)
        _drive(games, self.cards.table, scratch, self.sees_all, self._straying, task, *arrays)

    def start(self, seeds: Ints, decks: NDArray[Any] | None = None) -> Records:
        if decks is not None:
            if decks.shape != (len(seeds), 2, DECK_SIZE) or not np.diff(np.sort(decks)).all():
                raise ValueError(f"each game needs two decks of {DECK_SIZE} different cards.")
            if decks.min(initial=0) < 0 or decks.max(initial=0) >= len(self.cards.deck_names):
                raise ValueError("a deck holds a card that is not in the table.")
        return self._started(seeds, self.has_locations, decks)

    def next_steps(self, games: Records) -> Ints:
        """The next action of the plan that `play_on` would make.

        A random plan is drawn whole, by the game's own dice, so each call reads on in the same one.
        """
        rows, seats = np.arange(len(games)), self.to_move(games)
        taken, planned = games["players"]["step_count"][rows, seats], copies(games, rows)
        self._run(planned, _PLAN, 0)
        players = np.asarray(planned["players"])
        has_more = taken < players["step_count"][rows, seats]
        return np.where(has_more, players["steps"]["action"][rows, seats, taken * has_more], DONE)
