"""Planning blocks: those that pay, and before all else some that survive the attack."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.simd import copy_into
from draftbot.games.magic.engine.combat import STRIKES_FIRST, evades
from draftbot.games.magic.pilot.position_value import life_change_value, life_value, loss_on_death
from draftbot.games.magic.pilot.records import (
    MISPLAY,
    MOST_FIGHTERS,
    Army,
    CardValues,
    Combat,
    Fighter,
)
from draftbot.games.magic.pilot.threats import is_lethal, kills, strike
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.vocabulary import Status, Trait, Zone

_WALKER_POINT = 0.7
_LIFE_IF_CARELESS = 8  # Added to the life total while looking for blocks that pay by themselves.
_CHUMP_LOSS = -1.5
_LIFE_SAVING_POINT = 20.0
_GANG_POINT = 0.2  # For each point of power that a double block stops.
_MOST_TRIES = 600
_PAYING, _GANGS, _LIFE_SAVING = range(3)


@rule
def muster(game: Game, values: CardValues, seat: int, army: Army) -> None:
    """The seat's creatures, the hardest hitting first."""
    row = game.players[seat].zones[Zone.BATTLEFIELD]
    army.length, army.life = 0, game.players[seat].life
    weight = 1.0 if seat == game.active else values.weights.defensive_weight
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        if not obj.traits & Trait.CREATURE or army.length == MOST_FIGHTERS:
            continue
        place, damage = army.length + 0, strike(obj.power, obj.traits)
        while place and army.fighters[place - 1].damage < damage:
            copy_into(army.fighters[place], army.fighters[place - 1])
            place -= 1
        fighter = army.fighters[place]
        fighter.object_id, fighter.traits, fighter.damage = row.members[at], obj.traits, damage
        fighter.power, fighter.toughness = max(obj.power, 0), obj.toughness - obj.damage
        fighter.attacks_walker = obj.status & Status.ATTACKING != 0 and obj.foe > 1
        fighter.value = weight * loss_on_death(values, obj)
        army.length += 1


@rule
def match_up(army: Army, foes: Army) -> None:
    for at in range(army.length):
        one, blockable_by, beats = army.fighters[at], 0, 0
        for place in range(foes.length):
            foe = foes.fighters[place]
            blockable_by |= (not evades(one.traits, one.power, foe.traits, foe.power)) << place
            wins = kills(one.power, one.toughness, one.traits, foe.power, foe.toughness, foe.traits)
            beats |= wins << place
        one.blockable_by, one.beats = blockable_by, beats


@rule
def stopped(attacker: Fighter, toughness: int) -> int:
    return min(attacker.damage, toughness) if attacker.traits & Trait.TRAMPLE else attacker.damage


@rule
def block_gain(attacker: Fighter, place: int, blocker: Fighter, at: int) -> float:
    """The blocking side's gain in single combat. Each fighter comes with its place in its army."""
    return attacker.value * (blocker.beats >> place & 1) - blocker.value * (
        attacker.beats >> at & 1
    )


@rule
def fight(combat: Combat, attacker: Fighter, blockers: int) -> None:
    """Give the attacker these blockers, and bring the combat's totals up to date."""
    attacker.blockers = blockers
    if attacker.traits & Trait.MENACE and not blockers & (blockers - 1):
        blockers = 0
    left, taken, early, dealer_traits, gained = attacker.damage + 0, 0, 0, 0, 0
    is_first, victims, material, at = attacker.traits & STRIKES_FIRST != 0, 0, 0.0, 0
    while blockers >> at:
        if blockers >> at & 1:
            blocker = combat.defenders.fighters[at]
            needed = 1 if attacker.traits & Trait.DEATHTOUCH else blocker.toughness + 0
            is_killed = left >= needed and is_lethal(left, 0, needed, blocker.traits)
            if is_killed:
                victims |= 1 << at
                material -= blocker.value
            if is_killed or attacker.traits & Trait.TRAMPLE:
                left = max(left - needed, 0)
            if blocker.traits & STRIKES_FIRST or not (is_killed and is_first):
                taken += blocker.damage
                early += blocker.power if blocker.traits & STRIKES_FIRST else 0
                gained += blocker.damage if blocker.traits & Trait.LIFELINK else 0
                dealer_traits |= blocker.traits if blocker.power else 0
        at += 1
    if not is_first and is_lethal(early, dealer_traits, attacker.toughness, attacker.traits):
        left, victims, material = 0, 0, 0.0
    through = left if attacker.traits & Trait.TRAMPLE or not blockers else 0
    if attacker.attacks_walker:
        material, through = material - _WALKER_POINT * through, 0
    attacker.dies = is_lethal(taken, dealer_traits, attacker.toughness, attacker.traits)
    material += attacker.value if attacker.dies else 0.0
    combat.damage += through - gained - attacker.through
    combat.material += material - attacker.material
    attacker.through, attacker.material, attacker.victims = through - gained, material, victims


@rule
def set_block(combat: Combat, at: int, place: int) -> None:
    """The defender at `at` blocks the attacker at `place`, or NOTHING."""
    blocker, attackers = combat.defenders.fighters[at], combat.attackers.fighters
    if blocker.blocks != NOTHING:
        fight(combat, attackers[blocker.blocks], attackers[blocker.blocks].blockers & ~(1 << at))
    blocker.blocks = place
    if place != NOTHING:
        fight(combat, attackers[place], attackers[place].blockers | 1 << at)


@rule
def declare_attack(combat: Combat, attacking: int) -> None:
    """Begin a plan, with nothing blocked."""
    combat.attacking, combat.damage, combat.material = attacking, 0, 0.0
    for at in range(combat.attackers.length):
        attacker = combat.attackers.fighters[at]
        attacker.blockers = attacker.victims = attacker.dies = 0
        damage = attacker.damage * (attacking >> at & 1)
        attacker.through = 0 if attacker.attacks_walker else damage
        attacker.material = _WALKER_POINT * (attacker.through - damage)
        combat.damage += attacker.through
        combat.material += attacker.material
    for at in range(combat.defenders.length):
        combat.defenders.fighters[at].blocks = NOTHING


@rule
def plan_blocks(values: CardValues, combat: Combat, free: int) -> None:
    """Blocks that pay by themselves come first, then gangs, and last those that only save life."""
    attackers, left = combat.attackers, free
    for phase in range(_LIFE_SAVING + 1):
        for place in range(attackers.length):
            attacker = attackers.fighters[place]
            able = left & attacker.blockable_by
            if not (able and combat.attacking >> place & 1) or attacker.blockers:
                continue
            if phase == _GANGS:
                left &= ~_block_with_two(values, combat, place, able)
            elif not attacker.traits & Trait.MENACE:
                margin = _LIFE_IF_CARELESS if phase == _PAYING else -combat.damage
                left &= ~_block_with_one(
                    values, combat, place, able, combat.defenders.life + margin
                )
    if combat.damage >= combat.defenders.life and _find_survival(combat, free):
        improve_blocks(values, combat, free)


@rule
def _saving(values: CardValues, life: int, damage: int) -> float:
    """While the attack is lethal, every point counts as if it were the one that saves the game."""
    if life > 0:
        return life_change_value(values, life, damage)
    return _LIFE_SAVING_POINT * min(damage, 1 - life) + damage


@rule
def _block_with_one(values: CardValues, combat: Combat, place: int, able: int, life: int) -> int:
    """Returns the mask of the blocker, if any is worth using."""
    attacker, weights, best, most = combat.attackers.fighters[place], values.weights, NOTHING, 0.0
    for at in range(combat.defenders.length):
        if able >> at & 1:
            blocker = combat.defenders.fighters[at]
            gain = block_gain(attacker, place, blocker, at) - combat.caution * blocker.value
            weight = weights.block_saving if gain > _CHUMP_LOSS else weights.chump_saving
            gain += weight * _saving(values, life, stopped(attacker, blocker.toughness))
            if gain > most:
                best, most = at, gain
    if best != NOTHING:
        set_block(combat, best, place)
    return attacker.blockers


@rule
def _block_with_two(values: CardValues, combat: Combat, place: int, able: int) -> int:
    attacker, life = combat.attackers.fighters[place], combat.defenders.life - combat.damage
    has_menace, best, most = attacker.traits & Trait.MENACE != 0, 0, values.weights.gang_margin
    if not able & (able - 1) or (life <= 0 and not has_menace):
        return 0
    for one in range(combat.defenders.length):
        for two in range(one):
            if able >> one & able >> two & 1:
                fight(combat, attacker, 1 << one | 1 << two)
                gain, saved = attacker.material, attacker.damage - attacker.through
                if has_menace:
                    gain += values.weights.chump_saving * _saving(values, life, saved)
                else:
                    gain += _GANG_POINT * saved
                if gain > most:
                    best, most = attacker.blockers + 0, gain
    fight(combat, attacker, best)
    for at in range(combat.defenders.length):
        if best >> at & 1:
            combat.defenders.fighters[at].blocks = place
    return best


@rule
def _could_survive(combat: Combat, free: int) -> bool:
    """If each blocker stopped the whole of one of the largest attackers that any can block."""
    blockers, damage = 0, 0
    for at in range(combat.defenders.length):
        blocker = combat.defenders.fighters[at]
        if free >> at & 1 or blocker.blocks != NOTHING:
            blockers += 1
            damage -= blocker.damage if blocker.traits & Trait.LIFELINK else 0
    for place in range(combat.attackers.length):
        attacker = combat.attackers.fighters[place]
        if combat.attacking >> place & 1 and not attacker.attacks_walker:
            is_stopped = blockers > 0 and attacker.blockable_by & free | attacker.blockers != 0
            blockers -= is_stopped
            damage += 0 if is_stopped else attacker.damage
    return damage < combat.defenders.life


@rule
def _find_survival(combat: Combat, free: int) -> bool:
    """A depth-first search, in which each blocker tries each attacker that still gets through."""
    attackers, defenders = combat.attackers, combat.defenders
    if not free or not _could_survive(combat, free):
        return False
    for at in range(defenders.length):
        defenders.fighters[at].blocked_before = defenders.fighters[at].blocks
        defenders.fighters[at].next_try = 0
        if free >> at & 1:
            set_block(combat, at, NOTHING)
    at = 0
    for _ in range(_MOST_TRIES):
        if at < 0 or combat.damage < defenders.life:
            break
        if at == defenders.length:
            at -= 1
            continue
        blocker, is_free = defenders.fighters[at], free >> at & 1
        is_new, place = blocker.next_try == 0, blocker.next_try + 0
        if is_free:
            set_block(combat, at, NOTHING)
        while place < attackers.length and not (
            is_free
            and _is_of_use(attackers.fighters[place], blocker, at, combat.attacking >> place & 1)
        ):
            place += 1
        if place < attackers.length:
            set_block(combat, at, place)
        goes_on = place < attackers.length or is_new
        blocker.next_try = place + 1 if goes_on else 0
        at += 1 if goes_on else -1
    if combat.damage < defenders.life:
        return True
    for at in range(defenders.length):
        set_block(combat, at, defenders.fighters[at].blocked_before)
    return False


@rule
def _is_of_use(attacker: Fighter, blocker: Fighter, at: int, attacks: int) -> bool:
    saves_life = attacker.through > 0 or blocker.traits & Trait.LIFELINK != 0
    return saves_life and attacks & attacker.blockable_by >> at != 0


@rule
def improve_blocks(values: CardValues, combat: Combat, free: int) -> None:
    """Each blocker in turn, the largest first, moves to where it does most good."""
    defenders, weights = combat.defenders, values.weights
    for at in range(defenders.length):
        if not free >> at & 1:
            continue
        blocker = defenders.fighters[at]
        planned = best = blocker.blocks + 0
        most = MISPLAY
        for place in range(NOTHING, combat.attackers.length):
            risk = 0.0
            if place != NOTHING:
                attacker = combat.attackers.fighters[place]
                if not combat.attacking >> place & attacker.blockable_by >> at & 1:
                    continue
                risk = combat.caution * blocker.value
            set_block(combat, at, place)
            value = weights.block_saving * life_value(values, defenders.life - combat.damage)
            value += combat.material - risk - (0.0 if place == planned else weights.gang_margin)
            if value > most:
                best, most = place, value
        set_block(combat, at, best)
