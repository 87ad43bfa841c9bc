"""All that is known of how good a set's cards are, brought to one scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.cards.statistics import CardStatistics
from draftbot.datasets.drafts import Floats
from draftbot.models.evaluator.card_values import CardValues

Column = NDArray[np.float64]

# How far real win rates lie from the estimate made without them, and from a card's true effect.
_ESTIMATE_ERROR = 0.023
_RATE_ERROR = 0.008
_GAMES_TO_CENTRE_ON = 200_000
_FREQUENCY = {"common": 1.0, "uncommon": 0.4, "rare": 0.2, "mythic": 0.1}


@dataclass(frozen=True)
class Evidence:
    """An entry for each card. Basic lands count for nothing."""

    colors: Column
    """[card, colour]: its share in each."""
    weights: Column
    """Its share of the cards that get played."""
    win_rate_features: Column
    """[card, feature], from which its real win rate can be estimated."""
    simulated: Column
    """All zeros without self-play."""
    rates: Column
    games: Column

    @classmethod
    def gathered(
        cls,
        cards: Sequence[Card],
        strengths: Floats,
        knows_picks: bool,
        statistics: Mapping[str, CardStatistics],
        values: CardValues | None,
    ) -> "Evidence":
        counts = np.array([not card.is_basic_land for card in cards])
        real = [statistics.get(card.name, CardStatistics()) for card in cards]
        games = counts * np.array(
            [stats.gih_games if stats.gih_win_rate else 0 for stats in real], float
        )
        simulated, played = (
            counts * np.array([by_name.get(card.name, 0.0) for card in cards])
            for by_name in ((values.values, values.played) if values else ({}, {}))
        )
        if games.sum() >= _GAMES_TO_CENTRE_ON:
            weights = games
        elif played.any():
            weights = played
        else:
            frequency = [_FREQUENCY.get(card.rarity, 0.05) for card in cards]
            weights = counts * frequency * (1.01 + np.tanh(strengths / 3)) + 1e-12
        weights = weights / weights.sum()
        simulated = counts * (simulated - weights @ simulated)
        pick_scores = _standard(strengths - weights @ strengths, counts)
        kinds = [[card.is_creature for card in cards], [card.is_land for card in cards]]
        win_rate_features = np.stack(
            [_standard(simulated, counts), pick_scores, pick_scores * knows_picks, *kinds], axis=1
        )
        rates = np.array([stats.gih_win_rate or 0 for stats in real])
        colors = [[(color in c.colors) / max(len(c.colors), 1) for color in COLORS] for c in cards]
        return cls(
            np.array(colors),
            weights,
            counts[:, None] * (win_rate_features - weights @ win_rate_features),
            simulated,
            (games > 0) * (rates - games @ rates / max(games.sum(), 1)),
            games,
        )

    @property
    def has_self_play(self) -> bool:
        return bool(self.simulated.any())

    @property
    def _trust(self) -> Column:
        return self.games / (self.games + 0.25 / _ESTIMATE_ERROR**2)

    @property
    def doubt(self) -> Column:
        """The standard error of each card's edge."""
        doubt: Column = np.hypot(_ESTIMATE_ERROR * np.sqrt(1 - self._trust), _RATE_ERROR)
        return doubt * self.win_rate_features.any(axis=1)

    def parts(self, feature_weights: Sequence[float]) -> Column:
        """[card, part]: its edge in real win rate within its colours, theirs, and its simulated value.

        The edge is its real win rate, shrunk towards an estimate when it has few games.
        """
        counts, estimate = (
            np.asarray(self.win_rate_features.any(axis=1)),
            self.win_rate_features @ feature_weights,
        )
        edges = estimate + self._trust * (self.rates - estimate)
        edges -= self.weights @ edges
        shares = self.weights[:, None] * self.colors
        by_color = self.colors @ (edges @ shares / (shares.sum(axis=0) + 0.01))
        parts = np.stack([edges - by_color, by_color, self.simulated], axis=1)
        centred: Column = counts[:, None] * (parts - self.weights @ parts)
        return centred


def _standard(values: Column, counts: NDArray[np.bool_]) -> Column:
    spread = values[counts].std() if counts.any() else 0
    return np.clip(values / (spread + 1e-9), -3, 3)
