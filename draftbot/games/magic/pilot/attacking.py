"""Attacks, judged by the blocks that they invite and the swing back; and declaring either plan."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.combat import can_attack, can_block_at_all
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.pilot import blocking
from draftbot.games.magic.pilot.position_value import NO_ATTACK, life_change_value
from draftbot.games.magic.pilot.records import WINNING, Army, CardValues, Combat
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Counter, Status, Trait, Zone

_STAYS_HOME = NO_ATTACK | Trait.DOESNT_UNTAP
_FAIR_BLOCK = -0.7
_HIT_CHANCE = 0.7
_EAGERNESS = 0.02  # Breaks ties in favour of attacking.
_DYING_NEXT_TURN, _DYING_POINT = -60.0, -2.0
_WIN_BY_TRICK = 30.0


@rule
def _able_to_block(game: Game, army: Army) -> int:
    able = 0
    for at in range(army.length):
        able |= can_block_at_all(game.objects[army.fighters[at].object_id]) << at
    return able


@rule
def _swing_back(values: CardValues, combat: Combat, home: int, dead: int, gained: int) -> float:
    """What the defender's survivors could do in their own turn, safely or for the win."""
    ours, theirs = combat.attackers, combat.defenders
    safe = total = most_stopped = 0
    guards = chumps = home
    for at in range(theirs.length):
        raider = theirs.fighters[at]
        if dead >> at & 1 or raider.traits & _STAYS_HOME or not raider.power:
            continue
        guard = chump = NOTHING
        for place in range(ours.length):
            if not (guards | chumps) >> place & raider.blockable_by >> place & 1:
                continue
            blocker = ours.fighters[place]
            # A creature that can block fliers is kept for them.
            is_needed = chump != NOTHING and blocker.traits & (Trait.FLYING | Trait.REACH) != 0
            if chumps >> place & 1 and not is_needed:
                chump = place
            if (
                guards >> place & 1
                and blocking.block_gain(raider, at, blocker, place) > _FAIR_BLOCK
            ):
                guard = place
        if raider.traits & Trait.MENACE and chump != NOTHING:
            others = chumps & raider.blockable_by & ~(1 << chump)
            chumps &= ~(others & -others)
            guard, chump = NOTHING, chump if others else NOTHING
        if guard == NOTHING:
            safe += raider.damage
        else:
            guards &= ~(1 << guard)
        total += raider.damage
        if chump != NOTHING:
            chumps &= ~(1 << chump)
            stopped = blocking.stopped(raider, ours.fighters[chump].toughness)
            total, most_stopped = total - stopped, max(most_stopped, stopped)
    life = ours.life + gained
    if total >= life:
        return _DYING_NEXT_TURN + _DYING_POINT * (total - life)
    is_exposed = total + most_stopped >= life and not chumps
    change = life_change_value(values, ours.life, gained - min(safe, life - 1))
    return change - (values.weights.exposure if is_exposed else 0.0)


@rule
def _trick_gain(values: CardValues, combat: Combat) -> float:
    """The most that the trick in hand would add to the planned combat."""
    best = 0.0
    for at in range(combat.attackers.length):
        if combat.attacking >> at & 1:
            attacker, before = combat.attackers.fighters[at], combat.material
            for sign in (1, -1):
                attacker.damage += sign * combat.trick_power
                attacker.toughness += sign * combat.trick_toughness
                blocking.fight(combat, attacker, attacker.blockers)
                wins = combat.damage >= combat.defenders.life
                gain = _WIN_BY_TRICK if wins else before - combat.material
                best = max(best, gain - values.weights.trick_price)
    return best


@rule
def attack_value(game: Game, values: CardValues, combat: Combat, attacking: int) -> float:
    ours, weights, combat.swing_back = combat.attackers, values.weights, 0.0
    blocking.declare_attack(combat, attacking)
    if attacking and combat.able_to_block:
        blocking.plan_blocks(values, combat, combat.able_to_block)
    if combat.damage >= combat.defenders.life:
        return WINNING + combat.damage
    value = -weights.aggression * life_change_value(values, combat.defenders.life, -combat.damage)
    value -= combat.material
    if combat.trick_power or combat.trick_toughness:
        value += _trick_gain(values, combat)
    home = dead = gained = 0
    for at in range(ours.length):
        fighter, attacks = ours.fighters[at], attacking >> at & 1
        obj = game.objects[fighter.object_id]
        if not attacks or (fighter.traits & Trait.VIGILANCE and not fighter.dies):
            home |= can_block_at_all(obj) << at
        if attacks:
            card = values.cards[obj.card]
            hitting = _HIT_CHANCE * card.hitting if fighter.through > 0 else 0.0
            value += _EAGERNESS + weights.attack_triggers * (card.attacking + hitting)
            gained += fighter.damage if fighter.traits & Trait.LIFELINK else 0
            dead |= fighter.victims
    combat.swing_back = _swing_back(values, combat, home, dead, gained)
    return value + weights.swing_back * combat.swing_back


@rule
def _is_safe(values: CardValues, combat: Combat, place: int) -> bool:
    attacker = combat.attackers.fighters[place]
    for at in range(combat.defenders.length):
        gain = blocking.block_gain(attacker, place, combat.defenders.fighters[at], at)
        if (
            combat.able_to_block & attacker.blockable_by
        ) >> at & 1 and gain > values.weights.safe_loss:
            return False
    return True


@rule
def _permanent_to_attack(game: Game, army: Army, attacking: int) -> int:
    """A planeswalker, or else a battle that two such attacks would win."""
    found, power = NOTHING, 0
    for at in range(army.length):
        power += army.fighters[at].power if attacking >> at & 1 else 0
    life = game.players[1 - game.active].life
    for seat in (game.active + 0, 1 - game.active):
        row = game.players[seat].zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            obj = game.objects[row.members[at]]
            if obj.traits & (Trait.BATTLE if seat == game.active else Trait.PLANESWALKER) and (
                seat != game.active or obj.counters[Counter.LOYALTY] <= 2 * power < life
            ):
                found = row.members[at] + 0
    return found


@rule
def _plan_attack(game: Game, values: CardValues, combat: Combat, keeps_declared: bool) -> None:
    """From the safe attackers, try all, and then adding or dropping each."""
    ours, able, forced, safe = combat.attackers, 0, 0, 0
    for at in range(ours.length):
        obj = game.objects[ours.fighters[at].object_id]
        ours.fighters[at].attacks_walker = False
        if keeps_declared and obj.status & Status.DECIDED:
            forced |= (obj.status & Status.ATTACKING != 0) << at
        elif can_attack(obj) and obj.traits & Trait.MUST_ATTACK:
            forced |= 1 << at
        elif can_attack(obj) and (obj.power > 0 or values.cards[obj.card].attacking > 0):
            able |= 1 << at
            safe |= _is_safe(values, combat, at) << at
    best = forced | safe
    most = attack_value(game, values, combat, best)
    # An attack that would lose to the swing back may need several of its members at home.
    for _ in range(2 if most < _DYING_NEXT_TURN / 2 else 1):
        for change in range(-1, ours.length):
            attacking = able | forced if change < 0 else best ^ (able & 1 << change)
            is_repeat = change < 0 and not able & (able - 1)
            if most < WINNING and attacking != best and not is_repeat:
                value = attack_value(game, values, combat, attacking)
                if value > most:
                    best, most = attacking, value
    walker = _permanent_to_attack(game, ours, best) if most < WINNING else NOTHING
    loyalty = 0 if walker == NOTHING else game.objects[walker].counters[Counter.LOYALTY] + 1
    for at in range(ours.length):
        ours.fighters[at].foe = NOTHING
        if best >> at & 1:
            ours.fighters[at].foe = walker if loyalty > 0 else 1 - game.active
            loyalty -= ours.fighters[at].power


@rule
def _plan_defence(game: Game, values: CardValues, combat: Combat, keeps_declared: bool) -> None:
    ours, theirs, attacking, free = combat.defenders, combat.attackers, 0, combat.able_to_block + 0
    for place in range(theirs.length):
        status = game.objects[theirs.fighters[place].object_id].status
        attacking |= (status & Status.ATTACKING != 0) << place
    blocking.declare_attack(combat, attacking)
    for at in range(ours.length):
        obj = game.objects[ours.fighters[at].object_id]
        if keeps_declared and obj.status & Status.DECIDED:
            free &= ~(1 << at)
            for place in range(theirs.length):
                if theirs.fighters[place].object_id == obj.foe:
                    blocking.set_block(combat, at, place)
    blocking.plan_blocks(values, combat, free)
    blocking.improve_blocks(values, combat, free)
    for at in range(ours.length):
        place = ours.fighters[at].blocks
        ours.fighters[at].foe = (
            NOTHING if place == NOTHING else theirs.fighters[place].object_id + 0
        )


@rule
def _prepare(game: Game, table: Table, values: CardValues, combat: Combat) -> None:
    blocking.muster(game, values, game.active, combat.attackers)
    blocking.muster(game, values, 1 - game.active, combat.defenders)
    blocking.match_up(combat.attackers, combat.defenders)
    blocking.match_up(combat.defenders, combat.attackers)
    combat.able_to_block = _able_to_block(game, combat.defenders)
    hand, mana = game.players[game.active].zones[Zone.HAND], 0
    if hand.length:
        find_sources(game, table, game.active, NOTHING, 0)
        mana = game.sources.total + 0
    combat.caution = values.weights.caution if mana else values.weights.plain_caution
    combat.trick_power = combat.trick_toughness = 0
    if mana and game.decider == game.active:
        for at in range(hand.length):
            card = values.cards[game.objects[hand.members[at]].card]
            if 0 < card.trick_cost <= mana:
                combat.trick_power, combat.trick_toughness = card.trick_power, card.trick_toughness


@rule
def choose_foe(game: Game, table: Table, values: CardValues, combat: Combat) -> int:
    """The action for the creature now being asked about, from a plan made once a step."""
    attacks = game.decider == game.active
    army = combat.attackers if attacks else combat.defenders
    if combat.planned_for != 2 * game.turn + attacks:
        combat.planned_for = 2 * game.turn + attacks
        _prepare(game, table, values, combat)
        # If a search has declared something against the plan, that stands and the rest is replanned.
        for keeps_declared in (False, True):
            if attacks:
                _plan_attack(game, values, combat, keeps_declared)
            else:
                _plan_defence(game, values, combat, keeps_declared)
            combat.has_strayed, has_strayed = keeps_declared, False
            for at in range(army.length):
                obj = game.objects[army.fighters[at].object_id]
                has_strayed |= obj.status & Status.DECIDED != 0 and obj.foe != army.fighters[at].foe
            if not has_strayed:
                break
    # An army too large to plan for is winning, and its smallest members simply attack.
    foe = 1 - game.active if attacks else NOTHING
    for at in range(army.length):
        if army.fighters[at].object_id == game.deciding_for:
            foe = army.fighters[at].foe + 0
    for action in range(game.option_count):
        if game.options[action].object_id == foe:
            return action
    return 0
