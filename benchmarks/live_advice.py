"""`watch` as a whole process, on real logs replayed in pieces. Linux only, for its CPU times.

Every pack's line is cut mid-write, and Arena restarts halfway through each draft.
"""

import gzip
import json
import queue
import random
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import DRAFTBOT, cpu_seconds, fresh_home, latencies, report
from draftbot.datasets.formats.arena import ArenaLog
from tools.real_data import data_folder

PAUSE_SECONDS = 0.25
IDLE_SECONDS = 20


def packs_in(content: bytes) -> Iterator[tuple[bytes, bytes, tuple[int, int] | None]]:
    """The lines before each new pack, its own line, and its numbers; at last, what is left."""
    log, before, shown = ArenaLog(), [], None
    for line in content.splitlines(keepends=True):
        last = (
            log.current.turns[-1] if log.feed(line) and log.current and log.current.turns else None
        )
        if last and last.pack and not last.taken and last[:2] != shown:
            yield b"".join(before), line, (last.pack_number + 1, last.pick_number + 1)
            before, shown = [], last[:2]
        else:
            before.append(line)
    yield b"".join(before), b"", None


def children_of(pid: int) -> list[int]:
    lists = Path("/proc", str(pid)).glob("task/*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def idle_share(pid: int) -> float:
    """Once its children have finished their work, and use under a tenth of a core."""
    children, last = children_of(pid), -1.0
    while (used := sum(map(cpu_seconds, children))) - last > 0.3:
        last = used
        time.sleep(3)
    before = sum(map(cpu_seconds, [pid, *children]))
    time.sleep(IDLE_SECONDS)
    return (sum(map(cpu_seconds, [pid, *children])) - before) / IDLE_SECONDS


def replay(source: Path, log: Path, measures_idle: bool) -> list[tuple[float, float]]:
    """For each pack, the seconds from the end of its line to the advice, and those of CPU."""
    log.parent.mkdir()
    log.touch()
    command = [*DRAFTBOT, "watch", log, "--json", "--games", "0"]
    watch = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    views: queue.Queue[tuple[float, bytes]] = queue.Queue()
    threading.Thread(
        target=lambda: [views.put((time.perf_counter(), line)) for line in watch.stdout],
        daemon=True,
    ).start()

    def write(piece: bytes) -> float:
        with log.open("ab") as file:
            file.write(piece)
        return time.perf_counter()

    def wait_for(state: str, place: tuple[int, int] = (0, 0)) -> float:
        while True:
            moment, line = views.get(timeout=60)
            view = json.loads(line)
            if (view["state"], view["pack_number"], view["pick_number"]) == (state, *place):
                assert view["picks"] or state != "picking", view["notices"]
                return moment

    try:
        wait_for("idle")
        steps, delays, chance = (
            list(packs_in(gzip.decompress(source.read_bytes()))),
            [],
            random.Random(0),
        )
        for at, (before, line, place) in enumerate(steps):
            cut = len(line) // 2
            write(before)
            if at == len(steps) // 2:
                log.replace(log.with_name("Player-prev.log"))
            write(line[:cut])
            time.sleep(PAUSE_SECONDS * (1 + chance.random()))
            used, start = cpu_seconds(watch.pid), write(line[cut:])
            if place:
                delays.append((wait_for("picking", place) - start, cpu_seconds(watch.pid) - used))
        wait_for("finished")
        if measures_idle:
            report("idle, with its background process", f"{idle_share(watch.pid):.2%} of a core")
        return delays
    finally:
        watch.terminate()
        watch.wait()


def main() -> None:
    with fresh_home() as home:
        for at, source in enumerate(sorted((data_folder() / "formats" / "arena").glob("*.gz"))):
            delays, costs = zip(*replay(source, home / str(at) / "Player.log", not at), strict=True)
            late = sum(delay > 0.2 for delay in delays)
            report(f"{source.name}: {late} of {len(delays)} over 200 ms", latencies(delays))
            report(f"  CPU, {1000 * sum(costs) / len(costs):.0f} ms a pack", latencies(costs))
            report("  its first pack", f"{1000 * delays[0]:.0f} ms")


if __name__ == "__main__":
    main()
