"""The options of `draftbot lab`, and those that all its experiments share."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cli import options, playing

if TYPE_CHECKING:
    from draftbot.learning.lab import Lab

MOST_GAMES = 5_000_000


class GameName(StrEnum):
    MAGIC = "magic"
    LOCM = "locm"
    SNAP = "snap"
    TITANS = "titans"
    RFTG = "rftg"


class LocmRules(StrEnum):
    TWO_LANES = "1.2"
    CONTEST = "1.0"
    BOTH = "both"


Game = Annotated[GameName, Argument(metavar="GAME", help=", ".join(GameName))]
Generations = Annotated[int | None, Option(min=1, max=10_000, help="By default the game's own.")]
Chart = Annotated[
    Path | None, Option(metavar="FILE", help="Draw a chart: .png, .svg or .pdf. Needs Matplotlib.")
]
Pilot = Annotated[
    str | None, Option(metavar="PLAYER", help=f"Who plays both sides: {playing.PLAYERS}.")
]
First = Annotated[
    str,
    Argument(
        metavar="A",
        help=f"{playing.PLAYERS}. LOCM adds max-attack and greedy, Snap montecarlo:N:all, "
        "and rftg keldon:DIR.",
    ),
]
Second = Annotated[str, Argument(metavar="B", help="As A.")]
Drafters = Annotated[
    str | None,
    Option(
        metavar="A,B",
        help="Who drafts each side's decks. Magic: imitation or random. "
        "LOCM: random, learned, learned:DIR or ranking:FILE:NAME.",
    ),
]
_Set = Annotated[str | None, Option("--set", metavar="SET", help="For Magic; by default FDN.")]
_Rules = Annotated[LocmRules | None, Option(help="For LOCM; by default 1.2.")]
_Blank = Annotated[bool, Option("--blank-locations", help="For Snap: locations do nothing.")]
_Cards = Annotated[
    list[Path] | None,
    Option(
        "--cards",
        metavar="FILE",
        help="Magic: Scryfall or MTGJSON data; may be repeated. Else a table in place of the game's.",
    ),
]


@dataclass(frozen=True)
class GameOptions:
    """Those that say how a game is set up. Calling it opens that game's lab."""

    rules: _Rules = None
    blank_locations: _Blank = False
    card_files: _Cards = None
    seed: options.Seed = 0

    def __call__(self, game: GameName, **asked: Any) -> "Lab":
        """`asked` are further fields of a `Request`."""
        from draftbot.learning.charts import check_chart
        from draftbot.learning.lab import Request, lab_for
        from draftbot.learning.workers import Workers

        if asked.get("chart"):
            check_chart(asked["chart"])
        asked |= vars(self)
        workers = Workers(asked.pop("workers"), asked.pop("ray", None))
        given = {name: value for name, value in asked.items() if value is not None}
        return lab_for(game, Request(workers=workers, **given))


@dataclass(frozen=True)
class ExperimentOptions(GameOptions):
    set_code: _Set = None
    workers: options.Workers = None
    ray: playing.Ray = None
