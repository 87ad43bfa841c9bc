"""95% intervals."""

import math

_Z = 1.96


def win_rate_interval(rate: float, games: int) -> tuple[float, float]:
    """Wilson's. Draws count as half a win, which makes it slightly cautious."""
    centre = rate + _Z**2 / (2 * games)
    margin = _Z * math.sqrt(rate * (1 - rate) / games + _Z**2 / (4 * games**2))
    scale = 1 + _Z**2 / games
    return max(min((centre - margin) / scale, rate), 0.0), min(
        max((centre + margin) / scale, rate), 1.0
    )


def mean_interval(mean: float, deviation: float, count: int) -> tuple[float, float]:
    margin = _Z * deviation / math.sqrt(count)
    return mean - margin, mean + margin
