"""Finding cards that a set's own table lacks: in any set on hand, or in a game's database."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from draftbot.cards.card import Card
from draftbot.cards.store import CatalogStore
from draftbot.core.errors import FormatError
from draftbot.core.files.storage import is_set_code

_SMALLEST_SET = 100
_LONGEST_ID = 9


class Printing(NamedTuple):
    set_code: str
    """Empty unless the card is from the database."""
    card: Card


class CardDatabase(Protocol):
    """Arena's. Both methods raise FormatError."""

    def printings(self, arena_ids: Sequence[str]) -> Mapping[str, Printing]: ...

    def cards_of(self, code: str) -> list[Card]: ...


class CardLookup:
    """Remembers its answers. The database is searched for only when a card is not on hand."""

    def __init__(
        self, store: CatalogStore, find_database: Callable[[], CardDatabase | None]
    ) -> None:
        self._store = store
        self._find_database = find_database
        self._printings: dict[str, Printing | None] = {}
        self._sets: dict[str, tuple[Card, ...]] = {}
        self.problem = ""
        """Why the database could not be read, if it could not."""

    def printings(self, names: Iterable[str]) -> dict[str, Printing]:
        """For those of the names and Arena ids that are found."""
        names = list(names)
        new = [name for name in dict.fromkeys(names) if name not in self._printings]
        for name in new:
            card = self._store.card(name)
            self._printings[name] = Printing("", card) if card else None
        ids = [
            name
            for name in new
            if name.isdecimal() and len(name) <= _LONGEST_ID and not self._printings[name]
        ]
        if ids and (database := self._find_database()):
            try:
                self._printings |= database.printings(ids)
            except FormatError as error:
                self.problem = str(error)
        return {name: printing for name in names if (printing := self._printings[name])}

    def whole_set(self, code: str) -> tuple[Card, ...]:
        """The database's cards of a set; none if it has too few of them to draft."""
        if code not in self._sets and is_set_code(code) and (database := self._find_database()):
            try:
                cards = database.cards_of(code)
            except FormatError as error:
                cards, self.problem = [], str(error)
            self._sets[code] = tuple(cards) if len(cards) >= _SMALLEST_SET else ()
        return self._sets.get(code, ())
