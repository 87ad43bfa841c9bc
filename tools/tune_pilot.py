"""Tune the scripted pilot's weights by self-play: `python -m tools.tune_pilot [ROUNDS]`.

Each round nudges every weight up or down at random, plays the result against its mirror image, and
moves towards the winner (SPSA). It reads no real result. Copy what it prints to `weights.py`.
"""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from draftbot import Advisor
from draftbot.drafting.field import field_of
from draftbot.drafting.simulation import laid_out, simulator_of
from draftbot.engine_kit.records import copies, new_records
from draftbot.games.magic.pilot.card_values import set_weights
from draftbot.games.magic.pilot.playing import Task
from draftbot.games.magic.pilot.script import Heuristic
from draftbot.games.magic.pilot.simulator import Decks, Results, Simulator, fixtures_for
from draftbot.games.magic.pilot.weights import Weights
from draftbot.games.magic.state import Game

SETS = ("FDN", "BLB", "DSK", "SOS")
_GAMES_A_SET = 240
_NUDGE = 0.25
_PACE = 1.2


def win_rate(
    simulator: Simulator, decks: Decks, rivals: Sequence[Weights], games: int, seed: int
) -> float:
    """The first's. Each pair of decks is played from one shuffle with the weights on either side."""
    values = copies(simulator.card_values, np.zeros(2, int))
    for at, weights in enumerate(rivals):
        set_weights(values[at : at + 1], weights)
    chosen = np.random.default_rng(seed).integers(len(decks), size=(2, games // 2))
    rows, wins = np.arange(games // 2), []
    for side in range(2):
        fixtures = fixtures_for(*decks[chosen], seed)
        fixtures["seats"]["variant"][rows, (rows + side + 1) % 2] = 1
        Heuristic(simulator.cards.table, values).run(Task.PLAY, new_records(Game, 1), fixtures)
        wins.append(Results(fixtures).scores.mean())
    return float(1 + wins[0] - wins[1]) / 2


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    random = np.random.default_rng(0)
    contexts = [Advisor.for_set(code).context for code in SETS]
    tables = [(simulator_of(context), laid_out(context, field_of(context))) for context in contexts]
    start = np.log(Weights())

    def score(first: np.ndarray, second: np.ndarray, games: int) -> float:
        rivals, seed = (
            [Weights(*np.exp(logs)) for logs in (first, second)],
            int(random.integers(2**62)),
        )
        return float(
            np.mean([*threads.map(lambda table: win_rate(*table, rivals, games, seed), tables)])
        )

    with ThreadPoolExecutor() as threads:
        logs, path = start, []
        for number in range(rounds):
            nudge = _NUDGE * random.choice((-1, 1), len(logs))
            gain = score(logs + nudge, logs - nudge, _GAMES_A_SET) - 0.5
            logs = logs + _PACE * (1.2 - number / rounds) * gain * nudge
            path.append(logs)
        found = np.mean(path[-rounds // 4 :], axis=0)
        for name, value in zip(Weights._fields, np.exp(found), strict=True):
            print(f"{name}: float = {value:.3g}")
        print(f"These win {score(found, start, 10_000):.1%} of fresh games against the old ones.")


if __name__ == "__main__":
    main()
