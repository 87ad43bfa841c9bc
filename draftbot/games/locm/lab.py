"""Experiments with Legends of Code and Magic."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action, Message
from draftbot.engine_kit.records import Records
from draftbot.games.locm.players.drafters import drafter_named
from draftbot.games.locm.players.environments import (
    DraftEnvironment,
    DuelEnvironment,
    Entrant,
    pilot_named,
)
from draftbot.games.locm.rules.cards import PICKS, read_cards
from draftbot.games.locm.rules.game import Locm
from draftbot.games.locm.rules.state import Rules
from draftbot.games.locm.rules.transcript import narrate
from draftbot.games.locm.spec import SPEC
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.deck_lab import DeckLab
from draftbot.learning.environment import Environment, Player
from draftbot.learning.evolution import Breeding
from draftbot.learning.game_network import Purpose
from draftbot.learning.lab import Figures

_RULES = {
    "1.2": [Rules.TWO_LANES],
    "1.0": [Rules.CONTEST],
    "both": [Rules.TWO_LANES, Rules.TWO_LANES, Rules.TWO_LANES, Rules.CONTEST],
}
# A file's name may hold a comma too.
_BETWEEN_DRAFTERS = re.compile(r"\s*,\s*(?=random\s*$|learned|ranking:|[^,:]*$)")
_DRAFTER_CONFIG = SelfPlayConfig(
    games=60_000,
    generations=5,
    purpose=Purpose.POLICY,
    exploration=(0.3, 0.08),
    against_itself=True,
    learns_from_opponent=True,
    retained=1,
    batch_size=2048,
    learning_rate=4e-3,
    match_games=2000,
    games_a_task=1024,
)


class LocmLab(DeckLab):
    spec = SPEC
    config = SelfPlayConfig(
        games=60_000,
        generations=6,
        scripted_share=0.98,
        exploration=(0.15, 0.02),
        retained=2,
        batch_size=1024,
        match_games=200,
        games_a_task=256,
    )
    breeding = Breeding(population=48, generations=60, games=150, mutations=2)
    deck_size = legal_copies = PICKS
    bred_copies = 2
    first_number = 1
    usual_pilot = "heuristic"
    discovery_games = 2000

    @cached_property
    def _game(self) -> Locm:
        return Locm(read_cards(self.card_file), _RULES[self.request.options.get("rules", "1.2")])

    @property
    def card_names(self) -> Sequence[str]:
        return self._game.cards.names

    def environment(self) -> Environment:
        return DuelEnvironment(self._game)

    def player(self, name: str, environment: Environment) -> Player:
        return pilot_named(name, self._game)

    def contest(self, first: str, second: str) -> tuple[Environment, Player, Player]:
        drafters = _BETWEEN_DRAFTERS.split((self.request.drafters or "random,random").strip())
        if len(drafters) != 2:
            raise DraftbotError(
                "a match takes two drafters.", Action.SET_TO("drafters", "learned,random")
            )
        ours, theirs = (
            Entrant(drafter_named(drafter, pilot, self._game.cards), pilot_named(pilot, self._game))
            for drafter, pilot in zip(drafters, (first, second), strict=True)
        )
        return DuelEnvironment(self._game, skips_draft=False), ours, theirs

    def narrate(self, before: Records, action: int, after: Records) -> Iterable[str]:
        return narrate(self.card_names, before[0], action, after[0])

    def check_training(self) -> None:
        if not self.request.options.get("trains_drafter"):
            super().check_training()

    def how_to_use(self, out: Path) -> str:
        if self.request.options.get("trains_drafter"):
            return Message("", Action.DRAFT_WITH(f"learned:{out}"))
        return super().how_to_use(out)

    def train(self, out: Path) -> Figures:
        request, rules = self.request, f"rules {self.request.options.get('rules', '1.2')}"
        if not request.options.get("trains_drafter"):
            return self.train_by(self.environment(), replace(self.config, about=rules), out)
        if request.purpose == Purpose.VALUE:
            raise DraftbotError("a drafter is a policy.", Action.LEAVE_OUT("purpose"))
        pilot = request.pilot or self.usual_pilot
        environment = DraftEnvironment(self._game, pilot_named(pilot, self._game))
        return self.train_by(
            environment, replace(_DRAFTER_CONFIG, about=f"{rules}, pilot {pilot}"), out
        )


LAB = LocmLab
