"""One player's way through a round: `begin` each step, and `take` an option at each decision.

Drawn cards arrive as `UNSEEN`. A game deals them at once; a plan may leave them so.
"""

from draftbot.engine_kit.jit import rule
from draftbot.games.rftg.rules.empire import (
    add_to_tableau,
    count_of,
    development_cost,
    discard,
    discard_from_tableau,
    draw,
    kinds_among,
    power,
    price,
    printed,
    slot_of,
    take_from_hand,
    world_cost,
    worlds_of,
)
from draftbot.games.rftg.rules.state import Card, Empire, Table
from draftbot.games.rftg.rules.vocabulary import (
    HAND_LIMIT,
    PASS,
    Action,
    Decision,
    Good,
    Phase,
    Power,
    Step,
    Use,
)

_OPENING_HAND = 4


@rule
def phase_of(action: int) -> int:
    """The action's bit of `Phase`."""
    return 1 << (0, 0, 1, 2, 3, 3, 4)[action]


@rule
def _finish_step(empire: Empire) -> None:
    step, phases = empire.step + 1, empire.phases
    if step == Step.EXPLORE and not phases & Phase.EXPLORE.value:
        step = Step.PICK_DEVELOPMENT.value
    if step == Step.PICK_DEVELOPMENT and not phases & Phase.DEVELOP.value:
        step = Step.PICK_WORLD.value
    if step == Step.PICK_WORLD and not phases & Phase.SETTLE.value:
        step = Step.TRADE.value
    if step == Step.TRADE and not phases & Phase.CONSUME.value:
        step = Step.PRODUCE.value
    if step == Step.PRODUCE and not phases & Phase.PRODUCE.value:
        step = Step.LIMIT.value
    empire.step, empire.decision = step, Decision.NONE


@rule
def _ask(empire: Empire, decision: int, times: int) -> None:
    """Finishes the step if there is nothing to ask."""
    empire.decision, empire.left = decision, times
    if times <= 0:
        _finish_step(empire)


@rule
def _explore(empire: Empire) -> None:
    extra = 1 if empire.action == Action.EXPLORE_KEEP else 0
    count = 2 + extra + power(empire, Power.EXPLORE_DRAW)
    count += 5 if empire.action == Action.EXPLORE_FIVE else 0
    draw(empire, count)
    empire.offered = count
    _ask(empire, Decision.EXPLORE, min(1 + extra + power(empire, Power.EXPLORE_KEEP), count))


@rule
def _keep(empire: Empire, card: int) -> None:
    first = at = empire.hand_size - empire.offered
    while empire.hand[at] != card:
        at += 1
    empire.hand[at], empire.hand[first] = empire.hand[first], card
    empire.offered -= 1
    if not empire.left:
        for _ in range(empire.offered):
            discard(empire, empire.hand[empire.hand_size - 1])
        empire.offered = 0
        _finish_step(empire)


@rule
def _show(empire: Empire) -> None:
    if empire.chosen != PASS:
        take_from_hand(empire, empire.chosen)
    elif empire.step == Step.SHOW_DEVELOPMENT:
        empire.skipped_develop = 1
    else:
        empire.skipped_settle = 1
    _finish_step(empire)


@rule
def _charge(empire: Empire, table: Table, cost: int) -> None:
    """Places the chosen card once nothing is left to pay."""
    if not cost:
        # Counted first, since a card's own powers wait for the next phase.
        if empire.step == Step.DEVELOP:
            cards = power(empire, Power.DRAW_AFTER_DEVELOPING)
            empire.skipped_develop = 0
        else:
            cards = power(empire, Power.DRAW_AFTER_SETTLING)
            cards += 1 if empire.action == Action.SETTLE else 0
        empire.skipped_settle = 0
        add_to_tableau(empire, table, empire.chosen)
        empire.chosen = PASS
        draw(empire, cards)
    _ask(empire, Decision.PAY, cost)


@rule
def _settle(empire: Empire, table: Table, means: int) -> None:
    world = table.cards[empire.chosen]
    if means == PASS:
        cost = 0 if world.is_military else world_cost(empire, world)
    elif printed(table.cards[means], Power.DIPLOMACY):
        cost = world_cost(empire, world)
    else:
        cost = 0
        discard_from_tableau(empire, table, means)
    _charge(empire, table, cost)


@rule
def goods_taken(empire: Empire, card: Card) -> int:
    """By the card's consume power, used as fully as it can be. 0 if it cannot be."""
    held = count_of(empire.goods & empire.worlds_of[card.use_good])
    if card.use == Use.PAIR:
        return 2 if held >= 2 else 0
    if card.use == Use.THREE_KINDS:
        return 3 if kinds_among(empire, empire.goods) >= 3 else 0
    return held if card.use == Use.ALL else min(held, card.use_times)


@rule
def rewards(card: Card, goods: int) -> int:
    return goods if card.use == Use.EACH else goods - 1 if card.use == Use.ALL else 1


@rule
def _offer_consume_powers(empire: Empire, table: Table) -> None:
    empire.allowed = 0
    unused = empire.consumers & ~empire.used if empire.goods else 0
    for slot in range(empire.placed):
        if unused >> slot & 1 and goods_taken(empire, table.cards[empire.tableau[slot]]):
            empire.allowed |= 1 << slot
    _ask(empire, Decision.CONSUME, 1 if empire.allowed else 0)


@rule
def _use(empire: Empire, table: Table, source: int) -> None:
    card = table.cards[source]
    empire.used |= 1 << slot_of(empire, source)
    empire.source, empire.allowed = source, empire.goods & empire.worlds_of[card.use_good]
    if card.use >= Use.SELL:
        _ask(empire, Decision.TRADE, 1)
        return
    goods = goods_taken(empire, card)
    times = rewards(card, goods)
    empire.chips += times * card.use_chips * (2 if empire.action == Action.DOUBLE else 1)
    draw(empire, times * card.use_cards)
    _ask(empire, Decision.GOOD, goods)


@rule
def _give_up_good(empire: Empire, table: Table, world: int) -> None:
    bit, use = 1 << slot_of(empire, world), table.cards[empire.source].use
    empire.goods &= ~bit
    empire.allowed &= ~(
        worlds_of(empire, table.cards[world].good) if use == Use.THREE_KINDS else bit
    )
    if empire.decision == Decision.TRADE:
        draw(empire, price(empire, table.cards[world], use != Use.SELL_PLAIN))
    if empire.step == Step.TRADE:
        _finish_step(empire)
    elif not empire.left:
        _offer_consume_powers(empire, table)


@rule
def _offer_windfalls(empire: Empire, table: Table) -> None:
    """Each kind's own powers, then those for any kind, then the draws that count goods."""
    while empire.next_good <= 5:
        good = empire.next_good % 5
        empire.next_good += 1
        empire.allowed = empire.windfalls & ~empire.goods & empire.worlds_of[good]
        fills = power(empire, Power.WINDFALL + good)
        fills += 1 if good == Good.ANY and empire.action == Action.PRODUCE else 0
        if fills and empire.allowed:
            decision = Decision.WINDFALL if good else Decision.PRODUCE
            _ask(empire, decision, min(fills, count_of(empire.allowed)))
            return
    cards = power(empire, Power.PRODUCE_DRAW)
    cards += power(empire, Power.DRAW_PER_GENE_WORLD) * count_of(worlds_of(empire, Good.GENE))
    cards += power(empire, Power.DRAW_PER_KIND) * kinds_among(empire, empire.produced)
    for slot in range(empire.placed):
        if empire.produced >> slot & 1:
            world = table.cards[empire.tableau[slot]]
            cards += printed(world, Power.DRAW_ON_PRODUCING)
            cards += power(empire, Power.DRAW_PER + world.good)
    draw(empire, cards)
    _finish_step(empire)


@rule
def _fill(empire: Empire, slots: int) -> None:
    empire.goods |= slots
    empire.produced |= slots
    empire.allowed &= ~slots


@rule
def idle_producers(empire: Empire) -> int:
    return worlds_of(empire, Good.ANY) & ~empire.windfalls & ~empire.goods


@rule
def rares_produced(empire: Empire) -> int:
    return count_of(empire.produced & worlds_of(empire, Good.RARE))


@rule
def begin(empire: Empire, table: Table) -> None:
    """Runs the step up to its first decision, or through. Set `phases` before `Step.REVEAL`."""
    step = empire.step
    empire.spent_count = 0
    if step == Step.CHOOSE:
        _ask(empire, Decision.ACTION, 1)
    elif step == Step.REVEAL:
        empire.action, empire.chosen = empire.chosen, PASS
        empire.drawn = empire.used = empire.produced = 0
        _finish_step(empire)
    elif step == Step.EXPLORE:
        _explore(empire)
    elif step == Step.PICK_DEVELOPMENT:
        draw(empire, power(empire, Power.DRAW_BEFORE_DEVELOPING))
        _ask(empire, Decision.PLACE, 1)
    elif step == Step.PICK_WORLD:
        _ask(empire, Decision.PLACE, 1)
    elif step == Step.SHOW_DEVELOPMENT or step == Step.SHOW_WORLD:
        _show(empire)
    elif step == Step.DEVELOP and empire.chosen != PASS:
        card = table.cards[empire.chosen]
        _charge(empire, table, development_cost(empire, card, empire.action == Action.DEVELOP))
    elif step == Step.SETTLE and empire.chosen != PASS:
        _ask(empire, Decision.SETTLE, 1)
    elif step == Step.TRADE and empire.action == Action.TRADE and empire.goods:
        empire.source, empire.allowed = PASS, empire.goods
        _ask(empire, Decision.TRADE, 1)
    elif step == Step.GAMBLE:
        # Drawing first and spending cards last is never worse, so neither is asked.
        draw(empire, power(empire, Power.CONSUME_DRAW))
        _ask(empire, Decision.LUCKY, power(empire, Power.GAMBLE))
    elif step == Step.CONSUME:
        _offer_consume_powers(empire, table)
    elif step == Step.SPEND:
        _ask(empire, Decision.SPEND, min(power(empire, Power.CARDS_FOR_CHIPS), empire.hand_size))
    elif step == Step.PRODUCE:
        _fill(empire, idle_producers(empire))
        empire.next_good = Good.NOVELTY
        _offer_windfalls(empire, table)
    elif step == Step.COMPARE and rares_produced(empire) > empire.rival_rares:
        draw(empire, power(empire, Power.DRAW_FOR_MOST_RARE))
        _finish_step(empire)
    elif step == Step.LIMIT and empire.action == Action.NONE:
        _ask(empire, Decision.START, empire.hand_size - _OPENING_HAND)
    elif step == Step.LIMIT:
        _ask(empire, Decision.DISCARD, empire.hand_size - HAND_LIMIT)
    else:
        _finish_step(empire)


@rule
def take(empire: Empire, table: Table, option: int) -> None:
    decision = empire.decision
    empire.spent_count = 0
    empire.left -= 1
    if decision == Decision.ACTION or decision == Decision.PLACE:
        empire.chosen = option
        _finish_step(empire)
    elif decision == Decision.EXPLORE:
        _keep(empire, option)
    elif decision == Decision.PAY:
        discard(empire, option)
        _charge(empire, table, empire.left)
    elif decision == Decision.SETTLE:
        _settle(empire, table, option)
    elif decision == Decision.LUCKY:
        empire.guess = option
        _finish_step(empire)
    elif decision == Decision.CONSUME:
        _use(empire, table, option)
    elif decision == Decision.TRADE or decision == Decision.GOOD:
        _give_up_good(empire, table, option)
    elif decision == Decision.WINDFALL or decision == Decision.PRODUCE:
        _fill(empire, 1 << slot_of(empire, option))
        if not empire.left:
            _offer_windfalls(empire, table)
    elif decision == Decision.SPEND and option == PASS:
        _finish_step(empire)
    else:
        empire.chips += 1 if decision == Decision.SPEND else 0
        discard(empire, option)
        _ask(empire, decision, empire.left)
