"""How much work an answer may take."""

from dataclasses import dataclass

USUAL_GAMES = 5000


@dataclass(frozen=True)
class Limit:
    think: float = 0
    """Seconds of looking ahead for a pick."""
    games: int = 0
    """To simulate with a deck."""
    seed: int = 0
    pilot: str = "heuristic"
    smooth_hands: bool = False
    workers: int | None = None
    ray: str | None = None
