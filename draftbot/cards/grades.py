"""A reviewer's grades for a set's cards: reading them, and the stored list. Higher is better."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import LONGEST_NAME, some_of
from draftbot.cards.lists.formats.spreadsheet import NAME_COLUMNS, has_name_column
from draftbot.core.errors import FormatError
from draftbot.core.files.recovery import first_readable
from draftbot.core.files.spreadsheets import Row, Sheet, column_key, find_sheet, number_in
from draftbot.core.files.storage import (
    expecting_shape,
    home,
    read_document,
    set_code,
    set_path,
    write_document,
)
from draftbot.core.messages import Action

log = logging.getLogger(__name__)

KIND = "grades"
VERSION = 1
Grades = dict[str, float]

_LETTERS = {"S": 5.5, "A": 4.5, "B": 3.5, "C": 2.5, "D": 1.5, "E": 1.0, "F": 0.5}
_LETTER = re.compile(r"([SA-F]) ?([+-]?)")
_OUT_OF = re.compile(r" ?(?:/|OUT OF) ?(?:5|10|100)$")
_GRADE_COLUMN = re.compile("grade|rating|score|tier|stars|limited")
_NOT_GRADE_COLUMN = re.compile(
    r"^(?:|#|no|id|set|cmc|mv|count|qty|quantity)$|mana|cost|rarity|colou?r|type|power|toughness"
    r"|number|price|votes"
)
_LOWER_IS_BETTER = re.compile("^(?:tier|rank|ranking|pick_order)$")


def grades_path(code: str) -> Path:
    return set_path(home() / "grades", set_code(code), ".json")


def grades_for(code: str) -> Grades:
    """The set's stored grades by card name; empty if there are none."""
    return first_readable([grades_path(code)], _read_stored) or {}


def _read_stored(path: Path) -> Grades:
    with expecting_shape(path, KIND):
        cards = read_document(path, KIND, VERSION)["cards"]
        return {name: float(grade) for name, grade in cards.items()}


def remember_grades(code: str, grades: Mapping[str, float], source: str) -> None:
    body = {"set": set_code(code), "source": source, "cards": dict(sorted(grades.items()))}
    write_document(grades_path(code), KIND, VERSION, body)


def in_catalog(grades: Mapping[str, float], catalog: Catalog, source: str) -> Grades:
    cards = {name: catalog.get(name) for name in grades}
    if not any(cards.values()):
        raise FormatError(f"{source}: grades no card of {catalog.code}. Check the set.")
    if others := [name for name, card in cards.items() if card is None]:
        log.warning(
            "%s: left out %d cards that are not in %s (%s).",
            *(source, len(others), catalog.code, some_of(others)),
        )
    return {card.name: grades[name] for name, card in cards.items() if card}


def grade_value(text: str) -> float | None:
    """A number as it is, a letter on the scale of 0 to 5, and `1.5 // 3.0` as the mean of the two."""
    text = re.sub("[−–]", "-", text[:40].upper()).strip(" *")
    text = _OUT_OF.sub("", text) if "//" not in text else text
    values = [_single_value(part.strip()) for part in re.split(r"/+|(?<=\d) ?- ?| TO | - ", text)]
    known = [value for value in values if value is not None]
    return round(fmean(known), 4) if len(known) == len(values) <= 2 else None


def _single_value(text: str) -> float | None:
    if letter := _LETTER.fullmatch(text):
        return _LETTERS[letter[1]] + {"+": 1 / 3, "-": -1 / 3, "": 0}[letter[2]]
    return number_in(text)


def parse_grades(text: str, source: str, column: str = "") -> Grades:
    """Rows without a readable grade are reported. A card graded twice keeps its first grade."""
    sheets: Iterable[Sheet]
    if text.lstrip().startswith("<"):
        from draftbot.cards.grade_pages import sheets_in  # noqa: PLC0415 (start-up time)

        sheets = sheets_in(text, source)
    else:
        sheet = find_sheet(text, source, lambda header: len(header) > 1 and has_name_column(header))
        sheets = [sheet] if sheet else []
    grades: Grades = {}
    ungraded: list[str] = []
    titles: dict[str, None] = {}
    for header, unread in sheets:
        rows = list(unread)
        titles |= dict.fromkeys(header)
        if not (chosen := _grade_column(header, rows, column_key(column), source)):
            continue
        for row in rows:
            name, written = row.first(*NAME_COLUMNS), row.first(chosen)
            if (value := grade_value(written)) is None or not 0 < len(name) <= LONGEST_NAME:
                ungraded.append(f'{row.place.removeprefix(source).strip()}: "{written[:20]}"')
                continue
            counts_down = _LOWER_IS_BETTER.match(chosen) and written[0].isdecimal()
            value = -value if counts_down else value
            if grades.setdefault(name, value) != value:
                log.warning('%s: "%s" is graded again; keeping the first.', row.place, name)
    if not grades:
        wanted = f'column "{column}"' if column else "column of grades such as 3.5 or B+"
        found = f" Its columns: {', '.join(filter(None, titles))[:200]}." if titles else ""
        raise FormatError(f'{source}: has no table with a "Name" column and a {wanted}.{found}')
    if ungraded:
        log.warning(
            "%s: skipped %d rows without a name or a readable grade (%s).",
            *(source, len(ungraded), some_of(ungraded)),
        )
    return grades


def _grade_column(header: Sequence[str], rows: Sequence[Row], asked: str, source: str) -> str:
    if asked:
        return asked if asked in header else ""
    candidates = [
        title
        for title in dict.fromkeys(header)
        if title not in NAME_COLUMNS
        and (_GRADE_COLUMN.search(title) or not _NOT_GRADE_COLUMN.search(title))
        and (cells := [cell for row in rows if (cell := row.first(title))])
        and sum(grade_value(cell) is not None for cell in cells) >= len(cells) / 2
    ]
    candidates = [title for title in candidates if _GRADE_COLUMN.search(title)] or candidates
    if len(candidates) > 1:
        raise FormatError(
            f"{source}: the columns {', '.join(candidates)} could each hold the grades.",
            Action.GIVE("column"),
        )
    return candidates[0] if candidates else ""
