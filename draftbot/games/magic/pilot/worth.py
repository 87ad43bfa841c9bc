"""What things are worth in the game at hand."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.pilot.bodies import body_worth
from draftbot.games.magic.pilot.mind import LIFE_SCALE, WINNING, Lore
from draftbot.games.magic.state import Game, GameObject
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import ANY_COLOR, MANA, Counter, Trait, Zone

_IDLE = Trait.CANT_ATTACK | Trait.CANT_BLOCK


@rule
def life_worth(lore: Lore, life: int) -> float:
    if life <= 0:
        return -WINNING + life
    return lore.life[min(life, LIFE_SCALE - 1)] + 0.0


@rule
def life_change_worth(lore: Lore, life: int, change: int) -> float:
    return life_worth(lore, life + change) - life_worth(lore, life)


@rule
def lands_in(game: Game, seat: int, zone: int) -> int:
    group, lands = game.players[seat].zones[zone], 0
    for at in range(group.length):
        lands += game.objects[group.members[at]].traits & Trait.LAND != 0
    return lands


@rule
def lands_in_play(game: Game, seat: int) -> int:
    return game.players[seat].zones[Zone.LANDS].length + lands_in(game, seat, Zone.BATTLEFIELD)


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
def colors_needed(game: Game, table: Table, seat: int) -> int:
    hand, needed = game.players[seat].zones[Zone.HAND], 0
    for at in range(hand.length):
        needed |= table.cards[game.objects[hand.members[at]].card].colors_needed
    return needed


@rule
def next_land_worth(lore: Lore, other_lands: int) -> float:
    if other_lands < 3:
        return lore.habits.first_land_worth + 0.0
    return max(lore.habits.fourth_land - lore.habits.land_decline * (other_lands - 3), 0.5)


@rule
def worth_as(lore: Lore, obj: GameObject, power: int, toughness: int, traits: int) -> float:
    """A permanent's worth if it had these characteristics."""
    habits = lore.habits
    worth = 0.0 if traits & Trait.SILENCED else lore.cards[obj.card].ongoing * habits.ability_weight
    if traits & Trait.CREATURE:
        if traits & _IDLE != _IDLE:
            worth += habits.body_bonus - 1 + (habits.power_bonus - 1) * min(max(power, 0), 8)
            worth += (habits.toughness_bonus - 1) * min(toughness, 8)
        return max(worth + body_worth(power, toughness, traits), 0.0) if toughness > 0 else 0.0
    if traits & Trait.LAND:
        return 2.5 if traits & MANA else 0.0
    return max(worth, 0.3) + 0.7 * obj.counters[Counter.LOYALTY]


@rule
def worth_of(lore: Lore, obj: GameObject) -> float:
    worth = worth_as(lore, obj, obj.power, obj.toughness, obj.traits)
    return worth + 1.5 * obj.counters[Counter.PREPARED]


@rule
def loss_on_death(lore: Lore, obj: GameObject) -> float:
    known = lore.cards[obj.card]
    return max(worth_of(lore, obj) - 0.6 * known.parting - known.in_graveyard, 0.2)


@rule
def hand_worth(game: Game, table: Table, lore: Lore, index: int, seat: int) -> float:
    """What holding this card is worth to the seat, given its lands. Only for one's own seat."""
    obj = game.objects[index]
    card = table.cards[obj.printed]
    is_held = obj.zone == Zone.HAND
    lands = lands_in_play(game, seat) + lands_in(game, seat, Zone.HAND)
    colors = colors_in_play(game, seat)
    if card.traits & Trait.LAND:
        colors |= 0 if is_held else colors_in(game, seat, Zone.HAND)
        is_new = card.traits & ANY_COLOR & ~colors != 0
        is_needed = card.traits & colors_needed(game, table, seat) & ~colors != 0
        return next_land_worth(lore, lands - is_held) + 0.3 * is_new + 2.0 * is_needed
    worth = lore.habits.spell_floor + lore.habits.spell_share * min(
        lore.cards[obj.printed].whole, 12.0
    )
    worth *= min(lore.habits.dearness, 1.0) ** max(card.mana_value - lands - (lands >= 3), 0)
    return worth * (
        0.6 if card.colors_needed & ~(colors | colors_in(game, seat, Zone.HAND)) else 1.0
    )
