"""The badges for a pack in a window of some size. The window, the JSON and Python all ask here."""

import unicodedata
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING

from draftbot.core.display import displayed
from draftbot.core.records import INLINE, shown
from draftbot.overlay.content import Content, live_content
from draftbot.overlay.grid import Size, badge_places
from draftbot.overlay.order import DoubtError, LanguageDoubtError, screen_order
from draftbot.overlay.settings import Settings

if TYPE_CHECKING:
    from draftbot.arena.live import LiveDraft

ADVISED_MARK, BACK_MARK = "TAKE", "↺"
_LONGEST_NAME = 16


def rank_mark(rank: int | None, is_advised: bool) -> str:
    """A turn's second card may stand anywhere in the ranking, so as on the page it has no number."""
    return "" if is_advised and rank != 1 else str(rank or "?")


@dataclass(frozen=True)
class Badge:
    card: str
    name: str
    """The start of the name that Arena writes on the card."""
    rank: int | None
    figure: str
    is_advised: bool
    comes_back: bool
    x: int
    y: int
    width: int
    height: int
    """In pixels of Arena's client area."""

    @shown
    def text(self) -> str:
        rank = rank_mark(self.rank, self.is_advised)
        words = ADVISED_MARK * self.is_advised, rank, self.figure, self.name
        return " ".join(filter(None, [*words, BACK_MARK * self.comes_back]))


@displayed("badges doubt", "badges", "card rank figure is_advised x y")
@dataclass(frozen=True)
class Overlay:
    content: Content = field(metadata=INLINE)
    badges: list[Badge] = field(default_factory=list)
    """In the screen's order."""
    doubt: str = ""
    """Why a waiting pack has no badges."""
    needs_language: bool = False
    """Naming Arena's language would settle the doubt."""


def overlay_of(content: Content, size: Size, settings: Settings) -> Overlay:
    if not content.ratings:
        return Overlay(content)
    try:
        return Overlay(content, _badges(content, size, settings))
    except DoubtError as doubt:
        return Overlay(content, [], f"No badges: {doubt}", isinstance(doubt, LanguageDoubtError))


def overlay_now(live: "LiveDraft", size: Size, settings: Settings) -> Overlay:
    """Of what the log holds now, once any looking ahead is done."""
    live.start(keep_following=False)
    while live.view.is_working:
        live.after(live.version, 0.1)
    return overlay_of(live_content(live), size, settings)


def _badges(content: Content, size: Size, settings: Settings) -> list[Badge]:
    if not content.is_on_screen:
        raise DoubtError("Arena has left the draft's screen.")
    if len(content.arena_ids) != len(content.ratings):
        raise DoubtError("Arena's log does not show this pack, so its order is not known.")
    order = screen_order(content.arena_ids, content.database, settings.language)
    places = badge_places(len(order), size, settings.view, settings.nudge(size))
    return [
        Badge(r.card, _start_of(slot.title), r.rank, r.figure, r.is_advised, r.comes_back, *place)
        for slot, place in zip(order, places, strict=True)
        for r in [content.ratings[slot.place_in_log]]
    ]


def _start_of(title: str) -> str:
    widths = accumulate(1 + (unicodedata.east_asian_width(letter) == "W") for letter in title)
    fitting = sum(width <= _LONGEST_NAME for width in widths)
    return title if fitting == len(title) else f"{title[: fitting - 1].rstrip(' ,')}…"
