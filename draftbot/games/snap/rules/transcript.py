"""A game of Snap in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from draftbot.engine_kit.interface import OVER
from draftbot.games.snap.rules.state import DONE, HAND_LIMIT, NONE, PLACES

_PLACES = ("left", "middle", "right")


def _board(names: Sequence[str], game: Any, revealed: int) -> Iterator[str]:
    for place, face in enumerate(game["locations"]):
        title = "hidden" if place >= revealed else "blank" if face == NONE else names[face]
        halves = []
        for who, side in zip("AB", game["players"]["sides"][:, place], strict=True):
            cards = game["cards"][side["cards"][: side["count"]]]
            listed = ", ".join(f"{names[card['face']]} {card['power']}" for card in cards)
            halves.append(
                f"{who} {side['power']} ({listed})" if listed else f"{who} {side['power']}"
            )
        yield f"  {_PLACES[place].title()}, {title}: {'; '.join(halves)}"


def narrate(names: Sequence[str], before: Any, action: int, after: Any) -> Iterator[str]:
    seat, plan = before["mover"], after["players"][before["mover"]]
    if seat == 0 and not before["players"][0]["step_count"]:
        yield f"Turn {before['round_number']}. {'AB'[before['priority']]} has priority."
        yield from _board(names, before, before["round_number"])
    if action != DONE:
        step = plan["steps"][plan["step_count"] - 1]
        verb = "plays" if action <= PLACES * HAND_LIMIT else "moves"
        name = names[after["cards"][step["card"]]["face"]]
        yield f"  {'AB'[seat]} {verb} {name} to the {_PLACES[step['place']]}."
    if after["mover"] == OVER:
        yield "At the end:"
        yield from _board(names, after, PLACES)
