"""Magic's pilots: matches, speed, and how often they lose with a surviving block at hand.

`python -m benchmarks.magic_players [matches] [misplays]`
"""

import sys
import time

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.core.intervals import win_rate_interval
from draftbot.drafting.field import field_of
from draftbot.drafting.simulation import laid_out, simulator_of
from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import Records, copies
from draftbot.games.magic.game import Magic
from draftbot.games.magic.pilot.simulator import fixtures_for
from draftbot.games.magic.vocabulary import Decision, Step
from draftbot.learning.matches import alternating, play_out
from draftbot.learning.naming import player_named
from draftbot.learning.workers import Workers

# The bundled network was trained on none of these sets.
SETS = ("BLB", "TDM", "MKM")
MATCHES = (
    ("learned", "heuristic", 4000),
    ("careful", "heuristic", 4000),
    ("policy", "heuristic", 4000),
    ("heuristic", "heuristic", 4000),
    ("learned", "learned", 400),
    ("learned", "random", 400),
    ("heuristic", "random", 2000),
)
MISPLAY_GAMES = 256
MOST_BLOCKS = 1500


def share(count: float, total: int) -> str:
    low, high = win_rate_interval(count / total, total)
    return f"{count / total:.1%} ({low:.1%} to {high:.1%}) of {total:,}"


def fixtures(decks: np.ndarray, games: int) -> Records:
    """Each pair of decks is played on the play and on the draw, and then the other way round."""
    pairs, rows = (
        np.random.default_rng(0).integers(len(decks), size=(games // 4, 2)),
        np.arange(games),
    )
    return fixtures_for(*(decks[pairs[rows // 4, (rows // 2 + side) % 2]] for side in range(2)), 0)


def matches(tables: list[tuple]) -> None:
    for *pilots, games in MATCHES:
        wins = seconds = 0.0
        for simulator, decks in tables:
            simulator.play(fixtures(decks, 4), pilots)
            start = time.process_time()
            wins += simulator.play(fixtures(decks, games), pilots, Workers(1)).scores.sum()
            seconds += time.process_time() - start
        total = games * len(tables)
        report(
            " against ".join(pilots),
            f"{share(wins, total)}; {total / seconds:.0f} games a CPU-second",
        )


def survives_combat(game: Magic, games: Records, seat: int) -> np.ndarray:
    """Plays on, with nobody casting anything. Uses the records up."""
    turns = game.turns(games)
    while (is_on := (game.to_move(games) != OVER) & (game.turns(games) == turns)).any():
        rows = np.flatnonzero(is_on)
        going = copies(games, rows)
        game.step(going, np.zeros(len(rows), np.int64))
        games.view(np.uint8).reshape(len(games), -1)[rows] = going.view(np.uint8).reshape(
            len(rows), -1
        )
    return (
        (game.results(games) != seat) | (game.turns(games) > turns) | (games["step"] > Step.DAMAGE)
    )


def had_a_surviving_block(game: Magic, before: Records, after: Records) -> bool:
    """Tries the possible blocks in the engine, all of them or a large sample."""
    seat, random = int(game.to_move(before)[0]), np.random.default_rng(0)
    if survives_combat(game, after, seat)[0]:
        return False
    while len(before):
        rows, actions = np.nonzero(game.legal_actions(before))
        kept = random.permutation(len(rows))[:MOST_BLOCKS]
        before = copies(before, rows[kept])
        game.step(before, actions[kept])
        is_blocking = (before["decision"] == Decision.BLOCK) & (before["turn"] == after["turn"][0])
        if survives_combat(game, copies(before, np.flatnonzero(~is_blocking)), seat).any():
            return True
        before = copies(before, np.flatnonzero(is_blocking))
    return False


def avoidable_losses(simulator, decks: np.ndarray, pilot: str) -> int:
    environment, seeds = simulator.environment(decks), game_seeds(0, MISPLAY_GAMES)
    game, games, befores, afters = environment.game, environment.deal(seeds), {}, {}
    was_blocking = np.zeros(len(games), bool)

    def watch(games: Records, _: np.ndarray) -> None:
        is_blocking = games["decision"] == Decision.BLOCK
        for row in np.flatnonzero(is_blocking != was_blocking):
            (befores if is_blocking[row] else afters)[row] = copies(games, np.array([row]))
        was_blocking[:] = is_blocking

    play_out(
        game, games, [player_named(pilot, environment)] * 2, alternating(len(games)), seeds, watch
    )
    return sum(
        had_a_surviving_block(game, before, afters[row])
        for row, before in befores.items()
        if before["turn"][0] == games["turn"][row] and before["decider"][0] != games["winner"][row]
    )


def misplays(tables: list[tuple]) -> None:
    for pilot in ("heuristic", "policy", "learned"):
        lost = sum(avoidable_losses(*table, pilot) for table in tables)
        report(f"{pilot}: losses with a surviving block", share(lost, MISPLAY_GAMES * len(tables)))


def main() -> None:
    with fresh_home():
        contexts = [Advisor.for_set(code).context for code in SETS]
        tables = [
            (simulator_of(context), laid_out(context, field_of(context))) for context in contexts
        ]
        for part in (matches, misplays):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(tables)


if __name__ == "__main__":
    main()
