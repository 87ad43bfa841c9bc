"""The heuristic pilot as the learners use it: over batches of games, a decision or a turn at a time."""

import numpy as np

from draftbot.engine_kit.compiled import ALL_TURNS
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.magic.pilot import encoding
from draftbot.games.magic.pilot.mind import Mind
from draftbot.games.magic.pilot.playing import Advice, Fixture, Task, drive
from draftbot.learning.environment import Floats, Layout, Mask

LAYOUT = Layout(
    encoding.TOTALS + 2 * encoding.SIDE_TOTALS,
    tuple(
        (slots, encoding.SLOT_WIDTH)
        for slots in (encoding.BOARD_SLOTS, encoding.BOARD_SLOTS, encoding.HAND_SLOTS)
    ),
)


class Heuristic:
    def __init__(self, table: Records, lore: Records) -> None:
        self._table, self._lore = table, lore

    def run(
        self,
        task: Task,
        games: Records,
        fixtures: Records | None = None,
        advices: Records | None = None,
    ) -> None:
        fixtures = new_records(Fixture, 0) if fixtures is None else fixtures
        advices = new_records(Advice, 0) if advices is None else advices
        drive(int(task), games, fixtures, advices, self._table, self._lore, new_records(Mind, 1))

    def advise(self, games: Records) -> tuple[Ints, Mask]:
        advices = new_records(Advice, len(games))
        self.run(Task.ADVISE, games, advices=advices)
        return np.array(advices["action"], np.int64), np.asarray(advices["shortlist"]) != 0

    def play_on(
        self, games: Records, turns: Ints | int | None, seeds: Ints, straying: float
    ) -> None:
        orders = new_records(Advice, len(games))
        orders["turns"] = ALL_TURNS if turns is None else turns
        orders["seed"], orders["straying"] = seeds, round(1000 * straying)
        self.run(Task.PLAY_ON, games, advices=orders)

    def encode(self, games: Records, seats: Ints) -> Floats:
        views = new_records(encoding.View, len(games))
        encoding.encode(games, np.array(seats, np.int64), self._table, self._lore, views)
        return np.asarray(views).view(np.float32).reshape(len(games), LAYOUT.width)
