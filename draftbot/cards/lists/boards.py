"""The parts of a list, and the words by which deck builders head them."""

from enum import Enum, auto

from draftbot.cards.languages import COMPANION_HEADINGS, DECK_HEADINGS, SIDEBOARD_HEADINGS


class Board(Enum):
    MAIN = auto()
    SIDE = auto()
    """In the pool, but not in the deck or the cube."""
    UNHEADED_SIDE = auto()
    """Below the one empty line of a whole deck, which is how MTGO marks a sideboard."""
    COMPANION = auto()
    """A sideboard card, which Arena lists there as well."""
    OUTSIDE = auto()
    """No part of the pool: the maybeboard, tokens, planes and the like."""


_HEADINGS = {
    Board.MAIN: (
        "deck", "decklist", "deck list", "main", "maindeck", "main deck", "mainboard", "main board",
        "commander", "commanders", "pool", "pack", "picks", "nonlands", *DECK_HEADINGS,
    ),
    Board.SIDE: ("sideboard", "side board", "side", "sb", *SIDEBOARD_HEADINGS),
    Board.COMPANION: ("companion", "companions", *COMPANION_HEADINGS),
    Board.OUTSIDE: (
        "maybeboard", "maybe board", "maybe", "considering", "outside", "tokens", "tokens & extras",
        "attractions", "contraptions", "planes", "schemes", "stickers",
    ),
}  # fmt: skip
_BOARDS = {word: board for board, words in _HEADINGS.items() for word in words}


def board_named(heading: str) -> Board | None:
    return _BOARDS.get(heading.strip().lower())
