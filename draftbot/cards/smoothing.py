"""How Arena deals the first hand of a best-of-one game. Its own method is not public.

Ours shuffles a few times and takes one of the shuffles, more often one whose top seven have about
the deck's share of lands. It is fitted to how often a kept seven has three lands in real games.
"""

import re

import numpy as np

from draftbot.core.arrays import Doubles

SHUFFLES = 3
STEEPNESS = 4.0
"""A hand's weight is this to the power of minus the square of its distance from that share."""

_BEST_OF_THREE = re.compile(r"Trad(?![a-z])|(?i:traditional|bo3|best.?of.?(?:3|three))")


def smooths_hands(event: str) -> bool:
    """Arena names its best-of-three events, such as `TradDraft_SOS`. Any other is best-of-one."""
    return not _BEST_OF_THREE.search(event)


def hand_weights(lands: Doubles, average: float) -> Doubles:
    return np.asarray(STEEPNESS ** -((lands - average) ** 2))
