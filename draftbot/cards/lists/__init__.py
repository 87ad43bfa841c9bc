"""Packs, pools and decks as people type or export them."""

from draftbot.cards.lists.entries import (
    HOW_TO_SEPARATE,
    LONGEST_NAME,
    Cards,
    Entry,
    main_deck,
    some_of,
    typed_entries,
)
from draftbot.cards.lists.formats import entries_of, parse_list
from draftbot.cards.lists.resolving import how_to_add, note_title, resolve, resolve_all

__all__ = [
    "HOW_TO_SEPARATE",
    "LONGEST_NAME",
    "Cards",
    "Entry",
    "entries_of",
    "how_to_add",
    "main_deck",
    "note_title",
    "parse_list",
    "resolve",
    "resolve_all",
    "some_of",
    "typed_entries",
]
