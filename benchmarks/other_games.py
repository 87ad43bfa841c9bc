"""What the benchmarks of LOCM, Snap and Titans share. Their seeds are ones that nothing was tuned on."""

import argparse
import time
from collections.abc import Callable
from typing import Any

from benchmarks.measuring import report
from draftbot.engine_kit.interface import Game
from draftbot.engine_kit.randomness import game_seeds
from draftbot.lab.registry import lab_for
from draftbot.learning.lab import Figures, Lab, Request
from draftbot.learning.workers import Workers

SEED = 50


def lab(game: str, seed: int = SEED, **asked: Any) -> Lab:
    return lab_for(game, Request(seed=seed, workers=Workers(1), **asked))


def rate(figures: Figures) -> str:
    low, high = figures["interval"]
    return f"{figures['win_rate']:.1%} ({low:.1%} to {high:.1%}) of {figures['games']:,}"


def report_match(what: str, game_lab: Lab, first: str, second: str, games: int) -> None:
    game_lab.match(first, second, 2)
    start = time.process_time()
    figures = game_lab.match(first, second, games)
    report(
        what, f"{rate(figures)}; {games / (time.process_time() - start):,.0f} games a CPU-second"
    )


def report_speed(game: Game) -> None:
    """Whole games from the deal on, drafts included."""
    game.start(game_seeds(0, 1))
    start, batches, size = time.process_time(), 25, 2000
    for batch in range(batches):
        game.play_on(game.start(game_seeds(batch, size)))
    report("random games a CPU-second", f"{batches * size / (time.process_time() - start):,.0f}")


def run(*parts: Callable[[], None]) -> None:
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(by_name)}; by default all")
    chosen = parser.parse_args().parts or list(by_name)
    if unknown := set(chosen) - set(by_name):
        parser.error(f"no part {', '.join(unknown)}")
    for name in chosen:
        by_name[name]()
