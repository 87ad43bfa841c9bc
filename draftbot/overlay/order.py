"""The order in which Arena lays a pack out, which is not its log's."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from draftbot.arena.card_database import ArenaDatabase
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.overlay.languages import ENGLISH, LANGUAGES, sort_key, system_language


class DoubtError(DraftbotError):
    """A badge might land on the wrong card. The message is one sentence for the player."""


class LanguageDoubtError(DoubtError):
    """The player can settle it by naming Arena's language."""


class Slot(NamedTuple):
    place_in_log: int
    title: str
    """As Arena writes it on the card."""


def screen_order(arena_ids: Sequence[int], database: str, language: str | None) -> list[Slot]:
    """Raises DoubtError.

    Arena's log does not tell its language. Unless the player has, it is English or the computer's.
    """
    if not database:
        raise DoubtError("Arena's card database, which gives the order of a pack, was not found.")
    opened = ArenaDatabase(Path(database))
    try:
        languages = [language or ENGLISH]
        if not language and system_language() != ENGLISH:
            languages += {system_language()} & opened.languages()
        first, *others = (_in_language(arena_ids, opened, code) for code in languages)
    except FormatError as error:
        raise DoubtError("Arena's card database does not give the order of a pack.") from error
    if any(_places(order) != _places(first) for order in others):
        raise LanguageDoubtError("the order of this pack depends on Arena's language.")
    return first


def _places(order: Sequence[Slot]) -> list[int]:
    return [slot.place_in_log for slot in order]


def _in_language(arena_ids: Sequence[int], database: ArenaDatabase, language: str) -> list[Slot]:
    if language != ENGLISH and language not in database.languages():
        raise LanguageDoubtError(f"Arena's card database has no names in {LANGUAGES[language]}.")
    keys = database.sort_keys(arena_ids, language)
    if not keys.keys() >= set(arena_ids):
        raise DoubtError(
            "Arena's card database does not give the place of every card of this pack."
        )
    slots = [Slot(at, keys[number].title) for at, number in enumerate(arena_ids)]

    def ordered(joins_words: bool) -> list[Slot]:
        return sorted(
            slots,
            key=lambda slot: (
                keys[arena_ids[slot.place_in_log]].group,
                sort_key(slot.title, language, joins_words),
            ),
        )

    for one, other in zip(order := ordered(True), ordered(False), strict=True):
        if one != other:
            raise DoubtError(f"Arena may put either {one.title} or {other.title} first.")
    return order
