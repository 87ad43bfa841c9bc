"""Where Arena draws a pack's cards. Lengths are shares of the height of its window's client area."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from draftbot.core.errors import FormatError
from draftbot.overlay.order import DoubtError

_SIDES = range(1, 32_768)
_LOWEST_WINDOW = 400
_BADGE_INSET, _BADGE_TOP, _BADGE_HEIGHT = 0.04, 0.135, 0.31
"""Shares of a card's width, but for the top, which is of its height and clears its name."""


class Size(NamedTuple):
    width: int
    height: int

    @classmethod
    def checked(cls, size: "str | tuple[int, int]") -> "Size":
        """Raises FormatError."""
        text = size if isinstance(size, str) else "x".join(map(str, size))
        sides = re.fullmatch(r"\s*([0-9]{1,5})\s*[xX×]\s*([0-9]{1,5})\s*", text)
        if not (sides and all(int(side) in _SIDES for side in sides.groups())):
            raise FormatError(f'"{text[:40]}" is not a size in pixels, such as 1920x1080.')
        return cls(int(sides[1]), int(sides[2]))


class Rectangle(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def size(self) -> Size:
        return Size(self.width, self.height)


class Grid(NamedTuple):
    columns: int
    rows: int
    left: float
    """From the window's horizontal centre."""
    top: float
    across: float
    down: float
    """From one card to the next."""
    card_width: float
    card_height: float


VIEWS = {
    "list": Grid(5, 3, -0.62883, 0.17351, 0.18162, 0.24779, 0.15710, 0.21482),
    # Only the whole area has been measured, so each card is centred in an equal share of it.
    "columns": Grid(8, 2, -0.58692, 0.16100, 0.14806, 0.18550, 0.13000, 0.17750),
}


@dataclass(frozen=True)
class Nudge:
    """The player's correction of a grid, whose top left corner stays put as it is stretched."""

    x: float = 0.0
    y: float = 0.0
    width: float = 1.0
    height: float = 1.0


def outlines(size: Size, view: str, nudge: Nudge) -> list[Rectangle]:
    """Of every place that the view has for a card, in reading order."""
    grid, unit = VIEWS[view], size.height
    return [
        Rectangle(
            round(
                size.width / 2 + unit * (grid.left + nudge.x + nudge.width * grid.across * column)
            ),
            round(unit * (grid.top + nudge.y + nudge.height * grid.down * row)),
            round(unit * nudge.width * grid.card_width),
            round(unit * nudge.height * grid.card_height),
        )
        for row in range(grid.rows)
        for column in range(grid.columns)
    ]


def badge_places(count: int, size: Size, view: str, nudge: Nudge) -> list[Rectangle]:
    """Raises DoubtError if Arena cannot be drawing the pack as it was measured."""
    cards = outlines(size, view, nudge)
    if count > len(cards):
        raise DoubtError(f"it is not known where Arena puts a pack of {count} cards.")
    if size.height < _LOWEST_WINDOW:
        raise DoubtError("Arena's window is too small for them to be read.")
    (left, top, *_), (x, y, width, height) = cards[0], cards[-1]
    if min(left, top) < 0 or x + width > size.width or y + height > size.height:
        raise DoubtError("it is not known where Arena puts the cards in a window of this shape.")
    inset = round(width * _BADGE_INSET)
    return [
        Rectangle(
            card.x + inset,
            card.y + round(height * _BADGE_TOP),
            width - 2 * inset,
            round(width * _BADGE_HEIGHT),
        )
        for card in cards[:count]
    ]
