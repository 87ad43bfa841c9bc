"""The abilities that a step triggers, in Arena and in the engine."""

from draftbot.datasets.arena_games.events import AbilityCreated
from draftbot.games.magic.engine import stack
from draftbot.games.magic.engine.basics import event_bit, in_play
from draftbot.games.magic.engine.queries import holds
from draftbot.games.magic.logged.words import step_of
from draftbot.games.magic.state import Item
from draftbot.games.magic.vocabulary import Event, Stage, Step, union
from draftbot.lab.referee.board import Board, Following, Pending
from draftbot.lab.referee.facts import unnamed
from draftbot.lab.referee.readings import aim, aims, serial_of, with_modes
from draftbot.lab.referee.searching import is_sagas_end
from draftbot.lab.referee.skipping import is_followed
from draftbot.lab.referee.steps import SEATS, LoggedStep

_PHASE_EVENTS = {
    Step.UPKEEP: (Event.UPKEEP, Event.UNTAPS), Step.DRAW: (Event.DRAW_STEP, Event.DRAWS),
    Step.FIRST_MAIN: (Event.FIRST_MAIN,), Step.COMBAT: (Event.COMBAT,),
    Step.END_OF_COMBAT: (Event.END_OF_COMBAT,), Step.SECOND_MAIN: (Event.SECOND_MAIN,),
    Step.END: (Event.END_STEP,),
}  # fmt: skip


def may_trigger(step: LoggedStep, following: Following) -> bool:
    """Most phases begin with nothing to check, and are not worth setting up."""
    events, index = _PHASE_EVENTS.get(step_of(step.after), ()), following.index
    if not events or not step.before.turn.number:
        return False
    state, memory = step.before, following.memory
    buried = (id for seat in SEATS for id in state.ids_in("Graveyard", seat))
    roots = [*map(index.root, (*state.ids_in("Battlefield"), *buried))]
    cards = (following.table.cards[following.cards.index[index.found(id).key]] for id in roots)
    kept = (memory.objects[root].obj for root in (*memory.makers, *roots) if root in memory.objects)
    mask = union(*(card.events for card in cards), *(obj.events for obj in kept if in_play(obj)))
    return bool(index.triggers(step)) or any(mask & event_bit(event) for event in events)


def arenas(step: LoggedStep, following: Following) -> list[AbilityCreated]:
    """Those of exact cards, unless they were granted or set up by a step that we did not follow."""
    index = following.index
    return [
        each
        for each in index.triggers(step)
        if is_followed(source := index.source(each.source), following)
        and (source not in following.memory.unfollowed or index.is_printed(each.id))
    ]


def ours(board: Board, step: LoggedStep) -> list[list[Item]]:
    """Of exact cards, each as the engine's items.

    There are several where the engine sets up one delayed trigger for each of several objects.
    """
    game, memory = board.game, board.following.memory
    _announce(board, step)
    groups: dict[object, list[Item]] = {}
    for at in range(game.trigger_count):
        item = game.triggers[at]
        root, maker = board.roots.get(item.source, 0), maker_of(board, item)
        is_compared = not root or is_followed(maker, board.following)
        fires = holds(game, board.table, item, board.table.abilities[item.ability].proviso)
        if not (is_compared and fires) or is_sagas_end(board.table, item.ability):
            continue
        key = (memory.batches[root], item.ability) if root in memory.batches else at
        groups.setdefault(key, []).append(item)
    return [*groups.values()]


def _announce(board: Board, step: LoggedStep) -> None:
    """A step ends with Arena's triggers on the stack, and their targeting may trigger more."""
    game, table, index = board.game, board.table, board.following.index
    for trigger in index.triggers(step):
        queued = [
            game.triggers[at] for at in range(game.trigger_count) if trigger.id in index.targets
        ]
        ways = (
            (item, mode, targets)
            for item in queued
            if maker_of(board, item) == index.source(trigger.source)
            for mode in with_modes(table, item.ability)
            for targets in aims(board, trigger.id, mode)
        )
        if way := next(ways, None):
            game.next_serial = serial_of(trigger.id) - 1
            stack.push(game, way[0])
            top = game.stack[game.stack_size - 1]
            top.ability, top.stage, top.at = way[1], Stage.TARGETS, len(way[2])
            aim(board, top, way[2])
            stack.continue_top(game, table)


def maker_of(board: Board, item: Item) -> int:
    """The root of the card that Arena takes for a trigger's source."""
    root = board.roots.get(item.source, unnamed(item.source))
    return board.following.memory.makers.get(root, root)


def pending(board: Board, items: list[Item]) -> Pending:
    first, *others = items
    source, event_object, paid_with = (
        board.roots.get(at, 0) for at in (first.source, first.event_object, first.paid_with)
    )
    along = tuple(pending(board, [other]) for other in others)
    return Pending(
        first.ability, source, event_object, first.event_amount, paid_with, first.x, along
    )


def remember(board: Board, step: LoggedStep, queued: list[list[Item]]) -> None:
    """What each of Arena's may be, the likeliest first."""
    index = board.following.index
    for trigger in index.triggers(step):
        notes = index.notes_of(trigger.id, "TriggeringObject")
        causes = {index.source(id) for note in notes for id in note.affected}
        own = [
            pending(board, items)
            for items in queued
            if maker_of(board, items[0]) == index.source(trigger.source)
        ]
        if own := sorted(dict.fromkeys(own), key=lambda one: one.event_object not in causes):
            board.following.memory.pending[trigger.id] = own
