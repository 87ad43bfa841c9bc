"""Archidekt's text export. A card's first category is its board, and may also head its lines."""

import logging
import re
from collections.abc import Sequence

from draftbot.cards.lists.boards import Board, board_named
from draftbot.cards.lists.entries import Entry
from draftbot.cards.lists.formats.text import heading_words, is_group, lines_of, read_lines

log = logging.getLogger(__name__)

_CARD = re.compile(r"\d{1,3}x?\s+\S")
_CATEGORIES = re.compile(r" \[([^\[\]]*)\](?= *(?:\^[^^]*\^ *)*$)")


def recognises(text: str) -> bool:
    lines = lines_of(text, "the list")
    categories = [category for line in lines for category in _categories(line)]
    return any(board_of([category]) is not Board.MAIN for category in categories) or bool(
        _headings(lines)
    )


def read(text: str, source: str) -> list[Entry]:
    lines = lines_of(text, source)
    headings, boards = _headings(lines), {}
    heading: list[str] = []
    for number, line in enumerate(lines, 1):
        if number in headings:
            heading, lines[number - 1] = [line], "Deck"
        elif board_named(heading_words(line)):
            heading = []
        elif _CARD.match(line):
            board = board_of(_categories(line) or heading, f"{source} line {number}")
            if board is not Board.MAIN:
                boards[number] = board
            lines[number - 1] = _CATEGORIES.sub("", line)
    return read_lines(lines, source, boards)


def board_of(categories: Sequence[str], place: str = "") -> Board:
    boards = [*map(_board_of_category, categories)]
    if boards[:1] == [Board.MAIN] and len(set(boards)) > 1:
        log.warning(
            '%s: is in the deck, as at Archidekt, because its first category is "%s".',
            *(place, categories[0].partition("{")[0]),
        )
    return boards[0] if boards else Board.MAIN


def _board_of_category(category: str) -> Board:
    """`{noDeck}` marks one that the owner has taken out of the deck. "Tokens" may be a theme."""
    words = heading_words(category.partition("{")[0])
    if board_named(words) is Board.SIDE:
        return Board.SIDE
    is_outside = "{nodeck}" in category.lower() or words in ("maybeboard", "tokens & extras")
    return Board.OUTSIDE if is_outside else Board.MAIN


def _categories(line: str) -> list[str]:
    found = _CATEGORIES.search(line[:2000]) if _CARD.match(line) else None
    return [category.strip() for category in found[1].split(",")] if found else []


def _headings(lines: list[str]) -> set[int]:
    """The numbers of the lines that head a category, whose name can be anything.

    Every card of such an export has a count, and every block of cards a heading.
    """
    starts = [at for at, line in enumerate(lines) if line and not (at and lines[at - 1])]
    blocks = [at for at in starts if re.match(r"\d+x\s", "".join(lines[at + 1 : at + 2]))]
    if len(blocks) < 2 or any(_CARD.match(lines[at]) for at in starts):
        return set()
    words = [heading_words(lines[at].partition("{")[0]) for at in blocks]
    is_sure = any(board_named(word) or is_group(word) for word in words) or all(
        lines[at] in lines[at + 1] or re.search(r" \([a-z\d]{3,5}\)", lines[at + 1])
        for at in blocks
    )
    return {at + 1 for at in blocks} if is_sure else set()
