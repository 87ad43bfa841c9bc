"""CSV with a column of names, as MTGO, Moxfield, Archidekt, Cube Cobra and Scryfall export it."""

import logging

from draftbot.cards.card import printing_of
from draftbot.cards.lists.boards import Board, board_named
from draftbot.cards.lists.entries import Entry, checked_entry, read_each
from draftbot.cards.lists.formats import archidekt
from draftbot.cards.lists.formats.text import is_group
from draftbot.core.errors import FormatError
from draftbot.core.files.spreadsheets import FLAGS, Row, find_sheet

log = logging.getLogger(__name__)

NAME_COLUMNS = ("name", "card", "card_name", "cardname", "cards")
_COUNT_COLUMNS = ("count", "quantity", "qty", "copies", "amount")


def recognises(text: str) -> bool:
    return find_sheet(text, "", has_name_column) is not None


def read(text: str, source: str) -> list[Entry]:
    sheet = find_sheet(text, source, has_name_column)
    assert sheet
    return read_each(sheet.rows, lambda row: [row_entry(row, sheet.header)])


def has_name_column(header: list[str]) -> bool:
    return any(name in header for name in NAME_COLUMNS[:-1]) or (
        NAME_COLUMNS[-1] in header and any(name in header for name in _COUNT_COLUMNS)
    )


def row_entry(row: Row, header: list[str]) -> Entry:
    if not (name := row.first(*NAME_COLUMNS)):
        raise FormatError(f"{row.place}: has no card name. Add it, or delete the row.")
    copies = row.first(*_COUNT_COLUMNS) if set(header) & set(_COUNT_COLUMNS) else 1
    printing = printing_of(
        row.first("set_code", "edition_code", "set", "edition"),
        row.first("collector_number", "card_number"),
    )
    return checked_entry(name, copies, row.place, _board(row), printing)


def _board(row: Row) -> Board:
    if FLAGS.get(row.first("maybeboard").lower()):
        return Board.OUTSIDE
    if FLAGS.get(row.first("sideboard", "sideboarded").lower()):
        return Board.SIDE
    if not (written := row.first("board", "section", "zone").lower()):
        return archidekt.board_of(row.first("category", "categories").split(","), row.place)
    # Cube Cobra keeps the lands that are handed out after the draft on a board of their own.
    board = Board.OUTSIDE if written == "basics" else board_named(written)
    if not (board or is_group(written)):
        source = row.place.rpartition(" line ")[0]
        log.warning('%s: the board "%s" is not known, and counts as the main one.', source, written)
    return board or Board.MAIN
