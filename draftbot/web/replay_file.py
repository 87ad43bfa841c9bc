"""Replays as one file that needs nothing else. It holds the served page's own viewer."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from draftbot.advisor.views import card_views
from draftbot.cards.arena_names import json_as_in_arena
from draftbot.core.records import to_json
from draftbot.games.magic.replay import Replay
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


def _packed(replay: Replay) -> dict[str, Any]:
    """Steps repeat most of the table, so this is a fiftieth of their JSON."""
    record = to_json({"replay": replay, "faces": card_views(replay.cards)}, in_a_file)
    text = json.dumps(json_as_in_arena(record, is_for_a_player=True))
    packed = base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
    return {"label": replay.title, "packed": packed}


def replays_to_html(games: Iterable[Replay]) -> str:
    """With a menu if there are several. Its policy lets no script run but the viewer."""
    packed = [*map(_packed, games)]
    digest = base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()
    return template("replays").render(
        title=packed[0]["label"] if len(packed) == 1 else "Your games",
        games=packed,
        script=_script(),
        policy=f"{POLICY}; script-src 'sha256-{digest}'",
        wording=in_a_file,
        is_part=False,
    )
