"""A logged draft with its cards named, beside the advisor for its set."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from draftbot.advisor.advisor import Advisor, catalog_of
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lookup import CardDatabase
from draftbot.cards.mana import COLORS
from draftbot.cards.set_finder import SetFinder
from draftbot.cards.store import NO_SET
from draftbot.core.errors import UnknownSetError
from draftbot.core.files.storage import is_set_code, set_code
from draftbot.datasets.logged import LoggedDraft, Names, Turn
from draftbot.models.picks.inputs import PACKS
from draftbot.models.picks.model import PickModel

_ADVISORS_KEPT = 24
_PACK_SIZES = range(10, 31)
_MOST_MISSING_PICKS = 2

Lists = tuple[list[Card], list[Card], list[list[Card]]]
"""A pack, the pool, and the packs of the picks just before."""


@dataclass(frozen=True)
class AdvisorSpec:
    """How to make an advisor. Unlike an advisor, it can be sent to another process."""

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
                if len(self.draft.stated_pool) <= len(pool):
                    found.append(Choice(turn, turn.pack, pool, seen, None))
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
        if last.pick_number < 2 or last.is_typed or not last.pack:
            size = max(size, self.advisor.catalog.pack_size)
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
        """Look-ahead needs the whole set to open packs from, a whole pack, and nearly all the pool."""
        turn, size = choice.turn, self.advisor.catalog.pack_size
        made = turn.pack_number * size + turn.pick_number * self.picks_a_turn
        missing = abs(made - len(self.known(choice.pool)))
        has_choice = len(set(self.known(choice.pack))) > 1
        if turn.is_typed and len(turn.pack) != size - turn.pick_number * self.picks_a_turn:
            return False
        return self.spec.is_whole_set and missing <= _MOST_MISSING_PICKS and has_choice


def names_in(draft: LoggedDraft) -> Iterator[str]:
    for turn in draft.turns:
        yield from (*turn.pack, *turn.taken, *turn.advised, *(turn.pool or ()))
    yield from draft.stated_pool


def _renamed(draft: LoggedDraft, code: str, name_of: Callable[[str], str]) -> LoggedDraft:
    def named(cards: Names) -> Names:
        return tuple(map(name_of, cards))

    return replace(
        draft,
        set_code=code,
        turns=[
            turn._replace(
                pack=named(turn.pack),
                taken=named(turn.taken),
                pool=turn.pool and named(turn.pool),
                advised=named(turn.advised),
            )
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
        find_database: Callable[[], CardDatabase | None] = lambda: None,
    ) -> None:
        """Raises DraftbotError at once if the set, the model or a card file is of no use."""
        self._base = AdvisorSpec(NO_SET, model, tuple(card_files))
        self._code = set_code(code) if code else ""
        self.find_database = find_database
        self._finder = SetFinder(card_files, model, find_database)
        self._lookup = self._finder.lookup
        self._advisors: dict[AdvisorSpec, Advisor] = {}
        if model:
            PickModel(model)
        is_named = self._code not in ("", NO_SET)
        if is_named and not (self._is_on_hand(self._code) or self._lookup.whole_set(self._code)):
            self._finder.store.catalog(self._code)

    @property
    def database_problem(self) -> str:
        return self._lookup.problem

    def _is_on_hand(self, code: str) -> bool:
        return bool(self._finder.files or (is_set_code(code) and self._finder.store.get(code)))

    def _advisor(self, spec: AdvisorSpec) -> Advisor:
        if spec not in self._advisors:
            self._advisors = dict(list(self._advisors.items())[1 - _ADVISORS_KEPT :])
            self._advisors[spec] = spec.advisor()
        return self._advisors[spec]

    def forget_advisors(self) -> None:
        self._advisors = {}

    def seat(self, draft: LoggedDraft) -> Seat:
        names = list(dict.fromkeys(names_in(draft)))
        logged = draft.set_code if is_set_code(draft.set_code) else ""
        code = self._code or self._finder.set_of(names, logged) or logged or NO_SET
        spec = replace(self._base, code=code)
        if not self._is_on_hand(spec.code):
            cards, basics = self._lookup.whole_set(spec.code), tuple(map(Card.basic_land, COLORS))
            spec = replace(spec, added=cards or basics, is_whole_set=bool(cards))
        catalog = self._advisor(spec).catalog
        found = {name: catalog.get(name) for name in {*names, *draft.deck, *draft.sideboard}}
        unknown = [name for name, card in found.items() if card is None]
        for name, printing in self._lookup.printings(unknown).items():
            found[name] = catalog.get(printing.card.name) or printing.card
        outsiders = {
            card.name: replace(card, in_boosters=not spec.is_whole_set)
            for card in map(found.get, names)
            if card and not catalog.get(card.name)
        }
        spec = replace(spec, added=(*spec.added, *outsiders.values()))
        # Arena's packs of a set may be smaller than the printed ones.
        takes = draft.picks_a_turn
        size = max(
            (
                len(turn.pack) + turn.pick_number * takes
                for turn in draft.turns
                if turn.pack and not turn.is_typed
            ),
            default=0,
        )
        if size in _PACK_SIZES and size != catalog.pack_size:
            spec = replace(spec, pack_size=size)
        named = _renamed(draft, spec.code, lambda name: getattr(found[name], "name", name))
        return Seat(spec, self._advisor(spec), named, takes)
