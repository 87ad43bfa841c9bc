"""The first compile, games a second, scaling to two threads, and `evaluate` as a whole process."""

import json
import os
import statistics
import time

import numpy as np

from benchmarks.measuring import DRAFTBOT, fresh_home, measure, report
from draftbot import Advisor
from draftbot.drafting.field import field_of
from draftbot.drafting.simulation import laid_out, simulator_of
from draftbot.games.magic.pilot.simulator import fixtures_for
from draftbot.learning.workers import Workers

GAMES = 20_000
ROUNDS = 7


def time_games(code: str) -> None:
    context = Advisor.for_set(code).context
    decks = laid_out(context, field_of(context))
    ours, theirs = decks[np.random.default_rng(0).integers(len(decks), size=(2, GAMES))]
    simulator_of(context).play(fixtures_for(ours[:2], theirs[:2], seed=0))

    def timed(workers: int) -> tuple[float, float]:
        wall, processor = time.perf_counter(), time.process_time()
        simulator_of(context).play(fixtures_for(ours, theirs, seed=0), workers=Workers(workers))
        return time.perf_counter() - wall, time.process_time() - processor

    rounds = [(timed(1), timed(2)) for _ in range(ROUNDS)]
    speeds = [GAMES / processor for (_, processor), _ in rounds]
    scaling = statistics.median(one / two for (one, _), (two, _) in rounds)
    report(
        f"{code}: games a CPU-second",
        f"{statistics.median(speeds):.0f} ({min(speeds):.0f} to {max(speeds):.0f}); "
        f"{scaling:.2f} times as fast on two",
    )


def main() -> None:
    os.environ.pop("NUMBA_CACHE_DIR", None)
    with fresh_home():
        pool = json.loads(measure(*DRAFTBOT, "draft", "SOS", "--pods", 1, "--json").output)["pool"]
        listed = ";".join(f"{count} {name}" for name, count in pool.items())
        evaluate = (*DRAFTBOT, "evaluate", listed, "--games", 10_000)
        report(
            "first evaluate, with the compile and the field", f"{measure(*evaluate).seconds:.0f} s"
        )
        later = statistics.median(measure(*evaluate).seconds for _ in range(3))
        report("evaluate with 10,000 games", f"{later:.1f} s")
        for code in ("FDN", "BLB", "SOS"):
            time_games(code)


if __name__ == "__main__":
    main()
