"""A seat's view as Magic's networks read it: totals, then a slot for each permanent and held card.

A card appears as what it does and what the script makes of that, so the weights carry to any set.
Saved networks depend on the order and scale of these fields, so new ones go at a record's end.
Each is scaled to be about 1.
"""

from typing import Annotated, Any

from draftbot.engine_kit.jit import entry, has_short_loops, rule
from draftbot.engine_kit.records import Record, Single, dtype_of
from draftbot.engine_kit.simd import clear
from draftbot.games.magic.engine.basics import bit_count
from draftbot.games.magic.engine.combat import STRIKES_FIRST, can_block_at_all, evades
from draftbot.games.magic.pilot.position_value import (
    NO_ATTACK,
    colors_in,
    colors_in_play,
    count_in,
    lands_in_hand,
    life_value,
    value_of,
)
from draftbot.games.magic.pilot.records import CardValues
from draftbot.games.magic.pilot.threats import kills, strike
from draftbot.games.magic.state import NOTHING, Game, GameObject
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import MANA, SPELL_TYPES, Counter, Status, Step, Trait, Zone
from draftbot.learning.environment import Layout

BOARD_SLOTS = 10
HAND_SLOTS = 7
_GETS_THROUGH = (
    Trait.UNBLOCKABLE | Trait.MENACE | Trait.EVADES_SMALL | Trait.EVADES_BIG | Trait.TRAMPLE
    | Trait.DOUBLE_STRIKE
)  # fmt: skip
_IDLE = NO_ATTACK | Trait.DOESNT_UNTAP


class Permanent(Record):
    is_present: Single
    is_creature: Single
    power: Single
    toughness: Single
    value: Single
    ongoing: Single
    combat_triggers: Single
    afterlife: Single
    can_block: Single
    is_idle: Single
    flying_power: Single
    blocks_fliers: Single
    evasive_power: Single
    first_strike_power: Single
    has_deathtouch: Single
    lifelink_power: Single
    has_vigilance: Single
    charges: Single
    is_spare_equipment: Single
    is_token: Single
    unopposed_power: Single
    safe_power: Single
    is_walled: Single
    """A blocker would kill it and live."""
    beats: Single
    """The share of opposing creatures that it would kill and outlive."""
    stops: Single
    """The greatest power that it can block and live."""
    mana_value: Single
    activated: Single
    is_protected: Single


class HeldCard(Record):
    is_present: Single
    is_creature: Single
    mana_value: Single
    power: Single
    toughness: Single
    value: Single
    ongoing: Single
    arrival: Single
    afterlife: Single
    is_affordable: Single
    missing_lands: Single
    lacks_color: Single
    is_removal: Single
    is_trick: Single
    is_counterspell: Single
    has_instant_speed: Single
    has_flying: Single
    has_x: Single
    is_spell: Single
    is_attachment: Single
    is_cheap_and_castable: Single
    removal_size: Single
    victim_value: Single
    """Of the best opposing creature that it is large enough for."""
    sweeps: Single
    trick_size: Single
    draws: Single
    beats: Single
    is_open: Single
    """An instant, or a card with flash, for which there is mana now."""


class SideTotals(Record):
    life: Single
    life_value: Single
    lands: Single
    early_lands: Single
    decking: Single
    hand_size: Single
    colors: Single
    graveyard_value: Single
    untapped_mana: Single
    board_value: Single
    mana_permanents: Single
    creatures: Single
    power: Single
    evasive_power: Single
    blockers: Single
    clock: Single
    unopposed_clock: Single
    """The share of the other's life that it takes in a turn."""
    safe_clock: Single
    all_out_clock: Single
    is_lethal: Single
    is_low: Single
    is_very_low: Single
    has_no_hand: Single
    best_value: Single


class Totals(Record):
    turn: Single
    is_active: Single
    is_past_first_main: Single
    is_past_damage: Single
    lands_in_hand: Single
    lands_seen: Single
    early_lands_seen: Single
    land_is_played: Single
    sides: Annotated[list[SideTotals], 2]
    """The seat's own, then the other's."""
    land_chance: Single
    """Of the seat's next draw."""
    needs_land: Single
    unplayed_mana: Single
    has_all_colors: Single


class View(Record):
    """Nothing but single-precision numbers, so a batch is also a matrix."""

    totals: Totals
    boards: Annotated[list[Permanent], 2 * BOARD_SLOTS]
    hand: Annotated[list[HeldCard], HAND_SLOTS]


_GROUPS = BOARD_SLOTS, BOARD_SLOTS, HAND_SLOTS
SLOT_WIDTH = len(Permanent.__annotations__)
LAYOUT = Layout(
    dtype_of(Totals).itemsize // 4,
    tuple((slots, SLOT_WIDTH) for slots in _GROUPS),
    hidden=(128, 64),
    card_width=48,
)
FIRST_SLOT_WIDTH, _FIRST_TOTALS, _FIRST_SIDE = 20, 8, 16
"""Version 1's networks read only the start of each record."""
FIRST_TOTALS = [
    *range(_FIRST_TOTALS + _FIRST_SIDE),
    *(_FIRST_TOTALS + len(SideTotals.__annotations__) + at for at in range(_FIRST_SIDE)),
]
FIRST_COLUMNS = FIRST_TOTALS + [
    LAYOUT.totals + slot * SLOT_WIDTH + at
    for slot in range(sum(_GROUPS))
    for at in range(FIRST_SLOT_WIDTH)
]


@rule
def _match_up(game: Game, obj: GameObject, seat: int, slot: Permanent) -> None:
    """Against the other seat's creatures, of which the tapped will untap before it is their turn."""
    row, toughness = game.players[1 - seat].zones[Zone.BATTLEFIELD], obj.toughness - obj.damage
    foes = beaten = stopped = 0
    is_opposed = is_at_risk = False
    for at in range(row.length):
        foe = game.objects[row.members[at]]
        if not foe.traits & Trait.CREATURE:
            continue
        left = foe.toughness - foe.damage
        wins = kills(obj.power, toughness, obj.traits, foe.power, left, foe.traits)
        loses = kills(foe.power, left, foe.traits, obj.power, toughness, obj.traits)
        foes, beaten = foes + 1, beaten + (wins and not loses)
        is_ready = seat != game.active or not foe.status & Status.TAPPED
        blocks = is_ready and not foe.traits & Trait.CANT_BLOCK
        if blocks and not evades(obj.traits, obj.power, foe.traits, foe.power):
            is_opposed, is_at_risk = True, is_at_risk or loses
            slot.is_walled = max(slot.is_walled, 1.0 * (loses and not wins))
        if not (
            loses or foe.traits & _IDLE or evades(foe.traits, foe.power, obj.traits, obj.power)
        ):
            stopped = max(stopped, foe.power)
    power = 0.0 if obj.traits & _IDLE else min(max(strike(obj.power, obj.traits), 0), 12) / 4
    slot.unopposed_power, slot.safe_power = power * (not is_opposed), power * (not is_at_risk)
    slot.beats = beaten / (foes + 0.5)
    slot.stops = 0.0 if obj.traits & Trait.CANT_BLOCK else min(stopped, 8) / 4


@rule
def describe(
    game: Game, table: Table, values: CardValues, obj: GameObject, slot: Permanent
) -> None:
    """Into a cleared slot. A card elsewhere is described as if it were on the battlefield."""
    card, traits, value = values.cards[obj.card], obj.traits, min(value_of(values, obj), 24.0)
    is_creature = traits & Trait.CREATURE != 0
    power = min(max(obj.power, 0), 12) / 4 * is_creature
    slot.is_present, slot.is_creature, slot.power = 1.0, is_creature, power
    slot.toughness, slot.value = min(obj.toughness, 12) / 4 * is_creature, value / 6
    slot.ongoing = 0.0 if traits & Trait.SILENCED else card.ongoing / 4
    slot.combat_triggers = min(card.attacking + card.hitting, 9.0) / 3
    slot.afterlife = min(card.parting + card.in_graveyard, 9.0) / 3
    slot.can_block = can_block_at_all(obj)
    slot.is_idle = traits & _IDLE != 0 or obj.counters[Counter.STUN] > 0
    slot.flying_power = power * (traits & Trait.FLYING != 0)
    slot.blocks_fliers = traits & (Trait.FLYING | Trait.REACH) != 0
    slot.evasive_power = power * bit_count(traits & _GETS_THROUGH)
    slot.first_strike_power = power * (traits & STRIKES_FIRST != 0)
    slot.has_deathtouch = traits & Trait.DEATHTOUCH != 0
    slot.lifelink_power = power * (traits & Trait.LIFELINK != 0)
    slot.has_vigilance = traits & Trait.VIGILANCE != 0
    slot.charges = obj.counters[Counter.PREPARED] + min(obj.counters[Counter.LOYALTY], 9) / 3
    slot.is_spare_equipment = traits & Trait.EQUIPMENT != 0
    slot.is_token = traits & Trait.TOKEN != 0
    slot.mana_value = min(table.cards[obj.card].mana_value, 9) / 4
    slot.activated = 0.0 if traits & Trait.SILENCED else min(card.activated, 6.0) / 3
    slot.is_protected = traits & (Trait.HEXPROOF | Trait.INDESTRUCTIBLE) != 0 or obj.ward > 0
    if is_creature:
        _match_up(game, obj, obj.controller, slot)


@rule
def _side(game: Game, table: Table, values: CardValues, seat: int, place: int, view: View) -> int:
    """Returns the seat's lands."""
    player, side, zones = game.players[seat], view.totals.sides[place], game.players[seat].zones
    lands = untapped = mana_permanents = creatures = power = evasive_power = blockers = filled = 0
    graveyard_value = board_value = 0.0
    for at in range(zones[Zone.GRAVEYARD].length):
        card = game.objects[zones[Zone.GRAVEYARD].members[at]].card
        graveyard_value += values.cards[card].in_graveyard
    for zone in (Zone.BATTLEFIELD, Zone.LANDS):
        for at in range(zones[zone].length):
            obj = game.objects[zones[zone].members[at]]
            lands += obj.traits & Trait.LAND != 0
            untapped += obj.traits & MANA != 0 and not obj.status & Status.TAPPED
            if obj.traits & (Trait.LAND | Trait.CREATURE) == Trait.LAND:
                continue
            value = min(value_of(values, obj), 24.0)
            board_value += value
            mana_permanents += obj.traits & MANA != 0
            if obj.traits & Trait.CREATURE:
                hits = 0 if obj.traits & _IDLE else min(max(obj.power, 0), 12)
                creatures, power = creatures + 1, power + hits
                evasive_power += hits if obj.traits & (Trait.FLYING | Trait.UNBLOCKABLE) else 0
                blockers += can_block_at_all(obj)
            if filled < BOARD_SLOTS and obj.host == NOTHING:
                slot = view.boards[place * BOARD_SLOTS + filled]
                describe(game, table, values, obj, slot)
                side.unopposed_clock += 4 * slot.unopposed_power
                side.safe_clock += 4 * slot.safe_power
                side.best_value = max(side.best_value, slot.value)
                filled += 1
    side.life, side.life_value = (
        min(player.life, 40) / 20,
        life_value(values, max(player.life, 1)) / 15,
    )
    side.lands, side.early_lands = min(lands, 10) / 6, min(lands, 4) / 4
    side.decking = 3 / (zones[Zone.LIBRARY].length + 3)
    side.hand_size = min(zones[Zone.HAND].length, 10) / 4
    side.colors, side.untapped_mana = (
        bit_count(colors_in_play(game, seat)) / 2,
        min(untapped, 36) / 6,
    )
    side.graveyard_value, side.board_value = min(graveyard_value, 18) / 3, min(board_value, 90) / 15
    side.mana_permanents, side.creatures = min(mana_permanents, 12) / 2, min(creatures, 24) / 4
    side.power, side.evasive_power = min(power, 60) / 10, min(evasive_power, 30) / 5
    side.blockers = min(blockers, 24) / 4
    side.clock = min(min(power, 60) / max(game.players[1 - seat].life, 1), 3.0)
    side.is_low, side.is_very_low = max(12 - player.life, 0) / 6, max(6 - player.life, 0) / 3
    side.has_no_hand = zones[Zone.HAND].length == 0
    return lands


@rule
def _race(side: SideTotals, other: SideTotals, life: int, attacks_now: bool) -> None:
    """`side` has its unopposed and its safe power in place of those clocks."""
    blockers = other.blockers if attacks_now else other.creatures
    unblocked = max(1 - blockers / max(side.creatures, 0.25), 0.0)
    through = side.unopposed_clock + max(10 * side.power - side.unopposed_clock, 0.0) * unblocked
    life = max(life, 1)
    side.all_out_clock, side.is_lethal = min(through / life, 1.5), through >= life
    side.unopposed_clock = 2 * min(side.unopposed_clock / life, 1.0)
    side.safe_clock = 2 * min(side.safe_clock / life, 1.0)


@rule
def _against_their_board(game: Game, values: CardValues, obj: GameObject, slot: HeldCard) -> None:
    row = game.players[1 - obj.controller].zones[Zone.BATTLEFIELD]
    size, foes, beaten, best = values.cards[obj.card].removal_size, 0, 0, 0.0
    for at in range(row.length):
        foe = game.objects[row.members[at]]
        if foe.traits & Trait.CREATURE:
            foes += 1
            beaten += obj.power >= foe.toughness and obj.toughness > foe.power
            if size >= foe.toughness - foe.damage and not foe.traits & Trait.HEXPROOF:
                best = max(best, value_of(values, foe))
    slot.beats, slot.victim_value = slot.is_creature * beaten / (foes + 0.5), min(best, 18.0) / 6


@rule
def encode_view(game: Game, table: Table, values: CardValues, seat: int, view: View) -> None:
    clear(view)
    totals, hand, filled = view.totals, game.players[seat].zones[Zone.HAND], 0
    lands, spare_lands = _side(game, table, values, seat, 0, view), lands_in_hand(game, seat)
    _side(game, table, values, 1 - seat, 1, view)
    ours, theirs = totals.sides[0], totals.sides[1]
    _race(ours, theirs, game.players[1 - seat].life, game.active == seat)
    _race(theirs, ours, game.players[seat].life, game.active != seat)
    library = game.players[seat].zones[Zone.LIBRARY].length
    totals.land_chance = 2 * count_in(game, seat, Zone.LIBRARY, Trait.LAND) / max(library, 1)
    totals.has_all_colors = 1.0
    totals.turn, totals.is_active = min(game.turn, 30) / 15, game.active == seat
    totals.is_past_first_main = game.step > Step.FIRST_MAIN
    totals.is_past_damage = game.step > Step.DAMAGE
    totals.land_is_played = game.players[game.active].lands_played > 0
    totals.lands_in_hand, totals.lands_seen = (
        min(spare_lands, 4) / 2,
        min(lands + spare_lands, 7) / 5,
    )
    totals.early_lands_seen = min(lands + spare_lands, 4) / 4
    colors = colors_in_play(game, seat) | colors_in(game, seat, Zone.HAND)
    for at in range(hand.length):
        which = game.objects[hand.members[at]].card
        card, known = table.cards[which], values.cards[which]
        if card.traits & Trait.LAND or filled == HAND_SLOTS:
            continue
        slot, filled = view.hand[filled], filled + 1
        slot.is_present, slot.is_creature = 1.0, card.traits & Trait.CREATURE != 0
        slot.power, slot.toughness = min(card.power, 12) / 4, min(card.toughness, 12) / 4
        slot.mana_value, slot.value = min(card.mana_value, 9) / 4, min(known.whole, 18.0) / 6
        slot.ongoing, slot.arrival = known.ongoing / 4, min(known.arrival, 9.0) / 3
        slot.afterlife = min(known.in_graveyard, 9.0) / 3
        slot.is_affordable = card.mana_value <= lands + min(spare_lands, 1)
        slot.missing_lands = min(max(card.mana_value - lands - spare_lands, 0), 4) / 2
        slot.lacks_color = card.colors_needed & ~colors != 0
        slot.is_removal, slot.is_trick = known.removal_cost > 0, known.trick_cost > 0
        slot.is_counterspell = known.counter_cost > 0
        slot.has_instant_speed = card.instant_zones >> Zone.HAND & 1
        slot.has_flying, slot.has_x = (
            card.traits & Trait.FLYING != 0,
            card.traits & Trait.X_COST != 0,
        )
        slot.is_spell = card.traits & SPELL_TYPES != 0
        slot.is_attachment = card.traits & (Trait.AURA | Trait.EQUIPMENT) != 0
        is_castable = not (slot.lacks_color or slot.missing_lands)
        slot.is_cheap_and_castable = is_castable and card.mana_value <= 2
        slot.removal_size, slot.sweeps = known.removal_size / 4, known.sweeps
        slot.trick_size = min(known.trick_power + known.trick_toughness, 8) / 4
        slot.draws = min(known.draws, 4.0) / 2
        slot.is_open = slot.has_instant_speed * (card.mana_value <= 6 * ours.untapped_mana + 0.5)
        _against_their_board(game, values, game.objects[hand.members[at]], slot)
        totals.needs_land = max(totals.needs_land, slot.missing_lands)
        totals.unplayed_mana += slot.mana_value / 3
        totals.has_all_colors *= 1 - slot.lacks_color


@entry
@has_short_loops
def encode(games: Any, seats: Any, tables: Any, values: Any, views: Any) -> None:
    for at in range(len(games)):
        encode_view(games[at], tables[0], values[0], seats[at], views[at])
