"""The rules of Titans of Eden. A zone is a count of each card, and a deck is shuffled as it is drawn."""

from enum import IntEnum
from typing import Annotated

from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import Dice, reseed, roll
from draftbot.engine_kit.records import Record, Short
from draftbot.games.titans.rules.cards import AGES, CARDS, HAND_SIZE

# An action is a card, or this: the top of the deck for a play, and nothing for an awakening.
NO_CARD = CARDS
ACTIONS = CARDS + 1
TEMPLES = 3
WINNING_LEAD = 2
LAST_TURN = 1000


class Decision(IntEnum):
    PLAY = 0
    AWAKEN = 1


class Zone(Record):
    total: Short
    counts: Annotated[list[Short], CARDS]


class Player(Record):
    deck: Zone
    discard: Zone
    hand: Zone
    play: Zone
    energy: Short
    power: Short
    awakened: Short
    """In this age."""


class Game(Record):
    dice: Dice
    mover: Short
    decision: Short
    turn: Short
    half_points: Short
    age: Short
    temples: Annotated[list[Short], 2]
    denied: Annotated[list[Short], 2]
    """A card that the seat may not choose, or -1."""
    piles: Annotated[list[Short], CARDS]
    players: Annotated[list[Player], 2]
    shown: Annotated[list[Player], 2]
    """The players at the start of the age, which is what both decide from."""


class Table(Record):
    cost: Annotated[list[Short], CARDS]
    power: Annotated[list[Short], CARDS]
    energy: Annotated[list[Short], CARDS]
    starting: Annotated[list[Short], CARDS]
    pile: Annotated[list[Short], CARDS]


@rule
def _add(zone: Zone, card: int, copies: int) -> None:
    zone.counts[card] += copies
    zone.total += copies


@rule
def _take_top(game: Game, deck: Zone) -> int:
    depth, card = roll(game.dice, deck.total), 0
    while depth >= deck.counts[card]:
        depth -= deck.counts[card]
        card += 1
    _add(deck, card, -1)
    return card


@rule
def _shuffle_in(player: Player, zone: Zone) -> None:
    for card in range(CARDS):
        player.deck.counts[card] += zone.counts[card]
        zone.counts[card] = 0
    player.deck.total += zone.total
    zone.total = 0


@rule
def _draw(game: Game, player: Player, cards: int) -> None:
    for _ in range(cards):
        _add(player.hand, _take_top(game, player.deck), 1)


@rule
def _begin_age(game: Game, age: int) -> None:
    game.age, game.mover, game.decision = age, 0, Decision.PLAY
    for seat in range(2):
        game.players[seat].awakened = NO_CARD
        game.shown[seat] = game.players[seat]


@rule
def _begin_turn(game: Game) -> None:
    game.turn += 1
    for seat in range(2):
        player = game.players[seat]
        _shuffle_in(player, player.discard)
        _shuffle_in(player, player.hand)
        _shuffle_in(player, player.play)
        player.energy = player.power = 0
        _draw(game, player, HAND_SIZE)
    _begin_age(game, 0)


@rule
def set_up(game: Game, table: Table, seed: int) -> None:
    reseed(game.dice, seed, 0)
    for seat in range(2):
        game.temples[seat], game.denied[seat] = TEMPLES, -1
        for card in range(CARDS):
            game.piles[card] = table.pile[card]
            _add(game.players[seat].deck, card, table.starting[card])
    _begin_turn(game)


@rule
def is_legal(game: Game, table: Table, action: int) -> bool:
    player = game.players[game.mover]
    if action == NO_CARD:
        return game.decision == Decision.AWAKEN or player.deck.total > 0
    if action == game.denied[game.mover]:
        return False
    if game.decision == Decision.PLAY:
        return player.hand.counts[action] > 0
    return game.piles[action] > 0 and table.cost[action] <= player.energy


@rule
def random_action(game: Game, table: Table) -> int:
    action = roll(game.dice, ACTIONS)
    while not is_legal(game, table, action):
        action = roll(game.dice, ACTIONS)
    return action


@rule
def _battle(game: Game) -> None:
    lead = game.players[0].power - game.players[1].power
    if abs(lead) >= WINNING_LEAD:
        winner = 0 if lead > 0 else 1
        game.temples[1 - winner] -= 1
        game.temples[winner] += game.temples[winner] == 1
        if game.temples[1 - winner] == 0:
            game.mover, game.half_points = OVER, 2 - 2 * winner
            return
    if game.turn == LAST_TURN:
        game.mover, game.half_points = OVER, 1
    else:
        _begin_turn(game)


@rule
def advance(game: Game, table: Table, action: int) -> None:
    player = game.players[game.mover]
    if game.decision == Decision.PLAY:
        card = _take_top(game, player.deck) if action == NO_CARD else action
        if action != NO_CARD:
            _add(player.hand, card, -1)
        _add(player.play, card, 1)
        player.energy += table.energy[card]
        player.power += table.power[card]
        game.decision = Decision.AWAKEN
        return
    player.awakened = action
    if action != NO_CARD:
        game.piles[action] -= 1
        _add(player.discard, action, 1)
    if game.mover == 0:
        game.mover, game.decision = 1, Decision.PLAY
    elif game.age + 1 < AGES:
        _begin_age(game, game.age + 1)
    else:
        _battle(game)


@rule
def resample(game: Game, table: Table, seat: int, seed: int) -> None:
    """Deal the enemy's hand again, and have it take this age's hidden choices again at random."""
    reseed(game.dice, seed, 1)
    mover, decision, enemy = game.mover, game.decision, game.shown[1 - seat]
    held, awakened = enemy.hand.total, game.players[1 - seat].awakened
    has_played = game.players[1 - seat].play.total > enemy.play.total
    _shuffle_in(enemy, enemy.hand)
    _draw(game, enemy, held)
    game.players[1 - seat] = enemy
    if has_played:
        game.mover, game.decision = 1 - seat, Decision.PLAY
        advance(game, table, random_action(game, table))
    if seat == mover == 1:
        # The piles tell whether the last of a card was taken, so that much stays as it is.
        was_last = awakened != NO_CARD and game.piles[awakened] == 0
        if awakened != NO_CARD:
            game.piles[awakened] += 1
        while not was_last:
            awakened = random_action(game, table)
            if awakened == NO_CARD or game.piles[awakened] > 1:
                break
        advance(game, table, awakened)
    game.mover, game.decision = mover, decision
