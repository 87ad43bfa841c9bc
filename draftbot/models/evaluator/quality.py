"""How good each card is in each colour pair: its real results, shrunk towards an estimate.

An *edge* is a GIH win rate less that of the usual played card. A card's rate is mostly that of the
decks it is played in, so each is split into its pair's edge and its own edge within that pair.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.cards.statistics import CardStatistics
from draftbot.core.arrays import Doubles
from draftbot.models.evaluator.calibration import Weights
from draftbot.models.evaluator.card_values import CardValues
from draftbot.models.forecast.stored import Forecast

# How far a card's true effect lies from a win rate that is known exactly.
_RATE_ERROR = 0.008
# The games at which a pair's results count as much as the estimate made without them.
_GAMES_IN_PAIR, _GAMES_OF_PAIR = 1500, 20_000
_GAMES_TO_CENTRE_ON = 200_000
_PAIR_RIDGE = 0.06
_PAIR_ERROR, _KNOWN_PAIR_ERROR = 0.015, 0.004
_LAND_WEIGHT = 0.6
_FREQUENCY = {"common": 1.0, "uncommon": 0.4, "rare": 0.2, "mythic": 0.1}


@dataclass(frozen=True)
class Evidence:
    """All that is known of a set's cards."""

    cards: Sequence[Card]
    pick_scores: Doubles
    statistics: Mapping[str, CardStatistics]
    forecast: Forecast | None
    values: CardValues | None

    @property
    def prior_sources(self) -> list[str]:
        has = {"forecast": self.forecast, "self-play": self.values, "picks": True}
        return [name for name in has if has[name]]

    @cached_property
    def is_spell(self) -> Doubles:
        return np.array([not card.is_land for card in self.cards], float)

    @cached_property
    def results(self) -> Doubles:
        """[rate or games, card, all decks and then each pair]"""
        results = np.zeros((2, len(self.cards), 1 + len(COLOR_PAIRS)))
        columns = {pair: at for at, pair in enumerate(COLOR_PAIRS, 1)}
        for row, card in enumerate(self.cards):
            if card.is_basic_land or not (overall := self.statistics.get(card.name)):
                continue
            for colors, real in (("", overall), *overall.by_colors.items()):
                if real.gih_win_rate is not None and (not colors or colors in columns):
                    results[:, row, columns.get(colors, 0)] = (
                        real.gih_win_rate,
                        real.sample("gih_win_rate"),
                    )
        return results

    @cached_property
    def play_shares(self) -> Doubles:
        """Each card's share of the spells that get played."""
        shares = self.results[1, :, 0] * self.is_spell
        if shares.sum() < _GAMES_TO_CENTRE_ON:
            frequency = [_FREQUENCY.get(card.rarity, 0.05) for card in self.cards]
            shares = self.is_spell * frequency * (1.01 + np.tanh(self.pick_scores / 3))
        shares = shares + 1e-12
        return np.asarray(shares / shares.sum())

    def prior_features(self) -> dict[str, Doubles]:
        """From which a spell's edge is estimated without its results."""
        names = [card.name for card in self.cards]
        simulated = self.values.values if self.values else {}
        forecast = np.zeros(len(names))
        if self.forecast:
            rates = self.forecast.columns(self.cards)[0].astype(float)
            if (known := np.isfinite(rates)).any():
                forecast = np.where(known, rates - rates[known].mean(), 0)
        features = {
            "forecast": forecast,
            "simulated": self._standard(np.array([simulated.get(name, 0.0) for name in names])),
            "pick_score": self._standard(self.pick_scores),
            "creature": np.array([card.is_creature for card in self.cards], float),
        }
        return {name: self.centred(values) for name, values in features.items()}

    def centred(self, values: Doubles) -> Doubles:
        return np.asarray(self.is_spell * (values - self.play_shares @ values))

    def _standard(self, values: Doubles) -> Doubles:
        values = self.centred(values)
        spread = np.sqrt((values**2).sum() / max(self.is_spell.sum(), 1))
        return np.asarray(np.clip(values / (spread + 1e-9), -3, 3))


@dataclass(frozen=True)
class Quality:
    playable: Doubles
    """[card, pair]: whether it is a spell that the pair can cast."""
    edges: Doubles
    """[card, pair], within that pair."""
    errors: Doubles
    pair_edges: Doubles
    pair_errors: Doubles
    popularity: Doubles
    """Each pair's share of the decks."""
    pair_shares: Doubles
    """[card, pair]: where it is played. Rows sum to 1."""
    usual_decks: Doubles
    """[card, pair]: what each pair plays. Columns sum to 1."""

    @classmethod
    def of(cls, evidence: Evidence, playable: Doubles, prior: Weights) -> "Quality":
        edges, errors = _overall_edges(evidence, prior)
        is_spell = evidence.is_spell[:, None]
        rates, games = evidence.results[:, :, 1:] * playable
        pair_games = (games * is_spell).sum(axis=0)
        popularity = _popularity(evidence, playable, pair_games)
        shares = playable * popularity + 1e-6 + games / _GAMES_IN_PAIR
        shares /= shares.sum(axis=1, keepdims=True)
        played = evidence.play_shares[:, None] * shares
        usual_decks = played * playable + 1e-15

        ridge = _PAIR_RIDGE * np.diag(popularity + 0.02)
        pair_edges = np.linalg.solve(shares.T @ played + ridge, edges @ played)
        pair_rates = (rates * games * is_spell).sum(axis=0) / np.maximum(pair_games, 1)
        real_edges = pair_rates - pair_games @ pair_rates / max(pair_games.sum(), 1)
        pair_trust = pair_games / (pair_games + _GAMES_OF_PAIR)
        pair_edges += pair_trust * (real_edges - pair_edges)

        # Of a land nothing is known but its results.
        has_rate = evidence.is_spell + (1 - evidence.is_spell) * _trust(evidence, prior)
        within = (edges - has_rate * (shares @ pair_edges))[:, None]
        within = within + games / (games + _GAMES_IN_PAIR) * (rates - pair_rates - within)
        within *= np.where(is_spell, 1, _LAND_WEIGHT)
        return cls(
            playable * is_spell,
            within,
            errors,
            pair_edges,
            _PAIR_ERROR + pair_trust * (_KNOWN_PAIR_ERROR - _PAIR_ERROR),
            popularity,
            shares,
            usual_decks / usual_decks.sum(axis=0),
        )


def _trust(evidence: Evidence, prior: Weights) -> Doubles:
    games = evidence.results[1, :, 0]
    return np.asarray(games / (games + 0.25 / prior["error"] ** 2))


def _overall_edges(evidence: Evidence, prior: Weights) -> tuple[Doubles, Doubles]:
    """Each card's edge over all decks, and the standard error of its effect."""
    rates, games = evidence.results[:, :, 0]
    features = evidence.prior_features()
    estimate = np.sum([prior.get(name, 0) * values for name, values in features.items()], axis=0)
    # Results may cover only the best cards, so their level is set against those cards' estimates.
    level = games @ (rates - estimate) / max(games.sum(), 1)
    trust = _trust(evidence, prior)
    edges = estimate + trust * (rates - level - estimate)
    edges -= np.maximum(evidence.is_spell, trust) * (evidence.play_shares @ edges)
    errors = np.hypot(prior["error"] * np.sqrt(1 - trust), _RATE_ERROR)
    is_drafted = np.array([not card.is_basic_land for card in evidence.cards])
    return edges, np.where(evidence.is_spell, errors, is_drafted * _RATE_ERROR)


def _popularity(evidence: Evidence, playable: Doubles, pair_games: Doubles) -> Doubles:
    """From the pairs' games, or else from how much each pair's gold cards are played."""
    gold = evidence.play_shares @ (playable * (playable.sum(axis=1, keepdims=True) == 1))
    gold = gold + 0.1 * gold.mean() + 1e-3
    games = pair_games + _GAMES_OF_PAIR * gold / gold.sum()
    return np.asarray(games / games.sum())
