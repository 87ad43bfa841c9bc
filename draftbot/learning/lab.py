"""Experiments with any game. Each game subclasses `Lab` in its own folder."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

from draftbot.core.errors import DraftbotError
from draftbot.core.intervals import win_rate_interval
from draftbot.core.messages import Action
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import Records
from draftbot.learning.charts import check_chart
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.environment import Environment, Player
from draftbot.learning.evolution import Breeding
from draftbot.learning.game_network import Purpose
from draftbot.learning.game_spec import GameSpec
from draftbot.learning.matches import Match, alternating, play_match, play_out
from draftbot.learning.naming import player_named
from draftbot.learning.workers import Workers
from draftbot.models.picks.settings import require_training_packages

Figures = dict[str, Any]
SHARED_OPTIONS = ("card_files", "drafters", "pool", "deck", "enemy_deck")
"""Fields of `Request` that several games read, but not all."""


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
    may_replace: bool = False
    """A finished network in the folder that training writes."""
    pinned: Sequence[str] = ()
    banned: Sequence[str] = ()
    chart: Path | None = None
    card_files: Sequence[Path] = ()
    drafters: str | None = None
    pool: str | None = None
    deck: str | None = None
    enemy_deck: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """The game's own options that were given, by the names in its `GameSpec`."""


class Lab:
    """What every game can do once it has an `environment`. A game overrides what differs."""

    spec: ClassVar[GameSpec]
    config: ClassVar[SelfPlayConfig]
    breeding: ClassVar[Breeding] = Breeding()

    def __init__(self, request: Request) -> None:
        for name in SHARED_OPTIONS:
            if getattr(request, name) and name not in self.spec.shared_options:
                raise DraftbotError(
                    f"an option means nothing in {self.spec.name}.", Action.LEAVE_OUT(name)
                )
        if request.chart:
            check_chart(request.chart)
        self.request = request

    @property
    def card_file(self) -> Path | None:
        """For a game whose cards are one table."""
        if len(self.request.card_files) > 1:
            raise DraftbotError(
                f"{self.spec.name} takes one table of cards, which replaces its own."
            )
        return next(iter(self.request.card_files), None)

    def environment(self) -> Environment:
        raise NotImplementedError

    def player(self, name: str, environment: Environment) -> Player:
        return player_named(name, environment)

    def contest(self, first: str, second: str) -> tuple[Environment, Player, Player]:
        """The environment and the players of a match."""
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

    def check_training(self) -> None:
        if self.request.pilot:
            raise DraftbotError(
                "only a drafter is trained for a pilot.",
                Action.GIVE("trains_drafter"),
                Action.LEAVE_OUT("pilot"),
            )

    def train(self, out: Path) -> Figures:
        return self.train_by(self.environment(), self.config, out)

    def how_to_use(self, out: Path) -> str:
        """What to tell the person after `train`."""
        return f"Play it as learned:{out}."

    def train_by(self, environment: Environment, config: SelfPlayConfig, out: Path) -> Figures:
        require_training_packages()
        from draftbot.learning.training.selfplay import SelfPlay  # noqa: PLC0415 (torch)

        given = chosen(self.request, "games", "seed", "generations", "purpose", "against_random")
        how = self.request.workers, self.request.may_replace
        return SelfPlay(environment, replace(config, **given), out, *how).run()

    def evolve(self) -> Figures:
        raise NotImplementedError

    def discover(self) -> Figures:
        raise NotImplementedError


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
