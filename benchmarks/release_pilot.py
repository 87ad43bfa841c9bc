"""A copy of this checkout whose `learned` pilot is the last release's, on today's engine.

The release's own search is grafted onto today's script, and is to be given its own value network.
"""

import shutil
from pathlib import Path

_PILOT = Path("draftbot", "games", "magic", "pilot")
_IMPORT = "from draftbot.games.magic.pilot import release_search\n"
_EDITS = {
    "release_search.py": {
        "import Activations, Network,": "import ValueUnits as Activations, ValueNetwork as Network,"
    },
    "search.py": {
        "import math\n": f"import math\n{_IMPORT}",
        "    trial: Game\n": "    trial: Game\n    old: release_search.Search\n",
    },
    "script.py": {
        "import numpy as np\n": f"import numpy as np\n{_IMPORT}",
        "        cards = self.table, self.card_values\n": """\
        for name, setting in release_search.Effort()._asdict().items():
            search["old"][name] = setting
        cards = self.table, self.card_values
""",
    },
    "playing.py": {
        "\n\n_CHECKED_AT_TURN": """
from draftbot.games.magic.pilot.release_search import decide_by_search

_CHECKED_AT_TURN""",
        "                elif side.pilot == Pilot.RANDOM:\n": """\
                elif side.pilot == Pilot.LEARNED:
                    old = networks[side.variant].value
                    action = decide_by_search(game, table, values[0], scratch, search.old, old)
                elif side.pilot == Pilot.RANDOM:
""",
    },
}


def pilot_of(release: Path) -> str:
    return f"learned:{release.resolve() / 'draftbot' / 'bundled' / 'players' / 'magic'}"


def graft(release: Path, copy: Path) -> None:
    for package in ("draftbot", "tools", "benchmarks"):
        shutil.copytree(Path(__file__).parents[1] / package, copy / package)
    shutil.copy(release / _PILOT / "search.py", copy / _PILOT / "release_search.py")
    for name, edits in _EDITS.items():
        source = (path := copy / _PILOT / name).read_text("utf-8")
        for old, new in edits.items():
            if source.count(old) != 1:
                raise SystemExit(f"{name} no longer has one {old.strip()!r} to graft at.")
            source = source.replace(old, new)
        path.write_text(source, "utf-8")
