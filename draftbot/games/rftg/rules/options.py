"""What a player may answer to the decision at hand."""

from draftbot.engine_kit.jit import rule
from draftbot.games.rftg.rules.empire import (
    can_be_free,
    can_conquer,
    can_develop,
    can_settle,
    count_of,
    power,
    printed,
    world_cost,
)
from draftbot.games.rftg.rules.state import Empire, Options, Table
from draftbot.games.rftg.rules.vocabulary import (
    ACTIONS,
    HIGHEST_GUESS,
    PASS,
    Action,
    Decision,
    Power,
    Step,
)


@rule
def offer(options: Options, option: int) -> None:
    for at in range(options.count):
        if options.items[at] == option:
            return
    options.items[options.count] = option
    options.count += 1


@rule
def can_place(empire: Empire, table: Table, card: int, step: int) -> bool:
    if step == Step.PICK_DEVELOPMENT:
        return can_develop(empire, table, card, empire.action == Action.DEVELOP)
    return can_settle(empire, table.cards[card], empire.hand_size - 1)


@rule
def _list_means(empire: Empire, table: Table, options: Options) -> None:
    world = table.cards[empire.chosen]
    can_pay = world_cost(empire, world) <= empire.hand_size
    if can_conquer(empire, world, 0) if world.is_military else can_pay:
        offer(options, PASS)
    if (
        power(empire, Power.DIPLOMACY)
        + power(empire, Power.TACTICS)
        + power(empire, Power.FREE_WORLD)
    ):
        for slot in range(empire.placed):
            card = table.cards[empire.tableau[slot]]
            tactics = printed(card, Power.TACTICS)
            if (
                (printed(card, Power.DIPLOMACY) > 0 and world.is_military != 0 and can_pay)
                or (tactics > 0 and can_conquer(empire, world, tactics))
                or (printed(card, Power.FREE_WORLD) > 0 and can_be_free(empire, world))
            ):
                offer(options, empire.tableau[slot])


@rule
def is_among_slots(decision: int) -> bool:
    return Decision.TRADE <= decision <= Decision.PRODUCE and not (
        decision == Decision.LUCKY or decision == Decision.SPEND
    )


@rule
def list_options(empire: Empire, table: Table, options: Options) -> None:
    """Where every candidate must be taken in the end, only the first is listed."""
    decision = empire.decision
    options.count = 0
    if decision == Decision.ACTION:
        for action in range(ACTIONS):
            offer(options, action)
    elif decision == Decision.LUCKY:
        for number in range(1, HIGHEST_GUESS + 1):
            offer(options, number)
    elif decision == Decision.PLACE:
        offer(options, PASS)
        for at in range(empire.hand_size):
            if can_place(empire, table, empire.hand[at], empire.step):
                offer(options, empire.hand[at])
    elif decision == Decision.SETTLE:
        _list_means(empire, table, options)
    elif is_among_slots(decision):
        for slot in range(empire.placed):
            if empire.allowed >> slot & 1:
                offer(options, empire.tableau[slot])
        if count_of(empire.allowed) == empire.left:
            options.count = 1
    else:
        candidates = empire.offered if decision == Decision.EXPLORE else empire.hand_size
        for at in range(empire.hand_size - candidates, empire.hand_size):
            offer(options, empire.hand[at])
        if decision == Decision.SPEND:
            offer(options, PASS)
        elif candidates == empire.left:
            options.count = 1
