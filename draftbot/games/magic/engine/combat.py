"""Attacks and blocks, declared one creature at a time, and combat damage."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import add, ask, is_summoning_sick, note_change, offer
from draftbot.games.magic.engine.damage import after_dealing, deal_damage
from draftbot.games.magic.engine.effects import tap
from draftbot.games.magic.engine.events import emit, notify
from draftbot.games.magic.engine.targets import is_guarded
from draftbot.games.magic.state import NOTHING, Game, GameObject, Group
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Event, RareBit, Rule, Status, Trait, Zone

_IN_COMBAT = Status.ATTACKING | Status.BLOCKING | Status.BLOCKED | Status.DECIDED
STRIKES_FIRST = Trait.FIRST_STRIKE | Trait.DOUBLE_STRIKE


@rule
def can_attack(obj: GameObject) -> bool:
    return (
        obj.traits & (Trait.CREATURE | Trait.DEFENDER | Trait.CANT_ATTACK) == Trait.CREATURE
        and not obj.status & Status.TAPPED
        and not is_summoning_sick(obj)
    )


@rule
def can_block_at_all(obj: GameObject) -> bool:
    is_able = obj.traits & (Trait.CREATURE | Trait.CANT_BLOCK) == Trait.CREATURE
    return is_able and not obj.status & Status.TAPPED


@rule
def evades(attacker_traits: int, power: int, blocker_traits: int, blocker_power: int) -> bool:
    if attacker_traits & Trait.FLYING:
        if not blocker_traits & (Trait.FLYING | Trait.REACH):
            return True
    elif blocker_traits & Trait.BLOCKS_ONLY_FLYERS:
        return True
    by_size = Trait.EVADES_SMALL if blocker_power <= 2 else Trait.EVADES_BIG
    by_gap = Trait.EVADES_BIGGER.value if blocker_power > power else 0
    return attacker_traits & (Trait.UNBLOCKABLE | by_size | by_gap) != 0


@rule
def ask_next_attacker(game: Game) -> bool:
    """Returns whether a creature was still undecided."""
    row = game.players[game.active].zones[Zone.BATTLEFIELD]
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        if can_attack(obj) and not obj.status & Status.DECIDED:
            ask(game, Decision.ATTACK, game.active)
            game.deciding_for = row.members[at]
            if not obj.traits & Trait.MUST_ATTACK:
                offer(game, NOTHING, 0, 0)
            offer(game, 1 - game.active, 0, 0)
            theirs = game.players[1 - game.active].zones[Zone.BATTLEFIELD]
            for other in range(theirs.length):
                if game.objects[theirs.members[other]].traits & Trait.PLANESWALKER:
                    offer(game, theirs.members[other], 0, 0)
            for other in range(row.length):
                if game.objects[row.members[other]].traits & Trait.BATTLE:
                    offer(game, row.members[other], 0, 0)
            return True
    return False


@rule
def _can_block(game: Game, table: Table, blocker: int, index: int) -> bool:
    obj, attacker = game.objects[blocker], game.objects[index]
    if evades(attacker.traits, attacker.power, obj.traits, obj.power):
        return False
    if attacker.rare_traits & RareBit.ONE_BLOCKER_AT_MOST:
        find_blockers(game, index, game.subjects)
        if game.subjects.length:
            return False
    if is_guarded(game, table, blocker, index, Rule.SHUNS.value):
        return False
    return not is_guarded(game, table, index, blocker, 0)


@rule
def _force_a_block(game: Game, table: Table, index: int) -> None:
    """By the toughest creature that can block it and is not blocking another."""
    row, best = game.players[1 - game.active].zones[Zone.BATTLEFIELD], NOTHING
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        is_free = can_block_at_all(obj) and not obj.status & Status.BLOCKING
        is_tougher = best == NOTHING or obj.toughness > game.objects[best].toughness
        if is_free and is_tougher and _can_block(game, table, row.members[at], index):
            best = row.members[at]
    if best != NOTHING:
        game.objects[best].foe = index
        game.objects[best].status |= Status.BLOCKING


@rule
def ask_next_blocker(game: Game, table: Table) -> bool:
    row = game.players[1 - game.active].zones[Zone.BATTLEFIELD]
    attackers = game.players[game.active].zones[Zone.BATTLEFIELD]
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        if can_block_at_all(obj) and not obj.status & Status.DECIDED:
            ask(game, Decision.BLOCK, 1 - game.active)
            game.deciding_for = row.members[at]
            offer(game, NOTHING, 0, 0)
            for other in range(attackers.length):
                attacker = game.objects[attackers.members[other]]
                if attacker.status & Status.ATTACKING and _can_block(
                    game, table, row.members[at], attackers.members[other]
                ):
                    if (
                        game.options[0].object_id == NOTHING
                        and obj.rare_traits & RareBit.MUST_BLOCK
                    ):
                        game.option_count = 0
                    offer(game, attackers.members[other], 0, 0)
            return True
    return False


@rule
def declare(game: Game, foe: int, role: int) -> None:
    obj = game.objects[game.deciding_for]
    obj.foe = foe
    obj.status |= Status.DECIDED | (role if foe != NOTHING else 0)


@rule
def attacker_count(game: Game) -> int:
    row, count = game.players[game.active].zones[Zone.BATTLEFIELD], 0
    for at in range(row.length):
        count += game.objects[row.members[at]].status & Status.ATTACKING != 0
    return count


@rule
def finish_attackers(game: Game, table: Table) -> None:
    """A lone attack by a creature that can't attack alone is undone."""
    row, count = game.players[game.active].zones[Zone.BATTLEFIELD], attacker_count(game)
    for at in range(row.length if count else 0):
        obj = game.objects[row.members[at]]
        if obj.status & Status.ATTACKING:
            if count == 1 and obj.rare_traits & RareBit.CANT_ATTACK_ALONE:
                obj.status &= ~Status.ATTACKING.value
                return
            is_siege = game.objects[obj.foe].traits & Trait.BATTLE
            obj.status |= Status.ATTACKED | (Status.ATTACKED_BATTLE if is_siege else 0)
            if not obj.traits & Trait.VIGILANCE:
                tap(game, table, row.members[at])
            emit(game, table, Event.ATTACKS, row.members[at], count)
    if count:
        note_change(game)
        emit(game, table, Event.DECLARES_ATTACK, game.active, count)


@rule
def find_blockers(game: Game, attacker: int, blockers: Group) -> None:
    row = game.players[1 - game.active].zones[Zone.BATTLEFIELD]
    blockers.length = 0
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        if obj.status & Status.BLOCKING and obj.foe == attacker:
            add(blockers, row.members[at])


@rule
def _correct_blocks(game: Game, table: Table) -> None:
    """For what lures blockers, and for what can't block alone."""
    row, count, last = game.players[1 - game.active].zones[Zone.BATTLEFIELD], 0, 0
    attackers, lure = game.players[game.active].zones[Zone.BATTLEFIELD], NOTHING
    for at in range(attackers.length):
        attacker = game.objects[attackers.members[at]]
        if attacker.rare_traits & RareBit.LURES and attacker.status & Status.ATTACKING:
            lure = attackers.members[at] + 0
    for at in range(row.length):
        index = row.members[at]
        obj = game.objects[index]
        if lure != NOTHING and can_block_at_all(obj) and _can_block(game, table, index, lure):
            obj.foe = lure
            obj.status |= Status.BLOCKING
        if obj.status & Status.BLOCKING:
            count, last = count + 1, index + 0
    if count == 1 and game.objects[last].rare_traits & RareBit.CANT_BLOCK_ALONE:
        game.objects[last].status &= ~Status.BLOCKING.value


@rule
def finish_blockers(game: Game, table: Table) -> None:
    """A lone block on a creature with menace is undone."""
    _correct_blocks(game, table)
    row, blockers = game.players[game.active].zones[Zone.BATTLEFIELD], game.subjects
    for at in range(row.length):
        attacker = game.objects[row.members[at]]
        if not attacker.status & Status.ATTACKING:
            continue
        find_blockers(game, row.members[at], blockers)
        if not blockers.length and attacker.rare_traits & RareBit.MUST_BE_BLOCKED:
            _force_a_block(game, table, row.members[at])
            find_blockers(game, row.members[at], blockers)
        fewest = 2 if attacker.traits & Trait.MENACE else 1
        if blockers.length < (
            3 if attacker.rare_traits & RareBit.THREE_BLOCKERS_AT_LEAST else fewest
        ):
            for other in range(blockers.length):
                game.objects[blockers.members[other]].status &= ~Status.BLOCKING.value
            notify(game, table, Event.IS_UNBLOCKED, row.members[at], 1)
        else:
            attacker.status |= Status.BLOCKED
            for other in range(blockers.length):
                emit(game, table, Event.BLOCKS, blockers.members[other], row.members[at])
            emit(game, table, Event.IS_BLOCKED, row.members[at], blockers.length)


@rule
def has_first_strikers(game: Game) -> bool:
    found = False
    for seat in range(2):
        row = game.players[seat].zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            obj = game.objects[row.members[at]]
            fights = obj.status & (Status.ATTACKING | Status.BLOCKING) != 0
            found |= fights and obj.traits & STRIKES_FIRST != 0
    return found


@rule
def strikes(obj: GameObject, first: bool) -> bool:
    if not obj.traits & Trait.CREATURE:
        return False
    if first:
        return obj.traits & STRIKES_FIRST != 0
    return obj.traits & STRIKES_FIRST != Trait.FIRST_STRIKE


@rule
def lethal_damage(attacker: GameObject, blocker: GameObject) -> int:
    """The least damage that lets the rest trample over (CR 702.19b)."""
    if attacker.traits & Trait.DEATHTOUCH:
        return 1
    return max(blocker.toughness - blocker.damage, 0)


@rule
def _next_victim(game: Game, attacker: GameObject, blockers: Group, left: int) -> int:
    """Damage is assigned automatically: to the biggest blocker that it can still destroy."""
    best, most = 0, -1
    for at in range(blockers.length):
        blocker = game.objects[blockers.members[at]]
        dies = (
            lethal_damage(attacker, blocker) <= left and not blocker.traits & Trait.INDESTRUCTIBLE
        )
        size = 2 * max(blocker.power, 0) + blocker.toughness if dies else 0
        if size > most:
            best, most = at, size
    return best


@rule
def strength(obj: GameObject) -> int:
    return obj.toughness + 0 if obj.rare_traits & RareBit.STRIKES_WITH_TOUGHNESS else obj.power + 0


@rule
def after_hitting(game: Game, table: Table, source: int, dealt: int) -> None:
    after_dealing(game, table, source, dealt)
    if dealt:
        notify(game, table, Event.DEALS_COMBAT_DAMAGE, source, dealt)


@rule
def _attacker_strikes(game: Game, table: Table, index: int, blockers: Group) -> None:
    attacker = game.objects[index]
    left, dealt = strength(attacker), 0
    tramples = attacker.traits & Trait.TRAMPLE != 0
    while blockers.length and left > 0:
        place = _next_victim(game, attacker, blockers, left)
        victim = blockers.members[place]
        blockers.length -= 1
        blockers.members[place] = blockers.members[blockers.length]
        share = (
            min(lethal_damage(attacker, game.objects[victim]), left)
            if tramples or blockers.length
            else left
        )
        dealt += deal_damage(game, table, index, victim, share)
        left -= share
    finish_strike(game, table, index, left, dealt)


@rule
def finish_strike(game: Game, table: Table, index: int, left: int, dealt: int) -> None:
    """Of an attacker that has dealt so much to its blockers, and has so much left."""
    attacker = game.objects[index]
    if attacker.traits & Trait.TRAMPLE or not attacker.status & Status.BLOCKED:
        through = deal_damage(game, table, index, attacker.foe, left)
        dealt += through
        if through and attacker.foe < 2:
            emit(game, table, Event.HITS_PLAYER, index, through)
        elif through:
            notify(game, table, Event.HITS_PERMANENT, index, through)
    after_hitting(game, table, index, dealt)


@rule
def deal_combat_damage(game: Game, table: Table, first: bool) -> None:
    row, blockers = game.players[game.active].zones[Zone.BATTLEFIELD], game.subjects
    for at in range(row.length):
        index = row.members[at]
        attacker = game.objects[index]
        if not attacker.status & Status.ATTACKING:
            continue
        blockers.length = 0
        if attacker.status & Status.BLOCKED:
            find_blockers(game, index, blockers)
        for other in range(blockers.length):
            blocker = blockers.members[other]
            if strikes(game.objects[blocker], first):
                dealt = deal_damage(game, table, blocker, index, strength(game.objects[blocker]))
                after_hitting(game, table, blocker, dealt)
        if strikes(attacker, first):
            _attacker_strikes(game, table, index, blockers)


@rule
def end_combat(game: Game) -> None:
    for seat in range(2):
        row = game.players[seat].zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            game.objects[row.members[at]].status &= ~_IN_COMBAT
