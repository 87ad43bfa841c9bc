"""Small operations on the game record that every other module needs."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.state import (
    MOST_IN_GROUP,
    MOST_OPTIONS,
    NOTHING,
    Game,
    GameObject,
    Group,
    Item,
)
from draftbot.games.magic.vocabulary import (
    TARGET_SLOTS,
    WORD_BITS,
    Duration,
    Ending,
    Stage,
    Status,
    Trait,
    Zone,
)

FOREVER = 30_000


def lookup(*members: IntEnum) -> NDArray[np.bool_]:
    """For compiled code, which has no sets: `lookup(*members)[x]` is `x in members`."""
    return np.isin(np.arange(len(type(members[0]))), members)


@rule
def event_bit(event: int) -> int:
    """Events may share a bit, as masks of them only rule triggers out."""
    return 1 << event % WORD_BITS


@rule
def object_bit(index: int) -> int:
    """Objects 63 places apart share one."""
    return 1 << index % WORD_BITS


@rule
def add(group: Group, member: int) -> None:
    if group.length < MOST_IN_GROUP:
        group.members[group.length] = member
        group.length += 1


@rule
def remove(group: Group, member: int) -> None:
    """Keeps the order of the others."""
    at = group.length - 1
    while at >= 0 and group.members[at] != member:
        at -= 1
    if at >= 0:
        group.length -= 1
        for later in range(at, group.length):
            group.members[later] = group.members[later + 1]


@rule
def contains(group: Group, member: int) -> bool:
    at = 0
    while at < group.length and group.members[at] != member:
        at += 1
    return at < group.length


@rule
def in_play(obj: GameObject) -> bool:
    return obj.zone == Zone.BATTLEFIELD or obj.zone == Zone.LANDS


@rule
def is_summoning_sick(obj: GameObject) -> bool:
    return (
        obj.status & Status.SICK != 0
        and obj.traits & (Trait.CREATURE | Trait.HASTE) == Trait.CREATURE
    )


@rule
def bit_count(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@rule
def set_up_item(item: Item, ability: int, source: int, controller: int) -> None:
    item.ability, item.source, item.controller = ability, source, controller
    item.stage = Stage.TARGETS
    item.at = item.x = item.cost = item.did = item.is_copy = item.event_amount = 0
    item.event_object = item.paid_with = item.each = NOTHING
    for slot in range(TARGET_SLOTS):
        item.targets[slot] = NOTHING


@rule
def ends_with_source(duration: int) -> bool:
    return duration == Duration.WHILE_SOURCE_STAYS or duration == Duration.UNTIL_SOURCE_MOVES


@rule
def last_turn_of(game: Game, duration: int, seat: int) -> int:
    """The last turn in which something with this duration, made by this seat, still holds."""
    if duration == Duration.FOREVER or ends_with_source(duration):
        return FOREVER
    if duration == Duration.THIS_TURN:
        return game.turn
    if duration == Duration.UNTIL_YOUR_END_STEP:
        return game.turn + (game.active != seat)
    next_own_turn = game.turn + (2 if game.active == seat else 1)
    if duration == Duration.UNTIL_YOUR_TURN:
        return next_own_turn - 1
    if duration == Duration.THROUGH_YOUR_TURN or duration == Duration.THROUGH_ITS_TURN:
        return next_own_turn
    return no_rule(game)


@rule
def note_change(game: Game) -> None:
    """In place of `game.stale = True`, for a change that only a static ability could care about."""
    game.stale |= game.has_volatile


@rule
def abandon(game: Game, ending: int) -> None:
    """End the game as a draw, for a reason that the caller will count and report."""
    if game.ending == Ending.NOT_YET:
        game.ending, game.winner = ending, NOTHING


@rule
def no_rule(game: Game) -> int:
    """The last branch of every dispatch on a vocabulary's members. Returns 0."""
    abandon(game, Ending.NO_RULE)
    return 0


@rule
def ask(game: Game, decision: int, seat: int) -> None:
    game.decision, game.decider, game.option_count = decision, seat, 0


@rule
def offer(game: Game, index: int, ability: int, cost: int) -> None:
    if game.option_count < MOST_OPTIONS:
        option = game.options[game.option_count]
        option.object_id, option.ability, option.cost = index, ability, cost
        game.option_count += 1


@rule
def offer_group(game: Game, group: Group) -> None:
    for at in range(group.length):
        offer(game, group.members[at], 0, 0)
