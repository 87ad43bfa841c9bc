"""Finding the cards and grades in the HTML of a set review or tier list."""

import re
import warnings
from collections.abc import Iterator

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag

from draftbot.cards.lists.formats.spreadsheet import NAME_COLUMNS, has_name_column
from draftbot.core.errors import FormatError
from draftbot.core.files.spreadsheets import Row, Sheet, column_key
from draftbot.core.messages import Action

_HEADINGS = ("h2", "h3", "h4")
_STATED_GRADE = re.compile(
    r"(?:Limited|Draft|Rating|Grade)(?: [Rr]ating| [Gg]rade)? ?: ?(.{1,14})$"
)
_SAVED_FROM_17LANDS = re.compile(
    r"(?:saved from url=\(\d+\)|<link[^<>]{0,80}canonical[^<>]{0,80}href=.?|og:url. content=.)"
    r"https?://(?:[\w-]+\.)?17lands\.com\b",
    re.IGNORECASE,
)
_WIDEST_SPAN = 50


def parse_page(text: str, source: str) -> BeautifulSoup:
    if _SAVED_FROM_17LANDS.search(text):
        raise FormatError(
            f"{source}: is a page of the 17Lands website, whose terms forbid using its figures.",
            Action.FETCH_PUBLIC_DATA(),
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            return BeautifulSoup(text, "html.parser")
    except (ParserRejectedMarkup, ValueError) as error:
        raise FormatError(f"{source}: not readable as HTML.") from error


def sheets_in(text: str, source: str) -> Iterator[Sheet]:
    """Each table that lists cards; on a page without one, its headings and their stated grades."""
    page = parse_page(text, source)
    tables: dict[int, list[Tag]] = {}
    for row in page.find_all("tr"):
        tables.setdefault(id(row.find_parent("table")), []).append(row)
    sheets = [_table(rows, source) for rows in tables.values()]
    yield from filter(None, sheets)
    if not any(sheets):
        yield Sheet(["name", "grade"], _review_rows(page, source))


def _table(rows: list[Tag], source: str) -> Sheet | None:
    cells = [_cells(row) for row in rows]
    for at, row_cells in enumerate(cells[:3]):
        header = [column_key(cell.get_text(" ")) for cell in row_cells]
        if len(header) > 1 and (has_name_column(header) or "cards" in header):
            return Sheet(header, _rows(header, cells[at + 1 :], source))
    if len(cells) > 1 and all(len(row_cells) == 2 for row_cells in cells):
        # Without a header, the column of shorter texts holds the grades.
        lengths = [sum(len(_text(row_cells[at])) for row_cells in cells) for at in (0, 1)]
        header = ["name", "grade"] if lengths[0] > lengths[1] else ["grade", "name"]
        return Sheet(header, _rows(header, cells, source))
    return None


def _cells(row: Tag) -> list[Tag]:
    """End tags are optional in HTML, and the parser then nests a cell in the one before it."""
    cells = []
    waiting = row.find_all(("td", "th"), recursive=False)[::-1]
    while waiting:
        cell = waiting.pop()
        waiting += cell.find_all(("td", "th"), recursive=False)[::-1]
        span = str(cell.get("colspan", ""))
        cells += [cell] * (min(int(span), _WIDEST_SPAN) if re.fullmatch("[1-9]\\d?", span) else 1)
    for tag in (row, *cells):
        for nested in tag.find_all(("td", "th", "tr") if tag is not row else "tr", recursive=False):
            nested.extract()
    return cells


def _rows(header: list[str], body: list[list[Tag]], source: str) -> Iterator[Row]:
    name_column = next(title for title in NAME_COLUMNS if title in header)
    for cells in body:
        by_title = dict(zip(header, cells, strict=False))
        texts = {title: _text(cell) for title, cell in by_title.items()}
        is_banner = len({id(cell) for cell in cells}) < 2
        if is_banner or name_column not in texts or column_key(texts[name_column]) == name_column:
            continue
        for name in _names(by_title[name_column], several=name_column == "cards"):
            yield Row(f"{source} line {cells[0].sourceline}", texts | {name_column: name})


def _text(tag: Tag) -> str:
    return " ".join(tag.get_text(" ").split())


def _names(cell: Tag, several: bool) -> list[str]:
    """A cell may also hold the card's cost, type or picture; its name is the link or comes first."""
    names = [name for link in cell.find_all("a") if (name := _text(link))]
    names = names or [" ".join(text.split()) for text in cell.stripped_strings]
    names = names or [str(picture.get("alt", "")).strip() for picture in cell.find_all("img")]
    return names if several else names[:1] or [""]


def _review_rows(page: BeautifulSoup, source: str) -> Iterator[Row]:
    heading = None
    for tag in page.find_all((*_HEADINGS, "p", "h5")):
        if stated := _STATED_GRADE.match(_text(tag)):
            if heading:
                cells = {"name": _text(heading), "grade": stated[1]}
                yield Row(f"{source} line {tag.sourceline}", cells)
            heading = None
        elif tag.name in _HEADINGS:
            heading = tag
