"""A review as one page that needs nothing else: no script, and nothing loaded."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import jinja2

from draftbot.advisor.review import Review
from draftbot.advisor.views import COLOR_NAMES
from draftbot.cards.mana import in_color_order

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LABEL_GAP = 15


def _percent(rate: float | None, decimals: int = 1) -> str:
    return "–" if rate is None else f"{rate:.{decimals}%}"


def _tint(text: str) -> str:
    colors = in_color_order(text)
    return "M" if len(colors) > 1 else colors or "C"


def _scale(mark: float, intervals: Iterable[Iterable[float]]) -> Callable[[float], str]:
    ends = [mark, *(end for interval in intervals for end in interval)]
    least, most = min(ends) - 0.005, max(ends) + 0.005
    return lambda value: f"{(value - least) / (most - least):.1%}"


def _apart(heights: dict[str, float]) -> dict[str, float]:
    """Labels for lines that end together, moved up until they do not overlap."""
    moved, lowest = {}, float("inf")
    for name, height in sorted(heights.items(), key=lambda item: -item[1]):
        moved[name] = lowest = min(height, lowest - _LABEL_GAP)
    return moved


def review_page(review: Review, source: str = "") -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "percent": _percent,
        "points": lambda gap: f"{100 * gap:+.1f}",
        "symbols": lambda cost: re.findall(r"\{([^}]+)\}", cost),
        "tint": _tint,
    }
    helpers = {"scale": _scale, "apart": _apart, "color_names": COLOR_NAMES, "policy": POLICY}
    return pages.get_template("review.html").render(review=review, source=source, **helpers)
