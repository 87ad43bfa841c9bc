"""Carrying from one step to the next what no state shows."""

from collections.abc import Collection, Iterator

from draftbot.datasets.arena_games import events as logged
from draftbot.datasets.arena_games.states import MINUS_ONE, PLUS_ONE, GameState
from draftbot.datasets.arena_games.states import Zone as Place
from draftbot.games.magic.engine.flow import set_up_step
from draftbot.games.magic.logged.positions import permanents_in
from draftbot.games.magic.state import LOG_LENGTH
from draftbot.games.magic.vocabulary import (
    Event,
    Step,
    Zone,
)
from draftbot.lab.referee.board import Board, Following, Kept, engine_turn
from draftbot.lab.referee.steps import SEATS, Index, LoggedStep, StepKind

_MOVES = {
    "CastSpell": Event.IS_CAST, "Sacrifice": Event.IS_SACRIFICED, "Discard": Event.IS_DISCARDED,
}  # fmt: skip


def begin_turn(following: Following, state: GameState) -> None:
    """The engine's own cleanup decides what lasts."""
    memory = following.memory
    if board := following.last:
        game = board.game
        game.step, game.turn = Step.CLEANUP, max(game.turn, engine_turn(state) - 1)
        game.players[game.active].zones[Zone.HAND].length = 0
        set_up_step(game, following.table)
        _keep_objects(board)
    casts = (root for event, root, _ in memory.happened if event == Event.IS_CAST)
    casters = [it.owner for root in casts if (it := following.index.first_seen(root))]
    memory.spells.append(tuple(map(casters.count, SEATS)))
    memory.happened, memory.hits = [], set()


def keep(board: Board, step: LoggedStep) -> None:
    """After a step that agreed."""
    following, game = board.following, board.game
    memory, index = following.memory, following.index
    for at in range(game.object_count):
        if at not in board.roots and board.is_delayed_trigger(at):
            board.name(at, root := -1 - len(memory.makers))
            memory.makers[root], memory.batches[root] = index.source(step.subject), step.subject
    board.ids = {index.root(id): id for ids in (SEATS, *step.after.zones.values()) for id in ids}
    following.last = board
    _keep_objects(board)
    for at in range(board.log_start, game.log_size):
        entry = game.log[at % LOG_LENGTH]
        if entry.object_id in board.roots:
            memory.happened.append((entry.event, board.roots[entry.object_id], entry.amount))
    if step.kind is StepKind.RESOLUTION:
        memory.explained |= step.after.lasting.keys() - step.before.lasting.keys()


def _keep_objects(board: Board) -> None:
    game, roots, memory = board.game, board.roots, board.following.memory
    for at, root in roots.items():
        obj = game.objects[at]
        link, host = roots.get(obj.link, 0), roots.get(obj.host, 0)
        memory.objects[root] = Kept(obj, board.ids.get(root, 0), link, host)
    memory.modifiers = [
        (roots[one.object_id], roots.get(one.source, 0), one)
        for one in (game.modifiers[at] for at in range(game.modifier_count))
        if one.object_id in roots and one.effect not in board.layout.adjustments
    ]


def note(following: Following, step: LoggedStep, fired: Collection[int]) -> None:
    """After any other step, in which the engine took these roots to trigger."""
    memory, index = following.memory, following.index
    memory.happened += _happenings(step, index)
    if step.kind is StepKind.RESOLUTION:
        memory.unfollowed.add(index.source(step.subject))
    for id, grant in step.after.lasting.items():
        if "AddAbility" in grant.kinds and id not in step.before.lasting:
            memory.unfollowed.update(map(index.root, grant.affected))
    used = {
        index.source(one.source) for one in index.triggers(step) if not index.is_printed(one.id)
    }
    for root, maker in memory.makers.items():
        if root in fired or maker in used:
            memory.objects[root].obj.zone = Zone.NOWHERE
            memory.unfollowed.add(maker)


def note_causes(following: Following, step: LoggedStep) -> None:
    """After every step."""
    memory, index = following.memory, following.index
    left = (move.id for move in step.all(logged.Moved) if move.from_zone == Place.BATTLEFIELD)
    memory.departures |= dict.fromkeys(map(index.root, left), step)
    memory.causes |= {trigger.id: step for trigger in index.triggers(step)}
    hits = (hit for hit in step.all(logged.Damaged) if hit.amount)
    memory.hits |= {(index.source(hit.source), index.root(hit.target)) for hit in hits}
    if step.kind is StepKind.PLAY:
        memory.causes[step.subject] = step


def _happenings(step: LoggedStep, index: Index) -> Iterator[tuple[int, int, int]]:
    """By Arena's word, for cards that ask what happened this turn."""
    root = index.root
    for event in step.events:
        if isinstance(event, logged.Moved):
            yield from ((kind, root(event.id), 1) for kind in _events_of(event))
            if event.why == "Draw":
                yield Event.DRAWS, event.owner, 1
            elif event.why == "CastSpell":
                yield Event.SPENDS, event.owner, len(index.payments.get(event.id, ()))
        elif isinstance(event, logged.TokenCreated):
            yield Event.ENTERS, root(event.id), 1
        elif isinstance(event, logged.LifeChanged):
            kind = Event.GAINS_LIFE if event.change > 0 else Event.LOSES_LIFE
            yield kind, event.seat, abs(event.change)
        elif isinstance(event, logged.CountersChanged) and event.change > 0:
            kinds = {PLUS_ONE: Event.GETS_COUNTERS, MINUS_ONE: Event.GETS_MINUS_COUNTERS}
            yield kinds.get(event.kind, Event.GETS_OTHER_COUNTERS), root(event.target), event.change
        elif isinstance(event, logged.Damaged) and event.amount:
            yield Event.IS_DAMAGED, root(event.target), event.amount
            if event.is_combat and event.target in SEATS:
                yield Event.HITS_PLAYER, root(event.source), event.amount
    if step.kind is StepKind.ATTACK:
        attackers = [it for it in permanents_in(step.after) if it.attack_state == "Attacking"]
        yield from ((Event.ATTACKS, root(it.id), len(attackers)) for it in attackers)
        yield Event.DECLARES_ATTACK, step.after.turn.active, len(attackers)


def _events_of(move: logged.Moved) -> list[Event]:
    is_buried, leaves = move.to_zone == Place.GRAVEYARD, move.from_zone == Place.BATTLEFIELD
    holds = {
        Event.ENTERS: move.to_zone == Place.BATTLEFIELD,
        Event.DIES: leaves and is_buried,
        Event.LEAVES: leaves,
        Event.IS_BURIED: is_buried,
        Event.LEAVES_GRAVEYARD: move.from_zone == Place.GRAVEYARD,
    } | {event: move.why == why for why, event in _MOVES.items()}
    return [event for event, is_so in holds.items() if is_so]
