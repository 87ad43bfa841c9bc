"""The pick model distilled into tables, for when hundreds of thousands of picks are needed at once.

A seat is reduced to its leaning to each pair of colours, and a card to its pull under each.
"""

from dataclasses import dataclass

import numpy as np

from draftbot.cards.mana import COLORS
from draftbot.datasets.drafts import Floats, Indices
from draftbot.drafting.boosters import Boosters
from draftbot.drafting.pods import draft_pods
from draftbot.models.picks.inputs import PACKS
from draftbot.models.picks.model import SetScorer

_LESSON_PODS = 24
_STEPS = 80
_COMMITMENT = 0.55
_FIT_FLOOR = 0.02


@dataclass(frozen=True)
class QuickPicker:
    playable: Floats
    """[card, pair]"""
    leanings: Floats
    """[card, pair]: what taking it adds to the log odds that the seat ends in that pair."""
    first_leaning: Floats
    pulls: Floats
    """[card, term]: its pull at the start, what the draft's progress adds, and each pair's part."""
    fit_weights: Floats

    def _terms(self, packs: Indices, leaning: Floats, progress: Floats) -> tuple[Floats, Floats]:
        """What `pulls` weighs for each seat, and what `fit_weights` does for each card on offer."""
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
        pulls: Floats = (self.pulls[packs] @ seats[:, :, None])[:, :, 0]
        return pulls + fit * (seats[:, :2] @ self.fit_weights)[:, None]

    @property
    def quality(self) -> Floats:
        """[card, pair]: its pull late in the draft on a seat of that pair, which is what gets played."""
        return self.pulls[:, :1] + 0.8 * self.pulls[:, 1:2] + self.pulls[:, 2:]

    @classmethod
    def distilled(cls, scorer: SetScorer, boosters: Boosters) -> "QuickPicker":
        strengths = scorer.first_pick_logits
        playable = scorer.arrays.colors[:, len(COLORS) :]
        is_spell = np.array([not card.is_land for card in scorer.catalog])
        weight = _COMMITMENT * is_spell * (1.2 + np.tanh(strengths / 4))
        pulls = np.zeros((len(strengths), 2 + playable.shape[1]), np.float32)
        pulls[:, 0], pulls[:, 1] = strengths, -0.3 * strengths
        picker = cls(
            playable,
            (weight[:, None] * playable).astype(np.float32),
            2 * np.log(scorer.arrays.pair_support),
            pulls,
            np.ones(2, np.float32),
        )
        picker._imitate(*lessons(scorer, boosters, _LESSON_PODS, seed=0))
        return picker

    def _imitate(self, packs: Indices, pools: Floats, wanted: Floats) -> None:
        """Adam on the cross-entropy with the pick model's probabilities."""
        progress = pools.sum(axis=1) / (PACKS * packs.shape[1])
        seats, fit = self._terms(packs, self.first_leaning + pools @ self.leanings, progress)
        absent, cells = 1e4 * (wanted == 0), (np.arange(len(packs))[:, None], packs)
        start, by_card = self.pulls.copy(), np.zeros_like(pools)
        parameters = (self.pulls, self.fit_weights)
        moments = [np.zeros((2, *parameter.shape), np.float32) for parameter in parameters]
        for step in range(_STEPS):
            logits = self._logits(packs, seats, fit) - absent.astype(np.float32)
            odds = np.exp(logits - logits.max(axis=1, keepdims=True))
            errors = odds / odds.sum(axis=1, keepdims=True) - wanted
            by_card[cells] = errors
            slopes = (
                by_card.T @ seats + 0.1 * (self.pulls - start),
                (errors * fit).sum(axis=1) @ seats[:, :2],
            )
            for parameter, slope, (mean, square) in zip(parameters, slopes, moments, strict=True):
                mean[:] += 0.2 * (slope - mean)
                square[:] += (slope**2 - square) / min(step + 1, 20)
                parameter[:] -= 0.2 * (1 - step / _STEPS) * mean / (np.sqrt(square) + 0.05)


def lessons(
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
