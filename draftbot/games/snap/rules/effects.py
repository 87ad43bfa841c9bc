"""Abilities that happen once: on a reveal, or in answer to an event."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import roll
from draftbot.games.snap.rules import zones
from draftbot.games.snap.rules.ongoing import score, survey
from draftbot.games.snap.rules.reading import choose, holds, places_meant, says, speak_for
from draftbot.games.snap.rules.state import (
    EVERYWHERE,
    MOST_WATCHES,
    NONE,
    PLACES,
    Ability,
    Event,
    Game,
    Happening,
    Scratch,
    Table,
    Zone,
)
from draftbot.games.snap.rules.vocabulary import Do, When, Which
from draftbot.games.snap.rules.zones import IN_HAND, announce, has_room, listens, put, take_out

_DELAYED = 1 << When.NEXT_FRIEND_REVEALED | 1 << When.END_OF_NEXT_TURN
_ON_MOVES = 1 << When.MOVED_HERE
_ON_ENDS = 1 << When.END_OF_TURN


@rule
def _created(game: Game, table: Table, ability: Ability, original: int) -> int:
    face = ability.face if original == NONE else game.cards[original].face
    is_random = face == NONE
    must_cost = is_random and ability.cost != NONE
    while face == NONE or (must_cost and table.faces[face].cost != ability.cost):
        face = roll(game.dice, table.deck_cards)
    number = zones.new_card(game, table, face)
    card = game.cards[number]
    card.is_public = not is_random
    if original != NONE:
        game.cards[number] = game.cards[original]
        card.zone, card.has_moved = Zone.GONE, False
        card.is_public = card.is_public or game.cards[original].zone == Zone.FACE_DOWN
        card.cost = card.cost if ability.cost == NONE else ability.cost
    return number


@rule
def _send(game: Game, table: Table, scratch: Scratch, ability: Ability, number: int) -> None:
    """Put the card in the first place meant that has room, or a new card in each such place."""
    for away in range(2):
        seat = scratch.seat ^ away
        places = places_meant(game, scratch, ability.to, seat, scratch.here)
        for place in range(IN_HAND + 1):
            if not (places >> place & 1 and has_room(game, seat, place)):
                continue
            if ability.do == Do.PUT:
                put(game, table, number, seat, place)
                return
            if zones.can_create(game):
                put(game, table, _created(game, table, ability, number), seat, place)


@rule
def _affect(
    game: Game, table: Table, scratch: Scratch, ability: Ability, number: int, amount: int
) -> None:
    card, do, source = game.cards[number], ability.do, scratch.source
    is_in_play = card.zone == Zone.FACE_UP
    if do == Do.ADD_POWER or do == Do.DOUBLE_POWER:
        zones.change_power(card, amount if do == Do.ADD_POWER else zones.lasting_power(card))
    elif do == Do.SWAP_COST_AND_POWER:
        zones.swap_cost_and_power(card)
    elif do == Do.DISCARD:
        zones.discard(game, scratch, number)
    elif do == Do.COPY or do == Do.PUT:
        is_random = says(ability.cards, Which.RANDOM)
        for _ in range(1 if is_random or do == Do.PUT else ability.count):
            _send(game, table, scratch, ability, number)
    elif do == Do.MOVE and is_in_play:
        places = places_meant(game, scratch, ability.to, scratch.seat, card.place)
        for place in range(PLACES):
            if places >> place & 1 and has_room(game, card.seat, place):
                zones.move(game, table, scratch, number, place)
                break
    elif do == Do.DESTROY and is_in_play:
        if not game.players[card.seat].sides[card.place].is_protected:
            take_out(game, number)
            announce(scratch, Happening.DESTROYED, number, card.seat, card.place, NONE)
    elif do == Do.MERGE and source != NONE and game.cards[source].zone == Zone.FACE_UP:
        zones.change_power(card, zones.lasting_power(game.cards[source]))
        take_out(game, source)
        scratch.revealed = number


@rule
def _resolve(
    game: Game, table: Table, scratch: Scratch, ability: Ability, source: int, seat: int, here: int
) -> None:
    if ability.do == Do.DESTROY or says(ability.cards, Which.STRONGEST):
        score(game, table, scratch)
    speak_for(scratch, source, seat, here)
    if not holds(game, scratch, ability):
        return
    if ability.do == Do.INVITE:
        game.invited |= places_meant(game, scratch, ability.to, seat, here) & EVERYWHERE
    elif ability.do == Do.CREATE:
        for _ in range(ability.count):
            _send(game, table, scratch, ability, NONE)
    else:
        amount = ability.amount
        if ability.per:
            choose(game, table, scratch, ability.per, 1)
            amount *= scratch.chosen_count
        choose(game, table, scratch, ability.cards, ability.count)
        for at in range(scratch.chosen_count):
            _affect(game, table, scratch, ability, scratch.chosen[at], amount)


@rule
def trigger(
    game: Game, table: Table, scratch: Scratch, whens: int, source: int, seat: int, here: int
) -> None:
    """Resolve those abilities of a card, or with NONE of the location here, that wait for these."""
    number = game.locations[here] if source == NONE else game.cards[source].face
    if number == NONE or not table.faces[number].whens & whens:
        return
    for at in range(table.faces[number].ability_count):
        ability = table.faces[number].abilities[at]
        if whens >> ability.when & 1:
            _resolve(game, table, scratch, ability, source, seat, here)


@rule
def _whens_met(event: Event, is_friend: bool, is_here: bool) -> int:
    """For a bystander."""
    if event.happening == Happening.REVEALED:
        whens = is_here << When.REVEALED_HERE | is_friend << When.FRIEND_REVEALED
        return whens | (is_friend and is_here) << When.FRIEND_REVEALED_HERE
    if event.happening == Happening.MOVED:
        return _ON_MOVES if is_here else 0
    return _ON_ENDS * (event.happening == Happening.END_OF_TURN)


@rule
def _wake_watches(game: Game, table: Table, scratch: Scratch) -> None:
    event, kept = scratch.event, 0
    for at in range(game.watch_count):
        watch = game.watches[at]
        ability = table.faces[game.cards[watch.card].face].abilities[watch.ability]
        if ability.when == When.END_OF_NEXT_TURN:
            is_due = event.happening == Happening.END_OF_TURN and watch.due == game.round_number
        else:
            is_friend = event.seat == watch.seat and event.card != watch.card
            is_due = event.happening == Happening.REVEALED and is_friend
        if is_due:
            _resolve(game, table, scratch, ability, watch.card, watch.seat, watch.place)
        else:
            game.watches[kept] = watch
            kept += 1
    game.watch_count = kept


@rule
def _answer(game: Game, table: Table, scratch: Scratch) -> None:
    """Cards first, then delayed abilities, then locations from left to right."""
    event, whens, cards = scratch.event, 0, game.card_count
    if event.happening == Happening.MOVED:
        whens = 1 << When.SELF_MOVED
    elif event.happening == Happening.DESTROYED:
        whens = 1 << When.SELF_DESTROYED
    elif event.happening == Happening.DISCARDED:
        whens = 1 << When.SELF_DISCARDED
    if whens:
        trigger(game, table, scratch, whens, event.card, event.seat, event.place)
    if game.listening & _whens_met(event, True, True):
        for number in range(cards):
            card = game.cards[number]
            if card.zone == Zone.FACE_UP and table.faces[card.face].whens >= _ON_MOVES:
                is_friend = card.seat == event.seat and number != event.card
                whens = _whens_met(event, is_friend, card.place == event.place)
                trigger(game, table, scratch, whens, number, card.seat, card.place)
    _wake_watches(game, table, scratch)
    for place in range(min(game.round_number, PLACES)):
        whens = _whens_met(event, False, place == event.place)
        trigger(game, table, scratch, whens, NONE, event.seat, place)


@rule
def settle(game: Game, table: Table, scratch: Scratch) -> None:
    """Answer the queued events, and those that they cause, first in, first out."""
    answered = 0
    while answered < scratch.event_count:
        scratch.event = scratch.events[answered]
        _answer(game, table, scratch)
        answered += 1
    scratch.event_count = 0
    scratch.event.card = scratch.event.origin = NONE


@rule
def reveal(game: Game, table: Table, scratch: Scratch, number: int) -> None:
    card = game.cards[number]
    face, seat, place = table.faces[card.face], card.seat, card.place
    card.zone, scratch.revealed = Zone.FACE_UP, number
    if listens(face, When.REVEAL):
        survey(game, table, scratch)
        for _ in range(1 << game.players[seat].sides[place].reveal_doublings):
            if card.zone == Zone.FACE_UP:
                trigger(game, table, scratch, 1 << When.REVEAL, number, card.seat, card.place)
    for at in range(face.ability_count):
        if _DELAYED >> face.abilities[at].when & 1 and game.watch_count < MOST_WATCHES:
            watch = game.watches[game.watch_count]
            watch.card, watch.ability, watch.due = number, at, game.round_number + 1
            watch.seat, watch.place = seat, place
            game.watch_count += 1
    announce(scratch, Happening.REVEALED, scratch.revealed, seat, place, NONE)
    settle(game, table, scratch)
