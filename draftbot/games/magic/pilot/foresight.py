"""Reading an ability through, to see what it would be worth and what it should be aimed at."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import in_play, lookup, set_up_item
from draftbot.games.magic.engine.effects import CHANGES_ZONE
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.engine.queries import (
    amount_of,
    collect,
    collect_targets,
    first_of,
    gather,
    holds,
    weight_in_choice,
)
from draftbot.games.magic.pilot.appraisal import (
    attachment_worth,
    land_search_worth,
    worth_to_controller,
)
from draftbot.games.magic.pilot.mind import WINNING, Lore, Mind
from draftbot.games.magic.pilot.worth import lands_in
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

_NEEDS_NO_PERMANENT = lookup(Op.DAMAGE, *ZONE_CHANGE_OPS)
EVERY_EFFECT = 0
UNPAYABLE = -WINNING


@rule
def worth_of_choice(
    game: Game,
    table: Table,
    lore: Lore,
    mind: Mind,
    item: Item,
    choice: int,
    index: int,
    viewer: int,
) -> float:
    """To `viewer`, of this thing's being chosen for the effects that follow the choice."""
    worth, is_used = 0.0, False
    for at in range(choice + 1, table.abilities[item.ability].end_effect):
        effect = table.effects[at]
        if effect.op == Op.CHOOSE or effect.op == Op.TOKEN or effect.op == Op.LOOK:
            break
        if effect.subject == Subject.IT:
            worth += worth_to_controller(game, table, lore, mind, item, at, index, viewer)
            is_used = True
            if CHANGES_ZONE[effect.op]:
                break
    if not is_used:
        return lore.cards[game.objects[index].card].whole + 0.0
    return worth if game.objects[index].controller == viewer else -worth


@rule
def _worth_of_choosing(
    game: Game, table: Table, lore: Lore, mind: Mind, item: Item, at: int, viewer: int
) -> float:
    """To the ability's controller. Hidden cards are not looked at, but taken as typical."""
    effect = table.effects[at]
    wanted, chooser = table.filters[effect.filter], first_of(game, item, effect.subject)
    count = amount_of(game, table, item, effect.amount)
    if chooser == NOTHING:
        return 0.0
    seat = game.objects[chooser].controller + 0
    owner = 1 - seat if wanted.side == Side.THEIRS else seat
    if wanted.every_zone >> Zone.HAND & 1 and owner != viewer:
        count = min(count, game.players[owner].zones[Zone.HAND].length)
        return abs(lore.effects[at]) * count * (-1 if owner == item.controller else 1)
    if (
        wanted.every_zone >> Zone.LIBRARY & 1
        and wanted.all_traits & Trait.LAND | wanted.any_subtypes
        and seat == viewer
    ):
        worth = land_search_worth(game, lore, seat, lands_in(game, seat, Zone.HAND))
        return worth + 1.5 * (min(count, 3) - 1) if seat == item.controller else -worth
    if wanted.every_zone & (1 << Zone.LIBRARY | 1 << Zone.LOOKED_AT):
        return lore.effects[at] * min(count, 3)
    controller, item.controller = item.controller, seat
    collect(game, table, item, effect.filter, mind.choices)
    item.controller = controller
    total, choices = 0.0, mind.choices
    while count > 0 and choices.length:
        best, most = 0, -WINNING * 9
        for place in range(choices.length):
            worth = worth_of_choice(
                game, table, lore, mind, item, at, choices.members[place], viewer
            )
            worth = worth if seat == viewer else -worth
            if worth > most and not (
                choices.members[place] == item.source and wanted.every_zone >> Zone.HAND & 1
            ):
                best, most = place, worth
        if most < -WINNING * 8 or (most < 0 and effect.effect_flags & EffectFlag.UP_TO):
            break
        total += most
        count -= weight_in_choice(game, table, effect.effect_flags, choices.members[best])
        choices.length -= 1
        choices.members[best] = choices.members[choices.length]
    return total if seat == item.controller else -total


@rule
def _worth_of_effect(
    game: Game, table: Table, lore: Lore, mind: Mind, item: Item, at: int, slots: int, viewer: int
) -> float:
    effect, source = table.effects[at], game.objects[item.source]
    subject = effect.subject if not slots else effect.subject & (CONTROLLER_OF | TARGETS | slots)
    if effect.op == Op.ENTER:
        host = item.targets[0]
        if host == NOTHING or not source.traits & Trait.AURA:
            return 0.0
        worth = attachment_worth(game, table, lore, mind, item.source, host)
        is_own = game.objects[host].controller == item.controller
        return (worth if is_own else -worth) + _aura_extras(
            game, table, lore, mind, item, host, viewer
        )
    is_spell = table.abilities[item.ability].kind == Kind.CAST
    if is_spell and subject == Subject.SELF and effect.op == Op.MOVE:
        return 0.0
    is_unknown = (
        subject == Subject.IT
        or subject == Subject.LOOKED_AT
        or effect.op == Op.REFLEX
        or (subject == Subject.SELF and not _NEEDS_NO_PERMANENT[effect.op] and not in_play(source))
        or (subject == Subject.HOST and source.host == NOTHING)
    )
    if is_unknown:
        if subject == Subject.HOST:
            return 0.0
        return lore.effects[at] * (
            1 if effect.op == Op.MODIFY else amount_of(game, table, item, effect.amount)
        )
    gather(game, table, item, subject, 0 if effect.op == Op.LOOK else effect.filter, mind.affected)
    total = 0.0
    for place in range(mind.affected.length):
        index = mind.affected.members[place]
        worth = worth_to_controller(game, table, lore, mind, item, at, index, viewer)
        total += worth if game.objects[index].controller == item.controller else -worth
    return total


@rule
def _aura_extras(
    game: Game, table: Table, lore: Lore, mind: Mind, item: Item, host: int, viewer: int
) -> float:
    """What an Aura's triggers would do to this host, such as tapping it or taking it."""
    card, total = table.cards[game.objects[item.source].card], 0.0
    for which in range(card.first_ability, card.end_ability):
        ability = table.abilities[which]
        for at in range(
            ability.first_effect, ability.end_effect if ability.kind == Kind.TRIGGERED else 0
        ):
            if table.effects[at].subject == Subject.HOST:
                total += worth_to_controller(game, table, lore, mind, item, at, host, viewer)
    return total if game.objects[host].controller == item.controller else -total


@rule
def _is_accepted(game: Game, table: Table, item: Item, effect: Effect) -> bool:
    """Assume that a player takes every option that is possible."""
    seat = first_of(game, item, effect.subject)
    if seat == NOTHING or not holds(game, table, item, effect.amount):
        return False
    if effect.op == Op.MAY:
        return True
    find_sources(game, table, game.objects[seat].controller, NOTHING, 0)
    price = table.abilities[effect.ability]
    own_cost = item.cost if game.objects[seat].controller == item.controller else 0
    return game.sources.total - own_cost >= price.generic + price.pips


@rule
def worth_of_rest(
    game: Game,
    table: Table,
    lore: Lore,
    mind: Mind,
    item: Item,
    start: int,
    slots: int,
    viewer: int,
) -> float:
    """To its controller, from this effect on; with `slots`, only what is done to those targets."""
    total, floor = 0.0, -WINNING * 9
    at, end = start, table.abilities[item.ability].end_effect
    mind.extra_damage = 0
    while at < end:
        effect = table.effects[at]
        is_wanted = (
            not slots
            or (effect.subject & TARGETS != 0 and effect.subject & slots != 0)
            or effect.op == Op.ENTER
        )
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
            item.did = True
            total += (
                _worth_of_choosing(game, table, lore, mind, item, at, viewer) if is_wanted else 0.0
            )
        elif (
            is_wanted
            and effect.op != Op.COSTS_PAID
            and effect.op != Op.ANNOUNCE
            and effect.op != Op.SHUFFLE
        ):
            total += _worth_of_effect(game, table, lore, mind, item, at, slots, viewer)
        at += 1
    return max(total, floor)


@rule
def worth_of_target(
    game: Game,
    table: Table,
    lore: Lore,
    mind: Mind,
    item: Item,
    slot: int,
    index: int,
    spare_mana: int,
) -> float:
    if index == NOTHING:
        return 0.0
    obj, ability = game.objects[index], table.abilities[item.ability]
    if obj.controller != item.controller and in_play(obj) and obj.ward > spare_mana:
        return UNPAYABLE
    if slot == 0 and lore.abilities[item.ability].has_dealer:
        has_deathtouch = obj.traits & Trait.DEATHTOUCH != 0 and obj.power > 0
        return 1.0 + obj.power + 0.3 * (obj.toughness - obj.damage) + 5 * has_deathtouch
    item.targets[slot] = index
    slots = 1 << slot | (1 if lore.abilities[item.ability].has_dealer else 0)
    worth = worth_of_rest(
        game, table, lore, mind, item, ability.first_effect, slots, item.controller
    )
    item.targets[slot] = NOTHING
    return worth


@rule
def worth_at_best(game: Game, table: Table, lore: Lore, mind: Mind, spare_mana: int) -> float:
    """Aim `mind.play` as well as it can be, and return what it is then worth."""
    item = mind.play
    ability = table.abilities[item.ability]
    for slot in range(ability.target_count):
        collect_targets(game, table, item, slot, mind.targets)
        is_optional = ability.optional_targets >> slot & 1
        best, most = NOTHING, 0.0 if is_optional else UNPAYABLE + 1
        for place in range(mind.targets.length):
            index = mind.targets.members[place]
            worth = worth_of_target(game, table, lore, mind, item, slot, index, spare_mana)
            if worth > most:
                best, most = index + 0, worth
        if best == NOTHING and not is_optional:
            return 0.0
        item.targets[slot] = best
    return worth_of_rest(
        game, table, lore, mind, item, ability.first_effect, EVERY_EFFECT, item.controller
    )


@rule
def worth_of_trigger(
    game: Game,
    table: Table,
    lore: Lore,
    mind: Mind,
    which: int,
    source: int,
    x: int,
    spare_mana: int,
) -> float:
    ability, best = table.abilities[which], -WINNING
    has_modes = ability.end_mode > ability.first_mode
    for mode in range(
        ability.first_mode if has_modes else which, ability.end_mode if has_modes else which + 1
    ):
        set_up_item(mind.play, mode, source, game.objects[source].controller)
        mind.play.event_object, mind.play.x = source, x
        best = max(best, worth_at_best(game, table, lore, mind, spare_mana))
    return best
