"""A logged draft with its cards named, in its context."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from draftbot.advisor.advice import Pack
from draftbot.advisor.ranking import Situation
from draftbot.cards.arena_names import note_arena_names
from draftbot.cards.card import Card
from draftbot.cards.lists import some_of
from draftbot.cards.set_names import NO_SET
from draftbot.cards.store import MIXED, CatalogStore, how_to_get_cards
from draftbot.core.errors import DraftbotError, FormatError, UnknownCardError
from draftbot.core.messages import Action, Message, Remedy
from draftbot.datasets.logged import LoggedDraft, Names, Turn
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import DECK_SIZE, Deck
from draftbot.decks.swaps import of_deck_size
from draftbot.models.context import SetContext
from draftbot.models.picks.inputs import PACKS

log = logging.getLogger(__name__)

_MOST_MISSING_PICKS = 2


class Choice(NamedTuple):
    """The taking of one card; a turn of pick-two has two."""

    turn: Turn
    pack: Names
    pool: Names
    seen: tuple[Names, ...]
    taken: str | None


def _taking(turn: Turn, cards: Iterable[str], pool: Names, seen: tuple[Names, ...]) -> list[Choice]:
    """A choice for each card, and then what is left."""
    found, left = [], list(turn.pack)
    for card in cards:
        found.append(Choice(turn, tuple(left), pool, seen, card))
        seen, pool = (*seen, tuple(left)) if card in left else (), (*pool, card)
        if card in left:
            left.remove(card)
    return [*found, Choice(turn, tuple(left), pool, seen, None)]


def label_of(name: str) -> str:
    return f"Unknown card (Arena id {name})" if name.isdecimal() else name


@dataclass(frozen=True)
class Draft:
    context: SetContext
    log: LoggedDraft
    """Its cards have the catalog's names. An unknown one is as the log gave it."""
    picks_a_turn: int = 1

    def __post_init__(self) -> None:
        note_arena_names(self.context.catalog)

    @cached_property
    def choices(self) -> list[Choice]:
        """Those made, and then the one that waits, if any."""
        found: list[Choice] = []
        seen: tuple[Names, ...] = ()
        # Which card of a pair was clicked first is no choice, so later turns do not see it.
        turns = [turn._replace(taken=tuple(sorted(turn.taken))) for turn in self.log.turns]
        pools = (held for _, held in replace(self.log, turns=turns).with_pools())
        for turn, held in zip(self.log.turns, pools, strict=True):
            found += _taking(turn, turn.taken, held, seen)[:-1]
            _, left, pool, seen, _ = _taking(turn, sorted(turn.taken), held, seen)[-1]
            if turn is self.log.turns[-1] and left and not turn.taken:
                if max(len(self.log.stated_pool), len(self.log.pool_so_far)) <= len(pool):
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
        if self.waiting:
            return self.waiting.turn[:2]
        pack_number, made = divmod(len(self.log.pool_so_far), self.context.catalog.pack_size)
        return max((pack_number, made // self.picks_a_turn), self._place_after_turns)

    @property
    def _place_after_turns(self) -> tuple[int, int]:
        if not self.log.turns:
            return 0, 0
        if not (last := self.log.turns[-1]).taken:
            return last[:2]
        size = len(last.pack) + last.pick_number * self.picks_a_turn
        if last.pick_number < 2 or last.is_typed or not last.pack:
            size = max(size, self.context.catalog.pack_size)
        if (last.pick_number + 1) * self.picks_a_turn >= size:
            return last.pack_number + 1, 0
        return last.pack_number, last.pick_number + 1

    @property
    def is_finished(self) -> bool:
        return not self.waiting and (bool(self.log.stated_pool) or self.next_place[0] >= PACKS)

    @property
    def taken_unseen(self) -> Names:
        """The cards of the pool that were not seen being taken from a pack."""
        seen = Counter(choice.taken for choice in self.choices if choice.pack and choice.taken)
        return tuple((Counter(self.log.pool) - seen).elements()) if self.log.turns else ()

    def known(self, names: Iterable[str]) -> list[Card]:
        return [*filter(None, map(self._cards.get, names))]

    def unknown(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self._cards]

    @cached_property
    def _cards(self) -> dict[str, Card]:
        return {card.name: card for card in self.context.catalog}

    @cached_property
    def _choices_at(self) -> dict[tuple[int, int], list[Choice]]:
        found = defaultdict[tuple[int, int], list[Choice]](list)
        for choice in self.choices:
            found[choice.turn[:2]].append(choice)
        return found

    @cached_property
    def _known_of_pack(self) -> dict[Names, list[Card]]:
        return {
            pack: self.known(pack)
            for pack in {*chain.from_iterable(choice.seen for choice in self.choices)}
        }

    def pack_at(self, choice: Choice) -> Pack:
        turn, pool, size = choice.turn, self.known(choice.pool), self.context.catalog.pack_size
        # Each pack seen goes with one card of the pool, so an unknown pick cuts the history.
        is_known = map(self._cards.__contains__, reversed(choice.pool))
        run = [*is_known, False].index(False)
        seen = [
            *map(self._known_of_pack.__getitem__, choice.seen[max(len(choice.seen) - run, 0) :])
        ]
        made = turn.pick_number * self.picks_a_turn
        missing = abs(turn.pack_number * size + made - len(pool))
        taken = self._choices_at[turn[:2]].index(choice)
        return Pack(
            Situation(self.known(choice.pack), pool, seen),
            *turn[:2],
            self.picks_a_turn,
            take=max(self.picks_a_turn - taken, 1),
            unknown=[label_of(name) for name in self.unknown(choice.pack)],
            is_partial=missing > _MOST_MISSING_PICKS
            or (turn.is_typed and len(turn.pack) != size - made),
        )

    @cached_property
    def pack(self) -> Pack | None:
        """The one that waits, unless too few of its cards are known for advice."""
        pack = self.pack_at(self.waiting) if self.waiting else None
        return pack if pack and not pack.why_no_advice else None

    @cached_property
    def deck(self) -> Deck:
        """The one suggested, which rates no lower than the player's. Raises DraftbotError."""
        pool, catalog = self.known(self.log.pool), self.context.deck_cards
        played = Deck(tuple(filter(None, map(catalog.get, self.log.deck))))
        # A log may lack a pick that its deck shows.
        pool += (Counter(c for c in played.main if not c.is_basic_land) - Counter(pool)).elements()
        is_whole = len(played.main) == len(self.log.deck) >= DECK_SIZE
        yours = [of_deck_size(self.context.evaluator, played.from_pool(pool))] if is_whole else []
        return builder_of(self.context).build(pool, BuildOptions(), *yours)

    def latest_pack(self) -> Pack:
        """Raises FormatError."""
        last = self.log.turns[-1] if self.log.turns else Turn(0, 0)
        choice = self.waiting or next((c for c in self.choices if c.turn is last), None)
        if not (choice and choice.pack):
            raise FormatError("the log does not show the latest pack. Name its cards instead.")
        if not self.waiting:
            log.warning("No pack is waiting, so this is the last one, %s.", last.label)
        return self.pack_at(choice)

    @property
    def _shown(self) -> Names:
        return (*(self.waiting.pack if self.waiting else ()), *self.log.pool)

    def check(self) -> None:
        """Raises DraftbotError if it shows no card, or too few that are known."""
        if not (self.log.pool or self.log.turns):
            raise DraftbotError("that draft has no cards yet.")
        if 2 * len(unknown := self.unknown(self._shown)) > len(self._shown):
            raise UnknownCardError(
                f"{len(unknown)} of the {len(self._shown)} cards in the log are in no set on hand "
                f"({some_of(unknown)}).",
                *_ways_to_add(self.context.code),
            )

    def notices(self) -> list[str]:
        notices: list[str] = []
        if self.log.pool_is_partial and not self.log.stated_pool:
            notices.append(
                "The log lacks some picks, so the pool is partial and the advice is weaker."
            )
        notices += notices_about(self.context, self.known(self._shown))
        if unknown := self.unknown(self._shown):
            problem = f"Unknown, and left out of the advice: {some_of(unknown, 3)}."
            is_whole = self.context.spec.is_whole_set
            notices.append(Message(problem, *_ways_to_add(self.context.code) if is_whole else ()))
        return notices


def notices_about(context: SetContext, cards: Iterable[Card]) -> Iterator[str]:
    """What weakens any advice on these cards, whether they were logged or typed."""
    if not context.spec.is_whole_set:
        yield Message(
            "This set or cube is not on hand, so each card is rated from its text alone.",
            *[Action.FETCH_CUBE()] if context.code == NO_SET else _ways_to_add(context.code),
        )
    if bare := sorted({card.name for card in cards if not (card.features or card.is_basic_land)}):
        problem = f"No cost, type or text is known of {some_of(bare)}."
        yield Message(problem, Action.GIVE_CARDS())


def _ways_to_add(code: str) -> list[Remedy]:
    if code == NO_SET:
        return [Action.FETCH_ANY(), Action.FETCH_CUBE(), Action.GIVE_CARDS()]
    lacking = [part for part in code.split(MIXED) if part not in CatalogStore().sets()]
    return [how_to_get_cards(next(iter(lacking), code)), Action.GIVE_CARDS()]


def names_in(draft: LoggedDraft) -> Iterator[str]:
    for turn in draft.turns:
        yield from (*turn.pack, *turn.taken, *turn.advised, *(turn.pool or ()))
    yield from (*draft.stated_pool, *draft.pool_so_far)


def renamed(draft: LoggedDraft, code: str, name_of: Callable[[str], str]) -> LoggedDraft:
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
        pool_so_far=named(draft.pool_so_far),
        deck=named(draft.deck),
        sideboard=named(draft.sideboard),
    )
