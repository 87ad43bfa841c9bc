"""What a mulligan and each land count cost in our games against real ones, and the time of an answer.

    python -m benchmarks.mulligans [costs] [speed]
"""

import statistics
import sys
import time

import numpy as np

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report, with_margin
from draftbot import Advisor
from draftbot.advisor.mulligan import HAND_GAMES
from draftbot.drafting.field import field_of
from draftbot.drafting.limit import Limit
from draftbot.drafting.openings import Openings

SETS = ("FDN", "BLB", "SOS")
"""The choice of the bottom and the pilot's bias were fitted on other sets."""
DECKS, GAMES = 12, 800
REAL = {
    "a mulligan": 43.0 - 58.0,
    "two mulligans": 23.9 - 58.0,
    "2 lands against 3": -4,
    "4 lands against 3": -4,
    "5 lands against 3": -12,
}
REAL_THREE_LANDS, REAL_MULLIGANS = 57.5, 11.3
TOLERANCE = 4


def costs() -> None:
    found, shares = [], []
    for code in SETS:
        context = Advisor.for_set(code).context
        for seed, deck in enumerate(field_of(context)[:DECKS]):
            openings = Openings(context, deck, Limit(games=GAMES, seed=seed), is_sealed=False)
            is_land = np.array([card.is_land for card in deck.main])

            def kept(mulligans: int, counts: range, seed: int = seed) -> float:
                raise NotImplementedError

