"""From what a person gave, a list or a log, to a pack, a pool or a deck in its context."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from draftbot.advisor.advice import Pack
from draftbot.advisor.draft import Draft, names_in, notices_about
from draftbot.advisor.ranking import Situation
from draftbot.advisor.resolver import Resolver
from draftbot.cards.card import Card
from draftbot.cards.lists import Entry, Matcher, main_deck, some_of
from draftbot.cards.lists.boards import Board
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.datasets.logged import LoggedDraft
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import BASICS_OF_A_DECK, Deck, as_built, is_a_deck
from draftbot.models.context import SetContext
from draftbot.models.picks.inputs import PACKS

log = logging.getLogger(__name__)

Given = Sequence[Entry] | LoggedDraft

MOST_PICKS_A_TURN = 4
_MOST_NAMES_IN_A_DRAFT = 3000


@dataclass(frozen=True)
class Pool:
    cards: Sequence[Card]


class Role(Enum):
    """What a list was given as. Except as built, its cards decide whether it is a pool or a deck."""

    POOL = auto()
    """A log gives its pool."""
    DECK = auto()
    """A log gives its deck, if it shows one."""
    AS_BUILT = auto()


class CardList(NamedTuple):
    given: Given
    role: Role = Role.POOL
    sideboard: Sequence[Entry] = ()
    label: str = "pool"


def read_pack(
    resolver: Resolver,
    pack: Given,
    pool: Given | None = None,
    seen: Sequence[Sequence[Entry]] = (),
    code: str | None = None,
    take: object = None,
    also: Sequence[Entry] = (),
    within: SetContext | None = None,
) -> tuple[SetContext, Pack]:
    """A log's latest pack comes with its pool, unless `pool` is given. `also` joins the pack."""
    if take is not None and (type(take) is not int or not 1 <= take <= MOST_PICKS_A_TURN):
        raise FormatError(f"take: give a whole number from 1 to {MOST_PICKS_A_TURN}.")
    takes = take if isinstance(take, int) else 0
    unknown: Sequence[str] = ()
    if isinstance(pack, LoggedDraft):
        draft = read_draft(resolver, pack, code)
        within, found = draft.context, draft.latest_pack()
        takes, unknown = takes or found.take, found.unknown
        if (pool is None or not found.situation.pack) and not also:
            return within, found if takes == found.take else replace(found, take=takes)
        pack, logged_pool, *earlier = (
            _entries(card.name for card in cards)
            for cards in (*found.situation[:2], *found.situation.seen)
        )
        pool, seen = (logged_pool, earlier) if pool is None else (pool, ())
    if isinstance(pool, LoggedDraft):
        draft = read_draft(resolver, pool, code)
        within, pool = within or draft.context, _logged(draft, draft.log.pool)
    if not any(entry.copies for entry in (*also, *pack)):
        raise DraftbotError("the pack is empty. Name at least one card.")
    lists = [[*also, *pack], pool or [], *seen]
    context = resolver.context_for(every := [*chain(*lists)], code, within)
    if not context.spec.is_whole_set:
        context = resolver.context_for_pool(every, within=context)
    with Matcher(context.catalog, resolver.store) as matcher:
        offered, held, *passed = map(matcher.cards, lists)
    _warn_about(context, [*offered, *held])
    pack_number, made = divmod(len(held), context.catalog.pack_size)
    if pack_number >= PACKS:
        log.warning("The pool has %d cards, so a usual draft would be over.", len(held))
    takes = takes or 1
    place = pack_number, made // takes
    return context, Pack(Situation(offered, held, passed), *place, takes, takes, unknown)


def read_draft(resolver: Resolver, logged: LoggedDraft, code: str | None = None) -> Draft:
    """Raises DraftbotError if it shows no card, or too few that are known."""
    if (names := len({*names_in(logged)})) > _MOST_NAMES_IN_A_DRAFT:
        raise FormatError(
            f"the draft shows {names:,} different cards, where the limit is "
            f"{_MOST_NAMES_IN_A_DRAFT:,}."
        )
    draft = resolver.draft(logged, code or resolver.code)
    draft.check()
    for notice in draft.notices():
        log.warning(notice)
    return draft


def read_lists(
    resolver: Resolver,
    lists: Sequence[CardList],
    code: str | None = None,
    within: SetContext | None = None,
) -> tuple[SetContext, list[Pool | Deck]]:
    """All of one set. One refusal names the bad lines of them all."""
    read, find_context = list[tuple[CardList, list[Entry]]](), resolver.context_for_pool
    for listed in lists:
        if isinstance(listed.given, LoggedDraft):
            draft = read_draft(resolver, listed.given, code)
            within, (item, given) = within or draft.context, _from_log(listed, draft)
            find_context = resolver.context_for
        else:
            item, given = listed, list(listed.given)
        read.append((item, [*given, *(e._replace(board=Board.SIDE) for e in item.sideboard)]))
        if not read[-1][1]:
            raise DraftbotError(f"the {'pool' if item.role is Role.POOL else 'deck'} is empty.")
    context = find_context([e for _, entries in read for e in entries], code, within)
    with Matcher(context.deck_cards, resolver.store) as matcher:
        found = [_pool_or_deck(item, entries, matcher) for item, entries in read]
    for (item, _), cards in zip(read, found, strict=True):
        _warn_about(
            context, cards.cards if isinstance(cards, Pool) else [*cards.main, *cards.spare]
        )
        if isinstance(cards, Pool) and not isinstance(item.given, LoggedDraft):
            _warn_of_building(item, cards)
    return context, found


def event_of(given: Given) -> str:
    return given.event if isinstance(given, LoggedDraft) else ""


def decks_of(context: SetContext, read: Iterable[Pool | Deck]) -> list[Deck]:
    return [
        builder_of(context).build(cards.cards) if isinstance(cards, Pool) else cards
        for cards in read
    ]


def _from_log(item: CardList, draft: Draft) -> tuple[CardList, list[Entry]]:
    pool, deck = draft.log.pool, draft.log.deck
    if item.role is not Role.POOL and not deck:
        log.warning("The log shows no deck, so one is built from its pool.")
    if item.role is Role.POOL or not deck:
        return item._replace(role=Role.POOL), _logged(draft, pool)
    spare = _logged(draft, (Counter(pool) - Counter(deck)).elements())
    if unknown := [name for name in deck if not draft.context.deck_cards.get(name)]:
        log.warning("Unknown, and left out of the deck: %s.", some_of(unknown))
    return item._replace(role=Role.AS_BUILT, sideboard=spare), _logged(draft, deck)


def _logged(draft: Draft, names: Iterable[str]) -> list[Entry]:
    return _entries(filter(draft.context.deck_cards.get, names))


def _entries(names: Iterable[str]) -> list[Entry]:
    return [Entry(name) for name in names]


def _pool_or_deck(item: CardList, entries: Sequence[Entry], matcher: Matcher) -> Pool | Deck:
    main, side = matcher.cards(main_deck(entries)), [e for e in entries if e.in_sideboard]
    if item.role is Role.AS_BUILT or is_a_deck(main):
        # Without one card of its sideboard, the deck itself can still be rated.
        return as_built(main, matcher.cards(side, left_out_of="sideboard"))
    return Pool([*main, *matcher.cards(side)])


def _warn_of_building(item: CardList, pool: Pool) -> None:
    size, lands = len(pool.cards), sum(card.is_land for card in pool.cards)
    if item.role is Role.DECK or sum(c.is_basic_land for c in pool.cards) >= BASICS_OF_A_DECK:
        label = item.label.capitalize()
        log.warning("%s: %d cards with %d lands is a pool, so it was built.", label, size, lands)


def _warn_about(context: SetContext, cards: Iterable[Card]) -> None:
    for notice in notices_about(context, cards):
        log.warning(notice)
