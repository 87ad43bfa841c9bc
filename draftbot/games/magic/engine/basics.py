"""Small operations on the game record that every other module needs."""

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
    Duration,
    Ending,
    Stage,
    Status,
    Trait,
    Zone,
)

FOREVER = 30_000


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
def in_play(thing: GameObject) -> bool:
    return thing.zone == Zone.BATTLEFIELD or thing.zone == Zone.LANDS


@rule
def is_summoning_sick(thing: GameObject) -> bool:
    return (
        thing.status & Status.SICK != 0
        and thing.traits & (Trait.CREATURE | Trait.HASTE) == Trait.CREATURE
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
    item.event_thing = item.paid_with = NOTHING
    for slot in range(TARGET_SLOTS):
        item.targets[slot] = NOTHING


@rule
def last_turn_of(game: Game, duration: int, seat: int) -> int:
    """The last turn in which something with this duration, made by this seat, still holds."""
    if duration == Duration.FOREVER:
        return FOREVER
    if duration == Duration.THIS_TURN:
        return game.turn
    if duration == Duration.UNTIL_YOUR_END_STEP:
        return game.turn + (game.active != seat)
    next_own_turn = game.turn + (2 if game.active == seat else 1)
    return next_own_turn - (1 if duration == Duration.UNTIL_YOUR_TURN else 0)


@rule
def abandon(game: Game, ending: int) -> None:
    """End the game as a draw, for a reason that the caller will count and report."""
    if game.ending == Ending.NOT_YET:
        game.ending, game.winner = ending, NOTHING


@rule
def ask(game: Game, decision: int, seat: int) -> None:
    game.decision, game.decider, game.option_count = decision, seat, 0


@rule
def offer(game: Game, thing: int, ability: int, cost: int) -> None:
    if game.option_count < MOST_OPTIONS:
        option = game.options[game.option_count]
        option.thing, option.ability, option.cost = thing, ability, cost
        game.option_count += 1


@rule
def offer_group(game: Game, group: Group) -> None:
    for at in range(group.length):
        offer(game, group.members[at], 0, 0)
