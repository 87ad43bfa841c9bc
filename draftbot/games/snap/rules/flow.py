"""The six rounds of a game, and dealing afresh what a seat cannot see."""

from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.games.snap.rules import zones
from draftbot.games.snap.rules.effects import reveal, settle, trigger
from draftbot.games.snap.rules.ongoing import leader, score
from draftbot.games.snap.rules.planning import forget_plan, plan_at_random
from draftbot.games.snap.rules.state import (
    DECK_SIZE,
    HAND_LIMIT,
    NONE,
    PLACES,
    ROUNDS,
    Card,
    Game,
    Happening,
    Scratch,
    Table,
    Zone,
)
from draftbot.games.snap.rules.vocabulary import When

_FIRST_HAND = 3


@rule
def _deal_locations(game: Game, table: Table, first: int) -> None:
    for place in range(first, PLACES):
        is_new = False
        while not is_new:
            game.locations[place] = table.first_location + roll(game.dice, table.location_count)
            is_new = True
            for earlier in range(place):
                is_new = is_new and game.locations[earlier] != game.locations[place]


@rule
def add_to_deck(game: Game, table: Table, seat: int, face: int) -> None:
    """At a random depth."""
    number, player = zones.new_card(game, table, face), game.players[seat]
    game.cards[number].zone, game.cards[number].seat = Zone.DECK, seat
    depth = roll(game.dice, player.deck_size + 1)
    player.deck[player.deck_size] = player.deck[depth]
    player.deck[depth] = number
    player.deck_size += 1


@rule
def _untaken_face(game: Game, table: Table, scratch: Scratch) -> int:
    face = roll(game.dice, table.deck_cards)
    while scratch.taken[face]:
        face = roll(game.dice, table.deck_cards)
    scratch.taken[face] = True
    return face


@rule
def _release_faces(game: Game, scratch: Scratch, seat: int) -> None:
    for number in range(seat * DECK_SIZE, (seat + 1) * DECK_SIZE):
        scratch.taken[game.cards[number].face] = False


@rule
def deal_random_deck(game: Game, table: Table, scratch: Scratch, seat: int) -> None:
    for _ in range(DECK_SIZE):
        add_to_deck(game, table, seat, _untaken_face(game, table, scratch))
    _release_faces(game, scratch, seat)


@rule
def _begin_round(game: Game, table: Table, scratch: Scratch) -> None:
    game.round_number += 1
    if game.round_number <= PLACES:
        trigger(game, table, scratch, 1 << When.REVEAL, NONE, game.priority, game.round_number - 1)
        settle(game, table, scratch)
    for seat in range(2):
        zones.draw(game, table, seat)
        forget_plan(game, seat)
        for place in range(PLACES):
            game.players[seat].sides[place].was_played_at = False
    score(game, table, scratch)


@rule
def begin(game: Game, table: Table, scratch: Scratch, has_locations: bool) -> None:
    """Once the decks are dealt."""
    _deal_locations(game, table, 0)
    if not has_locations:
        for place in range(PLACES):
            game.locations[place] = NONE
    for card in range(2 * _FIRST_HAND):
        zones.draw(game, table, card % 2)
    game.priority, game.turn = roll(game.dice, 2), 1
    _begin_round(game, table, scratch)


@rule
def _carry_out_plans(game: Game, table: Table, scratch: Scratch) -> None:
    game.invited = 0
    for away in range(2):
        seat = game.priority ^ away
        player = game.players[seat]
        for at in range(player.step_count):
            step = player.steps[at]
            if step.action > PLACES * HAND_LIMIT:
                zones.move(game, table, scratch, step.card, step.place)
            else:
                zones.put(game, table, step.card, seat, step.place)
                game.cards[step.card].zone = Zone.FACE_DOWN
                player.sides[step.place].was_played_at = True
    settle(game, table, scratch)
    for away in range(2):
        player = game.players[game.priority ^ away]
        for at in range(player.step_count):
            if game.cards[player.steps[at].card].zone == Zone.FACE_DOWN:
                reveal(game, table, scratch, player.steps[at].card)
    zones.announce(scratch, Happening.END_OF_TURN, NONE, game.priority, NONE, NONE)
    settle(game, table, scratch)


@rule
def finish_plan(game: Game, table: Table, scratch: Scratch) -> None:
    game.mover = 1 - game.mover
    if game.mover == 1:
        game.turn += 1
        return
    _carry_out_plans(game, table, scratch)
    score(game, table, scratch)
    ahead = leader(game)
    if game.round_number == ROUNDS:
        game.mover, game.half_points = OVER, 1 if ahead == NONE else 2 - 2 * ahead
        return
    game.priority = roll(game.dice, 2) if ahead == NONE else ahead
    game.turn += 1
    _begin_round(game, table, scratch)


@rule
def _reprint(card: Card, table: Table, face: int) -> None:
    """It keeps what was done to it while hidden."""
    if face != card.face:
        zones.print_face(card, table, face)
        if card.is_swapped:
            card.is_swapped = False
            zones.swap_cost_and_power(card)


@rule
def _is_hidden(card: Card, seat: int) -> bool:
    return not card.is_public and (card.zone == Zone.DECK or card.seat != seat)


@rule
def _redeal_cards(game: Game, table: Table, scratch: Scratch, seat: int) -> None:
    """The seat knows its own deck list, and of the enemy's only the cards that have shown."""
    scratch.chosen_count = 0
    for number in range(seat * DECK_SIZE, (seat + 1) * DECK_SIZE):
        if _is_hidden(game.cards[number], seat):
            scratch.chosen[scratch.chosen_count] = number
            scratch.chosen_count += 1
    for at in range(scratch.chosen_count):
        card = game.cards[scratch.chosen[at]]
        other = game.cards[scratch.chosen[at + roll(game.dice, scratch.chosen_count - at)]]
        face = card.face
        _reprint(card, table, other.face)
        _reprint(other, table, face)
    enemy = range((1 - seat) * DECK_SIZE, (2 - seat) * DECK_SIZE)
    for number in enemy:
        scratch.taken[game.cards[number].face] = not _is_hidden(game.cards[number], seat)
    for number in enemy:
        if _is_hidden(game.cards[number], seat):
            _reprint(game.cards[number], table, _untaken_face(game, table, scratch))
    _release_faces(game, scratch, 1 - seat)
    for number in range(2 * DECK_SIZE, game.card_count):
        if _is_hidden(game.cards[number], seat):
            _reprint(game.cards[number], table, roll(game.dice, table.deck_cards))


@rule
def resample(
    game: Game, table: Table, scratch: Scratch, seat: int, seed: int, sees_all: bool
) -> None:
    """Even a seat that sees all cannot see the enemy's plan."""
    reseed(game.dice, seed, 1)
    if not sees_all:
        _redeal_cards(game, table, scratch, seat)
        if game.locations[0] != NONE:
            _deal_locations(game, table, game.round_number)
    forget_plan(game, 1 - seat)
    if seat == game.mover == 1:
        plan_at_random(game, table, scratch, 0)
