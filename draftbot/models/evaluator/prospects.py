"""The deck that a part-drafted pool will become, without drafting the rest."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.cards.mana_sources import supplied_colors
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.models.evaluator.corrections import presence
from draftbot.models.evaluator.deck_scorer import DeckScorer
from draftbot.models.evaluator.mana import PAIR_COLORS, counts_colors, signposted_triples
from draftbot.models.evaluator.shape import USUAL_SPELLS
from draftbot.models.picks.inputs import PACKS

# Candidates for the log odds of the last card to make the deck. The least is that of any filler.
_CUT_OFFS = np.linspace(-0.16, 0.06, 12)
# As the evaluator finds them in built decks, in its `colors` term: a splashed spell, and a land of
# both colours.
_SPLASH_COST, _LAND_VALUE = 0.117, 0.051
# Most splashes are passed over, since a deck has room for one colour's at most.
_SPLASHED, _SPLASHED_IF_GOLD = 0.27, 0.75
# A pack's last pick brings e^-2 of what its first does. With it, real drafts' figures stay level.
_DECLINE = 2.0


def share_left(taken: ArrayLike, picks: int) -> Doubles:
    """Of what a draft's picks bring, after so many of them."""
    packs, part = np.divmod(np.minimum(np.asarray(taken, float), picks) * PACKS / picks, 1)
    return np.asarray(1 - (packs + np.expm1(-_DECLINE * part) / np.expm1(-_DECLINE)) / PACKS)


class Prospects:
    """In each pair, the best 23 among the pool and the picks to come; then a soft best of the pairs.

    The sum of the best 23 values is the least, over cut-offs, of 23 times the cut-off plus each
    value's excess over it. Unlike a sort, that adds up over cards and over expected cards.
    """

    def __init__(self, cards: Sequence[Card], scorer: DeckScorer) -> None:
        quality, weights = scorer.quality, scorer.calibration.deck
        self._weights = scorer.calibration.prospects
        is_three_color = bool(signposted_triples(cards))
        splash_cost = weights["colors"] * _SPLASH_COST / (2 if is_three_color else 1)
        land_value = weights["colors"] * _LAND_VALUE * (2 if is_three_color else 1)
        splashable, fixes = _splashes_and_lands(cards, quality.playable)
        values = scorer.card_values(scorer.usual_decks).T
        at_home = (values * quality.pair_shares).sum(axis=1, keepdims=True)
        values = np.where(splashable, at_home - splash_cost, values)
        # Whoever takes a card that counts colours also takes the lands for it, so its results hold.
        supported = weights["cards"] * quality.edges - splash_cost / 2
        is_counting = np.array([*map(counts_colors, cards)])[:, None] & (quality.playable > 0)
        values = np.where(is_counting, np.maximum(values, supported), values)
        is_gold = np.array([len(card.colors) > 1 for card in cards]) & is_three_color
        shares = np.where(is_gold, _SPLASHED_IF_GOLD, _SPLASHED)
        usable = np.maximum(quality.playable, splashable * shares[:, None])
        self._usable, self._values = usable[:, :, None], values[:, :, None]
        self._fixing = land_value * fixes[:, :, None]
        self.excess = self._usable * np.maximum(self._values - _CUT_OFFS, 0) + self._fixing
        """[card, pair, cut-off]"""
        self._to_come = np.einsum("cp,cpt->pt", quality.usual_decks, self.excess)
        self._pair_logits = weights["pair"] * quality.pair_edges
        self._quality, self._corrections = quality, scorer.corrections
        if scorer.corrections:
            self._pair_logits = self._pair_logits + scorer.corrections.pairs
        self._popularity = quality.popularity

    def excess_beside(self, pools: Floats, left: Doubles, rows: Indices, cards: Indices) -> Doubles:
        """Each card's, with its pool's partners in place of the usual ones of the picks so far."""
        if not (fitted := self._corrections) or not fitted.synergies.size:
            return np.asarray(self.excess[cards])
        pools, values = (
            np.pad(pools, ((0, 0), (0, len(self.excess) - pools.shape[1]))),
            self._values[cards],
        )
        for card, partner in (fitted.partners, fitted.partners[::-1]):
            picks, found = np.nonzero(cards[:, None] == card)
            pool, other = rows[picks], partner[found]
            usual = USUAL_SPELLS * self._quality.usual_decks[other]
            held = (
                pools[pool, other, None] * self._quality.playable[other] + left[pool, None] * usual
            )
            gains = fitted.synergies[found, None] * (presence(held) - presence(usual))
            np.add.at(values, picks, gains[:, :, None])
        excess = self._usable[cards] * np.maximum(values - _CUT_OFFS, 0)
        return np.asarray(excess + self._fixing[cards])

    def totals(self, pools: Doubles) -> Doubles:
        """[pool, pair, cut-off], from [pool, card] counts."""
        excess = self.excess[: pools.shape[1]]
        return np.asarray(pools @ excess.reshape(len(excess), -1)).reshape(-1, *excess.shape[1:])

    def terms(self, totals: Doubles, left: Doubles) -> dict[str, Doubles]:
        """`left` is from `share_left`."""
        # Sets differ in how good their best cards look, but not in how often their decks win.
        start = self._at_the_start
        best = self._best_cards(totals, left) - start * left
        terms = {"base": 1 + 0 * left, "left": left, "left_squared": left**2, "left_cubed": left**3}
        return {"best_cards": best, "best_by_left": best * left, **terms}

    @cached_property
    def _at_the_start(self) -> float:
        return float(self._best_cards(0 * self._to_come[None], np.ones(1))[0])

    def _best_cards(self, totals: Doubles, left: Doubles) -> Doubles:
        sums = (self._weights["playables"] * left)[:, None] * self._to_come.ravel()
        sums += totals.reshape(sums.shape)
        # NumPy is several times slower at the least along a short last axis.
        by_cut_off = sums.reshape(-1, len(_CUT_OFFS)).T.copy()
        by_cut_off += USUAL_SPELLS * _CUT_OFFS[:, None]
        by_pair = by_cut_off.min(axis=0).reshape(totals.shape[:2]) + self._pair_logits
        best = by_pair.max(axis=1)
        # With picks to come, a second good pair is worth something too.
        softness = 0.02 + self._weights["softness"] * np.sqrt(left)
        odds = np.exp((by_pair - best[:, None]) / softness[:, None]) @ self._popularity
        return np.asarray(best + softness * np.log(odds))

    def logits(self, totals: Doubles, left: Doubles) -> Doubles:
        terms = self.terms(totals, left)
        return np.asarray(sum(self._weights[name] * term for name, term in terms.items()))


def _splashes_and_lands(cards: Sequence[Card], playable: Doubles) -> tuple[Doubles, Doubles]:
    """[card, pair]: whether it is a spell that is one pip outside the pair, and a land that fixes it."""
    pips, supplied = np.zeros((2, len(cards), len(COLORS)))
    for row, card in enumerate(cards):
        if card.is_land:
            supplied[row] = np.maximum(*supplied_colors(card)) > 0.5
        else:
            for pip in card.castable_faces[0].cost.pips:
                pips[row, COLORS.index(pip[0])] += 1
    splashable = (pips @ (1 - PAIR_COLORS) == 1) * (1 - playable)
    return splashable, 1.0 * (supplied @ PAIR_COLORS == 2)
