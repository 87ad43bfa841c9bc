"""Cockatrice's `.cod` files. Its zones are `main`, `side` and `tokens`."""

from typing import Any

from draftbot.cards.card import printing_of
from draftbot.cards.lists.boards import Board, board_named
from draftbot.cards.lists.entries import Entry, checked_entry, read_each
from draftbot.cards.lists.xml_decks import root_of


def recognises(text: str) -> bool:
    return text.lstrip().startswith("<") and "<cockatrice_deck" in text


def read(text: str, source: str) -> list[Entry]:
    def entries(found: tuple[Any, Any]) -> list[Entry]:
        zone, card = found
        board = board_named(zone.get("name", "")) or Board.OUTSIDE
        printing = printing_of(card.get("setShortName"), card.get("collectorNumber"))
        return [checked_entry(card.get("name", ""), card.get("number", 1), source, board, printing)]

    zones = root_of(text, source, "cockatrice_deck").iterfind("zone")
    return read_each(((zone, card) for zone in zones for card in zone.iter("card")), entries)
