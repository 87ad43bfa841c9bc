"""Each card's win rate: its real results, shrunk towards what is expected of it without them.

An *edge* is a GIH win rate less that of the usual played card.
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

_GAMES_TO_CENTRE_ON = 200_000
_OPENED = {"common": 1.0, "uncommon": 0.4, "rare": 0.2, "mythic": 0.1}


def how_often_opened(card: Card) -> float:
    """Against a common."""
    return _OPENED.get(card.rarity, 0.05)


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
            frequency = [how_often_opened(card) for card in self.cards]
            shares = self.is_spell * frequency * (1.01 + np.tanh(self.pick_scores / 8))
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
class CardRatings:
    """In the order of the evidence's cards."""

    edges: Doubles
    """Over `level`."""
    level: float
    """The win rate of the usual played card, as far as the results tell."""
    errors: Doubles
    trust: Doubles
    """How far each edge rests on the card's own results, from 0 to 1."""

    @classmethod
    def of(cls, evidence: Evidence, prior: Weights) -> "CardRatings":
        rates, games = evidence.results[:, :, 0]
        features = evidence.prior_features().items()
        estimate = np.sum([prior.get(name, 0) * values for name, values in features], axis=0)
        # Results may cover only the best cards, so their level is set against those cards' estimates.
        level = float(games @ (rates - estimate) / max(games.sum(), 1))
        trust = games / (games + 0.25 / prior["error"] ** 2)
        edges = estimate + trust * (rates - level - estimate)
        return cls(edges, level, prior["error"] * np.sqrt(1 - trust), trust)
