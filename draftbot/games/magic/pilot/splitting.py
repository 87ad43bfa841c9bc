"""Simulating more cards than the engine's table holds, as a large cube has."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache

import numpy as np

from draftbot.core.arrays import Indices
from draftbot.core.progress import progress_bar
from draftbot.engine_kit.records import Records, copies
from draftbot.games.magic.description import CompiledCard
from draftbot.games.magic.linking import TableFullError
from draftbot.games.magic.pilot.simulator import HEURISTIC, Decks, MagicEnvironment, Simulator
from draftbot.games.magic.replay import Step
from draftbot.learning.workers import Workers

log = logging.getLogger(__name__)

_MOST_IN_EVERY_TABLE = 150


class SplitSimulator(Simulator):
    """It makes a table for each group of games."""

    is_split = True

    def __init__(self, effects: Mapping[str, CompiledCard], code: str | None = None) -> None:
        self._code, self._effects, self._names = code, effects, ["", *effects]
        self.index = {name: number for number, name in enumerate(effects, 1)}
        self._in_every_table: list[str] = []
        self._first_of: Callable[..., Simulator] = self._link

    def prepared_for(self, decks: Decks) -> Simulator:
        """With their cards in every table, the tables are the same for each, and are made once."""
        if len(names := self._names_in(decks)) > _MOST_IN_EVERY_TABLE:
            return self
        prepared = copy(self)
        prepared._in_every_table, prepared._first_of = names, cache(self._link)
        return prepared

    def _names_in(self, decks: Decks) -> list[str]:
        numbers, first_places = np.unique(decks, return_index=True)
        return [self._names[number] for number in numbers[first_places.argsort()] if number]

    def _link(self, *names: str) -> Simulator:
        """Of as many of the first names as a table holds."""
        try:
            return Simulator({name: self._effects[name] for name in names}, self._code)
        except TableFullError as full:
            return self._link(*names[: full.fitting])

    def _groups(self, units: Decks) -> Iterator[tuple[Simulator, Indices, Decks]]:
        """Some rows of `units` at a time, with a simulator for them and its number for each card."""
        waiting = np.arange(len(units))
        while len(waiting):
            names = dict.fromkeys([*self._in_every_table, *self._names_in(units[waiting])])
            simulator = self._first_of(*names)
            places = np.array(
                [0, *(simulator.index.get(name, -1) for name in self.index)], np.int16
            )
            is_held = (places[units[waiting]] >= 0).all(axis=1)
            if not is_held.any():
                raise TableFullError(len(simulator.index))
            yield simulator, waiting[is_held], places
            waiting = waiting[~is_held]

    def _parts(self, fixtures: Records) -> Iterator[tuple[Simulator, Indices, Records]]:
        # A game's row tells which seat is ours, so an even row stays with the one after it.
        decks = np.asarray(fixtures["seats"])["deck"]
        pairs = np.arange(len(decks) + len(decks) % 2).clip(max=len(decks) - 1).reshape(-1, 2)
        for simulator, held, places in self._groups(decks[pairs].reshape(len(pairs), -1)):
            part = copies(fixtures, rows := np.unique(pairs[held]))
            part["seats"]["deck"] = places[decks[rows]]
            yield simulator, rows, part

    def played(self, fixtures: Records, pilots: Sequence[str], workers: Workers) -> Records:
        played, done = copies(fixtures, np.arange(len(fixtures))), 0
        with progress_bar("Playing", len(fixtures)) as advance:
            for simulator, rows, part in self._parts(fixtures):
                played[rows] = simulator.played(part, pilots, workers)
                advance(done := done + len(rows))
        played["seats"]["deck"] = fixtures["seats"]["deck"]
        return played

    def transcript(self, fixtures: Records, pilots: Sequence[str] = HEURISTIC) -> list[Step]:
        simulator, _, part = next(self._parts(fixtures))
        return simulator.transcript(part, pilots)

    def environment(self, field: Decks) -> MagicEnvironment:
        simulator, held, places = next(self._groups(field))
        if len(held) < len(field):
            log.warning(
                "The cards are too varied to be learned together, so %d of the %d decks are used.",
                *(len(held), len(field)),
            )
        return simulator.environment(places[field[held]])


def simulator_for(effects: Mapping[str, CompiledCard], code: str | None = None) -> Simulator:
    try:
        return Simulator(effects, code)
    except TableFullError:
        return SplitSimulator(effects, code)
