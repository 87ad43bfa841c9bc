"""Race for the Galaxy: speed, strength and foresight. Run: python -m benchmarks.rftg DIR

DIR holds the two published networks.
"""

import argparse
import time
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.measuring import report
from draftbot.core.intervals import win_rate_interval
from draftbot.engine_kit.randomness import game_seeds
from draftbot.games.rftg.rules.vocabulary import Decision
from draftbot.lab.registry import lab_for
from draftbot.learning.chance import derived
from draftbot.learning.lab import Request
from draftbot.learning.matches import alternating, play_out


def share(hits) -> str:
    low, high = win_rate_interval(np.mean(hits), len(hits))
    return f"{np.mean(hits):.1%} ({low:.1%} to {high:.1%}) of {len(hits):,}"


@dataclass(frozen=True)
class Contest:
    environment: object
    games: int
    seed: int

    def play(self, title: str, first, second, forecasts: bool = True) -> None:
        game, seeds = self.environment.game, game_seeds(self.seed, self.games)
        games, seated, choices = game.start(seeds), alternating(self.games), []

        def watch(games, actions) -> None:
            rows = np.flatnonzero(game.decision_kinds(games) == Decision.ACTION)
            rows = rows[seated[rows, game.to_move(games)[rows]] == 1]
            choices.append((games[rows], actions[rows]))

        start = time.process_time()
        play_out(game, games, [first, second], seated, seeds, watch)
        seconds = time.process_time() - start
        scores = np.take_along_axis(game.scores(games), seated, axis=1).mean(axis=0)
        report(f"{title}: won", share(np.abs(seated[:, 0] - game.results(games))))
        report(
            "  points, rounds",
            f"{scores[0]:.1f} to {scores[1]:.1f}, {game.turns(games).mean():.1f}",
        )
        report("  games a CPU-second", f"{self.games / seconds:.1f}")
        if forecasts:
            asked, actions = map(np.concatenate, zip(*choices, strict=True))
            choice_seeds = derived(self.seed, np.arange(len(asked)))
            _, odds = first.forecast(asked, 1 - game.to_move(asked), choice_seeds)
            report(
                "  the second's actions named by the first", share(odds.argmax(axis=1) == actions)
            )
            report("  each action's share, predicted", str(odds.mean(axis=0).round(2)))
            report("  and played", str((np.bincount(actions, minlength=7) / len(actions)).round(2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("--player", default="learned")
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--seed", type=int, default=2026)
    given = parser.parse_args()
    lab = lab_for("rftg", Request())
    environment = lab.environment()
    ours, keldon = (
        lab.player(name, environment) for name in (given.player, f"keldon:{given.folder}")
    )
    contest = Contest(environment, given.games, given.seed)
    warm = environment.deal(game_seeds(0, 1))
    ours.choose(warm, game_seeds(0, 1))
    contest.play("keldon against itself", keldon, keldon)
    contest.play("learned against itself", ours, ours)
    replace(contest, games=2 * given.games).play("learned against keldon", ours, keldon)
    for name in ("heuristic", "random"):
        contest.play(
            f"learned against {name}", ours, lab.player(name, environment), forecasts=False
        )


if __name__ == "__main__":
    main()
