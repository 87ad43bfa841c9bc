"""Running a step to its end, in each way that the choices which the log leaves out can go."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from draftbot.engine_kit.plain import copy_of
from draftbot.engine_kit.randomness import reseed
from draftbot.games.magic.engine import stack
from draftbot.games.magic.engine.basics import in_play
from draftbot.games.magic.engine.flow import answer, run_on
from draftbot.games.magic.state import NOTHING, Game, Item
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    Counter,
    Decision,
    Event,
    Kind,
    Op,
    Rule,
    Stage,
    Subject,
)

_MOST_SEEDS = 30
_AT_ONCE = -1
"""The serial of a queued trigger that is part of the step, and waits for no priority."""


class Outcome(NamedTuple):
    game: Game
    looked_at: int = 0
    """The most cards that a choice was made among, off a library."""
    last_choice: tuple[int, ...] = ()


def outcomes(game: Game, table: Table, changed: Collection[int]) -> Iterator[Outcome]:
    """First those that pick the objects which Arena changed. Chance is tried with many seeds."""
    for seed in range(_MOST_SEEDS):
        seeded, is_random = copy_of(game), False
        reseed(seeded.dice, seed, 2)
        dice = seeded.dice.state
        for outcome in _outcomes(seeded, table, changed):
            is_random |= outcome.game.dice.state != dice
            yield outcome
        if not is_random:
            return


def _outcomes(game: Game, table: Table, changed: Collection[int]) -> Iterator[Outcome]:
    branches = [(Outcome(game), NOTHING)]
    while branches:
        outcome, option = branches.pop()
        if option != NOTHING:
            outcome = outcome._replace(game=copy_of(outcome.game))
            answer(outcome.game, table, option)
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
    game = outcome.game
    ranked: dict[tuple[int, ...], tuple[int, tuple[int, ...]]] = {}
    for option in range(game.option_count):
        at = game.options[option].object_id
        obj = game.objects[at]
        likeness: tuple[int, ...] = (option,)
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
        elif item := _take_trigger(game, lambda item: _is_at_once(table, item)):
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


def queue_at_once(game: Game, item: Item) -> None:
    item.serial = _AT_ONCE
    game.triggers[game.trigger_count] = item
    game.trigger_count += 1


def is_sagas_end(table: Table, which: int) -> bool:
    """The engine sacrifices a Saga by a trigger that waits beneath its last chapter."""
    ability = table.abilities[which]
    last = table.effects[ability.end_effect - 1]
    is_own_sacrifice = (last.op, last.subject) == (Op.SACRIFICE, Subject.SELF)
    return ability.event == Event.ADVANCES and is_own_sacrifice


def _is_at_once(table: Table, item: Item) -> bool:
    """The engine also uses triggers for what the rules do by themselves: lore counters and speed."""
    ability = table.abilities[item.ability]
    if item.serial == _AT_ONCE or (
        ability.kind == Kind.TRIGGERED and ability.rules & Rule.NO_STACK
    ):
        return True
    last = table.effects[ability.end_effect - 1]
    kept = ((Op.ANNOUNCE, Event.ADVANCES), (Op.COUNTERS, Counter.SPEED))
    return ability.kind == Kind.TRIGGERED and (last.op, last.value) in kept
