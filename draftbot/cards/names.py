"""Reducing the many spellings of a card's name to one key."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from draftbot.cards.card import Card

SHORTEST_PART = 3
"""Of a name, that can stand for it."""

_FACE_SEPARATOR = re.compile(r"\s*/+\s*")
_NOT_LETTER_OR_DIGIT = re.compile(r"[^\w/]|_")


def repair_mojibake(text: str) -> str:
    """Undo UTF-8 that was read as Latin-1 or Windows-1252; other text comes back unchanged."""
    for encoding in ("latin-1", "cp1252"):
        with suppress(UnicodeError):
            return text.encode(encoding).decode("utf-8")
    return text


def name_key(name: str) -> str:
    """Ignores case, accents, spacing, punctuation and the number of slashes between faces."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", repair_mojibake(name)).casefold().replace("æ", "ae")
    return _NOT_LETTER_OR_DIGIT.sub("", _FACE_SEPARATOR.sub("/", name.lower()))


def without_rebalance_prefix(name: str) -> str:
    return re.sub(r"(^|/\s*)[Aa]-", r"\1", name.strip())


def arena_name(card: Card) -> str:
    """Arena parts an aftermath card's halves by `///`, and a split card's or a room's by `//`."""
    name = card.arena_name or card.name
    is_aftermath = card.layout == "aftermath" or "Aftermath" in card.keywords
    if is_aftermath or card.faces[-1].text.startswith("Aftermath"):
        return name.replace(" // ", " /// ")
    return name


def other_names(card: Card) -> Iterator[str]:
    """Every name besides its own by which a card may be meant."""
    yield from card.aliases
    if card.arena_name:
        yield card.arena_name
    if len(card.faces) > 1:
        yield " // ".join(face.name for face in card.faces)
        yield from (face.name for face in card.faces)
