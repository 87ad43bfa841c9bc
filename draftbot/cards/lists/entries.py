"""The lines of a list of cards, before their names are looked up."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from draftbot.cards.card import Card
from draftbot.errors import FormatError
from draftbot.files.spreadsheets import whole_number_in

Cards = Iterable[str | int | Card] | Mapping[str, int]
"""Names or Arena ids, one for each copy, or `{name: count}`."""

MOST_COPIES = 250
LONGEST_NAME = 200
HOW_TO_SEPARATE = 'Separate names with ";" or by lines, since names contain commas.'


MAIN, SIDE, LEFT_OUT, ABOUT = "main", "side", "left out", "about"
BOARDS = {
    **dict.fromkeys(("deck", "main", "maindeck", "main deck", "mainboard", "commander"), MAIN),
    **dict.fromkeys(("pool", "pack", "picks"), MAIN),
    **dict.fromkeys(("sideboard", "side", "sb", "companion"), SIDE),
    **dict.fromkeys(("maybeboard", "maybe", "considering", "tokens"), LEFT_OUT),
    "about": ABOUT,
}


COUNT_FIRST = re.compile(r"(?P<copies>-?\d{1,9})(?: ?[x×])? (?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(?P<name>.+) [x×] ?(?P<copies>\d{1,9})", re.IGNORECASE)
_PRINTING = re.compile(
    r"^\[\w{2,6}(?::\w+)?\] (?=\w)"
    r"|(?: <[^<>]*>)?(?: (?:\(\w{2,6}\)|\[\w{2,6}(?::\w+)?\])(?: [\w★-]+)?|\|\w{2,6}(?:\|\w+)?)?"
    r"(?: \*\w\*| \([FE]\))?(?: \[[^\[\]]*\])?(?: \^[^^]*\^| #!?[A-Za-z][^#^]*)*$"
)
"""The set, number, finish, category and tags that deck sites write around a name."""


class Entry(NamedTuple):
    name: str
    copies: int = 1
    place: str = ""
    """Where it was written, for messages."""
    in_sideboard: bool = False
    may_be_title: bool = False
    """It stands at the top of a list and looks like a title; it is one unless it names a card."""
    set_code: str = ""
    """The set, where the log that it is from names one."""
    is_logged: bool = False


def main_deck(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.in_sideboard]


def some_of(names: Iterable[str], most: int = 5) -> str:
    """The first few, for a message."""
    shown = [f"Arena id {name}" if name.isdecimal() else name for name in dict.fromkeys(names)]
    return "; ".join([*shown[:most], "..."] if len(shown) > most else shown)


def entries_of(cards: object, place: str = "") -> list[Entry]:
    """Check and flatten what a program passed as `Cards`."""
    if isinstance(cards, str):
        return typed_entries(cards, place)
    if isinstance(cards, Mapping):
        counted = list(cards.items())
    elif isinstance(cards, Iterable) and not isinstance(cards, bytes):
        counted = [(card, 1) for card in cards]
    else:
        raise FormatError(f"{place}: give a list of card names, or {{name: count}}.")
    entries = []
    for card, copies in counted:
        name = card.name if isinstance(card, Card) else card
        if isinstance(name, bool) or not (isinstance(name, str) or hasattr(name, "__index__")):
            raise FormatError(f"{place}: {str(name)[:60]} is not a card name or Arena id.")
        entries.append(checked_entry(str(name), copies, place))
    return entries


def checked_entry(name: str, copies: object, place: str) -> Entry:
    start = f"{place}: " if place else ""
    if len(name) > LONGEST_NAME:
        problem = f'{start}"{name[:40]}..." is longer than {LONGEST_NAME} characters.'
        raise FormatError(f"{problem} {HOW_TO_SEPARATE}" if "," in name else problem)
    count = copies if type(copies) is int and copies >= 0 else whole_number_in(str(copies))
    if count is None or count > MOST_COPIES:
        raise FormatError(
            f'{start}"{name}" has count {str(copies)[:20] or "none"}; '
            f"use a whole number from 0 to {MOST_COPIES}."
        )
    return Entry(name, count, place)


def typed_entries(text: str, place: str = "") -> list[Entry]:
    """Names separated by `;` or by lines, since names contain commas."""
    return [_entry(item, place) for item in re.split("[;\n]", text) if item.strip()]


def _entry(text: str, place: str) -> Entry:
    text = " ".join(text[: 10 * LONGEST_NAME].split())
    if counted := COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text):
        return checked_entry(_PRINTING.sub("", counted["name"]), counted["copies"], place)
    return checked_entry(_PRINTING.sub("", text), 1, place)
