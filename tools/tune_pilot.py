"""Find the heuristic pilot's habits by self-play: `python -m tools.tune_pilot [ROUNDS]`.

Each round nudges every habit up or down at random, plays the result against its mirror image, and
moves towards the winner (SPSA). It reads no real result. Copy what it prints to `habits.py`.
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from draftbot import Advisor
from draftbot.engine_kit.records import copies, new_records
from draftbot.games.magic.pilot.habits import HABITS
from draftbot.games.magic.pilot.lore import set_habits
from draftbot.games.magic.pilot.playing import Task
from draftbot.games.magic.pilot.script import Heuristic
from draftbot.games.magic.pilot.simulator import Results, fixtures_for
from draftbot.games.magic.state import Game

SETS = ("FDN", "BLB", "DSK", "SOS")
_GAMES_A_SET = 240
_NUDGE = 0.25
_PACE = 1.2


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    random = np.random.default_rng(0)
    playables = [Advisor.for_set(code).playable for code in SETS]
    tables = [
        (
            playable.simulator,
            playable.laid_out(playable.field),
            copies(playable.simulator.lore, np.zeros(2, int)),
        )
        for playable in playables
    ]
    start = np.log(list(HABITS.values()))

    def score(first: np.ndarray, second: np.ndarray, games: int) -> float:
        """Each pair of decks is played from one shuffle with the habits on either side."""
        seed = int(random.integers(2**62))

        def on_set(table: tuple) -> float:
            simulator, decks, lores = table
            chosen = np.random.default_rng(seed).integers(len(decks), size=(2, games // 2))
            wins = []
            for order in ((first, second), (second, first)):
                for at, logs in enumerate(order):
                    set_habits(lores[at : at + 1], dict(zip(HABITS, np.exp(logs), strict=True)))
                fixtures = fixtures_for(*decks[chosen], seed)
                rows = np.arange(len(fixtures))
                fixtures["seats"]["lore"][rows, 1 - rows % 2] = 1
                Heuristic(simulator.cards.table, lores).run(
                    Task.PLAY, new_records(Game, 1), fixtures
                )
                wins.append(Results(fixtures).scores.mean())
            return 0.5 + (wins[0] - wins[1]) / 2

        return float(np.mean(list(threads.map(on_set, tables))))

    with ThreadPoolExecutor() as threads:
        logs, path = start, []
        for number in range(rounds):
            nudge = _NUDGE * random.choice((-1, 1), len(logs))
            gain = score(logs + nudge, logs - nudge, _GAMES_A_SET) - 0.5
            logs = logs + _PACE * (1.2 - number / rounds) * gain * nudge
            path.append(logs)
        found = np.mean(path[-rounds // 4 :], axis=0)
        for name, value in zip(HABITS, np.exp(found), strict=True):
            print(f'"{name}": {value:.3g},')
        print(f"These win {score(found, start, 10_000):.1%} of fresh games against the old ones.")


if __name__ == "__main__":
    main()
