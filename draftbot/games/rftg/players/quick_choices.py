"""Quick answers to the small decisions, for the script and for the inside of a plan."""

from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Real, Record
from draftbot.games.rftg.rules.empire import can_settle, price, printed, world_cost
from draftbot.games.rftg.rules.options import list_options
from draftbot.games.rftg.rules.phases import goods_taken, rewards
from draftbot.games.rftg.rules.state import Card, Empire, Hidden, Options, Table
from draftbot.games.rftg.rules.vocabulary import (
    CARD_NUMBERS,
    DESIGNS,
    HIGHEST_GUESS,
    PASS,
    Action,
    Decision,
    Phase,
    Power,
    Step,
    Use,
)

_CARD_IN_CHIPS = 0.45
_WORTH_A_FREE_WORLD = 3.5
"""The cost from which a power that places one world for nothing is used up."""


class CardValues(Record):
    in_hand: Annotated[list[Real], CARD_NUMBERS]
    """Of having each card in hand."""


@rule
def _next_world(empire: Empire, table: Table) -> int:
    """The world to hold back while paying for a development, if Settle follows."""
    best = PASS
    if empire.step == Step.DEVELOP and empire.phases & Phase.SETTLE.value:
        for at in range(empire.hand_size):
            world = table.cards[empire.hand[at]]
            fits = can_settle(empire, world, empire.hand_size - empire.left - 1)
            if fits and world.cost >= table.cards[best].cost:
                best = empire.hand[at]
    return best


@rule
def least_wanted(empire: Empire, table: Table, card_values: CardValues) -> int:
    held_back, worst, lowest = _next_world(empire, table), empire.hand[0], 1e9
    for at in range(empire.hand_size):
        card = empire.hand[at]
        if card_values.in_hand[card] < lowest and card != held_back:
            worst, lowest = card, card_values.in_hand[card]
    return worst


@rule
def _yield_per_good(empire: Empire, card: Card) -> float:
    if card.use >= Use.SELL:
        return 3 * _CARD_IN_CHIPS
    goods = goods_taken(empire, card)
    chips = card.use_chips * (2 if empire.action == Action.DOUBLE else 1)
    # A fussy power goes first, while its goods are still there.
    fussiness = 0.1 if card.use_good else 0.0
    return rewards(card, goods) * (chips + _CARD_IN_CHIPS * card.use_cards) / goods + fussiness


@rule
def _option_score(empire: Empire, table: Table, option: int) -> float:
    decision, card = empire.decision, table.cards[option]
    if decision == Decision.CONSUME:
        return _yield_per_good(empire, card)
    if decision == Decision.SETTLE:
        world = table.cards[empire.chosen]
        if option == PASS and world.is_military:
            return 0
        is_paid = option == PASS or printed(card, Power.DIPLOMACY) > 0
        return -0.1 - world_cost(empire, world) if is_paid else -_WORTH_A_FREE_WORLD
    value = price(empire, card, True)
    if decision == Decision.GOOD:
        # A production world refills by itself.
        return -value - 0.5 * card.is_windfall
    return value + printed(card, Power.DRAW_ON_PRODUCING)


@rule
def quick_choice(empire: Empire, table: Table, card_values: CardValues, options: Options) -> int:
    """For any decision but the action, what to place, and whether to spend cards."""
    decision, best, highest = empire.decision, PASS, -1e9
    if decision == Decision.PAY or decision == Decision.DISCARD or decision == Decision.START:
        return least_wanted(empire, table, card_values)
    if decision == Decision.LUCKY:
        return 1
    if decision == Decision.EXPLORE:
        for at in range(empire.hand_size - empire.offered, empire.hand_size):
            if card_values.in_hand[empire.hand[at]] > highest:
                best, highest = empire.hand[at], card_values.in_hand[empire.hand[at]]
        return best
    list_options(empire, table, options)
    if options.count == 1:
        return options.items[0]
    for at in range(options.count):
        score = _option_score(empire, table, options.items[at])
        if score > highest:
            best, highest = options.items[at], score
    return best


@rule
def likeliest_cost(table: Table, hidden: Hidden) -> int:
    best = most = 0
    for cost in range(1, HIGHEST_GUESS + 1):
        count = 0
        for card in range(DESIGNS):
            count += hidden.counts[card] if table.cards[card].cost == cost else 0
        if count >= most:
            best, most = cost, count
    return best
