"""Making cards, and moving them between decks, hands and locations."""

from draftbot.engine_kit.jit import rule
from draftbot.games.snap.rules.state import (
    HAND_LIMIT,
    MOST_CARDS,
    MOST_EVENTS,
    NONE,
    SLOTS,
    Card,
    Face,
    Game,
    Happening,
    Scratch,
    Table,
    Zone,
)

IN_HAND = 3
"""Beside the three locations, the place that stands for a hand."""
_MOST_POWER = 10**8
_DEAREST = 6


@rule
def listens(face: Face, when: int) -> bool:
    return face.whens >> when & 1 != 0


@rule
def lasting_power(card: Card) -> int:
    return card.printed_power + card.gained - card.lost


@rule
def change_power(card: Card, amount: int) -> None:
    card.gained = min(card.gained + max(amount, 0), _MOST_POWER)
    card.lost = min(card.lost + max(-amount, 0), _MOST_POWER)


@rule
def swap_cost_and_power(card: Card) -> None:
    card.cost, card.printed_power = min(max(lasting_power(card), 0), _DEAREST), card.cost
    card.gained = card.lost = 0
    card.is_swapped = not card.is_swapped


@rule
def print_face(card: Card, table: Table, face: int) -> None:
    card.face, card.cost, card.printed_power = face, table.faces[face].cost, table.faces[face].power


@rule
def new_card(game: Game, table: Table, face: int) -> int:
    game.card_count += 1
    print_face(game.cards[game.card_count - 1], table, face)
    return game.card_count - 1


@rule
def can_create(game: Game) -> bool:
    return game.card_count < MOST_CARDS


@rule
def has_room(game: Game, seat: int, place: int) -> bool:
    player = game.players[seat]
    return player.hand_size < HAND_LIMIT if place == IN_HAND else player.sides[place].count < SLOTS


@rule
def announce(
    scratch: Scratch, happening: int, number: int, seat: int, place: int, origin: int
) -> None:
    """The queue's length ends any endless chain that a user's own cards set off."""
    if scratch.event_count < MOST_EVENTS:
        event = scratch.events[scratch.event_count]
        event.happening, event.card, event.seat = happening, number, seat
        event.place, event.origin = place, origin
        scratch.event_count += 1


@rule
def take_out(game: Game, number: int) -> None:
    card = game.cards[number]
    player, is_past = game.players[card.seat], False
    if card.zone == Zone.DECK:
        player.deck_size -= 1
        for at in range(player.deck_size):
            is_past = is_past or player.deck[at] == number
            player.deck[at] = player.deck[at + is_past]
    elif card.zone == Zone.HAND:
        player.hand_size -= 1
        for at in range(player.hand_size):
            is_past = is_past or player.hand[at] == number
            player.hand[at] = player.hand[at + is_past]
    elif card.zone == Zone.FACE_UP or card.zone == Zone.FACE_DOWN:
        side = player.sides[card.place]
        side.count -= 1
        for at in range(side.count):
            is_past = is_past or side.cards[at] == number
            side.cards[at] = side.cards[at + is_past]
    card.zone = Zone.GONE


@rule
def put(game: Game, table: Table, number: int, seat: int, place: int) -> None:
    """Into a hand or face up into play, which must have room."""
    take_out(game, number)
    card, player = game.cards[number], game.players[seat]
    card.seat = seat
    if place == IN_HAND:
        card.zone, player.hand[player.hand_size] = Zone.HAND, number
        player.hand_size += 1
        return
    side = player.sides[place]
    card.zone, card.place, card.is_public, side.cards[side.count] = (
        Zone.FACE_UP,
        place,
        True,
        number,
    )
    side.count += 1
    game.listening |= table.faces[card.face].whens


@rule
def draw(game: Game, table: Table, seat: int) -> None:
    player = game.players[seat]
    if player.deck_size and player.hand_size < HAND_LIMIT:
        player.deck_size -= 1
        game.cards[player.deck[player.deck_size]].zone = Zone.GONE
        put(game, table, player.deck[player.deck_size], seat, IN_HAND)


@rule
def move(game: Game, table: Table, scratch: Scratch, number: int, place: int) -> None:
    card = game.cards[number]
    if card.zone == Zone.FACE_UP and card.place != place and has_room(game, card.seat, place):
        announce(scratch, Happening.MOVED, number, card.seat, place, card.place)
        put(game, table, number, card.seat, place)
        card.has_moved = True


@rule
def discard(game: Game, scratch: Scratch, number: int) -> None:
    card = game.cards[number]
    if card.zone == Zone.HAND:
        take_out(game, number)
        card.zone, card.is_public = Zone.DISCARDED, True
        announce(scratch, Happening.DISCARDED, number, card.seat, scratch.here, NONE)
