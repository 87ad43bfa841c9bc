"""What a self-contained file of replays holds: the served page's own viewer, and the games."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Sequence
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
from draftbot.web.wording import in_a_file

_STATIC = Path(__file__).with_name("static")
_IMPORT = re.compile(r'^import .* from "\./(.*)";\n', re.MULTILINE)


@cache
def viewer_script() -> str:
    """The viewer's modules as one, each after those that it imports."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_STATIC / name).read_text("utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        modules.setdefault(name, re.sub(r"(?m)^export ", "", _IMPORT.sub("", source)))

    add("replay-file.js")
    return "".join(modules.values())


def script_policy() -> str:
    """It lets no script run but the viewer."""
    digest = base64.b64encode(hashlib.sha256(viewer_script().encode()).digest()).decode()
    return f"script-src 'sha256-{digest}'"


def packed(game: Replay | GameReview) -> str:
    """Each step repeats most of the table, so this is about a fiftieth of the JSON."""
    replay = game if isinstance(game, Replay) else game.replay
    record = to_json({"replay": game} if game is replay else game, in_a_file)
    record["faces"] = to_json(card_views(replay.cards))
    text = json.dumps(json_as_in_arena(record, is_for_a_player=True))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def packed_games(resolver: Resolver, games: Games, logs: Sequence[Path] = ()) -> dict[str, str]:
    """By id, each with its quick review."""
    found: dict[str, str] = {}
    with progress_bar("Making the replays", len(games.games)) as advance:
        for opened in open_games(resolver, games.games, logs):
            found[opened.summary.id] = packed(quick_review(resolver, opened))
            advance(len(found))
    return found
