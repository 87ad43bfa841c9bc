"""Continuous effects, and the state-based actions that follow from them."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import abandon, add, event_bit, in_play, set_up_item
from draftbot.games.magic.engine.events import notify
from draftbot.games.magic.engine.queries import amount_of, gather, holds
from draftbot.games.magic.engine.zones import (
    announce_leaving,
    change_control,
    enter,
    escapes_destruction,
    move,
    single_out,
)
from draftbot.games.magic.state import MOST_GRANTED, MOST_MODIFIERS, NOTHING, Game, GameObject
from draftbot.games.magic.table import Effect, Table
from draftbot.games.magic.vocabulary import (
    ABILITY_TRAITS,
    INSPECTS_ARRIVALS,
    LETHAL_POISON,
    PERMANENT_TYPES,
    RARE_ABILITY_BITS,
    Counter,
    EffectFlag,
    Ending,
    Event,
    Kind,
    RareBit,
    Rule,
    Status,
    Trait,
    Zone,
)

_LARGEST_STAT = 9999
_STANDING = sum(
    1 << kind for kind in (Kind.STATIC, Kind.PERMISSION, Kind.DAMAGE_CHANGE, Kind.LIMITED_MANA)
)
_HOSTING = Status.ENCHANTED | Status.EQUIPPED | Status.OWN_ATTACHMENT | Status.IS_ATTACHED


@rule
def add_modifier(
    game: Game, index: int, effect: int, power: int, toughness: int, last_turn: int
) -> None:
    if game.modifier_count == MOST_MODIFIERS:
        abandon(game, Ending.TABLE_FULL)
        return
    modifier = game.modifiers[game.modifier_count]
    modifier.object_id, modifier.effect, modifier.last_turn = index, effect, last_turn
    modifier.power, modifier.toughness, modifier.source = power, toughness, NOTHING
    game.modifier_count += 1
    game.stale = True


@rule
def _apply(
    game: Game, table: Table, index: int, effect: Effect, power: int, toughness: int
) -> None:
    layers, obj = game.layers[index], game.objects[index]
    if effect.effect_flags & EffectFlag.SETS_BASE:
        if not effect.effect_flags & EffectFlag.KEEPS_POWER:
            layers.base_power = power
        if not effect.effect_flags & EffectFlag.KEEPS_TOUGHNESS:
            layers.base_toughness = toughness
    else:
        layers.power = max(-_LARGEST_STAT, min(layers.power + power, _LARGEST_STAT))
        layers.toughness = max(-_LARGEST_STAT, min(layers.toughness + toughness, _LARGEST_STAT))
    layers.gained = (layers.gained & ~effect.lost_traits) | effect.traits
    layers.lost |= effect.lost_traits
    layers.rare_gained = (layers.rare_gained & ~effect.rare_lost_traits) | effect.rare_traits
    layers.rare_lost |= effect.rare_lost_traits
    layers.subtypes = effect.subtypes | (
        0 if effect.effect_flags & EffectFlag.SETS_SUBTYPES else layers.subtypes
    )
    if effect.ability and obj.granted_count < MOST_GRANTED:
        obj.granted[obj.granted_count] = effect.ability
        obj.granted_count += 1
        game.kinds_granted |= 1 << table.abilities[effect.ability].kind & _STANDING


@rule
def _reset(game: Game, table: Table, index: int) -> None:
    layers, obj = game.layers[index], game.objects[index]
    card = table.cards[obj.card]
    obj.status &= ~_HOSTING
    layers.gained = layers.lost = layers.rare_gained = layers.rare_lost = obj.granted_count = 0
    layers.subtypes = card.subtypes
    layers.base_power, layers.base_toughness = card.power, card.toughness
    layers.power = layers.toughness = obj.counters[Counter.PLUS] - obj.counters[Counter.MINUS]


@rule
def _commit(game: Game, table: Table, index: int) -> bool:
    """Whether anything changed."""
    layers, obj = game.layers[index], game.objects[index]
    card = table.cards[obj.card]
    is_silenced = layers.gained & Trait.SILENCED != 0
    lost = layers.lost | (ABILITY_TRAITS if is_silenced else 0)
    traits = (card.traits & ~lost) | layers.gained | (obj.traits & Trait.TOKEN)
    power, toughness = layers.base_power + layers.power, layers.base_toughness + layers.toughness
    if layers.rare_gained & RareBit.SWITCHED:
        power, toughness = toughness, power
    changed = traits != obj.traits or power != obj.power or toughness != obj.toughness
    obj.traits, obj.power, obj.toughness = traits, power, toughness
    rare_lost = layers.rare_lost | (RARE_ABILITY_BITS if is_silenced else 0)
    rare_traits = (card.rare_traits & ~rare_lost) | layers.rare_gained
    changed |= rare_traits != obj.rare_traits
    obj.rare_traits = rare_traits
    obj.subtypes = layers.subtypes
    if rare_traits & (RareBit.HAS_CHOSEN_TYPE | RareBit.MAKES_CHOSEN_COLOR):
        obj.subtypes |= obj.chosen_type if rare_traits & RareBit.HAS_CHOSEN_TYPE else 0
        obj.traits |= obj.chosen_color if rare_traits & RareBit.MAKES_CHOSEN_COLOR else 0
    obj.events = 0 if is_silenced else card.events
    obj.ward = 0 if is_silenced else card.ward
    for at in range(obj.granted_count):
        ability = table.abilities[obj.granted[at]]
        if ability.kind == Kind.TRIGGERED:
            obj.events |= event_bit(ability.event)
            obj.ward += ability.generic if ability.rules & Rule.WARD else 0
    game.listening |= obj.events
    return changed


@rule
def _apply_statics(game: Game, table: Table, source: int, first: int, end: int) -> None:
    obj, probe, affected = game.objects[source], game.probe, game.candidates
    for which in range(first, end):
        ability = table.abilities[which]
        if ability.kind != Kind.STATIC:
            continue
        set_up_item(probe, which, source, obj.controller)
        if not holds(game, table, probe, ability.condition):
            continue
        for at in range(ability.first_effect, ability.end_effect):
            effect = table.effects[at]
            gather(game, table, probe, effect.subject, effect.filter, affected)
            power = amount_of(game, table, probe, effect.amount)
            toughness = amount_of(game, table, probe, effect.toughness)
            for member in range(affected.length):
                if game.objects[affected.members[member]].zone == Zone.LANDS:
                    single_out(game, affected.members[member])
                    _reset(game, table, affected.members[member])
                zone = game.objects[affected.members[member]].zone
                if zone == Zone.BATTLEFIELD or zone == Zone.PLAYERS:
                    _apply(game, table, affected.members[member], effect, power, toughness)


@rule
def _apply_granted(game: Game, table: Table) -> int:
    """The static abilities that permanents were given. Returns whether there are any."""
    game.kinds_in_play |= game.kinds_granted
    has_statics = game.kinds_granted >> Kind.STATIC & 1
    game.has_volatile |= has_statics
    for seat in range(2 * has_statics):
        row = game.players[seat].zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            obj = game.objects[row.members[at]]
            for number in range(obj.granted_count):
                which = obj.granted[number]
                _apply_statics(game, table, row.members[at], which, which + 1)
    return has_statics


@rule
def _mark_hosts(game: Game) -> None:
    for seat in range(2):
        row = game.players[seat].zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            obj = game.objects[row.members[at]]
            if obj.host != NOTHING and game.objects[obj.host].stamp == obj.host_stamp:
                host, is_equipment = game.objects[obj.host], obj.traits & Trait.EQUIPMENT != 0
                obj.status |= Status.IS_ATTACHED
                host.status |= Status.EQUIPPED if is_equipment else Status.ENCHANTED
                host.status |= (
                    Status.OWN_ATTACHMENT if is_equipment or host.controller == seat else 0
                )


@rule
def refresh(game: Game, table: Table) -> None:
    """Work out every permanent's characteristics.

    Static abilities read the last pass's result, so one that depends on another needs a second.
    """
    for _ in range(3):
        kinds, has_attachments, has_volatile = 0, False, False
        for seat in range(2):
            _reset(game, table, seat)
            is_limited = game.players[seat].floating and game.players[seat].floating_uses
            kinds |= 1 << Kind.LIMITED_MANA if is_limited else 0
            row = game.players[seat].zones[Zone.BATTLEFIELD]
            for at in range(row.length):
                _reset(game, table, row.members[at])
                card = table.cards[game.objects[row.members[at]].card]
                kinds |= card.kinds
                has_volatile |= card.is_volatile != 0
                has_attachments |= game.objects[row.members[at]].host != NOTHING
        game.kinds_in_play, game.has_volatile, game.kinds_granted = kinds, has_volatile, 0
        game.listening = game.listening_in_graveyard
        if has_attachments:
            _mark_hosts(game)
        has_statics = kinds >> Kind.STATIC & 1
        for seat in range(2 if has_statics else 0):
            row = game.players[seat].zones[Zone.BATTLEFIELD]
            for at in range(row.length):
                obj = game.objects[row.members[at]]
                card = table.cards[obj.card]
                if card.kinds >> Kind.STATIC & 1 and not obj.traits & Trait.SILENCED:
                    _apply_statics(
                        game, table, row.members[at], card.first_ability, card.end_ability
                    )
        for at in range(game.modifier_count):
            applied = game.modifiers[at]
            if (
                applied.source != NOTHING
                and game.objects[applied.source].stamp != applied.source_stamp
            ):
                continue
            _apply(
                game,
                table,
                applied.object_id,
                table.effects[applied.effect],
                applied.power,
                applied.toughness,
            )
        if game.kinds_granted:
            has_statics |= _apply_granted(game, table)
        changed = False
        for seat in range(2):
            changed |= _commit(game, table, seat)
            row = game.players[seat].zones[Zone.BATTLEFIELD]
            for at in range(row.length):
                changed |= _commit(game, table, row.members[at])
        if not (changed and has_statics):
            return


@rule
def announce_arrivals(game: Game, table: Table) -> None:
    """Those that entered together see each other, with their counters and boosts (CR 603.6a)."""
    if game.stale and game.kinds_in_play & INSPECTS_ARRIVALS:
        refresh(game, table)
    for at in range(game.arrival_count):
        notify(game, table, Event.ENTERS, game.arrivals[at], 1)
    game.arrival_count = 0


@rule
def _must_leave(game: Game, obj: GameObject) -> bool:
    """CR 704.5f to 704.5n."""
    if obj.host != NOTHING:
        host = game.objects[obj.host]
        needs_creature = obj.traits & Trait.EQUIPMENT != 0
        if (
            not in_play(host)
            or host.stamp != obj.host_stamp
            or (needs_creature and not host.traits & Trait.CREATURE)
        ):
            obj.host, game.stale = NOTHING, True
    if obj.traits & Trait.CREATURE:
        is_lethal = obj.damage >= obj.toughness or obj.status & Status.DEATHTOUCHED != 0
        is_destroyed = is_lethal and not obj.traits & Trait.INDESTRUCTIBLE
        return obj.toughness <= 0 or (is_destroyed and not escapes_destruction(game, obj))
    if obj.traits & Trait.PLANESWALKER:
        return obj.counters[Counter.LOYALTY] <= 0
    if obj.traits & Trait.AURA:
        return obj.host == NOTHING
    return not obj.traits & PERMANENT_TYPES and obj.used_ever != 0


@rule
def has_newer_legend(game: Game, seat: int, place: int) -> bool:
    row = game.players[seat].zones[Zone.BATTLEFIELD]
    found = False
    for later in range(place + 1, row.length):
        found |= game.objects[row.members[later]].card == game.objects[row.members[place]].card
    return found


@rule
def _release_held(game: Game, table: Table) -> None:
    game.has_held = False
    for index in range(2, game.object_count):
        obj = game.objects[index]
        if not obj.status & Status.HELD:
            continue
        holder = game.objects[obj.link]
        if in_play(holder) and holder.stamp == obj.link_stamp:
            game.has_held = True
        elif in_play(obj):
            obj.status &= ~Status.HELD.value
            change_control(game, index, obj.owner)
        elif obj.status & Status.FROM_HAND:
            move(game, table, index, Zone.HAND)
        else:
            enter(game, table, index, obj.owner, 0)


@rule
def bury_all(game: Game, table: Table, zone: int) -> None:
    """Move `game.subjects` at once, so that each sees the others leave."""
    doomed = game.subjects
    for at in range(doomed.length):
        index = doomed.members[at]
        game.objects[index].bound_for = announce_leaving(game, table, index, zone)
    for at in range(doomed.length):
        move(game, table, doomed.members[at], game.objects[doomed.members[at]].bound_for)


@rule
def settle(game: Game, table: Table) -> None:
    while game.stale and game.ending == Ending.NOT_YET:
        game.stale = False
        refresh(game, table)
        losers = 0
        doomed = game.subjects
        doomed.length = 0
        for seat in range(2):
            player = game.players[seat]
            if game.objects[seat].rare_traits & RareBit.CANT_LOSE:
                player.has_lost = Ending.NOT_YET
            elif player.life <= 0:
                player.has_lost = Ending.LIFE
            elif game.objects[seat].counters[Counter.POISON] >= LETHAL_POISON:
                player.has_lost = Ending.EFFECT
            if player.has_lost:
                losers += 1
                game.winner = 1 - seat if losers == 1 else NOTHING
                game.ending = player.has_lost if losers == 1 else Ending.BOTH_LOSE.value
            row = player.zones[Zone.BATTLEFIELD]
            for at in range(row.length):
                obj = game.objects[row.members[at]]
                if _must_leave(game, obj) or (
                    obj.traits & Trait.LEGENDARY and has_newer_legend(game, seat, at)
                ):
                    add(doomed, row.members[at])
        if doomed.length:
            bury_all(game, table, Zone.GRAVEYARD)
        if game.has_held and game.has_left:
            game.has_left = False
            _release_held(game, table)
