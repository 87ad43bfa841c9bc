"""From the entries of a list to the cards of a set."""

import logging
from collections.abc import Iterable

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists.entries import HOW_TO_SEPARATE, Entry, some_of
from draftbot.cards.store import MIXED, CatalogStore, bundled_sets_with
from draftbot.errors import AmbiguousCardError, DraftbotError, UnknownCardError
from draftbot.files.storage import is_set_code

log = logging.getLogger(__name__)

_MOST_UNKNOWN_TO_KNOWN = 0.25


def resolve(entries: Iterable[Entry], catalog: Catalog) -> list[Card]:
    """A card for each copy, in the order written.

    Nobody can correct a log, so a few unknown cards in one are reported and left out.
    """
    cards: list[Card] = []
    unknown: list[Entry] = []
    for entry in entries:
        if entry.is_logged:
            card = _logged_card(entry.name, catalog)
            cards += [card] if card else []
            unknown += [] if card else [entry]
            continue
        try:
            cards += [catalog.find(entry.name)] * entry.copies
        except (UnknownCardError, AmbiguousCardError) as error:
            if entry.may_be_title and not cards and not catalog.resembles(entry.name):
                note_title(entry)
                continue
            problem = _explained(error, entry.name, catalog)
            raise type(error)(f"{entry.place}: {problem}" if entry.place else problem) from None
    if unknown:
        problem = (
            f"{unknown[0].place}: {len(unknown)} of {len(unknown) + len(cards)} cards are not in "
            f"{catalog.code} ({some_of(entry.name for entry in unknown)})"
        )
        if len(unknown) > _MOST_UNKNOWN_TO_KNOWN * len(cards):
            raise UnknownCardError(f"{problem}. {how_to_add(unknown[0].set_code)}")
        log.warning("%s and are left out.", problem)
    return cards


def _explained(error: DraftbotError, name: str, catalog: Catalog) -> str:
    if isinstance(error, UnknownCardError):
        if sum(bool(catalog.get(part)) for part in name.split(",")) > 1:
            return f'"{name}" is several cards. {HOW_TO_SEPARATE}'
        if others := [code for code in bundled_sets_with(name) if code != catalog.code]:
            return f"{error} That is a card of {', '.join(others)}; --set chooses the set."
    return str(error)


def how_to_add(logged: str = "") -> str:
    """What to do about a log's unknown cards. `logged` is the set code that the log gives."""
    parts = [part for part in logged.split(MIXED) if is_set_code(part)]
    store = CatalogStore()
    if lacking := [part for part in parts if not store.get(part)]:
        fetches = " and ".join(f"`draftbot fetch {part}`" for part in lacking)
        return f"The log is of {logged}: run {fetches}, or give --cards for each set."
    return (
        "Give --set or --cards, or run `draftbot fetch SET` or, for a cube, "
        "`draftbot fetch NAME --list FILE`."
    )


def _logged_card(name: str, catalog: Catalog) -> Card | None:
    """Arena shows a basic land or a reprint under the id of any printing."""
    card = catalog.get(name)
    if card is None and name.isdecimal() and (elsewhere := CatalogStore().card(name)):
        return catalog.get(elsewhere.name)
    return card


def note_title(entry: Entry) -> None:
    log.warning('%s: "%s" is no card, so it is taken for a title.', entry.place, entry.name)
