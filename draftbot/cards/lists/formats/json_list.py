"""JSON: a list of names, `{name: count}`, or what `build --json` and `draft --json` print."""

import re

from draftbot.cards.lists.entries import Entry, entries_of
from draftbot.errors import FormatError
from draftbot.files.text import parse_json


def recognises(text: str) -> bool:
    return bool(re.match(r'\s*[\[{]\s*["\d\]}]', text))


def read(text: str, source: str) -> list[Entry]:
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
