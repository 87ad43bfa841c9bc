"""What an ability's words refer to, for the source that the scratch record names."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import roll
from draftbot.games.snap.rules.state import (
    EVERYWHERE,
    HAND_LIMIT,
    NONE,
    PLACES,
    SLOTS,
    Ability,
    Card,
    Game,
    Scratch,
    Table,
    Zone,
)
from draftbot.games.snap.rules.vocabulary import If, To, When, Which
from draftbot.games.snap.rules.zones import IN_HAND, has_room, listens


@rule
def says(words: int, word: int) -> bool:
    return words & word != 0


@rule
def speak_for(scratch: Scratch, source: int, seat: int, here: int) -> None:
    scratch.source, scratch.seat, scratch.here = source, seat, here


@rule
def holds(game: Game, scratch: Scratch, ability: Ability) -> bool:
    condition, side = ability.condition, game.players[scratch.seat].sides[scratch.here]
    if condition == If.ALWAYS:
        return True
    if condition == If.SIDE_FULL:
        return side.count == SLOTS
    if condition == If.AT_MIDDLE or condition == If.AT_RIGHT:
        return scratch.here == (1 if condition == If.AT_MIDDLE else 2)
    if condition == If.ENEMY_PLAYED_HERE:
        return game.players[1 - scratch.seat].sides[scratch.here].was_played_at != 0
    if condition == If.PLAYED_HERE or condition == If.NOT_PLAYED_HERE:
        return (side.was_played_at != 0) == (condition == If.PLAYED_HERE)
    if condition == If.NEVER_MOVED:
        return scratch.source == NONE or not game.cards[scratch.source].has_moved
    if condition == If.ON_TURN:
        return game.round_number == ability.turn
    return game.round_number > ability.turn


@rule
def _is_meant(is_own: bool, says_own: bool, says_enemy: bool) -> bool:
    return (says_own or not says_enemy) if is_own else says_enemy


@rule
def _consider(game: Game, table: Table, scratch: Scratch, words: int, number: int) -> None:
    card = game.cards[number]
    if number == NONE or (says(words, Which.OTHER) and number == scratch.source):
        return
    if says(words, Which.COST_1) and card.cost != 1:
        return
    if not says(words, Which.ONGOING) or listens(table.faces[card.face], When.ONGOING):
        scratch.chosen[scratch.chosen_count] = number
        scratch.chosen_count += 1


@rule
def _gather(game: Game, table: Table, scratch: Scratch, words: int, seat: int) -> None:
    player, is_local = game.players[seat], says(words, Which.HERE)
    if says(words, Which.HAND):
        for at in range(player.hand_size):
            _consider(game, table, scratch, words, player.hand[at])
    elif says(words, Which.DECK):
        for at in range(player.deck_size):
            _consider(game, table, scratch, words, player.deck[at])
    elif says(words, Which.DISCARDED):
        for number in range(game.card_count):
            if game.cards[number].zone == Zone.DISCARDED and game.cards[number].seat == seat:
                _consider(game, table, scratch, words, number)
    elif says(words, Which.JUST_PLAYED):
        for at in range(player.step_count):
            step = player.steps[at]
            if step.action <= PLACES * HAND_LIMIT and (step.place == scratch.here or not is_local):
                _consider(game, table, scratch, words, step.card)
    else:
        for place in range(PLACES):
            if is_local and place != scratch.here:
                continue
            side = player.sides[place]
            for at in range(side.count):
                if game.cards[side.cards[at]].zone == Zone.FACE_UP:
                    _consider(game, table, scratch, words, side.cards[at])


@rule
def _rank(card: Card, words: int) -> int:
    if says(words, Which.STRONGEST):
        return card.power
    return card.cost if says(words, Which.DEAREST) else -card.cost


@rule
def _keep_the_highest(game: Game, scratch: Scratch, words: int) -> None:
    kept, highest = 0, 0
    for at in range(scratch.chosen_count):
        rank = _rank(game.cards[scratch.chosen[at]], words)
        if not kept or rank > highest:
            kept, highest = 0, rank
        if rank == highest:
            scratch.chosen[kept] = scratch.chosen[at]
            kept += 1
    scratch.chosen_count = kept


@rule
def choose(game: Game, table: Table, scratch: Scratch, words: int, count: int) -> None:
    """Fill `scratch.chosen`. `count` is how many are taken at random."""
    scratch.chosen_count = 0
    if says(words, Which.SELF) or says(words, Which.THAT):
        number = scratch.source if says(words, Which.SELF) else scratch.event.card
        _consider(game, table, scratch, words, number)
        return
    for away in range(2):
        if _is_meant(away == 0, says(words, Which.OWN), says(words, Which.ENEMY)):
            _gather(game, table, scratch, words, scratch.seat ^ away)
    if says(words, Which.CHEAPEST) or says(words, Which.DEAREST) or says(words, Which.STRONGEST):
        _keep_the_highest(game, scratch, words)
    found = scratch.chosen_count
    if says(words, Which.LAST) and found:
        scratch.chosen[0], scratch.chosen_count = scratch.chosen[found - 1], 1
    elif says(words, Which.RANDOM):
        scratch.chosen_count = min(found, count)
        for at in range(scratch.chosen_count):
            other = at + roll(game.dice, found - at)
            scratch.chosen[at], scratch.chosen[other] = scratch.chosen[other], scratch.chosen[at]


@rule
def bits_in(bits: int) -> int:
    """Of a set of places."""
    return (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1) + (bits >> 3 & 1)


@rule
def any_place(game: Game, places: int) -> int:
    skipped = roll(game.dice, bits_in(places))
    for place in range(IN_HAND + 1):
        skipped -= places >> place & 1
        if skipped < 0:
            return place
    return NONE


@rule
def places_meant(game: Game, scratch: Scratch, words: int, seat: int, start: int) -> int:
    """A bit for each of this seat's places. Left and right are counted from `start`."""
    if not _is_meant(seat == scratch.seat, says(words, To.OWN), says(words, To.ENEMY)):
        return 0
    here, origin = 1 << scratch.here, scratch.event.origin
    places = here * says(words, To.HERE) | (EVERYWHERE - here) * says(words, To.ELSEWHERE)
    places |= (1 << start >> 1) * says(words, To.LEFT) | (2 << start) * says(words, To.RIGHT)
    places = places & EVERYWHERE | (1 << PLACES - 1) * says(words, To.RIGHTMOST)
    places |= (1 << IN_HAND) * says(words, To.HAND)
    if says(words, To.ORIGIN) and origin != NONE:
        places |= 1 << origin
    if not says(words, To.RANDOM):
        return places
    for place in range(IN_HAND + 1):
        if not has_room(game, seat, place):
            places &= ~(1 << place)
    return 1 << any_place(game, places) if places else 0
