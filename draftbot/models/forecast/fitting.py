"""Fitting the forecast to sets whose real win rates are known. It needs only NumPy.

One matrix inverse gives the model, and also exactly what it would have said of any one or two sets had
they been left out. Every later weight is fitted to such left-out predictions.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.models.forecast.blend import (
    RARITY_GROUPS,
    Blend,
    Calibration,
    CardScore,
    Scores,
    drawn_in,
    measures,
    pair_features,
    rarity_groups,
    rate_terms,
)
from draftbot.models.forecast.inputs import CardInputs, Hashes, feature_bytes
from draftbot.models.forecast.model import ForecastModel, Vocabulary, feature_kernel
from draftbot.models.forecast.playtest import Playtest
from draftbot.models.forecast.set_features import pair_shares, playable_in_pairs

WELL_MEASURED = 2000
"""Real games. Only cards with this many are used to calibrate or to score a forecast."""
_FEWEST_CARDS_A_FEATURE, _FEWEST_CARDS_A_TERM = 12, 4
_TERM_WEIGHTS = {"text": 0.1, "effects": 0.035}
# Variances, where a set's real rates have 1: of a card, of a colour within a set, and of a whole set.
_CARD_NOISE, _COLOR_NOISE, _SET_NOISE = 0.07, 0.07, 0.03
_USUAL_SPREAD = 0.04
# Bombs and unplayable cards are drawn in to this many standard deviations, or they would rule the fit.
_LARGEST_STRENGTH, _STRENGTH_SCALE = 1.5, 1.15
# Design drifts. This share of two cards' likeness fades with the number of sets between them.
_FADING_SHARE, _SETS_TO_FADE = 0.15, 9
# A pair's real rate by those of its cards and of its gold cards, as fitted where both are known.
_PAIR_BY_CARDS, _PAIR_BY_GOLD, _LEAST_PAIR_SHARE = 1.4, 0.3, 0.04
_PAIR_RIDGE = 100.0


@dataclass(frozen=True)
class KnownSet:
    """`rates` and `games` are the cards' real figures, with 0 games where there are none."""

    cards: Sequence[Card]
    inputs: Sequence[CardInputs]
    unread: Mapping[str, float]
    playtest: Playtest
    rates: Doubles
    games: Doubles
    pair_rates: Mapping[str, float]
    """Real ones, or else `inferred_pair_rates`."""

    @cached_property
    def is_measured(self) -> np.typing.NDArray[np.bool_]:
        return self.games >= WELL_MEASURED

    @cached_property
    def measured(self) -> tuple[Doubles, Doubles]:
        return measures(self.cards, self.unread, self.playtest)

    @cached_property
    def targets(self) -> Doubles:
        """[card, output]: its strength, then its playtest's measures."""
        usual = self.rates[self.is_measured]
        strengths = (self.games > 0) * (self.rates - usual.mean()) / usual.std()
        strengths = _STRENGTH_SCALE * drawn_in(strengths, _LARGEST_STRENGTH)
        return np.column_stack([strengths, self.measured[0]])

    def noise(self) -> Doubles:
        """[card, card]: the covariance of what no card's text could tell."""
        colors = np.array(
            [
                [(color in card.colors) / len(card.colors or "C") for color in COLORS]
                for card in self.cards
            ]
        )
        sampling = 0.25 / (self.games + 0.1) / _USUAL_SPREAD**2
        return np.asarray(
            np.diag(_CARD_NOISE + sampling) + _COLOR_NOISE * colors @ colors.T + _SET_NOISE
        )


def inferred_pair_rates(cards: Sequence[Card], rates: Doubles, games: Doubles) -> dict[str, float]:
    """From the cards' real rates, for the pairs that the set supports."""
    playable, shares = playable_in_pairs(cards), pair_shares(cards)
    level = np.average(rates, weights=games)
    in_pair = playable.T * games / np.maximum(playable @ shares, 0.05)
    gold = playable.T * (playable.sum(axis=1) <= 1.5) * np.sqrt(games)
    weights = _PAIR_BY_CARDS * in_pair / (in_pair.sum(axis=1, keepdims=True) + 1)
    weights += _PAIR_BY_GOLD * gold / (gold.sum(axis=1, keepdims=True) + 100)
    rows = zip(COLOR_PAIRS, (level + weights @ (rates - level)).tolist(), shares, strict=True)
    return {pair: rate for pair, rate, share in rows if share > _LEAST_PAIR_SHARE}


def _likeness(sets_between: Indices) -> Floats:
    fading = np.exp(-np.abs(sets_between) / _SETS_TO_FADE)
    return np.asarray(1 - _FADING_SHARE * (1 - fading), np.float32)


def _vocabulary(sets: Sequence[Sequence[Hashes]]) -> Vocabulary:
    """A term of only one set, such as the name of its mechanic, tells nothing of another."""
    documents = [terms for cards in sets for terms in cards]
    hashes, counts = np.unique(np.concatenate(documents), return_counts=True)
    in_sets = np.concatenate([np.unique(np.concatenate(cards)) for cards in sets])
    is_kept = (counts >= _FEWEST_CARDS_A_TERM) & (np.unique(in_sets, return_counts=True)[1] > 1)
    rarities = np.sqrt(np.log((len(documents) + 1) / counts[is_kept]))
    return Vocabulary(hashes[is_kept], rarities.astype(np.float16).astype(np.float32))


class _TermMatrix:
    """[card, term], sparse."""

    def __init__(self, sets: Sequence[Sequence[Hashes]], weight: float) -> None:
        self.vocabulary = _vocabulary(sets)
        documents = [terms for cards in sets for terms in cards]
        places, values = zip(*map(self.vocabulary.vector, documents), strict=True)
        self._rows = np.arange(len(documents)).repeat([len(row) for row in places])
        self._places, self._values = np.concatenate(places), np.concatenate(values)
        self._scale = weight * len(documents) / float(self._values @ self._values)

    def add_kernel_to(self, kernel: Floats) -> None:
        order = np.argsort(self._places, kind="stable")
        for entries in np.split(order, np.flatnonzero(np.diff(self._places[order])) + 1):
            rows, values = self._rows[entries], self._values[entries]
            kernel[np.ix_(rows, rows)] += self._scale * np.outer(values, values)

    def weights(self, example_weights: Floats) -> Floats:
        """[term, output]"""
        weights = np.zeros((len(self.vocabulary.hashes), example_weights.shape[1]), np.float32)
        np.add.at(weights, self._places, self._values[:, None] * example_weights[self._rows])
        return (self._scale * weights).astype(np.float16).astype(np.float32)


class Fit:
    def __init__(self, sets: Mapping[str, KnownSet]) -> None:
        """It takes three sets or more, the oldest first."""
        self._sets = sets
        inputs = [card for known in sets.values() for card in known.inputs]
        counts = Counter(name for card in inputs for name in card.features)
        self._names = sorted(name for name in counts if counts[name] >= _FEWEST_CARDS_A_FEATURE)
        self._examples = feature_bytes(inputs, self._names)
        self._terms = {
            kind: _TermMatrix(
                [[card.terms[kind] for card in known.inputs] for known in sets.values()], weight
            )
            for kind, weight in _TERM_WEIGHTS.items()
        }
        ends = np.cumsum([len(known.cards) for known in sets.values()])
        self._rows = dict(zip(sets, np.split(np.arange(len(inputs)), ends[:-1]), strict=True))
        kernel = feature_kernel(self._examples, self._examples)
        for terms in self._terms.values():
            terms.add_kernel_to(kernel)
        self._places = np.arange(len(sets)).repeat(np.diff(ends, prepend=0))
        for place, (code, rows) in enumerate(self._rows.items()):
            kernel[rows] *= _likeness(self._places - place)
            kernel[np.ix_(rows, rows)] += sets[code].noise()
        self._inverse = np.linalg.inv(kernel)
        self._solved = self._inverse @ np.concatenate([known.targets for known in sets.values()])

    def _predicted(self, code: str, also_without: str | None = None) -> Doubles:
        """[card, output] for one set, by the model that was fitted without it."""
        rows = np.concatenate([self._rows[other] for other in (code, also_without) if other])
        residuals = np.linalg.solve(self._inverse[np.ix_(rows, rows)], self._solved[rows])
        return np.asarray(self._sets[code].targets - residuals[: len(self._rows[code])])

    def _blend(self, without: str | None) -> Blend:
        others = [code for code in self._sets if code != without]
        sets = [self._sets[code] for code in others]
        predicted = [self._predicted(code, without) for code in others]
        residuals = [known.targets - row for known, row in zip(sets, predicted, strict=True)]
        surprises = [
            known.measured[1][:, None] * residual[:, 1:]
            for known, residual in zip(sets, residuals, strict=True)
        ]
        is_measured = np.concatenate([known.is_measured for known in sets])
        weights = np.linalg.lstsq(
            np.concatenate(surprises)[is_measured], np.concatenate(residuals)[is_measured, 0]
        )[0]
        unplayed = [row[:, 0] for row in predicted]
        played = [
            row + surprise @ weights for row, surprise in zip(unplayed, surprises, strict=True)
        ]
        return Blend(weights.tolist(), _calibration(sets, unplayed), _calibration(sets, played))

    def left_out(self, code: str) -> Scores:
        """One set's scores from a fit that used none of its real figures."""
        blend = self._blend(without=code)
        outputs = _two_outputs(self._predicted(code), blend).round(4).tolist()
        rows = zip(self._sets[code].cards, outputs, strict=True)
        return Scores({card.name: CardScore(*row) for card, row in rows}, blend)

    def model(self) -> ForecastModel:
        """For the set that comes next."""
        blend = self._blend(without=None)
        weights = _two_outputs(self._solved, blend).astype(np.float32)
        weights *= _likeness(len(self._sets) - self._places)[:, None]
        return ForecastModel(
            list(self._sets),
            self._names,
            self._examples,
            weights,
            {kind: terms.vocabulary for kind, terms in self._terms.items()},
            {kind: terms.weights(weights) for kind, terms in self._terms.items()},
            blend,
        )


def _two_outputs(outputs: Doubles, blend: Blend) -> Doubles:
    return np.column_stack([outputs[:, 0], outputs[:, 1:] @ blend.weights])


def _rising_fit(terms: Doubles, rates: Doubles) -> tuple[float, Doubles]:
    """Least squares without the terms that would slope down, and so put cards out of order."""
    centred, is_used = terms - terms.mean(axis=0), np.ones(terms.shape[1], bool)
    while ((slopes := np.linalg.lstsq(centred * is_used, rates)[0] * is_used) < 0).any():
        is_used[slopes.argmin()] = False
    return float((rates - terms @ slopes).mean()), slopes


def _calibration(sets: Sequence[KnownSet], scores: Sequence[Doubles]) -> Calibration:
    scores = [strengths - strengths.mean() for strengths in scores]
    is_measured = np.concatenate([known.is_measured for known in sets])
    strengths, rates, groups = (
        np.concatenate(columns)[is_measured]
        for columns in (scores, [s.rates for s in sets], [rarity_groups(s.cards) for s in sets])
    )
    level, slopes = _rising_fit(rate_terms(strengths), rates)
    squares = (rates - level - rate_terms(strengths) @ slopes) ** 2
    # One card at the overall error is added to each group, in case it has no other.
    errors = [
        float(np.sqrt(np.append(squares[groups == group], squares.mean()).mean()))
        for group in range(len(RARITY_GROUPS))
    ]
    return Calibration(level, slopes.tolist(), errors, *_pair_calibration(sets, scores))


def _pair_calibration(
    sets: Sequence[KnownSet], scores: Sequence[Doubles]
) -> tuple[float, list[float], float]:
    """Ridge regression within sets, then the level and the error across them."""
    features, rates = [], []
    for known, strengths in zip(sets, scores, strict=True):
        if rows := [COLOR_PAIRS.index(pair) for pair in known.pair_rates]:
            features.append(pair_features(known.cards, strengths)[rows])
            rates.append(np.array(list(known.pair_rates.values())))
    inputs, gaps = (
        np.concatenate([part - part.mean(axis=0) for part in parts]) for parts in (features, rates)
    )
    weights = np.linalg.solve(
        inputs.T @ inputs + _PAIR_RIDGE * np.eye(inputs.shape[1]), gaps @ inputs
    )
    rest = np.concatenate(rates) - np.concatenate(features) @ weights
    return float(rest.mean()), weights.tolist(), float(rest.std())
