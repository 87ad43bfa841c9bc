"""The formats of card lists. To add one, write its module and name it in `FORMATS`."""

import logging
import re
from collections.abc import Iterable
from importlib import import_module
from itertools import islice
from typing import Protocol

from draftbot.cards.lists.boards import Board
from draftbot.cards.lists.entries import Entry, given_entries, some_of
from draftbot.core.errors import FormatError

log = logging.getLogger(__name__)

MOST_ENTRIES = 20_000

_FENCE_OR_SEPARATOR = re.compile(r"(?<![^\r\n])(?:```\w*[ \t]*|sep=.)(?![^\r\n])")
_OPENING_COMMENTS = re.compile(r'\A(?:\s*+(?:#|//)[^\n]*+\n)++(?=\s*(?:<|\{|\[\s*"))')

FORMATS = (
    "cockatrice",
    "mtgo_dek",
    "forge",
    "draftmancer",
    "sealeddeck",
    "moxfield",
    "archidekt_json",
    "json_list",
    "xmage",
    "spreadsheet",
    "headless_sheet",
    "archidekt",
    "text",
)
"""Tried in this order, and imported only then, so that a pick of typed names loads none."""


class ListFormat(Protocol):
    def recognises(self, text: str) -> bool: ...

    def read(self, text: str, source: str) -> Iterable[Entry]: ...


def parse_list(text: str, source: str) -> list[Entry]:
    """The cards of the pool. The format is told from the content. Raises FormatError."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FormatError(f"{source} line {line}: not a text file; give a list of cards.")
    text = unfenced(text)
    readers: Iterable[ListFormat] = (import_module(f"{__name__}.{name}") for name in FORMATS)
    reader = next(reader for reader in readers if reader.recognises(text))
    entries = list(islice(reader.read(text, source), MOST_ENTRIES + 1))
    if len(entries) > MOST_ENTRIES:
        raise FormatError(f"{source}: has over {MOST_ENTRIES:,} lines; not a list of cards.")
    return in_the_pool(entries, source)


def entries_of(cards: object, place: str = "") -> list[Entry]:
    """What was given as `Cards`. Text that is more than a line of names is read as a file would be."""
    if isinstance(cards, str) and re.search(r"\A[\[{<]|[\r\n]", cards.strip()):
        return parse_list(cards, place or "the list")
    return given_entries(cards, place)


def unfenced(text: str) -> str:
    """Without a chat's code fence, Excel's `sep=` line, or comments above JSON. No line moves."""
    text = _FENCE_OR_SEPARATOR.sub("", text)
    return _OPENING_COMMENTS.sub(lambda comments: "\n" * comments[0].count("\n"), text)


def in_the_pool(entries: list[Entry], source: str) -> list[Entry]:
    """Without the maybeboard and its like, which are reported, and with a companion only once."""
    if outside := [entry for entry in entries if entry.board is Board.OUTSIDE]:
        note_left_out(outside, source, "on the maybeboard or otherwise outside the deck")
    kept = [entry for entry in entries if entry.board is not Board.OUTSIDE]
    spare = {entry.name for entry in kept if entry.board is Board.SIDE}
    return [entry for entry in kept if not (entry.board is Board.COMPANION and entry.name in spare)]


def note_left_out(entries: list[Entry], source: str, where: str) -> None:
    count, names = sum(entry.copies for entry in entries), (entry.name for entry in entries)
    cards = "1 card" if count == 1 else f"{count} cards"
    log.warning("%s: left out %s %s (%s).", source, cards, where, some_of(names))
