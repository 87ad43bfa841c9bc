"""A card's strength: how early people take it, as log odds, with how sure we are of that.

A card that is taken on average at pick m of n has strength log((n + 0.5 - m) / (m - 0.75)). The
prior is updated by Bayes' rule, on a grid, with grades and with where the card was taken and seen.
One rule thus serves three drafts and three million.
"""

from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.models.picks.card_facts import CardFacts
from draftbot.models.picks.evidence import Evidence

_STEP = 0.1
_GRID = np.arange(-3.5, 4.2, _STEP, dtype=np.float32)
_PICK_VARIANCE = 0.2
"""The pick at which a card goes has this variance times (m - 1)(n - m)."""
_PICK_SKEW = 0.235
"""That of a beta-binomial distribution with such a variance."""
_SIGHTINGS_ALIKE = 1.3
"""One pack is seen twice, and one table's tastes show in all its packs."""
_COUNT_VARIANCE = 0.06
"""Of the log of how often cards of one rarity are opened."""
_ASSUMED_SAMPLE = 2000
_GRADE_CORRELATION = 0.8
"""With the order in which people pick. Assumed: no graded set with picks was on hand."""
_FEWEST_GRADES = 5


class Strength(NamedTuple):
    mean: Floats
    doubt: Floats
    """A standard deviation."""


def strength_at(average_pick: Floats, pack_size: int) -> Floats:
    pick = np.clip(average_pick, 1, pack_size)
    return np.asarray(np.log((pack_size + 0.5 - pick) / (pick - 0.75)), np.float32)


def _mean_pick(strength: Floats, pack_size: int) -> Floats:
    pick = 0.75 + (pack_size - 0.25) / (1 + np.exp(strength))
    return np.asarray(np.clip(pick, 1.01, max(pack_size - 0.01, 1.01)))


def _pick_variance(mean: Floats, pack_size: int) -> Floats:
    return np.asarray(_PICK_VARIANCE * (mean - 1) * np.maximum(pack_size - mean, 0.01))


def seen_at(strength: Floats, pack_size: int) -> tuple[Floats, Floats]:
    """The mean and variance of the pick at which it is seen: it is seen at each until it is taken."""
    mean = _mean_pick(strength, pack_size)
    variance = _pick_variance(mean, pack_size)
    skew = _PICK_SKEW * variance * (pack_size + 1 - 2 * mean)
    second, third = mean**2 + variance, mean**3 + 3 * mean * variance + skew
    seen = (second + mean) / (2 * mean)
    square = (2 * third + 3 * second + mean) / (6 * mean)
    return np.asarray(seen), np.maximum(square - seen**2, 0.02)


def _samples(evidence: Evidence) -> tuple[Floats, Floats]:
    """Each card's picks and sightings. Positions that come without them are from a whole dump."""
    assumed = np.nan_to_num(evidence["gih_games"] / 3, nan=_ASSUMED_SAMPLE) + 1
    picks, sightings = evidence["times_picked"], evidence["sightings"]
    return np.where(picks > 0, picks, assumed), np.where(sightings > 0, sightings, assumed * 3)


def picks_behind(evidence: Evidence, pack_size: int) -> float:
    """About how many picks the positions were counted from."""
    picks, sightings = _samples(evidence)
    return max(
        float(picks @ np.isfinite(evidence["average_pick"])),
        float(sightings @ np.isfinite(evidence["average_seen"])) / ((pack_size + 1) / 2),
    )


def with_positions(cards: CardFacts, evidence: Evidence, prior: Strength) -> Strength:
    size = cards.catalog.pack_size
    taken, seen = evidence["average_pick"], evidence["average_seen"]
    if not (np.isfinite(taken).any() or np.isfinite(seen).any()):
        return prior
    # Heavy tails: the prior is now and then far out, as for a card that wins the game by itself.
    log_odds = -4 * np.log1p(((_GRID - prior.mean[:, None]) / prior.doubt[:, None]) ** 2 / 5)
    grid_picks = _mean_pick(_GRID, size)
    picks, sightings = _samples(evidence)
    log_odds += _likelihood(taken, picks, grid_picks, _pick_variance(grid_picks, size))
    counted = evidence["sightings"]
    log_odds += _likelihood(seen, np.asarray(sightings / _SIGHTINGS_ALIKE), *seen_at(_GRID, size))
    if np.isfinite(counted).any():
        log_odds += _count_likelihood(cards, counted, _mean_pick(prior.mean, size), grid_picks)
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    mean = odds @ _GRID
    doubt = np.sqrt(np.maximum(odds @ _GRID**2 - mean**2, 0))
    return Strength(mean.astype(np.float32), doubt.astype(np.float32))


def measured(prior: Strength, values: Floats, variance: Floats | float) -> Strength:
    """After a measurement of each card's strength with this variance; NaN is no measurement."""
    gain = np.isfinite(values) * prior.doubt**2 / (prior.doubt**2 + variance)
    mean = prior.mean + gain * np.nan_to_num(values - prior.mean)
    return Strength(mean.astype(np.float32), (prior.doubt * np.sqrt(1 - gain)).astype(np.float32))


def with_grades(cards: CardFacts, evidence: Evidence, prior: Strength) -> Strength:
    grades = np.where(cards.is_basic, np.nan, evidence["grade"])
    known = np.isfinite(grades)
    if known.sum() < _FEWEST_GRADES or not grades[known].std():
        return prior
    # A list may cover only the best cards, or only the commons, so it takes their level and spread.
    spread = np.sqrt(prior.mean[known].var() + (prior.doubt[known] ** 2).mean())
    standard = np.clip((grades - grades[known].mean()) / grades[known].std(), -3, 3)
    values = prior.mean[known].mean() + spread * standard / _GRADE_CORRELATION
    return measured(prior, values, spread**2 * (_GRADE_CORRELATION**-2 - 1))


def _likelihood(observed: Floats, count: Floats, mean: Floats, variance: Floats) -> Floats:
    """[card, grid]: of an observed mean of `count` positions."""
    # No sample makes it surer than the grid is fine.
    floor = np.gradient(mean) ** 2 + 0.03**2
    variance = variance / count[:, None] + floor
    misfit = (observed[:, None] - mean) ** 2 / variance + np.log(variance)
    return np.asarray(np.nan_to_num(-misfit / 2))


def _count_likelihood(cards: CardFacts, counted: Floats, picks: Floats, grid: Floats) -> Floats:
    """[card, grid]. A card that is seldom seen at all is being taken early."""
    counts, opened = np.nan_to_num(counted), np.zeros(len(counted))
    usual = (cards.in_boosters | (counts > 0)) & ~cards.is_basic
    for rarity in np.unique(cards.rarity[usual]):
        alike = usual & (cards.rarity == rarity)
        opened[alike] = counts[alike].sum() / picks[alike].sum()
    expected = opened[:, None] * grid + 1e-6
    # Negative binomial, since a copy that is seen late has often been seen before.
    shape = 1 / (_COUNT_VARIANCE + 0.3 / (opened[:, None] + 0.3))
    fit = counts[:, None] * np.log(expected) - (counts[:, None] + shape) * np.log(expected + shape)
    return np.asarray(fit * (opened > 0)[:, None])
