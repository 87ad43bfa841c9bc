"""A report as one page that loads nothing. Only one that holds replays has a script."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import cast

import jinja2
from jinja2.runtime import Context

from draftbot.cards.arena_names import as_in_arena
from draftbot.cards.mana import COLOR_NAMES, in_color_order
from draftbot.core import words
from draftbot.core.messages import Wording, worded
from draftbot.games.magic.replay import Replay
from draftbot.study.game_review.review import GameReview
from draftbot.study.games import Games
from draftbot.study.guide.card_lists import COLOR_GROUPS, RARITIES, TYPES, color_group
from draftbot.study.guide.set_guide import Guide
from draftbot.study.history import History
from draftbot.study.review import Review
from draftbot.study.review_cache import digest
from draftbot.web.replay_file import packed, script_policy, viewer_script
from draftbot.web.wording import in_a_file

Reportable = Review | Guide | History | Games

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LABEL_GAP = 15


def _tint(text: str) -> str:
    return color_group(in_color_order(text.upper()))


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


@jinja2.pass_context
def _in_words(context: Context, value: object) -> object:
    """What a macro gives is markup, and has been through here."""
    is_text = isinstance(value, str) and not hasattr(value, "__html__")
    return as_in_arena(worded(cast(str, value), context["wording"])) if is_text else value


@cache
def _templates() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_in_words,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "anchor": lambda text: digest(text)[:8],
        "cost_interval": lambda pick: (pick.cost - pick.margin, pick.cost + pick.margin),
        "in_group": lambda rows, group: [row for row in rows if _tint(row.colors) == group],
        "named": words.named,
        "percent": words.percent,
        "points": words.points,
        "rarity_mark": words.rarity_mark,
        "span": words.span,
        "symbols": lambda cost: re.findall(r"(?<=\{)[^}]+|//", cost),
        "tint": _tint,
        "titled": lambda names: [(name, name.title()) for name in names],
    }
    pages.globals |= {
        "scale": _scale,
        "apart": _apart,
        "color_names": COLOR_NAMES,
        "color_groups": COLOR_GROUPS,
        "rarities": RARITIES,
        "types": TYPES,
        "policy": POLICY,
    }
    return pages


def to_html(report: Reportable | Replay | GameReview, source: str = "") -> str:
    """One self-contained page. `source` names a review's log."""
    if isinstance(report, Games):
        return games_to_html(report, {})
    if isinstance(report, Replay | GameReview):
        replay = report if isinstance(report, Replay) else report.replay
        return _with_viewer(replay.title, {"only": packed(report)}, None)
    return _rendered(report, wording=in_a_file, is_part=False, source=source)


def games_to_html(games: Games, replays: Mapping[str, str]) -> str:
    """The list, with these `packed` games."""
    return _with_viewer("Games", replays, games)


def viewer_policy() -> str:
    return f"{POLICY}; {script_policy()}"


def _with_viewer(title: str, replays: Mapping[str, str], games: Games | None) -> str:
    settings = {"script": viewer_script(), "policy": viewer_policy(), "wording": in_a_file}
    page = _templates().get_template("templates/replays.html")
    return page.render(settings, is_part=False, title=title, packed=replays, games=games)


def to_part(report: Reportable, wording: Wording) -> str:
    """Only its content, for a view of the served page."""
    return _rendered(report, wording=wording, is_part=True, source="")


def _rendered(report: Reportable, **settings: object) -> str:
    name = type(report).__name__.lower()
    return _templates().get_template(f"templates/{name}.html").render({name: report}, **settings)
