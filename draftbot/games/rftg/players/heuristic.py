"""The `heuristic` player: rules of thumb, with no network and no looking ahead."""

from draftbot.engine_kit.jit import rule
from draftbot.games.rftg.players.consumption import Market, expected_chips
from draftbot.games.rftg.players.quick_choices import CardValues, least_wanted, quick_choice
from draftbot.games.rftg.rules.empire import can_develop, can_settle, count_of, price
from draftbot.games.rftg.rules.options import list_options
from draftbot.games.rftg.rules.phases import idle_producers
from draftbot.games.rftg.rules.state import Empire, Options, Table
from draftbot.games.rftg.rules.vocabulary import PASS, Action, Decision

_COMFORTABLE_HAND = 6


@rule
def _gain(empire: Empire, table: Table, card: int) -> float:
    """Points for placing the card now, and something for what it does afterwards."""
    design = table.cards[card]
    points = design.points + design.bonus[card]
    for slot in range(empire.placed):
        other = empire.tableau[slot]
        points += design.bonus[other] + table.cards[other].bonus[card]
    return 0.5 + points + (1 if design.good else 0) + design.use_chips


@rule
def _action(empire: Empire, table: Table, market: Market) -> int:
    best, highest = Action.EXPLORE_KEEP.value, 1.9
    for at in range(empire.hand_size):
        card = empire.hand[at]
        if _gain(empire, table, card) > highest:
            if can_develop(empire, table, card, True):
                best, highest = Action.DEVELOP.value, _gain(empire, table, card)
            elif can_settle(empire, table.cards[card], empire.hand_size - 1):
                best, highest = Action.SETTLE.value, _gain(empire, table, card)
    for slot in range(empire.placed):
        cards = price(empire, table.cards[empire.tableau[slot]], True)
        if empire.goods >> slot & 1 and empire.hand_size < _COMFORTABLE_HAND and cards > highest:
            best, highest = Action.TRADE.value, cards
    chips = 2 * expected_chips(market, empire, table, False)
    if chips > highest:
        best, highest = Action.DOUBLE.value, chips
    refills = count_of(idle_producers(empire)) + (1 if empire.windfalls & ~empire.goods else 0)
    return Action.PRODUCE.value if not empire.goods and 1 + refills > highest else best


@rule
def by_rule_of_thumb(
    empire: Empire, table: Table, card_values: CardValues, options: Options, market: Market
) -> int:
    if empire.decision == Decision.ACTION:
        return _action(empire, table, market)
    for at in range(empire.hand_size):
        card = empire.hand[at]
        design = table.cards[card]
        is_in_reach = not design.is_military or can_settle(empire, design, empire.hand_size)
        card_values.in_hand[card] = (
            _gain(empire, table, card) - 0.5 * design.cost if is_in_reach else -1
        )
    if empire.decision == Decision.SPEND:
        has_spares = empire.hand_size > _COMFORTABLE_HAND // 2
        return least_wanted(empire, table, card_values) if has_spares else PASS
    if empire.decision != Decision.PLACE:
        return quick_choice(empire, table, card_values, options)
    list_options(empire, table, options)
    best = PASS
    for at in range(options.count):
        if _gain(empire, table, options.items[at]) > _gain(empire, table, best):
            best = options.items[at]
    return best
