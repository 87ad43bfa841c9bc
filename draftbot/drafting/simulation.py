"""How a batch of Magic games is to be played."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from draftbot.core.errors import DraftbotError
from draftbot.decks.deck import Deck
from draftbot.drafting.limit import Limit
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records
from draftbot.games.magic.effect_tables import EffectTable, effects_for
from draftbot.games.magic.pilot.simulator import Decks, Results, Simulator, fixtures_for
from draftbot.games.magic.pilot.splitting import simulator_for
from draftbot.learning.workers import Workers
from draftbot.models.context import SetContext, once_per_set

MOST_GAMES = 5_000_000


@dataclass(frozen=True)
class SimulationConfig:
    games: int
    seed: int = 0
    pilot: str = "heuristic"
    smooth_hands: bool = True
    workers: Workers = Workers()

    def __post_init__(self) -> None:
        if not 1 <= self.games <= MOST_GAMES:
            raise DraftbotError(f"play from 1 to {MOST_GAMES:,} games.")

    @classmethod
    def within(cls, limit: Limit) -> "SimulationConfig":
        workers = Workers(limit.workers, limit.ray)
        return cls(limit.games, limit.seed, limit.pilot, limit.smooths_hands, workers)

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


@once_per_set
def effects_of(context: SetContext) -> EffectTable:
    return effects_for(context.deck_cards)


@once_per_set
def simulator_of(context: SetContext) -> Simulator:
    return simulator_for(effects_of(context), context.code)


def laid_out(context: SetContext, decks: Sequence[Deck]) -> Decks:
    return simulator_of(context).decks([[card.name for card in deck.main] for deck in decks])
