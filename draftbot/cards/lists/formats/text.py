"""Lines of names and counts, as typed or as Arena, MTGO, Moxfield and Cockatrice export them."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from draftbot.cards.languages import DECK_HEADINGS, SIDEBOARD_HEADINGS, is_foreign
from draftbot.cards.lists.boards import Board, board_named
from draftbot.cards.lists.entries import (
    COUNT_FIRST,
    LONGEST_NAME,
    Entry,
    read_each,
    typed_entries,
)
from draftbot.cards.lists.formats import MOST_ENTRIES
from draftbot.cards.lists.titles import has_title_word
from draftbot.core.errors import FormatError
from draftbot.core.files.spreadsheets import DELIMITERS, cells_of

_HEADING = re.compile(
    r"(?:[#/]+ *\d+ |[#/\[*= -]*)(?P<words>.*?):?[\]*= -]*(?:\(\d+(?: cards?)?\)|: \d+)?[\]*:]*"
)
_GROUP = re.compile(
    r"(?:other |noncreature )?(?:creatures?|spells|lands?|instants?|sorcery|sorceries|artifacts?"
    r"|enchantments?|planeswalkers?|battles?|white|blue|black|red|green|colou?rless"
    r"|multicolou?r(?:ed)?|pack \d)"
)
_BOARDS_AND_NAMES = {
    "about",
    "commander",
    "companion",
    "outside",
    "pack",
    "planes",
    "pool",
    "schemes",
}
_SIDEBOARD_MARK = re.compile("SB: ?", re.IGNORECASE)
_THOUSANDS = re.compile(r"\d{1,3},\d{3}(?: |$)")
"""A name may open with such a number, which is no count and a comma."""
_BULLET = re.compile(r"(?:[-*•]|\d{1,3}[.)]) ")
_TITLE_LINES = 3
_LARGEST_PACK = 20
_SMALLEST_DECK = 40


def recognises(text: str) -> bool:
    return True


def read(text: str, source: str) -> list[Entry]:
    return read_lines(lines_of(text, source), source)


def lines_of(text: str, source: str) -> list[str]:
    """Without the padding of editors and spreadsheets."""
    lines = text.splitlines()
    if len(lines) > MOST_ENTRIES:
        raise FormatError(f"{source}: has over {MOST_ENTRIES:,} lines; not a list of cards.")
    return [line.replace("\xa0", " ").strip(f"{DELIMITERS} \x1a\ufeff") for line in lines]


def heading_words(line: str) -> str:
    """In lower case, without the marks and the count around a heading."""
    heading = _HEADING.fullmatch(" ".join(line[:LONGEST_NAME].lower().split()).strip('"'))
    return heading["words"].strip() if heading else line


def is_group(words: str) -> bool:
    """Whether these head a part of a board, such as its creatures."""
    return bool(_GROUP.fullmatch(words))


class _Line(NamedTuple):
    text: str
    place: str
    board: Board | None
    """None where nothing marks it."""
    after_gap: bool
    after_heading: bool
    may_be_heading: bool = False

    @property
    def is_counted(self) -> bool:
        return bool(COUNT_FIRST.match(self.text))


def read_lines(lines: list[str], source: str, boards: Mapping[int, Board] = {}) -> list[Entry]:
    """`boards` are those that a format has worked out itself, by line number."""
    cards = list(_card_lines(lines, source, boards))
    titles, unheaded = _title_count(cards), _unheaded_sideboard(cards)

    def entries_at(at: int) -> Iterator[Entry]:
        line = cards[at]
        board = Board.UNHEADED_SIDE if at >= unheaded else line.board or Board.MAIN
        text = line.text.replace(" ", ": ", 1) if at < titles and line.is_counted else line.text
        for entry in typed_entries(text, line.place):
            is_doubtful = at < titles or line.may_be_heading
            yield entry._replace(
                board=board, may_be_title=is_doubtful, may_be_heading=line.may_be_heading
            )

    entries = read_each(range(len(cards)), entries_at)
    names = (entry.name for entry in entries if not entry.may_be_title)
    headings = {line.lower() for line in lines} & {*DECK_HEADINGS, *SIDEBOARD_HEADINGS}
    if headings or any(map(is_foreign, names)):
        return [entry._replace(is_foreign=True) for entry in entries]
    return entries


def _card_lines(lines: list[str], source: str, boards: Mapping[int, Board]) -> Iterator[_Line]:
    board: Board | None = None
    after_gap = after_heading = is_about = has_groups = has_cards = False
    doubtful = _doubtful_headings(lines)
    for number, line in enumerate(lines, 1):
        place = f"{source} line {number}"
        if len(line) > 100 * LONGEST_NAME:
            raise FormatError(f"{place}: longer than {100 * LONGEST_NAME:,} characters.")
        words = heading_words(line)
        if not line.strip('"'):
            after_gap, is_about = True, False
        elif number in doubtful:
            yield _Line(line, place, board, after_gap, after_heading, may_be_heading=True)
            after_gap = after_heading = False
        elif named := board_named(words):
            board, after_heading = named, True
            is_about = has_groups = has_cards = False
        elif is_group(words):
            # Beside a board that lists its cards directly, a group is no part of that board.
            if board and after_gap and has_cards and not has_groups:
                board = Board.MAIN
            after_heading = has_groups = True
        elif words == "about":
            is_about = True
        elif words and not (
            line.startswith(("#", "//", "```")) or (is_about and words[:5] == "name ")
        ):
            is_marked = _SIDEBOARD_MARK.match(line)
            text = _plain(line[is_marked.end() :] if is_marked else line)
            if board is Board.COMPANION and has_cards:
                board = Board.MAIN
            marked = boards.get(number) or (
                Board.SIDE if is_marked and board is not Board.OUTSIDE else board
            )
            yield _Line(text, place, marked, after_gap, after_heading)
            after_gap, after_heading, has_cards = False, False, True


def _doubtful_headings(lines: list[str]) -> set[int]:
    """The numbers of the lines that could as well be part of a card's name, as `black` could.

    A program marks its headings or counts its cards, and a person who groups a list does so from
    the top, with a capital or a plural.
    """
    written = [(number, line) for number, line in enumerate(lines, 1) if line]
    bare = [
        (number, line)
        for (number, line), (_, below) in pairwise([*written, (0, "")])
        if line.isalpha() and not COUNT_FIRST.match(below)
    ]
    groups = {number: line for number, line in bare if is_group(line.lower())}
    is_grouped = (
        len(groups) > 1
        and written[0][0] in groups
        and any(line.endswith("s") or not line.islower() for line in groups.values())
    )
    return {
        number
        for number, line in bare
        if (line in _BOARDS_AND_NAMES and number != written[0][0])
        or (number in groups and not is_grouped and (line.islower() or not line.endswith("s")))
    }


def _plain(line: str) -> str:
    """Without a comment, a bullet, or the quotes and delimiters of a sheet that has no header."""
    line = re.split(r"\s#\s", line)[0].strip()
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    for delimiter in DELIMITERS:
        cells = [cell.strip() for cell in cells_of(line, delimiter)]
        counts = [cell for cell in cells if cell.isdecimal() and len(cell) < 4]
        if len(cells) == 2 and len(counts) == 1 and not _THOUSANDS.match(line):
            return f"{counts[0]} {cells[cells[0] == counts[0]]}"
    return line[1:-1] if line.count('"') == 2 and line[0] == line[-1] == '"' else line


def _title_count(lines: list[_Line]) -> int:
    """How many opening lines look like a title.

    In a pack, a name without a count is far likelier a card, even above lines that have one.
    """
    count = 0
    for at, (line, below) in enumerate(pairwise(lines[: _TITLE_LINES + 1])):
        is_dated = bool(re.match(r"(?:19|20)\d\d \S", line.text))
        if line.after_heading or ";" in line.text or (line.is_counted and not is_dated):
            break
        rest = lines[at + 1 :]
        heads_export = all(other.is_counted for other in rest) and _copies(rest) > _LARGEST_PACK
        if below.after_heading or below.after_gap or heads_export:
            return at + 1
        if count == at and has_title_word(line.text.partition(" (")[0]):
            count += 1
    return count


def _copies(lines: list[_Line]) -> int:
    counts = (COUNT_FIRST.match(line.text) for line in lines)
    return sum(int(count["copies"]) if count else 1 for count in counts)


def _unheaded_sideboard(lines: list[_Line]) -> int:
    """Where it starts. MTGO marks one by nothing but a single empty line after a whole deck."""
    gaps = [at for at in range(1, len(lines)) if lines[at].after_gap and lines[at - 1].is_counted]
    if len(gaps) != 1 or any(line.board and line.board is not Board.MAIN for line in lines):
        return len(lines)
    is_whole = _copies(lines[: gaps[0]]) >= _SMALLEST_DECK
    return gaps[0] if is_whole and not lines[gaps[0]].after_heading else len(lines)
