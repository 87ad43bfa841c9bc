"""CSV without a header whose rows begin with a count and a name, as Archidekt can export it."""

import re

from draftbot.cards.lists.boards import Board
from draftbot.cards.lists.entries import Entry, checked_entry, read_each
from draftbot.cards.lists.formats.archidekt import board_of
from draftbot.cards.lists.formats.text import lines_of
from draftbot.files.spreadsheets import cells_of

# A comma that belongs to a name has a space after it.
_WIDE_ROW = re.compile(r'"?\d{1,3}"?([,;\t])(?:"[^"]+"|[^",;\t]+)\1\S')


def recognises(text: str) -> bool:
    return bool(_WIDE_ROW.match(text.lstrip()))


def read(text: str, source: str) -> list[Entry]:
    first = _WIDE_ROW.match(text.lstrip())
    assert first

    def entries(numbered: tuple[int, str]) -> list[Entry]:
        number, line = numbered
        count, name, *others = [*cells_of(line, first[1]), "", ""]
        boards = (board_of([cell]) for cell in others)
        board = next((board for board in boards if board is not Board.MAIN), Board.MAIN)
        return [checked_entry(name.strip(), count, f"{source} line {number}", board)]

    rows = enumerate(lines_of(text, source), 1)
    return read_each(((number, line) for number, line in rows if line[:1] not in "#"), entries)
