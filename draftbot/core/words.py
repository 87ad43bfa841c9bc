"""Figures and names as a player reads them."""

import math
import re
from collections.abc import Callable, Mapping, Sequence


def percent(rate: float | None, decimals: int = 1) -> str:
    return "-" if rate is None else f"{rate:.{decimals}%}"


def points(gap: float) -> str:
    """Of win rate."""
    return f"{100 * gap:+z.1f}"


def span(interval: Sequence[float], written: Callable[[float], str] = percent) -> str:
    return " to ".join(map(written, interval))


def points_span(interval: Sequence[float]) -> str:
    """A verdict goes by the signs of its ends, so neither is rounded to zero."""
    return span([end and math.copysign(max(abs(end), 0.001), end) for end in interval], points)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def named(cards: Mapping[str, int]) -> str:
    names = (f"{copies} {name}" if copies > 1 else name for name, copies in cards.items())
    return "; ".join(names) or "none"


def event_name(event: str) -> str:
    """Arena writes `TradDraft` for Traditional Draft."""
    return re.sub(r"\bTrad\b", "Traditional", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", event))


def rarity_name(rarity: str) -> str:
    return "bonus sheet" if rarity == "special" else rarity


def rarity_mark(rarity: str) -> str:
    """For a narrow column."""
    return "bonus" if rarity == "special" else rarity[:1].upper()
