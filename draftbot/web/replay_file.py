"""Replays as one file that needs nothing else. It holds the served page's own viewer."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import card_views
from draftbot.cards.arena_names import json_as_in_arena
from draftbot.core.progress import progress_bar
from draftbot.core.records import to_json
from draftbot.games.magic.replay import Replay
from draftbot.study.game_review.review import GameReview, quick_review
from draftbot.study.games import Games, open_games
from draftbot.web.report import POLICY, template
from draftbot.web.wording import in_a_file

_STATIC = Path(__file__).with_name("static")
_IMPORT = re.compile(r'^import .* from "\./(.*)";\n', re.MULTILINE)


@cache
def _script() -> str:
    """The viewer's modules as one, each after those that it imports."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_STATIC / name).read_text("utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        modules.setdefault(name, re.sub(r"(?m)^export ", "", _IMPORT.sub("", source)))

    add("replay-file.js")
    return "".join(modules.values())


def policy() -> str:
    """It lets no script run but the viewer."""
    digest = base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()
    return f"{POLICY}; script-src 'sha256-{digest}'"


def _packed(game: Replay | GameReview) -> str:
    """Each step repeats most of the table, so this is about a fiftieth of the JSON."""
    replay = game if isinstance(game, Replay) else game.replay
    record = to_json({"replay": game} if game is replay else game, in_a_file)
    record["faces"] = to_json(card_views(replay.cards))
    text = json.dumps(json_as_in_arena(record, is_for_a_player=True))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _page(title: str, packed: Mapping[str, str], games: Games | None = None) -> str:
    settings = {"script": _script(), "policy": policy(), "wording": in_a_file, "is_part": False}
    return template("replays").render(settings, title=title, packed=packed, games=games)


def game_to_html(game: Replay | GameReview) -> str:
    """A simulated game, or a played one with its review."""
    return _page((game if isinstance(game, Replay) else game.replay).title, {"only": _packed(game)})


def games_to_html(resolver: Resolver, games: Games, logs: Sequence[Path] = ()) -> str:
    """The list, with each game's replay and its quick review."""
    packed: dict[str, str] = {}
    with progress_bar("Making the replays", len(games.games)) as advance:
        for opened in open_games(resolver, games.games, logs):
            packed[opened.summary.id] = _packed(quick_review(resolver, opened))
            advance(len(packed))
    return _page("Games", packed, games)
