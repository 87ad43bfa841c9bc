"""A logged draft with its cards named, beside the advisor for its set."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from draftbot.advisor.advisor import Advisor, catalog_of
from draftbot.arena.card_database import ArenaDatabase
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import COLORS
from draftbot.cards.sources import CardFiles
from draftbot.cards.store import CatalogStore
from draftbot.datasets.logged import LoggedDraft, Names, Turn
from draftbot.errors import FormatError, UnknownSetError
from draftbot.files.storage import is_set_code, set_code
from draftbot.models.picks.inputs import PACKS
from draftbot.models.picks.model import PickModel

NO_SET = "CUSTOM"
_ADVISORS_KEPT = 24
_SMALLEST_SET = 100
_PACK_SIZES = range(10, 31)
_MOST_MISSING_PICKS = 2

Lists = tuple[list[Card], list[Card], list[list[Card]]]
"""A pack, the pool, and the packs of the picks just before."""


@dataclass(frozen=True)
class AdvisorSpec:
    """How to make an advisor. Unlike one, it can be sent to another process."""

    code: str
    model: Path | None = None
    card_files: tuple[Path, ...] = ()
    added: tuple[Card, ...] = ()
    """Cards that the set's table lacks."""
    pack_size: int | None = None
    """Where it is not the table's."""
    is_whole_set: bool = True
    """False if all that is known of the set are the cards seen."""

    def advisor(self) -> Advisor:
        if not (self.added or self.pack_size):
            return Advisor.for_set(self.code, model=self.model, cards=self.card_files)
        model = PickModel(self.model) if self.model else PickModel.for_set(self.code)
        try:
            catalog = catalog_of(self.code, self.card_files, model.folder)
        except UnknownSetError:
            if not self.added:
                raise
            catalog = Catalog(self.code, ())
        catalog = Catalog(self.code, [*catalog, *self.added], self.pack_size or catalog.pack_size)
        return Advisor(catalog, model, self.card_files)


class Choice(NamedTuple):
    """The taking of one card; a turn of pick-two has two."""

    turn: Turn
    pack: Names
    pool: Names
    seen: tuple[Names, ...]
    taken: str | None


def label_of(name: str) -> str:
    return f"Unknown card (Arena id {name})" if name.isdecimal() else name


@dataclass(frozen=True)
class Seat:
    spec: AdvisorSpec
    advisor: Advisor
    draft: LoggedDraft
    """Its cards have the catalog's names. An unknown one is as the log gave it."""
    picks_a_turn: int = 1

    @cached_property
    def choices(self) -> list[Choice]:
        """Those made, and then the one that waits, if any."""
        found: list[Choice] = []
        seen: tuple[Names, ...] = ()
        for turn, held in self.draft.with_pools():
            left, pool = list(turn.pack), held
            for card in turn.taken:
                found.append(Choice(turn, tuple(left), pool, seen, card))
                seen, pool = (*seen, tuple(left)) if card in left else (), (*pool, card)
                if card in left:
                    left.remove(card)
            if turn is self.draft.turns[-1] and left and not turn.taken:
                found += [Choice(turn, turn.pack, pool, seen, None)] * (
                    len(self.draft.stated_pool) <= len(pool)
                )
            elif not turn.taken:
                seen = ()
        return found

    @property
    def waiting(self) -> Choice | None:
        return next((last for last in self.choices[-1:] if last.taken is None), None)

    @property
    def next_place(self) -> tuple[int, int]:
        """The numbers of the pack and the pick that wait or come next, from 0."""
        if not self.draft.turns:
            return 0, 0
        last = self.draft.turns[-1]
        if self.waiting:
            return last.pack_number, last.pick_number
        size = len(last.pack) + last.pick_number * self.picks_a_turn
        size = max(size, self.advisor.catalog.pack_size * (last.pick_number < 2 or not last.pack))
        if (last.pick_number + 1) * self.picks_a_turn >= size:
            return last.pack_number + 1, 0
        return last.pack_number, last.pick_number + 1

    @property
    def is_finished(self) -> bool:
        return not self.waiting and (bool(self.draft.stated_pool) or self.next_place[0] >= PACKS)

    def known(self, names: Iterable[str]) -> list[Card]:
        return [card for name in names if (card := self._cards.get(name))]

    def unknown(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self._cards]

    @cached_property
    def _cards(self) -> dict[str, Card]:
        return {card.name: card for card in self.advisor.catalog}

    def lists(self, choice: Choice) -> Lists:
        pool = self.known(choice.pool)
        # Each pack seen goes with one card of the pool, so an unknown pick cuts the history.
        run = next(
            (at for at, name in enumerate(reversed(choice.pool)) if name not in self._cards),
            len(pool),
        )
        seen = choice.seen[max(len(choice.seen) - run, 0) :]
        return self.known(choice.pack), pool, [self.known(pack) for pack in seen]

    def can_look_ahead(self, choice: Choice) -> bool:
        """That takes a whole set to open packs from, and a pool that tells how far the draft is."""
        turn, size = choice.turn, self.advisor.catalog.pack_size
        made = turn.pack_number * size + turn.pick_number * self.picks_a_turn
        missing = abs(made - len(self.known(choice.pool)))
        has_choice = len(set(self.known(choice.pack))) > 1
        return self.spec.is_whole_set and missing <= _MOST_MISSING_PICKS and has_choice


def _names_in(draft: LoggedDraft) -> Iterator[str]:
    for turn in draft.turns:
        yield from (*turn.pack, *turn.taken, *(turn.pool or ()))
    yield from draft.stated_pool


def _renamed(draft: LoggedDraft, code: str, name_of: Callable[[str], str]) -> LoggedDraft:
    def named(cards: Names) -> Names:
        return tuple(map(name_of, cards))

    return replace(
        draft,
        set_code=code,
        turns=[
            Turn(*turn[:2], named(turn.pack), named(turn.taken), turn.pool and named(turn.pool))
            for turn in draft.turns
        ],
        stated_pool=named(draft.stated_pool),
        deck=named(draft.deck),
        sideboard=named(draft.sideboard),
    )


class DraftResolver:
    """Finds a draft's set and names its cards: from the set, any set on hand, or Arena's database."""

    def __init__(
        self,
        code: str | None = None,
        model: Path | None = None,
        card_files: Sequence[Path] = (),
        find_database: Callable[[], Path | None] = lambda: None,
    ) -> None:
        """Raises DraftbotError at once if the set, the model or a card file is of no use."""
        self._base = AdvisorSpec(NO_SET, model, tuple(card_files))
        self._store = CatalogStore([model] if model else [])
        self._find_database = find_database
        self._advisors: dict[AdvisorSpec, Advisor] = {}
        self._elsewhere: dict[str, tuple[str, Card] | None] = {}
        self._arena_sets: dict[str, tuple[Card, ...]] = {}
        self.database_problem = ""
        self._code = set_code(code) if code else ""
        self._files = CardFiles(card_files) if card_files else None
        if model:
            PickModel(model)
        if self._code and not (self._is_on_hand(self._code) or self._set_in_arena(self._code)):
            self._store.catalog(self._code)

    def _is_on_hand(self, code: str) -> bool:
        return bool(self._base.card_files) or (is_set_code(code) and bool(self._store.get(code)))

    def _advisor(self, spec: AdvisorSpec) -> Advisor:
        if spec not in self._advisors:
            self._advisors = dict(list(self._advisors.items())[1 - _ADVISORS_KEPT :])
            self._advisors[spec] = spec.advisor()
        return self._advisors[spec]

    def seat(self, draft: LoggedDraft) -> Seat:
        names = list(dict.fromkeys(_names_in(draft)))
        spec = replace(self._base, code=self._set_of(draft, names))
        if not self._is_on_hand(spec.code):
            cards, basics = self._set_in_arena(spec.code), tuple(map(Card.basic_land, COLORS))
            spec = replace(spec, added=cards or basics, is_whole_set=bool(cards))
        catalog = self._advisor(spec).catalog
        found = {name: catalog.get(name) for name in {*names, *draft.deck, *draft.sideboard}}
        self._look_up([name for name, card in found.items() if card is None])
        for name, card in found.items():
            if card is None and (other := self._elsewhere[name]):
                found[name] = catalog.get(other[1].name) or other[1]
        strangers = {
            card.name: replace(card, in_boosters=not spec.is_whole_set)
            for card in map(found.get, names)
            if card and not catalog.get(card.name)
        }
        spec = replace(spec, added=(*spec.added, *strangers.values()))
        # Arena's packs of a set may be smaller than the printed ones.
        takes = draft.picks_a_turn
        size = max(
            (len(turn.pack) + turn.pick_number * takes for turn in draft.turns if turn.pack),
            default=0,
        )
        if size in _PACK_SIZES and size != catalog.pack_size:
            spec = replace(spec, pack_size=size)
        named = _renamed(draft, spec.code, lambda name: getattr(found[name], "name", name))
        return Seat(spec, self._advisor(spec), named, takes)

    def _set_of(self, draft: LoggedDraft, names: list[str]) -> str:
        if self._code:
            return self._code
        if self._files and (given := self._files.set_of(names, self._store, draft.set_code)):
            return given
        if is_set_code(draft.set_code) and self._store.get(draft.set_code):
            return draft.set_code
        if self._set_in_arena(draft.set_code):
            return draft.set_code
        if names and (code := self._store.set_holding(names)):
            return code
        self._look_up(names)
        found = [located for located in map(self._elsewhere.get, names) if located]
        known = [located[1].name if (located := self._elsewhere[name]) else name for name in names]
        if found and (code := self._store.set_holding(known)):
            return code
        for code, count in Counter(code for code, _ in found).most_common(1):
            if count > len(names) / 2 and self._set_in_arena(code):
                return code
        return draft.set_code if is_set_code(draft.set_code) else NO_SET

    def _look_up(self, names: Iterable[str]) -> None:
        new = [name for name in names if name not in self._elsewhere]
        for name in new:
            card = self._store.card(name)
            self._elsewhere[name] = ("", card) if card else None
        ids = [
            name
            for name in new
            if name.isdecimal() and len(name) < 10 and not self._elsewhere[name]
        ]
        if ids and (path := self._find_database()):
            try:
                self._elsewhere |= ArenaDatabase(path).printings(ids)
            except FormatError as error:
                self.database_problem = str(error)

    def _set_in_arena(self, code: str) -> tuple[Card, ...]:
        if code not in self._arena_sets and is_set_code(code) and (path := self._find_database()):
            try:
                cards = ArenaDatabase(path).cards_of(code)
            except FormatError as error:
                cards, self.database_problem = [], str(error)
            self._arena_sets[code] = tuple(cards) if len(cards) >= _SMALLEST_SET else ()
        return self._arena_sets.get(code, ())
