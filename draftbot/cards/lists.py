"""Packs, pools and decks as people type or export them."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.store import MIXED, CatalogStore, bundled_sets_with
from draftbot.errors import AmbiguousCardError, DraftbotError, FormatError, UnknownCardError
from draftbot.files.spreadsheets import (
    DELIMITERS,
    FLAGS,
    Row,
    cells_of,
    find_sheet,
    whole_number_in,
)
from draftbot.files.storage import is_set_code
from draftbot.files.text import parse_json

log = logging.getLogger(__name__)

Cards = Iterable[str | int | Card] | Mapping[str, int]
"""Names or Arena ids, one for each copy, or `{name: count}`."""

MOST_COPIES = 250
MOST_ENTRIES = 20_000
LONGEST_NAME = 200
NAME_COLUMNS = ("name", "card", "card_name", "cardname", "cards")
HOW_TO_SEPARATE = 'Separate names with ";" or by lines, since names contain commas.'

_COUNT_COLUMNS = ("count", "quantity", "qty", "copies", "amount")
_MAIN, _SIDE, _LEFT_OUT, _ABOUT = "main", "side", "left out", "about"
_SECTIONS = {
    **dict.fromkeys(("deck", "main", "maindeck", "main deck", "mainboard", "commander"), _MAIN),
    **dict.fromkeys(("pool", "pack", "picks"), _MAIN),
    **dict.fromkeys(("sideboard", "side", "sb", "companion"), _SIDE),
    **dict.fromkeys(("maybeboard", "maybe", "considering", "tokens"), _LEFT_OUT),
    "about": _ABOUT,
}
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
_COUNT_FIRST = re.compile(r"(?P<copies>-?\d{1,9})(?: ?[x×])? (?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(?P<name>.+) [x×] ?(?P<copies>\d{1,9})", re.IGNORECASE)
_PRINTING = re.compile(
    r"^\[\w{2,6}(?::\w+)?\] (?=\w)"
    r"|(?: <[^<>]*>)?(?: (?:\(\w{2,6}\)|\[\w{2,6}(?::\w+)?\])(?: [\w★-]+)?|\|\w{2,6}(?:\|\w+)?)?"
    r"(?: \*\w\*| \([FE]\))?(?: \[[^\[\]]*\])?(?: \^[^^]*\^| #!?[A-Za-z][^#^]*)*$"
)
"""The set, number, finish, category and tags that deck sites write around a name."""
_SMALLEST_DECK = 40
_MOST_UNKNOWN_TO_KNOWN = 0.25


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


def resolve(entries: Iterable[Entry], catalog: Catalog) -> list[Card]:
    """A card for each copy, in the order written.

    Nobody can correct a log, so a few unknown cards in one are reported and left out.
    """
    cards: list[Card] = []
    unknown: list[Entry] = []
    for entry in entries:
        if entry.is_logged:
            card = _logged_card(entry.name, catalog)
            cards += [card] if card else []
            unknown += [] if card else [entry]
            continue
        try:
            cards += [catalog.find(entry.name)] * entry.copies
        except (UnknownCardError, AmbiguousCardError) as error:
            if entry.may_be_title and not cards and not catalog.resembles(entry.name):
                note_title(entry)
                continue
            problem = f"{entry.place}: " * bool(entry.place) + _explained(
                error, entry.name, catalog
            )
            raise type(error)(problem) from None
    if unknown:
        problem = (
            f"{unknown[0].place}: {len(unknown)} of {len(unknown) + len(cards)} cards are not in "
            f"{catalog.code} ({some_of(entry.name for entry in unknown)})"
        )
        if len(unknown) > _MOST_UNKNOWN_TO_KNOWN * len(cards):
            raise UnknownCardError(f"{problem}. {how_to_add(unknown[0].set_code)}")
        log.warning("%s and are left out.", problem)
    return cards


def _explained(error: DraftbotError, name: str, catalog: Catalog) -> str:
    if isinstance(error, UnknownCardError):
        if sum(bool(catalog.get(part)) for part in name.split(",")) > 1:
            return f'"{name}" is several cards. {HOW_TO_SEPARATE}'
        if others := [code for code in bundled_sets_with(name) if code != catalog.code]:
            return f"{error} That is a card of {', '.join(others)}; --set chooses the set."
    return str(error)


def how_to_add(logged: str = "") -> str:
    """What to do about a log's unknown cards. `logged` is the set code that the log gives."""
    parts = [part for part in logged.split(MIXED) if is_set_code(part)]
    store = CatalogStore()
    if lacking := [part for part in parts if not store.get(part)]:
        fetches = " and ".join(f"`draftbot fetch {part}`" for part in lacking)
        return f"The log is of {logged}: run {fetches}, or give --cards for each set."
    return (
        "Give --set or --cards, or run `draftbot fetch SET` or, for a cube, "
        "`draftbot fetch NAME --list FILE`."
    )


def _logged_card(name: str, catalog: Catalog) -> Card | None:
    """Arena shows a basic land or a reprint under the id of any printing."""
    card = catalog.get(name)
    if card is None and name.isdecimal() and (elsewhere := CatalogStore().card(name)):
        return catalog.get(elsewhere.name)
    return card


def some_of(names: Iterable[str], most: int = 5) -> str:
    """The first few, for a message."""
    shown = [f"Arena id {name}" if name.isdecimal() else name for name in dict.fromkeys(names)]
    return "; ".join(shown[:most]) + "; ..." * (len(shown) > most)


def note_title(entry: Entry) -> None:
    log.warning('%s: "%s" is no card, so it is taken for a title.', entry.place, entry.name)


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
    start = f"{place}: " if place else ""
    if len(name) > LONGEST_NAME:
        raise FormatError(
            f'{start}"{name[:40]}..." is longer than {LONGEST_NAME} characters.'
            + f" {HOW_TO_SEPARATE}" * ("," in name)
        )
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
    if counted := _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text):
        return _checked(_PRINTING.sub("", counted["name"]), counted["copies"], place)
    return _checked(_PRINTING.sub("", text), 1, place)


def parse_list(text: str, source: str) -> list[Entry]:
    """Reads plain and Arena lists, MTGO's `.dek`, CSV and JSON. Raises FormatError."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FormatError(f"{source} line {line}: not a text file; give a list of cards.")
    if max(text.count("\n"), text.count("\r"), text.count("<Cards")) > MOST_ENTRIES:
        raise FormatError(f"{source}: has over {MOST_ENTRIES:,} lines; not a list of cards.")
    if text.lstrip().startswith("<"):
        return list(_dek_entries(text, source))
    if re.match(r'\s*[\[{]\s*["\d\]}]', text):
        return _json_entries(text, source)
    if sheet := find_sheet(text, source, has_name_column):
        return [entry for row in sheet.rows if (entry := row_entry(row, sheet.header))]
    lines = [line.strip(f"{DELIMITERS} \x1a\xa0\ufeff") for line in text.splitlines()]
    return _with_unheaded_sideboard(_with_titles(list(_line_entries(lines, source))))


def has_name_column(header: list[str]) -> bool:
    return any(name in header for name in NAME_COLUMNS[:-1]) or (
        NAME_COLUMNS[-1] in header and any(name in header for name in _COUNT_COLUMNS)
    )


def row_entry(row: Row, header: list[str]) -> Entry | None:
    """None for a card on the maybeboard."""
    name = row.first(*NAME_COLUMNS)
    section = _SECTIONS.get(row.first("board", "section", "zone").lower(), _MAIN)
    if section == _LEFT_OUT or FLAGS.get(row.first("maybeboard").lower()):
        return None
    if not name:
        raise FormatError(f"{row.place}: has no card name. Add it, or delete the row.")
    is_spare = section == _SIDE or FLAGS.get(row.first("sideboard", "sideboarded").lower(), False)
    counted = any(column in header for column in _COUNT_COLUMNS)
    entry = _checked(name, row.first(*_COUNT_COLUMNS) if counted else 1, row.place)
    return entry._replace(in_sideboard=is_spare)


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
        if words in _SECTIONS:
            section = _SECTIONS[words]
        elif not line.strip('"'):
            after_gap = True
            section = _MAIN if section == _ABOUT else section
        elif not (
            line.startswith(("#", "//", "```"))
            or _GROUP_HEADING.fullmatch(words)
            or section == _LEFT_OUT
            or (section == _ABOUT and line.lower().startswith("name "))
        ):
            is_spare = section == _SIDE or line[:3].upper() == "SB:"
            text = _plain(line[3:] if line[:3].upper() == "SB:" else line)
            if not section and number <= _TITLE_LINES and re.match(r"(19|20)\d\d \S", text):
                text = text.replace(" ", ": ", 1)
            for entry in typed_entries(text, place):
                is_counted = bool(_COUNT_FIRST.match(text))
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


def _json_entries(text: str, source: str) -> list[Entry]:
    """A list of names, `{name: count}`, or what `build --json` and `draft --json` print."""
    try:
        document = parse_json(text)
    except ValueError as error:
        raise FormatError(f"{source}: {error}.") from error
    if not isinstance(document, dict) or not document.keys() & {"deck", "pool", "pack"}:
        return entries_of(document, source)
    if "pool" in document or "deck" not in document:
        return entries_of(document.get("pool", document.get("pack")), source)
    spare = entries_of(document.get("sideboard") or [], source)
    return entries_of(document["deck"], source) + [e._replace(in_sideboard=True) for e in spare]


def _dek_entries(text: str, source: str) -> Iterator[Entry]:
    from xml.etree import ElementTree

    if "<!DOCTYPE" in text.upper() or "<!ENTITY" in text.upper():
        raise FormatError(f"{source} line 1: not an MTGO .dek file.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise FormatError(f"{source} line {error.position[0]}: cut off or not XML.") from error
    if root.tag.rpartition("}")[2] != "Deck":
        raise FormatError(f"{source} line 1: not an MTGO .dek file.")
    for item in root.iterfind(".//{*}Cards"):
        entry = _checked(item.get("Name", ""), item.get("Quantity", 1), source)
        yield entry._replace(in_sideboard=FLAGS.get(item.get("Sideboard", "").lower(), False))
