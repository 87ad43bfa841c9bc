"""Experiments with Titans of Eden."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from draftbot.core.messages import Action, Message
from draftbot.engine_kit.records import Records
from draftbot.games.titans.players.environment import Heuristic, TitansEnvironment
from draftbot.games.titans.rules.cards import read_cards
from draftbot.games.titans.rules.game import Titans
from draftbot.games.titans.rules.transcript import narrate
from draftbot.games.titans.spec import SPEC
from draftbot.learning.charts import plot_effects
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.discovery import discover
from draftbot.learning.environment import Environment, Player
from draftbot.learning.game_network import Purpose
from draftbot.learning.lab import Figures, Lab
from draftbot.learning.matches import Scores, play_match
from draftbot.learning.naming import player_named

log = logging.getLogger(__name__)

_DISCOVERY_GAMES = 1000
_GAMES_AGAINST_BESTS = 60_000
_GAMES_A_GENERATION = 3000


class TitansLab(Lab):
    spec = SPEC
    config = SelfPlayConfig(
        games=800,
        generations=4,
        purpose=Purpose.POLICY,
        exploration=(0.5, 0.1),
        against_random=True,
        learns_from_opponent=True,
        batch_size=256,
        learning_rate=1e-3,
        games_a_task=512,
    )

    @cached_property
    def _game(self) -> Titans:
        return Titans(read_cards(self.card_file))

    def environment(self) -> Environment:
        return TitansEnvironment(self._game)

    def player(self, name: str, environment: Environment) -> Player:
        is_bundled = name == "learned" or name.startswith("minimax:")
        if is_bundled and self._game.cards != read_cards():
            problem = f"{name} uses the bundled network, which knows only the bundled cards."
            log.warning(Message(problem, Action.TRAIN_NETWORK("titans")))
        return player_named(name, environment, {"heuristic": Heuristic(self._game)})

    def narrate(self, before: Records, action: int, after: Records) -> Iterable[str]:
        return narrate(self._game.cards, before[0], action, after[0])

    def train(self, out: Path) -> Figures:
        if self.request.against_random is not False:
            return super().train(out)
        games = self.request.games or _GAMES_AGAINST_BESTS
        generations = max(games // _GAMES_A_GENERATION, self.config.generations)
        # Its first gains come only after several generations of stalemates.
        config = replace(
            self.config,
            games=games,
            generations=generations,
            patience=generations,
            retained=2,
            batch_size=1024,
            learning_rate=3e-3,
            match_games=100,
        )
        return self.train_by(self.environment(), config, out)

    def discover(self) -> Figures:
        """The pilot plays a copy of itself that may not choose the card."""
        request, names = self.request, [card.name for card in self._game.cards]
        pilot = self.player(request.pilot or "heuristic", self.environment())
        how = (
            request.games or _DISCOVERY_GAMES,
            request.seed,
            request.workers,
            self.config.games_a_task,
        )

        @cache
        def scores(denied: int | None) -> Scores:
            return play_match(TitansEnvironment(self._game, denied), pilot, pilot, *how).scores

        rows = discover(names, lambda name: (scores(None), scores(names.index(name))))
        if request.chart:
            plot_effects(request.chart, rows)
        return {"cards": rows}


LAB = TitansLab
