"""The JSON of a deck at Archidekt."""

from collections.abc import Iterator
from typing import Any

from draftbot.cards.lists.entries import Entry, checked_entry
from draftbot.cards.lists.formats.archidekt import board_of
from draftbot.cards.lists.json_decks import is_object_with, read_json


def recognises(text: str) -> bool:
    return is_object_with(text, '"oracleCard"')


def read(text: str, source: str) -> list[Entry]:
    def entries(deck: Any) -> Iterator[Entry]:
        outside = {
            category["name"]: f"{category['name']}{{noDeck}}"
            for category in deck.get("categories") or ()
            if not category.get("includedInDeck", True)
        }
        for number, held in enumerate(deck["cards"], 1):
            place = f"{source} card {number}"
            categories = [outside.get(name, name) for name in held.get("categories") or ()]
            name = held["card"]["oracleCard"]["name"].strip()
            yield checked_entry(name, held["quantity"], place, board_of(categories, place))

    return read_json(text, source, entries)
