"""What each card adds to winning: the same games, played with it and without it."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from draftbot.core.intervals import mean_interval
from draftbot.core.progress import progress_bar
from draftbot.learning.matches import Scores

log = logging.getLogger(__name__)

Denial = Callable[[str], tuple[Scores, Scores]]
"""One side's scores when it has the card and, from the same deals, when it is denied it."""


def discover(cards: Sequence[str], denial: Denial) -> list[dict[str, Any]]:
    """The most useful card first."""
    rows: list[dict[str, Any]] = []
    with progress_bar("Trying cards", len(cards)) as report:
        for card in cards:
            having, lacking = denial(card)
            gaps = having - lacking
            effect = float(gaps.mean())
            # Games that all came out alike are too few to prove that there is no effect.
            interval = mean_interval(effect, max(float(gaps.std()), len(gaps) ** -0.5), len(gaps))
            counts = {"games": len(gaps), "changed_games": int((gaps != 0).sum())}
            rows.append({"card": card, "effect": effect, "interval": interval, **counts})
            report(len(rows))
    if idle := sum(not row["changed_games"] for row in rows):
        log.warning(
            "%d of the %d cards changed no game's result. The pilot may never use them, so they are "
            "untested, not worthless.",
            *(idle, len(rows)),
        )
    return sorted(rows, key=lambda row: -row["effect"])
