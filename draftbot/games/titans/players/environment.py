"""Titans as the learners see it, and its hand-written player."""

from dataclasses import dataclass

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records
from draftbot.games.titans.rules.cards import AGES
from draftbot.games.titans.rules.flow import NO_CARD, Decision
from draftbot.games.titans.rules.game import STATE_WIDTH, Titans
from draftbot.learning.chance import uniform
from draftbot.learning.environment import Layout, Search
from draftbot.learning.matches import alternating

_SCALE = 0.25
_ENOUGH_STRONG_CARDS = 5
_ENERGY_VALUE = 1.5
_LEAST_GAIN_TO_AWAKEN = 1.75
_TIE_BREAK_NOISE = 1e-3


@dataclass(frozen=True)
class TitansEnvironment:
    game: Titans
    denied: int | None = None
    """A card that the first player of a match may neither play from hand nor awaken."""
    name = "titans"
    script = None
    layout = Layout(STATE_WIDTH, hidden=(100,), kinds_apart=True)
    decision_kind_count = len(Decision)
    # The counts change only between ages, so straight after an action all options look alike.
    search = Search(depth=1, samples=4)

    def deal(self, seeds: Ints) -> Records:
        games = self.game.start(seeds)
        if self.denied is not None:
            games["denied"] = np.where(alternating(len(seeds)) == 0, self.denied, -1)
        return games

    def encode(self, games: Records, seats: Ints) -> Floats:
        return _SCALE * self.game.observe(games, seats)


@dataclass(frozen=True)
class Heuristic:
    """Awakens the most power that it can. It plays Energy until it can afford that, then power.

    If no starting cards could pay for it, it first awakens better sources of Energy.
    """

    game: Titans

    def choose(self, games: Records, seeds: Ints) -> Ints:
        cost, power, energy = (self.game.table[field][0] for field in ("cost", "power", "energy"))
        ours = games["players"][np.arange(len(games)), self.game.to_move(games)]
        deck, hand = ours["deck"]["counts"], ours["hand"]["counts"]
        wanted = np.where(games["piles"] > 0, power - cost / 100, -np.inf).argmax(axis=1)
        owned = deck + hand + ours["play"]["counts"] + ours["discard"]["counts"]
        strong = (owned * (power > power[wanted, None] / 2)).sum(axis=1)
        is_short = (ours["energy"] < cost[wanted]) & (strong < _ENOUGH_STRONG_CARDS)
        plain = max(card.energy for card in self.game.cards if card.starting)
        is_beyond_reach = (cost[wanted] > AGES * plain) & (owned @ (energy > plain) < AGES)
        gain = power + energy * np.where(is_beyond_reach, 1, 1 / 4)[:, None]
        play_value = power + _ENERGY_VALUE * energy * is_short[:, None]
        blind = (play_value * deck).sum(axis=1) / np.maximum(deck.sum(axis=1), 1)
        is_play = games["decision"] == Decision.PLAY
        scores = np.where(is_play[:, None], play_value, gain)
        scores = np.insert(scores, NO_CARD, np.where(is_play, blind, _LEAST_GAIN_TO_AWAKEN), axis=1)
        # Were ties always broken one way, discovery would rate two like cards far apart.
        scores += _TIE_BREAK_NOISE * uniform(seeds, scores.shape[1])
        return np.asarray(np.where(self.game.legal_actions(games), scores, -np.inf).argmax(axis=1))
