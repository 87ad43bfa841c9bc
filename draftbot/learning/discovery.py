"""What each card adds to winning: the same games, played with it and without it."""

from collections.abc import Callable, Sequence
from typing import Any

from draftbot.intervals import mean_interval
from draftbot.learning.matches import Scores
from draftbot.progress import progress_bar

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
            rows.append({"card": card, "effect": effect, "interval": interval, "games": len(gaps)})
            report(len(rows))
    return sorted(rows, key=lambda row: -row["effect"])
