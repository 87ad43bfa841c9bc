"""The draft, the turns of the duel, and dealing afresh what a seat cannot see."""

from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.games.locm.rules.cards import HAND_LIMIT, OFFERED, PICKS
from draftbot.games.locm.rules.duel import RUNE_STEP, act, list_actions
from draftbot.games.locm.rules.state import PASS, POOL, Decision, Deck, Game, Rules, Scratch, Table

STARTING_HEALTH = 30
MOST_MANA = 12
LAST_TURN_WITH_DRAWS = 50
_FIRST_HAND = 4


@rule
def _add_to_pool(scratch: Scratch, size: int, number: int) -> int:
    if scratch.in_pool[number]:
        return size
    scratch.in_pool[number], scratch.pool[size] = True, number
    return size + 1


@rule
def deal_offers(game: Game, table: Table, scratch: Scratch, first_round: int) -> None:
    """From a pool that holds the cards of all earlier rounds."""
    size = 0
    for at in range(OFFERED * first_round):
        size = _add_to_pool(scratch, size, game.offers[at])
    while size < min(POOL, table.card_count):
        size = _add_to_pool(scratch, size, 1 + roll(game.dice, table.card_count))
    for at in range(size):
        scratch.in_pool[scratch.pool[at]] = False
    for at in range(OFFERED * first_round, OFFERED * PICKS):
        place = at % OFFERED
        other = place + roll(game.dice, size - place)
        scratch.pool[place], scratch.pool[other] = scratch.pool[other], scratch.pool[place]
        game.offers[at] = scratch.pool[place]


@rule
def _shuffle(game: Game, deck: Deck, rounds: int) -> None:
    """Make the deck of the rounds in this bit set, in an order that owes nothing to the last."""
    deck.left = 0
    for pick in range(PICKS):
        if rounds >> pick & 1:
            place = roll(game.dice, deck.left + 1)
            deck.order[deck.left] = deck.order[place]
            deck.order[place] = pick
            deck.left += 1


@rule
def _draw(game: Game, table: Table, seat: int) -> None:
    side, deck = game.duel.sides[seat], game.decks[seat]
    deck.left -= 1
    side.hand[side.hand_size] = table.cards[deck.picks[deck.order[deck.left]]]
    card = side.hand[side.hand_size]
    card.pick, card.instance = deck.order[deck.left], 2 * (PICKS - 1 - deck.left) + seat + 1
    side.hand_size += 1


@rule
def _check_winner(game: Game) -> None:
    seat = game.mover
    if game.duel.sides[1 - seat].health <= 0:
        game.mover, game.half_points = OVER, 2 * (1 - seat)
    elif game.duel.sides[seat].health <= 0:
        game.mover, game.half_points = OVER, 2 * seat


@rule
def _begin_turn(game: Game, table: Table, seat: int) -> None:
    side = game.duel.sides[seat]
    game.mover = seat
    game.turn += 1
    if side.turns and not side.mana:
        side.bonus_mana = 0
    side.turns += 1
    side.base_mana = min(side.base_mana + 1, MOST_MANA)
    side.mana = side.base_mana + side.bonus_mana
    for at in range(side.board_size):
        side.board[at].is_ready, side.board[at].has_attacked = True, False
    for _ in range(side.pending_draws):
        if not game.decks[seat].left or side.turns > LAST_TURN_WITH_DRAWS:
            side.health, side.rune = side.rune, max(side.rune - RUNE_STEP, 0)
        elif side.hand_size < HAND_LIMIT:
            _draw(game, table, seat)
    side.last_draws, side.pending_draws = side.pending_draws, 1


@rule
def set_up(game: Game, seed: int, rules: int) -> None:
    reseed(game.dice, seed, 0)
    game.duel.lanes = 2 if rules == Rules.TWO_LANES else 1
    game.duel.sides[1].bonus_mana = rules == Rules.TWO_LANES
    for seat in range(2):
        side = game.duel.sides[seat]
        side.health, side.rune, side.pending_draws = STARTING_HEALTH, STARTING_HEALTH - RUNE_STEP, 1


@rule
def begin_duel(game: Game, table: Table, shuffles: bool) -> None:
    game.decision, game.pick = Decision.DUEL, PICKS
    for seat in range(2):
        deck = game.decks[seat]
        deck.left = PICKS
        for depth in range(PICKS):
            deck.order[PICKS - 1 - depth] = depth
        if shuffles:
            _shuffle(game, deck, (1 << PICKS) - 1)
        for _ in range(_FIRST_HAND + seat):
            _draw(game, table, seat)
    _begin_turn(game, table, 0)


@rule
def list_options(game: Game, scratch: Scratch) -> None:
    if game.decision == Decision.DUEL:
        list_actions(game.duel, game.mover, scratch)
        return
    scratch.option_count = OFFERED
    for at in range(OFFERED):
        scratch.options[at] = at


@rule
def random_action(game: Game, scratch: Scratch) -> int:
    list_options(game, scratch)
    return scratch.options[roll(game.dice, scratch.option_count)]


@rule
def advance(game: Game, table: Table, action: int) -> None:
    seat = game.mover
    if game.decision == Decision.PICK:
        game.decks[seat].picks[game.pick] = game.offers[OFFERED * game.pick + action]
        game.mover = 1 - seat
        game.pick += seat
        if game.pick == PICKS:
            begin_duel(game, table, True)
        return
    if action == PASS:
        _begin_turn(game, table, 1 - seat)
    else:
        act(game.duel, seat, action)
    _check_winner(game)


@rule
def _rounds_in(deck: Deck) -> int:
    rounds = 0
    for at in range(deck.left):
        rounds |= 1 << deck.order[at]
    return rounds


@rule
def resample(game: Game, table: Table, scratch: Scratch, seat: int, seed: int) -> None:
    """Each card that the enemy has not shown becomes any of the three offered in its round."""
    reseed(game.dice, seed, 1)
    enemy, deck = game.duel.sides[1 - seat], game.decks[1 - seat]
    hidden, held = _rounds_in(deck), enemy.hand_size
    for at in range(held):
        hidden |= 1 << enemy.hand[at].pick
    if game.decision == Decision.PICK:
        deal_offers(game, table, scratch, game.pick + 1)
        hidden = (1 << game.pick + seat * game.mover) - 1
    for pick in range(PICKS):
        if hidden >> pick & 1 and game.was_drafted:
            deck.picks[pick] = game.offers[OFFERED * pick + roll(game.dice, OFFERED)]
        elif hidden >> pick & 1:
            deck.picks[pick] = 1 + roll(game.dice, table.card_count)
    if game.decision == Decision.DUEL:
        _shuffle(game, game.decks[seat], _rounds_in(game.decks[seat]))
        _shuffle(game, deck, hidden)
        enemy.hand_size = 0
        for _ in range(held):
            _draw(game, table, 1 - seat)
