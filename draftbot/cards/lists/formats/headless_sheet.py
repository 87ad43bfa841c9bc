"""CSV without a header whose rows begin with a count and a name, as Archidekt can export it."""

from draftbot.cards.lists.boards import Board
from draftbot.cards.lists.entries import MOST_COPIES, Entry, checked_entry, read_each
from draftbot.cards.lists.formats.archidekt import board_of
from draftbot.cards.lists.formats.text import lines_of
from draftbot.core.files.spreadsheets import DELIMITERS, cells_of, whole_number_in

_TITLE_LINES = 3


def recognises(text: str) -> bool:
    return _first_row(lines_of(text, "the list")) is not None


def read(text: str, source: str) -> list[Entry]:
    lines = lines_of(text, source)
    found = _first_row(lines)
    assert found
    first, delimiter = found

    def entries(at: int) -> list[Entry]:
        place = f"{source} line {at + 1}"
        if at < first:
            return [checked_entry(lines[at], 1, place)._replace(may_be_title=True)]
        count, name, *others = [*cells_of(lines[at], delimiter), "", ""]
        boards = (board_of([cell]) for cell in others)
        board = next((board for board in boards if board is not Board.MAIN), Board.MAIN)
        return [checked_entry(name.strip(), count, place, board)]

    return read_each((at for at, line in enumerate(lines) if line[:1] not in "#"), entries)


def _is_count(cell: str) -> bool:
    return 0 < (whole_number_in(cell) or 0) <= MOST_COPIES


def _first_row(lines: list[str]) -> tuple[int, str] | None:
    """Its index and its delimiter."""
    for at, line in enumerate(lines[: _TITLE_LINES + 1]):
        for delimiter in DELIMITERS:
            cells = cells_of(line, delimiter)
            # In `1,Aunt, the Tinker` the second comma is the name's.
            is_wide = len(cells) > 3 or (len(cells) == 3 and f"{delimiter} " not in line)
            if is_wide and not cells[1].strip().isdecimal() and _is_count(cells[0]):
                return at, delimiter
    return None
