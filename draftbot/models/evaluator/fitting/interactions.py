"""The cards that do better in one colour pair, and those that need each other.

Each is scored alone on what the cards' own effects leave, since there are tens of thousands. Its
feature is centred within the colour pair, so it moves no card's overall effect.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Doubles, Floats, Indices, Mask
from draftbot.models.evaluator.corrections import presence
from draftbot.models.evaluator.fitting.effects import Effects, terms_of
from draftbot.models.evaluator.fitting.sample import Batch, Sample
from draftbot.models.evaluator.fitting.shrinkage import Estimates, Mixture, kept_shares

_IN_A_PAIR = Mixture((0, 0.01, 0.02, 0.04, 0.08, 0.16), (0.6, 0.25, 0.1, 0.04, 0.009, 0.001))
_TOGETHER = Mixture((0, 0.02, 0.05, 0.12, 0.3), (0.97, 0.025, 0.004, 0.0009, 0.0001))
# A quarter of a point. Smaller ones would only slow the builder and sway its ties.
_LEAST_SYNERGY, _MOST_SYNERGIES = 0.01, 300
# About 20 games with both cards.
_LEAST_INFORMATION = 5.0
_PRESENCE = presence(np.arange(256.0)).astype(np.float32)
_A_COPY = _PRESENCE / np.maximum(np.arange(256, dtype=np.float32), 1)


class Scores(NamedTuple):
    """Each is [from decks alone or also from hands, slope or curvature, card, ...]."""

    in_pairs: Doubles
    together: Doubles


@dataclass(frozen=True)
class Interactions:
    in_pairs: Doubles
    """[card, pair]"""
    pairs: Doubles
    partners: Indices
    synergies: Doubles


class Screen:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        # [copies or presence, card, pair]
        self._usual = np.zeros((2, sample.decks.shape[1], len(COLOR_PAIRS)), np.float32)
        games = np.zeros(len(COLOR_PAIRS), np.float32)
        for batch in sample.batches(sample.training):
            played = sample.played[batch.builds].astype(np.float32)
            self._usual[0, :, batch.pair] += played @ batch.decks
            self._usual[1, :, batch.pair] += played @ _PRESENCE[sample.decks[batch.builds]]
            games[batch.pair] += played.sum()
        self._usual /= np.maximum(games, 1)

    def scores(self, chosen: Mask, effects: Effects) -> Scores:
        return self._sample.summed(partial(self._scores, effects), chosen)

    def _scores(self, effects: Effects, batches: Iterable[Batch]) -> Scores:
        sample, (_, count, pairs) = self._sample, self._usual.shape
        found = Scores(np.zeros((2, 2, count, pairs)), np.zeros((2, 2, count, count)))

        def add(view: int, copies: Floats, held: Floats, left: Floats, weights: Floats) -> None:
            found.in_pairs[view][:, spells, batch.pair] += left @ copies, weights @ copies**2
            squares = held * held
            squares *= np.sqrt(weights)[:, None]
            cells = np.ix_(spells, spells)
            found.together[view, 0][cells] += held.T @ (held * left[:, None])
            found.together[view, 1][cells] += squares.T @ squares

        for batch in batches:
            spells, rows = sample.spells[batch.pair], batch.rows
            decks, usual = sample.decks[batch.builds][:, spells], self._usual[:, spells, batch.pair]
            copies, held = decks - usual[0], _PRESENCE[decks] - usual[1]
            explained = terms_of(sample, batch) @ effects.in_decks.astype(np.float32)
            weights = batch.by_build(sample.weights)
            add(0, copies, held, batch.by_build(sample.residuals) - weights * explained, weights)
            if effects.by_luck:
                luck, weights = (
                    sample.luck(batch)[0],
                    sample.weights[batch.games].astype(np.float32),
                )
                explained = explained[rows] + luck @ effects.in_hand[spells].astype(np.float32)
                left = sample.residuals[batch.games].astype(np.float32) - weights * explained
                luck *= effects.by_luck
                add(1, copies[rows] + luck, held[rows] + luck * _A_COPY[decks][rows], left, weights)
        return found

    def found(self, scores: Scores) -> Interactions:
        slopes, curvatures = np.moveaxis(scores.in_pairs, 1, 0)
        # What all its pairs share is the card's own.
        shares = curvatures / np.maximum(curvatures.sum(axis=2, keepdims=True), 1e-9)
        slopes = slopes - shares * slopes.sum(axis=2, keepdims=True)
        in_pairs = (1 - shares[0]) * self._believed(slopes, curvatures * (1 - shares), _IN_A_PAIR)

        slopes, curvatures = np.moveaxis(scores.together, 1, 0)
        together = self._believed(slopes, np.triu(curvatures, 1), _TOGETHER)
        best = np.argsort(-np.abs(together), axis=None, kind="stable")[:_MOST_SYNERGIES]
        best = best[np.abs(together.ravel()[best]) >= _LEAST_SYNERGY]
        partners, synergies = np.array(np.divmod(best, len(together))), together.ravel()[best]

        # The evaluator multiplies plain counts, so the centring goes into its other terms.
        copies, held = self._usual.astype(float)
        pairs = synergies @ (held[partners[0]] * held[partners[1]]) - (in_pairs * copies).sum(
            axis=0
        )
        a_copy = np.where(copies > 0, held / np.maximum(copies, 1e-9), 1)
        for card, partner in (partners, partners[::-1]):
            np.add.at(in_pairs, card, -synergies[:, None] * held[partner] * a_copy[card])
        return Interactions(in_pairs, pairs, partners, synergies)

    def _believed(self, slopes: Doubles, curvatures: Doubles, mixture: Mixture) -> Doubles:
        """By the view that explains the results better."""
        views = []
        for slope, curvature in zip(slopes, curvatures, strict=True):
            believed, is_known = np.zeros(slope.shape), curvature >= _LEAST_INFORMATION
            means = slope[is_known] / curvature[is_known]
            found = Estimates(means, self._sample.dispersion / curvature[is_known])
            kept, evidence = kept_shares(found, mixture)
            believed[is_known] = kept * means
            views.append((evidence if is_known.any() else -np.inf, believed))
        return max(views, key=lambda view: view[0])[1]
