"""A solved game: take one to three stones in turn, and whoever takes the last wins.

The best play leaves a multiple of four. A hidden coin, which changes nothing, gives a search
something to resample.
"""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from draftbot.engine_kit.interface import OVER, check_actions
from draftbot.learning.chance import any_of, derived
from draftbot.learning.environment import Layout, Search

STONES = 10
_RECORD = np.dtype([("stones", int), ("turn", int), ("dice", int), ("coins", int, 2)])
WINNABLE = np.array([stones for stones in range(1, STONES + 1) if stones % 4])


class Nim:
    action_count = 3

    def start(self, seeds, decks=None):
        games = np.zeros(len(seeds), _RECORD)
        games["stones"], games["dice"] = 5 + derived(seeds, 0) // 2 % (STONES - 4), seeds
        games["coins"] = derived(seeds[:, None], np.arange(2)) // 2 % 2
        return games

    def to_move(self, games):
        return np.where(games["stones"] > 0, games["turn"] % 2, OVER)

    def decision_kinds(self, games):
        return np.zeros(len(games), int)

    def legal_actions(self, games):
        return np.arange(3) < games["stones"][:, None]

    def step(self, games, actions):
        check_actions(self, games, actions)
        self._take(games, actions, games["stones"] > 0)

    def _take(self, games, actions, moving):
        games["stones"] -= moving * (actions + 1)
        games["turn"] += moving

    def observe(self, games, seats):
        heap = np.eye(STONES + 1)[games["stones"]]
        is_ours = (games["turn"] % 2 == seats)[:, None]
        coin = games["coins"][np.arange(len(games)), seats, None]
        return np.hstack([heap * is_ours, heap * ~is_ours, coin]).astype(np.float32)

    def resample(self, games, seats, seeds):
        games["dice"], games["coins"][np.arange(len(games)), 1 - seats] = seeds, seeds // 2 % 2

    def turns(self, games):
        return games["turn"].copy()

    def play_on(self, games, turns=None, seeds=None):
        last = games["turn"] + (STONES if turns is None else turns)
        games["dice"] = games["dice"] if seeds is None else seeds
        while (moving := (games["stones"] > 0) & (games["turn"] < last)).any():
            games["dice"] = np.where(moving, derived(games["dice"], 7), games["dice"])
            self._take(games, any_of(self.legal_actions(games), games["dice"]), moving)

    def results(self, games):
        return np.where(games["stones"] > 0, np.nan, games["turn"] % 2)


@dataclass(frozen=True)
class NimEnvironment:
    search: Search = Search()
    crash_marker: Path | None = None
    """The first process to deal a game while this file is missing writes it and dies."""
    name = "nim"
    game = Nim()
    script = None
    layout = Layout(2 * STONES + 3)
    decision_kind_count = 1

    def deal(self, seeds):
        if self.crash_marker and not self.crash_marker.exists():
            self.crash_marker.touch()
            os._exit(1)
        return self.game.start(seeds)

    def encode(self, games, seats):
        return self.game.observe(games, seats)


def stones_left_by(player, heaps=WINNABLE):
    games = Nim().start(np.arange(1, len(heaps) + 1))
    games["stones"] = heaps
    return heaps - 1 - player.choose(games, derived(5, heaps))
