"""Making things and moving them between zones."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import roll
from draftbot.games.magic.engine.basics import abandon, add, in_play, remove, set_up_item
from draftbot.games.magic.engine.events import emit
from draftbot.games.magic.engine.queries import amount_of, holds
from draftbot.games.magic.state import MOST_IN_GROUP, MOST_THINGS, NOTHING, Game, GameObject
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    CAST_STATUS,
    PERMANENT_TYPES,
    Counter,
    EffectFlag,
    Ending,
    Event,
    Kind,
    Op,
    Status,
    Step,
    Trait,
    Zone,
)

_COUNTER_KINDS = len(Counter)
_MOST_COUNTERS = 999
_LOST_WITH_CONTROL = Status.ATTACKING | Status.BLOCKING | Status.RING_BEARER


@rule
def become(game: Game, table: Table, thing: GameObject, which: int) -> None:
    card = table.cards[which]
    thing.card = which
    thing.traits = card.traits | (thing.traits & Trait.TOKEN)
    thing.subtypes, thing.events, thing.ward = card.subtypes, card.events, card.ward
    thing.granted_count = 0
    game.listening |= card.events


@rule
def _start_afresh(table: Table, thing: GameObject) -> None:
    thing.power, thing.toughness = table.cards[thing.card].power, table.cards[thing.card].toughness
    thing.damage = thing.used_this_turn = thing.used_ever = thing.chosen_type = 0
    thing.host = thing.foe = NOTHING
    for kind in range(_COUNTER_KINDS):
        thing.counters[kind] = 0


@rule
def create(game: Game, table: Table, index: int, card: int, seat: int, traits: int) -> None:
    thing = game.things[index]
    thing.printed, thing.owner, thing.controller, thing.traits = card, seat, seat, traits
    thing.zone, thing.link = Zone.NOWHERE, NOTHING
    thing.status = thing.x = thing.mana_spent = thing.colors_spent = 0
    thing.playable_from = thing.playable_until = thing.was_drawn = 0
    become(game, table, thing, card)
    _start_afresh(table, thing)


@rule
def new_token(game: Game, table: Table, card: int, seat: int) -> int:
    """A token that is nowhere yet, or NOTHING, with the game drawn, if there is no room."""
    index = game.thing_count
    if index == MOST_THINGS:
        # A place is used again only as a last resort, since triggers may still refer to it.
        index = game.first_token
        while index < MOST_THINGS and (
            game.things[index].zone != Zone.NOWHERE
            or game.things[index].playable_until == game.turn
        ):
            index += 1
    if (
        index == MOST_THINGS
        or game.players[seat].zones[Zone.BATTLEFIELD].length >= MOST_IN_GROUP - 8
    ):
        abandon(game, Ending.TABLE_FULL)
        return NOTHING
    game.thing_count = max(game.thing_count, index + 1)
    create(game, table, index, card, seat, Trait.TOKEN)
    return index


@rule
def _lift(game: Game, table: Table, index: int) -> None:
    """Take a thing out of its zone."""
    thing = game.things[index]
    if thing.zone == Zone.GRAVEYARD:
        emit(game, table, Event.LEAVES_GRAVEYARD, index, 1)
    if thing.zone != Zone.NOWHERE:
        remove(game.players[thing.controller].zones[thing.zone], index)
    if in_play(thing):
        kept = 0
        for at in range(game.modifier_count):
            if game.modifiers[at].thing != index:
                game.modifiers[kept] = game.modifiers[at]
                kept += 1
        game.modifier_count, game.has_left = kept, True
    thing.stamp = (thing.stamp + 1) % 30_000
    thing.playable_from = thing.playable_until = 0
    game.stale = True


@rule
def move(game: Game, table: Table, index: int, zone: int) -> None:
    """To any zone of its owner's but the battlefield. See `leave` for what is in play."""
    thing = game.things[index]
    was_creature = in_play(thing) and thing.traits & Trait.CREATURE != 0
    _lift(game, table, index)
    thing.status = (thing.status & (CAST_STATUS | Status.HAS_COUNTERS)) if was_creature else 0
    thing.status |= Status.WAS_CREATURE if was_creature else 0
    thing.controller, thing.link = thing.owner, NOTHING
    become(game, table, thing, thing.printed)
    if thing.traits & Trait.TOKEN and zone != Zone.STACK:
        thing.zone, thing.playable_until = Zone.NOWHERE, game.turn
        return
    player = game.players[thing.owner]
    thing.zone = Zone.LIBRARY if zone == Zone.BOTTOM else zone
    group = player.zones[thing.zone]
    add(group, index)
    if zone == Zone.BOTTOM:
        for at in range(group.length - 1, 0, -1):
            group.members[at] = group.members[at - 1]
        group.members[0] = index
    elif zone == Zone.HAND:
        thing.was_drawn = True
    elif zone == Zone.GRAVEYARD:
        card = table.cards[thing.card]
        player.play_zones |= card.play_zones
        if card.trigger_zones >> Zone.GRAVEYARD & 1:
            game.listening_in_graveyard |= card.events
        emit(game, table, Event.IS_BURIED, index, 1)


@rule
def announce_leaving(game: Game, table: Table, index: int, zone: int) -> int:
    """Triggers look back to before the move (CR 603.10a). Returns where it will really go."""
    thing = game.things[index]
    if in_play(thing):
        if zone == Zone.GRAVEYARD and thing.traits & Trait.EXILED_ON_DEATH:
            zone = Zone.EXILE.value
        if zone == Zone.GRAVEYARD:
            emit(game, table, Event.DIES, index, 1)
        emit(game, table, Event.LEAVES, index, zone)
    return zone


@rule
def leave(game: Game, table: Table, index: int, zone: int) -> None:
    move(game, table, index, announce_leaving(game, table, index, zone))


@rule
def sacrifice(game: Game, table: Table, index: int) -> None:
    emit(game, table, Event.IS_SACRIFICED, index, 1)
    leave(game, table, index, Zone.GRAVEYARD)


@rule
def discard(game: Game, table: Table, index: int) -> None:
    emit(game, table, Event.IS_DISCARDED, index, 1)
    move(game, table, index, Zone.GRAVEYARD)


@rule
def enter(game: Game, table: Table, index: int, seat: int, how: int) -> None:
    thing = game.things[index]
    was_spell = thing.zone == Zone.STACK
    card = thing.card if was_spell else thing.printed
    if how & EffectFlag.FACE_DOWN:
        card = table.face_down_warded if how & EffectFlag.WARDED else table.face_down
    elif how & EffectFlag.TRANSFORMED and table.cards[card].back:
        card = table.cards[card].back
    _lift(game, table, index)
    if not was_spell:
        thing.status = thing.x = thing.mana_spent = thing.colors_spent = 0
    thing.status = (thing.status & CAST_STATUS) | Status.NEW | Status.SICK
    thing.status |= Status.TAPPED if how & EffectFlag.TAPPED else 0
    thing.status |= Status.FACE_DOWN if how & EffectFlag.FACE_DOWN else 0
    thing.controller, thing.zone, thing.link = seat, table.cards[card].row, NOTHING
    become(game, table, thing, card)
    _start_afresh(table, thing)
    if (
        how & EffectFlag.ATTACKING
        and seat == game.active
        and Step.ATTACKERS <= game.step <= Step.DAMAGE
    ):
        thing.status |= Status.ATTACKING | Status.DECIDED
        thing.foe = 1 - seat
    if table.cards[card].kinds >> Kind.AS_ENTERS & 1:
        _apply_as_enters(game, table, index)
    add(game.players[seat].zones[thing.zone], index)
    game.kinds_in_play |= table.cards[card].kinds
    if thing.traits & PERMANENT_TYPES:
        emit(game, table, Event.ENTERS, index, 1)


@rule
def _apply_as_enters(game: Game, table: Table, index: int) -> None:
    thing, item = game.things[index], game.entering
    card = table.cards[thing.card]
    for which in range(card.first_ability, card.end_ability):
        ability = table.abilities[which]
        if ability.kind != Kind.AS_ENTERS:
            continue
        set_up_item(item, which, index, thing.controller)
        item.x = thing.x
        if not holds(game, table, item, ability.condition):
            continue
        for at in range(ability.first_effect, ability.end_effect):
            effect = table.effects[at]
            if effect.op == Op.TAP:
                thing.status |= Status.TAPPED
            elif effect.op == Op.COUNTERS:
                change_counters(
                    game, thing, effect.value, amount_of(game, table, item, effect.amount)
                )
            elif effect.op == Op.CHOOSE_TYPE:
                thing.chosen_type = commonest_type(game, table, thing.controller)


@rule
def commonest_type(game: Game, table: Table, seat: int) -> int:
    """Choosing a creature type is automatic: the one that the seat's own deck has most of."""
    best, most = 0, 0
    for bit in range(63):
        count = 0
        for index in range(2, game.first_token if table.creature_types >> bit & 1 else 2):
            if game.things[index].owner == seat:
                count += table.cards[game.things[index].printed].subtypes >> bit & 1
        if count > most:
            best, most = 1 << bit, count
    return best


@rule
def change_counters(game: Game, thing: GameObject, kind: int, change: int) -> None:
    limit = 1 if kind >= Counter.PREPARED else _MOST_COUNTERS
    thing.counters[kind] = max(0, min(thing.counters[kind] + change, limit))
    cancelled = min(thing.counters[Counter.PLUS], thing.counters[Counter.MINUS])
    thing.counters[Counter.PLUS] -= cancelled
    thing.counters[Counter.MINUS] -= cancelled
    thing.status &= ~Status.HAS_COUNTERS.value
    for real in range(Counter.LEVEL.value):
        thing.status |= Status.HAS_COUNTERS if thing.counters[real] else 0
    game.stale = True


@rule
def single_out(game: Game, index: int) -> None:
    """Move a plain land to the battlefield's main list, where effects can change it."""
    thing = game.things[index]
    if thing.zone == Zone.LANDS:
        zones = game.players[thing.controller].zones
        remove(zones[Zone.LANDS], index)
        add(zones[Zone.BATTLEFIELD], index)
        thing.zone = Zone.BATTLEFIELD


@rule
def change_control(game: Game, index: int, seat: int) -> None:
    thing = game.things[index]
    if thing.controller != seat:
        remove(game.players[thing.controller].zones[thing.zone], index)
        add(game.players[seat].zones[thing.zone], index)
        thing.controller, thing.foe = seat, NOTHING
        thing.status = thing.status & ~_LOST_WITH_CONTROL | Status.SICK
        game.stale = True


@rule
def draw(game: Game, table: Table, seat: int) -> None:
    player = game.players[seat]
    library = player.zones[Zone.LIBRARY]
    if library.length:
        move(game, table, library.members[library.length - 1], Zone.HAND)
        emit(game, table, Event.DRAWS, seat, 1)
    else:
        player.has_lost, game.stale = Ending.DECKED, True


@rule
def shuffle(game: Game, seat: int) -> None:
    player = game.players[seat]
    cards = player.zones[Zone.LIBRARY].members
    for at in range(player.zones[Zone.LIBRARY].length - 1, 0, -1):
        other = roll(player.dice, at + 1)
        cards[at], cards[other] = cards[other], cards[at]
