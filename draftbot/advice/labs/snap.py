"""Experiments with Marvel Snap."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from draftbot.advice.labs.decks import DeckLab
from draftbot.games.records import Records
from draftbot.games.snap.cards import read_cards
from draftbot.games.snap.game import Snap
from draftbot.games.snap.state import DECK_SIZE
from draftbot.games.snap.transcript import narrate
from draftbot.learning.evolution import Breeding
from draftbot.learning.plan import Plan
from draftbot.learning.setting import Player, Setting
from draftbot.players.snap.setting import SnapSetting, snap_player


class SnapLab(DeckLab):
    name = "snap"
    plan = Plan(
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
    own_options = frozenset({"card_files", "pool", "deck", "enemy_deck", "blank_locations"})
    deck_size = DECK_SIZE
    bred_copies = legal_copies = 1
    usual_pilot = "montecarlo:10"
    quick_pilot = "heuristic"
    discovery_games = 200

    @cached_property
    def _game(self) -> Snap:
        return Snap(read_cards(self.card_file), not self.request.blank_locations)

    @property
    def card_names(self) -> Sequence[str]:
        return self._game.cards.deck_names

    def setting(self) -> Setting:
        return SnapSetting(self._game)

    def player(self, name: str, setting: Setting) -> Player:
        return snap_player(name, self._game)

    def narrate(self, before: Records, action: int, after: Records) -> Iterable[str]:
        return narrate(self._game.cards.names, before[0], action, after[0])


LAB = SnapLab
