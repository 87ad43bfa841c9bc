"""Reading `scratch.valued` through, to see what it would be worth and what it should be aimed at."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import in_play, lookup, set_up_item
from draftbot.games.magic.engine.effects import CHANGES_ZONE
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.engine.queries import (
    amount_of,
    collect,
    first_of,
    gather,
    holds,
    weight_in_choice,
)
from draftbot.games.magic.engine.targets import collect_targets
from draftbot.games.magic.pilot.effect_value import attachment_value, effect_value
from draftbot.games.magic.pilot.position_value import lands_in_hand, lands_in_play, next_land_value
from draftbot.games.magic.pilot.records import MISPLAY, CardValues, Scratch
from draftbot.games.magic.state import NOTHING, Game, Item
from draftbot.games.magic.table import Effect, Table
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    TARGETS,
    ZONE_CHANGE_OPS,
    EffectFlag,
    Kind,
    Op,
    Side,
    Subject,
    Trait,
    Zone,
)

EVERY_EFFECT = 0
_NEEDS_NO_PERMANENT = lookup(Op.DAMAGE, *ZONE_CHANGE_OPS)
_REPLACES_IT = lookup(Op.CHOOSE, Op.TOKEN, Op.LOOK)
_IS_BOOKKEEPING = lookup(Op.COSTS_PAID, Op.ANNOUNCE, Op.SHUFFLE)
_LOWEST = 9 * MISPLAY
_FIRST_FETCH, _LATER_FETCH, _MOST_FETCHED = 0.3, 1.5, 3
_RAMP, _TOP_OF_CURVE, _GIFT = 1.0, 6, 1.0
# For choosing the creature that fights or bites.
_DEALER_TOUGHNESS, _DEALER_DEATHTOUCH = 0.3, 5.0


@rule
def is_misplay(value: float) -> bool:
    return value < MISPLAY / 2


@rule
def choice_value(
    game: Game, table: Table, values: CardValues, scratch: Scratch, choice: int, index: int
) -> float:
    """To the viewer, of this object's being chosen for the effects that follow the choice."""
    value, is_used = 0.0, False
    for at in range(choice + 1, table.abilities[scratch.valued.ability].end_effect):
        effect = table.effects[at]
        if _REPLACES_IT[effect.op]:
            break
        if effect.subject == Subject.IT:
            value += effect_value(game, table, values, scratch, at, index)
            is_used = True
            if CHANGES_ZONE[effect.op]:
                break
    if not is_used:
        return values.cards[game.objects[index].card].whole
    return value if game.objects[index].controller == scratch.viewer else -value


@rule
def _choosing_value(
    game: Game, table: Table, values: CardValues, scratch: Scratch, at: int
) -> float:
    """To the ability's controller. Hidden cards are not looked at, but taken as typical."""
    effect, item, viewer = table.effects[at], scratch.valued, scratch.viewer
    wanted, chooser = table.filters[effect.filter], first_of(game, item, effect.subject)
    count = amount_of(game, table, item, effect.amount)
    if chooser == NOTHING:
        return 0.0
    seat = game.objects[chooser].controller + 0
    owner = 1 - seat if wanted.side == Side.THEIRS else seat
    is_from_hand = wanted.every_zone >> Zone.HAND & 1
    is_free = effect.effect_flags & EffectFlag.UP_TO or wanted.every_zone >> Zone.LIBRARY & 1
    if scratch.is_thorough and is_free and seat != viewer and seat != item.controller:
        # A search of one's library, or a choice that one may decline, is a gift.
        return -_GIFT
    if is_from_hand and owner != viewer:
        count = min(count, game.players[owner].zones[Zone.HAND].length)
        return abs(values.effects[at]) * (-count if owner == item.controller else count)
    is_land = wanted.all_traits & Trait.LAND | wanted.any_subtypes
    if wanted.every_zone >> Zone.LIBRARY & 1 and is_land and seat == viewer:
        value = next_land_value(values, lands_in_play(game, seat) + lands_in_hand(game, seat))
        value += _FIRST_FETCH + _LATER_FETCH * (min(count, _MOST_FETCHED) - 1)
        following = table.effects[at + 1]
        is_ramp = following.op == Op.MOVE and following.value == Zone.BATTLEFIELD
        value += _RAMP if is_ramp and lands_in_play(game, seat) < _TOP_OF_CURVE else 0.0
        return value if seat == item.controller else -value
    if wanted.every_zone & (1 << Zone.LIBRARY | 1 << Zone.LOOKED_AT):
        return values.effects[at] * min(count, _MOST_FETCHED)
    total, choices = 0.0, scratch.choices
    controller, item.controller = item.controller, seat
    collect(game, table, item, effect.filter, choices)
    item.controller = controller
    while count > 0:
        best, most = NOTHING, 0.0 if effect.effect_flags & EffectFlag.UP_TO else _LOWEST
        for place in range(choices.length):
            value = choice_value(game, table, values, scratch, at, choices.members[place])
            value = value if seat == viewer else -value
            if value > most and not (is_from_hand and choices.members[place] == item.source):
                best, most = place, value
        if best == NOTHING:
            break
        total += most
        count -= weight_in_choice(game, table, effect.effect_flags, choices.members[best])
        choices.length -= 1
        choices.members[best] = choices.members[choices.length]
    return total if seat == item.controller else -total


@rule
def _aura_value(game: Game, table: Table, values: CardValues, scratch: Scratch, host: int) -> float:
    """With what its triggers would do to the host, such as tapping it or taking it."""
    item = scratch.valued
    card = table.cards[game.objects[item.source].card]
    total = attachment_value(game, table, values, scratch, item.source, host)
    for which in range(card.first_ability, card.end_ability):
        ability = table.abilities[which]
        for at in range(ability.first_effect, ability.end_effect):
            if ability.kind == Kind.TRIGGERED and table.effects[at].subject == Subject.HOST:
                total += effect_value(game, table, values, scratch, at, host)
    return total if game.objects[host].controller == item.controller else -total


@rule
def _value_on_all(
    game: Game, table: Table, values: CardValues, scratch: Scratch, at: int, slots: int
) -> float:
    effect, item, did_before = table.effects[at], scratch.valued, scratch.does_something + 0
    source, op, scratch.does_something = game.objects[item.source], effect.op, True
    subject = effect.subject & (CONTROLLER_OF | TARGETS | slots) if slots else effect.subject + 0
    if op == Op.ENTER:
        is_aura = source.traits & Trait.AURA != 0 and item.targets[0] != NOTHING
        return _aura_value(game, table, values, scratch, item.targets[0]) if is_aura else 0.0
    is_spell = table.abilities[item.ability].kind == Kind.CAST
    if (is_spell and subject == Subject.SELF and op == Op.MOVE) or (
        subject == Subject.HOST and source.host == NOTHING
    ):
        return 0.0
    is_yet_to_enter = subject == Subject.SELF and not (_NEEDS_NO_PERMANENT[op] or in_play(source))
    if subject == Subject.IT or subject == Subject.LOOKED_AT or op == Op.REFLEX or is_yet_to_enter:
        amount = 1 if op == Op.MODIFY else amount_of(game, table, item, effect.amount)
        return values.effects[at] * amount
    gather(game, table, item, subject, 0 if op == Op.LOOK else effect.filter, scratch.affected)
    total, scratch.does_something = 0.0, did_before or scratch.affected.length > 0
    for place in range(scratch.affected.length):
        index = scratch.affected.members[place]
        value = effect_value(game, table, values, scratch, at, index)
        total += value if game.objects[index].controller == item.controller else -value
    return total


@rule
def _is_accepted(game: Game, table: Table, item: Item, effect: Effect) -> bool:
    """Assume that a player takes every option that is possible."""
    chooser = first_of(game, item, effect.subject)
    if chooser == NOTHING or not holds(game, table, item, effect.amount):
        return False
    if effect.op == Op.MAY:
        return True
    seat, price = game.objects[chooser].controller, table.abilities[effect.ability]
    find_sources(game, table, seat, NOTHING, 0)
    spent = item.cost if seat == item.controller else 0
    return game.sources.total - spent >= price.generic + price.pips


@rule
def value_from(
    game: Game, table: Table, values: CardValues, scratch: Scratch, start: int, slots: int
) -> float:
    """To its controller, from this effect on; with `slots`, only what is done to those targets."""
    item, total, floor, at = scratch.valued, 0.0, _LOWEST, start
    scratch.extra_damage = 0
    while at < table.abilities[item.ability].end_effect:
        effect = table.effects[at]
        is_aimed = effect.subject & TARGETS != 0 and effect.subject & slots != 0
        is_wanted = not slots or is_aimed or effect.op == Op.ENTER
        if effect.op == Op.SKIP_UNLESS:
            at += 0 if holds(game, table, item, effect.amount) else effect.value
        elif effect.op == Op.MAY or effect.op == Op.PAY:
            item.did = _is_accepted(game, table, item, effect)
            if effect.subject == Subject.YOU and not slots:
                floor = max(floor, total)
            at += 0 if item.did else effect.value
        elif effect.op == Op.SET_X:
            item.x = max(amount_of(game, table, item, effect.amount), 0)
        elif effect.op == Op.CHOOSE:
            item.did = scratch.does_something = True
            total += _choosing_value(game, table, values, scratch, at) if is_wanted else 0.0
        elif is_wanted and not _IS_BOOKKEEPING[effect.op]:
            total += _value_on_all(game, table, values, scratch, at, slots)
        at += 1
    return max(total, floor)


@rule
def target_value(
    game: Game, table: Table, values: CardValues, scratch: Scratch, slot: int, index: int
) -> float:
    """Harming one's own permanent is a misplay, and so is running into a ward without the mana."""
    if index == NOTHING:
        return 0.0
    item, obj = scratch.valued, game.objects[index]
    known, is_ours = values.abilities[item.ability], obj.controller == item.controller
    if slot == 0 and known.has_dealer:
        has_deathtouch = obj.traits & Trait.DEATHTOUCH != 0 and obj.power > 0
        size = obj.power + _DEALER_TOUGHNESS * (obj.toughness - obj.damage)
        return 1.0 + size + (_DEALER_DEATHTOUCH if has_deathtouch else 0.0)
    if in_play(obj) and not is_ours and obj.ward > scratch.spare_mana:
        return MISPLAY
    is_self_harm = in_play(obj) and is_ours and known.harmed_slots >> slot & 1 != 0
    if is_self_harm and table.abilities[item.ability].kind == Kind.CAST:
        return MISPLAY - values.cards[obj.card].whole
    item.targets[slot] = index
    first, slots = table.abilities[item.ability].first_effect, 1 << slot | known.has_dealer
    value = value_from(game, table, values, scratch, first, slots)
    item.targets[slot] = NOTHING
    return value + MISPLAY if is_self_harm else value


@rule
def value_at_best(game: Game, table: Table, values: CardValues, scratch: Scratch) -> float:
    """Aim the item as well as it can be, and return what it is then worth."""
    item, targets = scratch.valued, scratch.targets
    ability = table.abilities[item.ability]
    for slot in range(ability.target_count):
        collect_targets(game, table, item, slot, targets)
        is_optional = ability.optional_targets >> slot & 1
        best, most = NOTHING, 0.0 if is_optional else _LOWEST
        for place in range(targets.length):
            value = target_value(game, table, values, scratch, slot, targets.members[place])
            if value > most:
                best, most = targets.members[place] + 0, value
        if is_misplay(most):
            if ability.kind != Kind.TRIGGERED:
                return MISPLAY
            # A trigger must be aimed somewhere, and comes to nothing only if it cannot be.
            if best == NOTHING or game.objects[best].controller != item.controller:
                return 0.0
        item.targets[slot] = best
    return value_from(game, table, values, scratch, ability.first_effect, EVERY_EFFECT)


@rule
def trigger_value(
    game: Game, table: Table, values: CardValues, scratch: Scratch, which: int, x: int
) -> float:
    """Of a triggered ability of the item's source, in its best mode."""
    ability, source, best = table.abilities[which], scratch.valued.source, _LOWEST
    modes = ability.end_mode - ability.first_mode
    for number in range(max(modes, 1)):
        mode = ability.first_mode + number if modes else which
        set_up_item(scratch.valued, mode, source, scratch.viewer)
        scratch.valued.event_object, scratch.valued.x = source, x
        best = max(best, value_at_best(game, table, values, scratch))
    return best
