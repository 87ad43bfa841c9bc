"""From the cards' scores and a playtest to win rates.

A playtest moves a card only by its surprise: how far it differs from what playtests usually say of such
a card. So a pilot's steady bias, such as a liking for big creatures, cancels out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Doubles
from draftbot.models.forecast.playtest import PlayedCard, Playtest
from draftbot.models.forecast.set_features import frequencies, pair_shares, playable_in_pairs
from draftbot.models.forecast.stored import Estimate, Forecast

MEASURES = (
    "edge",
    "edge if exact",
    "edge if unread",
    "edge if a land",
    "color edge",
    "extra turns",
)
RARITY_GROUPS = ("common", "uncommon", "rarer")
_USUAL_EDGE, _USUAL_COLOR_EDGE, _USUAL_EXTRA_TURNS = 0.035, 0.035, 0.4
_LARGEST_MEASURE = 2.0
_GAMES_TO_HALF_TRUST = 300
_GAMES_OF_NO_EDGE = 30
_UNPLAYED = PlayedCard(0, 0.0, 0.0, 0.0)


class CardScore(NamedTuple):
    """In about standard deviations of a set's real win rates, with the extremes drawn in."""

    strength: float
    expected: float
    """The blend of `MEASURES` that a playtest should give a card like it."""


@dataclass(frozen=True)
class Calibration:
    """From strengths to real win rates, and how far off those tend to be."""

    level: float
    slopes: Sequence[float]
    """Of `rate_terms`."""
    errors: Sequence[float]
    """By `RARITY_GROUPS`."""
    pair_level: float
    pair_weights: Sequence[float]
    pair_error: float


@dataclass(frozen=True)
class Blend:
    weights: Sequence[float]
    """Of `MEASURES`."""
    unplayed: Calibration
    played: Calibration

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Blend":
        unplayed, played = (Calibration(**stored[key]) for key in ("unplayed", "played"))
        return cls(stored["weights"], unplayed, played)


def drawn_in(values: Doubles, limit: float) -> Doubles:
    return np.asarray(limit * np.tanh(values / limit))


def rarity_groups(cards: Sequence[Card]) -> list[int]:
    known = RARITY_GROUPS[:-1]
    return [known.index(card.rarity) if card.rarity in known else len(known) for card in cards]


def rate_terms(strengths: Doubles) -> Doubles:
    """[card, term]: its strength, and the two tails, which the fit draws in."""
    return np.column_stack([strengths, strengths.clip(max=0) ** 3, strengths.clip(0) ** 3])


def measures(
    cards: Sequence[Card], unread: Mapping[str, float], playtest: Playtest | None
) -> tuple[Doubles, Doubles]:
    """[card, measure], and from 0 to 1 how far each card's games can be trusted."""
    played = playtest.cards if playtest else {}
    games, *columns = np.array([played.get(card.name, _UNPLAYED) for card in cards]).T
    scales = (_USUAL_EDGE, _USUAL_COLOR_EDGE, _USUAL_EXTRA_TURNS)
    edge, color_edge, turns = (
        drawn_in(
            (column - np.median(column)) / scale * games / (games + _GAMES_OF_NO_EDGE),
            _LARGEST_MEASURE,
        )
        for column, scale in zip(columns, scales, strict=True)
    )
    named = {
        "edge": edge,
        "edge if exact": edge * [not unread[card.name] for card in cards],
        "edge if unread": edge * [unread[card.name] for card in cards],
        "edge if a land": edge * [card.is_land for card in cards],
        "color edge": color_edge,
        "extra turns": turns,
    }
    trust = games / (games + _GAMES_TO_HALF_TRUST)
    return np.column_stack([named[name] for name in MEASURES]), trust


def pair_features(cards: Sequence[Card], strengths: Doubles) -> Doubles:
    """[pair, feature], each centred on the set's mean and scaled to a like spread.

    A pair's own simulated win rate is no feature: it mostly tells which colours the pilot plays well.
    """
    playable, shares = playable_in_pairs(cards), pair_shares(cards)
    # Better cards make more decks, and a gold card ends up with the few who can play it.
    played = frequencies(cards) / (1 + np.exp(-1.5 * strengths - 0.5))
    in_pair = playable.T * played / np.maximum(playable @ shares, 0.05) ** 0.6 + 1e-12
    gold = playable.T * (playable.sum(axis=1) <= 1.5) * np.sqrt(frequencies(cards))
    opened = playable.T * frequencies(cards) * [not card.is_land for card in cards] + 1e-12
    is_cheap = [card.is_creature and card.mana_value <= 2 for card in cards]
    commons = opened * [card.rarity == "common" for card in cards] + 1e-12
    named = {
        "cards": 10 * in_pair @ strengths / in_pair.sum(axis=1),
        "gold cards": 2 * gold @ strengths / (gold.sum(axis=1) + 0.5),
        "good commons": 25 * commons @ strengths.clip(0) / commons.sum(axis=1),
        # Few sets leave pairs without gold cards, and a larger scale lets the ridge heed those few.
        "support": 3 * np.log(shares),
        "cheap creatures": 35 * opened @ is_cheap / opened.sum(axis=1),
    }
    features = np.column_stack(list(named.values()))
    return np.asarray(features - shares @ features)


@dataclass(frozen=True)
class Scores:
    """All that a forecast needs of the rules text, and of the sets that it was fitted to."""

    cards: Mapping[str, CardScore]
    blend: Blend

    def forecast(
        self, cards: Sequence[Card], unread: Mapping[str, float], playtest: Playtest | None
    ) -> Forecast:
        """`unread` is how much of each card the engine lacks, from 0 to 1."""
        strengths, expected = np.array([self.cards[card.name] for card in cards]).T
        measured, trust = measures(cards, unread, playtest)
        strengths = strengths + trust * (measured @ self.blend.weights - expected)
        strengths -= strengths.mean()
        fit, unplayed = self.blend.played if playtest else self.blend.unplayed, self.blend.unplayed
        groups = rarity_groups(cards)
        known = trust * [1 - unread[card.name] for card in cards]
        least, most = np.take([fit.errors, unplayed.errors], groups, axis=1)
        errors = most + known * (least - most)
        rates = fit.level + rate_terms(strengths) @ fit.slopes
        pair_rates = fit.pair_level + pair_features(cards, strengths) @ fit.pair_weights
        return Forecast(
            _best_first([card.name for card in cards], rates, errors),
            _best_first(COLOR_PAIRS, pair_rates, np.full(len(COLOR_PAIRS), fit.pair_error)),
            playtest.games if playtest else 0,
        )


def _best_first(names: Sequence[str], rates: Doubles, errors: Doubles) -> dict[str, Estimate]:
    order = np.argsort(-rates, kind="stable").tolist()
    return {
        names[at]: Estimate(round(float(rates[at]), 5), round(float(errors[at]), 5)) for at in order
    }
