"""A seat's view as Magic's networks read it: totals, then a slot for each permanent and held card.

A card appears as what it does and what the script makes of that, so the weights carry to any set.
Saved networks depend on the order and scale of these fields. Each is scaled to be about 1.
"""

from typing import Annotated, Any

from draftbot.engine_kit.jit import entry, has_short_loops, rule
from draftbot.engine_kit.records import Record, Single, dtype_of
from draftbot.engine_kit.simd import clear
from draftbot.games.magic.engine.basics import bit_count
from draftbot.games.magic.engine.combat import STRIKES_FIRST, can_block_at_all
from draftbot.games.magic.pilot.position_value import (
    NO_ATTACK,
    colors_in,
    colors_in_play,
    lands_in_hand,
    life_value,
    value_of,
)
from draftbot.games.magic.pilot.records import CardValues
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


class View(Record):
    """Nothing but single-precision numbers, so a batch is also a matrix."""

    totals: Totals
    boards: Annotated[list[Permanent], 2 * BOARD_SLOTS]
    hand: Annotated[list[HeldCard], HAND_SLOTS]


SLOT_WIDTH = len(Permanent.__annotations__)
LAYOUT = Layout(
    dtype_of(Totals).itemsize // 4,
    tuple((slots, SLOT_WIDTH) for slots in (BOARD_SLOTS, BOARD_SLOTS, HAND_SLOTS)),
)


@rule
def _permanent(values: CardValues, obj: GameObject, value: float, slot: Permanent) -> None:
    card, traits = values.cards[obj.card], obj.traits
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


@rule
def _side(game: Game, values: CardValues, seat: int, place: int, view: View) -> int:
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
                _permanent(values, obj, value, view.boards[place * BOARD_SLOTS + filled])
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
    return lands


@rule
def encode_view(game: Game, table: Table, values: CardValues, seat: int, view: View) -> None:
    clear(view)
    totals, hand, filled = view.totals, game.players[seat].zones[Zone.HAND], 0
    lands, spare_lands = _side(game, values, seat, 0, view), lands_in_hand(game, seat)
    _side(game, values, 1 - seat, 1, view)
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


@entry
@has_short_loops
def encode(games: Any, seats: Any, tables: Any, values: Any, views: Any) -> None:
    for at in range(len(games)):
        encode_view(games[at], tables[0], values[0], seats[at], views[at])
