"""Snap's speed, its players, what seeing everything is worth, and the default evolution."""

import time

from benchmarks.measuring import report
from benchmarks.other_games import lab, rate, report_match, report_speed, run


def speed() -> None:
    report_speed(lab("snap").environment().game)


def players() -> None:
    for first, second, games in (
        ("heuristic", "random", 4000),
        ("montecarlo:10", "random", 1000),
        ("montecarlo:10:all", "montecarlo:10", 600),
    ):
        report_match(f"{first} against {second}", lab("snap"), first, second, games)


def learned() -> None:
    for second in ("random", "montecarlo:10"):
        report_match(f"learned against {second}", lab("snap"), "learned", second, 300)


def evolution() -> None:
    start = time.process_time()
    bred = lab("snap").evolve()
    report("the bred deck against random decks", rate(bred))
    report(
        "its breeding", f"{bred['breeding_games']:,} games, {time.process_time() - start:.0f} CPU-s"
    )
    report("its cards", "; ".join(bred["deck"]))


if __name__ == "__main__":
    run(speed, players, learned, evolution)
