"""One player's hand and tableau: what they hold, can afford and score."""

from draftbot.engine_kit.jit import rule
from draftbot.games.rftg.rules.state import Card, Empire, Table
from draftbot.games.rftg.rules.vocabulary import (
    CHIPS,
    FULL_TABLEAU,
    LAST_ROUND,
    POWERS,
    UNSEEN,
    Good,
    Power,
    Use,
)

UNPAYABLE = 999


@rule
def count_of(slots: int) -> int:
    slots -= slots >> 1 & 0x5555
    slots = (slots & 0x3333) + (slots >> 2 & 0x3333)
    slots = slots + (slots >> 4) & 0x0F0F
    return slots + (slots >> 8) & 0x1F


@rule
def power(empire: Empire, which: int) -> int:
    return empire.powers[which]


@rule
def printed(card: Card, which: int) -> int:
    return card.powers[which]


@rule
def power_for(empire: Empire, family: int, good: int) -> int:
    """The general power together with that for this kind of good."""
    return empire.powers[family] + (empire.powers[family + good] if good else 0)


@rule
def worlds_of(empire: Empire, good: int) -> int:
    return empire.worlds_of[good]


@rule
def kinds_among(empire: Empire, slots: int) -> int:
    kinds = 0
    for good in range(1, 5):
        kinds += 1 if empire.worlds_of[good] & slots else 0
    return kinds


@rule
def slot_of(empire: Empire, card: int) -> int:
    """-1 if the card is not in the tableau."""
    for slot in range(empire.placed):
        if empire.tableau[slot] == card:
            return slot
    return -1


@rule
def draw(empire: Empire, count: int) -> None:
    for _ in range(count):
        empire.hand[empire.hand_size] = UNSEEN
        empire.hand_size += 1
        empire.drawn += 1
        empire.skipped_develop = empire.skipped_settle = 0


@rule
def take_from_hand(empire: Empire, card: int) -> None:
    at = empire.hand_size - 1
    while empire.hand[at] != card:
        at -= 1
    empire.hand_size -= 1
    while at < empire.hand_size:
        empire.hand[at] = empire.hand[at + 1]
        at += 1


@rule
def spend(empire: Empire, card: int) -> None:
    empire.spent[empire.spent_count] = card
    empire.spent_count += 1


@rule
def discard(empire: Empire, card: int) -> None:
    take_from_hand(empire, card)
    spend(empire, card)


@rule
def add_to_tableau(empire: Empire, table: Table, card: int) -> None:
    design, bit = table.cards[card], 1 << empire.placed
    empire.points += design.points + design.bonus[card]
    for slot in range(empire.placed):
        other = empire.tableau[slot]
        empire.points += design.bonus[other] + table.cards[other].bonus[card]
    empire.tableau[empire.placed] = card
    empire.placed += 1
    for which in range(POWERS):
        empire.powers[which] += design.powers[which]
    if design.good:
        empire.worlds_of[0] |= bit
        empire.worlds_of[design.good] |= bit
    if design.is_windfall:
        empire.windfalls |= bit
        empire.goods |= bit
    if design.use != Use.NONE:
        empire.consumers |= bit


@rule
def discard_from_tableau(empire: Empire, table: Table, card: int) -> None:
    gone, size, goods = slot_of(empire, card), empire.placed, empire.goods
    empire.placed = empire.points = empire.windfalls = empire.consumers = 0
    for which in range(POWERS):
        empire.powers[which] = 0
    for good in range(5):
        empire.worlds_of[good] = 0
    for slot in range(size):
        if slot != gone:
            add_to_tableau(empire, table, empire.tableau[slot])
    empire.goods = goods & (1 << gone) - 1 | goods >> gone + 1 << gone
    spend(empire, card)


@rule
def development_cost(empire: Empire, card: Card, has_bonus: bool) -> int:
    return max(card.cost - power(empire, Power.DEVELOP_DISCOUNT) - (1 if has_bonus else 0), 0)


@rule
def world_cost(empire: Empire, world: Card) -> int:
    """In cards, or `UNPAYABLE`."""
    cost = world.cost - power_for(empire, Power.DISCOUNT, world.good)
    if world.is_military:
        if not power(empire, Power.DIPLOMACY) or world.good == Good.ALIEN:
            return UNPAYABLE
        cost -= power(empire, Power.DIPLOMACY)
    return max(cost, 0)


@rule
def can_conquer(empire: Empire, world: Card, extra: int) -> bool:
    strength = power_for(empire, Power.MILITARY, world.good) + extra
    if world.is_rebel:
        strength += power(empire, Power.MILITARY_AGAINST_REBELS)
    return world.is_military != 0 and strength >= world.cost


@rule
def can_be_free(empire: Empire, world: Card) -> bool:
    return world.good != Good.ALIEN and world_cost(empire, world) != UNPAYABLE


@rule
def can_settle(empire: Empire, world: Card, other_cards: int) -> bool:
    return world.is_world != 0 and (
        world_cost(empire, world) <= other_cards
        or can_conquer(empire, world, power(empire, Power.TACTICS))
        or (power(empire, Power.FREE_WORLD) > 0 and can_be_free(empire, world))
    )


@rule
def can_develop(empire: Empire, table: Table, card: int, has_bonus: bool) -> bool:
    design = table.cards[card]
    return (
        design.is_development != 0
        and development_cost(empire, design, has_bonus) < empire.hand_size
        and slot_of(empire, card) < 0
    )


@rule
def price(empire: Empire, world: Card, with_powers: bool) -> int:
    """The cards that the world's good sells for."""
    extra = power_for(empire, Power.PRICE, world.good) + printed(world, Power.PRICE_HERE)
    return world.good + 1 + (extra if with_powers else 0)


@rule
def score(empire: Empire) -> int:
    return (
        empire.points
        + empire.chips
        + power(empire, Power.POINTS_PER_THREE_CHIPS) * (empire.chips // 3)
        + power(empire, Power.POINTS_PER_MILITARY) * power(empire, Power.MILITARY)
    )


@rule
def standing(empire: Empire) -> int:
    """The higher wins: the score, and then cards in hand and goods."""
    return 1000 * int(score(empire)) + empire.hand_size + count_of(empire.goods)


@rule
def ends_game(largest_tableau: int, chips_taken: int, round_number: int) -> bool:
    return largest_tableau >= FULL_TABLEAU or chips_taken >= CHIPS or round_number >= LAST_ROUND
