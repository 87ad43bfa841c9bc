"""Lines of names and counts, as typed or as Arena and MTGO export them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from draftbot.cards.lists.entries import (
    ABOUT,
    BOARDS,
    COUNT_FIRST,
    LEFT_OUT,
    LONGEST_NAME,
    MAIN,
    SIDE,
    Entry,
    typed_entries,
)
from draftbot.errors import FormatError
from draftbot.files.spreadsheets import DELIMITERS, cells_of

_HEADING = re.compile(r"[#/\[*= -]*(.*?)[\]*= -]*(?:\(\d+\))?:?")
_GROUP_HEADING = re.compile(
    r"(?:other |noncreature )?(?:creatures?|spells|lands?|instants?|sorcery|sorceries|artifacts?"
    r"|enchantments?|planeswalkers?|white|blue|black|red|green|colou?rless|multicolou?r(?:ed)?"
    r"|pack \d|)"
)
_TITLE_LINES = 3
_TITLE_WORDS = re.compile(
    r"\b(?:draft|deck|pool|pack|pick|list|cube|sealed|card|export|report|my)|\d|:", re.IGNORECASE
)
_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)]) ")
_SMALLEST_DECK = 40


def recognises(text: str) -> bool:
    return True


def read(text: str, source: str) -> list[Entry]:
    lines = [line.strip(f"{DELIMITERS} \x1a\xa0\ufeff") for line in text.splitlines()]
    return _with_unheaded_sideboard(_with_titles(list(_line_entries(lines, source))))


class _Line(NamedTuple):
    entry: Entry
    is_counted: bool
    after_gap: bool
    under_heading: bool


def _line_entries(lines: list[str], source: str) -> Iterator[_Line]:
    section, after_gap = "", False
    for number, line in enumerate(lines, 1):
        place = f"{source} line {number}"
        if len(line) > 100 * LONGEST_NAME:
            raise FormatError(f"{place}: longer than {100 * LONGEST_NAME:,} characters.")
        heading = _HEADING.fullmatch(line[:LONGEST_NAME].lower())
        words = heading[1].strip() if heading else line
        if words in BOARDS:
            section = BOARDS[words]
        elif not line.strip('"'):
            after_gap = True
            section = MAIN if section == ABOUT else section
        elif not (
            line.startswith(("#", "//", "```"))
            or _GROUP_HEADING.fullmatch(words)
            or section == LEFT_OUT
            or (section == ABOUT and line.lower().startswith("name "))
        ):
            is_spare = section == SIDE or line[:3].upper() == "SB:"
            text = _plain(line[3:] if line[:3].upper() == "SB:" else line)
            if not section and number <= _TITLE_LINES and re.match(r"(19|20)\d\d \S", text):
                text = text.replace(" ", ": ", 1)
            for entry in typed_entries(text, place):
                is_counted = bool(COUNT_FIRST.match(text))
                yield _Line(
                    entry._replace(in_sideboard=is_spare), is_counted, after_gap, bool(section)
                )
                after_gap = False


def _plain(line: str) -> str:
    """Without a comment, a bullet, or the quotes and delimiters of a sheet that has no header."""
    line = re.split(r"\s#\s", line)[0].strip()
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    for delimiter in DELIMITERS:
        cells = [cell.strip() for cell in cells_of(line, delimiter)]
        counts = [cell for cell in cells if cell.isdecimal() and len(cell) < 4]
        if len(cells) == 2 and len(counts) == 1:
            return f"{counts[0]} {cells[cells[0] == counts[0]]}"
    return line[1:-1] if line.count('"') == 2 and line[0] == line[-1] == '"' else line


def _with_titles(lines: list[_Line]) -> list[_Line]:
    places = list(dict.fromkeys(line.entry.place for line in lines))[:-1][:_TITLE_LINES]
    for at, line in enumerate(lines):
        if line.under_heading or line.entry.place not in places:
            break
        below = lines[at + 1]
        set_apart = below.under_heading or below.is_counted or below.after_gap
        if _TITLE_WORDS.search(line.entry.name) or (set_apart and not line.is_counted):
            lines[at] = line._replace(entry=line.entry._replace(may_be_title=True))
    return lines


def _with_unheaded_sideboard(lines: list[_Line]) -> list[Entry]:
    """MTGO's text export marks the sideboard by nothing but one empty line after a whole deck."""
    entries = [line.entry for line in lines]
    gaps = [at for at in range(1, len(lines)) if lines[at].after_gap and lines[at - 1].is_counted]
    if len(gaps) != 1 or any(line.under_heading for line in lines):
        return entries
    main, spare = entries[: gaps[0]], entries[gaps[0] :]
    if sum(entry.copies for entry in main) < _SMALLEST_DECK:
        return entries
    return main + [entry._replace(in_sideboard=True) for entry in spare]
