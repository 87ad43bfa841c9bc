"""Fitting the evaluator's weights: to cards' win rates, to simulated games and to people's records."""

from collections.abc import Mapping, Sequence

import numpy as np

from draftbot.core.arrays import Doubles, Indices
from draftbot.models.evaluator.deck_scorer import win_chance
from draftbot.models.evaluator.gaps import gap_features, real_gaps
from draftbot.models.ratings import CardRatings, Evidence

_FEWEST_GAMES = 2000
_CARD_SPREAD = 0.06
_LEVEL_SPREADS = np.array([0.2, 0.2])
# Where each of a deck's weights is drawn to, and how firmly. The records cover only two sets, and
# few of their decks are badly built. A card is drawn in 40% of games and a point is 0.04 in log
# odds, which gives the first two. People are torn between a 17th land and a 24th spell, which is
# about 0.04 worse than a usual one. Records compare the decks of different pools, and cannot show
# the worth of people's choice within one, so its weight is held where builds stay close to theirs.
_DECK_PRIORS = {
    "cards": (1.6, 0.3),
    "people": (0.022, 0.003),
    "known_people": (0.05, 0.005),
    "opening_hand": (0.2, 0.2),
    "not_seen": (0.0, 0.2),
    "pair": (4.0, 1.0),
    "colors": (0.8, 0.1),
    "land_balance": (0.8, 0.1),
    "curve": (0.6, 0.15),
    "lands": (-0.03, 0.008),
    "base": (0.2, 10.0),
}


def _named(names: Sequence[str], weights: Doubles) -> dict[str, float]:
    return dict(zip(names, weights[: len(names)].round(5).tolist(), strict=True))


def logistic_regression(
    rows: Doubles, wins: Doubles, games: Doubles, means: Doubles, spreads: Doubles, steps: int = 6
) -> Doubles:
    """By Newton's method, under independent normal priors."""
    weights, precision = means.copy(), spreads**-2.0
    for _ in range(steps):
        chances = win_chance(rows @ weights)
        slope = rows.T @ (wins - games * chances) - precision * (weights - means)
        curvature = rows.T * (games * chances * (1 - chances)) @ rows + np.diag(precision)
        weights += np.linalg.solve(curvature, slope)
    return weights


def least_squares(
    terms: Mapping[str, Doubles], targets: Doubles
) -> tuple[dict[str, float], Doubles]:
    """The weights, and the errors that are left."""
    rows = np.column_stack(list(terms.values()))
    weights = np.asarray(np.linalg.lstsq(rows, targets)[0], np.float64)
    return _named(list(terms), weights), targets - rows @ weights


def fit_prior(sets: Sequence[Evidence], features: Sequence[str]) -> dict[str, float]:
    """From these of `Evidence.prior_features`, over the spells whose win rates are well known."""
    columns, targets = [], []
    for evidence in sets:
        rates, games = evidence.results[:, :, 0]
        known = (games >= _FEWEST_GAMES) & (evidence.is_spell > 0)
        found = evidence.prior_features()
        rows = np.column_stack([found[name] for name in features])[known]
        columns.append(rows - rows.mean(axis=0))
        targets.append(rates[known] - rates[known].mean())
    terms = dict(zip(features, np.concatenate(columns).T, strict=True))
    weights, errors = least_squares(terms, np.concatenate(targets))
    return weights | {"error": round(float(errors.std()), 5)}


def fit_gaps(sets: Sequence[tuple[Evidence, CardRatings]], figure: str) -> dict[str, float]:
    """From `gap_features`, over the spells whose gaps are well known."""
    columns, targets = [], []
    for evidence, ratings in sets:
        (gaps, games), features = real_gaps(evidence, figure), gap_features(evidence, ratings)
        if (known := games >= _FEWEST_GAMES).any():
            rows = np.column_stack(list(features.values()))[known]
            columns.append(rows - rows.mean(axis=0))
            targets.append(gaps[known] - gaps[known].mean())
    terms = dict(zip(features, np.concatenate(columns).T, strict=True))
    weights, errors = least_squares(terms, np.concatenate(targets))
    return weights | {"error": round(float(errors.std()), 5)}


def fit_shape(
    terms: Mapping[str, Doubles], cards: Doubles, pairs: Indices, scores: Doubles
) -> dict[str, float]:
    """From one set's games. Each card has a weight of its own, so the terms explain only the rest."""
    decks = np.column_stack([*terms.values(), cards])
    spreads = np.array([1.0] * len(terms) + [_CARD_SPREAD] * cards.shape[1])
    rows = decks[pairs[0]] - decks[pairs[1]]
    weights = logistic_regression(rows, scores, np.ones(len(scores)), 0 * spreads, spreads)
    return _named(list(terms), weights)


def fit_deck(
    terms: Mapping[str, Doubles], wins: Doubles, games: Doubles, is_typical: Doubles
) -> dict[str, float]:
    """From people's records. Those that were sampled by their result have a base rate of their own."""
    means, spreads = np.array([*(_DECK_PRIORS.get(name, (0, 1)) for name in terms), (0, 10)]).T
    rows = np.column_stack([*terms.values(), 1 - is_typical])
    return _named(list(terms), logistic_regression(rows, wins, games, means, spreads))


def fit_level(logits: Doubles, base: float, wins: Doubles, games: Doubles) -> dict[str, float]:
    """What brings these decks' log odds, around `base`, to their records."""
    rows = np.column_stack([logits - base, np.ones(len(logits))])
    scale, level = logistic_regression(rows, wins, games, np.array([1, base]), _LEVEL_SPREADS)
    return _named(["scale", "lift"], np.array([scale, level - base]))
