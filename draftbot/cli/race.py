"""`draftbot lab play` and `draftbot lab export`, for Race for the Galaxy."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import complain, print_json, say
from draftbot.core.errors import DraftbotError

if TYPE_CHECKING:
    from draftbot.games.rftg.players.interactive_game import InteractiveGame
    from draftbot.lab.rftg import RaceLab


class RaceGame(StrEnum):
    RFTG = "rftg"


Game = Annotated[RaceGame, Argument(metavar="GAME", help="rftg")]
_HELP = (
    "Type an option's number or name, several numbers to pay or discard, or board, hint or quit."
)
_ENDINGS = {1.0: "You win.", 0.0: "You lose.", 0.5: "You share the win."}


def _lab() -> "RaceLab":
    from draftbot.lab.rftg import RaceLab
    from draftbot.learning.lab import Request

    return RaceLab(Request())


def _show(match: "InteractiveGame", as_json: bool) -> None:
    decision, news = match.decision.name.lower(), match.take_news()
    if as_json:
        asked = {"decision": decision, "question": match.question, "options": match.options}
        print_json({"news": news, "board": match.board, **asked})
        return
    board = match.board if decision in ("start", "action") else []
    menu = (f"{number:3}. {text}" for number, text in enumerate(match.options, 1))
    say("\n".join(["", *news, *board, match.question, *menu]))


def _take_answer(match: "InteractiveGame", lab: "RaceLab", as_json: bool) -> bool:
    """False if the person leaves."""
    tell = complain if as_json else say
    while True:
        if not as_json:
            print("> ", end="", flush=True)
        line = sys.stdin.readline()
        word = line.strip().casefold()
        if not line or word in ("quit", "q"):
            return False
        if word == "board":
            tell("\n".join(match.board))
        elif word == "hint":
            number = match.hint(lab.player("learned", lab.environment()))
            tell(f"learned would take {number}. {match.options[number - 1]}")
        elif word in ("help", "?"):
            tell(_HELP)
        else:
            try:
                match.answer(line)
                return True
            except DraftbotError as error:
                complain(error.message)


def play(
    game: Game,
    against: Annotated[
        str, Option(metavar="PLAYER", help="Any player of `lab match rftg`, such as keldon:DIR.")
    ] = "learned",
    seed: Annotated[
        int | None, Option(min=0, max=2**63 - 1, help="The deal; by default a new one.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play Race for the Galaxy yourself, at the terminal.

    Example: draftbot lab play rftg --against heuristic
    """
    lab = _lab()
    match = lab.interactive_game(against, seed)
    complain(f"Deal {match.seed}, against {against}. {_HELP}")
    while not match.is_over:
        _show(match, as_json)
        if not _take_answer(match, lab, as_json):
            complain(f"You left the game unfinished. --seed {match.seed} deals it again.")
            return
    if as_json:
        print_json({"news": match.take_news(), "scores": match.scores, "result": match.result})
    else:
        say("\n".join(["", *match.board, *match.take_news(), _ENDINGS[match.result]]))


def export(
    game: Game,
    out: Annotated[Path, Option(metavar="DIR", help="Where the two files go.")],
    player: Annotated[str, Option(help="learned, learned:DIR or keldon:DIR.")] = "learned",
    as_json: options.Json = False,
) -> None:
    """Write a Race for the Galaxy player's two networks as .net files.

    Example: draftbot lab export rftg --out nets
    """
    files = [*map(str, _lab().export(player, out))]
    if as_json:
        print_json({"files": files})
    else:
        say(f"Wrote {' and '.join(files)}. Play them as keldon:{out}.")
