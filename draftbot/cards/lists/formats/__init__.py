"""The formats of card lists. To add one, write its module and name it in `FORMATS`."""

from collections.abc import Iterable
from importlib import import_module
from typing import Protocol

from draftbot.cards.lists.entries import Entry
from draftbot.errors import FormatError

MOST_ENTRIES = 20_000

FORMATS = (
    "mtgo_dek",
    "json_list",
    "spreadsheet",
    "text",
)
"""Tried in this order, and imported only then, so that a pick of typed names loads none."""


class ListFormat(Protocol):
    def recognises(self, text: str) -> bool: ...

    def read(self, text: str, source: str) -> Iterable[Entry]: ...


def parse_list(text: str, source: str) -> list[Entry]:
    """The format is told from the content. Raises FormatError."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FormatError(f"{source} line {line}: not a text file; give a list of cards.")
    if max(text.count("\n"), text.count("\r"), text.count("<Cards")) > MOST_ENTRIES:
        raise FormatError(f"{source}: has over {MOST_ENTRIES:,} lines; not a list of cards.")
    readers: Iterable[ListFormat] = (import_module(f"{__name__}.{name}") for name in FORMATS)
    return list(next(reader for reader in readers if reader.recognises(text)).read(text, source))
