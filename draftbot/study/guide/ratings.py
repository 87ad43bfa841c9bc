"""Each card's win rate: the evaluator's own where the set has results, and else the forecast."""

import statistics
from dataclasses import dataclass
from typing import Literal

from draftbot.cards.card import Card
from draftbot.cards.statistics import CardStatistics
from draftbot.models.context import SetContext
from draftbot.models.forecast.stored import Estimate, Forecast
from draftbot.models.ratings import how_often_opened

Source = Literal["results", "forecast"]

# Of all its cards together, at which the level of a set's results counts as much as the forecast's.
_GAMES_FOR_A_LEVEL = 1000
_USUAL_LEVEL = 0.56
_NOTABLE_BIAS = 0.005
_NO_STATISTICS = CardStatistics()


@dataclass(frozen=True)
class Rating:
    card: Card
    estimate: Estimate
    """Its GIH win rate."""
    source: Source
    real: CardStatistics
    plays: float
    """How much it is played, against the set's other cards."""
    is_fitted: bool = False
    """Whether the estimate is corrected by the set's games: by a fit, or for its players' skill."""
    fitted_edge: float = 0
    """What a fit adds to it."""
    is_exact: bool = True
    """Whether the engine reads all of its text."""

    @property
    def win_rate(self) -> float:
        return self.estimate.win_rate

    @property
    def games(self) -> int:
        return self.real.sample("gih_win_rate")

    def win_rate_in(self, pair: str) -> float:
        """Its counted rate there, with the corrections that its overall rate has."""
        real = self.real.by_colors[pair]
        return (real.gih_win_rate or 0) - real.gih_skill_bias + self.fitted_edge


def ratings_of(context: SetContext, forecast: Forecast | None, with_results: bool) -> list[Rating]:
    """Best first, without basic lands and cards of which nothing is known."""
    foreseen, rated = forecast.cards if forecast else {}, context.evaluator.ratings
    games = context.evaluator.evidence.results[1, :, 0] * with_results
    level, has_most = rated.level, 2 * (games > 0).sum() > len(context.catalog)
    if foreseen or not games.any():
        usual = statistics.fmean([row.win_rate for row in foreseen.values()] or [_USUAL_LEVEL])
        level += (usual - level) * _GAMES_FOR_A_LEVEL / (_GAMES_FOR_A_LEVEL + games.sum())
    fitted = context.evaluator.corrections if with_results else None
    ratings = []
    for at, card in enumerate(context.catalog):
        share = fitted.shares[at] if fitted else 0
        if card.is_basic_land or not (games[at] or share or card.name in foreseen):
            continue
        rate, error = (
            (level + rated.edges[at], rated.errors[at]) if with_results else foreseen[card.name]
        )
        is_real = games[at] and (rated.trust[at] >= 0.5 or card.name not in foreseen)
        real = context.statistics.get(card.name, _NO_STATISTICS) if with_results else _NO_STATISTICS
        ratings.append(
            Rating(
                card,
                Estimate(round(float(rate), 5), round(float(error), 5)),
                "results" if is_real or share >= 0.5 else "forecast",
                real,
                games[at] if has_most else how_often_opened(card) * (card.in_boosters or 0.1),
                bool(fitted) or abs(real.gih_skill_bias) >= _NOTABLE_BIAS,
                float(context.evaluator.fitted_edges[at]) * with_results,
                context.roles.of(card).is_complete,
            )
        )
    return sorted(ratings, key=lambda rating: -rating.win_rate)
