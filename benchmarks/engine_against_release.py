"""The Magic pilots' speed beside a checkout of the last release, on the same decks and in turns.

`python -m benchmarks.engine_against_release FOLDER`
"""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.drafting.field import field_of

SETS = ("FDN", "BLB", "SOS")
ROUNDS = 9
GAMES = {"heuristic": (1000, 1000), "learned": (200, 64)}
"""For each set and round: ours, and the release's. The opponent is `heuristic`."""

_PLAYER = """
import json, sys, time
import numpy as np
from draftbot.cards.catalog import with_basic_lands
from draftbot.cards.store import CatalogStore
from draftbot.games.magic.effect_tables import effects_for
from draftbot.games.magic.pilot.simulator import Simulator, fixtures_for
from draftbot.learning.workers import Workers
tables = []
for code, lists in json.loads(input()).items():
    simulator = Simulator(effects_for(with_basic_lands(CatalogStore().catalog(code))), code)
    known = [names for names in lists if set(names) <= set(simulator.cards.index)]
    tables.append((simulator, simulator.decks(known)))
for line in sys.stdin:
    pilot, games, seed = json.loads(line)
    start = time.process_time()
    for simulator, decks in tables:
        chosen = decks[np.random.default_rng(seed).integers(len(decks), size=(2, games))]
        simulator.play(fixtures_for(*chosen, seed), [pilot, "heuristic"], Workers(1))
    print(games * len(tables) / (time.process_time() - start), flush=True)
"""


def start(folder: Path, decks: dict[str, list[list[str]]]) -> subprocess.Popen:
    path = os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command, variables = [sys.executable, "-c", _PLAYER], os.environ | {"PYTHONPATH": path}
    player = subprocess.Popen(command, cwd=folder, env=variables, **pipes)
    print(json.dumps(decks), file=player.stdin, flush=True)
    return player


def speed(player: subprocess.Popen, *order: object) -> float:
    print(json.dumps(order), file=player.stdin, flush=True)
    return float(player.stdout.readline())


def compare(release: Path, decks: dict[str, list[list[str]]]) -> None:
    with start(Path(__file__).parents[1], decks) as ours, start(release, decks) as theirs:
        for pilot, counts in GAMES.items():
            # The first round, which compiles, is left out.
            _, *rounds = (
                (speed(ours, pilot, counts[0], seed), speed(theirs, pilot, counts[1], seed))
                for seed in range(ROUNDS + 1)
            )
            ratios = [new / old for new, old in rounds]
            new, old = map(statistics.median, zip(*rounds, strict=True))
            spread = (
                f"{statistics.median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})"
            )
            report(f"{pilot}: games a CPU-second", f"{new:.0f} against {old:.0f}; {spread}")


def main() -> None:
    with fresh_home():
        fields = {code: field_of(Advisor.for_set(code).context) for code in SETS}
        decks = {
            code: [[card.name for card in deck.main] for deck in fields[code]] for code in SETS
        }
        compare(Path(sys.argv[1]).resolve(), decks)


if __name__ == "__main__":
    main()
