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
from draftbot.cards.lists.resolving import Matcher, find_card, note_title, resolve

__all__ = [
    "HOW_TO_SEPARATE",
    "LONGEST_NAME",
    "Cards",
    "Entry",
    "Matcher",
    "entries_of",
    "find_card",
    "main_deck",
    "note_title",
    "parse_list",
    "resolve",
    "some_of",
    "typed_entries",
]
