"""The app's overlay over a stand-in for Arena, as a real log is replayed. Linux only.

It needs Xvfb and openbox. The targets are badges within 150 ms of the log's line, and under 2% of
a core when idle.
"""

import gzip
import os
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks.live_advice import IDLE_SECONDS, children_of, idle_share, packs_in
from benchmarks.measuring import cpu_seconds, fresh_home, latencies, report
from tools.real_data import data_folder
from tools.stand_in import card_place, desktop, running, stand_in, until

SIZE = 1920, 1080
PAUSE_SECONDS = 0.3
CARDS_IN_ARENA = 25_000
BADGE_COLORS = ("#8cf0b8", "#14161c")
# The engine's compile has a benchmark of its own.
APP = (
    "from draftbot.web import server; server.prepare_engine = lambda *_: [];"
    "from draftbot.cli.app import main; main()"
)


def write_database(path: Path, ids: set[int]) -> Path:
    """Of the real one's size. Only the time of reading it matters, so its order is made up."""
    numbers = [(number,) for number in ids | set(range(CARDS_IN_ARENA))]
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "CREATE TABLE Cards(GrpId INT PRIMARY KEY, TitleId AS (GrpId), ExpansionCode AS (''),"
            " Order_MythicToCommon AS (GrpId % 4), Order_LandLast AS (0), Order_ColorOrder AS (0));"
            "CREATE TABLE Localizations_enUS(LocId, Formatted, Loc, PRIMARY KEY(LocId, Formatted))"
        )
        database.executemany("INSERT INTO Cards VALUES(?)", numbers)
        database.executemany("INSERT INTO Localizations_enUS VALUES(?1, 1, 'Card ' || ?1)", numbers)
    return path


def main(think: str = "3") -> None:
    content = gzip.decompress(
        (data_folder() / "formats/arena/premier.ECL.Player.log.gz").read_bytes()
    )
    steps = [step for step in packs_in(content) if step[2]]
    ids = {int(number) for _, line, _ in steps for number in re.findall(rb"\d{5,6}", line)}
    with fresh_home() as home, desktop(2000, 1200) as display, stand_in(display) as arena:
        (log := home / "Player.log").touch()
        database = write_database(home / "cards.mtga", ids)
        options = "--no-window", "--port", 0, "--log", log, "--database", database, "--think", think
        arena.place(10, 40, *SIZE)
        until(lambda: arena.activate() or arena.has_focus())
        (left, top, *_), (x, y, width, height) = arena.area(), card_place(0, *SIZE)

        def has_badge() -> bool:
            return arena.color_at(left + x + width // 2, top + y + height // 4) in BADGE_COLORS

        def timed(lines: bytes, is_done: Callable[[], bool]) -> tuple[float, float]:
            used = sum(map(cpu_seconds, [app.pid, *ours]))
            with log.open("ab") as file:
                file.write(lines)
            start = time.perf_counter()
            until(is_done, pause=0.002)
            return time.perf_counter() - start, sum(map(cpu_seconds, [app.pid, *ours])) - used

        with running(
            *(sys.executable, "-c", APP, "app", *options),
            env=os.environ | display,
            stderr=subprocess.DEVNULL,
        ) as app:
            until(lambda: arena.shown("draftbot"))
            ours, shown, cleared = children_of(app.pid), [], []
            for before, line, _ in steps:
                cleared.append(timed(before, lambda: not has_badge())[0])
                time.sleep(PAUSE_SECONDS)
                shown.append(timed(line, has_badge))
                time.sleep(PAUSE_SECONDS)
            delays, costs = zip(*shown, strict=True)
            late = sum(delay > 0.15 for delay in delays)
            report(f"badges: {late} of {len(delays)} packs over 150 ms", latencies(delays))
            report("  CPU of the app and the overlay meanwhile", latencies(costs))
            report("  the first pack", f"{1000 * delays[0]:.0f} ms")
            report("cleared after the pick", latencies(cleared[1:]))
            report("idle with badges showing, in all", f"{idle_share(app.pid):.2%} of a core")
            for name, pids in (("the server", [app.pid]), ("the overlay", ours)):
                used = sum(map(cpu_seconds, pids))
                time.sleep(IDLE_SECONDS)
                share = (sum(map(cpu_seconds, pids)) - used) / IDLE_SECONDS
                report(f"  {name}", f"{share:.2%} of a core")


if __name__ == "__main__":
    main(*sys.argv[1:])
