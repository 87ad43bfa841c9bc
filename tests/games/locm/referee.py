"""The referee's side of the CodinGame protocol, for replaying recorded games and trying out bots."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from draftbot.core.errors import FormatError
from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.records import Records
from draftbot.games.locm.players.protocol import ENEMY_BOARD, IN_HAND, KEYWORD_LETTERS, OWN_BOARD
from draftbot.games.locm.players.thinker import command_for
from draftbot.games.locm.rules.cards import OFFERED, Stats
from draftbot.games.locm.rules.game import Locm
from draftbot.games.locm.rules.state import PASS, Decision
from draftbot.games.locm.rules.transcript import deed_of


def _card_line(card: Any, instance: int, location: int, lanes: int) -> str:
    fields = {name: card[name] for name in Stats._fields}
    fields["keywords"] = "".join(
        letter if card["keywords"] >> at & 1 else "-" for at, letter in enumerate(KEYWORD_LETTERS)
    )
    lane = [] if lanes == 1 else [-1 if location == IN_HAND else card["lane"]]
    return " ".join(map(str, [card["number"], instance, location, *fields.values(), *lane]))


class Referee:
    """Runs the one game in `games`. With one lane it speaks as the contest's referee did."""

    def __init__(self, game: Locm, games: Records) -> None:
        self._game, self.games = game, games
        self._lanes = int(games["duel"]["lanes"][0])
        self._deeds: list[str] = []

    @property
    def seat(self) -> int:
        return int(self._game.to_move(self.games)[0])

    def _card_lines(self) -> Iterator[str]:
        game = self.games[0]
        if game["decision"] == Decision.PICK:
            for number in game["offers"][OFFERED * game["pick"] :][:OFFERED]:
                yield _card_line(self._game.table["cards"][0, number], -1, IN_HAND, self._lanes)
            return
        for location, zone in ((IN_HAND, "hand"), (OWN_BOARD, "board"), (ENEMY_BOARD, "board")):
            side = game["duel"]["sides"][self.seat ^ (location == ENEMY_BOARD)]
            for card in side[zone][: side[f"{zone}_size"]]:
                yield _card_line(card, card["instance"], location, self._lanes)

    def prompt(self) -> list[str]:
        """What the seat to move is sent."""
        game, rows = self.games[0], []
        for seat, draws in ((self.seat, "last_draws"), (1 - self.seat, "pending_draws")):
            side = game["duel"]["sides"][seat]
            mana, left = side["base_mana"] + side["bonus_mana"], game["decks"][seat]["left"]
            row = [side["health"], mana, left, side["rune"], side[draws]]
            if game["decision"] == Decision.PICK:
                row = [side["health"], 0, game["pick"] + (seat < self.seat), side["rune"], 0]
            rows.append(row[: 3 + self._lanes])
        deeds, cards = self._deeds * (self._lanes - 1), list(self._card_lines())
        rows.append([side["hand_size"], len(deeds)][: self._lanes])
        return [*(" ".join(map(str, row)) for row in rows), *deeds, str(len(cards)), *cards]

    def hear(self, answer: str) -> list[str]:
        """Carry out a turn, and return its illegal commands, which are skipped."""
        self._deeds, skipped = [], []
        if self.games["decision"][0] == Decision.PICK:
            if answer.split()[:1] != ["PICK"] or not answer.split()[-1].isdecimal():
                raise FormatError(f'"{answer}" is no pick.')
            self._game.step(self.games, np.array([int(answer.split()[-1])]))
            return []
        for command in (" ".join(action.split()) for action in answer.split(";")):
            if self.seat == OVER:
                break
            game, actions = self.games[0], np.flatnonzero(self._game.legal_actions(self.games))
            legal = {command_for(game, action): action for action in actions[1:]}
            if command in legal:
                self._deeds.append(f"{deed_of(game, legal[command]).card['number']} {command}")
                self._game.step(self.games, np.array([legal[command]]))
            elif command not in ("", "PASS"):
                skipped.append(command)
        self._game.step(self.games, np.array([PASS]))
        return skipped
