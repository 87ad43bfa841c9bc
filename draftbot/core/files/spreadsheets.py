"""Small tables as spreadsheets save them: any delimiter, a title above the header, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from draftbot.core.errors import FormatError

DELIMITERS = ",;\t|"
TITLE_LINES = 20
FLAGS = dict.fromkeys(("true", "1", "yes", "y", "wahr", "vrai", "verdadero"), True) | dict.fromkeys(
    ("false", "0", "no", "n", "falsch", "faux", "falso"), False
)

_NUMBER = re.compile(
    r"([+-]?(?:\d{1,15}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:[eE][+-]?\d{1,2})?) ?(%?)"
)
_NOT_A_ROW = re.compile(r"(?i)#(?![A-Z/0]+[!?]$|N/A$).*|```\w*|(?:total|sum):?")
"""A comment, a fence round pasted text or a total; but not a cell such as `#REF!`."""
_GROUPED = re.compile(r"\d{1,3}(?:[,. '\u00a0\u202f]\d{3}){1,3}")


class Row(NamedTuple):
    place: str
    cells: dict[str, str]
    """By `column_key`. Columns that the row stops short of are left out."""

    def first(self, *columns: str) -> str:
        """The first of these cells that holds anything."""
        return next(filter(None, map(self.cells.get, columns)), "")


class Header(NamedTuple):
    line: int
    """Counted from 1."""
    delimiter: str
    titles: list[str]


class Sheet(NamedTuple):
    header: list[str]
    rows: Iterator[Row]


def column_key(title: str) -> str:
    """`Card Name`, `card_name` and ` CARD-NAME ` are the same column."""
    return "_".join(re.findall(r"[^\W_]+|#", title.lower()))


def cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def find_header(lines: Iterable[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    """The first early line whose column keys pass, split by whichever delimiter gives the most."""
    for number, line in enumerate(islice(lines, TITLE_LINES), 1):
        guesses = [
            Header(number, delimiter, titles)
            for delimiter in DELIMITERS
            if is_header([*map(column_key, titles := cells_of(line, delimiter))])
        ]
        if guesses:
            return max(guesses, key=lambda guess: len(guess.titles))
    return None


def find_sheet(text: str, source: str, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    """The table under the header that `find_header` gives."""
    lines = io.StringIO(text, newline=None)
    if (header := find_header(lines, is_header)) is None:
        return None
    keys = [*map(column_key, header.titles)]
    return Sheet(keys, _rows(lines, header.line, keys, header.delimiter, source))


def _rows(
    lines: io.StringIO, before: int, header: Sequence[str], delimiter: str, source: str
) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for raw in reader:
            cells = [*map(_plain, raw)]
            first = next(filter(None, cells), "")
            if not first or _NOT_A_ROW.fullmatch(first) or [*map(column_key, cells)] == header:
                continue
            place = f"{source} line {before + reader.line_num}"
            if len(header) == 1:
                cells = [", ".join(filter(None, cells))]
            if any(cells[len(header) :]):
                raise FormatError(
                    f"{place}: has more cells than the header. Put quotes round a name's comma."
                )
            # Reversed, so that the first of two columns of one name wins.
            yield Row(place, dict(reversed([*zip(header, cells, strict=False)])))
    except csv.Error as error:
        raise FormatError(
            f"{source} line {before + reader.line_num}: not CSV ({error})."
        ) from error


def _plain(cell: str) -> str:
    """Without the wide letters, odd spaces and dashes that keyboards and word processors put in."""
    return " ".join(unicodedata.normalize("NFKC", cell).strip("\x1a").split()).replace(" – ", " — ")


def number_in(text: str) -> float | None:
    """A small number, with a decimal point or comma, or as a percentage."""
    if not (match := _NUMBER.fullmatch(text.strip().replace("−", "-"))):
        return None
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1)


def whole_number_in(text: str) -> int | None:
    """Takes `12`, `12.0` and `12,0`, and `98,535` however its thousands are grouped."""
    if _GROUPED.fullmatch(text := text.strip()):
        return int(re.sub(r"\D", "", text))
    number = number_in(text)
    return int(number) if number is not None and number.is_integer() and number >= 0 else None
