"""The compiled pilots as Python uses them: over batches of games, a decision or a turn at a time."""

from dataclasses import dataclass

import numpy as np

from draftbot.core.arrays import Floats, Mask
from draftbot.engine_kit.compiled import ALL_TURNS
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.magic.pilot import encoding
from draftbot.games.magic.pilot.network import Network
from draftbot.games.magic.pilot.playing import Advice, Fixture, Pilot, Task, drive
from draftbot.games.magic.pilot.records import Scratch
from draftbot.games.magic.pilot.search import EFFORTS, Search
from draftbot.games.magic.pilot.teaching import Notebook


@dataclass(frozen=True)
class Heuristic:
    table: Records
    card_values: Records

    def run(
        self,
        task: Task,
        games: Records,
        fixtures: Records | None = None,
        advices: Records | None = None,
        networks: Records | None = None,
        notebooks: Records | None = None,
    ) -> None:
        notebooks = new_records(Notebook, 0) if notebooks is None else notebooks
        fixtures = new_records(Fixture, 0) if fixtures is None else fixtures
        advices = new_records(Advice, 0) if advices is None else advices
        networks = new_records(Network, 0) if networks is None else networks
        scratch, search = new_records(Scratch, 1), new_records(Search, 1)
        search["efforts"] = EFFORTS
        cards = self.table, self.card_values
        drive(int(task), games, fixtures, advices, *cards, networks, scratch, search, notebooks)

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
        encoding.encode(games, np.array(seats, np.int64), self.table, self.card_values, views)
        return np.asarray(views).view(np.float32).reshape(len(games), encoding.LAYOUT.width)


@dataclass(frozen=True)
class Learned:
    script: Heuristic
    network: Records
    pilot: Pilot = Pilot.LEARNED

    def choose(self, games: Records, seeds: Ints) -> Ints:
        advices = new_records(Advice, len(games))
        advices["pilot"] = self.pilot
        self.script.run(Task.SEARCH, games, advices=advices, networks=self.network)
        return np.array(advices["action"], np.int64)
