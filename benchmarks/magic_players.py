"""Magic's players against each other, their speed, and what batching network calls gains."""

import time
from collections.abc import Callable

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import Records, copies
from draftbot.games.magic.lab import MagicLab
from draftbot.learning.lab import Request
from draftbot.learning.naming import network_for, player_named
from draftbot.learning.workers import Workers

# The bundled network was trained on none of these sets.
MATCHES = (
    ("BLB", "learned", "heuristic", 2000),
    ("TDM", "learned", "heuristic", 2000),
    ("BLB", "learned", "random", 1000),
    ("BLB", "heuristic", "random", 10_000),
    ("BLB", "minimax:2", "heuristic", 400),
    ("BLB", "montecarlo:20", "random", 100),
)


def matches() -> None:
    for code, first, second, games in MATCHES:
        lab = MagicLab(Request(options={"set_code": code}, workers=Workers(1)))
        lab.match(first, second, 2)
        start = time.process_time()
        figures = lab.match(first, second, games)
        rate = "{:.1%} ({:.1%} to {:.1%})".format(figures["win_rate"], *figures["interval"])
        speed = games / (time.process_time() - start)
        report(f"{code}: {first} against {second}", f"{rate}; {speed:.3g} games a CPU-second")


def _timed(decide: Callable[[Records], object], games: Records, size: int) -> float:
    start = time.process_time()
    for at in [*range(0, len(games), size)] * 10:
        decide(games[at : at + size])
    return time.process_time() - start


def batching() -> None:
    environment = MagicLab(Request(options={"set_code": "BLB"})).environment()
    game, seeds = environment.game, game_seeds(0, 512)
    games, network, player = (
        environment.deal(seeds),
        network_for(environment, None),
        player_named("learned", environment),
    )
    environment.script.play_on(games, 8, seeds, 0.0)
    games = copies(games, np.flatnonzero(game.to_move(games) >= 0))
    for label, decide in (
        (
            "judging a position",
            lambda batch: network(environment.encode(batch, game.to_move(batch))),
        ),
        ("a whole decision by search", lambda batch: player.choose(batch, seeds[: len(batch)])),
    ):
        ratios = [_timed(decide, games, 1) / _timed(decide, games, len(games)) for _ in range(9)]
        report(
            f"batched against one at a time: {label}",
            f"{np.median(ratios):.1f} times as fast ({min(ratios):.1f} to {max(ratios):.1f})",
        )


def main() -> None:
    with fresh_home():
        matches()
        batching()


if __name__ == "__main__":
    main()
