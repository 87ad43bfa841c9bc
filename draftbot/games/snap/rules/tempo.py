"""A quick plan that spends its energy on the most power, where the race is closest.

It lives beside the rules so that one compiled engine serves both kinds of playout.
"""

from draftbot.engine_kit.jit import rule
from draftbot.games.snap.rules.planning import add_step, destinations, room_at
from draftbot.games.snap.rules.state import (
    HAND_LIMIT,
    NONE,
    PLACES,
    ROUNDS,
    SLOTS,
    Card,
    Face,
    Game,
    Scratch,
    Table,
)
from draftbot.games.snap.rules.vocabulary import Do, To, When, Which
from draftbot.games.snap.rules.zones import lasting_power


@rule
def punch(card: Card, face: Face) -> float:
    """Its power, and a guess at what its abilities add."""
    power = float(lasting_power(card))
    for at in range(face.ability_count):
        ability = face.abilities[at]
        if ability.do == Do.PUT and ability.cards == Which.SELF and ability.to & To.ENEMY:
            return -power
        if ability.when <= When.ONGOING and ability.do != Do.DISCARD:
            power += 0.6 * face.cost
    return max(power, 0.5 * face.cost)


@rule
def location_bonus(game: Game, table: Table, place: int) -> float:
    """What a card gains or loses by standing there."""
    if place >= game.round_number or game.locations[place] == NONE:
        return 0.0
    face, bonus = table.faces[game.locations[place]], 0.0
    for at in range(face.ability_count):
        ability = face.abilities[at]
        if ability.do == Do.DESTROY and (
            not ability.condition or ability.turn >= game.round_number
        ):
            return -99.0
        if ability.do == Do.ADD_POWER:
            rounds = ROUNDS + 1 - game.round_number if ability.when == When.END_OF_TURN else 1
            bonus += ability.amount * rounds
    return bonus


@rule
def _chance(game: Game, gap: float) -> float:
    """Of leading a location in the end, from -1 to 1."""
    return gap / (abs(gap) + 4 + 2 * (ROUNDS - game.round_number))


@rule
def _gap(game: Game, table: Table, seat: int, place: int) -> float:
    player, enemy = game.players[seat], game.players[1 - seat].sides[place]
    # The enemy is about to play too.
    gap = player.sides[place].power - enemy.power - 0.5 * game.round_number * (enemy.count < SLOTS)
    for at in range(player.step_count):
        step, card = player.steps[at], game.cards[player.steps[at].card]
        if step.place == place:
            gap += punch(card, table.faces[card.face]) + location_bonus(game, table, place)
    return gap


@rule
def _strongest_set(game: Game, table: Table, scratch: Scratch, seat: int) -> int:
    player, playable, best, highest = game.players[seat], 0, 0, 0.0
    for at in range(player.hand_size):
        playable |= (destinations(game, table, scratch, seat, at) != 0) << at
    subset = playable
    while subset:
        cost, total = 0, 0.0
        for at in range(player.hand_size):
            if subset >> at & 1:
                card = game.cards[player.hand[at]]
                cost += card.cost
                # A slot is worth something too.
                total += punch(card, table.faces[card.face]) - 0.5
        if cost <= player.energy and total > highest:
            best, highest = subset, total
        subset = subset - 1 & playable
    return best


@rule
def plan_for_tempo(game: Game, table: Table, scratch: Scratch, seat: int) -> None:
    player, subset = game.players[seat], _strongest_set(game, table, scratch, seat)
    for source in range(HAND_LIMIT):
        if not subset >> source & 1:
            continue
        card, best, highest = game.cards[player.hand[source]], NONE, 0.0
        places = destinations(game, table, scratch, seat, source)
        for place in range(PLACES):
            if places >> place & 1:
                gap = _gap(game, table, seat, place)
                added = punch(card, table.faces[card.face]) + location_bonus(game, table, place)
                gain = (_chance(game, gap + added) - _chance(game, gap)) * (
                    4 + room_at(player, place)
                )
                if gain > highest:
                    best, highest = place, gain
        if best != NONE:
            add_step(game, seat, source, best)
