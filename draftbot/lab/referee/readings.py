"""Which of a card's abilities something on Arena's stack may be, and with which targets."""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations, product

from draftbot.datasets.arena_games import events as logged
from draftbot.datasets.arena_games.states import GameObject as Seen
from draftbot.datasets.arena_games.states import Zone as Place
from draftbot.games.magic.engine.basics import in_play
from draftbot.games.magic.engine.events import ability_at, ability_count
from draftbot.games.magic.logged.positions import permanents_in
from draftbot.games.magic.logged.words import traits_of
from draftbot.games.magic.state import NOTHING, Item
from draftbot.games.magic.table import Ability, Table
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    Kind,
    Status,
)
from draftbot.lab.referee.board import Board, Pending
from draftbot.lab.referee.steps import SEATS, LoggedStep

_SERIALS = 30_000
# The types of Arena's casting options.
_X, _PERMISSION = 2, 13
_KICKERS = frozenset({3, 5, 17})


def serial_of(id: int) -> int:
    """The engine's number for an item on the stack, which ward refers to."""
    return id % _SERIALS


def x_of(board: Board, id: int) -> int:
    options = board.following.index.notes_of(id, "CastingTimeOption")
    return next((note.number("value") for note in options if note.number("type") == _X), 0)


def abilities_of(board: Board, at: int, kind: Kind) -> list[int]:
    """Its own and those granted to it. Off the battlefield or face down, those of both faces."""
    table, obj = board.table, board.game.objects[at]
    found = [ability_at(table, obj, number) for number in range(ability_count(table, obj))]
    if not in_play(obj) or obj.status & Status.FACE_DOWN:
        for card in (table.cards[obj.printed], table.cards[table.cards[obj.printed].back]):
            found += range(card.first_ability, card.end_ability)
    return [which for which in dict.fromkeys(found) if table.abilities[which].kind == kind]


def ways_to_cast(board: Board, at: int, spell: Seen) -> list[int]:
    """Those with the logged face, kicker and alternative cost."""
    table, options = board.table, board.following.index.notes_of(spell.id, "CastingTimeOption")
    types = {note.number("type") for note in options}
    is_other_way = any("alternateCostGrpId" in note.numbers for note in options)
    printed = board.game.objects[at].printed
    tests: list[Callable[[Ability], object]] = [
        lambda way: not (table.cards[way.face or printed].traits ^ traits_of(spell)) & CARD_TYPES,
        lambda way: way.status & Status.KICKED or not types & _KICKERS,
        lambda way: not way.status & Status.KICKED or types - {_X, _PERMISSION},
        lambda way: way.status & Status.ALTERNATIVE or not is_other_way,
        lambda way: not way.status & Status.ALTERNATIVE or types - {_X, *_KICKERS},
    ]
    ways = abilities_of(board, at, Kind.CAST)
    for test in tests:
        ways = [way for way in ways if test(table.abilities[way])] or ways
    return ways


def readings_of(board: Board, it: Seen) -> list[Pending]:
    """What something on Arena's stack may be to the engine."""
    index, memory = board.following.index, board.following.memory
    source, known = index.source(it.id), memory.pending.get(it.id, [])
    if (at := board.place(source)) == NOTHING:
        return []
    cause, x = memory.causes.get(it.id), x_of(board, it.id)
    if it.kind != "Ability" or it.id in index.actions:
        is_spell = it.kind != "Ability"
        ways = ways_to_cast(board, at, it) if is_spell else abilities_of(board, at, Kind.ACTIVATED)
        if known:
            ways = [*dict.fromkeys([known[0].ability, *ways])]
            return [known[0]._replace(ability=way) for way in ways]
        paid = [*dict.fromkeys([*_paid_with(board, cause), 0])]
        return [Pending(way, source, source, 0, root, x) for root in paid for way in ways]
    if known:
        return known
    notes = index.notes_of(it.id, "TriggeringObject")
    objects = [index.source(id) for note in notes for id in note.affected]
    return [
        Pending(ability, source, root, amount, 0, board.game.objects[at].x)
        for amount in _amounts(board, cause)
        for root in dict.fromkeys([*objects, *([] if objects else [source]), *SEATS])
        for ability in abilities_of(board, at, Kind.TRIGGERED)
    ]


def _paid_with(board: Board, cause: LoggedStep | None) -> Iterator[int]:
    index = board.following.index
    for event in cause.events if cause else ():
        if (
            isinstance(event, logged.Moved | logged.Tapped)
            and cause
            and event.source == cause.subject
        ):
            yield index.root(event.id)
        elif isinstance(event, logged.CountersChanged):
            yield index.root(event.target)


def _amounts(board: Board, cause: LoggedStep | None) -> list[int]:
    """The numbers that an unchecked step may have given its triggers."""
    amounts = [1, *(serial_of(id) for id in board.state.ids_in(Place.STACK)[1:2])]
    if cause:
        amounts += (hit.amount for hit in cause.all(logged.Damaged))
        amounts += (abs(change.change) for change in cause.all(logged.LifeChanged))
        amounts += (abs(change.change) for change in cause.all(logged.CountersChanged))
        amounts.append(len(board.following.index.payments.get(cause.subject, ())))
        amounts.append(sum(it.attack_state == "Attacking" for it in permanents_in(cause.after)))
    return [*dict.fromkeys(amounts)]


def with_modes(table: Table, which: int) -> Collection[int]:
    ability = table.abilities[which]
    return range(ability.first_mode, ability.end_mode) or [which]


def aims(board: Board, id: int, which: int) -> Iterator[tuple[int, ...]]:
    """Each way to put the logged targets, in their order, into the ability's slots."""
    index, ability = board.following.index, board.table.abilities[which]
    targets, slots = index.targets.get(id, ()), range(ability.target_count)
    if any("distributions" in note.numbers for note in index.notes_of(id, "TargetSpec")):
        # Each part of what is divided has a slot of its own.
        repeated = product((*targets, 0), repeat=len(slots))
        yield from (shares for shares in repeated if {*shares} >= {*targets})
    if not slots and id not in index.actions and index.objects[id].kind == "Ability":
        # A delayed trigger is shown with the targets of the spell that set it up.
        own = index.objects[id].card
        notes = index.notes_of(id, "TargetSpec")
        targets = targets if any(note.number("abilityGrpId") == own for note in notes) else ()
    # The engine does not target where there is one player to choose from.
    for aimed in dict.fromkeys([targets, tuple(one for one in targets if one not in SEATS)]):
        for filled in combinations(slots, len(aimed)):
            if all(slot in filled or ability.optional_targets >> slot & 1 for slot in slots):
                yield tuple(aimed[filled.index(slot)] if slot in filled else 0 for slot in slots)


def aim(board: Board, item: Item, targets: tuple[int, ...]) -> None:
    for slot, id in enumerate(targets):
        root = board.following.index.root(id)
        if (at := board.places.get(root, NOTHING)) != NOTHING:
            is_there = board.ids.get(root, id) == id
            item.targets[slot], item.stamps[slot] = (
                at,
                board.game.objects[at].stamp - (not is_there),
            )
