"""What each card of a pack adds to the final deck, once people's choice among them is counted."""

import numpy as np

from draftbot.core.arrays import Doubles

# People see curve, synergy and signals that the pool's prospects miss, so their odds and the
# prospects are two measures of one gain. Both err by a share of it, and so they multiply.
_RESULTS_POWER, _PEOPLE_POWER = 0.6, 0.3
# As a win rate. Gains well below this are alike, and people's choice then decides.
_SMALL_GAIN = 0.003
_LEAST_GAIN = 0.0002


def believed_gains(gains: Doubles, probabilities: Doubles, is_basic: Doubles) -> Doubles:
    """From the prospects' gains in win rate. The best card keeps its own, so the scale holds.

    A card that people pass must gain several times as much to lead. No card is worse than none.
    """
    gains = np.maximum(gains, 0)
    worth = (gains + _SMALL_GAIN) ** _RESULTS_POWER * (probabilities + 1e-9) ** _PEOPLE_POWER
    worth *= 1 - is_basic * (1 - 1e-9)
    return np.asarray(max(gains[worth.argmax()], _LEAST_GAIN) * worth / worth.max())
