"""Attacks and blocks. An attack is judged by the blocks that it invites and the swing back."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.combat import can_attack, can_block_at_all, evades
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.pilot.mind import MOST_FIGHTERS, WINNING, Army, Fighter, Lore, Mind, Role
from draftbot.games.magic.pilot.sequencing import cheapest_held
from draftbot.games.magic.pilot.threats import is_lethal, kills, strike
from draftbot.games.magic.pilot.worth import life_change_worth, loss_on_death
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Counter, Status, Trait, Zone

_CANNOT_ATTACK = Trait.DEFENDER | Trait.CANT_ATTACK | Trait.DOESNT_UNTAP


@rule
def _muster(game: Game, lore: Lore, seat: int, army: Army) -> None:
    """The seat's creatures, the hardest hitting first."""
    row = game.players[seat].zones[Zone.BATTLEFIELD]
    army.length, army.life = 0, game.players[seat].life
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        if not obj.traits & Trait.CREATURE or army.length == MOST_FIGHTERS:
            continue
        place = army.length + 0
        while place and army.fighters[place - 1].power < obj.power:
            army.fighters[place] = army.fighters[place - 1]
            place -= 1
        fighter = army.fighters[place]
        fighter.object_id, fighter.traits, fighter.foe = row.members[at], obj.traits, NOTHING
        fighter.power, fighter.toughness = max(obj.power, 0), obj.toughness - obj.damage
        fighter.worth = loss_on_death(lore, obj) * (
            1.0 if seat == game.active else lore.habits.defensive_weight
        )
        army.length += 1


@rule
def _beats(one: Fighter, other: Fighter) -> bool:
    return kills(one.power, one.toughness, one.traits, other.power, other.toughness, other.traits)


@rule
def _stopped(attacker: Fighter, toughness: int) -> int:
    damage = strike(attacker.power, attacker.traits)
    return min(damage, toughness) if attacker.traits & Trait.TRAMPLE else damage


@rule
def _block_gain(attacker: Fighter, blocker: Fighter) -> float:
    return attacker.worth * _beats(blocker, attacker) - blocker.worth * _beats(attacker, blocker)


@rule
def _plan_blocks(lore: Lore, mind: Mind, attacking: int, free: int) -> float:
    """The defender's blocks, left in `foe`. Returns the defender's gain in material.

    Blocks that pay by themselves come first, then gangs, and last those that only save life.
    """
    attackers, defenders = mind.attackers, mind.defenders
    mind.damage = mind.dead_attackers = mind.dead_blockers = 0
    for at in range(attackers.length):
        mind.damage += strike(attackers.fighters[at].power, attackers.fighters[at].traits) * (
            attacking >> at & 1
        )
    for at in range(defenders.length):
        defenders.fighters[at].foe = NOTHING
    gain = 0.0
    for phase in range(3):
        for at in range(attackers.length if free else 0):
            if not attacking >> at & 1:
                continue
            life = defenders.life - mind.damage
            if phase == 1:
                blockers = _best_gang(lore, mind, at, free, life)
            else:
                blockers = _best_blocker(
                    lore, mind, at, free, life if phase else defenders.life + 8
                )
            if blockers:
                gain += _commit_block(mind, at, blockers)
                free &= ~blockers
                attacking &= ~(1 << at)
    return gain


@rule
def _saving(lore: Lore, life: int, damage: int) -> float:
    """While the attack is lethal, every point counts as if it were the one that saves the game."""
    return (
        life_change_worth(lore, life, damage) if life > 0 else 20.0 * min(damage, 1 - life) + damage
    )


@rule
def _best_blocker(lore: Lore, mind: Mind, place: int, free: int, life: int) -> int:
    attacker, best, most = mind.attackers.fighters[place], 0, 0.0
    for at in range(0 if attacker.traits & Trait.MENACE else mind.defenders.length):
        blocker = mind.defenders.fighters[at]
        if free >> at & 1 and not evades(
            attacker.traits, attacker.power, blocker.traits, blocker.power
        ):
            gain = _block_gain(attacker, blocker) - mind.caution * blocker.worth
            gain += _saving(lore, life, _stopped(attacker, blocker.toughness)) * (
                lore.habits.block_saving if gain > -1.5 else lore.habits.chump_saving
            )
            if gain > most:
                best, most = 1 << at, gain
    return best


@rule
def _gang_losses(attacker: Fighter, first: Fighter, second: Fighter) -> int:
    """Bits for the blockers that the attacker destroys, and a third if it is destroyed."""
    damage = strike(attacker.power, attacker.traits)
    one = is_lethal(damage, attacker.traits, first.toughness, first.traits)
    two = is_lethal(damage, attacker.traits, second.toughness, second.traits)
    needed = 2 if attacker.traits & Trait.DEATHTOUCH else first.toughness + second.toughness
    if one and two and damage < needed:
        one = first.worth >= second.worth
        two = not one
    strikes_first = attacker.traits & (Trait.FIRST_STRIKE | Trait.DOUBLE_STRIKE) != 0
    taken = first.power * (not (one and strikes_first)) + second.power * (
        not (two and strikes_first)
    )
    return (
        one
        + 2 * two
        + 4 * is_lethal(taken, first.traits | second.traits, attacker.toughness, attacker.traits)
    )


@rule
def _best_gang(lore: Lore, mind: Mind, place: int, free: int, life: int) -> int:
    attacker, defenders = mind.attackers.fighters[place], mind.defenders
    best, most = 0, lore.habits.gang_margin + 0.0
    for one in range(defenders.length if free & (free - 1) else 0):
        first = defenders.fighters[one]
        if not free >> one & 1 or evades(
            attacker.traits, attacker.power, first.traits, first.power
        ):
            continue
        for two in range(one + 1, defenders.length):
            second = defenders.fighters[two]
            if not free >> two & 1 or evades(
                attacker.traits, attacker.power, second.traits, second.power
            ):
                continue
            losses = _gang_losses(attacker, first, second)
            gain = (
                attacker.worth * (losses >> 2)
                - first.worth * (losses & 1)
                - second.worth * (losses >> 1 & 1)
            )
            if attacker.traits & Trait.MENACE:
                gain += lore.habits.chump_saving * _saving(
                    lore, life, _stopped(attacker, first.toughness + second.toughness)
                )
            elif life > 0:
                gain += 0.2 * attacker.power
            else:
                continue
            if gain > most:
                best, most = 1 << one | 1 << two, gain
    return best


@rule
def _commit_block(mind: Mind, place: int, blockers: int) -> float:
    attacker, fighters = mind.attackers.fighters[place], mind.defenders.fighters
    one = two = NOTHING
    for at in range(mind.defenders.length):
        if blockers >> at & 1:
            fighters[at].foe, one, two = attacker.object_id, at, one
    first = fighters[one]
    if two == NOTHING:
        losses, toughness = (
            _beats(attacker, first) + 4 * _beats(first, attacker),
            first.toughness + 0,
        )
        two = one
    else:
        losses, toughness = (
            _gang_losses(attacker, first, fighters[two]),
            first.toughness + fighters[two].toughness,
        )
    mind.damage -= _stopped(attacker, toughness)
    mind.dead_attackers |= (losses >> 2) << place
    mind.dead_blockers |= (losses & 1) << one | (losses >> 1 & 1) << two
    return (
        attacker.worth * (losses >> 2)
        - first.worth * (losses & 1)
        - fighters[two].worth * (losses >> 1 & 1)
    )


@rule
def _swing_back(mind: Mind, home: int) -> int:
    """The damage that the defender's survivors could safely deal in their own turn."""
    ours, theirs = mind.attackers, mind.defenders
    safe = total = 0
    guards = chumps = home
    for at in range(theirs.length):
        raider = theirs.fighters[at]
        if mind.dead_blockers >> at & 1 or raider.traits & _CANNOT_ATTACK or not raider.power:
            continue
        guard = chump = NOTHING
        for place in range(ours.length if chumps | guards else 0):
            blocker = ours.fighters[place]
            if home >> place & 1 and not evades(
                raider.traits, raider.power, blocker.traits, blocker.power
            ):
                chump = place if chumps >> place & 1 else chump
                guard = (
                    place if guards >> place & 1 and _block_gain(raider, blocker) > -0.7 else guard
                )
        damage = strike(raider.power, raider.traits)
        guards &= ~(1 << guard) if guard != NOTHING else -1
        chumps &= ~(1 << chump) if chump != NOTHING else -1
        safe += damage if guard == NOTHING else 0
        total += (
            damage
            if chump == NOTHING
            else damage - _stopped(raider, ours.fighters[chump].toughness)
        )
    return total if total >= ours.life else min(safe, ours.life - 1)


@rule
def _attack_worth(
    game: Game, lore: Lore, mind: Mind, attacking: int, blockers: int, has_trick: bool
) -> float:
    ours, theirs = mind.attackers, mind.defenders
    worth = -_plan_blocks(lore, mind, attacking, blockers)
    if mind.damage >= theirs.life:
        return WINNING + mind.damage
    worth -= lore.habits.aggression * life_change_worth(lore, theirs.life, -mind.damage)
    if has_trick and mind.dead_attackers | mind.dead_blockers:
        worth += lore.habits.trick_bonus
    home = gained = 0
    for at in range(ours.length):
        fighter = ours.fighters[at]
        obj = game.objects[fighter.object_id]
        stays = not attacking >> at & 1 or fighter.traits & Trait.VIGILANCE != 0
        if stays and not mind.dead_attackers >> at & 1 and can_block_at_all(obj):
            home |= 1 << at
        if attacking >> at & 1:
            known = lore.cards[obj.card]
            triggered = known.attacking + known.hitting * (0.7 if mind.damage else 0.0)
            worth += 0.02 + lore.habits.attack_triggers * triggered
            gained += fighter.power if fighter.traits & Trait.LIFELINK else 0
    ours.life += gained
    after = life_change_worth(lore, ours.life - gained, gained - _swing_back(mind, home))
    ours.life -= gained
    return worth + lore.habits.swing_back * max(after, -0.3 * WINNING)


@rule
def _plan_attack(game: Game, table: Table, lore: Lore, mind: Mind) -> None:
    ours, theirs = mind.attackers, mind.defenders
    able = forced = blockers = 0
    for at in range(ours.length):
        obj = game.objects[ours.fighters[at].object_id]
        if obj.status & Status.ATTACKING or (can_attack(obj) and obj.traits & Trait.MUST_ATTACK):
            forced |= 1 << at
        elif can_attack(obj) and not obj.status & Status.DECIDED:
            able |= (obj.power > 0 or lore.cards[obj.card].attacking > 0) << at
    for at in range(theirs.length):
        blockers |= can_block_at_all(game.objects[theirs.fighters[at].object_id]) << at
    trick_cost = cheapest_held(game, lore, game.active, Role.TRICK) if blockers else 0
    has_trick = 0 < trick_cost <= game.sources.total
    best = forced
    for at in range(ours.length):
        if able >> at & 1 and _is_safe(lore, mind, at, blockers):
            best |= 1 << at
    most = _attack_worth(game, lore, mind, best, blockers, has_trick)
    for change in range(-1, ours.length):
        attacking = able | forced if change < 0 else best ^ 1 << change
        if most >= WINNING or attacking == best or (change >= 0 and not able >> change & 1):
            continue
        worth = _attack_worth(game, lore, mind, attacking, blockers, has_trick)
        if worth > most:
            best, most = attacking, worth
    _assign_victims(game, mind, best, most >= WINNING)


@rule
def _is_safe(lore: Lore, mind: Mind, place: int, blockers: int) -> bool:
    attacker = mind.attackers.fighters[place]
    for at in range(mind.defenders.length):
        blocker = mind.defenders.fighters[at]
        can_block = blockers >> at & 1 and not evades(
            attacker.traits, attacker.power, blocker.traits, blocker.power
        )
        if can_block and _block_gain(attacker, blocker) > lore.habits.safe_loss:
            return False
    return True


@rule
def _assign_victims(game: Game, mind: Mind, attacking: int, is_lethal_attack: bool) -> None:
    row, walker, loyalty = game.players[1 - game.active].zones[Zone.BATTLEFIELD], NOTHING, 0
    for at in range(0 if is_lethal_attack else row.length):
        if game.objects[row.members[at]].traits & Trait.PLANESWALKER:
            walker, loyalty = (
                row.members[at] + 0,
                game.objects[row.members[at]].counters[Counter.LOYALTY] + 1,
            )
    for at in range(mind.attackers.length):
        fighter = mind.attackers.fighters[at]
        if attacking >> at & 1:
            fighter.foe = walker if loyalty > 0 else 1 - game.active
            loyalty -= fighter.power


@rule
def _plan_defence(game: Game, lore: Lore, mind: Mind) -> None:
    """Blocks that a search has declared against the plan stand, and the rest are planned anew."""
    ours, theirs = mind.defenders, mind.attackers
    attacking = free = 0
    for at in range(theirs.length):
        attacking |= (
            game.objects[theirs.fighters[at].object_id].status & Status.ATTACKING != 0
        ) << at
    for at in range(ours.length):
        free |= can_block_at_all(game.objects[ours.fighters[at].object_id]) << at
    _plan_blocks(lore, mind, attacking, free)
    has_strayed = False
    for at in range(ours.length):
        blocker = game.objects[ours.fighters[at].object_id]
        if blocker.status & Status.DECIDED:
            has_strayed |= blocker.foe != ours.fighters[at].foe
            free &= ~(1 << at)
            for place in range(theirs.length):
                attacking &= ~((theirs.fighters[place].object_id == blocker.foe) << place)
    if has_strayed:
        _plan_blocks(lore, mind, attacking, free)


@rule
def choose_foe(game: Game, table: Table, lore: Lore, mind: Mind) -> int:
    """The action for the creature now being asked about, from a plan made once a step."""
    attacks = game.decider == game.active
    key = 2 * game.turn + attacks
    if mind.plan_key != key:
        mind.plan_key = key
        _muster(game, lore, game.active, mind.attackers)
        _muster(game, lore, 1 - game.active, mind.defenders)
        find_sources(game, table, game.active, NOTHING, 0)
        may_have_trick = game.sources.total and game.players[game.active].zones[Zone.HAND].length
        mind.caution = lore.habits.wariness if may_have_trick else lore.habits.plain_wariness
        if attacks:
            _plan_attack(game, table, lore, mind)
        else:
            _plan_defence(game, lore, mind)
    army = mind.attackers if attacks else mind.defenders
    # An army too large to plan for is winning, and its smallest members simply attack.
    foe = 1 - game.active if attacks else NOTHING
    for at in range(army.length):
        foe = army.fighters[at].foe + 0 if army.fighters[at].object_id == game.deciding_for else foe
    for action in range(game.option_count):
        if game.options[action].object_id == foe:
            return action
    return 0
