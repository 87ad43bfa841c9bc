"""Experiments with any game. Each game has a module here whose `LAB` says how it is set up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import Records
from draftbot.errors import DraftbotError
from draftbot.intervals import win_rate_interval
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.environment import Environment, Player
from draftbot.learning.evolution import Breeding
from draftbot.learning.game_network import Purpose
from draftbot.learning.matches import Match, alternating, play_match, play_out
from draftbot.learning.naming import player_named
from draftbot.learning.workers import Workers
from draftbot.models.picks.settings import require_training_packages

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
    rules: str | None = None
    trains_drafter: bool = False
    deck: str | None = None
    enemy_deck: str | None = None
    blank_locations: bool = False


class Lab:
    """What every game can do once it has a `environment`. A game overrides what it does otherwise."""

    name: ClassVar[str]
    config: ClassVar[SelfPlayConfig]
    breeding: ClassVar[Breeding] = Breeding()
    own_options: ClassVar[frozenset[str]] = frozenset()
    """Which of `_GAME_OPTIONS` mean something here."""

    def __init__(self, request: Request) -> None:
        for field, option in _GAME_OPTIONS.items():
            if getattr(request, field) and field not in self.own_options:
                raise DraftbotError(f"{option} means nothing in {self.name}. Leave it out.")
        self.request = request

    @property
    def card_file(self) -> Path | None:
        """For a game whose cards are one table."""
        if len(self.request.card_files) > 1:
            raise DraftbotError(f"{self.name} takes one --cards table, which replaces its own.")
        return next(iter(self.request.card_files), None)

    def environment(self) -> Environment:
        raise NotImplementedError

    def player(self, name: str, environment: Environment) -> Player:
        return player_named(name, environment)

    def contest(self, first: str, second: str) -> tuple[Environment, Player, Player]:
        """The setting and the players of a match."""
        environment = self.environment()
        return environment, self.player(first, environment), self.player(second, environment)

    def match(self, first: str, second: str, games: int) -> Figures:
        environment, ours, theirs = self.contest(first, second)
        how = games, self.request.seed, self.request.workers, self.config.games_a_task
        return match_figures(play_match(environment, ours, theirs, *how))

    def narrate(self, before: Records, action: int, after: Records) -> Iterable[str]:
        """One decision in words. The records hold one game each."""
        raise NotImplementedError

    def transcript(self, first: str, second: str) -> list[str]:
        """The first game of the match with this seed, in which the first player starts."""
        if type(self).narrate is Lab.narrate:
            raise DraftbotError(
                f"`lab show` cannot tell a game of {self.name}. Use locm, snap or titans."
            )
        environment, *players = self.contest(first, second)
        seeds = game_seeds(self.request.seed, 1)
        steps: list[tuple[Records, int]] = []

        def keep(games: Records, actions: Ints) -> None:
            steps.append((games.copy(), int(actions[0])))

        play_out(environment.game, environment.deal(seeds), players, alternating(1), seeds, keep)
        lines = [
            line for step, (after, _) in pairwise(steps) for line in self.narrate(*step, after)
        ]
        ending = {1: f"A ({first}) wins.", 0: f"B ({second}) wins.", 0.5: "A draw."}
        return [*lines, ending[environment.game.results(steps[-1][0])[0]]]

    def train(self, out: Path) -> Figures:
        return self.train_by(self.environment(), self.config, out)

    def train_by(self, environment: Environment, config: SelfPlayConfig, out: Path) -> Figures:
        require_training_packages()
        from draftbot.learning.training.selfplay import SelfPlay

        given = chosen(self.request, "games", "seed", "generations", "purpose", "against_random")
        return SelfPlay(environment, replace(config, **given), out, self.request.workers).run()

    def evolve(self) -> Figures:
        raise DraftbotError(f"{self.name} has no decks to breed. Use magic, locm or snap.")

    def discover(self) -> Figures:
        raise DraftbotError(
            f"{self.name} has no cards to deny a side. Use magic, locm, snap or titans."
        )


_GAME_OPTIONS = {
    "set_code": "--set",
    "card_files": "--cards",
    "drafters": "--drafters",
    "pool": "--pool",
    "smooth_hands": "--smooth-hands",
    "rules": "--rules",
    "trains_drafter": "--drafter",
    "deck": "--deck",
    "enemy_deck": "--against",
    "blank_locations": "--blank-locations",
}


def chosen(request: Request, *fields: str) -> dict[str, Any]:
    return {name: value for name in fields if (value := getattr(request, name)) is not None}


def match_figures(match: Match) -> Figures:
    rate, games = float(match.scores.mean()), len(match.scores)
    return {
        "games": games,
        "win_rate": rate,
        "interval": win_rate_interval(rate, games),
        "mean_turns": float(match.turns.mean()),
    }


def lab_for(game: str, request: Request) -> Lab:
    lab: Lab = import_module(f"draftbot.games.{game}.lab").LAB(request)
    return lab
