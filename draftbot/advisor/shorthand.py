"""Card names as typed against the clock: any part of a name that fits only one card."""

from collections.abc import Iterable

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import Entry, resolve, some_of
from draftbot.cards.names import SHORTEST_PART, name_key
from draftbot.core.errors import AmbiguousCardError

_MOST_NAMED = 4


def in_full(text: str, catalog: Catalog) -> str:
    """The one name that contains the text, or else the text. Raises AmbiguousCardError."""
    if catalog.get(text) or len(key := name_key(text)) < SHORTEST_PART:
        return text
    holding = [card.name for card in catalog if key in name_key(card.name)]
    # Keys have no spaces, so one may also fit where two words meet.
    names = [name for name in holding if text.strip().casefold() in name.casefold()] or holding
    if len(names) > 1:
        listed = some_of(names, _MOST_NAMED)
        raise AmbiguousCardError(f'"{text}" could be {listed}. Type more of the name.')
    return names[0] if names else text


def _is_exported(entry: Entry) -> bool:
    """A program writes whole names, so one that is not the set's is no part of another."""
    return bool(entry.may_be_title or entry.printing or entry.is_foreign)


def typed_cards(entries: Iterable[Entry], catalog: Catalog) -> list[Card]:
    """Raises UnknownCardError or AmbiguousCardError."""
    return resolve(
        (
            entry if _is_exported(entry) else entry._replace(name=in_full(entry.name, catalog))
            for entry in entries
        ),
        catalog,
    )
