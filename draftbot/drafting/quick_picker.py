"""The pick model distilled into tables, for when hundreds of thousands of picks are needed at once.

A seat is reduced to its leaning to each pair of colours, and a card to its pick score under each.
"""

from dataclasses import dataclass

import numpy as np

from draftbot.cards.mana import COLORS
from draftbot.core.arrays import Floats, Indices
from draftbot.drafting.boosters import Boosters
from draftbot.drafting.pods import draft_pods
from draftbot.models.picks.inputs import PACKS
from draftbot.models.picks.model import SetScorer

_EXAMPLE_PODS = 24
_ROUNDS = 4
_RIDGE = 0.2
_LEAST_WEIGHT = 0.01
_COMMITMENT = 0.55
_FIT_FLOOR = 0.02


@dataclass(frozen=True)
class QuickPicker:
    playable: Floats
    """[card, pair]"""
    leanings: Floats
    """[card, pair]: what taking it adds to the log odds that the seat ends in that pair."""
    first_leaning: Floats
    scores: Floats
    """[card, term]: its pick score at the start, what progress adds, and each pair's part."""
    fit_weights: Floats

    def _terms(self, packs: Indices, leaning: Floats, progress: Floats) -> tuple[Floats, Floats]:
        """What `scores` weighs for each seat, and what `fit_weights` does for each card on offer."""
        chances = np.exp(leaning - leaning.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        fit = (self.playable[packs] @ chances[:, :, None])[:, :, 0]
        return np.column_stack([np.ones_like(progress), progress, chances]), np.log(
            fit + _FIT_FLOOR
        )

    def logits(self, packs: Indices, leaning: Floats, progress: Floats) -> Floats:
        """[seat, place in the pack]"""
        return self._logits(packs, *self._terms(packs, leaning, progress))

    def _logits(self, packs: Indices, seats: Floats, fit: Floats) -> Floats:
        scores: Floats = (self.scores[packs] @ seats[:, :, None])[:, :, 0]
        return scores + fit * (seats[:, :2] @ self.fit_weights)[:, None]

    @property
    def quality(self) -> Floats:
        """[card, pair]: its pick score late in a draft of that pair, which is what gets played."""
        return self.scores[:, :1] + 0.8 * self.scores[:, 1:2] + self.scores[:, 2:]

    @classmethod
    def distilled(cls, scorer: SetScorer, boosters: Boosters) -> "QuickPicker":
        strengths = scorer.first_pick_logits
        playable = scorer.arrays.colors[:, len(COLORS) :]
        is_spell = np.array([not card.is_land for card in scorer.catalog])
        weight = _COMMITMENT * is_spell * (1.2 + np.tanh(strengths / 4))
        scores = np.zeros((len(strengths), 2 + playable.shape[1]), np.float32)
        scores[:, 0], scores[:, 1] = strengths, -0.3 * strengths
        picker = cls(
            playable,
            (weight[:, None] * playable).astype(np.float32),
            2 * np.log(scorer.arrays.pair_support),
            scores,
            np.ones(2, np.float32),
        )
        picker._imitate(*example_picks(scorer, boosters, _EXAMPLE_PODS, seed=0))
        return picker

    def _imitate(self, packs: Indices, pools: Floats, wanted: Floats) -> None:
        """Ridge regression of the pick model's logits, for the cards and the fit weights in turn."""
        progress = pools.sum(axis=1) / (PACKS * packs.shape[1])
        seats, fit = self._terms(packs, self.first_leaning + pools @ self.leanings, progress)
        # Errors matter among the cards that might be taken.
        weights = np.sqrt(wanted) * (1 - wanted)
        weights[wanted > 0] += _LEAST_WEIGHT
        targets = np.log(np.maximum(wanted, 1e-9))

        def centered(values: Floats) -> Floats:
            """A softmax ignores what is added to a whole pack."""
            means = (weights * values).sum(axis=1) / weights.sum(axis=1)
            return np.asarray(values - means[:, None])

        def by_card(values: Floats) -> Floats:
            """[card, pick]"""
            table = np.zeros_like(pools)
            np.put_along_axis(table, packs, values, axis=1)
            return table.T

        size = seats.shape[1]
        products = (seats[:, :, None] * seats[:, None, :]).reshape(len(seats), -1)
        by_term = (by_card(weights) @ products).reshape(-1, size, size) + _RIDGE * np.eye(size)
        roots, start = np.sqrt(weights), self.scores.copy()
        fit_terms = ((roots * centered(fit))[:, :, None] * seats[:, None, :2]).reshape(-1, 2)
        for _ in range(_ROUNDS):
            errors = centered(targets - self._logits(packs, seats, fit))
            self.fit_weights[:] += np.linalg.lstsq(fit_terms, (roots * errors).ravel())[0]
            errors = centered(targets - self._logits(packs, seats, fit))
            gains = by_card(weights * errors) @ seats - _RIDGE * (self.scores - start)
            self.scores[:] += np.linalg.solve(by_term, gains[:, :, None])[:, :, 0]


def example_picks(
    scorer: SetScorer, boosters: Boosters, pods: int, seed: int
) -> tuple[Indices, Floats, Floats]:
    """Picks as the pick model meets them: the pack, the pool's counts, and its probabilities.

    A pack is padded with cards that have probability 0.
    """
    parts = []

    def watch(packs: Floats, pools: Floats, logits: Floats) -> None:
        cards = np.argsort(packs == 0, axis=1, kind="stable")[:, : scorer.catalog.pack_size]
        odds = np.exp(np.take_along_axis(logits, cards, 1) - logits.max(axis=1, keepdims=True))
        parts.append((cards, pools.copy(), odds / odds.sum(axis=1, keepdims=True)))

    draft_pods(scorer, boosters, pods, seed, adjustment=watch)
    packs, pools, wanted = map(np.concatenate, zip(*parts, strict=True))
    return packs, pools, wanted
