"""CSV with a column of names, and maybe columns of counts and boards."""

from draftbot.cards.lists.entries import BOARDS, LEFT_OUT, MAIN, SIDE, Entry, checked_entry
from draftbot.errors import FormatError
from draftbot.files.spreadsheets import FLAGS, Row, find_sheet

NAME_COLUMNS = ("name", "card", "card_name", "cardname", "cards")
_COUNT_COLUMNS = ("count", "quantity", "qty", "copies", "amount")


def recognises(text: str) -> bool:
    return find_sheet(text, "", has_name_column) is not None


def read(text: str, source: str) -> list[Entry]:
    sheet = find_sheet(text, source, has_name_column)
    assert sheet
    return [entry for row in sheet.rows if (entry := row_entry(row, sheet.header))]


def has_name_column(header: list[str]) -> bool:
    return any(name in header for name in NAME_COLUMNS[:-1]) or (
        NAME_COLUMNS[-1] in header and any(name in header for name in _COUNT_COLUMNS)
    )


def row_entry(row: Row, header: list[str]) -> Entry | None:
    """None for a card on the maybeboard."""
    name = row.first(*NAME_COLUMNS)
    section = BOARDS.get(row.first("board", "section", "zone").lower(), MAIN)
    if section == LEFT_OUT or FLAGS.get(row.first("maybeboard").lower()):
        return None
    if not name:
        raise FormatError(f"{row.place}: has no card name. Add it, or delete the row.")
    is_spare = section == SIDE or FLAGS.get(row.first("sideboard", "sideboarded").lower(), False)
    counted = any(column in header for column in _COUNT_COLUMNS)
    entry = checked_entry(name, row.first(*_COUNT_COLUMNS) if counted else 1, row.place)
    return entry._replace(in_sideboard=is_spare)
