"""The JSON of a pool at sealeddeck.tech. Its text export is Arena's."""

from collections.abc import Iterator
from typing import Any

from draftbot.cards.lists.boards import Board
from draftbot.cards.lists.entries import Entry, checked_entry
from draftbot.cards.lists.json_decks import is_object_with, read_json

# A card that its owner has hidden from view is still in the pool.
_ZONES = {"deck": Board.MAIN, "sideboard": Board.SIDE, "hidden": Board.SIDE}


def recognises(text: str) -> bool:
    return is_object_with(text, r'"(?:deck|sideboard|hidden)"\s*:\s*\[\s*\{', '"count"')


def read(text: str, source: str) -> list[Entry]:
    def entries(pool: Any) -> Iterator[Entry]:
        for zone, board in _ZONES.items():
            for card in pool.get(zone) or ():
                yield checked_entry(card["name"].strip(), card["count"], f"{source} {zone}", board)

    return read_json(text, source, entries)
