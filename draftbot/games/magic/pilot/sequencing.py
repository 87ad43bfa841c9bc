"""With priority: which land, which spells for the mana, and what to keep for later."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import bit_count, event_bit, set_up_item
from draftbot.games.magic.engine.combat import can_attack
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.engine.plays import is_land_play, x_of
from draftbot.games.magic.engine.queries import holds, matches
from draftbot.games.magic.pilot.foresight import worth_at_best, worth_of_trigger
from draftbot.games.magic.pilot.mind import MOST_FOLLOWERS, WINNING, Lore, Mind, Role
from draftbot.games.magic.pilot.worth import colors_in_play, colors_needed, lands_in_play
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    MANA,
    Event,
    Kind,
    Rule,
    Status,
    Step,
    Trait,
    Zone,
)

PASS = 0
MOST_WORK = 400
_MOST_WEIGHED = 7


@rule
def choose_play(game: Game, table: Table, lore: Lore, mind: Mind) -> int:
    seat = game.decider
    if game.work > MOST_WORK:
        return PASS
    is_main = seat == game.active and not game.stack_size and game.step != Step.BLOCKERS
    if is_main:
        land = _choose_land(game, table, lore)
        if land != PASS:
            return land
    mana, count = -1, 0
    for action in range(1, game.option_count):
        option = game.options[action]
        ability = table.abilities[option.ability]
        if is_land_play(game, table, option.object_id, ability) or not (
            is_main or _is_timely(game, table, lore, action)
        ):
            continue
        if mana < 0:
            find_sources(game, table, seat, NOTHING, 0)
            mana = game.sources.total + 0
        worth = _worth_of_play(game, table, lore, mind, action, mana - option.cost)
        if worth > _reserve(game, table, lore, action):
            mind.actions[count], mind.values[count], mind.costs[count] = (
                action,
                worth,
                min(option.cost, mana),
            )
            count += 1
    if not count:
        return PASS
    if is_main:
        return _spend_mana(game, table, lore, mind, count, mana)
    best = 0
    for at in range(count):
        best = at if mind.values[at] > mind.values[best] else best
    return mind.actions[best]


@rule
def _choose_land(game: Game, table: Table, lore: Lore) -> int:
    seat, best, most = game.decider, PASS, -WINNING
    lands = colors = needed = -1
    for action in range(1, game.option_count):
        option = game.options[action]
        ability = table.abilities[option.ability]
        if not is_land_play(game, table, option.object_id, ability):
            continue
        if lands < 0:
            lands, colors = lands_in_play(game, seat), colors_in_play(game, seat)
            needed = colors_needed(game, table, seat)
        card = ability.face if ability.face else game.objects[option.object_id].card
        makes = (
            table.cards[card].traits & ANY_COLOR if table.cards[card].traits & MANA else ANY_COLOR
        )
        score = 2.0 * bit_count(makes & needed & ~colors) + 0.5 * (makes & ~colors != 0)
        score += 3.0 * (game.objects[option.object_id].zone != Zone.HAND) - 9.0 * (
            ability.face != 0
        )
        if lore.cards[card].is_slow_land:
            score += 2.5
        else:
            score += _unlocked_by(game, table, option.object_id, lands + 1, colors | makes)
        if score > most and not (ability.face and lands > 4):
            best, most = action, score
    return best


@rule
def _unlocked_by(game: Game, table: Table, land: int, mana: int, colors: int) -> float:
    """How well the hand could use all of its mana this turn, with this land untapped."""
    hand = game.players[game.decider].zones[Zone.HAND]
    totals, scarce = 1, 0.0
    for at in range(hand.length):
        card = table.cards[game.objects[hand.members[at]].card]
        if (
            not card.traits & Trait.LAND
            and not card.colors_needed & ~colors
            and card.mana_value < 20
        ):
            totals |= totals << card.mana_value & 0xFFFFF
            pips = table.abilities[card.first_ability].pips
            scarce += 0.1 * pips * pips * (card.colors_needed & game.objects[land].traits != 0)
    return 5.0 * (totals >> min(mana, 30) & 1) + min(scarce, 1.5)


@rule
def _is_timely(game: Game, table: Table, lore: Lore, action: int) -> bool:
    """Outside one's own main phase."""
    option = game.options[action]
    role, obj = lore.abilities[option.ability].role, game.objects[option.object_id]
    if game.stack_size:
        is_aimed = table.abilities[game.stack[game.stack_size - 1].ability].target_count > 0
        saves = (
            role == Role.TRICK
            or role == Role.BLINKS
            or table.abilities[option.ability].kind == Kind.ACTIVATED
        )
        return role == Role.COUNTERS or (
            is_aimed and saves and (role != Role.WAITS or obj.zone == Zone.BATTLEFIELD)
        )
    if game.step == Step.END:
        return role != Role.TAPS_DOWN and role != Role.COUNTERS
    if game.step == Step.COMBAT:
        return role == Role.TAPS_DOWN
    if game.step == Step.ATTACKERS:
        is_ambusher = (
            role == Role.WAITS and obj.traits & Trait.CREATURE != 0 and obj.zone == Zone.HAND
        )
        is_vehicle = (
            role == Role.TRICK and obj.zone == Zone.BATTLEFIELD and not obj.traits & Trait.CREATURE
        )
        return role == Role.REMOVES or is_ambusher or is_vehicle
    is_desperate = game.players[game.decider].life <= 5
    return role != Role.TAPS_DOWN and (
        role != Role.WAITS or is_desperate or obj.status & Status.BLOCKING != 0
    )


@rule
def _reserve(game: Game, table: Table, lore: Lore, action: int) -> float:
    """What a play must be worth for now to be better than later."""
    option = game.options[action]
    ability, obj = table.abilities[option.ability], game.objects[option.object_id]
    role, player = lore.abilities[option.ability].role, game.players[game.decider]
    if ability.rules & Rule.LOYALTY:
        return -3.0
    if ability.kind == Kind.ACTIVATED:
        return 0.45 if role == Role.TRICK or obj.zone == Zone.HAND else 0.15
    if obj.playable_until == game.turn or (obj.traits & Trait.CREATURE and not ability.face):
        return 0.0 if not ability.x_count or option.cost > 2 else 9.0
    habits = lore.habits
    reserve = habits.spell_reserve + 0.0
    if (
        role == Role.REMOVES
        or role == Role.COUNTERS
        or role == Role.BLINKS
        or obj.traits & Trait.AURA
    ):
        # Removal is kept for a creature of its own weight, unless cards are plenty or life is short.
        reserve = habits.removal_reserve + habits.removal_patience * min(
            max(lore.abilities[option.ability].typical, 0.0), 6.0
        )
        reserve -= 0.8 * (player.life <= 8) + 0.8 * (player.zones[Zone.HAND].length >= 7)
        reserve -= 1.5 * (obj.traits & Trait.AURA != 0 and lore.cards[obj.card].whole < 4)
    elif role == Role.TRICK:
        reserve = habits.trick_reserve + (
            0.0 if game.step == Step.BLOCKERS or game.stack_size else 1.0
        )
    if ability.x_count:
        reserve += habits.x_reserve
    return reserve * (1.0 if obj.zone == Zone.HAND else 0.6)


@rule
def _worth_of_play(
    game: Game, table: Table, lore: Lore, mind: Mind, action: int, spare_mana: int
) -> float:
    option, seat = game.options[action], game.decider
    ability, known, obj = (
        table.abilities[option.ability],
        lore.abilities[option.ability],
        game.objects[option.object_id],
    )
    x = x_of(game, table, option.object_id, option.ability, option.cost)
    # Conditions and amounts will ask how the spell was cast, so dress the card as if it had been.
    status, mana_spent, colors_spent = obj.status, obj.mana_spent, obj.colors_spent
    is_dressed = ability.kind == Kind.CAST and not ability.rules & Rule.AS_COPY
    if is_dressed:
        obj.status = ability.status | Status.WAS_CAST | Status.FROM_HAND
        obj.mana_spent = option.cost
        obj.colors_spent = (
            min(bit_count(colors_in_play(game, seat)), option.cost)
            if ability.rules & Rule.CONVERGE
            else 1
        )
    set_up_item(mind.play, option.ability, option.object_id, seat)
    mind.play.x, mind.play.cost = x, option.cost
    worth = lore.habits.lasting_weight * known.lasting + worth_at_best(
        game, table, lore, mind, spare_mana
    )
    if ability.kind == Kind.CAST and game.listening & event_bit(Event.IS_CAST):
        obj.status |= Status.TARGETS_CREATURE if is_dressed and ability.target_count else 0
        worth += _cast_triggers(game, table, lore, option.object_id)
    for number in range(MOST_FOLLOWERS):
        follower = known.followers[number]
        if follower:
            trigger = table.abilities[follower]
            set_up_item(mind.play, follower, option.object_id, seat)
            if trigger.event != Event.ENTERS or holds(game, table, mind.play, trigger.condition):
                gain = worth_of_trigger(
                    game, table, lore, mind, follower, option.object_id, x, spare_mana
                )
                # A permanent that is only there for its removal waits like removal.
                is_removal = (
                    lore.abilities[follower].role == Role.REMOVES
                    and not obj.traits & Trait.CREATURE
                )
                worth += gain if gain > 2.8 or not is_removal else -WINNING * (known.lasting < 5.5)
    obj.status, obj.mana_spent, obj.colors_spent = status, mana_spent, colors_spent
    if ability.rules & Rule.TAPS and obj.traits & Trait.CREATURE and game.step != Step.END:
        worth -= 0.2 + (
            0.35 * obj.power if game.step == Step.FIRST_MAIN and can_attack(obj) else 0.0
        )
    if (
        ability.kind == Kind.CAST
        and obj.traits & Trait.LEGENDARY
        and _has_twin(game, option.object_id)
    ):
        return 0.0
    return worth + (0.7 * x if ability.kind == Kind.CAST and known.lasting else 0.0)


@rule
def _has_twin(game: Game, index: int) -> bool:
    row, found = game.players[game.decider].zones[Zone.BATTLEFIELD], False
    for at in range(row.length):
        found |= (
            row.members[at] != index
            and game.objects[row.members[at]].card == game.objects[index].card
        )
    return found


@rule
def _cast_triggers(game: Game, table: Table, lore: Lore, spell: int) -> float:
    row, worth = game.players[game.decider].zones[Zone.BATTLEFIELD], 0.0
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        card = table.cards[obj.card]
        for which in range(
            card.first_ability, card.end_ability if obj.events & event_bit(Event.IS_CAST) else 0
        ):
            ability = table.abilities[which]
            set_up_item(game.probe, which, row.members[at], game.decider)
            if ability.event == Event.IS_CAST and matches(
                game, table, game.probe, ability.filter, spell, -1
            ):
                worth += (
                    lore.abilities[which].typical
                    * lore.habits.cast_triggers
                    / (2 if ability.condition else 1)
                )
    return worth


@rule
def cheapest_held(game: Game, lore: Lore, seat: int, role: int) -> int:
    """The cost of the cheapest trick or counterspell in hand, or 0."""
    hand, cheapest = game.players[seat].zones[Zone.HAND], 0
    for at in range(hand.length):
        known = lore.cards[game.objects[hand.members[at]].card]
        cost = known.trick_cost if role == Role.TRICK else known.counter_cost
        if cost and (not cheapest or cost < cheapest):
            cheapest = cost + 0
    return cheapest


@rule
def _keep_best(mind: Mind, count: int) -> int:
    while count > _MOST_WEIGHED:
        worst = 0
        for at in range(count):
            worst = at if mind.values[at] < mind.values[worst] else worst
        count -= 1
        mind.actions[worst], mind.values[worst], mind.costs[worst] = (
            mind.actions[count],
            mind.values[count],
            mind.costs[count],
        )
    return count


@rule
def _best_subset(game: Game, lore: Lore, mind: Mind, count: int, mana: int) -> int:
    best, most = 0, -WINNING
    for subset in range(1, 1 << count):
        cost, worth = 0, 0.0
        for at in range(count):
            if subset >> at & 1:
                cost += mind.costs[at]
                # Mana that goes unspent is lost, while a cheap card is easy to fit in later.
                worth += mind.values[at] + lore.habits.mana_use * mind.costs[at]
                worth -= lore.habits.card_thrift * (mind.costs[at] > 0)
                for earlier in range(at):
                    same = (
                        game.options[mind.actions[earlier]].object_id
                        == game.options[mind.actions[at]].object_id
                    )
                    cost += 99 * (same and subset >> earlier & 1)
        if cost <= mana and worth > most:
            best, most = subset, worth
    return best


@rule
def _spend_mana(game: Game, table: Table, lore: Lore, mind: Mind, count: int, mana: int) -> int:
    """Find the best use of all the mana, and begin with the part that should not wait."""
    seat = game.decider
    count = _keep_best(mind, count)
    counter_cost = cheapest_held(game, lore, seat, Role.COUNTERS)
    if counter_cost and game.players[1 - seat].zones[Zone.HAND].length:
        mind.actions[count], mind.values[count], mind.costs[count] = (
            PASS,
            lore.habits.held_counter,
            counter_cost,
        )
        count += 1
    subset = 1 if count == 1 else _best_subset(game, lore, mind, count, mana)
    trick_cost = cheapest_held(game, lore, seat, Role.TRICK) if game.step == Step.FIRST_MAIN else 0
    best, most = PASS, -WINNING
    for at in range(count):
        action = mind.actions[at]
        if not subset >> at & 1 or action == PASS:
            continue
        option = game.options[action]
        role, obj = lore.abilities[option.ability].role, game.objects[option.object_id]
        is_cast = table.abilities[option.ability].kind == Kind.CAST
        # What costs the opponent nothing to see is cast at once if it might find a land.
        is_urgent = mind.values[at] > 0.05 * WINNING or (
            is_cast and not game.players[seat].lands_played
        )
        if role == Role.WAITS and not is_urgent and obj.playable_until != game.turn:
            continue
        if game.step == Step.FIRST_MAIN and is_cast and lore.cards[obj.card].follows_combat:
            continue
        hits_now = role == Role.REMOVES or role == Role.TRICK or obj.traits & Trait.HASTE != 0
        if trick_cost and mana - option.cost < trick_cost <= mana and not hits_now and option.cost:
            continue
        order = (
            mind.values[at]
            + 9.0 * (lore.cards[obj.card].ongoing > 1 and is_cast)
            + 20.0 * (not option.cost)
        )
        if order > most:
            best, most = action + 0, order
    return best
