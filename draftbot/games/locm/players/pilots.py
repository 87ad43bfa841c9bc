"""LOCM's compiled pilots: two published baselines, and a heuristic for searches to lean on."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from draftbot.core.arrays import Mask
from draftbot.engine_kit.compiled import ALL_TURNS, for_each
from draftbot.engine_kit.interface import OVER, Ints
from draftbot.engine_kit.jit import entry, rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.engine_kit.records import Records, new_records
from draftbot.games.locm.rules.cards import HAND_LIMIT, Keyword, Kind
from draftbot.games.locm.rules.duel import act, action_of, first_guard, has, has_room, list_actions
from draftbot.games.locm.rules.flow import advance, random_action
from draftbot.games.locm.rules.game import Locm
from draftbot.games.locm.rules.state import FACE, PASS, Card, Decision, Duel, Game, Scratch, Side

_DEATH = 1000.0
_ADVISE = -1


class Style(IntEnum):
    RANDOM = 0
    MAX_ATTACK = 1
    GREEDY = 2
    HEURISTIC = 3


@rule
def _max_attack(duel: Duel, seat: int) -> int:
    ours = duel.sides[seat]
    for lane in range(duel.lanes):
        best = -1
        for at in range(ours.board_size):
            card = ours.board[at]
            is_stronger = best < 0 or card.attack > ours.board[best].attack
            if card.is_ready and card.lane == lane and is_stronger:
                best = at
        if best >= 0:
            return action_of(HAND_LIMIT + best, first_guard(duel.sides[1 - seat], lane))
    best = -1
    for at in range(ours.hand_size):
        card = ours.hand[at]
        is_stronger = best < 0 or card.attack > ours.hand[best].attack
        if card.kind == Kind.CREATURE and card.cost <= ours.mana and is_stronger:
            best = at
    for lane in range(duel.lanes):
        if best >= 0 and has_room(duel, ours, lane):
            return action_of(best, lane)
    return PASS


@rule
def _material(side: Side) -> float:
    total = 2.0 * side.health - _DEATH * (side.health <= 0)
    for at in range(side.board_size):
        total += side.board[at].attack + side.board[at].defense
    return total


@rule
def _creature_worth(card: Card) -> float:
    threat = card.attack + 3.0 * (has(card, Keyword.LETHAL) and card.attack > 0)
    value = 1.0 + threat + 0.8 * card.defense + 0.3 * card.attack * has(card, Keyword.DRAIN)
    return value + has(card, Keyword.GUARD) + (1.0 + 0.7 * threat) * has(card, Keyword.WARD)


@rule
def open_attack(side: Side, enemy: Side, only_ready: bool) -> int:
    """The damage that no Guard stands in the way of."""
    total = 0
    for at in range(side.board_size):
        card = side.board[at]
        if (card.is_ready or not only_ready) and first_guard(enemy, card.lane) == FACE:
            total += card.attack
    return total


@rule
def _standing(side: Side) -> float:
    # The last points of health are the dearest.
    total = (
        0.25 * side.health
        + 0.4 * min(side.health, 10)
        + 0.8 * (side.hand_size + side.pending_draws)
    )
    for at in range(side.board_size):
        total += _creature_worth(side.board[at])
    return total


@rule
def _judge(duel: Duel, seat: int, style: int) -> float:
    ours, enemy = duel.sides[seat], duel.sides[1 - seat]
    if style == Style.GREEDY:
        return _material(ours) - _material(enemy)
    if enemy.health <= 0 or ours.health <= 0:
        return _DEATH if enemy.health <= 0 else -_DEATH
    can_win = open_attack(ours, enemy, True) >= enemy.health
    can_lose = open_attack(enemy, ours, False) >= ours.health
    return _standing(ours) - _standing(enemy) + 200.0 * can_win - 30.0 * can_lose


@rule
def _choose(game: Game, scratch: Scratch, style: int) -> int:
    seat = game.mover
    if style == Style.RANDOM or game.decision == Decision.PICK:
        return random_action(game, scratch)
    if style == Style.MAX_ATTACK:
        return _max_attack(game.duel, seat)
    list_actions(game.duel, seat, scratch)
    # Greedy passes only when it must.
    best, highest = PASS, -np.inf if style == Style.GREEDY else _judge(game.duel, seat, style)
    for at in range(1, scratch.option_count):
        scratch.trial[0] = game.duel
        act(scratch.trial[0], seat, scratch.options[at])
        value = _judge(scratch.trial[0], seat, style)
        if value > highest:
            best, highest = scratch.options[at], value
    return best


@entry
def _drive(
    games: Any, tables: Any, scratches: Any, style: int, values: Any, seeds: Any, straying: float
) -> None:
    """Each value is the turns to play, or `_ADVISE`, which is replaced by the pilot's action."""
    for at in range(len(games)):
        game, scratch = games[at], scratches[0]
        if values[at] == _ADVISE:
            values[at] = _choose(game, scratch, style)
            continue
        reseed(game.dice, seeds[at], 3)
        seat, last_turn = game.mover, game.turn + values[at]
        while game.mover != OVER and game.turn < last_turn:
            strays = game.mover == seat and roll(game.dice, 1000) < 1000 * straying
            advance(game, tables[0], _choose(game, scratch, 0 if strays else style))


@dataclass(frozen=True)
class Pilot:
    """Both a player and a script. It drafts at random."""

    game: Locm
    style: Style

    def _run(self, games: Records, values: Ints, seeds: Ints, straying: float) -> None:
        scratch, own_seeds = new_records(Scratch, 1), for_each(games, seeds)
        _drive(games, self.game.table, scratch, int(self.style), values, own_seeds, float(straying))

    def choose(self, games: Records, seeds: Ints) -> Ints:
        actions = for_each(games, _ADVISE)
        self._run(games, actions, seeds, 0)
        return actions

    def advise(self, games: Records) -> tuple[Ints, Mask]:
        return self.choose(games, for_each(games, 0)), self.game.legal_actions(games)

    def play_on(
        self, games: Records, turns: Ints | int | None, seeds: Ints, straying: float
    ) -> None:
        self._run(games, for_each(games, ALL_TURNS if turns is None else turns), seeds, straying)
