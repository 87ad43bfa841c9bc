"""What each card of a pack adds to the final deck: people's choice among them, corrected by results.

People see colours, curve, synergy and signals better than the pool's prospects do, so their odds
are the first measure of a card's gain. What they misjudge is how much a card wins.
"""

import numpy as np

from draftbot.core.arrays import Doubles
from draftbot.models.ratings import CardRatings, Evidence

# A card's gain goes as these powers of people's odds, of its gain by the prospects, and of the gain
# that the prospects give a card that is only as good as people suppose.
_PEOPLE, _REAL, _SUPPOSED = 0.36, 0.6, -0.42
# As win rates. Gains well below the first are alike, and people's choice then decides.
_SMALL_GAIN, _LEAST_GAIN = 0.005, 0.0002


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


def believed_gains(gains: Doubles, probabilities: Doubles, is_basic: Doubles) -> Doubles:
    """From `Evaluator.gains`. The best card keeps its own, so the scale holds from pick to pick."""
    real, supposed = np.maximum(gains, 0) + _SMALL_GAIN
    worth = (probabilities + 1e-9) ** _PEOPLE * real**_REAL * supposed**_SUPPOSED
    worth *= 1 - is_basic * (1 - 1e-9)
    return np.asarray(max(gains[0, worth.argmax()], _LEAST_GAIN) * worth / worth.max())
