"""How a batch of Magic games is to be played."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from draftbot.core.errors import DraftbotError
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records
from draftbot.games.magic.pilot.simulator import Decks, Results, Simulator, fixtures_for
from draftbot.learning.workers import Workers

MOST_GAMES = 5_000_000


@dataclass(frozen=True)
class SimulationConfig:
    games: int
    seed: int = 0
    pilot: str = "heuristic"
    smooth_hands: bool = False
    workers: Workers = Workers()

    def __post_init__(self) -> None:
        if not 1 <= self.games <= MOST_GAMES:
            raise DraftbotError(f"play from 1 to {MOST_GAMES:,} games.")

    def opponents(self, count: int) -> Ints:
        """Each of a field is met twice running, on the play and on the draw."""
        order = np.random.default_rng(self.seed).permutation(count)
        return order[np.arange(self.games) // 2 % count]

    def fixtures(self, ours: Decks, theirs: Decks) -> Records:
        return fixtures_for(ours, theirs, self.seed, self.smooth_hands)

    def play(
        self, simulator: Simulator, ours: Decks, theirs: Decks, pilots: Sequence[str] = ()
    ) -> Results:
        """A game for each of `theirs`."""
        fixtures = self.fixtures(ours, theirs)
        return simulator.play(fixtures, pilots or [self.pilot] * 2, self.workers)
