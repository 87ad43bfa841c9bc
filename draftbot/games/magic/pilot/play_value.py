"""What one offered play is worth, whether now is its time, and whether it would be a misplay."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import bit_count, event_bit, set_up_item
from draftbot.games.magic.engine.combat import can_attack
from draftbot.games.magic.engine.mana import colors_wanted
from draftbot.games.magic.engine.plays import x_of
from draftbot.games.magic.engine.queries import holds, matches
from draftbot.games.magic.pilot.ability_value import trigger_value, value_at_best
from draftbot.games.magic.pilot.position_value import (
    colors_in,
    colors_in_play,
    count_in,
    lands_in_hand,
    lands_in_play,
)
from draftbot.games.magic.pilot.records import MISPLAY, MOST_FOLLOWERS, CardValues, Role, Scratch
from draftbot.games.magic.state import HAND_SIZE, NOTHING, Game, Option
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Event, Kind, Rule, Status, Step, Trait, Zone

# What a play must be worth to be made, beyond the weights.
_LOYALTY_RESERVE, _ABILITY_RESERVE, _COSTLY_ABILITY_RESERVE, _SMALL_X_RESERVE = (
    -3.0,
    0.15,
    0.45,
    9.0,
)
_URGENCY, _PLAIN_AURA_DISCOUNT, _EARLY_TRICK, _SECOND_USE_SHARE = 0.8, 1.5, 1.0, 0.6
_MOST_PATIENCE, _PLAIN_AURA, _REMOVAL_WORTH_A_CARD, _WORTH_CASTING_ALONE = 6.0, 4.0, 2.8, 5.5
_WORTH_A_FLASH_CARD = 1.0
_TAPPED_CREATURE, _TAPPED_ATTACKER_POWER, _X_POINT = 0.2, 0.35, 0.7
_DESPERATE_LIFE, _LOW_LIFE, _ENOUGH_LANDS, _LATE_GAME_LANDS, _SMALL_X_COST = 5, 8, 4, 6, 2


@rule
def is_timely(game: Game, table: Table, values: CardValues, option: Option) -> bool:
    """Outside one's own main phase."""
    if game.offered != NOTHING:  # As by cascade: it is now or never.
        return True
    known, obj = values.abilities[option.ability], game.objects[option.object_id]
    role, is_in_play = known.role, obj.zone == Zone.BATTLEFIELD
    if game.stack_size:
        is_aimed = table.abilities[game.stack[game.stack_size - 1].ability].target_count > 0
        is_ability = table.abilities[option.ability].kind == Kind.ACTIVATED
        saves = role == Role.TRICK or role == Role.BLINKS
        saves |= is_ability and (is_in_play or role != Role.WAITS)
        return role == Role.COUNTERS or (is_aimed and saves)
    if game.step == Step.END:
        return known.awaits_target != 0 or (role != Role.TAPS_DOWN and role != Role.COUNTERS)
    if game.step == Step.COMBAT:
        return role == Role.TAPS_DOWN
    if game.step == Step.ATTACKERS:
        if obj.traits & Trait.CREATURE:
            return role == Role.REMOVES or (role == Role.WAITS and obj.zone == Zone.HAND)
        return role == Role.REMOVES or (role == Role.TRICK and is_in_play)
    is_desperate = game.players[game.decider].life <= _DESPERATE_LIFE
    cannot_wait = is_desperate or obj.status & Status.BLOCKING != 0
    return role != Role.TAPS_DOWN and (role != Role.WAITS or cannot_wait)


@rule
def reserve(game: Game, table: Table, values: CardValues, option: Option) -> float:
    """What a play must be worth for now to be better than later."""
    ability, obj = table.abilities[option.ability], game.objects[option.object_id]
    known, player, weights = (
        values.abilities[option.ability],
        game.players[game.decider],
        values.weights,
    )
    role, is_aura = known.role, obj.traits & Trait.AURA != 0
    if ability.rules & Rule.LOYALTY:
        return _LOYALTY_RESERVE
    if ability.kind == Kind.ACTIVATED:
        return (
            _COSTLY_ABILITY_RESERVE
            if role == Role.TRICK or obj.zone == Zone.HAND
            else _ABILITY_RESERVE
        )
    if obj.playable_until == game.turn or (obj.traits & Trait.CREATURE and not ability.face):
        return _SMALL_X_RESERVE if ability.x_count and option.cost <= _SMALL_X_COST else 0.0
    needed = weights.spell_reserve
    if role == Role.REMOVES or role == Role.BLINKS or is_aura:
        # Removal is kept for a creature of its own weight, unless cards are plenty or life is short.
        patience = weights.removal_patience * min(max(known.typical, 0.0), _MOST_PATIENCE)
        urgency = (player.life <= _LOW_LIFE) + (player.zones[Zone.HAND].length >= HAND_SIZE)
        needed = weights.removal_reserve + patience - _URGENCY * urgency
        if is_aura and values.cards[obj.card].whole < _PLAIN_AURA:
            needed -= _PLAIN_AURA_DISCOUNT
    elif role == Role.COUNTERS:
        needed = weights.counter_reserve
    elif role == Role.TRICK:
        is_early = game.step != Step.BLOCKERS and not game.stack_size
        needed = weights.trick_reserve + (_EARLY_TRICK if is_early else 0.0)
    elif ability.x_count and lands_in_play(game, game.decider) < _LATE_GAME_LANDS:
        needed += weights.x_reserve
    return needed * (1.0 if obj.zone == Zone.HAND else _SECOND_USE_SHARE)


@rule
def is_kept_for_a_target(game: Game, values: CardValues, scratch: Scratch, option: Option) -> bool:
    """Just after `play_value`. A creature is cast for its body at last, if it is needed as one."""
    known, seat = values.abilities[option.ability], game.decider
    if not known.awaits_target or scratch.trigger_value > _WORTH_A_FLASH_CARD:
        return False
    if game.step != Step.END or not game.objects[option.object_id].traits & Trait.CREATURE:
        return True
    lead = count_in(game, seat, Zone.BATTLEFIELD, Trait.CREATURE)
    lead -= count_in(game, 1 - seat, Zone.BATTLEFIELD, Trait.CREATURE)
    if known.role == Role.COUNTERS:
        return lead >= 0 and game.players[1 - seat].zones[Zone.HAND].length > 0
    return lead > 0


@rule
def _is_wasted(game: Game, table: Table, values: CardValues, option: Option) -> bool:
    """It is already saddled, a second copy of a legend, or removal spent on a spare land."""
    known, obj, seat = (
        values.abilities[option.ability],
        game.objects[option.object_id],
        game.decider,
    )
    if known.marks and obj.status & known.marks == known.marks:
        return True
    if known.fetches_land and values.cards[obj.card].removal_cost:
        colors = colors_in_play(game, seat) | colors_in(game, seat, Zone.HAND)
        has_enough = lands_in_play(game, seat) + lands_in_hand(game, seat) >= _ENOUGH_LANDS
        return has_enough and not colors_wanted(game, table, seat) & ~colors
    ability = table.abilities[option.ability]
    if obj.traits & Trait.LEGENDARY and ability.kind == Kind.CAST and not ability.face:
        row = game.players[seat].zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            if game.objects[row.members[at]].card == obj.card:
                return True
    return False


@rule
def triggers_set_off(game: Game, table: Table, values: CardValues, spell: int, event: int) -> float:
    """The usual value of the decider's own, if that happens to this card."""
    row, value = game.players[game.decider].zones[Zone.BATTLEFIELD], 0.0
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        if not obj.events & event_bit(event):
            continue
        for which in range(table.cards[obj.card].first_ability, table.cards[obj.card].end_ability):
            ability = table.abilities[which]
            set_up_item(game.probe, which, row.members[at], game.decider)
            is_heard = ability.event == event
            if is_heard and matches(game, table, game.probe, ability.filter, spell, -1):
                value += values.abilities[which].typical / (2 if ability.condition else 1)
    return value


@rule
def play_value(
    game: Game, table: Table, values: CardValues, scratch: Scratch, option: Option
) -> float:
    if _is_wasted(game, table, values, option):
        return MISPLAY
    index, seat, item = option.object_id, game.decider, scratch.valued
    ability, known = table.abilities[option.ability], values.abilities[option.ability]
    obj, x = game.objects[index], x_of(game, table, index, option.ability, option.cost)
    # Conditions and amounts will ask how the spell was cast, so mark the card as if it had been.
    status, mana_spent, colors_spent = obj.status, obj.mana_spent, obj.colors_spent
    is_cast = ability.kind == Kind.CAST
    if is_cast and not ability.rules & Rule.AS_COPY:
        obj.status = ability.status | Status.WAS_CAST | Status.FROM_HAND
        obj.status |= Status.TARGETS_CREATURE if ability.target_count else 0
        obj.mana_spent, obj.colors_spent = option.cost, 1
        if ability.rules & Rule.CONVERGE:
            obj.colors_spent = min(bit_count(colors_in_play(game, seat)), option.cost)
    set_up_item(item, option.ability, index, seat)
    item.x, item.cost, scratch.does_something = x, option.cost, False
    value = value_at_best(game, table, values, scratch)
    is_idle = not scratch.does_something and ability.end_mode == ability.first_mode
    if is_idle and scratch.is_thorough and ability.kind == Kind.ACTIVATED:
        return MISPLAY
    scratch.trigger_value = 0.0
    for number in range(MOST_FOLLOWERS):
        follower = known.followers[number]
        if not follower:
            break
        trigger = table.abilities[follower]
        set_up_item(item, follower, index, seat)
        if trigger.event != Event.ENTERS or holds(game, table, item, trigger.condition):
            gain = trigger_value(game, table, values, scratch, follower, x)
            scratch.trigger_value += gain
            # A permanent that is only there for its removal waits like removal.
            is_removal = values.abilities[follower].role == Role.REMOVES
            is_only_removal = is_removal and known.lasting < _WORTH_CASTING_ALONE
            if (
                is_only_removal
                and not obj.traits & Trait.CREATURE
                and gain <= _REMOVAL_WORTH_A_CARD
            ):
                value += MISPLAY
    value += values.weights.lasting_weight * known.lasting + scratch.trigger_value
    if known.is_means and value <= 0:
        value = MISPLAY
    if is_cast and game.listening & event_bit(Event.IS_CAST):
        heard = triggers_set_off(game, table, values, index, Event.IS_CAST)
        value += values.weights.cast_triggers * heard
    obj.status, obj.mana_spent, obj.colors_spent = status, mana_spent, colors_spent
    if ability.rules & Rule.TAPS and obj.traits & Trait.CREATURE and game.step != Step.END:
        could_attack = game.step == Step.FIRST_MAIN and can_attack(obj)
        value -= _TAPPED_CREATURE + (_TAPPED_ATTACKER_POWER * obj.power if could_attack else 0.0)
    return value + (_X_POINT * x if is_cast and known.lasting else 0.0)
