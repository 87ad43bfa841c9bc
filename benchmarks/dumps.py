"""`import` against pandas, and `fetch` from a loopback server against `import`."""

import json
import os
import resource
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import numpy as np
from isal import igzip

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, rank_correlation, report
from draftbot.cards.statistics import read_statistics, statistics_path
from tools.real_data import dump_path


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:.0f} MB"

    def against(self, other: "Cost") -> str:
        wall, cpu = self.seconds / other.seconds, self.cpu_seconds / other.cpu_seconds
        return f"{self}; {wall:.2f} times as long, {cpu:.2f} times the CPU"


def cost_of(*command: object) -> Cost:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    usage = measure(*command)
    cpu_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return Cost(usage.seconds, cpu_seconds, usage.megabytes, usage.output)


def write_tenfold(source: Path, destination: Path) -> None:
    with igzip.open(destination, "wb") as tenfold:
        for copy in range(10):
            with igzip.open(source) as lines:
                header = lines.readline()
                tenfold.write(b"" if copy else header)
                while block := lines.read(1 << 22) + lines.readline():
                    tenfold.write(block.replace(b",sos-", b",sos%d-" % copy))


@contextmanager
def serving(dump: Path, kind: str = "draft") -> Iterator[None]:
    """Stands in for every service, and has nothing but this dump."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if f"{kind}_data_public" not in self.path:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(dump.stat().st_size))
            self.end_headers()
            with dump.open("rb") as file, suppress(ConnectionError):
                shutil.copyfileobj(file, self.wfile)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        for service in ("SCRYFALL", "MTGJSON", "17LANDS", "17LANDS_DATA"):
            os.environ[f"DRAFTBOT_{service}_URL"] = f"http://127.0.0.1:{server.server_port}"
        os.environ["NO_PROXY"] = "127.0.0.1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield
        server.shutdown()


def time_import() -> None:
    with fresh_home():
        ours = cost_of(*DRAFTBOT, "import", dump_path("SOS"))
    read = "import pandas, sys; pandas.read_csv(sys.argv[1])"
    report("import of SOS", str(ours))
    report("pandas.read_csv", cost_of(sys.executable, "-c", read, dump_path("SOS")).against(ours))


def fetched(*options: str) -> tuple[Cost, np.ndarray]:
    """With each card's average pick."""
    with fresh_home() as home:
        cost = cost_of(*DRAFTBOT, "fetch", "SOS", "--no-games", "--json", *options)
        cards = read_statistics(statistics_path(home, "SOS")).values()
    return cost, np.array([card.average_pick for card in cards], float)


def time_fetch() -> None:
    with fresh_home() as home:
        write_tenfold(dump_path("SOS"), tenfold := home / "tenfold.csv.gz")
        imported = cost_of(*DRAFTBOT, "import", tenfold)
        report("import of ten times that", str(imported))
        with serving(tenfold):
            (whole, positions), (quick, early) = fetched(), fetched("--quick")
    report("fetch of it, against that import", whole.against(imported))
    report("fetch --quick, against the whole fetch", quick.against(whole))
    known = np.isfinite(positions + early)
    report(
        f"its pick positions, from {json.loads(quick.output)['picks']:,} picks",
        f"Spearman {rank_correlation(positions[known], early[known]):.4f} with the whole dump's, "
        f"median gap {np.median(np.abs(positions - early)[known]):.2f} picks",
    )


if __name__ == "__main__":
    time_import()
    time_fetch()
