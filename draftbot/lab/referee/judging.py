"""The verdict on each step of a logged game."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from draftbot.core.errors import DraftbotError
from draftbot.datasets.arena_games.events import Damaged, Scried
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.states import Zone
from draftbot.games.magic.linking import TableFullError
from draftbot.games.magic.logged.cards import ArenaCards
from draftbot.games.magic.logged.positions import permanents_in
from draftbot.games.magic.state import Item
from draftbot.games.magic.vocabulary import ABANDONED
from draftbot.lab.referee import facts, remembering, triggers
from draftbot.lab.referee.beginning import beginnings, payers
from draftbot.lab.referee.board import Board, Following
from draftbot.lab.referee.facts import Difference, Facts
from draftbot.lab.referee.searching import outcomes
from draftbot.lab.referee.skipping import Skip, has_bystander, is_lost, why_not, why_unfollowed
from draftbot.lab.referee.steps import SEATS, Index, LoggedStep, StepKind, steps_of

MOST_TRIES = 200
"""Of the ways that a step's unlogged choices could go."""


@dataclass(frozen=True)
class Verdict:
    kind: StepKind
    turn: int
    state: int
    """Arena's number for the step's first state."""
    card: str = ""
    skip: Skip | None = None
    arena: str = ""
    """With `ours`, the facts in which the nearest of the engine's results differs."""
    ours: str = ""
    is_to_blame: bool = False
    """The disagreement is about this card's own ability, and is not likely another card's doing."""

    @property
    def agrees(self) -> bool:
        return not (self.skip or self.arena)


class Attempt(NamedTuple):
    differences: list[Difference]
    board: Board
    triggered: list[list[Item]]


def verdicts(game: LoggedGame, cards: ArenaCards) -> Iterator[Verdict]:
    """For each resolution and combat damage, and each other step that triggers or disagrees."""
    index = Index(game, cards)
    steps = steps_of(game, index)
    try:
        following = Following(index)
    except TableFullError:
        yield from (_verdict(one, index, Skip.NO_POSITION) for one in steps if _counts(one, index))
        return
    for step in steps:
        if step.before.turn.number != step.after.turn.number:
            remembering.begin_turn(following, step.after)
        verdict, attempt = judge(step, following)
        if attempt and not attempt.differences:
            _keep(step, attempt)
        else:
            fired = attempt.triggered if attempt else []
            sources = [
                attempt.board.roots.get(i.source, 0) for own in fired for i in own if attempt
            ]
            remembering.note(following, step, sources)
        remembering.note_causes(following, step)
        if verdict.arena or _counts(step, index):
            yield verdict


def _counts(step: LoggedStep, index: Index) -> bool:
    if step.kind is StepKind.DAMAGE:
        return any(it.attack_state for it in permanents_in(step.before))
    return step.kind is StepKind.RESOLUTION or bool(index.triggers(step))


def _verdict(step: LoggedStep, index: Index, skip: Skip | None = None) -> Verdict:
    card = index.found(index.source(step.subject)).name if step.subject else ""
    return Verdict(step.kind, step.after.turn.number, step.updates[0].after.id, card, skip)


def judge(step: LoggedStep, following: Following) -> tuple[Verdict, Attempt | None]:
    index, is_phase = following.index, step.kind is StepKind.PHASE
    if is_phase and not triggers.may_trigger(step, following):
        return _verdict(step, index, Skip.NO_POSITION), None
    if is_lost(step, following):
        return _verdict(step, index, Skip.LOST), None
    before, after = (facts.state_facts(state, index) for state in (step.before, step.after))
    if reason := why_not(step, following, before, after):
        return _verdict(step, index, reason), None
    try:
        board = Board(
            following, replace(step.before, turn=step.after.turn) if is_phase else step.before
        )
    except DraftbotError:
        return _verdict(step, index, Skip.NO_POSITION), None
    arena = facts.arena_facts(step, index, before, after)
    triggered = [index.source(each.source) for each in triggers.arenas(step, following)]
    best = _nearest(islice(_attempts(step, board, before, arena, triggered), MOST_TRIES))
    if best and best.board.game.ending in ABANDONED:
        return _verdict(step, index, Skip.NO_POSITION), None
    if best is None or best.differences:
        return _disagreement(step, following, best), best
    return _verdict(step, index, _why_empty(step, following, before, arena, triggered)), best


def _why_empty(
    step: LoggedStep, following: Following, before: Facts, arena: Facts, triggered: list[int]
) -> Skip | None:
    """An agreement counts only if there was something to agree on."""
    index = following.index
    if triggered:
        return None
    if step.kind not in (StepKind.RESOLUTION, StepKind.DAMAGE):
        sources = (index.source(each.source) for each in index.triggers(step))
        reasons = (why_unfollowed(root, following, Skip.INEXACT) for root in sources)
        return next(filter(None, reasons), Skip.UNCHECKED)
    spell = index.root(step.subject)
    has_entered = spell in map(index.root, step.after.ids_in(Zone.BATTLEFIELD))
    has_changed = any(one.root != spell for one in facts.differences(arena, before))
    return None if has_entered or has_changed else Skip.NO_CHANGE


def _nearest(attempts: Iterator[Attempt]) -> Attempt | None:
    best = None
    for attempt in attempts:
        if not attempt.differences:
            return attempt
        if best is None or len(attempt.differences) < len(best.differences):
            best = attempt
    return best


def _attempts(
    step: LoggedStep, board: Board, before: Facts, arena: Facts, triggered: list[int]
) -> Iterator[Attempt]:
    index, is_phase = board.following.index, step.kind is StepKind.PHASE
    roots = {one.root for one in facts.differences(arena, before)}
    roots |= {index.root(id) for scry in step.all(Scried) for id in scry.bottom}
    # The engine may have, or lack, the triggers of Arena's that are not compared.
    optional = Counter(index.source(each.source) for each in index.triggers(step))
    optional += Counter(index.dropped(step))
    optional -= Counter(triggered)
    games, paid = beginnings(board, step), payers(board, step)
    changed = {board.places[root] for root in roots if root in board.places}
    # What ends with a turn is made up for in each position, so a phase has only its triggers.
    wanted = facts.counted({} if is_phase else arena, facts.TRIGGERS, triggered)
    wanted = facts.counted(wanted, facts.MANA_PAID, paid)
    for outcome in (each for game in games for each in outcomes(game, board.table, changed)):
        ended = board.fork(outcome.game)
        ours = facts.our_facts(ended, board, arena, outcome.looked_at)
        # Nothing triggers once the game is over, but the engine may have queued it.
        fired = [] if ended.game.ending else triggers.ours(ended, step)
        sources = Counter(triggers.maker_of(ended, items[0]) for items in fired)
        sources -= (sources - Counter(triggered)) & optional
        ours = facts.counted(
            {} if is_phase else ours,
            facts.TRIGGERS,
            triggered if ended.game.ending else [*sources.elements()],
        )
        for seat in set(paid):
            ours[seat][facts.MANA_PAID] = paid.count(seat) - ended.game.players[seat - 1].floating
        yield Attempt(facts.differences(wanted, ours), ended, fired)


def _keep(step: LoggedStep, attempt: Attempt) -> None:
    board, game = attempt.board, attempt.board.game
    remembering.keep(board, step)
    triggers.remember(board, step, attempt.triggered)
    if step.kind is StepKind.PLAY:
        played = (game.stack[at] for at in range(game.stack_size))
        if own := [triggers.pending(board, [one]) for one in played if one.serial == step.subject]:
            board.following.memory.pending[step.subject] = own


def _disagreement(step: LoggedStep, following: Following, best: Attempt | None) -> Verdict:
    index, is_doubtful = following.index, has_bystander(step, following)
    verdict = _verdict(step, index)

    def name(root: int) -> str:
        if root in SEATS:
            return "you" if root == index.seat else "the opponent"
        return (best and facts.unnamed_name(best.board, root)) or index.found(root).name

    if best is None:
        targets = " and ".join(map(name, index.targets.get(step.subject, ())))
        arena = f"it targets {targets}" if targets else "it is used with no target"
        verdict = replace(verdict, arena=arena, ours="no ability of the card fits that")
        return replace(verdict, is_to_blame=not is_doubtful)
    arena, ours = facts.in_words(best.differences, name)
    verdict = replace(verdict, arena=arena, ours=ours)
    roots = [one.root for one in best.differences if one.root not in SEATS]
    if all(one.aspect == facts.TRIGGERS for one in best.differences):
        # Some cards make others trigger twice, or not at all.
        is_sure = not is_doubtful or not any(one.ours for one in best.differences)
        return replace(verdict, card=name(roots[0]), is_to_blame=is_sure)
    if verdict.card:
        return replace(verdict, is_to_blame=True)
    dealers = [index.root(hit.source) for hit in step.all(Damaged)]
    return replace(verdict, card=next(map(name, [*roots, *dealers]), ""))
