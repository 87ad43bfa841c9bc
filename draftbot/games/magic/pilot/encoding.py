"""A seat's view as Magic's networks read it: totals, then a slot for each permanent and held card.

A card appears as what it does and what the pilot makes of that, so the weights carry to any set.
"""

from typing import Annotated, Any

from draftbot.engine_kit.jit import entry, rule
from draftbot.engine_kit.records import Record, Single
from draftbot.games.magic.engine.basics import bit_count
from draftbot.games.magic.engine.combat import can_block_at_all
from draftbot.games.magic.pilot.mind import Lore
from draftbot.games.magic.pilot.worth import (
    colors_in,
    colors_in_play,
    lands_in,
    lands_in_play,
    life_worth,
    worth_of,
)
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import MANA, Counter, Status, Step, Trait, Zone

SIDE_TOTALS = 16
TOTALS = 8
SLOT_WIDTH = 20
BOARD_SLOTS = 10
HAND_SLOTS = 7
_EVASION = Trait.UNBLOCKABLE | Trait.MENACE | Trait.EVADES_SMALL | Trait.EVADES_BIG
_IDLE = Trait.DEFENDER | Trait.CANT_ATTACK | Trait.DOESNT_UNTAP


class Slot(Record):
    values: Annotated[list[Single], SLOT_WIDTH]


class Totals(Record):
    values: Annotated[list[Single], SIDE_TOTALS]


class View(Record):
    """Nothing but single-precision numbers, so a batch is also a matrix."""

    values: Annotated[list[Single], TOTALS]
    sides: Annotated[list[Totals], 2]
    boards: Annotated[list[Slot], 2 * BOARD_SLOTS]
    hand: Annotated[list[Slot], HAND_SLOTS]


@rule
def _permanent(game: Game, lore: Lore, index: int, slot: Slot) -> None:
    obj, values = game.objects[index], slot.values
    known, traits = lore.cards[obj.card], obj.traits
    is_creature = traits & Trait.CREATURE != 0
    power = min(max(obj.power, 0), 12) / 4 * is_creature
    values[0], values[1], values[2] = 1.0, is_creature, power
    values[3] = min(obj.toughness, 12) / 4 * is_creature
    values[4] = min(worth_of(lore, obj), 24.0) / 6
    values[5] = 0.0 if traits & Trait.SILENCED else known.ongoing / 4
    values[6] = min(known.attacking + known.hitting, 9.0) / 3
    values[7] = min(known.parting + known.in_graveyard, 9.0) / 3
    values[8] = can_block_at_all(obj)
    values[9] = traits & _IDLE != 0 or obj.counters[Counter.STUN] > 0
    values[10] = power * (traits & Trait.FLYING != 0)
    values[11] = traits & (Trait.FLYING | Trait.REACH) != 0
    values[12] = power * bit_count(traits & (_EVASION | Trait.TRAMPLE | Trait.DOUBLE_STRIKE))
    values[13] = power * (traits & (Trait.FIRST_STRIKE | Trait.DOUBLE_STRIKE) != 0)
    values[14] = traits & Trait.DEATHTOUCH != 0
    values[15] = power * (traits & Trait.LIFELINK != 0)
    values[16] = traits & Trait.VIGILANCE != 0
    values[17] = obj.counters[Counter.PREPARED] + min(obj.counters[Counter.LOYALTY], 9) / 3
    values[18] = traits & Trait.EQUIPMENT != 0 and obj.host == NOTHING
    values[19] = traits & Trait.TOKEN != 0


@rule
def _side(game: Game, lore: Lore, seat: int, place: int, view: View) -> None:
    player, values = game.players[seat], view.sides[place].values
    lands, library = lands_in_play(game, seat), player.zones[Zone.LIBRARY].length
    values[0], values[1] = min(player.life, 40) / 20, life_worth(lore, max(player.life, 1)) / 15
    values[2], values[3], values[4] = min(lands, 10) / 6, min(lands, 4) / 4, 3 / (library + 3)
    values[5] = min(player.zones[Zone.HAND].length, 10) / 4
    values[6] = bit_count(colors_in_play(game, seat)) / 2
    filled = 0
    for zone in (Zone.BATTLEFIELD, Zone.LANDS, Zone.GRAVEYARD):
        group = player.zones[zone]
        for at in range(group.length):
            obj = game.objects[group.members[at]]
            if zone == Zone.GRAVEYARD:
                values[7] += lore.cards[obj.card].in_graveyard / 3
                continue
            values[8] += (obj.traits & MANA != 0 and not obj.status & Status.TAPPED) / 6
            if zone == Zone.LANDS or obj.traits & (Trait.LAND | Trait.CREATURE) == Trait.LAND:
                continue
            values[9] += min(worth_of(lore, obj), 24.0) / 15
            values[10] += (obj.traits & MANA != 0) / 2
            if obj.traits & Trait.CREATURE:
                power = min(max(obj.power, 0), 12) * (not obj.traits & _IDLE)
                values[11] += 0.25
                values[12] += power / 10
                values[13] += power * (obj.traits & (Trait.FLYING | Trait.UNBLOCKABLE) != 0) / 5
                values[14] += can_block_at_all(obj) / 4
            if filled < BOARD_SLOTS and obj.host == NOTHING:
                _permanent(game, lore, group.members[at], view.boards[place * BOARD_SLOTS + filled])
                filled += 1
    for at in range(7, 15):
        values[at] = min(values[at], 6.0)


@rule
def _hand(game: Game, table: Table, lore: Lore, seat: int, view: View) -> None:
    hand, filled = game.players[seat].zones[Zone.HAND], 0
    lands, spare_lands = lands_in_play(game, seat), lands_in(game, seat, Zone.HAND)
    colors = colors_in_play(game, seat) | colors_in(game, seat, Zone.HAND)
    view.values[4], view.values[5] = min(spare_lands, 4) / 2, min(lands + spare_lands, 7) / 5
    view.values[6] = min(lands + spare_lands, 4) / 4
    for at in range(hand.length):
        which = game.objects[hand.members[at]].card
        card, known = table.cards[which], lore.cards[which]
        if card.traits & Trait.LAND or filled == HAND_SLOTS:
            continue
        values, is_creature = view.hand[filled].values, card.traits & Trait.CREATURE != 0
        filled += 1
        values[0], values[1], values[2] = 1.0, is_creature, min(card.mana_value, 9) / 4
        values[3], values[4] = min(card.power, 12) / 4, min(card.toughness, 12) / 4
        values[5], values[6] = min(known.whole, 18.0) / 6, known.ongoing / 4
        values[7], values[8] = min(known.arrival, 9.0) / 3, min(known.in_graveyard, 9.0) / 3
        values[9] = card.mana_value <= lands + min(spare_lands, 1)
        values[10] = min(max(card.mana_value - lands - spare_lands, 0), 4) / 2
        values[11] = card.colors_needed & ~colors != 0
        values[12], values[13] = known.removal_cost > 0, known.trick_cost > 0
        values[14], values[15] = known.counter_cost > 0, card.instant_zones >> Zone.HAND & 1
        values[16], values[17] = card.traits & Trait.FLYING != 0, card.traits & Trait.X_COST != 0
        values[18] = card.traits & (Trait.INSTANT | Trait.SORCERY) != 0
        values[19] = card.traits & (Trait.AURA | Trait.EQUIPMENT) != 0


@entry
def encode(games: Any, seats: Any, tables: Any, lores: Any, views: Any) -> None:
    """`views` must be blank."""
    for at in range(len(games)):
        game, seat, view = games[at], seats[at], views[at]
        view.values[0], view.values[1] = min(game.turn, 30) / 15, game.active == seat
        view.values[2], view.values[3] = game.step > Step.FIRST_MAIN, game.step > Step.DAMAGE
        view.values[7] = game.players[game.active].lands_played > 0
        _side(game, lores[0], seat, 0, view)
        _side(game, lores[0], 1 - seat, 1, view)
        for place in range(2):
            life = max(game.players[seat if place else 1 - seat].life, 1)
            view.sides[place].values[15] = min(10 * view.sides[place].values[12] / life, 3.0)
        _hand(game, tables[0], lores[0], seat, view)
