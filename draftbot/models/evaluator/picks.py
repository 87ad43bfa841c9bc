"""What each card of a pack adds to the final deck: people's choice among them, corrected by results.

People see colours, curve, synergy and signals better than the pool's prospects do, so their odds
are the first measure of a card's gain. What they misjudge is how much a card wins.
"""

import numpy as np

from draftbot.core.arrays import Doubles, Indices
from draftbot.models.ratings import CardRatings, Evidence

USUAL_PLAY_CHANCE = 0.6
# A card's gain goes as these powers of people's odds and of its gain by the prospects.
_PEOPLE, _PROSPECTS = 0.36, 0.24
# As win rates. Gains well below the first are alike, and people's choice then decides.
_SMALL_GAIN, _LEAST_GAIN = 0.01, 0.0002
# People are mostly near the truth and now and then far from it. So a small surprise is put down to
# the results' own bias, and each point beyond it multiplies the gain by about 1.3.
_SMALL_SURPRISE, _BY_SURPRISE = 0.018, 28
# On a set's first day. With more, late picks stray from the pool's colours.
_BY_FIRST_SURPRISE = 36


def surprises_of(evidence: Evidence, ratings: CardRatings) -> Doubles:
    """Each spell's edge, less that of the cards that people take as early."""
    score = evidence.prior_features()["pick_score"]
    # A gold card is taken later at first, whatever people think of it.
    colors = np.array([min(len(card.colors), 3) for card in evidence.cards])
    rows = np.column_stack([score**0, score, score**2, colors == 0, np.maximum(colors - 1, 0)])
    weighted = rows.T * evidence.play_shares**0.5 * evidence.is_spell
    usual = np.linalg.solve(
        weighted @ rows + 1e-4 * np.eye(len(weighted)), weighted @ ratings.edges
    )
    return np.asarray((ratings.edges - rows @ usual) * evidence.is_spell)


def believed_gains(
    gains: Doubles,
    probabilities: Doubles,
    surprises: Doubles,
    played: Doubles | float,
    packs: Indices | None = None,
    is_first_day: bool = False,
) -> Doubles:
    """From the prospects' gains, and each card's chances of being taken and of being played.

    The best card has the pack's highest gain, so the scale holds from pick to pick, and no pack is
    the worse for a further card. For several packs, `packs` has each card's, in order from 0.
    """
    # Before anyone has drafted a set, people's odds are only a guess, and a worse one than the forecast.
    small, pace = (0.0, _BY_FIRST_SURPRISE) if is_first_day else (_SMALL_SURPRISE, _BY_SURPRISE)
    beyond = surprises - np.clip(surprises, -small, small)
    worth = probabilities**_PEOPLE * (np.maximum(gains, 0) + _SMALL_GAIN) ** _PROSPECTS
    worth = worth * np.exp(pace * played * beyond) + 1e-12
    packs = np.zeros(len(gains), np.int64) if packs is None else packs
    starts = packs.searchsorted(np.arange(packs[-1] + 1))
    shares = worth / np.maximum.reduceat(worth, starts)[packs]
    best = np.maximum.reduceat(gains, starts)
    return np.asarray(np.maximum(best, _LEAST_GAIN)[packs] * shares)
