"""What the overlay shows of the table view, whatever the size of Arena's window.

It loads no model, so that the app's overlay can be a small process that is sent this as JSON.
"""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot.cards.mana import BASIC_LANDS, without_basics
from draftbot.core.words import named, percent

if TYPE_CHECKING:
    from draftbot.advisor.game_view import GameView
    from draftbot.advisor.views import TableView
    from draftbot.arena.live import LiveDraft

PLAYING = "playing"

_MOST_NAMED = 6
_LINES_LEFT_OUT = ("Pool", "Curve", "Back")
_FIRST_PACK = (
    "Arena's log sometimes leaves out the first pack. Then the advice starts at pick 2,"
    " unless you type this pack in draftbot's own window."
)


@dataclass(frozen=True)
class Rating:
    """One card of the pack."""

    card: str
    rank: int | None
    """From 1, as on the page and in `pick`; copies share it. None if it cannot be ranked."""
    figure: str
    """The expected win rate of the deck that taking it leads to."""
    is_advised: bool
    comes_back: bool
    """It is likely to be there when the pack returns."""


@dataclass(frozen=True)
class LibraryRow:
    card: str
    copies: int
    chance: str


@dataclass(frozen=True)
class Content:
    state: str = "idle"
    """The table view's, or `PLAYING`."""
    is_on_screen: bool = False
    """Arena shows this draft, its deck or a game, as far as its log tells."""
    heading: str = ""
    title: str = ""
    reason: str = ""
    lines: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    ratings: list[Rating] = field(default_factory=list)
    """In the log's order. None if there is no advice."""
    arena_ids: list[int] = field(default_factory=list)
    """One for each rating, unless the pack was typed."""
    database: str = ""
    deck: dict[str, int] = field(default_factory=dict)
    deck_list: str = ""
    """As Arena imports it."""
    prompt: str = ""
    """Set when a pack can be typed."""
    library: list[LibraryRow] = field(default_factory=list)
    """During a game, without basic lands."""


def live_content(live: "LiveDraft") -> Content:
    live.note_arena_names()
    database = live.resolver.lookup.database()
    return content_of(live.view, database.path if database else None)


def content_of(view: "TableView", database: Path | None) -> Content:
    if view.game:
        return _of_game(view.game, view.notices, database)
    deck, reason = view.deck, view.reason
    lines = {title: text for title, text in view.lines.items() if title not in _LINES_LEFT_OUT}
    if deck:
        reason = deck.contents
        lines = {"Tested": deck.simulation.headline} if deck.simulation else {}
    elif (view.state, view.pack_number, view.pick_number) == ("waiting", 1, 1):
        reason = _FIRST_PACK
    is_idle = view.state == "idle"
    return Content(
        view.state,
        view.screen in ("unknown", "draft") or (view.screen, view.state) == ("deck", "finished"),
        "" if is_idle else view.heading.rpartition(": ")[2].capitalize(),
        view.title,
        view.prompt if is_idle else reason,
        _drawbacks(view) | lines,
        view.notices,
        _ratings(view) if view.picks else [],
        view.arena_ids,
        str(database or ""),
        deck.cards if deck else {},
        deck.arena if deck else "",
        view.prompt if view.state == "waiting" or view.is_typed else "",
    )


def _of_game(game: "GameView", notices: list[str], database: Path | None) -> Content:
    basics = {name: n for name, n in game.library.items() if name in BASIC_LANDS.values()}
    in_reach = [instant for instant in game.instants if instant.is_in_reach]
    in_reach.sort(key=lambda instant: (instant.rarity != "common", instant.rarity != "uncommon"))
    lines = {
        "Basics": named(basics) if basics else "",
        "They": game.opponent_summary,
        "Shown": _dearest(game.opponent_cards),
        "In earlier games": _dearest(game.earlier_cards),
        "Instants they can pay for": _first([instant.card for instant in in_reach]),
    }
    return Content(
        PLAYING,
        True,
        game.heading.rpartition(": ")[2].capitalize(),
        game.title,
        game.summary,
        {title: text for title, text in lines.items() if text},
        [*filter(None, [game.doubt]), *notices],
        database=str(database or ""),
        library=[
            LibraryRow(name, copies, game.percents[name])
            for name, copies in game.library.items()
            if name not in basics
        ],
    )


def _dearest(cards: dict[str, int]) -> str:
    return _first([named({name: n}) for name, n in reversed(without_basics(cards).items())])


def _first(names: list[str]) -> str:
    """The page has them all."""
    more = len(names) - _MOST_NAMED
    return "; ".join(names[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")


def _drawbacks(view: "TableView") -> dict[str, str]:
    against = [
        f"{pick.card}: " * (len(view.take) > 1) + pick.drawbacks[0]
        for pick in view.picks
        if pick.card in view.take and pick.drawbacks
    ]
    return {"Drawback": "; ".join(against)} if against else {}


def _ratings(view: "TableView") -> list[Rating]:
    places = {
        pick.card: (rank, percent(pick.predicted_win_rate))
        for rank, pick in enumerate(view.picks, 1)
    }
    to_take, likely_back, ratings = Counter(view.take), view.likely_back, []
    for card in view.pack:
        rank, figure = places.get(card, (None, ""))
        ratings.append(Rating(card, rank, figure, to_take[card] > 0, card in likely_back))
        to_take[card] -= 1
    return ratings
