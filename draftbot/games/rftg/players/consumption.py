"""The networks' estimate of the chips that a Consume phase would bring."""

from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Record, Short
from draftbot.games.rftg.rules.empire import count_of, power, worlds_of
from draftbot.games.rftg.rules.state import Card, Empire, Table
from draftbot.games.rftg.rules.vocabulary import Good, Power, Use


class Market(Record):
    """Each list is by kind of good."""

    stock: Annotated[list[Short], 5]
    demand: Annotated[list[Short], 5]
    empty_windfalls: Annotated[list[Short], 5]


@rule
def _needed(card: Card) -> int:
    return 2 if card.use == Use.PAIR else 3 if card.use == Use.THREE_KINDS else 1


@rule
def _priority(card: Card) -> int:
    if card.use == Use.ALL:
        return 66
    takes_any = card.use_good == Good.ANY and card.use != Use.THREE_KINDS
    return 100 * card.use_chips // _needed(card) - (1 if takes_any else 0)


@rule
def _fill_windfalls(market: Market, empire: Empire) -> None:
    for good in range(1, 5):
        empty = count_of(empire.windfalls & empire.worlds_of[good])
        filled = min(empty, power(empire, Power.WINDFALL + good))
        market.stock[good] += filled
        market.empty_windfalls[good] = empty - filled
    for _ in range(1 + power(empire, Power.WINDFALL)):
        first = wanted = 0
        for good in range(4, 0, -1):
            if market.empty_windfalls[good]:
                first = good
                wanted = good if market.demand[good] > market.stock[good] else wanted
        if first:
            market.stock[wanted or first] += 1
            market.empty_windfalls[wanted or first] -= 1


@rule
def _take_any(market: Market) -> None:
    first = spare = 0
    for good in range(4, 0, -1):
        if market.stock[good]:
            first = good
            spare = good if market.demand[good] <= 0 else spare
    market.stock[spare or first] -= 1


@rule
def _use_once(market: Market, card: Card) -> int:
    needed, total, kinds = _needed(card), 0, 0
    for good in range(1, 5):
        total += market.stock[good]
        kinds += 1 if market.stock[good] else 0
    if card.use == Use.ALL:
        return max(total - 1, 0)
    if card.use_good:
        if market.stock[card.use_good] < needed:
            return 0
        market.stock[card.use_good] -= needed
        market.demand[card.use_good] -= needed
    elif card.use == Use.THREE_KINDS:
        if kinds < needed:
            return 0
        for good in range(1, 5):
            if needed and market.stock[good]:
                market.stock[good] -= 1
                needed -= 1
    else:
        if total < needed:
            return 0
        for _ in range(needed):
            _take_any(market)
    return card.use_chips


@rule
def expected_chips(market: Market, empire: Empire, table: Table, after_producing: bool) -> int:
    """Undoubled."""
    # Each power that spends cards takes two, and counts only if it gets both.
    chips = (
        min(power(empire, Power.CARDS_FOR_CHIPS), empire.hand_size & ~1) if after_producing else 0
    )
    stocked = worlds_of(empire, Good.ANY) & ~empire.windfalls if after_producing else empire.goods
    if not empire.consumers or not (stocked or after_producing):
        return chips
    for good in range(1, 5):
        market.stock[good] = count_of(stocked & empire.worlds_of[good])
        market.demand[good] = 0
    unused = 0
    for slot in range(empire.placed):
        card = table.cards[empire.tableau[slot]]
        if card.use_chips:
            unused |= 1 << slot
            if card.use_good:
                market.demand[card.use_good] += _needed(card)
            elif card.use == Use.THREE_KINDS:
                for good in range(1, 5):
                    market.demand[good] += 1
    if after_producing and empire.windfalls:
        _fill_windfalls(market, empire)
    while unused:
        best, highest, rest = 0, 0, unused
        while rest:
            slot = count_of((rest & -rest) - 1)
            rest &= rest - 1
            priority = _priority(table.cards[empire.tableau[slot]])
            if priority > highest:
                best, highest = slot, priority
        unused &= ~(1 << best)
        card = table.cards[empire.tableau[best]]
        for _ in range(card.use_times):
            chips += _use_once(market, card)
    return chips
