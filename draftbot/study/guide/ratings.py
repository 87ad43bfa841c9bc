"""Each card's win rate, from real results where it has enough games and else from the forecast."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from draftbot.cards.card import Card
from draftbot.cards.statistics import CardStatistics
from draftbot.models.forecast.stored import Estimate, Forecast

Source = Literal["results", "forecast"]

# How far cards' real rates lie from the set's mean, where there is no forecast to do better.
_SPREAD = 0.035
_COPIES_OPENED = {"common": 1.0, "uncommon": 0.4, "rare": 0.2, "mythic": 0.1}
_NO_STATISTICS = CardStatistics()


@dataclass(frozen=True)
class Rating:
    card: Card
    estimate: Estimate
    """Its GIH win rate. A real one is shrunk towards the forecast, which matters with few games."""
    source: Source
    real: CardStatistics
    plays: float
    """How much it is played, against the set's other cards."""

    @property
    def win_rate(self) -> float:
        return self.estimate.win_rate

    @property
    def games(self) -> int:
        return self.real.sample("gih_win_rate")


def ratings_of(
    cards: Sequence[Card], results: Mapping[str, CardStatistics], forecast: Forecast | None
) -> list[Rating]:
    """Best first, without basic lands and cards of which nothing is known."""
    cards = [card for card in cards if not card.is_basic_land]
    real = {card.name: results.get(card.name, _NO_STATISTICS) for card in cards}
    games = {
        name: row.sample("gih_win_rate")
        for name, row in real.items()
        if row.gih_win_rate is not None
    }
    rates = {name: real[name].gih_win_rate or 0 for name in games}
    priors = _priors(rates, games, forecast)
    has_most = len(games) > len(cards) / 2
    ratings = []
    for card in cards:
        if (prior := priors.get(card.name)) is None:
            continue
        count, prior_games = games.get(card.name, 0), 0.25 / prior.error**2
        trust = count / (count + prior_games)
        rate = prior.win_rate + trust * (rates.get(card.name, 0) - prior.win_rate)
        estimate = Estimate(round(rate, 4), round(prior.error * (1 - trust) ** 0.5, 4))
        is_real = trust >= 0.5 or not (forecast and card.name in forecast.cards)
        plays = (
            count if has_most else _COPIES_OPENED.get(card.rarity, 0.1) * (card.in_boosters or 0.1)
        )
        ratings.append(
            Rating(card, estimate, "results" if is_real else "forecast", real[card.name], plays)
        )
    return sorted(ratings, key=lambda rating: -rating.win_rate)


def _priors(
    rates: Mapping[str, float], games: Mapping[str, int], forecast: Forecast | None
) -> dict[str, Estimate]:
    """What is expected of each card before its own results, at the level of the set's results."""
    priors = {}
    if rates:
        mean = statistics.fmean(rates.values(), [*games.values()])
        priors = dict.fromkeys(rates, Estimate(mean, _SPREAD))
    if forecast:
        both = [name for name in rates if name in forecast.cards]
        gaps = [rates[name] - forecast.cards[name].win_rate for name in both]
        shift = statistics.fmean(gaps, [games[name] for name in both]) if both else 0
        shift *= len(both) / (len(both) + 10)
        priors |= {
            name: Estimate(rate + shift, error) for name, (rate, error) in forecast.cards.items()
        }
    return priors
