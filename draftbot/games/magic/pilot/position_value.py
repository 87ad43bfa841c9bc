"""What life, permanents and cards in hand are worth in the game at hand."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.mana import colors_wanted
from draftbot.games.magic.pilot.records import LIFE_SCALE, WINNING, CardValues
from draftbot.games.magic.state import Game, GameObject
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import ABILITY_TRAITS, ANY_COLOR, MANA, Counter, Trait, Zone

LOYALTY_POINT = 0.7
PARTING_SHARE = 0.6  # Of a trigger on leaving, which may never come.
NO_ATTACK = Trait.DEFENDER | Trait.CANT_ATTACK
_IDLE = Trait.CANT_ATTACK | Trait.CANT_BLOCK
_POOR_BLOCKER = Trait.CANT_BLOCK | Trait.BLOCKS_ONLY_FLYERS | Trait.MUST_ATTACK
_EVASIVE = Trait.MENACE | Trait.EVADES_SMALL | Trait.EVADES_BIG | Trait.EVADES_BIGGER
_UNCOMMON = ABILITY_TRAITS & ~(Trait.FLYING | Trait.HASTE | Trait.FLASH) | Trait.EVADES_BIGGER

# A body's offence: for each point of power, and of toughness.
_POWER, _BULK = 0.65, 0.2
_FLYING, _UNBLOCKABLE, _EVASION, _TRAMPLE = 0.55, 0.6, 0.2, 0.12
_VIGILANCE, _LIFELINK, _DOUBLE_STRIKE = 0.15, 0.45, 0.9
# Its defence: flat, for each point of power, and of toughness.
_GUARD, _GUARD_POWER, _GUARD_BULK = 0.6, 0.3, 0.35
_FLYING_GUARD, _REACH, _DEATHTOUCH, _LEAST_DEATHTOUCH, _INDESTRUCTIBLE = 0.2, 0.25, 2.0, 0.4, 1.0
_FIRST_STRIKE_POWER, _INDESTRUCTIBLE_POWER, _HEXPROOF_POWER = 0.3, 0.4, 0.2
_POOR_BLOCKER_SHARE, _IDLE_SHARE, _FROZEN_SHARE = 0.55, 0.05, 0.1
_MOST_POWER, _MOST_BULK, _BULK_ABOVE_POWER, _MOST_BONUS_POINTS = 12, 9.0, 3.0, 8

_MAKES_MANA, _LAND, _PREPARED, _LEAST_PERMANENT, _LEAST_LOSS = 0.9, 2.5, 1.5, 0.3, 0.2
_EARLY_LANDS, _SPARE_LAND, _NEW_COLOR, _NEEDED_COLOR = 3, 0.5, 0.3, 2.0
_MOST_SPELL, _OFF_COLOR_SHARE, _LEAST_EXPENSIVE_SHARE = 12.0, 0.6, 0.45


@rule
def body_value(power: int, toughness: int, traits: int) -> float:
    if toughness <= 0:
        return 0.0
    punch = float(max(0, min(power, _MOST_POWER)))
    bulk = min(toughness, punch + _BULK_ABOVE_POWER, _MOST_BULK)
    offence = _POWER * punch + _BULK * bulk * min(punch, 1.0)
    defence = _GUARD + _GUARD_POWER * punch + _GUARD_BULK * bulk
    if traits & Trait.FLYING:
        offence += _FLYING * punch
        defence += _FLYING_GUARD
    if not traits & _UNCOMMON:
        return offence + defence
    offence += _UNBLOCKABLE * punch if traits & Trait.UNBLOCKABLE else 0.0
    offence += _EVASION * punch if traits & _EVASIVE else 0.0
    offence += _TRAMPLE * max(punch - 1, 0.0) if traits & Trait.TRAMPLE else 0.0
    offence += _VIGILANCE * punch if traits & Trait.VIGILANCE else 0.0
    offence += _LIFELINK * punch if traits & Trait.LIFELINK else 0.0
    offence += _DOUBLE_STRIKE * punch if traits & Trait.DOUBLE_STRIKE else 0.0
    defence += _REACH if traits & Trait.REACH else 0.0
    defence += _HEXPROOF_POWER * punch if traits & Trait.HEXPROOF else 0.0
    if traits & (Trait.FIRST_STRIKE | Trait.DOUBLE_STRIKE):
        defence += _FIRST_STRIKE_POWER * punch
    if traits & Trait.DEATHTOUCH and punch:
        defence += max(_DEATHTOUCH - _GUARD_POWER * punch, _LEAST_DEATHTOUCH)
    if traits & Trait.INDESTRUCTIBLE:
        defence += _INDESTRUCTIBLE + _INDESTRUCTIBLE_POWER * punch
    if traits & NO_ATTACK:
        offence = 0.0
    if traits & _POOR_BLOCKER:
        defence *= _POOR_BLOCKER_SHARE if offence else _IDLE_SHARE
    value = offence + defence + (_MAKES_MANA if traits & MANA else 0.0)
    return value * (_FROZEN_SHARE if traits & Trait.DOESNT_UNTAP else 1.0)


@rule
def life_value(values: CardValues, life: int) -> float:
    return values.life[min(life, LIFE_SCALE - 1)] if life > 0 else life - WINNING


@rule
def life_change_value(values: CardValues, life: int, change: int) -> float:
    return life_value(values, life + change) - life_value(values, life)


@rule
def count_in(game: Game, seat: int, zone: int, trait: int) -> int:
    group, count = game.players[seat].zones[zone], 0
    for at in range(group.length):
        count += game.objects[group.members[at]].traits & trait != 0
    return count


@rule
def lands_in_hand(game: Game, seat: int) -> int:
    return count_in(game, seat, Zone.HAND, Trait.LAND)


@rule
def lands_in_play(game: Game, seat: int) -> int:
    plain = game.players[seat].zones[Zone.LANDS].length
    return plain + count_in(game, seat, Zone.BATTLEFIELD, Trait.LAND)


@rule
def colors_in(game: Game, seat: int, zone: int) -> int:
    group, colors = game.players[seat].zones[zone], 0
    for at in range(group.length):
        obj = game.objects[group.members[at]]
        colors |= obj.traits & ANY_COLOR if zone != Zone.HAND or obj.traits & Trait.LAND else 0
    return colors


@rule
def colors_in_play(game: Game, seat: int) -> int:
    return colors_in(game, seat, Zone.LANDS) | colors_in(game, seat, Zone.BATTLEFIELD)


@rule
def next_land_value(values: CardValues, other_lands: int) -> float:
    weights = values.weights
    if other_lands < _EARLY_LANDS:
        return weights.early_land
    later = other_lands - _EARLY_LANDS
    return max(weights.fourth_land - weights.land_decline * later, _SPARE_LAND)


@rule
def value_as(values: CardValues, obj: GameObject, power: int, toughness: int, traits: int) -> float:
    """A permanent's value if it had these characteristics."""
    weights = values.weights
    ongoing = 0.0 if traits & Trait.SILENCED else values.cards[obj.card].ongoing
    value = ongoing * weights.ability_weight
    if traits & Trait.CREATURE:
        if traits & _IDLE != _IDLE:
            value += weights.body_bonus - 1
            value += (weights.power_bonus - 1) * min(max(power, 0), _MOST_BONUS_POINTS)
            value += (weights.toughness_bonus - 1) * min(toughness, _MOST_BONUS_POINTS)
        return max(value + body_value(power, toughness, traits), 0.0) if toughness > 0 else 0.0
    if traits & Trait.LAND:
        return _LAND if traits & MANA else 0.0
    loyalty = 0 if obj.traits & Trait.BATTLE else obj.counters[Counter.LOYALTY]
    return max(value, _LEAST_PERMANENT) + LOYALTY_POINT * loyalty


@rule
def value_of(values: CardValues, obj: GameObject) -> float:
    value = value_as(values, obj, obj.power, obj.toughness, obj.traits)
    return value + _PREPARED * obj.counters[Counter.PREPARED]


@rule
def loss_on_death(values: CardValues, obj: GameObject) -> float:
    card = values.cards[obj.card]
    left = PARTING_SHARE * card.parting + card.in_graveyard
    return max(value_of(values, obj) - left, _LEAST_LOSS)


@rule
def hand_value(game: Game, table: Table, values: CardValues, index: int, seat: int) -> float:
    """What holding this card is worth to the seat, given its lands. Only for one's own seat."""
    obj, weights = game.objects[index], values.weights
    card, is_held = table.cards[obj.printed], obj.zone == Zone.HAND
    lands = lands_in_play(game, seat) + lands_in_hand(game, seat)
    colors = colors_in_play(game, seat)
    if not (is_held and card.traits & Trait.LAND):
        colors |= colors_in(game, seat, Zone.HAND)
    if card.traits & Trait.LAND:
        new = card.traits & ANY_COLOR & ~colors
        value = next_land_value(values, lands - is_held) + (_NEW_COLOR if new else 0.0)
        return value + (_NEEDED_COLOR if new & colors_wanted(game, table, seat) else 0.0)
    value = weights.spell_floor + weights.spell_share * min(
        values.cards[obj.printed].whole, _MOST_SPELL
    )
    missing = max(card.mana_value - lands - (lands >= _EARLY_LANDS), 0)
    value *= max(min(weights.missing_land, 1.0) ** missing, _LEAST_EXPENSIVE_SHARE)
    return value * (_OFF_COLOR_SHARE if card.colors_needed & ~colors else 1.0)
