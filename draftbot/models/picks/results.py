"""Win rates and play counts, each put on a scale that means the same in every set."""

from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.models.picks.card_facts import CardFacts
from draftbot.models.picks.evidence import Evidence

RATE_SPREAD = 0.04
"""How far the win rates of a set's cards usually lie from their mean."""
ASSUMED_GAMES = 2000
"""For a win rate that comes without its sample size."""
# Each of these is the sample at which a figure is half believed.
RATE_GAMES, _DIFFERENCE_GAMES, _PAIR_GAMES = 200, 1500, 1200
_PAIR_PRIOR_GAMES = 30
_FEWEST_FOR_POPULARITY = 5
_LEAST_MEDIAN_GAMES = 50


class Results(NamedTuple):
    """For each card; 0 where it is not known."""

    reliability: Floats
    """From 0 with no games to 1 with very many."""
    win_rate: Floats
    """In spreads from the set's mean, not yet shrunk."""
    color_win_rate: Floats
    """The mean of that over its colours' commons and uncommons."""
    has_popularity: Floats
    popularity: Floats
    """The log of its games against the median of its rarity: people play what they take early."""


def results_of(cards: CardFacts, evidence: Evidence) -> Results:
    rates = np.where(cards.is_basic, np.nan, evidence["gih_win_rate"])
    known, counts = np.isfinite(rates), evidence["gih_games"]
    games = known * np.nan_to_num(counts, nan=ASSUMED_GAMES)
    reliability = games / (games + RATE_GAMES)
    win_rate = np.clip(centered(rates, games) / RATE_SPREAD, -4, 4)
    weights = cards.color_shares * (reliability * (cards.rarity <= 1) * ~cards.is_land)[:, None]
    by_color = centered(win_rate, weights.sum(axis=1)) @ weights / (weights.sum(axis=0) + 3)
    has_popularity, popularity = np.zeros((2, len(rates)))
    for rarity in np.unique(cards.rarity):
        alike = known & (counts > 0) & (cards.rarity == rarity)
        if alike.sum() >= _FEWEST_FOR_POPULARITY and np.ptp(counts[alike]):
            median = np.median(counts[alike])
            has_popularity[alike] = median >= _LEAST_MEDIAN_GAMES / 10
            popularity[alike] = np.log((counts[alike] + 2) / (median + 2))
    columns = (
        reliability,
        win_rate,
        cards.color_shares @ by_color,
        has_popularity,
        has_popularity * np.clip(popularity, -3, 1.5),
    )
    return Results(*(np.asarray(column, np.float32) for column in columns))


def centered(values: Floats, weights: Floats) -> Floats:
    """Less their weighted mean, and 0 where they are not known."""
    weights = weights * np.isfinite(values)
    mean = np.nan_to_num(values) @ weights / max(weights.sum(), 1e-9)
    return np.asarray(np.nan_to_num(values - mean), np.float32)


def rate_gap(evidence: Evidence, first: str, second: str) -> Floats:
    """One win rate less another, in spreads from the set's mean gap, shrunk when games are few."""
    games = np.nan_to_num(evidence["gih_games"], nan=ASSUMED_GAMES)
    gap = centered(evidence[first] - evidence[second], games) / RATE_SPREAD
    return np.asarray(np.clip(gap * games / (games + _DIFFERENCE_GAMES), -3, 3), np.float32)


class PairResults(NamedTuple):
    """0 where it is not known."""

    known: Floats
    """[card]"""
    affinity: Floats
    """[card, pair]: the log of how much more the pair plays it than the others that can."""
    splash: Floats
    """[card, pair]: how much a pair that cannot cast it plays it all the same."""
    gain: Floats
    """[card, pair]: what its win rate gains in the pair, beyond the pair's own strength."""
    share: Floats
    """[pair]: the log of the pair's games against the mean pair's."""
    win_rate: Floats
    """[pair]"""


def pair_results_of(cards: CardFacts, evidence: Evidence) -> PairResults:
    rates, in_hand = evidence["pair_gih_win_rate"], evidence["pair_gih_games"]
    played = evidence["pair_games_played"]
    games = np.nan_to_num(played if np.isfinite(played).any() else in_hand)
    games = games * ~cards.is_basic[:, None]
    shares = (games.sum(axis=0) + 1) / (games.sum() + games.shape[1])
    playable = np.where(cards.playable.any(axis=1, keepdims=True), cards.playable, 1)
    # The games that each pair would have if all that can cast the card liked it equally.
    at_home = (games * playable).sum(axis=1, keepdims=True)
    expected = shares * at_home / (playable @ shares)[:, None]
    known = games.sum(axis=1) / (games.sum(axis=1) + RATE_GAMES)
    affinity = playable * np.log((games + _PAIR_PRIOR_GAMES) / (expected + _PAIR_PRIOR_GAMES))
    splash = (1 - playable) * np.sqrt(games / (expected + _PAIR_PRIOR_GAMES))

    weights = np.isfinite(rates) * np.nan_to_num(in_hand, nan=_PAIR_GAMES)
    rates = np.nan_to_num(rates)
    overall = (rates * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 1)
    gains = rates - overall[:, None]
    by_pair = (gains * weights).sum(axis=0) / (weights.sum(axis=0) + _PAIR_GAMES)
    gain = (gains - by_pair) * weights / (weights + _PAIR_GAMES) * playable
    mean = (rates * weights).sum() / max(weights.sum(), 1)
    pair_rates = ((rates - mean) * weights).sum(axis=0) / (weights.sum(axis=0) + 10 * _PAIR_GAMES)
    columns = (
        known,
        np.clip(affinity, -2, 1.5),
        np.minimum(splash, 1.2),
        gain / RATE_SPREAD,
        np.maximum(np.log(shares * len(shares)), -3),
        pair_rates / RATE_SPREAD,
    )
    return PairResults(*(np.asarray(column, np.float32) for column in columns))
