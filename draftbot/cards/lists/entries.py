"""The lines of a list of cards, before their names are looked up."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from draftbot.cards.card import Card, printing_of
from draftbot.cards.lists.boards import Board
from draftbot.core.errors import FormatError
from draftbot.core.files.spreadsheets import whole_number_in

Cards = Iterable[str | int | Card] | Mapping[str, int]
"""Names or Arena ids, one for each copy, or `{name: count}`."""

MOST_COPIES = 250
LONGEST_NAME = 200
HOW_TO_SEPARATE = 'Separate names with ";" or by lines, since names contain commas.'
_MOST_PROBLEMS = 100
_NAMES_KEPT = 4096
_LONGEST_LINE = 25 * LONGEST_NAME

COUNT_FIRST = re.compile(r"(?P<copies>-?\d{1,9})(?: ?[x×])? (?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(?P<name>.+) [x×] ?(?P<copies>\d{1,9})", re.IGNORECASE)
_COUNT_IN_BRACKETS = re.compile(
    r"(?P<name>.+) [(\[](?=[x×] ?\d{1,2}[)\]]|[1-9]\d? ?[x×][)\]])[x× ]*(?P<copies>\d+)[x× ]*[)\]]",
    re.IGNORECASE,
)
_COUNT_OR_NUMBER = re.compile(r".+ [(\[]1?\d[)\]]")
"""Copies, or a collector number. It stays in the name, to be refused, and is not lost as a mark."""
_TAGS = re.compile(r" (?:\^[^^]*\^|#(?:!|\S*[A-Za-z])).*")
_FINISH_OR_CATEGORY = re.compile(r" (?:\*\w{1,6}\*|\([FE]\)|\[(?!\w{2,6}:)[^\[\]]*\])$")
_BARE_FINISH = re.compile(r"(\(\w{2,6}\) \S{1,12}) (?:[FE]|foil|etched)$", re.IGNORECASE)
"""ManaBox's, which only its place after a set and number tells from the end of a name."""
_TREATMENT_WORD = (
    r"(?:showcase|borderless|extended|art|frame|border|retro|(?:non-?)?foil|etched|promo|prerelease"
    r"|serial(?:ized)?|anime|manga|poster|textless|stamped|japanese|jp|bundle|buy-a-box|alternate"
    r"|version|variant|the list|timeshifted|schematic|dossier)"
)
_TREATMENT = re.compile(
    rf" (?:\((?:[^()]*\b{_TREATMENT_WORD}\b[^()]*|\d{{4}}|v\.? ?\d)\)"
    rf"|- (?:\w+ ){{0,2}}{_TREATMENT_WORD})$",
    re.IGNORECASE,
)
"""As shops add it to a name. Other brackets stay, since a few names end in some."""
_PLURAL_LAND = re.compile(r"((?:snow.covered )?(?:island|swamp|mountain|forest))s", re.IGNORECASE)
_PRINTINGS = (
    re.compile(r"^\[(?P<set>\w{2,6})(?:[:#](?P<number>[^\]]{0,12}))?\] (?=\S)"),
    re.compile(r" [(\[](?P<set>\w{2,6})(?:[)\]] |:)(?P<number>[\w★†*-]{1,12})\]?$"),
    re.compile(r" \((?P<set>\w{2,6})\)(?P<number>)$"),
    re.compile(r"\+?\|(?P<set>\w{2,8})(?:\|\[(?P<number>[^\]]*)\])?(?:\|.*)?$"),
)
"""A set and number as XMage and Deckstats write them, as Arena and most sites do, and as Forge does."""
_VARIANT = re.compile(r" <[^<>]*>$")

Item = TypeVar("Item")


class Entry(NamedTuple):
    name: str
    copies: int = 1
    place: str = ""
    """Where it was written, for messages."""
    board: Board = Board.MAIN
    printing: str = ""
    """Its set and collector number, as in `Card.printings`."""
    may_be_title: bool = False
    """It stands at the top of a list and looks like a title; it is one unless it could be a card."""
    is_foreign: bool = False
    """Its list shows signs of a language other than English."""
    may_be_heading: bool = False
    """A title such as `black`, which heads a group unless it is part of a card's name."""
    written: str = ""
    """The whole text, with its counts and printings, if it has commas and may be several cards."""

    @property
    def in_sideboard(self) -> bool:
        return self.board is not Board.MAIN


def main_deck(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.in_sideboard]


def some_of(names: Iterable[str], most: int = 5) -> str:
    """The first few, for a message."""
    shown = [f"Arena id {name}" if name.isdecimal() else name for name in dict.fromkeys(names)]
    return "; ".join([*shown[:most], f"and {len(shown) - most} more"] if shown[most:] else shown)


def all_of(problems: Sequence[str]) -> str:
    """One message, so that a list can be mended in one go."""
    if len(problems) == 1:
        return problems[0]
    lines = [f"{len(problems):,} lines cannot be used:", *problems[:_MOST_PROBLEMS]]
    return "\n  ".join([*lines, "..."] if len(problems) > _MOST_PROBLEMS else lines)


def read_each(items: Iterable[Item], read: Callable[[Item], Iterable[Entry]]) -> list[Entry]:
    """Raises one FormatError for all the items that `read` refuses."""
    entries: list[Entry] = []
    problems = []
    for item in items:
        try:
            entries += read(item)
        except FormatError as error:
            problems.append(str(error))
    if problems:
        raise FormatError(all_of(problems))
    return entries


def given_entries(cards: object, place: str = "") -> list[Entry]:
    """Check and flatten names, `{name: count}`, or names separated by `;`."""
    if isinstance(cards, str):
        return typed_entries(cards, place)
    if isinstance(cards, Mapping):
        counted = list(cards.items())
    elif isinstance(cards, Iterable) and not isinstance(cards, bytes):
        counted = [(card, 1) for card in cards]
    else:
        raise FormatError(f"{place}: give a list of card names, or {{name: count}}.")
    return read_each(counted, lambda pair: [_given_entry(*pair, place)])


@lru_cache(_NAMES_KEPT)
def _one_copy(name: str, place: str) -> Entry:
    """A batch names the same few hundred cards again and again."""
    return checked_entry(name, 1, place)


def _given_entry(card: object, copies: object, place: str) -> Entry:
    if type(card) is str and type(copies) is int and copies == 1:
        return _one_copy(card, place)
    name = card.name if isinstance(card, Card) else card
    if isinstance(name, bool) or not (isinstance(name, str) or hasattr(name, "__index__")):
        raise FormatError(f"{place}: {str(name)[:60]} is not a card name or Arena id.")
    return checked_entry(str(name), copies, place)


def check_length(name: str, place: str) -> None:
    if len(name) > LONGEST_NAME:
        start = f"{place}: " if place else ""
        problem = f'{start}"{name[:40]}..." is longer than {LONGEST_NAME} characters.'
        raise FormatError(f"{problem} {HOW_TO_SEPARATE}" if "," in name else problem)


def checked_entry(
    name: str, copies: object, place: str, board: Board = Board.MAIN, printing: str = ""
) -> Entry:
    start = f"{place}: " if place else ""
    check_length(name, place)
    while treatment := _treatment_of(name):
        name = name[: treatment.start()]
    if land := _PLURAL_LAND.fullmatch(name):
        name = land[1]
    count = copies if type(copies) is int and copies >= 0 else whole_number_in(str(copies))
    if count is None or count > MOST_COPIES:
        raise FormatError(
            f'{start}"{name}" has count {str(copies)[:20] or "none"}; '
            f"use a whole number from 0 to {MOST_COPIES}."
        )
    return Entry(name, count, place, board, printing)


def typed_entries(text: str, place: str = "") -> list[Entry]:
    """Names separated by `;` or by lines. Names contain commas, so those wait for the `Matcher`."""
    items = filter(str.strip, re.split("[;\r\n]", text))
    return read_each(items, lambda item: [_typed_entry(item, place)])


def _typed_entry(text: str, place: str) -> Entry:
    if "," not in text:
        return line_entry(text, place)
    written = " ".join(text.split())
    try:
        return line_entry(text, place)._replace(written=written)
    except FormatError:
        # Too long for one name, it may still be a whole pack.
        if not max(map(len, written.split(","))) <= LONGEST_NAME < len(written) <= _LONGEST_LINE:
            raise
        return Entry(written, place=place, written=written)


def _treatment_of(name: str) -> re.Match[str] | None:
    return _TREATMENT.search(name, max(len(name) - LONGEST_NAME, 0))


def line_entry(text: str, place: str) -> Entry:
    """One card, with the count, printing, finish and tags that may stand around its name."""
    name, copies = " ".join(text[: 10 * LONGEST_NAME].split()), "1"
    counts = COUNT_FIRST, _COUNT_LAST, _COUNT_IN_BRACKETS
    if counted := next(filter(None, (pattern.fullmatch(name) for pattern in counts)), None):
        name, copies = counted["name"], counted["copies"]
    elif _COUNT_OR_NUMBER.fullmatch(name):
        return checked_entry(name, copies, place)
    name, printing = _TAGS.sub("", name), ""
    while mark := _FINISH_OR_CATEGORY.search(name) or _treatment_of(name):
        name = name[: mark.start()]
    name = _BARE_FINISH.sub(r"\1", name)
    if found := next(filter(None, (pattern.search(name) for pattern in _PRINTINGS)), None):
        name = name[: found.start()] + name[found.end() :]
        printing = printing_of(found["set"], (found["number"] or "").rstrip("★†*"))
    return checked_entry(_VARIANT.sub("", name), copies, place, printing=printing)
