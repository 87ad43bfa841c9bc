"""Making objects and moving them between zones."""

from draftbot.cards.mana import COLORS
from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import roll
from draftbot.games.magic.engine.basics import (
    abandon,
    add,
    in_play,
    lookup,
    no_rule,
    note_change,
    remove,
    set_up_item,
)
from draftbot.games.magic.engine.events import emit, record
from draftbot.games.magic.engine.queries import amount_of, holds
from draftbot.games.magic.state import (
    MOST_ARRIVALS,
    MOST_IN_GROUP,
    MOST_OBJECTS,
    NOTHING,
    Game,
    GameObject,
)
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    CAST_STATUS,
    DESIGNATIONS,
    LAST_KNOWN_STATUS,
    PERMANENT_TYPES,
    REAL_COUNTERS,
    WORD_BITS,
    Counter,
    EffectFlag,
    Ending,
    Event,
    Kind,
    Op,
    RareBit,
    Status,
    Step,
    Trait,
    Zone,
    union,
)

_COUNTER_KINDS = len(Counter)
_COLOR_COUNT = len(COLORS)
_MOST_COUNTERS = 999
_WITH_COUNTERS = union(Status.HAS_COUNTERS, Status.HAS_PLUS_COUNTERS, Status.HAS_MINUS_COUNTERS)
_IS_DESIGNATION = lookup(*DESIGNATIONS)
_LOST_WITH_CONTROL = Status.ATTACKING | Status.BLOCKING | Status.RING_BEARER


@rule
def become(game: Game, table: Table, obj: GameObject, which: int) -> None:
    card = table.cards[which]
    obj.card = which
    obj.traits = card.traits | (obj.traits & Trait.TOKEN)
    obj.rare_traits = card.rare_traits
    obj.subtypes, obj.events, obj.ward = card.subtypes, card.events, card.ward
    obj.granted_count = 0
    if in_play(obj):
        game.listening |= card.events


@rule
def _start_afresh(table: Table, obj: GameObject) -> None:
    obj.power, obj.toughness = table.cards[obj.card].power, table.cards[obj.card].toughness
    obj.damage = obj.used_this_turn = obj.used_ever = obj.chosen_type = 0
    obj.chosen_color = obj.copy_until = obj.hurt_by = 0
    obj.host = obj.foe = NOTHING
    for kind in range(_COUNTER_KINDS):
        obj.counters[kind] = 0


@rule
def create(game: Game, table: Table, index: int, card: int, seat: int, traits: int) -> None:
    obj = game.objects[index]
    obj.printed, obj.owner, obj.controller, obj.traits = card, seat, seat, traits
    obj.zone, obj.link = Zone.NOWHERE, NOTHING
    obj.status = obj.x = obj.mana_spent = obj.colors_spent = obj.treasure_spent = 0
    obj.playable_from = obj.playable_until = obj.was_drawn = obj.was_played = obj.moved_on = 0
    become(game, table, obj, card)
    _start_afresh(table, obj)


@rule
def new_token(game: Game, table: Table, card: int, seat: int) -> int:
    """A token that is nowhere yet, or NOTHING, with the game drawn, if there is no room."""
    index = game.object_count
    if index == MOST_OBJECTS:
        # A place is used again only as a last resort, since triggers may still refer to it.
        index = game.first_token
        while index < MOST_OBJECTS and (
            game.objects[index].zone != Zone.NOWHERE
            or game.objects[index].playable_until == game.turn
        ):
            index += 1
    if (
        index == MOST_OBJECTS
        or game.players[seat].zones[Zone.BATTLEFIELD].length >= MOST_IN_GROUP - 8
    ):
        abandon(game, Ending.TABLE_FULL)
        return NOTHING
    game.object_count = max(game.object_count, index + 1)
    create(game, table, index, card, seat, Trait.TOKEN)
    return index


@rule
def _lift(game: Game, table: Table, index: int) -> None:
    """Take an object out of its zone."""
    obj = game.objects[index]
    if obj.zone == Zone.GRAVEYARD:
        emit(game, table, Event.LEAVES_GRAVEYARD, index, 1)
    if obj.zone != Zone.NOWHERE:
        remove(game.players[obj.controller].zones[obj.zone], index)
    if in_play(obj):
        kept = 0
        for at in range(game.modifier_count):
            if game.modifiers[at].object_id != index:
                game.modifiers[kept] = game.modifiers[at]
                kept += 1
        game.modifier_count, game.has_left, game.stale = kept, True, True
    obj.stamp = (obj.stamp + 1) % 30_000
    obj.playable_from = obj.playable_until = 0
    obj.moved_on = game.turn
    note_change(game)


@rule
def _is_kept_from_graveyard(game: Game, obj: GameObject) -> bool:
    is_card = not obj.traits & Trait.TOKEN
    return is_card and game.objects[obj.owner].rare_traits & RareBit.EXILES_BURIED != 0


@rule
def move(game: Game, table: Table, index: int, zone: int) -> None:
    """To any zone of its owner's but the battlefield. See `leave` for what is in play."""
    obj = game.objects[index]
    origin, was_creature = obj.zone + 0, in_play(obj) and obj.traits & Trait.CREATURE != 0
    _lift(game, table, index)
    obj.status = obj.status & LAST_KNOWN_STATUS if was_creature else 0
    obj.status |= Status.WAS_CREATURE if was_creature else 0
    obj.controller, obj.link = obj.owner, NOTHING
    become(game, table, obj, obj.printed)
    if obj.traits & Trait.TOKEN and zone != Zone.STACK:
        obj.zone, obj.playable_until = Zone.NOWHERE, game.turn
        return
    player = game.players[obj.owner]
    if zone == Zone.GRAVEYARD and _is_kept_from_graveyard(game, obj):
        zone = Zone.EXILE.value
    obj.zone = Zone.LIBRARY if zone == Zone.BOTTOM else zone
    group = player.zones[obj.zone]
    add(group, index)
    if zone == Zone.BOTTOM:
        for at in range(group.length - 1, 0, -1):
            group.members[at] = group.members[at - 1]
        group.members[0] = index
    elif zone == Zone.HAND:
        obj.was_drawn = True
    elif zone == Zone.EXILE:
        player.play_zones |= table.cards[obj.card].play_zones & 1 << Zone.EXILE
        emit(game, table, Event.IS_EXILED, index, origin)
    elif zone == Zone.GRAVEYARD:
        card = table.cards[obj.card]
        player.play_zones |= card.play_zones
        if card.trigger_zones >> Zone.GRAVEYARD & 1:
            game.listening_in_graveyard |= card.events
            game.listening |= card.events
        emit(game, table, Event.IS_BURIED, index, 1)


@rule
def announce_leaving(game: Game, table: Table, index: int, zone: int) -> int:
    """Triggers look back to before the move (CR 603.10a). Returns where it will really go."""
    obj = game.objects[index]
    if in_play(obj):
        is_exiled = obj.traits & Trait.EXILED_ON_DEATH != 0 or _is_kept_from_graveyard(game, obj)
        if zone == Zone.GRAVEYARD and is_exiled:
            zone = Zone.EXILE.value
        if obj.rare_traits & RareBit.EXILED_ON_LEAVING:
            zone = Zone.EXILE.value
        if zone == Zone.GRAVEYARD:
            emit(game, table, Event.DIES, index, 1)
        emit(game, table, Event.LEAVES, index, zone)
        if zone == Zone.HAND:
            record(game, Event.IS_BOUNCED, index, 1)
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
def enter(game: Game, table: Table, index: int, seat: int, flags: int) -> None:
    _place(game, table, index, seat, flags)
    if game.objects[index].traits & PERMANENT_TYPES:
        emit(game, table, Event.ENTERS, index, 1)
        _announce_first_counters(game, table, index)


@rule
def arrive(game: Game, table: Table, index: int, seat: int, flags: int) -> None:
    """As `enter`, but triggers hear of it only in `continuous.announce_arrivals`."""
    if game.arrival_count == MOST_ARRIVALS:
        enter(game, table, index, seat, flags)
        return
    _place(game, table, index, seat, flags)
    record(game, Event.ENTERS, index, 1)
    game.arrivals[game.arrival_count] = index
    game.arrival_count += 1
    _announce_first_counters(game, table, index)


@rule
def _announce_first_counters(game: Game, table: Table, index: int) -> None:
    """Those that a permanent enters with are put on it too (CR 122.6)."""
    counters = game.objects[index].counters
    if counters[Counter.PLUS]:
        emit(game, table, Event.GETS_COUNTERS, index, counters[Counter.PLUS] + 0)
    if counters[Counter.MINUS]:
        emit(game, table, Event.GETS_MINUS_COUNTERS, index, counters[Counter.MINUS] + 0)


@rule
def _place(game: Game, table: Table, index: int, seat: int, flags: int) -> None:
    obj = game.objects[index]
    was_spell = obj.zone == Zone.STACK
    card = obj.card if was_spell else obj.printed
    if flags & EffectFlag.FACE_DOWN:
        card = table.face_down_warded if flags & EffectFlag.WARDED else table.face_down
    elif flags & EffectFlag.TRANSFORMED and table.cards[card].back:
        card = table.cards[card].back
    _lift(game, table, index)
    if not was_spell:
        obj.x = obj.mana_spent = obj.colors_spent = obj.treasure_spent = 0
        obj.status = Status.FROM_GRAVEYARD.value if obj.zone == Zone.GRAVEYARD else 0
        obj.status |= Status.FROM_EXILE.value if obj.zone == Zone.EXILE else 0
    obj.status = (obj.status & CAST_STATUS) | Status.NEW | Status.SICK
    obj.status |= Status.TAPPED if flags & EffectFlag.TAPPED else 0
    obj.status |= Status.FACE_DOWN if flags & EffectFlag.FACE_DOWN else 0
    obj.status |= Status.TRANSFORMED if card == table.cards[obj.printed].back else 0
    obj.controller, obj.zone, obj.link = seat, table.cards[card].row, NOTHING
    become(game, table, obj, card)
    _start_afresh(table, obj)
    if (
        flags & EffectFlag.ATTACKING
        and seat == game.active
        and Step.ATTACKERS <= game.step <= Step.DAMAGE
    ):
        obj.status |= Status.ATTACKING | Status.DECIDED
        obj.foe = 1 - seat
    if table.cards[card].kinds >> Kind.AS_ENTERS & 1:
        _apply_as_enters(game, table, index)
    add(game.players[seat].zones[obj.zone], index)
    game.kinds_in_play |= table.cards[card].kinds
    game.stale |= obj.zone == Zone.BATTLEFIELD


@rule
def _apply_as_enters(game: Game, table: Table, index: int) -> None:
    obj, item = game.objects[index], game.entering
    card = table.cards[obj.card]
    for which in range(card.first_ability, card.end_ability):
        ability = table.abilities[which]
        if ability.kind != Kind.AS_ENTERS:
            continue
        set_up_item(item, which, index, obj.controller)
        item.x = obj.x
        if not holds(game, table, item, ability.condition):
            continue
        for at in range(ability.first_effect, ability.end_effect):
            effect = table.effects[at]
            if effect.op == Op.TAP:
                obj.status |= Status.TAPPED
            elif effect.op == Op.COUNTERS:
                change_counters(
                    game, obj, effect.value, amount_of(game, table, item, effect.amount)
                )
            elif effect.op == Op.CHOOSE_TYPE:
                obj.chosen_type = commonest_type(game, table, obj.controller)
            elif effect.op == Op.CHOOSE_COLOR:
                choose_color(game, table, index, effect.traits // Trait.WHITE)
            else:
                no_rule(game)


@rule
def commonest_type(game: Game, table: Table, seat: int) -> int:
    """Choosing a creature type is automatic: the one that the seat's own deck has most of."""
    best, most = 0, 0
    for bit in range(WORD_BITS):
        count = 0
        for index in range(2, game.first_token if table.creature_types >> bit & 1 else 2):
            if game.objects[index].owner == seat:
                count += table.cards[game.objects[index].printed].subtypes >> bit & 1
        if count > most:
            best, most = 1 << bit, count
    return best


@rule
def choose_color(game: Game, table: Table, index: int, excluded: int) -> None:
    """This too is automatic: the colour that the deck needs most for the lands that make it."""
    obj, most = game.objects[index], -1.0
    for color in range(_COLOR_COUNT):
        spells, lands = 0, 0
        for other in range(2, game.first_token):
            card = game.objects[other]
            if card.owner == obj.controller:
                spells += table.cards[card.printed].colors_needed >> color & 1
                lands += card.traits >> color & 1 if in_play(card) or card.zone == Zone.HAND else 0
        need = spells / (0.2 + lands)
        if need > most and not excluded >> color & 1:
            obj.chosen_color, most = 1 << color, need
    if obj.rare_traits & RareBit.MAKES_CHOSEN_COLOR:
        obj.traits |= obj.chosen_color


@rule
def escapes_destruction(game: Game, obj: GameObject) -> bool:
    """By regenerating (CR 701.15)."""
    if not obj.counters[Counter.REGENERATION]:
        return False
    change_counters(game, obj, Counter.REGENERATION, -1)
    healed = Status.ATTACKING | Status.BLOCKING | Status.DEATHTOUCHED
    obj.damage, obj.status = 0, obj.status & ~healed | Status.TAPPED
    return True


@rule
def change_counters(game: Game, obj: GameObject, kind: int, change: int) -> None:
    limit = 1 if _IS_DESIGNATION[kind] else _MOST_COUNTERS
    obj.counters[kind] = max(0, min(obj.counters[kind] + change, limit))
    cancelled = min(obj.counters[Counter.PLUS], obj.counters[Counter.MINUS])
    obj.counters[Counter.PLUS] -= cancelled
    obj.counters[Counter.MINUS] -= cancelled
    obj.status &= ~_WITH_COUNTERS
    obj.status |= Status.HAS_PLUS_COUNTERS if obj.counters[Counter.PLUS] else 0
    obj.status |= Status.HAS_MINUS_COUNTERS if obj.counters[Counter.MINUS] else 0
    for real in REAL_COUNTERS:
        obj.status |= Status.HAS_COUNTERS if obj.counters[real] else 0
    game.stale = True


@rule
def single_out(game: Game, index: int) -> None:
    """Move a plain land to the battlefield's main list, where effects can change it."""
    obj = game.objects[index]
    if obj.zone == Zone.LANDS:
        zones = game.players[obj.controller].zones
        remove(zones[Zone.LANDS], index)
        add(zones[Zone.BATTLEFIELD], index)
        obj.zone = Zone.BATTLEFIELD


@rule
def change_control(game: Game, index: int, seat: int) -> None:
    obj = game.objects[index]
    if obj.controller != seat:
        remove(game.players[obj.controller].zones[obj.zone], index)
        add(game.players[seat].zones[obj.zone], index)
        obj.controller, obj.foe = seat, NOTHING
        obj.status = obj.status & ~_LOST_WITH_CONTROL | Status.SICK
        game.stale = True


@rule
def draw(game: Game, table: Table, seat: int) -> None:
    player = game.players[seat]
    library = player.zones[Zone.LIBRARY]
    for _ in range(2 if game.objects[seat].rare_traits & RareBit.DRAWS_DOUBLE else 1):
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
