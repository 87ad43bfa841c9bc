"""CSV with a column of names, as MTGO, Moxfield, Archidekt, Cube Cobra and Scryfall export it."""

import logging
from collections.abc import Sequence

from draftbot.cards.card import printing_of
from draftbot.cards.lists.boards import Board, board_named
from draftbot.cards.lists.counts import PLAIN_TITLES, copies_in, count_columns
from draftbot.cards.lists.entries import Entry, checked_entry, read_each
from draftbot.cards.lists.formats import archidekt
from draftbot.cards.lists.formats.text import is_group
from draftbot.core.errors import FormatError
from draftbot.core.files.spreadsheets import FLAGS, Row, find_sheet

log = logging.getLogger(__name__)

NAME_COLUMNS = ("name", "card", "card_name", "cardname", "cards")


def recognises(text: str) -> bool:
    return find_sheet(text, "", has_name_column) is not None


def read(text: str, source: str) -> list[Entry]:
    sheet = find_sheet(text, source, has_name_column)
    assert sheet
    return row_entries(sheet.header, list(sheet.rows), source)


def row_entries(header: list[str], rows: Sequence[Row], source: str) -> list[Entry]:
    """One for each row. Raises FormatError."""
    counts = count_columns([title for title in header if title not in NAME_COLUMNS], rows, source)
    return read_each(rows, lambda row: [_row_entry(row, counts)])


def has_name_column(header: list[str]) -> bool:
    return any(name in header for name in NAME_COLUMNS[:-1]) or (
        NAME_COLUMNS[-1] in header and any(name in header for name in PLAIN_TITLES)
    )


def _row_entry(row: Row, counts: Sequence[str]) -> Entry:
    # TCGplayer's `Name` also tells the card's frame and finish.
    if not (name := row.first("simple_name", *NAME_COLUMNS)):
        raise FormatError(f"{row.place}: has no card name. Add it, or delete the row.")
    printing = printing_of(
        row.first("set_code", "edition_code", "set", "edition"),
        row.first("collector_number", "card_number"),
    )
    return checked_entry(name, copies_in(row, counts), row.place, _board(row), printing)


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
