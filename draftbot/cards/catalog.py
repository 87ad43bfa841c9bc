"""A set's cards, found by any spelling of their names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from functools import cached_property
from itertools import combinations

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.cards.names import SHORTEST_PART, name_key, other_names, without_rebalance_prefix
from draftbot.cards.set_names import set_name
from draftbot.core.errors import AmbiguousCardError, UnknownCardError

USUAL_PACK_SIZE = 14
_SHORTEST_MISTYPED = 4
_LIKE_A_NAME, _LIKE_A_PART = 74, 80
_MOST_SUGGESTED, _MOST_LISTED = 3, 8


class Fit(IntEnum):
    """How a text fits a name. The higher, the surer."""

    NONE = 0
    INSIDE_A_WORD = 1
    START_OF_A_WORD = 2
    FIRST_WORDS = 3
    WHOLE = 4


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
        """Like `with_cards`, but keeps known ids, numbers and text. A bare name hides no data."""
        newer = []
        for card in cards:
            if (older := self._by_key.get(name_key(card.name))) is None:
                newer.append(card)
            elif card.features:
                ids = tuple(sorted({*card.arena_ids, *older.arena_ids}))
                printings = tuple(sorted({*card.printings, *older.printings}))
                oracle_id = card.oracle_id or older.oracle_id
                faces = card.faces if card.text or not older.text else older.faces
                both = replace(
                    card, faces=faces, arena_ids=ids, printings=printings, oracle_id=oracle_id
                )
                both = replace(both, picture=card.picture or older.picture)
                newer.append(replace(both, arena_name=card.arena_name or older.arena_name))
        return self.with_cards(newer)

    @cached_property
    def _by_other_key(self) -> dict[str, list[Card]]:
        found: dict[str, list[Card]] = {}
        for card in self.cards:
            for key in {*map(name_key, other_names(card)), *map(str, card.arena_ids)}:
                found.setdefault(key, []).append(card)
        return found

    @cached_property
    def arena_names(self) -> dict[str, str]:
        """Of the cards that Arena shows by another name."""
        return {card.name: card.arena_name for card in self.cards if card.arena_name}

    @cached_property
    def _titles(self) -> list[tuple[str, str, Card]]:
        """Each name of which a part may be typed, with its key and its card."""
        return [(card.name, key, card) for key, card in self._by_key.items()] + [
            (card.arena_name, name_key(card.arena_name), card)
            for card in self.cards
            if card.arena_name
        ]

    @cached_property
    def bare_names(self) -> list[str]:
        """Of the cards of which nothing else is known."""
        return [card.name for card in self.cards if not (card.features or card.is_basic_land)]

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

    def by_exact_names(self, names: Iterable[str]) -> list[Card] | None:
        """None unless each is spelled just as its card is, as a program spells them."""
        try:
            return [self._by_name[name] for name in names]
        except KeyError:
            return None

    def own(self, name: str) -> Card | None:
        """Like `get`, but not by a later face, whose name may be that of a card in its own right."""
        card = self.get(name)
        return (
            None if card and name_key(name) in (name_key(f.name) for f in card.faces[1:]) else card
        )

    def fitting(self, text: str) -> tuple[Fit, list[Card]]:
        """The surest way in which it fits any names, and their cards."""
        if cards := self._matches(text):
            return Fit.WHOLE, cards
        if len(key := name_key(text)) < SHORTEST_PART:
            return Fit.NONE, []
        holding = {name: card for name, full_key, card in self._titles if key in full_key}
        # A player types what Arena shows, so a paper name behind that must not make it ambiguous.
        shown = {name: card for name, card in holding.items() if card.arena_name in ("", name)}
        fit, cards = _fitting(text, shown)
        return (fit, cards) if cards or len(shown) == len(holding) else _fitting(text, holding)

    def find(self, name: str, least: Fit = Fit.FIRST_WORDS) -> Card:
        """Raises UnknownCardError with the nearest names, or AmbiguousCardError with the candidates."""
        fit, matches = self.fitting(name)
        matches = matches if fit >= least else []
        if len(matches) == 1:
            return matches[0]
        if matches:
            listed = quoted([card.name for card in matches])
            raise AmbiguousCardError(f'"{name}" could be {listed}. Give more of the name.')
        if name.strip().isdecimal():
            raise UnknownCardError(
                f"no card with Arena id {name.strip()} in {set_name(self.code)}."
            )
        raise UnknownCardError(
            f'no card "{name}" in {set_name(self.code)}. {self._suggestion(name)}'
        )

    def printed_as(self, printing: str) -> Card | None:
        """The card of this set code and collector number, such as `SOS 72`."""
        return self._by_printing.get(printing)

    @cached_property
    def _by_printing(self) -> dict[str, Card]:
        return {printing: card for card in self.cards for printing in card.printings}

    def near(self, text: str) -> list[str]:
        """The names of which this could be a part or a mistyping, nearest first."""
        from rapidfuzz import fuzz, utils  # noqa: PLC0415 (start-up time)

        key, scores = name_key(text[:200]), {}
        words = set(utils.default_process(text[:200]).split())
        for name, full_key, _ in self._titles:
            whole = max(
                fuzz.ratio(key, full_key, score_cutoff=_LIKE_A_NAME),
                fuzz.token_sort_ratio(
                    text[:200], name, processor=utils.default_process, score_cutoff=90
                ),
            )
            part = 0.0
            if len(key) >= _SHORTEST_MISTYPED:
                runs = _word_runs(name)
                part = max(fuzz.ratio(key, run, score_cutoff=_LIKE_A_PART) for run in runs)
                part = max(part, _LIKE_A_PART) if key in full_key else part
            # As in a title and a surname.
            if len(words) > 1 and words <= set(utils.default_process(name).split()):
                part = 100
            if whole or part:
                scores[name] = max(whole, part)
        best = max(scores.values(), default=0)
        return sorted((n for n in scores if scores[n] >= best - 5), key=lambda n: -scores[n])

    def _suggestion(self, name: str) -> str:
        near = self.near(name)[:_MOST_SUGGESTED]
        return f"Did you mean {quoted(near)}?" if near else "No name is like it."


def with_basic_lands(catalog: Catalog) -> Catalog:
    return catalog.with_cards(
        card for card in map(Card.basic_land, COLORS) if not catalog.get(card.name)
    )


def _fitting(text: str, named: dict[str, Card]) -> tuple[Fit, list[Card]]:
    key = name_key(text)
    if cards := [card for name, card in named.items() if key in _first_words(name)]:
        return Fit.FIRST_WORDS, cards
    # Keys have no spaces, so one may also fit where two words meet, which means nothing.
    starting = [name for name in named if any(run.startswith(key) for run in _word_runs(name))]
    cards = [named[n] for n in named if n in starting or _spaced_key(text) in _spaced_key(n)]
    return Fit.START_OF_A_WORD if starting else Fit.INSIDE_A_WORD if cards else Fit.NONE, cards


def _first_words(name: str) -> list[str]:
    return [name_key(name[: gap.start()]) for gap in re.finditer(" |'s", name)]


def _spaced_key(text: str) -> str:
    return " ".join(map(name_key, text.split()))


def _word_runs(name: str) -> list[str]:
    """The key of each run of neighbouring words."""
    words = [name_key(word) for word in re.split(r"[ /-]+", name)]
    spans = combinations(range(len(words) + 1), 2)
    return ["".join(words[start:end]) for start, end in spans]


def quoted(names: list[str]) -> str:
    *others, last = (f'"{name}"' for name in names[:_MOST_LISTED])
    if len(names) > _MOST_LISTED:
        others, last = [*others, last], f"{len(names) - _MOST_LISTED} more"
    return f"{', '.join(others)} or {last}" if others else last
