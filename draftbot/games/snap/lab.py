"""Experiments with Marvel Snap."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from draftbot.engine_kit.records import Records
from draftbot.games.snap.players.environment import SnapEnvironment, snap_player
from draftbot.games.snap.rules.cards import read_cards
from draftbot.games.snap.rules.game import Snap
from draftbot.games.snap.rules.state import DECK_SIZE
from draftbot.games.snap.rules.transcript import narrate
from draftbot.games.snap.spec import SPEC
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.deck_lab import DeckLab
from draftbot.learning.environment import Environment, Player
from draftbot.learning.evolution import Breeding


class SnapLab(DeckLab):
    spec = SPEC
    config = SelfPlayConfig(
        games=30_000,
        generations=2,
        scripted_share=0.99,
        exploration=(0.3, 0.1),
        retained=2,
        batch_size=1024,
        match_games=200,
        games_a_task=256,
    )
    breeding = Breeding(population=24, generations=8, games=16, mutations=1)
    deck_size = DECK_SIZE
    bred_copies = legal_copies = 1
    usual_pilot = "montecarlo:10"
    quick_pilot = "heuristic"
    discovery_games = 200

    @cached_property
    def _game(self) -> Snap:
        return Snap(read_cards(self.card_file), not self.request.options.get("blank_locations"))

    @property
    def card_names(self) -> Sequence[str]:
        return self._game.cards.deck_names

    def environment(self) -> Environment:
        return SnapEnvironment(self._game)

    def player(self, name: str, environment: Environment) -> Player:
        return snap_player(name, self._game)

    def narrate(self, before: Records, action: int, after: Records) -> Iterable[str]:
        return narrate(self._game.cards.names, before[0], action, after[0])


LAB = SnapLab
