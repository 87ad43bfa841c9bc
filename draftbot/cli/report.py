"""Showing decks, lists and simulated ratings."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from draftbot.cli.output import percent
from draftbot.decks.deck import CURVE_TOP, Deck


def curve_text(curve: Mapping[int, int]) -> str:
    return "  ".join(
        f"{cost}+: {count}" if cost == CURVE_TOP else f"{cost}: {count}"
        for cost, count in curve.items()
    )


def deck_summary(deck: Deck) -> str:
    creatures, lands = (
        sum(getattr(card, kind) for card in deck.main) for kind in ("is_creature", "is_land")
    )
    return f"{deck.colors}: {creatures} creatures, {lands} lands. Curve  {curve_text(deck.curve)}"


def listed(title: str, cards: Mapping[str, int], width: int = 88) -> str:
    """Wrapped between cards, never inside a name."""
    items = "; ".join(
        (f"{count} {name}" if count > 1 else name).replace(" ", "\0")
        for name, count in cards.items()
    )
    wrapped = textwrap.fill(
        f"{title}: {items or 'none'}", width, subsequent_indent="  ", break_on_hyphens=False
    )
    return wrapped.replace("\0", " ")


def span(interval: Sequence[float], spec: str = ".1%") -> str:
    return f"{interval[0]:{spec}} to {interval[1]:{spec}}"


def bred_summary(figures: Mapping[str, Any]) -> str:
    text = (
        f"The bred deck wins {percent(figures['win_rate'])} ({span(figures['interval'])}) "
        f"of {figures['games']:,} fresh games."
    )
    if "gain" in figures:
        text += f" Against the builder's deck's rate, {figures['gain']:+.1%}"
        text += f" ({span(figures['gain_interval'], '+.1%')})."
    return text
