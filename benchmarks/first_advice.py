"""From starting `draftbot app` to its first advice on a real log, with nothing stored or compiled.

python -m benchmarks.first_advice [COMMAND]    # by default this checkout's draftbot
"""

import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.measuring import DRAFTBOT, cpu_seconds, report

LOGS = ("premier.ECL.Player.log.gz", "pick_two.Player.log.gz")
ROUNDS = 5
LATER_PACKS = 10


def _view(address: str, query: str = "") -> tuple[dict, str]:
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        connection.request("GET", f"/api/live{query}")
        answer = connection.getresponse()
        return json.load(answer), answer.headers["x-version"]


def _one_start(command: list[str], parts: list[bytes]) -> tuple[float, float, float]:
    """Seconds and CPU-seconds to the first advice, and the longest wait for a pack after it."""
    with tempfile.TemporaryDirectory() as home:
        (log := Path(home, "Player.log")).write_bytes(parts[0])
        fresh = {"DRAFTBOT_HOME": home, "NUMBA_CACHE_DIR": f"{home}/compiled"}
        start = time.perf_counter()
        with subprocess.Popen(
            [*command, "app", "--no-window", "--port", "0", "--log", log],
            env=os.environ | fresh,
            stderr=subprocess.PIPE,
            text=True,
        ) as app:
            try:
                address = app.stderr.readline().split()[2]
                view, version = _view(address)
                first = time.perf_counter() - start, cpu_seconds(app.pid)
                assert view["take"], view
                waits = []
                for part in parts[1:]:
                    time.sleep(0.3)
                    pack, start = view["pack"], time.perf_counter()
                    with log.open("ab") as file:
                        file.write(part)
                    while view["pack"] == pack or not view["take"]:
                        view, version = _view(address, f"?after={version}")
                    waits.append(time.perf_counter() - start)
            finally:
                subprocess.run(
                    [*command, "app", "--quit"],
                    env=os.environ | fresh,
                    capture_output=True,
                    check=False,
                )
    return *first, max(waits)


def main() -> None:
    for name in LOGS:
        path = Path(os.environ["DRAFTBOT_DATA"], "formats/arena", name)
        lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
        ends = [at + 1 for at, line in enumerate(lines) if b"Draft.Notify" in line]
        ends = ends[-LATER_PACKS - 1 :]
        parts = [b"".join(lines[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
        runs = [_one_start(sys.argv[1:] or list(DRAFTBOT), parts) for _ in range(ROUNDS)]
        seconds, cpu, waits = zip(*runs, strict=True)
        report(
            f"{name}, {len(parts[0]) / 1e6:.0f} MB",
            f"median {statistics.median(seconds):.1f} s (worst {max(seconds):.1f} s; "
            f"{statistics.median(cpu):.1f} CPU-s); slowest pack during the compile "
            f"{1000 * max(waits):.0f} ms",
        )


if __name__ == "__main__":
    main()
