"""Each card's effect, and those of the colour pairs, land counts and splashes.

The games give two views of a card. Between decks, its wins are its effect and whatever else goes
with playing it, such as skill. Within a deck, the games in which it happened to be seen are an
experiment, though on a scale of their own. What the two views share is the card's effect.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Doubles, Floats, Mask
from draftbot.models.evaluator.fitting.sample import BUILD_TERMS, Batch, Sample
from draftbot.models.evaluator.fitting.shrinkage import (
    Estimates,
    Mixture,
    kept_shares,
    leave_own_prior_out,
    memberships,
)

# A card's effect is in units of the prior's doubt about it. What only one view shows is in log odds.
_EFFECT = Mixture((0.25, 0.5, 1, 2, 4, 8, 16), (0.1, 0.2, 0.3, 0.25, 0.1, 0.04, 0.01))
_ONLY_IN_DECKS = Mixture((0.003, 0.015, 0.05, 0.15), (0.6, 0.3, 0.07, 0.03))
_ONLY_IN_HAND = Mixture((0.004, 0.015, 0.05), (0.6, 0.35, 0.05))
_NOTHING = Mixture((0,), (1,))
_TERM = Mixture((1, 3, 9), (0.8, 0.17, 0.03))
# The first three multiply the prior's own parts.
_TERM_SPREADS = {
    "colors": 0.12, "land_balance": 0.12, "curve": 0.25,
    "splash": 0.015, "splashed": 0.007, "support": 0.012, "lands": 0.01, "lands_squared": 0.005,
}  # fmt: skip
# Decks that were played say little of those that are badly built, whose cost must stay.
_LEAST_WEIGHT = {"colors": -0.4, "land_balance": -0.4, "curve": -0.7}
_PAIR_SPREAD, _BASE_SPREAD = 0.025, 1.0
# Of the trends over cards: with the prior's worth, with each mana of cost, and with being a creature.
_TREND_SPREADS = (0.12, 0.002, 0.005)
_HAND_TREND_SPREADS = (0.3, 0.02, 0.03)
# The doubt about what was taken out for its players' skill, as a share of that.
_SKILL_DOUBT, _SKILL_SPREAD = 0.4, 0.03
# Hands count where cards matter in them at least this much, as they do in any real game.
_LEAST_SCALE, _SCALE_SPREAD = 0.3, 0.5
_FOOLED = 0.06
_ROUNDS = 3


class Sums(NamedTuple):
    """All that the regressions need of some games. Columns are cards, then `terms_of`."""

    curvature: Doubles
    slope: Doubles
    skill: Doubles
    """The slopes if the result were its player's `unbiased` skill, and the `expected`."""
    hand_curvature: Doubles
    hand_slope: Doubles
    seen: Doubles
    """The sum of the share of spells that were seen, and the games that show any."""

    @classmethod
    def of(cls, sample: Sample, chosen: Mask) -> "Sums":
        return sample.summed(partial(cls._of_batches, sample), chosen)

    @classmethod
    def _of_batches(cls, sample: Sample, batches: Iterable[Batch]) -> "Sums":
        cards = sample.decks.shape[1]
        size = cards + len(COLOR_PAIRS) + len(BUILD_TERMS) + 1
        shapes = (size, size), size, (2, size), (cards, cards), cards, 2
        sums = cls._make(map(np.zeros, shapes))
        for batch in batches:
            rows, weights = terms_of(sample, batch), batch.by_build(sample.weights)
            drafts, players = sample.games.draft[batch.builds], sample.players
            skill = np.array([players.unbiased[drafts], players.expected[drafts]], np.float32)
            sums.slope[:] += batch.by_build(sample.residuals) @ rows
            sums.skill[:] += (weights * skill) @ rows
            rows *= np.sqrt(weights)[:, None]
            sums.curvature[:] += rows.T @ rows
            if sample.has_hands:
                (luck, seen), spells = sample.luck(batch), sample.spells[batch.pair]
                sums.seen[:] += seen, luck.any(axis=1).sum()
                sums.hand_slope[spells] += sample.surprises[batch.games].astype(np.float32) @ luck
                luck *= np.sqrt(sample.weights[batch.games], dtype=np.float32)[:, None]
                sums.hand_curvature[np.ix_(spells, spells)] += luck.T @ luck
        return sums


def terms_of(sample: Sample, batch: Batch) -> Floats:
    builds = batch.builds
    terms = batch.decks, sample.pairs[builds], sample.build_terms[builds], np.ones((len(builds), 1))
    return np.hstack(terms, dtype=np.float32)


@dataclass(frozen=True)
class Effects:
    """In log odds, beyond the prior."""

    cards: Doubles
    errors: Doubles
    pairs: Doubles
    build: dict[str, float]
    company: Doubles
    """By card: the wins that go with playing it, and are neither its own nor `Players.expected`."""
    in_decks: Doubles
    """By column of `terms_of`: all that predicts a build's wins."""
    in_hand: Doubles
    """By card: what being seen adds."""
    by_luck: float
    """The copies in a deck that one copy of `Sample.luck` is worth; 0 if hands tell nothing."""


class _Cards(NamedTuple):
    effects: Doubles
    errors: Doubles
    in_decks: Doubles
    in_hand: Doubles
    deck_variances: Doubles
    hand_variances: Doubles


class Regression:
    def __init__(self, sample: Sample, sums: Sums, worth: Doubles, doubt: Doubles) -> None:
        """`worth` and `doubt` are the prior's, for each card."""
        shape, self._count = sample.prior.shape, len(worth)
        self._is_drafted = shape.mana.basic_type.sum(axis=1) == 0
        self._doubt, self._values = np.maximum(doubt * self._is_drafted, 1e-5), sample.values
        is_spell, cost, is_creature = shape.facts[:, 1:4].T
        self._trends = is_spell[:, None] * np.column_stack([worth, cost - 3, is_creature - 0.6])
        # A trend is a sum of cards, so its column follows from theirs.
        trends = np.pad(self._trends, ((0, len(sums.slope) - self._count), (0, 0)))
        self._columns = columns = np.hstack([np.eye(len(sums.slope)), trends])
        self._curvature = columns.T @ sums.curvature @ columns / sample.dispersion
        self._slope = sums.slope @ columns / sample.dispersion
        terms = [_TERM_SPREADS[name] for name in BUILD_TERMS]
        self._spreads = np.array(
            [*[_PAIR_SPREAD] * len(COLOR_PAIRS), *terms, _BASE_SPREAD, *_TREND_SPREADS]
        )

        variances = np.concatenate([(_SKILL_SPREAD * self._is_drafted + 1e-5), self._spreads]) ** 2
        penalised = self._curvature * sample.dispersion + np.diag(1 / variances)
        skill = columns @ np.linalg.solve(penalised, (sums.skill @ columns).T)
        self._skill, self._predicted_skill = skill[: self._count].T

        # In these units a card's effect in hand is about that of a copy in the deck.
        self._seen = max(float(sums.seen[0] / max(sums.seen[1], 1)), 1e-3)
        self._hand = sums.hand_curvature / self._seen**2, sums.hand_slope / self._seen

    def solved(self) -> Effects:
        by_decks = self._solved(0)
        if not (scale := self._hand_scale(by_decks.cards)):
            return by_decks
        # A card that wins only by its company would make hands seem to matter less.
        both = self._solved(scale)
        is_fooled = np.abs(both.company - by_decks.company) > _FOOLED
        if is_fooled.any():
            both = self._solved(self._hand_scale(by_decks.cards * ~is_fooled) or scale)
        return both

    def _hand_scale(self, effects: Doubles) -> float:
        """How far the cards that win in decks also win when seen. 0 if that is not to be found."""
        (curvature, slope), values = self._hand, self._values + effects
        precision, total = values @ curvature @ values, values @ slope
        if total <= max(_LEAST_SCALE * precision, 2 * np.sqrt(abs(precision))):
            return 0
        return float((total + _SCALE_SPREAD**-2) / (precision + _SCALE_SPREAD**-2))

    def _solved(self, scale: float) -> Effects:
        count, trends = self._count, len(_TREND_SPREADS)
        deck_variances = hand_variances = (2 * self._doubt) ** 2
        term_variances = self._spreads**2
        for _ in range(_ROUNDS):
            variances = np.concatenate([deck_variances, term_variances])
            means, noise = leave_own_prior_out(self._curvature, self._slope, variances)
            terms = Estimates(means[count:], noise[count:])
            kept = kept_shares(terms, _TERM, self._spreads)[0]
            term_variances = terms.variances * kept / np.maximum(1 - kept, 1e-9)
            expected = self._values + self._trends @ (kept * terms.means)[-trends:]
            in_hand = self._in_hand(scale * expected, hand_variances)
            cards = self._shared(Estimates(means[:count], noise[:count]), in_hand, scale)
            deck_variances, hand_variances = cards.deck_variances, cards.hand_variances

        own = self._curvature[count:, count:] + np.diag(1 / term_variances)
        left = self._slope[count:] - self._curvature[count:, :count] @ cards.in_decks
        weights = np.linalg.solve(own, left)
        build = zip(BUILD_TERMS, weights[len(COLOR_PAIRS) :].tolist(), strict=False)
        return Effects(
            (cards.effects + self._trends @ weights[-trends:]) * self._is_drafted,
            cards.errors,
            weights[: len(COLOR_PAIRS)],
            {name: max(weight, _LEAST_WEIGHT.get(name, -np.inf)) for name, weight in build},
            cards.in_decks - cards.effects + self._skill - self._predicted_skill,
            self._columns @ np.concatenate([cards.in_decks, weights]),
            (scale * expected + cards.in_hand) / self._seen,
            scale / self._seen,
        )

    def _in_hand(self, expected: Doubles, variances: Doubles) -> Estimates:
        """Beyond what is expected, and beyond trends of its own: cheap cards gain by coming early."""
        curvature, slope = self._hand
        columns = np.column_stack([np.eye(self._count), self._values, self._trends[:, 1:]])
        means, noise = leave_own_prior_out(
            columns.T @ curvature @ columns,
            (slope - curvature @ expected) @ columns,
            np.concatenate([variances, np.square(_HAND_TREND_SPREADS)]),
        )
        return Estimates(means[: self._count], noise[: self._count])

    def _shared(self, in_decks: Estimates, in_hand: Estimates, scale: float) -> _Cards:
        """Each card's posterior, over every size of its effect and of what only one view shows."""
        mixtures = [_EFFECT, *((_ONLY_IN_DECKS, _ONLY_IN_HAND) if scale else (_NOTHING, _NOTHING))]
        grids = np.meshgrid(*(np.square(each.spreads) for each in mixtures), indexing="ij")
        by_card = (*in_decks, *in_hand, self._doubt, self._skill, self._is_drafted)
        deck, deck_noise, hand, hand_noise, doubt, skill, is_drafted = (
            each[:, None, None, None] for each in by_card
        )
        effect = doubt**2 * grids[0]
        deck_spread = effect + is_drafted * (grids[1] + (_SKILL_DOUBT * skill) ** 2)
        hand_spread, both = scale**2 * effect + grids[2] + 1e-10, scale * effect
        deck_total, hand_total = deck_spread + deck_noise, hand_spread + hand_noise
        determinant = deck_total * hand_total - both**2
        by_deck = (hand_total * deck - both * hand) / determinant
        by_hand = (deck_total * hand - both * deck) / determinant
        misfit = deck * by_deck + hand * by_hand + np.log(determinant)
        chances = memberships(-misfit / 2, mixtures)[0]

        def mean(values: Doubles) -> Doubles:
            return np.asarray((chances * values).sum(axis=(1, 2, 3)))

        effects = effect * by_deck + both * by_hand
        told = effect**2 * (hand_total - 2 * scale * both + scale**2 * deck_total) / determinant
        variances = mean(effect - told + effects**2) - mean(effects) ** 2
        return _Cards(
            mean(effects),
            np.sqrt(np.maximum(variances, 0)),
            mean(deck_spread * by_deck + both * by_hand),
            mean(both * by_deck + hand_spread * by_hand),
            mean(deck_spread),
            mean(hand_spread),
        )
