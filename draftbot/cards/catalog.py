"""A set's cards, found by any spelling of their names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.cards.names import name_key, other_names, without_rebalance_prefix
from draftbot.errors import AmbiguousCardError, UnknownCardError

USUAL_PACK_SIZE = 14
_SHORTEST_ABBREVIATION = 3
_LEAST_LIKENESS = 60


class Catalog:
    """The cards of one set. Where two share a name, the later one stays."""

    def __init__(self, code: str, cards: Iterable[Card], pack_size: int = USUAL_PACK_SIZE) -> None:
        self.code = code
        self.pack_size = pack_size
        self._by_key = {name_key(card.name): card for card in cards}
        self.cards = tuple(sorted(self._by_key.values(), key=lambda card: card.name))
        self._by_name = {card.name: card for card in self.cards}

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def with_cards(self, cards: Iterable[Card]) -> "Catalog":
        return Catalog(self.code, [*self.cards, *cards], self.pack_size)

    def overlaid_with(self, cards: Iterable[Card]) -> "Catalog":
        """Like `with_cards`, but keeps known ids and numbers, and a bare name hides no card's data."""
        newer = []
        for card in cards:
            if (older := self._by_key.get(name_key(card.name))) is None:
                newer.append(card)
            elif card.features:
                ids = tuple(sorted({*card.arena_ids, *older.arena_ids}))
                printings = tuple(sorted({*card.printings, *older.printings}))
                is_same = (ids, printings) == (card.arena_ids, card.printings)
                newer.append(card if is_same else replace(card, arena_ids=ids, printings=printings))
        return self.with_cards(newer)

    @cached_property
    def _by_other_key(self) -> dict[str, list[Card]]:
        found: dict[str, list[Card]] = {}
        for card in self.cards:
            for key in {*map(name_key, other_names(card)), *map(str, card.arena_ids)}:
                found.setdefault(key, []).append(card)
        return found

    def keys(self) -> list[str]:
        """Every name key and Arena id that means a card here."""
        return sorted({*self._by_key, *self._by_other_key})

    def _matches(self, name: str) -> list[Card]:
        if name in self._by_name:
            return [self._by_name[name]]
        for spelling in (name, without_rebalance_prefix(name)):
            key = name_key(spelling)
            if key in self._by_key:
                return [self._by_key[key]]
            if key in self._by_other_key:
                return self._by_other_key[key]
        if "?" in name:
            # Some dumps write a question mark for a letter outside ASCII.
            pattern = re.compile(".".join(name_key(part) for part in name.split("?")))
            return [card for key, card in self._by_key.items() if pattern.fullmatch(key)]
        return []

    def get(self, name: str) -> Card | None:
        """The one card with this full name, face name or Arena id, if there is one."""
        matches = self._matches(name)
        return matches[0] if len(matches) == 1 else None

    def find(self, name: str) -> Card:
        """Like `get`, and also takes the first whole words of a name, such as a legend's.

        Raises UnknownCardError with the nearest names, or AmbiguousCardError with the candidates.
        """
        matches = self._matches(name) or self._starting_with(name)
        if len(matches) == 1:
            return matches[0]
        if matches:
            listed = _quoted([card.name for card in matches])
            raise AmbiguousCardError(f'"{name}" could be {listed}. Give the full name.')
        if name.strip().isdecimal():
            raise UnknownCardError(f"no card with Arena id {name.strip()} in {self.code}.")
        raise UnknownCardError(f'no card "{name}" in {self.code}. {self._suggestion(name)}')

    def resembles(self, name: str) -> bool:
        """Whether this could be a card's name mistyped or cut short."""
        from rapidfuzz import fuzz, process

        near = process.extractOne(name_key(name), self.keys(), scorer=fuzz.ratio, score_cutoff=80)
        return bool(near or self._starting_with(name))

    def _starting_with(self, name: str) -> list[Card]:
        key = name_key(name)
        if len(key) < _SHORTEST_ABBREVIATION:
            return []
        return [
            card
            for full_key, card in self._by_key.items()
            if full_key.startswith(key)
            and any(
                name_key(card.name[: gap.start()]) == key for gap in re.finditer(" |'s", card.name)
            )
        ]

    def _suggestion(self, name: str) -> str:
        from rapidfuzz import fuzz, process, utils

        names = [card.name for card in self.cards]
        nearest = process.extract(
            name[:200], names, scorer=fuzz.WRatio, processor=utils.default_process, limit=3
        )
        close = [
            key for key, score, _ in nearest if score >= max(nearest[0][1] - 5, _LEAST_LIKENESS)
        ]
        return f"Did you mean {_quoted(close)}?" if close else "No name is like it."


def with_basic_lands(catalog: Catalog) -> Catalog:
    return catalog.with_cards(
        card for card in map(Card.basic_land, COLORS) if not catalog.get(card.name)
    )


def _quoted(names: list[str]) -> str:
    *others, last = (f'"{name}"' for name in names)
    return f"{', '.join(others)} or {last}" if others else last
