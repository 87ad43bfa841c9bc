"""MTGO's `.dek` files."""

from typing import Any

from draftbot.cards.lists.boards import Board
from draftbot.cards.lists.entries import Entry, checked_entry, read_each
from draftbot.cards.lists.xml_decks import root_of
from draftbot.core.files.spreadsheets import FLAGS


def recognises(text: str) -> bool:
    return text.lstrip().startswith("<")


def read(text: str, source: str) -> list[Entry]:
    def entries(card: Any) -> list[Entry]:
        board = Board.SIDE if FLAGS.get(card.get("Sideboard", "").lower()) else Board.MAIN
        return [checked_entry(card.get("Name", ""), card.get("Quantity", 1), source, board)]

    return read_each(root_of(text, source, "Deck").iterfind(".//{*}Cards"), entries)
