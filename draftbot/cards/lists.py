"""Packs, pools and decks as people type or export them."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.errors import AmbiguousCardError, FormatError, UnknownCardError
from draftbot.textfiles import decode, read_text

Cards = Iterable[str | int | Card] | Mapping[str, int]
"""Names or Arena ids, one for each copy, or `{name: count}`."""

MOST_COPIES = 250
_HEADINGS = {"deck", "main", "maindeck", "main deck", "mainboard", "sideboard", "companion",
             "commander", "pool", "pack", "about"}  # fmt: skip
_COUNTED = re.compile(r"(?:SB:\s*)?(\d{1,9})\s*[x×]?\s+(.+)", re.IGNORECASE)
_PRINTING = re.compile(r"\s+(?:\(\w{2,6}\)|\[\w{2,6}\])(?:\s+[\w★-]+)?(?:\s+\*\w\*)?$")
_NAME_COLUMNS = ("name", "card", "card name", "card_name")
_COUNT_COLUMNS = ("count", "quantity", "qty", "copies", "amount")


class Entry(NamedTuple):
    name: str
    copies: int = 1
    place: str = ""
    """Where it was written, for messages."""
    in_sideboard: bool = False


def main_deck(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.in_sideboard]


def resolve(entries: Iterable[Entry], catalog: Catalog) -> list[Card]:
    """A card for each copy, in the order written."""
    cards = []
    for entry in entries:
        try:
            cards += [catalog.find(entry.name)] * entry.copies
        except (UnknownCardError, AmbiguousCardError) as error:
            raise type(error)(f"{entry.place}: {error}" if entry.place else str(error)) from None
    return cards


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
        entries.append(_checked(str(name), copies, place))
    return entries


def _checked(name: str, copies: object, place: str) -> Entry:
    text = str(copies).strip().removesuffix(".0").removesuffix(",0")
    if not (text.isdecimal() and len(text) < 9 and int(text) <= MOST_COPIES):
        raise FormatError(
            f'{place}: "{name}" has count {text[:20]}; use a whole number from 0 to {MOST_COPIES}.'
        )
    return Entry(name, int(text), place)


def typed_entries(text: str, place: str = "") -> list[Entry]:
    """Names separated by `;`, since names contain commas."""
    return [_entry(item.strip(), place) for item in text.split(";") if item.strip()]


def _entry(text: str, place: str) -> Entry:
    text = _PRINTING.sub("", " ".join(text.split()))
    if counted := _COUNTED.fullmatch(text):
        return _checked(counted[2], counted[1], place)
    return Entry(text, 1, place)


def read_entries(argument: str, option: str) -> list[Entry]:
    """A list file, `-` for standard input, or names separated by `;`."""
    if argument == "-":
        return list(parse_list(decode(sys.stdin.buffer.read()), "standard input"))
    path = Path(argument)
    try:
        is_file = bool(argument) and path.exists()
    except (OSError, ValueError):
        is_file = False
    if is_file or re.fullmatch(r"[^;]*\.(txt|csv|dek|json|log|gz)", argument, re.IGNORECASE):
        return list(parse_list(read_text(path), argument))
    return typed_entries(argument, option)


def parse_list(text: str, source: str) -> Iterator[Entry]:
    """Reads plain and Arena lists, MTGO's `.dek`, and CSV with a name column."""
    if "\0" in text:
        raise FormatError(f"{source} line 1: not a text file; give a list of cards.")
    if text.lstrip().startswith("<"):
        yield from _dek_entries(text, source)
        return
    lines = [(f"{source} line {at}", line.strip()) for at, line in enumerate(text.splitlines(), 1)]
    lines = [
        (place, line)
        for place, line in lines
        if line.strip(',;\t" \x1a') and not line.startswith(("#", "//"))
    ]
    for at, (_, line) in enumerate(lines[:5]):
        for delimiter in ",;\t":
            header = [cell.lower() for cell in _cells(line, delimiter)]
            if any(name in header for name in _NAME_COLUMNS):
                yield from _csv_entries(lines[at + 1 :], header, delimiter)
                return
    heading = ""
    for place, line in lines:
        if (word := re.sub(r"\s*(\(\d+\))?:?$", "", line.lower())) in _HEADINGS:
            heading = word
        elif heading != "about":
            is_spare = heading in ("sideboard", "companion") or line.upper().startswith("SB:")
            for entry in typed_entries(re.sub(r"\s+#\s.*", "", line), place):
                yield entry._replace(in_sideboard=is_spare)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
    except csv.Error:
        return [line]


def _csv_entries(
    lines: list[tuple[str, str]], header: list[str], delimiter: str
) -> Iterator[Entry]:
    name_column = next(name for name in _NAME_COLUMNS if name in header)
    count_column = next((name for name in _COUNT_COLUMNS if name in header), "")
    for place, line in lines:
        cells = [line.strip('"')] if len(header) == 1 else _cells(line, delimiter)
        row = dict(zip(header, cells, strict=False))
        if not row.get(name_column) or any(cells[len(header) :]):
            raise FormatError(f"{place}: does not fit the header. Put quotes round a name's comma.")
        yield _checked(row[name_column], row.get(count_column, 1), place)


def _dek_entries(text: str, source: str) -> Iterator[Entry]:
    from xml.etree import ElementTree

    if "<!DOCTYPE" in text.upper():
        raise FormatError(f"{source} line 1: not an MTGO .dek file.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise FormatError(f"{source} line {error.position[0]}: cut off or not XML.") from error
    if root.tag != "Deck":
        raise FormatError(f"{source} line 1: not an MTGO .dek file.")
    for item in root.iter("Cards"):
        entry = _checked(item.get("Name", ""), item.get("Quantity", 1), source)
        yield entry._replace(in_sideboard=item.get("Sideboard") == "true")
