"""What is about to happen to a creature: in the combat under way, or from the top of the stack."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.combat import STRIKES_FIRST
from draftbot.games.magic.engine.queries import amount_of
from draftbot.games.magic.pilot.position_value import life_change_value, loss_on_death
from draftbot.games.magic.pilot.records import CardValues, Scratch
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    TARGET_SLOTS,
    TARGETS,
    Op,
    Stage,
    Status,
    Step,
    Trait,
    Zone,
)

UNSTOPPABLE = 500
DESTROYED = 400
_LIFELINK_POINT = 0.35
_LOSING_FIGHT = -0.1


@rule
def strike(power: int, traits: int) -> int:
    return max(power, 0) * (2 if traits & Trait.DOUBLE_STRIKE else 1)


@rule
def is_lethal(damage: int, dealer_traits: int, toughness: int, traits: int) -> bool:
    if damage <= 0 or traits & (Trait.INDESTRUCTIBLE | Trait.SHIELDED):
        return False
    return damage >= toughness or dealer_traits & Trait.DEATHTOUCH != 0


@rule
def kills(
    power: int, toughness: int, traits: int, foe_power: int, foe_toughness: int, foe_traits: int
) -> bool:
    """Whether the first creature destroys the second in single combat."""
    is_slower = foe_traits & STRIKES_FIRST and not traits & STRIKES_FIRST
    if is_slower and is_lethal(foe_power, foe_traits, toughness, traits):
        return False
    return is_lethal(strike(power, traits), traits, foe_toughness, foe_traits)


@rule
def blocks_are_known(game: Game) -> bool:
    return game.step == Step.BLOCKERS and game.step_is_set_up != 0


@rule
def unblocked_damage(game: Game) -> int:
    row, damage = game.players[game.active].zones[Zone.BATTLEFIELD], 0
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        if obj.status & (Status.ATTACKING | Status.BLOCKED) == Status.ATTACKING and obj.foe < 2:
            damage += strike(obj.power, obj.traits)
    return damage


@rule
def fight_result(
    game: Game,
    values: CardValues,
    scratch: Scratch,
    index: int,
    power: int,
    toughness: int,
    traits: int,
) -> float:
    """What its controller gains from this creature's part in the combat, were it of this size.

    Leaves the damage that would reach the defending player in `scratch.fight_damage`.
    """
    obj = game.objects[index]
    attacks = obj.status & Status.ATTACKING != 0
    toughness -= obj.damage
    left, taken, foe_traits, result = strike(power, traits), 0, 0, 0.0
    row = game.players[1 - obj.controller].zones[Zone.BATTLEFIELD]
    for at in range(row.length):
        foe = game.objects[row.members[at]]
        if not (
            foe.status & Status.BLOCKING and foe.foe == index
            if attacks
            else obj.foe == row.members[at]
        ):
            continue
        foe_toughness = foe.toughness - foe.damage
        has_enough = left >= foe_toughness or traits & Trait.DEATHTOUCH != 0
        if has_enough and kills(power, toughness, traits, foe.power, foe_toughness, foe.traits):
            result += loss_on_death(values, foe)
        if not (
            traits & STRIKES_FIRST
            and not foe.traits & STRIKES_FIRST
            and is_lethal(power, traits, foe_toughness, foe.traits)
        ):
            taken += strike(foe.power, foe.traits)
            foe_traits |= foe.traits
        left = max(left - (1 if traits & Trait.DEATHTOUCH else foe_toughness), 0)
    gets_through = attacks and (traits & Trait.TRAMPLE != 0 or not obj.status & Status.BLOCKED)
    scratch.fight_damage = left if gets_through else 0
    if is_lethal(taken, foe_traits, toughness, traits):
        result -= loss_on_death(values, obj)
    return result + (_LIFELINK_POINT * strike(power, traits) if traits & Trait.LIFELINK else 0.0)


@rule
def combat_change(
    game: Game,
    values: CardValues,
    scratch: Scratch,
    index: int,
    power: int,
    toughness: int,
    traits: int,
) -> float:
    """What its controller gains in this combat if the creature becomes this. Blocks are known."""
    obj = game.objects[index]
    change = -fight_result(game, values, scratch, index, obj.power, obj.toughness, obj.traits)
    before = scratch.fight_damage
    change += fight_result(game, values, scratch, index, power, toughness, traits)
    extra = scratch.fight_damage - before
    if extra:
        life = game.players[1 - game.active].life - unblocked_damage(game) - scratch.extra_damage
        scratch.extra_damage += extra
        change -= life_change_value(values, life, -extra)
    return change


@rule
def danger_to(game: Game, table: Table, index: int) -> int:
    """The toughness that an opposing spell or ability on the stack is about to take from it."""
    obj, danger = game.objects[index], 0
    for place in range(game.stack_size):
        item = game.stack[place]
        if item.controller == obj.controller or item.stage != Stage.WAITING:
            continue
        slots = 0
        for slot in range(TARGET_SLOTS):
            slots |= (item.targets[slot] == index) << slot
        if not slots:
            continue
        for at in range(item.at, table.abilities[item.ability].end_effect):
            effect = table.effects[at]
            if effect.op == Op.ENTER or (effect.subject & TARGETS and effect.subject & slots):
                if effect.op == Op.DAMAGE:
                    danger = max(danger, amount_of(game, table, item, effect.amount))
                elif effect.op == Op.MODIFY:
                    danger = max(danger, -amount_of(game, table, item, effect.toughness))
                elif effect.op == Op.DESTROY:
                    danger = max(danger, DESTROYED)
                elif effect.op == Op.MOVE or effect.op == Op.GAIN_CONTROL or effect.op == Op.ENTER:
                    danger = UNSTOPPABLE
    return danger


@rule
def is_doomed(game: Game, table: Table, values: CardValues, scratch: Scratch, index: int) -> bool:
    obj = game.objects[index]
    if game.stack_size and danger_to(game, table, index) >= max(obj.toughness - obj.damage, 1):
        return True
    if (
        not blocks_are_known(game)
        or not obj.status & (Status.BLOCKED | Status.BLOCKING)
        or obj.foe == NOTHING
    ):
        return False
    return (
        fight_result(game, values, scratch, index, obj.power, obj.toughness, obj.traits)
        < _LOSING_FIGHT
    )
