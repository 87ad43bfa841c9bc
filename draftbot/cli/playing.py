"""Options of the commands that play games."""

from typing import Annotated

from typer import Option

PLAYERS = (
    "random, heuristic, montecarlo:N, minimax:DEPTH, learned, learned:DIR or, in Magic, policy "
    "or careful"
)


def usual_games(pilot: str, compiled: int, searching: int) -> int:
    """Pilots that search are fifty times slower, or more."""
    return compiled if pilot in ("heuristic", "policy", "random") else searching


Pilot = Annotated[str, Option(help=f"Who plays both sides: {PLAYERS}.")]
Ray = Annotated[
    str | None,
    Option(
        metavar="ADDRESS", help="Play on this Ray cluster: HOST:PORT or auto. Changes no result."
    ),
]
Pinned = Annotated[
    list[str] | None, Option("--pin", metavar="CARD", help="Always in the deck; may be repeated.")
]
Banned = Annotated[
    list[str] | None, Option("--ban", metavar="CARD", help="Never in the deck; may be repeated.")
]
