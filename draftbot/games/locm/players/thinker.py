"""The bot's duellist: it rebuilds the game from a turn's lines, and words its pilot's actions."""

import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from draftbot.engine_kit.records import Records, new_records
from draftbot.games.locm.players.environments import DuelEnvironment, pilot_named
from draftbot.games.locm.players.memory import Memory
from draftbot.games.locm.players.protocol import (
    ENEMY_BOARD,
    IN_HAND,
    NO_TARGET,
    OWN_BOARD,
    CardLine,
    Turn,
)
from draftbot.games.locm.rules.cards import OFFERED, PICKS, Cards, Stats
from draftbot.games.locm.rules.flow import MOST_MANA
from draftbot.games.locm.rules.game import Locm
from draftbot.games.locm.rules.state import PASS, Decision, Game
from draftbot.games.locm.rules.transcript import deed_of
from draftbot.learning.chance import derived


def command_for(game: Any, action: int) -> str:
    """A duel action other than PASS, as the referee takes it."""
    verb, card, target, lane = deed_of(game, action)
    aim = lane if verb == "SUMMON" else NO_TARGET if target is None else target["instance"]
    command = f"{verb} {card['instance']}"
    return command if aim is None else f"{command} {aim}"


def _lay_out(side: Any, zone: str, lines: list[CardLine]) -> None:
    side[f"{zone}_size"] = len(lines)
    for card, line in zip(side[zone], lines, strict=False):
        card["number"], card["instance"], card["lane"] = line.number, line.instance, line.lane or 0
        card["is_ready"] = line.location == OWN_BOARD
        for field, value in zip(Stats._fields, line.stats, strict=True):
            card[field] = value


def _unshown_rounds(candidates: Any, shown: Iterable[int], count: int) -> list[int]:
    """`count` rounds, leaving out for each card shown a round that it may have come from."""
    rounds = list(range(PICKS))
    for number in shown:
        if len(rounds) > count and (
            fits := [round_number for round_number in rounds if number in candidates[round_number]]
        ):
            rounds.remove(fits[0])
    return rounds[:count]


def position(turn: Turn, memory: Memory, card_count: int, seed: int) -> Records:
    """The game as far as the bot can know it, with stand-ins for the enemy's hidden cards."""
    games, seat = new_records(Game, 1), memory.seat
    game, was_drafted = np.asarray(games)[0], memory.picks.all()
    game["dice"]["state"], game["was_drafted"], game["offers"] = seed, was_drafted, memory.offers
    game["mover"], game["decision"], game["pick"] = seat, Decision.DUEL, PICKS
    game["turn"], game["duel"]["lanes"] = 2 * memory.turns - 1 + seat, memory.lanes
    own, enemy = game["duel"]["sides"][seat], game["duel"]["sides"][1 - seat]
    for side, line, turns in (
        (own, turn.own, memory.turns),
        (enemy, turn.enemy, memory.turns - 1 + seat),
    ):
        has_bonus = line.mana == min(turns, MOST_MANA) + 1
        side["health"], side["rune"], side["turns"] = line.health, line.rune, turns
        side["mana"], side["base_mana"], side["bonus_mana"] = (
            line.mana,
            line.mana - has_bonus,
            has_bonus,
        )
    own["pending_draws"], enemy["pending_draws"] = 1, turn.enemy.draws or 1
    _lay_out(own, "hand", turn.cards_at(IN_HAND))
    _lay_out(own, "board", turn.cards_at(OWN_BOARD))
    _lay_out(enemy, "board", turn.cards_at(ENEMY_BOARD))
    ours, theirs = game["decks"][seat], game["decks"][1 - seat]
    guesses = 1 + derived(seed, np.arange(PICKS)) // 2 % card_count
    ours["picks"], theirs["picks"] = memory.picks if was_drafted else guesses, guesses
    ours["left"], theirs["left"], held = turn.own.deck_size, turn.enemy.deck_size, turn.enemy_hand
    rounds = _unshown_rounds(memory.picks[:, None], memory.shown[0].values(), ours["left"])
    ours["order"][: len(rounds)] = rounds
    offers = memory.offers.reshape(PICKS, OFFERED)
    rounds = _unshown_rounds(offers, memory.shown[1].values(), theirs["left"] + held)
    enemy["hand_size"], enemy["hand"]["pick"][:held] = held, rounds[:held]
    theirs["order"][: theirs["left"]] = rounds[held:]
    return games


class Thinker:
    def __init__(self, player: str, cards: Cards, seed: int) -> None:
        """Compiles or loads all that a turn needs."""
        self._game, self._seed = Locm(cards), seed
        environment = DuelEnvironment(self._game)
        self._pilot, self._quick = pilot_named(player, self._game), environment.script
        games = environment.deal(derived(seed, np.arange(8)))
        for pilot in (self._quick, self._pilot):
            pilot.choose(games, derived(seed, np.arange(8)))

    def answer(self, turn: Turn, memory: Memory, seconds: float) -> str:
        """Once another search would not fit in the time, the heuristic finishes the turn."""
        deadline, longest, commands = time.monotonic() + seconds, 0.0, list[str]()
        seed = derived(self._seed, memory.turns)
        games = position(turn, memory, len(self._game.cards.names), int(seed))
        while self._game.to_move(games)[0] == memory.seat:
            start = time.monotonic()
            pilot = self._pilot if start + longest < deadline else self._quick
            actions = pilot.choose(games, derived(seed, [len(commands)]))
            longest = max(longest, time.monotonic() - start)
            if actions[0] == PASS:
                break
            commands.append(command_for(games[0], int(actions[0])))
            self._game.step(games, actions)
        return ";".join(commands) or "PASS"
