"""The one rule by which a card is recommended, whatever estimated the win rates."""

import math
from collections.abc import Sequence

# People see synergy and curve, which the estimate misses in part. So a card must also make up this
# much win rate for each factor of e by which they prefer the usual pick.
POPULARITY_WEIGHT = 0.002
_LEAST_PROBABILITY = 1e-6


def choose(probabilities: Sequence[float], leads: Sequence[float], margins: Sequence[float]) -> int:
    """The place of the card to take. The first is the usual pick: the one most people take.

    `leads` are the cards' predicted win rates less its, and `margins` their 95% margins.
    """
    best, best_score = 0, 0.0
    for at, (probability, lead, margin) in enumerate(
        zip(probabilities, leads, margins, strict=True)
    ):
        preference = math.log(
            max(probabilities[0], _LEAST_PROBABILITY) / max(probability, _LEAST_PROBABILITY)
        )
        score = lead - POPULARITY_WEIGHT * preference
        if lead > margin and score > best_score:
            best, best_score = at, score
    return best
