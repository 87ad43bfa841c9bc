"""What Snap's value network is shown: each location's race, its own plan, and the cards in view."""

from typing import Annotated, Any

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.engine_kit.compiled import for_each
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.jit import entry, rule
from draftbot.engine_kit.records import Record, Records, Single, dtype_of, new_records
from draftbot.games.snap.rules.state import HAND_LIMIT, PLACES, ROUNDS, SLOTS, Card, Game, Table
from draftbot.games.snap.rules.tempo import location_bonus, punch
from draftbot.games.snap.rules.vocabulary import When
from draftbot.games.snap.rules.zones import lasting_power, listens
from draftbot.learning.environment import Layout


class Race(Record):
    """One location. The pairs are the seat's own side and the enemy's."""

    rounds_left: Single
    is_hidden: Single
    bonus: Single
    gap: Single
    lead: Single
    planned_power: Single
    room: Annotated[list[Single], 2]
    is_closed: Annotated[list[Single], 2]
    ongoing_cards: Annotated[list[Single], 2]
    waiting_cards: Annotated[list[Single], 2]


class Held(Record):
    is_there: Single
    cost: Single
    power: Single
    punch: Single
    is_affordable: Single
    has_reveal: Single
    has_ongoing: Single


class View(Record):
    rounds: Annotated[list[Single], ROUNDS]
    has_priority: Single
    has_planned: Single
    energy_left: Single
    enemy_hand: Single
    races: Annotated[list[Race], PLACES]
    hand: Annotated[list[Held], HAND_LIMIT]


LAYOUT = Layout(
    ROUNDS + 4, ((PLACES, dtype_of(Race).itemsize // 4), (HAND_LIMIT, dtype_of(Held).itemsize // 4))
)


@rule
def _scaled(power: float) -> float:
    return min(max(power, -30.0), 30.0) / 8


@rule
def _show_race(race: Race, game: Game, table: Table, seat: int, place: int) -> None:
    gap = game.players[seat].sides[place].power - game.players[1 - seat].sides[place].power
    race.rounds_left, race.is_hidden = (ROUNDS - game.round_number) / 3, place >= game.round_number
    race.bonus = _scaled(max(location_bonus(game, table, place), -10.0))
    race.gap, race.lead = _scaled(gap), gap / (abs(gap) + 2)
    for away in range(2):
        side = game.players[seat ^ away].sides[place]
        room = SLOTS - side.count - (0 if away else side.planned)
        race.room[away], race.is_closed[away] = room / SLOTS, side.is_blocked or room == 0
        for at in range(side.count):
            face = table.faces[game.cards[side.cards[at]].face]
            race.ongoing_cards[away] += listens(face, When.ONGOING) * face.cost / 5
            race.waiting_cards[away] += face.whens >> When.PLANNING != 0


@rule
def _show_held(held: Held, card: Card, table: Table, energy: int) -> None:
    face = table.faces[card.face]
    held.is_there, held.cost, held.is_affordable = 1, card.cost / 4, card.cost <= energy
    held.power, held.punch = _scaled(lasting_power(card)), _scaled(punch(card, face))
    held.has_reveal, held.has_ongoing = listens(face, When.REVEAL), listens(face, When.ONGOING)


@rule
def _show(view: View, game: Game, table: Table, seat: int) -> None:
    player = game.players[seat]
    view.rounds[game.round_number - 1], view.has_priority = 1, game.priority == seat
    view.has_planned, view.energy_left = seat < game.mover, player.energy / ROUNDS
    view.enemy_hand = game.players[1 - seat].hand_size / 4
    for place in range(PLACES):
        _show_race(view.races[place], game, table, seat, place)
    for at in range(player.step_count):
        card = game.cards[player.steps[at].card]
        view.races[player.steps[at].place].planned_power += _scaled(
            punch(card, table.faces[card.face])
        )
    for at in range(player.hand_size):
        if not player.planned_sources >> at & 1:
            _show_held(view.hand[at], game.cards[player.hand[at]], table, game.round_number)


@entry
def _encode(games: Any, tables: Any, seats: Any, views: Any) -> None:
    for at in range(len(games)):
        _show(views[at], games[at], tables[0], seats[at])


def encode(games: Records, table: Records, seats: Ints) -> Floats:
    views = new_records(View, len(games))
    _encode(games, table, for_each(games, seats), views)
    return np.asarray(views).view(np.float32).reshape(len(games), LAYOUT.width)
