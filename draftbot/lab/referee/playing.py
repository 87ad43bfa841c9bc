"""Making a logged step's choices in the engine, and searching for those that the log leaves out."""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations, product
from typing import NamedTuple

from draftbot.datasets.arena_games import events as logged
from draftbot.datasets.arena_games.states import GameObject as Seen
from draftbot.datasets.arena_games.states import Zone as Place
from draftbot.engine_kit.plain import copy_of
from draftbot.games.magic.engine import combat, stack, zones
from draftbot.games.magic.engine.basics import in_play, set_up_item
from draftbot.games.magic.engine.events import ability_at, ability_count
from draftbot.games.magic.engine.flow import run_on
from draftbot.games.magic.engine.mana import pay
from draftbot.games.magic.engine.targets import collect_targets
from draftbot.games.magic.logged.positions import permanents_in
from draftbot.games.magic.logged.words import step_of, traits_of
from draftbot.games.magic.state import NOTHING, Game, Item
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    MANA,
    Counter,
    Decision,
    Event,
    Kind,
    Op,
    Rule,
    Stage,
    Status,
    Step,
)
from draftbot.lab.referee.board import Board, Pending
from draftbot.lab.referee.steps import SEATS, LoggedStep, StepKind

_SERIALS = 30_000
# The types of Arena's casting options.
_X, _PERMISSION = 2, 13
_KICKERS = frozenset({3, 5, 17})


class Outcome(NamedTuple):
    game: Game
    looked_at: int = 0
    """The most cards that a choice was made among, off a library."""
    last_choice: tuple[int, ...] = ()


def beginnings(board: Board, step: LoggedStep) -> Iterator[Game]:
    """The step begun, in each way that fits the log. Only `board` gains objects."""
    items = _stack_of(board, step.subject if step.kind is StepKind.RESOLUTION else 0)
    for item in items:
        stack.push(board.game, item)
        board.game.stack[board.game.stack_size - 1].serial = item.each
    start = {
        StepKind.RESOLUTION: _resolutions, StepKind.DAMAGE: _damage, StepKind.ATTACK: _attack,
        StepKind.BLOCK: _block, StepKind.PLAY: _plays, StepKind.PHASE: _phase,
    }[step.kind]  # fmt: skip
    return start(board, step)


def _stack_of(board: Board, apart_from: int) -> Iterator[Item]:
    """What waits below. It is there to be countered, copied or asked about."""
    game, index = board.game, board.replay.index
    for id in reversed(board.state.ids_in(Place.STACK)):
        it, source = board.state.objects.get(id), board.place(index.source(id))
        if id == apart_from or not it or source == NOTHING:
            continue
        known = board.replay.memory.pending.get(id) or _readings(board, it)
        ability = known[0].ability if known else board.table.ability_count - 1
        item = copy_of(game.probe)
        set_up_item(item, ability, source, it.controller - 1)
        _aim(board, item, next(_aims(board, id, ability), ()))
        item.stage, item.each, item.x = Stage.WAITING, id % _SERIALS, _x_of(board, id)
        yield item


def _x_of(board: Board, id: int) -> int:
    options = board.replay.index.notes_of(id, "CastingTimeOption")
    return next((note.number("value") for note in options if note.number("type") == _X), 0)


def _abilities(board: Board, at: int, kind: Kind) -> list[int]:
    """Its own and those granted to it. Off the battlefield or face down, those of both faces."""
    table, obj = board.table, board.game.objects[at]
    found = [ability_at(table, obj, number) for number in range(ability_count(table, obj))]
    if not in_play(obj) or obj.status & Status.FACE_DOWN:
        for card in (table.cards[obj.printed], table.cards[table.cards[obj.printed].back]):
            found += range(card.first_ability, card.end_ability)
    return [which for which in dict.fromkeys(found) if table.abilities[which].kind == kind]


def _ways_to_cast(board: Board, at: int, spell: Seen) -> list[int]:
    """Those with the logged face, kicker and alternative cost."""
    table, options = board.table, board.replay.index.notes_of(spell.id, "CastingTimeOption")
    types = {note.number("type") for note in options}
    is_other_way = any("alternateCostGrpId" in note.numbers for note in options)
    printed = board.game.objects[at].printed
    tests = [
        lambda way: not (table.cards[way.face or printed].traits ^ traits_of(spell)) & CARD_TYPES,
        lambda way: way.status & Status.KICKED or not types & _KICKERS,
        lambda way: not way.status & Status.KICKED or types - {_X, _PERMISSION},
        lambda way: way.status & Status.ALTERNATIVE or not is_other_way,
        lambda way: not way.status & Status.ALTERNATIVE or types - {_X, *_KICKERS},
    ]
    ways = _abilities(board, at, Kind.CAST)
    for test in tests:
        ways = [way for way in ways if test(table.abilities[way])] or ways
    return ways


def _readings(board: Board, it: Seen) -> list[Pending]:
    """What something on Arena's stack may be to the engine."""
    index, memory = board.replay.index, board.replay.memory
    source, known = index.source(it.id), memory.pending.get(it.id, [])
    if (at := board.place(source)) == NOTHING:
        return []
    cause, x = memory.causes.get(it.id), _x_of(board, it.id)
    if it.kind != "Ability" or it.id in index.actions:
        is_spell = it.kind != "Ability"
        ways = _ways_to_cast(board, at, it) if is_spell else _abilities(board, at, Kind.ACTIVATED)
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
        for ability in _abilities(board, at, Kind.TRIGGERED)
    ]


def _paid_with(board: Board, cause: LoggedStep | None) -> Iterator[int]:
    index = board.replay.index
    for event in cause.events if cause else ():
        is_change = isinstance(event, logged.Moved | logged.Tapped)
        if is_change and cause and event.source == cause.subject:
            yield index.root(event.id)
        elif isinstance(event, logged.CountersChanged):
            yield index.root(event.target)


def _amounts(board: Board, cause: LoggedStep | None) -> list[int]:
    """The numbers that an unchecked step may have given its triggers."""
    amounts = [1, *(id % _SERIALS for id in board.state.ids_in(Place.STACK)[1:2])]
    if cause:
        amounts += (hit.amount for hit in cause.all(logged.Damaged))
        amounts += (abs(change.change) for change in cause.all(logged.LifeChanged))
        amounts += (abs(change.change) for change in cause.all(logged.CountersChanged))
        amounts.append(len(board.replay.index.payments.get(cause.subject, ())))
        amounts.append(sum(it.attack_state == "Attacking" for it in permanents_in(cause.after)))
    return [*dict.fromkeys(amounts)]


def _with_modes(table: Table, which: int) -> Collection[int]:
    ability = table.abilities[which]
    return range(ability.first_mode, ability.end_mode) or [which]


def _aims(board: Board, id: int, which: int) -> Iterator[tuple[int, ...]]:
    """Each way to put the logged targets, in their order, into the ability's slots."""
    index, ability = board.replay.index, board.table.abilities[which]
    targets, slots = index.targets.get(id, ()), range(ability.target_count)
    if any("distributions" in note.numbers for note in index.notes_of(id, "TargetSpec")):
        # Each part of what is divided has a slot of its own.
        repeated = product((*targets, 0), repeat=len(slots))
        yield from (aim for aim in repeated if {*aim} >= {*targets})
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


def _aim(board: Board, item: Item, aim: tuple[int, ...]) -> None:
    for slot, id in enumerate(aim):
        root = board.replay.index.root(id)
        if (at := board.places.get(root, NOTHING)) != NOTHING:
            is_there = board.ids.get(root, id) == id
            item.targets[slot], item.stamps[slot] = (
                at,
                board.game.objects[at].stamp - (not is_there),
            )


def _make_mana(board: Board, game: Game, step: LoggedStep) -> None:
    """The engine uses up the very sources that the player did."""
    index, sources = board.replay.index, game.sources
    made = [event for event in step.all(logged.AbilityCreated) if index.is_payment(event.id)]
    used = {event.id for event in step.events if isinstance(event, logged.Tapped | logged.Moved)}
    used = {*map(index.root, used)} & {index.root(event.source) for event in made}
    for root in used & board.places.keys():
        sources.length = sources.total = sources.amounts[0] = 1
        sources.objects[0], sources.colors[0] = board.places[root], MANA
        pay(
            game,
            board.table,
            game.objects[board.places[root]].controller,
            board.table.abilities[0],
            1,
        )


def _note_payment(board: Board, game: Game, at: int, id: int) -> int:
    paid, spell = board.replay.index.payments.get(id, []), game.objects[at]
    spell.x, spell.mana_spent = _x_of(board, id), len(paid)
    spell.colors_spent = len({mana.color for mana in paid} - {"C"})
    return len(paid)


def payers(board: Board, step: LoggedStep) -> list[int]:
    """A seat for each mana that is paid in the course of a resolution."""
    objects = board.replay.index.objects
    paid = step.all(logged.ManaPaid) if step.kind is StepKind.RESOLUTION else []
    return [objects[mana.source].controller for mana in paid if mana.source in objects]


def _resolutions(board: Board, step: LoggedStep) -> Iterator[Game]:
    it, table = step.before.objects[step.subject], board.table
    readings = _readings(board, it)
    for reading in readings:
        for root in (reading.source, reading.event_object, reading.paid_with):
            board.place(root)
    for id in board.replay.index.targets.get(it.id, ()):
        board.place(board.replay.index.root(id))
    return (
        _resolution(board, step, reading._replace(ability=mode), aim)
        for reading in readings
        for mode in _with_modes(table, reading.ability)
        for aim in _aims(board, it.id, mode)
    )


def _resolution(board: Board, step: LoggedStep, reading: Pending, aim: tuple[int, ...]) -> Game:
    game, table, it = copy_of(board.game), board.table, step.before.objects[step.subject]
    ability, source, item = (
        table.abilities[reading.ability],
        board.place(reading.source),
        copy_of(game.probe),
    )
    set_up_item(item, reading.ability, source, it.controller - 1)
    item.event_object, item.event_amount = board.place(reading.event_object), reading.event_amount
    item.paid_with, item.x, item.at = (
        board.place(reading.paid_with),
        reading.x,
        ability.first_effect,
    )
    _aim(board, item, aim)
    if ability.kind == Kind.CAST:
        spell = game.objects[source]
        zones.become(game, table, spell, ability.face or spell.printed)
        spell.status &= ~(Status.KICKED | Status.ALTERNATIVE | Status.SECOND_DOOR)
        spell.status |= ability.status | _origin(board, it.id)
        item.cost, item.is_copy = _note_payment(board, game, source, it.id), it.is_copy
    if ability.kind != Kind.TRIGGERED:
        effects = range(ability.first_effect, ability.end_effect)
        item.at = 1 + next(
            (at for at in effects if table.effects[at].op == Op.COSTS_PAID), item.at - 1
        )
    if ability.target_count:
        collect_targets(game, table, item, 0, game.candidates)
    _make_mana(board, game, step)
    for seat in payers(board, step):
        game.players[seat - 1].floating += 1
        game.players[seat - 1].floating_colors = MANA
    game.next_serial = it.id % _SERIALS - 1
    stack.push(game, item)
    _end_saga(board, game, source)
    stack.begin_resolving(game, table)
    return game


def _origin(board: Board, id: int) -> int:
    cause = board.replay.memory.causes.get(id)
    origins = {Place.HAND.value: Status.FROM_HAND, Place.GRAVEYARD.value: Status.FROM_GRAVEYARD}
    casts = (move for move in (cause.all(logged.Moved) if cause else ()) if move.why == "CastSpell")
    return next((Status.WAS_CAST | origins.get(m.from_zone, 0) for m in casts if m.id == id), 0)


def _is_sagas_end(table: Table, which: int) -> bool:
    """The engine sacrifices a Saga by a trigger that waits beneath its last chapter."""
    ability = table.abilities[which]
    last = table.effects[ability.end_effect - 1]
    return ability.event == Event.ADVANCES and (last.op, last.subject) == (Op.SACRIFICE, 0)


def _end_saga(board: Board, game: Game, at: int) -> None:
    for which in _abilities(board, at, Kind.TRIGGERED) if in_play(game.objects[at]) else ():
        if _is_sagas_end(board.table, which):
            set_up_item(game.triggers[game.trigger_count], which, at, game.objects[at].controller)
            game.triggers[game.trigger_count].did = True
            game.trigger_count += 1


def _is_bookkeeping(table: Table, item: Item) -> bool:
    """Whether the rules do at once what the engine does by this trigger."""
    ability = table.abilities[item.ability]
    if ability.kind != Kind.TRIGGERED or ability.end_effect == ability.first_effect:
        return ability.rules & Rule.NO_STACK != 0
    last = table.effects[ability.end_effect - 1]
    advances = (last.op, last.value) == (Op.ANNOUNCE, Event.ADVANCES)
    return bool(ability.rules & Rule.NO_STACK or advances or item.did)


def _plays(board: Board, step: LoggedStep) -> Iterator[Game]:
    index = board.replay.index
    if not step.subject:
        game = copy_of(board.game)
        _make_mana(board, game, step)
        return iter([game])
    it, at = index.objects[step.subject], board.place(index.source(step.subject))
    is_cast = any(
        m.id == it.id and m.why in ("CastSpell", "PlayLand") for m in step.all(logged.Moved)
    )
    ways = _ways_to_cast(board, at, it) if is_cast else _abilities(board, at, Kind.ACTIVATED)
    origin = board.game.objects[at].zone
    ways.sort(key=lambda way: board.table.abilities[way].zone != origin)
    return (_play(board, step, way, aim) for way in ways for aim in _aims(board, step.subject, way))


def _play(board: Board, step: LoggedStep, way: int, aim: tuple[int, ...]) -> Game:
    game, index, id = copy_of(board.game), board.replay.index, step.subject
    at, size = board.place(index.source(id)), game.stack_size
    _make_mana(board, game, step)
    game.decider, game.next_serial = index.actions[id].source - 1, id % _SERIALS - 1
    stack.play(game, board.table, at, way, 0)
    if game.stack_size > size:
        item, ability = game.stack[size], board.table.abilities[way]
        _aim(board, item, aim)
        item.at, item.x = ability.target_count, _x_of(board, id)
        if ability.kind == Kind.CAST:
            item.cost = _note_payment(board, game, item.source, id)
        elif ability.x_count:
            game.objects[at].x = item.x
    return game


def _run_step(board: Board, game: Game, step: Step) -> Game:
    game.step, game.step_is_set_up = step, False
    run_on(game, board.table, 0, True)
    return game


def _phase(board: Board, step: LoggedStep) -> Iterator[Game]:
    game, now = copy_of(board.game), step_of(step.after)
    game.turn -= now == Step.UPKEEP
    # Arena has already decided whose turn it is.
    game.objects[game.active].counters[Counter.EXTRA_TURNS] = 0
    yield _run_step(board, game, now)


def _declare(board: Board, game: Game, step: LoggedStep, role: Status) -> None:
    root = board.replay.index.root
    declared = step.updates[0].after
    for it in permanents_in(declared):
        if root(it.id) in board.places:
            game.deciding_for = board.places[root(it.id)]
            if role == Status.ATTACKING and it.attack_state == "Attacking":
                combat.declare(game, board.places.get(root(it.attack_target), NOTHING), role)
            elif role == Status.BLOCKING and it.block_state == "Blocking" and it.blocking:
                combat.declare(game, board.places.get(root(it.blocking[0]), NOTHING), role)


def _attack(board: Board, step: LoggedStep) -> Iterator[Game]:
    game = copy_of(board.game)
    _declare(board, game, step, Status.ATTACKING)
    combat.finish_attackers(game, board.table)
    yield game


def _block(board: Board, step: LoggedStep) -> Iterator[Game]:
    game = copy_of(board.game)
    _declare(board, game, step, Status.BLOCKING)
    combat.finish_blockers(game, board.table)
    yield game


def _damage(board: Board, step: LoggedStep) -> Iterator[Game]:
    """With the engine's assignment, and then with the logged one if that is legal.

    The engine assigns each blocker its lethal damage, so a blocker is given the toughness that
    makes its logged share lethal. The next refresh undoes that.
    """
    yield _run_step(board, copy_of(board.game), step_of(step.after))
    game, root = copy_of(board.game), board.replay.index.root
    hits = {
        (board.places.get(root(hit.source)), board.places.get(root(hit.target))): hit.amount
        for hit in step.all(logged.Damaged)
    }
    for at in board.layout.labels:
        blocker = game.objects[at]
        if blocker.status & Status.BLOCKING:
            attacker, share = game.objects[blocker.foe], hits.get((blocker.foe, at), 0)
            if hits.get((blocker.foe, attacker.foe)) and share < combat.lethal_damage(
                attacker, blocker
            ):
                return
            blocker.toughness, game.stale = blocker.damage + share, True
    combat.deal_combat_damage(game, board.table, step_of(step.after) == Step.FIRST_STRIKE)
    yield game


def outcomes(game: Game, table: Table, changed: Collection[int]) -> Iterator[Outcome]:
    """Each way that the choices can go, first those that pick the objects which Arena changed."""
    branches = [(Outcome(game), NOTHING)]
    while branches:
        outcome, option = branches.pop()
        if option != NOTHING:
            outcome = outcome._replace(game=copy_of(outcome.game))
            run_on(outcome.game, table, option, True)
        game = outcome.game
        _run_to_a_choice(game, table)
        if game.decision == Decision.NONE:
            yield outcome
            continue
        outcome = outcome._replace(looked_at=max(outcome.looked_at, game.looked_at.length))
        for option, rank in reversed(_options(outcome, changed)):
            branches.append((outcome._replace(last_choice=rank), option))


def _options(outcome: Outcome, changed: Collection[int]) -> list[tuple[int, tuple[int, ...]]]:
    """One of each that are alike, and of several that are chosen together only one order."""
    game, ranked = outcome.game, {}
    for option in range(game.option_count):
        at = game.options[option].object_id
        obj, likeness = game.objects[at], (option,)
        rank = (1 if at == NOTHING else 0 if at in changed else 2, at)
        if game.decision == Decision.CHOOSE and at != NOTHING:
            if game.it.length and rank < outcome.last_choice:
                continue
            if at not in changed and not in_play(obj):
                likeness = (obj.card, obj.zone, obj.controller)
        ranked.setdefault(likeness, (option, rank))
    return sorted(ranked.values(), key=lambda pair: pair[1])


def _run_to_a_choice(game: Game, table: Table) -> None:
    while game.decision == Decision.NONE and not game.ending:
        is_busy = game.stack_size and game.stack[game.stack_size - 1].stage != Stage.WAITING
        if is_busy or game.stale or game.has_offer:
            run_on(game, table, 0, True)
        elif item := _take_trigger(game, lambda item: _is_bookkeeping(table, item)):
            stack.push(game, item)
            game.stack[game.stack_size - 1].at = table.abilities[item.ability].first_effect
            stack.begin_resolving(game, table)
        elif item := _take_trigger(game, lambda item: bool(item.is_copy)):
            stack.push(game, item)
        else:
            return


def _take_trigger(game: Game, is_wanted: Callable[[Item], bool]) -> Item | None:
    for place in range(game.trigger_count):
        if is_wanted(item := game.triggers[place]):
            game.trigger_count -= 1
            for at in range(place, game.trigger_count):
                game.triggers[at] = game.triggers[at + 1]
            return item
    return None


def triggers_of(board: Board, step: LoggedStep) -> list[Item]:
    """The engine's, with those that fire as Arena's are put on the stack with their targets."""
    game, table, index = board.game, board.table, board.replay.index
    for trigger in index.triggers(step):
        source = board.places.get(index.source(trigger.source))
        queued = [game.triggers[at] for at in range(game.trigger_count)]
        aimed = (
            (item, mode, aim)
            for item in queued
            if item.source == source and trigger.id in index.targets
            for mode in _with_modes(table, item.ability)
            for aim in _aims(board, trigger.id, mode)
        )
        for item, mode, aim in aimed:
            game.next_serial = trigger.id % _SERIALS - 1
            stack.push(game, copy_of(item))
            top = game.stack[game.stack_size - 1]
            top.ability, top.stage, top.at = mode, Stage.TARGETS, len(aim)
            _aim(board, top, aim)
            stack.continue_top(game, table)
            break
    queued = [game.triggers[at] for at in range(game.trigger_count)]
    return [item for item in queued if not _is_sagas_end(table, item.ability)]
