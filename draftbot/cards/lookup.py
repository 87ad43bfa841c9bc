"""Finding what a set's own table lacks: in any set on hand, or in a game's database."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.names import name_key
from draftbot.cards.store import CatalogStore
from draftbot.core.errors import FormatError
from draftbot.core.files.storage import is_set_code

log = logging.getLogger(__name__)

Answer = TypeVar("Answer")

_SMALLEST_SET = 100
_LONGEST_ID = 9
_LIKE_A_NAME = 74
_SECONDS_BETWEEN_SEARCHES = 5


class Printing(NamedTuple):
    set_code: str
    """Empty unless the card is from the database."""
    card: Card


class Title(NamedTuple):
    arena_id: int
    set_code: str
    name: str


class CardDatabase(Protocol):
    """Arena's. Each method raises FormatError."""

    path: Path

    def printings(self, arena_ids: Sequence[str]) -> Mapping[str, Printing]: ...

    def cards_of(self, code: str) -> list[Card]: ...

    def titles(self) -> list[Title]: ...

    def check(self) -> None: ...


class CardLookup:
    """Remembers its answers. The database is searched for only when a card is not on hand."""

    def __init__(
        self, store: CatalogStore, find_database: Callable[[], CardDatabase | None]
    ) -> None:
        self._store, self._find_database = store, find_database
        self._database: CardDatabase | None = None
        self._next_search = 0.0
        self._printings: dict[str, Printing] = {}
        self._sets: dict[str, tuple[Card, ...]] = {}
        self._texts: dict[str, dict[str, str]] = {}
        self._ids: dict[str, int] = {}
        self._names: dict[str, list[str]] = {}

    def database(self) -> CardDatabase | None:
        """Arena renames it at each update, and may not be running yet."""
        is_gone = self._database and not self._database.path.exists()
        if is_gone or (not self._database and time.monotonic() >= self._next_search):
            self._database = self._find_database()
            self._next_search = time.monotonic() + _SECONDS_BETWEEN_SEARCHES
        return self._database

    def _ask(self, question: Callable[[CardDatabase], Answer]) -> Answer | None:
        try:
            return question(database) if (database := self.database()) else None
        except FormatError as error:
            log.warning(error.message)
            return None

    def printings(self, names: Iterable[str]) -> dict[str, Printing]:
        """For those of the names and Arena ids that are found."""
        names, found = list(names), self._printings
        for name in names:
            if name not in found and (card := self._store.card(name)):
                found[name] = Printing("", card)
        ids = {name: id for name in names if name not in found and (id := self._id_of(name))}
        if ids and (read := self._ask(lambda database: database.printings([*ids.values()]))):
            found |= {name: read[number] for name, number in ids.items() if number in read}
        return {name: found[name] for name in names if name in found}

    def _id_of(self, name: str) -> str:
        if name.isdecimal():
            return name if len(name) <= _LONGEST_ID else ""
        self.database_sets()
        return str(self._ids.get(name_key(name), ""))

    def database_sets(self) -> Mapping[str, list[str]]:
        """The names of each set that has enough cards to draft, newest set first."""
        if not self._ids and (titles := self._ask(lambda database: database.titles())):
            sets = defaultdict[str, dict[str, int]](dict)
            for number, code, name in titles:
                sets[code][name] = number
            # By the middle id, since an old set gains a few new ones with each new card style.
            codes = sorted(sets, key=lambda c: -sorted(sets[c].values())[len(sets[c]) // 2])
            self._names = {
                code: [*sets[code]]
                for code in codes
                if len(sets[code]) >= _SMALLEST_SET and is_set_code(code)
            }
            self._ids = {name_key(title.name): title.arena_id for title in sorted(titles)}
        return self._names

    def keys_with(self, part: str) -> list[str]:
        """Of the names anywhere that hold this key, those that start with it first."""
        self.database_sets()
        on_hand = (
            key for keys in self._store.keys.values() if part in keys for key in keys.split()
        )
        keys = (key for key in dict.fromkeys([*on_hand, *self._ids]) if part in key)
        return sorted(keys, key=lambda key: not key.startswith(part))

    def keys_near(self, key: str) -> list[str]:
        """Of the few names anywhere that this could be a mistyping of."""
        from rapidfuzz import fuzz, process  # noqa: PLC0415 (start-up time)

        near = process.extract(
            key, self.keys_with(""), scorer=fuzz.ratio, score_cutoff=_LIKE_A_NAME
        )
        return [known for known, _, _ in near]

    def whole_set(self, code: str) -> tuple[Card, ...]:
        """The database's cards of a set; none if it has too few of them to draft."""
        is_new = code not in self._sets and is_set_code(code)
        if is_new and (cards := self._ask(lambda database: database.cards_of(code))) is not None:
            self._sets[code] = tuple(cards) if len(cards) >= _SMALLEST_SET else ()
        return self._sets.get(code, ())

    def rules_texts(self, catalog: Catalog) -> dict[str, str]:
        """By name, from the newest table that has any, or else from the database."""
        if not self._texts.get(catalog.code):
            stored = self._store.get(catalog.code) or ()
            cards = {card.name: card for card in (*catalog, *stored)}
            if not any(card.text for card in cards.values() if not card.is_land):
                cards = self._ask(lambda database: _matching(database, catalog)) or {}
            self._texts[catalog.code] = {name: c.text for name, c in cards.items() if c.text}
        return self._texts[catalog.code]


def _matching(database: CardDatabase, catalog: Catalog) -> dict[str, Card]:
    """By name among the set's cards, and by id for bonus sheets and cubes."""
    found = {
        ours.name: card
        for card in database.cards_of(catalog.code)
        if (ours := catalog.get(card.name))
    }
    ids = {str(n): card.name for card in catalog if card.name not in found for n in card.arena_ids}
    return found | {ids[n]: printing.card for n, printing in database.printings([*ids]).items()}
