"""A seat's secret plan for the round: its moves, then its plays. Nothing happens until both plan."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import roll
from draftbot.games.snap.rules.reading import any_place, bits_in, holds, speak_for
from draftbot.games.snap.rules.state import (
    EVERYWHERE,
    HAND_LIMIT,
    PLACES,
    SLOTS,
    Game,
    Player,
    Scratch,
    Table,
)
from draftbot.games.snap.rules.vocabulary import Do, When
from draftbot.games.snap.rules.zones import listens

SOURCES = HAND_LIMIT + PLACES * SLOTS
_PLAYS = (1 << HAND_LIMIT) - 1


@rule
def room_at(player: Player, place: int) -> int:
    return SLOTS - player.sides[place].count - player.sides[place].planned


@rule
def card_at(player: Player, source: int) -> int:
    if source < HAND_LIMIT:
        return player.hand[source]
    return player.sides[(source - HAND_LIMIT) // SLOTS].cards[(source - HAND_LIMIT) % SLOTS]


@rule
def _places_where(game: Game, table: Table, scratch: Scratch, number: int, do: int) -> int:
    card, places = game.cards[number], 0
    face = table.faces[card.face]
    if not listens(face, When.PLANNING):
        return 0
    for at in range(face.ability_count):
        if face.abilities[at].do == do:
            for place in range(PLACES):
                speak_for(scratch, number, card.seat, place)
                places |= holds(game, scratch, face.abilities[at]) << place
    return places


@rule
def destinations(game: Game, table: Table, scratch: Scratch, seat: int, source: int) -> int:
    """A bit for each location that the plan may yet send this card to."""
    player, places = game.players[seat], 0
    if player.planned_sources >> source & 1:
        return 0
    is_play = source < HAND_LIMIT
    if is_play:
        if source >= player.hand_size or game.cards[player.hand[source]].cost > player.energy:
            return 0
        places = EVERYWHERE - _places_where(
            game, table, scratch, player.hand[source], Do.UNPLAYABLE
        )
    else:
        origin, slot = (source - HAND_LIMIT) // SLOTS, (source - HAND_LIMIT) % SLOTS
        if slot >= player.sides[origin].count or player.planned_sources & _PLAYS:
            return 0
        places = _places_where(game, table, scratch, card_at(player, source), Do.MOVABLE)
        places = (places | game.invited) & ~(1 << origin)
    for place in range(PLACES):
        if room_at(player, place) <= 0 or (is_play and player.sides[place].is_blocked):
            places &= ~(1 << place)
    return places


@rule
def add_step(game: Game, seat: int, source: int, place: int) -> None:
    player = game.players[seat]
    step = player.steps[player.step_count]
    step.card, step.place, step.action = card_at(player, source), place, 1 + PLACES * source + place
    player.step_count += 1
    player.planned_sources |= 1 << source
    player.sides[place].planned += 1
    if source < HAND_LIMIT:
        player.energy -= game.cards[step.card].cost
    else:
        player.sides[game.cards[step.card].place].planned -= 1


@rule
def forget_plan(game: Game, seat: int) -> None:
    player = game.players[seat]
    player.energy, player.step_count, player.planned_sources = game.round_number, 0, 0
    for place in range(PLACES):
        player.sides[place].planned = 0


@rule
def _fits(game: Game, player: Player, scratch: Scratch, subset: int) -> bool:
    """Whether the cards are affordable and, by Hall's theorem, can all be given a slot."""
    cost = count = 0
    for at in range(player.hand_size):
        if subset >> at & 1:
            cost += game.cards[player.hand[at]].cost
            count += 1
    if cost > player.energy:
        return False
    if count <= 1:
        return True
    for places in range(1, EVERYWHERE + 1):
        room = 0
        for place in range(PLACES):
            room += room_at(player, place) * (places >> place & 1)
        if room < count:
            for at in range(player.hand_size):
                room -= subset >> at & 1 and not scratch.allowed[at] & ~places
        if room < 0:
            return False
    return True


@rule
def _place_at_random(game: Game, player: Player, scratch: Scratch, subset: int) -> bool:
    """False if the throw overfills a location."""
    for at in range(player.hand_size):
        if subset >> at & 1:
            place = scratch.places[at] = any_place(game, scratch.allowed[at])
            room = room_at(player, place)
            for earlier in range(at):
                room -= subset >> earlier & 1 and scratch.places[earlier] == place
            if room <= 0:
                return False
    return True


@rule
def plan_at_random(game: Game, table: Table, scratch: Scratch, seat: int) -> None:
    """Finish the plan: any move, any set of cards that fits, any placing, each as likely."""
    player, playable = game.players[seat], 0
    may_move = game.invited or game.listening >> When.PLANNING & 1
    if may_move:
        for source in range(HAND_LIMIT, SOURCES):
            places = destinations(game, table, scratch, seat, source)
            if places and roll(game.dice, bits_in(places) + 1):
                add_step(game, seat, source, any_place(game, places))
    for at in range(player.hand_size):
        scratch.allowed[at] = destinations(game, table, scratch, seat, at)
        playable |= (scratch.allowed[at] != 0) << at
    # Drawing again until a draw is legal leaves all legal ones equally likely.
    subset = roll(game.dice, _PLAYS + 1) & playable
    while not _fits(game, player, scratch, subset):
        subset = roll(game.dice, _PLAYS + 1) & playable
    while not _place_at_random(game, player, scratch, subset):
        pass
    for at in range(player.hand_size):
        if subset >> at & 1:
            add_step(game, seat, at, scratch.places[at])
