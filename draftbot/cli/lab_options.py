"""The options of `draftbot lab`, and those that all its experiments share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import update_wrapper
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cli import options, playing
from draftbot.lab.registry import GAMES, games_with, lab_for
from draftbot.learning.game_spec import GameOption

if TYPE_CHECKING:
    from draftbot.learning.lab import Lab

MOST_GAMES = 5_000_000


if TYPE_CHECKING:
    GameName = str
else:
    GameName = StrEnum("GameName", list(GAMES))


def game_argument(command: str) -> Any:
    return Argument(metavar="GAME", help=", ".join(games_with(command)))


_OWN_PLAYERS = "; ".join(
    f"{name} adds {spec.players}" for name, spec in GAMES.items() if spec.players
)
_DRAFTERS = " ".join(
    f"For {name}: {spec.drafters}." for name, spec in GAMES.items() if spec.drafters
)
Game = Annotated[GameName, game_argument("match")]
Generations = Annotated[int | None, Option(min=1, max=10_000, help="By default the game's own.")]
Chart = Annotated[
    Path | None, Option(metavar="FILE", help="Draw a chart: .png, .svg or .pdf. Needs Matplotlib.")
]
Pilot = Annotated[
    str | None, Option(metavar="PLAYER", help=f"Who plays both sides: {playing.PLAYERS}.")
]
First = Annotated[str, Argument(metavar="A", help=f"{playing.PLAYERS}; {_OWN_PLAYERS}.")]
Second = Annotated[str, Argument(metavar="B", help="As A.")]
Drafters = Annotated[
    str | None, Option(metavar="A,B", help=f"Who drafts each side's decks. {_DRAFTERS}")
]
_Cards = Annotated[
    list[Path] | None,
    Option(
        "--cards",
        metavar="FILE",
        help="Magic: Scryfall or MTGJSON data; may be repeated. Else a table in place of the game's.",
    ),
]


@dataclass(frozen=True)
class LabOptions:
    card_files: _Cards = None
    seed: options.Seed = 0

    def open(self, game: str, command: str, **fields: Any) -> "Lab":
        """`fields` are further fields of a `Request`. None means not given."""
        from draftbot.learning.lab import Request
        from draftbot.learning.workers import Workers

        fields |= vars(self)
        workers = Workers(fields.pop("workers"), fields.pop("ray", None))
        given = {name: value for name, value in fields.items() if value is not None}
        return lab_for(game, Request(workers=workers, **given), command)


@dataclass(frozen=True)
class ExperimentOptions(LabOptions):
    workers: options.Workers = None
    ray: playing.Ray = None


def with_game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the parameter `game_options` by the options that the games declare for this command."""
    added = [
        _parameter(game, option)
        for game, spec in GAMES.items()
        for option in spec.options
        if command.__name__ in option.commands
    ]
    declared = inspect.signature(command).parameters
    parameters = [*(declared[name] for name in declared if name != "game_options"), *added]

    def run(**given: Any) -> None:
        values = {parameter.name: given.pop(parameter.name) for parameter in added}
        chosen = {name: value for name, value in values.items() if value is not None}
        command(**given, game_options=chosen)

    update_wrapper(run, command)
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(game: str, option: GameOption) -> inspect.Parameter:
    flag = Option(option.flag, metavar=option.metavar, help=f"For {game}: {option.help}")
    annotation = Annotated[option.kind | None, flag]  # type: ignore[name-defined]
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
