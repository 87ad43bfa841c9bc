"""JSON: a list of names, `{name: count}`, or what `build --json` and `draft --json` print."""

import re
from typing import Any

from draftbot.cards.lists.boards import Board
from draftbot.cards.lists.entries import Entry, given_entries
from draftbot.cards.lists.json_decks import read_json


def recognises(text: str) -> bool:
    return bool(re.match(r'\s*[\[{]\s*["\d\]}]', text))


def read(text: str, source: str) -> list[Entry]:
    def entries(document: Any) -> list[Entry]:
        if not isinstance(document, dict) or not document.keys() & {"deck", "pool", "pack"}:
            return given_entries(document, source)
        if "pool" in document or "deck" not in document:
            return given_entries(document.get("pool", document.get("pack")), source)
        spare = given_entries(document.get("sideboard") or [], source)
        return given_entries(document["deck"], source) + [
            e._replace(board=Board.SIDE) for e in spare
        ]

    return read_json(text, source, entries)
