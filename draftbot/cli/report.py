"""Showing decks, lists and simulated ratings."""

import textwrap
from collections.abc import Mapping
from typing import Any

from draftbot.core.words import named, percent, span
from draftbot.decks.deck import Deck
from draftbot.decks.words import curve_text, deck_contents, deck_title


def deck_summary(deck: Deck) -> str:
    return f"{deck_title(deck)}: {deck_contents(deck)}.\nCurve  {curve_text(deck.curve)}"


def listed(title: str, cards: Mapping[str, int], width: int = 88) -> str:
    """Wrapped between cards, never inside a name."""
    items = named(cards).replace(" ", "\0").replace(";\0", "; ")
    wrapped = textwrap.fill(
        f"{title}: {items}", width, subsequent_indent="  ", break_on_hyphens=False
    )
    return wrapped.replace("\0", " ")


def bred_summary(figures: Mapping[str, Any]) -> str:
    text = (
        f"The bred deck wins {percent(figures['win_rate'])} ({span(figures['interval'])}) "
        f"of {figures['games']:,} fresh games."
    )
    if "gain" in figures:
        text += f" Against the builder's deck's rate, {figures['gain']:+.1%}"
        text += f" ({span(figures['gain_interval'], '{:+.1%}'.format)})."
    return text
