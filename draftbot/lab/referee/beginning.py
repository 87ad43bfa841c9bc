"""Beginning a logged step in the engine, with the choices that the log shows."""

from collections.abc import Iterator

from draftbot.datasets.arena_games import events as logged
from draftbot.datasets.arena_games.states import Zone as Place
from draftbot.engine_kit.plain import copy_of, new_plain
from draftbot.games.magic.engine import combat, stack, zones
from draftbot.games.magic.engine.basics import set_up_item
from draftbot.games.magic.engine.damage import deal_damage
from draftbot.games.magic.engine.flow import set_up_step
from draftbot.games.magic.engine.mana import pay
from draftbot.games.magic.engine.targets import collect_targets
from draftbot.games.magic.logged.positions import permanents_in
from draftbot.games.magic.logged.words import step_of
from draftbot.games.magic.state import NOTHING, Game, Item
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    MANA,
    Counter,
    Event,
    Kind,
    Op,
    Rule,
    Stage,
    Status,
    Step,
    Trait,
)
from draftbot.lab.referee.board import Board, Pending
from draftbot.lab.referee.readings import (
    abilities_of,
    aim,
    aims,
    readings_of,
    serial_of,
    ways_to_cast,
    with_modes,
    x_of,
)
from draftbot.lab.referee.searching import is_sagas_end, queue_at_once
from draftbot.lab.referee.steps import LoggedStep, StepKind

_ORIGINS: dict[str, int] = {
    Place.HAND: Status.FROM_HAND, Place.GRAVEYARD: Status.FROM_GRAVEYARD,
    Place.EXILE: Status.FROM_EXILE,
}  # fmt: skip


def beginnings(board: Board, step: LoggedStep) -> Iterator[Game]:
    """The step begun, in each way that fits the log. `board` has all their objects on return."""
    _fill_stack(board, step.subject if step.kind is StepKind.RESOLUTION else 0)
    begin = {
        StepKind.RESOLUTION: _resolutions, StepKind.DAMAGE: _damage, StepKind.ATTACK: _attack,
        StepKind.BLOCK: _block, StepKind.PLAY: _plays, StepKind.PHASE: _phase,
    }  # fmt: skip
    return begin[step.kind](board, step)


def _fill_stack(board: Board, apart_from: int) -> None:
    """What waits below is there to be countered, copied or asked about."""
    game, index = board.game, board.following.index
    for id in reversed(board.state.ids_in(Place.STACK)):
        it, source = board.state.objects[id], board.place(index.source(id))
        if id == apart_from or source == NOTHING:
            continue
        known, item = readings_of(board, it), new_plain(Item)
        ability = known[0].ability if known else board.layout.blank_ability
        set_up_item(item, ability, source, it.controller - 1)
        aim(board, item, next(aims(board, id, ability), ()))
        item.stage, item.x, game.next_serial = Stage.WAITING, x_of(board, id), serial_of(id) - 1
        stack.push(game, item)


def _make_mana(board: Board, game: Game, step: LoggedStep) -> None:
    """The engine uses up the very sources that the player did."""
    sources, table = game.sources, board.table
    for root in board.following.index.mana_sources(step):
        if (at := board.places.get(root, NOTHING)) != NOTHING:
            sources.length = sources.total = sources.amounts[0] = 1
            sources.objects[0], sources.colors[0] = at, MANA
            pay(game, table, game.objects[at].controller, table.abilities[0], 1, NOTHING)


def _note_payment(board: Board, game: Game, at: int, id: int) -> int:
    paid, spell = board.following.index.payments.get(id, []), game.objects[at]
    spell.x, spell.mana_spent = x_of(board, id), len(paid)
    spell.colors_spent = len({mana.color for mana in paid} - {"C"})
    sources = (board.following.index.objects.get(mana.source) for mana in paid)
    spell.treasure_spent = sum("Treasure" in it.subtypes for it in sources if it)
    return len(paid)


def payers(board: Board, step: LoggedStep) -> list[int]:
    """A seat for each mana that is paid in the course of a resolution."""
    objects = board.following.index.objects
    paid = step.all(logged.ManaPaid) if step.kind is StepKind.RESOLUTION else []
    return [objects[mana.source].controller for mana in paid if mana.source in objects]


def _resolutions(board: Board, step: LoggedStep) -> Iterator[Game]:
    it = step.before.objects[step.subject]
    readings = readings_of(board, it)
    for reading in (one for each in readings for one in (each, *each.along)):
        for root in (reading.source, reading.event_object, reading.paid_with):
            board.place(root)
    return (
        _resolution(board, step, reading._replace(ability=mode), targets)
        for reading in readings
        for mode in with_modes(board.table, reading.ability)
        for targets in aims(board, it.id, mode)
    )


def _item(board: Board, reading: Pending, controller: int) -> Item:
    item = new_plain(Item)
    set_up_item(item, reading.ability, board.place(reading.source), controller - 1)
    item.event_object, item.event_amount = board.place(reading.event_object), reading.event_amount
    item.paid_with, item.x = board.place(reading.paid_with), reading.x
    return item


def _resolution(board: Board, step: LoggedStep, reading: Pending, targets: tuple[int, ...]) -> Game:
    game, table, it = copy_of(board.game), board.table, step.before.objects[step.subject]
    ability, item = table.abilities[reading.ability], _item(board, reading, it.controller)
    effects = range(ability.first_effect, ability.end_effect)
    item.at = next(
        (at + 1 for at in effects if table.effects[at].op == Op.COSTS_PAID), effects.start
    )
    aim(board, item, targets)
    if ability.kind == Kind.CAST:
        spell = game.objects[item.source]
        zones.become(game, table, spell, ability.face or spell.printed)
        spell.traits |= Trait.TOKEN if ability.rules & Rule.AS_COPY else 0
        spell.status &= ~(Status.KICKED | Status.ALTERNATIVE | Status.SECOND_DOOR)
        spell.status |= ability.status | _origin(board, it.id)
        item.cost, item.is_copy = _note_payment(board, game, item.source, it.id), it.is_copy
    if ability.target_count:
        # This works out a bound that the targets' filters may have.
        collect_targets(game, table, item, 0, game.candidates)
    _make_mana(board, game, step)
    for seat in payers(board, step):
        game.players[seat - 1].floating += 1
        game.players[seat - 1].floating_colors = MANA
    for other in reading.along:
        queue_at_once(game, _item(board, other, it.controller))
    for which in abilities_of(board, item.source, Kind.TRIGGERED):
        if is_sagas_end(table, which) and ability.event == Event.ADVANCES:
            queue_at_once(game, _item(board, reading._replace(ability=which), it.controller))
    game.next_serial = serial_of(it.id) - 1
    stack.push(game, item)
    stack.begin_resolving(game, table)
    return game


def _origin(board: Board, id: int) -> int:
    cause = board.following.memory.causes.get(id)
    casts = (move for move in (cause.all(logged.Moved) if cause else ()) if move.why == "CastSpell")
    return next((Status.WAS_CAST | _ORIGINS.get(m.from_zone, 0) for m in casts if m.id == id), 0)


def _plays(board: Board, step: LoggedStep) -> Iterator[Game]:
    index = board.following.index
    if not step.subject:
        game = copy_of(board.game)
        _make_mana(board, game, step)
        return iter([game])
    it, at = index.objects[step.subject], board.place(index.source(step.subject))
    is_cast = any(
        m.id == it.id and m.why in ("CastSpell", "PlayLand") for m in step.all(logged.Moved)
    )
    ways = ways_to_cast(board, at, it) if is_cast else abilities_of(board, at, Kind.ACTIVATED)
    origin = board.game.objects[at].zone
    ways.sort(key=lambda way: board.table.abilities[way].zone != origin)
    return (
        _play(board, step, way, targets)
        for way in ways
        for targets in aims(board, step.subject, way)
    )


def _play(board: Board, step: LoggedStep, way: int, targets: tuple[int, ...]) -> Game:
    game, index, id = copy_of(board.game), board.following.index, step.subject
    at, size = board.place(index.source(id)), game.stack_size
    _make_mana(board, game, step)
    game.decider, game.next_serial = index.actions[id].source - 1, serial_of(id) - 1
    stack.play(game, board.table, at, way, 0)
    if game.stack_size > size:
        item, ability = game.stack[size], board.table.abilities[way]
        aim(board, item, targets)
        item.at, item.x = ability.target_count, x_of(board, id)
        if ability.kind == Kind.CAST:
            item.cost = _note_payment(board, game, item.source, id)
        elif ability.x_count:
            game.objects[at].x = item.x
    return game


def _run_step(board: Board, game: Game, step: Step) -> Game:
    game.step = step
    set_up_step(game, board.table)
    return game


def _phase(board: Board, step: LoggedStep) -> Iterator[Game]:
    game, now = copy_of(board.game), step_of(step.after)
    game.turn -= now == Step.UPKEEP
    # Arena has already decided whose turn it is.
    game.objects[game.active].counters[Counter.EXTRA_TURNS] = 0
    yield _run_step(board, game, now)


def _declare(board: Board, game: Game, step: LoggedStep, role: Status) -> None:
    root = board.following.index.root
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
    """With the engine's own assignment, and then with the logged one."""
    yield _run_step(board, copy_of(board.game), step_of(step.after))
    game, root = copy_of(board.game), board.following.index.root
    game.step = step_of(step.after)
    hits = {
        (board.places.get(root(hit.source)), board.places.get(root(hit.target))): hit.amount
        for hit in step.all(logged.Damaged)
    }
    for at in board.layout.labels:
        if game.objects[at].status & Status.ATTACKING:
            _fight(game, board.table, at, {to: n for (by, to), n in hits.items() if by == at})
    yield game


def _fight(game: Game, table: Table, at: int, shares: dict[int | None, int]) -> None:
    """The logged shares are followed as far as they are legal."""
    attacker, is_first = game.objects[at], game.step == Step.FIRST_STRIKE
    combat.find_blockers(game, at, game.subjects)
    blockers = game.subjects.members[: game.subjects.length]
    for blocker in blockers:
        if combat.strikes(obj := game.objects[blocker], is_first):
            dealt = deal_damage(game, table, blocker, at, combat.strength(obj))
            combat.after_hitting(game, table, blocker, dealt)
    if not combat.strikes(attacker, is_first):
        return
    left, dealt = max(combat.strength(attacker), 0), 0
    is_trampling = attacker.traits & Trait.TRAMPLE and shares.get(attacker.foe)
    for blocker in blockers:
        least = combat.lethal_damage(attacker, game.objects[blocker]) if is_trampling else 0
        is_last = blocker == blockers[-1] and not is_trampling
        share = left if is_last else min(max(shares.get(blocker, 0), least), left)
        dealt += deal_damage(game, table, at, blocker, share)
        left -= share
    combat.finish_strike(game, table, at, left, dealt)
