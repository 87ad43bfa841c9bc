"""Experiments with any game. Each game has a module here whose `LAB` says how it is set up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar

from draftbot.errors import DraftbotError
from draftbot.intervals import win_rate_interval
from draftbot.learning.evolution import Breeding
from draftbot.learning.matches import Match, play_match
from draftbot.learning.naming import player_named
from draftbot.learning.plan import Plan
from draftbot.learning.setting import Player, Setting
from draftbot.learning.workers import Workers
from draftbot.models.game_network import Purpose

Figures = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """What the user asked for. None leaves the choice to the game."""

    games: int | None = None
    seed: int = 0
    workers: Workers = Workers()
    pilot: str | None = None
    generations: int | None = None
    population: int | None = None
    purpose: Purpose | None = None
    against_random: bool | None = None
    pinned: Sequence[str] = ()
    banned: Sequence[str] = ()
    chart: Path | None = None
    set_code: str | None = None
    card_files: Sequence[Path] = ()
    drafters: str | None = None
    pool: str | None = None
    smooth_hands: bool = False


class Lab:
    """What every game can do once it has a `setting`. A game overrides what it does otherwise."""

    name: ClassVar[str]
    plan: ClassVar[Plan]
    breeding: ClassVar[Breeding] = Breeding()
    own_options: ClassVar[frozenset[str]] = frozenset()
    """Which of `_GAME_OPTIONS` mean something here."""

    def __init__(self, request: Request) -> None:
        for field, option in _GAME_OPTIONS.items():
            if getattr(request, field) and field not in self.own_options:
                raise DraftbotError(f"{option} means nothing in {self.name}. Leave it out.")
        self.request = request

    def setting(self) -> Setting:
        raise NotImplementedError

    def player(self, name: str, setting: Setting) -> Player:
        return player_named(name, setting)

    def match(self, first: str, second: str, games: int) -> Figures:
        setting, request = self.setting(), self.request
        players = self.player(first, setting), self.player(second, setting)
        return match_figures(play_match(setting, *players, games, request.seed, request.workers))

    def train(self, out: Path) -> Figures:
        need_torch()
        from draftbot.learning.training.selfplay import SelfPlay

        given = chosen(self.request, "games", "seed", "generations", "purpose", "against_random")
        return SelfPlay(
            self.setting(), replace(self.plan, **given), out, self.request.workers
        ).run()

    def evolve(self) -> Figures:
        raise DraftbotError(f"{self.name} has no decks to breed.")

    def discover(self) -> Figures:
        raise DraftbotError(f"{self.name} has no cards to deny a side.")


_GAME_OPTIONS = {
    "set_code": "--set",
    "card_files": "--cards",
    "drafters": "--drafters",
    "pool": "--pool",
    "smooth_hands": "--smooth-hands",
}


def chosen(request: Request, *fields: str) -> dict[str, Any]:
    return {name: own for name in fields if (own := getattr(request, name)) is not None}


def need_torch() -> None:
    if not all(map(find_spec, ("torch", "onnx", "onnxscript", "matplotlib"))):
        raise DraftbotError(
            'training needs PyTorch. Install it with: pip install "draftbot[train]"'
        )


def match_figures(match: Match) -> Figures:
    rate, games = float(match.scores.mean()), len(match.scores)
    return {
        "games": games,
        "win_rate": rate,
        "interval": win_rate_interval(rate, games),
        "mean_turns": float(match.turns.mean()),
    }


def lab_for(game: str, request: Request) -> Lab:
    lab: Lab = import_module(f"{__name__}.{game}").LAB(request)
    return lab
