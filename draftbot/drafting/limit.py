"""How much work an answer may take."""

from dataclasses import dataclass, replace
from typing import Self

from draftbot.cards.smoothing import smooths_hands

USUAL_GAMES = 5000


@dataclass(frozen=True)
class Limit:
    think: float = 0
    """Seconds of looking ahead for a pick."""
    games: int = 0
    """To simulate with a deck."""
    seed: int = 0
    pilot: str = "heuristic"
    smooth_hands: bool | None = None
    """By default the event tells, and without one they are smoothed, as in most Arena games."""
    workers: int | None = None
    ray: str | None = None

    @property
    def smooths_hands(self) -> bool:
        return self.smooth_hands is not False

    def at(self, event: str) -> Self:
        if self.smooth_hands is not None:
            return self
        return replace(self, smooth_hands=smooths_hands(event))
