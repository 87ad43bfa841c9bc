"""The verdict on each step of a logged game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from draftbot.core.errors import DraftbotError
from draftbot.datasets.arena_games.events import AbilityCreated, Damaged, Moved, Scried
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.states import Zone
from draftbot.engine_kit.plain import copy_of
from draftbot.engine_kit.randomness import reseed
from draftbot.games.magic.engine.basics import event_bit, in_play
from draftbot.games.magic.linking import TableFullError
from draftbot.games.magic.logged.cards import ArenaCards
from draftbot.games.magic.logged.positions import permanents_in
from draftbot.games.magic.logged.words import step_of
from draftbot.games.magic.state import Item
from draftbot.games.magic.vocabulary import ABANDONED, Event, Step, union
from draftbot.lab.referee import facts, playing
from draftbot.lab.referee.board import Board, Pending, Replay
from draftbot.lab.referee.facts import Difference, Facts
from draftbot.lab.referee.skipping import (
    Skip,
    is_followed,
    is_lost,
    is_printed,
    unless_exact,
    why_not,
)
from draftbot.lab.referee.steps import SEATS, Index, LoggedStep, StepKind, steps_of

MOST_TRIES = 200
"""Of the ways that a step's unlogged choices could go."""
_MOST_SEEDS = 30
_ALWAYS_COUNTED = (StepKind.RESOLUTION, StepKind.DAMAGE)
_PHASE_EVENTS = {
    Step.UPKEEP: (Event.UPKEEP, Event.UNTAPS), Step.DRAW: (Event.DRAW_STEP, Event.DRAWS),
    Step.FIRST_MAIN: (Event.FIRST_MAIN,), Step.COMBAT: (Event.COMBAT,),
    Step.END_OF_COMBAT: (Event.END_OF_COMBAT,), Step.SECOND_MAIN: (Event.SECOND_MAIN,),
    Step.END: (Event.END_STEP,),
}  # fmt: skip


@dataclass(frozen=True)
class Verdict:
    kind: StepKind
    turn: int
    state: int
    """Arena's number for the state that the step begins with."""
    card: str = ""
    skip: Skip | None = None
    arena: str = ""
    ours: str = ""
    blamed: str = ""
    """The card that must be at fault, if only one can be."""

    @property
    def agrees(self) -> bool:
        return not (self.skip or self.arena)


class Attempt(NamedTuple):
    differences: list[Difference]
    board: Board
    triggers: list[Item]


def verdicts(game: LoggedGame, cards: ArenaCards) -> Iterator[Verdict]:
    """For each resolution and combat damage, and each other step that triggers or disagrees."""
    index = Index(game, cards)
    steps = steps_of(game, index)
    try:
        replay = Replay(index)
    except TableFullError:
        yield from (
            _skipped(step, index, Skip.NO_POSITION) for step in steps if _counts(step, index)
        )
        return
    for step in steps:
        if step.before.turn.number != step.after.turn.number:
            replay.begin_turn(step.after)
        verdict, attempt = _judge(step, replay)
        if attempt and not attempt.differences:
            _keep(step, replay, attempt)
        else:
            replay.note(step)
        left = (m.id for m in step.all(Moved) if m.from_zone == Zone.BATTLEFIELD)
        replay.memory.departures |= dict.fromkeys(map(index.root, left), step)
        stacked = [step.subject] * (step.kind is StepKind.PLAY)
        replay.memory.causes |= dict.fromkeys(
            [*stacked, *(t.id for t in index.triggers(step))], step
        )
        if verdict and (verdict.arena or _counts(step, index)):
            yield verdict


def _counts(step: LoggedStep, index: Index) -> bool:
    if step.kind is StepKind.DAMAGE:
        return any(it.attack_state for it in permanents_in(step.before))
    return step.kind is StepKind.RESOLUTION or bool(index.triggers(step))


def _skipped(step: LoggedStep, index: Index, reason: Skip | None) -> Verdict:
    card = index.found(index.source(step.subject)).name if step.subject else ""
    return Verdict(step.kind, step.after.turn.number, step.updates[0].after.id, card, reason)


def _judge(step: LoggedStep, replay: Replay) -> tuple[Verdict | None, Attempt | None]:
    index = replay.index
    if step.kind is StepKind.PHASE and not _may_trigger(step, replay):
        return None, None
    if is_lost(step):
        return _skipped(step, index, Skip.LOST), None
    before = facts.state_facts(step.before, index)
    if reason := why_not(step, replay, before, facts.state_facts(step.after, index)):
        return _skipped(step, index, reason), None
    try:
        is_phase = step.kind is StepKind.PHASE
        board = Board(
            replay, replace(step.before, turn=step.after.turn) if is_phase else step.before
        )
    except DraftbotError:
        return _skipped(step, index, Skip.NO_POSITION), None
    arena = facts.arena_facts(step, index, before)
    triggers = [index.source(each.source) for each in _compared_triggers(step, replay)]
    best = None
    for attempt in islice(_attempts(step, board, before, arena, triggers), MOST_TRIES):
        if best is None or len(attempt.differences) < len(best.differences):
            best = attempt
        if not best.differences:
            break
    verdict = _skipped(step, index, None)
    if best is None:
        targets = ", ".join(_name(id, replay) for id in index.targets.get(step.subject, ()))
        arena_says = f"it targets {targets}" if targets else "it has no target"
        ours = "no ability of the card fits that"
        return replace(verdict, arena=arena_says, ours=ours, blamed=verdict.card), None
    if best.board.game.ending in ABANDONED:
        return replace(verdict, skip=Skip.NO_POSITION), None
    if best.differences:
        return _disagreement(verdict, step, best), best
    if step.kind not in _ALWAYS_COUNTED and not triggers:
        return replace(verdict, skip=_why_untriggered(step, replay)), best
    spell = index.root(step.subject)
    changes = [one for one in facts.differences(arena, before) if one.root != spell]
    if not (changes or triggers or spell in map(index.root, step.after.ids_in(Zone.BATTLEFIELD))):
        return replace(verdict, skip=Skip.NO_CHANGE), best
    return verdict, best


def _why_untriggered(step: LoggedStep, replay: Replay) -> Skip:
    """Of a step none of whose triggers could be compared."""
    sources = (replay.index.source(each.source) for each in replay.index.triggers(step))
    return next(
        (why for root in sources for why in unless_exact(root, replay, Skip.INEXACT)),
        Skip.UNCHECKED,
    )


def _may_trigger(step: LoggedStep, replay: Replay) -> bool:
    """Most phases begin with nothing to check, and are not worth setting up."""
    events, index = _PHASE_EVENTS.get(step_of(step.after), ()), replay.index
    if not events or not step.before.turn.number:
        return False
    if index.triggers(step):
        return True
    state, memory = step.before, replay.memory
    ids = [
        *state.ids_in(Zone.BATTLEFIELD),
        *(id for seat in SEATS for id in state.ids_in(Zone.GRAVEYARD, seat)),
    ]
    cards = [replay.table.cards[replay.cards.index[index.found(id).key]] for id in ids]
    kept = (memory.objects.get(root) for root in (*memory.makers, *map(index.root, ids)))
    mask = union(
        *(card.events for card in cards),
        *(one.obj.events for one in kept if one and in_play(one.obj)),
    )
    return any(mask & event_bit(event) for event in events)


def _compared_triggers(step: LoggedStep, replay: Replay) -> list[AbilityCreated]:
    """Those of exact cards, unless they were granted or set up by a step that we did not follow."""
    index = replay.index
    return [
        each
        for each in index.triggers(step)
        if is_followed(source := index.source(each.source), replay)
        and (
            source not in replay.memory.unfollowed
            or each.id not in index.objects
            or is_printed(index.objects[each.id], replay)
        )
    ]


def _attempts(
    step: LoggedStep, board: Board, before: Facts, arena: Facts, triggers: list[int]
) -> Iterator[Attempt]:
    replay, index = board.replay, board.replay.index
    roots = {one.root for one in facts.differences(arena, before)}
    roots |= {index.root(id) for scry in step.all(Scried) for id in scry.bottom}
    beginnings = playing.beginnings(board, step)
    changed = {board.places[root] for root in roots if root in board.places}
    payers = playing.payers(board, step)
    wanted = facts.with_triggers({} if step.kind is StepKind.PHASE else arena, triggers)
    for seat in set(payers):
        wanted[seat] = wanted[seat] | {facts.MANA_PAID: payers.count(seat)}
    for beginning in beginnings:
        for seed in range(_MOST_SEEDS):
            game, is_random = copy_of(beginning), False
            reseed(game.dice, seed, 2)
            dice = game.dice.state
            for outcome in playing.outcomes(game, board.table, changed):
                ended = board.fork(outcome.game)
                ours = facts.our_facts(ended, board, arena, outcome.looked_at)
                for seat in set(payers):
                    ours[seat][facts.MANA_PAID] = (
                        payers.count(seat) - ended.game.players[seat - 1].floating
                    )
                queued = [] if ended.game.ending else playing.triggers_of(ended, step)
                sources = [_maker(ended, item) for item in queued]
                sources = [
                    root
                    for root in sources
                    if root not in ended.places or is_followed(root, replay)
                ]
                sources = triggers if ended.game.ending else sources
                ours = facts.with_triggers({} if step.kind is StepKind.PHASE else ours, sources)
                yield Attempt(facts.differences(wanted, ours), ended, queued)
                is_random |= outcome.game.dice.state != dice
            if not is_random:
                break


def _maker(board: Board, item: Item) -> int:
    """The root of the card that Arena takes for a trigger's source."""
    root = board.roots.get(item.source, facts.unnamed(item.source))
    return board.replay.memory.makers.get(root, root)


def _keep(step: LoggedStep, replay: Replay, attempt: Attempt) -> None:
    board, index, game = attempt.board, replay.index, attempt.board.game
    replay.keep(board, step)

    def pending(item: Item) -> Pending:
        source, event_object, paid_with = (
            board.roots.get(at, 0) for at in (item.source, item.event_object, item.paid_with)
        )
        return Pending(item.ability, source, event_object, item.event_amount, paid_with, item.x)

    for trigger in index.triggers(step):
        own = [
            one for one in attempt.triggers if _maker(board, one) == index.source(trigger.source)
        ]
        notes = index.notes_of(trigger.id, "TriggeringObject")
        causes = {index.source(id) for note in notes for id in note.affected}
        own.sort(key=lambda one: board.roots.get(one.event_object) not in causes)
        if own:
            replay.memory.pending[trigger.id] = [*dict.fromkeys(map(pending, own))]
    if step.kind is StepKind.PLAY and step.subject in step.after.ids_in(Zone.STACK):
        played = (game.stack[at] for at in range(game.stack_size))
        replay.memory.pending[step.subject] = [
            pending(one) for one in played if one.serial == step.subject
        ]


def _name(root: int, replay: Replay) -> str:
    if root in SEATS:
        return "you" if root == replay.index.seat else "the opponent"
    return replay.index.found(root).name


def _disagreement(verdict: Verdict, step: LoggedStep, best: Attempt) -> Verdict:
    replay = best.board.replay
    roots = {
        *replay.memory.makers.values(),
        *best.board.places,
        *(one.root for one in best.differences),
    }
    roots |= {one.arena for one in best.differences if isinstance(one.arena, int)}
    names = {root: _name(root, replay) for root in roots} | facts.names_in(best.board)
    arena, ours = facts.in_words(best.differences, names)
    triggered = {one.root for one in best.differences if one.aspect == facts.TRIGGERS}
    if len(triggered) == len(best.differences) == 1:
        blamed = names[min(triggered)]
    else:
        blamed = verdict.card
    fighters = [replay.index.root(hit.source) for hit in step.all(Damaged)]
    suspects = [one.root for one in best.differences if one.root not in SEATS] + fighters
    card = blamed or next((names[root] for root in suspects if root in names), "")
    return replace(verdict, card=card, arena=arena, ours=ours, blamed=blamed)
