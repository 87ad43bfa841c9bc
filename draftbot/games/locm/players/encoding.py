"""What the duel's value network is shown. Lanes enter as what each creature faces in its own."""

from typing import Annotated, Any

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.engine_kit.compiled import for_each
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.jit import entry, rule
from draftbot.engine_kit.records import Record, Records, Single, dtype_of, new_records
from draftbot.games.locm.players.pilots import open_attack
from draftbot.games.locm.rules.cards import BOARD_LIMIT, HAND_LIMIT, Keyword, Kind
from draftbot.games.locm.rules.duel import first_guard, has
from draftbot.games.locm.rules.state import FACE, Card, Game, Side
from draftbot.learning.environment import Layout


class Body(Record):
    is_there: Single
    attack: Single
    defense: Single
    keywords: Annotated[list[Single], len(Keyword)]


class Creature(Record):
    body: Body
    is_unblocked: Single
    is_unopposed: Single
    can_kill: Single
    can_die: Single
    can_kill_and_live: Single
    can_die_for_nothing: Single


class Held(Record):
    body: Body
    cost: Single
    mana_short: Single
    is_green: Single
    is_harmful: Single
    health_swing: Single
    draws: Single


class Totals(Record):
    health: Single
    low_health: Single
    mana: Single
    bonus_mana: Single
    hand_size: Single
    pending_draws: Single
    deck_size: Single
    open_attack: Single
    has_lethal: Single


class View(Record):
    is_to_move: Single
    has_one_lane: Single
    totals: Annotated[list[Totals], 2]
    boards: Annotated[list[Creature], 2 * BOARD_LIMIT]
    hand: Annotated[list[Held], HAND_LIMIT]


def _width(record: type[Record]) -> int:
    return dtype_of(record).itemsize // 4


LAYOUT = Layout(
    2 + 2 * _width(Totals),
    (*[(BOARD_LIMIT, _width(Creature))] * 2, (HAND_LIMIT, _width(Held))),
)
_KEYWORDS = len(Keyword)


@rule
def _show_body(body: Body, card: Card) -> None:
    body.is_there = 1
    body.attack, body.defense = min(abs(card.attack), 15) / 5, min(abs(card.defense), 15) / 5
    for at in range(_KEYWORDS):
        body.keywords[at] = card.keywords >> at & 1


@rule
def _kills(card: Card, other: Card) -> bool:
    if card.attack == 0 or has(other, Keyword.WARD):
        return False
    return card.attack >= other.defense or has(card, Keyword.LETHAL)


@rule
def _show_creature(slot: Creature, card: Card, enemy: Side) -> None:
    _show_body(slot.body, card)
    slot.is_unblocked, slot.is_unopposed = first_guard(enemy, card.lane) == FACE, 1
    for at in range(enemy.board_size):
        other = enemy.board[at]
        if other.lane == card.lane:
            kills, dies = _kills(card, other), _kills(other, card)
            slot.is_unopposed = 0
            slot.can_kill, slot.can_die = slot.can_kill > 0 or kills, slot.can_die > 0 or dies
            slot.can_kill_and_live = slot.can_kill_and_live > 0 or kills > dies
            slot.can_die_for_nothing = slot.can_die_for_nothing > 0 or dies > kills


@rule
def _show(view: View, game: Game, seat: int) -> None:
    view.is_to_move, view.has_one_lane = game.mover == seat, game.duel.lanes == 1
    for at in range(2):
        side, enemy, totals = (
            game.duel.sides[seat ^ at],
            game.duel.sides[seat ^ at ^ 1],
            view.totals[at],
        )
        totals.health, totals.low_health = side.health / 15 - 1, max(10 - side.health, 0) / 5
        totals.mana, totals.bonus_mana = side.base_mana / 6 - 1, side.bonus_mana
        totals.hand_size, totals.pending_draws = side.hand_size / 4 - 1, side.pending_draws / 2
        totals.deck_size = min(game.decks[seat ^ at].left, 10) / 5 - 2
        damage = open_attack(side, enemy, False)
        totals.open_attack, totals.has_lethal = damage / 8, damage >= enemy.health
        for place in range(side.board_size):
            _show_creature(view.boards[at * BOARD_LIMIT + place], side.board[place], enemy)
    ours = game.duel.sides[seat]
    for place in range(ours.hand_size):
        slot, card = view.hand[place], ours.hand[place]
        _show_body(slot.body, card)
        slot.cost, slot.mana_short = card.cost / 5, max(card.cost - ours.base_mana, 0) / 3
        slot.is_green, slot.is_harmful = card.kind == Kind.GREEN, card.kind >= Kind.RED
        slot.health_swing, slot.draws = (card.own_health - card.enemy_health) / 4, card.draws


@entry
def _encode(games: Any, seats: Any, views: Any) -> None:
    for at in range(len(games)):
        _show(views[at], games[at], seats[at])


def encode(games: Records, seats: Ints) -> Floats:
    views = new_records(View, len(games))
    _encode(games, for_each(games, seats), views)
    return np.asarray(views).view(np.float32).reshape(len(games), LAYOUT.width)
