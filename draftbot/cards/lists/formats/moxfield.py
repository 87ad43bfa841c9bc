"""The JSON of a deck at Moxfield. Its text and CSV exports are read as any others are."""

from collections.abc import Iterator
from typing import Any

from draftbot.cards.card import printing_of
from draftbot.cards.lists.boards import Board, board_named
from draftbot.cards.lists.entries import Entry, checked_entry
from draftbot.cards.lists.json_decks import is_object_with, read_json


def recognises(text: str) -> bool:
    return is_object_with(text, r'"mainboard"\s*:\s*\{', '"quantity"')


def read(text: str, source: str) -> list[Entry]:
    def entries(deck: Any) -> Iterator[Entry]:
        for name, cards in _boards(deck).items():
            board = board_named(name) or Board.OUTSIDE
            for held in cards.values():
                card = held["card"]
                printing = printing_of(card.get("set"), card.get("cn"))
                place = f"{source} {name}"
                yield checked_entry(card["name"].strip(), held["quantity"], place, board, printing)

    return read_json(text, source, entries)


def _boards(deck: Any) -> dict[str, Any]:
    """Version 2 of its API has them at the top, beside `main`, which is the cover card."""
    if "boards" in deck:
        return {name: board["cards"] for name, board in deck["boards"].items()}
    names = ("mainboard", "commanders", "sideboard", "companions", "maybeboard")
    return {name: deck.get(name) or {} for name in names}
