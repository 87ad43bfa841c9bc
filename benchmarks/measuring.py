"""Timing whole processes, and printing figures."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas

DRAFTBOT = (sys.executable, "-m", "draftbot")
# A child's peak memory starts from its parent's, so a small process in between does the asking.
_WATCHER = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "subprocess.run(sys.argv[1:], check=True);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(time.perf_counter() - start, used.ru_maxrss, used.ru_utime + used.ru_stime)"
)


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float


def measure(*command: object) -> Usage:
    arguments = [sys.executable, "-c", _WATCHER, *map(str, command)]
    ran = subprocess.run(arguments, check=True, stdout=subprocess.PIPE, text=True)
    output, _, figures = ran.stdout.rstrip().rpartition("\n")
    seconds, peak, cpu = map(float, figures.split())
    return Usage(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), output, cpu)


@contextmanager
def fresh_home() -> Iterator[Path]:
    """Keeps the user's installed models and caches out of the figures."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DRAFTBOT_HOME"] = folder
        yield Path(folder)


def report(what: str, figure: str) -> None:
    print(f"{time.strftime('%H:%M:%S')}  {what:58}{figure}", flush=True)


def rank_correlation(left: np.ndarray, right: np.ndarray) -> float:
    return float(pandas.Series(left).rank().corr(pandas.Series(right).rank()))


def with_margin(values: np.ndarray, decimals: int = 1) -> str:
    """Their mean, and its 95% margin."""
    margin = 1.96 * values.std(ddof=1) / len(values) ** 0.5
    return f"{values.mean():+.{decimals}f} ± {margin:.{decimals}f}"


def mean_of_sets(figures: list[float]) -> str:
    """The interval comes from resampling sets, since a set's cards err together."""
    known = np.array(figures)[np.isfinite(figures)]
    means = np.random.default_rng(0).choice(known, (4000, len(known))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return f"{known.mean():.3f} ({low:.3f} to {high:.3f}), {len(known)} sets"


def cpu_seconds(pid: int) -> float:
    """Used so far by a running process. Linux only."""
    user, system = Path("/proc", str(pid), "stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def latencies(seconds: Iterable[float]) -> str:
    ordered = sorted(1000 * duration for duration in seconds)
    median, late = (ordered[int(share * len(ordered))] for share in (0.5, 0.99))
    return f"median {median:.1f} ms, 99th percentile {late:.0f}, worst {ordered[-1]:.0f}"
