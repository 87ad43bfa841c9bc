"""What a player may do within a turn, and what comes of it."""

from draftbot.engine_kit.jit import rule
from draftbot.games.locm.rules.cards import BOARD_LIMIT, HAND_LIMIT, Keyword, Kind
from draftbot.games.locm.rules.state import AIMS, FACE, PASS, Card, Duel, Scratch, Side

RUNE_STEP = 5


@rule
def has(card: Card, keyword: int) -> bool:
    return card.keywords & keyword != 0


@rule
def action_of(source: int, aim: int) -> int:
    return 1 + AIMS * source + aim


@rule
def has_room(duel: Duel, side: Side, lane: int) -> bool:
    count = 0
    for at in range(side.board_size):
        count += side.board[at].lane == lane
    return count * duel.lanes < BOARD_LIMIT


@rule
def first_guard(side: Side, lane: int) -> int:
    """Its place, or FACE if the lane is open."""
    for at in range(side.board_size):
        if side.board[at].lane == lane and has(side.board[at], Keyword.GUARD):
            return at
    return FACE


@rule
def _offer(scratch: Scratch, action: int) -> None:
    scratch.options[scratch.option_count] = action
    scratch.option_count += 1


@rule
def list_actions(duel: Duel, seat: int, scratch: Scratch) -> None:
    side, enemy = duel.sides[seat], duel.sides[1 - seat]
    scratch.option_count = 0
    _offer(scratch, PASS)
    for at in range(side.hand_size):
        card = side.hand[at]
        if card.cost > side.mana:
            continue
        if card.kind == Kind.CREATURE:
            for lane in range(duel.lanes):
                if has_room(duel, side, lane):
                    _offer(scratch, action_of(at, lane))
            continue
        for aim in range(side.board_size if card.kind == Kind.GREEN else enemy.board_size):
            _offer(scratch, action_of(at, aim))
        if card.kind == Kind.BLUE:
            _offer(scratch, action_of(at, FACE))
    for at in range(side.board_size):
        card = side.board[at]
        if not card.is_ready:
            continue
        is_open = first_guard(enemy, card.lane) == FACE
        for aim in range(enemy.board_size):
            target = enemy.board[aim]
            if target.lane == card.lane and (is_open or has(target, Keyword.GUARD)):
                _offer(scratch, action_of(HAND_LIMIT + at, aim))
        if is_open:
            _offer(scratch, action_of(HAND_LIMIT + at, FACE))


@rule
def _change_health(side: Side, change: int) -> None:
    side.health += change
    while side.rune > 0 and side.health <= side.rune:
        side.rune -= RUNE_STEP
        side.pending_draws += 1


@rule
def _touch(creature: Card) -> None:
    """The referee stops showing what a creature did on being summoned."""
    creature.own_health = creature.enemy_health = creature.draws = 0


@rule
def _wound(creature: Card, damage: int) -> int:
    """The damage that got through."""
    if damage > 0 and has(creature, Keyword.WARD):
        creature.keywords -= Keyword.WARD
        return 0
    creature.defense -= damage
    return damage


@rule
def _bury(side: Side, place: int) -> None:
    if side.board[place].defense <= 0:
        side.board_size -= 1
        for at in range(place, side.board_size):
            side.board[at] = side.board[at + 1]


@rule
def _attack(side: Side, enemy: Side, place: int, aim: int) -> None:
    attacker = side.board[place]
    attacker.is_ready, attacker.has_attacked = False, True
    _touch(attacker)
    if aim == FACE:
        _change_health(enemy, -attacker.attack)
        side.health += attacker.attack * has(attacker, Keyword.DRAIN)
        return
    defender = enemy.board[aim]
    _touch(defender)
    dealt, taken = _wound(defender, attacker.attack), _wound(attacker, defender.attack)
    side.health += dealt * has(attacker, Keyword.DRAIN)
    if has(attacker, Keyword.BREAKTHROUGH) and defender.defense < 0:
        _change_health(enemy, defender.defense)
    if dealt and has(attacker, Keyword.LETHAL):
        defender.defense = 0
    if taken and has(defender, Keyword.LETHAL):
        attacker.defense = 0
    _bury(enemy, aim)
    _bury(side, place)


@rule
def _use(item: Card, side: Side, place: int) -> None:
    creature = side.board[place]
    _touch(creature)
    creature.attack = max(creature.attack + item.attack, 0)
    if item.kind == Kind.GREEN:
        creature.keywords |= item.keywords
        creature.defense += item.defense
        if has(creature, Keyword.CHARGE) and not creature.has_attacked:
            creature.is_ready = True
    else:
        creature.keywords &= ~item.keywords
        _wound(creature, -item.defense)
        _bury(side, place)


@rule
def _play(side: Side, enemy: Side, place: int, aim: int) -> None:
    card = side.hand[place]
    side.mana -= card.cost
    side.pending_draws += card.draws
    _change_health(side, card.own_health)
    _change_health(enemy, card.enemy_health)
    if card.kind == Kind.CREATURE:
        card.lane, card.is_ready = aim, has(card, Keyword.CHARGE)
        side.board[side.board_size] = card
        side.board_size += 1
    elif aim == FACE:
        _change_health(enemy, card.defense)
    else:
        _use(card, side if card.kind == Kind.GREEN else enemy, aim)
    side.hand_size -= 1
    for at in range(place, side.hand_size):
        side.hand[at] = side.hand[at + 1]


@rule
def act(duel: Duel, seat: int, action: int) -> None:
    """Any legal action but PASS."""
    source, aim = (action - 1) // AIMS, (action - 1) % AIMS
    if source < HAND_LIMIT:
        _play(duel.sides[seat], duel.sides[1 - seat], source, aim)
    else:
        _attack(duel.sides[seat], duel.sides[1 - seat], source - HAND_LIMIT, aim)
