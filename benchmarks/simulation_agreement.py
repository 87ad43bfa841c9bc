"""Simulated results against real ones, the shape of a game, and how many cards are exact.

With `learned`, it compares that pilot's agreement with the heuristic's instead.
"""

import sys
from collections import Counter

import numpy as np

from benchmarks.measuring import fresh_home, rank_correlation, report
from draftbot import Advisor
from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore
from draftbot.drafting.simulation import SimulationConfig
from draftbot.games.magic.effect_tables import effects_for
from draftbot.intervals import win_rate_interval
from draftbot.sets.simulated_ratings import simulated_ratings
from tools.real_data import RATED_SETS, RECORDED_SETS, deck_records

FEWEST_REAL_GAMES = 2000
GAMES_A_DECK = 100
GAMES, GAMES_WHEN_LEARNED = 100_000, 20_000


def spearman(pairs: np.ndarray) -> str:
    resampled = np.random.default_rng(0).integers(len(pairs), size=(400, len(pairs)))
    low, high = np.quantile(
        [rank_correlation(*pairs[rows].T) for rows in resampled], [0.025, 0.975]
    )
    return f"{rank_correlation(*pairs.T):.3f} ({low:.2f} to {high:.2f}), n = {len(pairs)}"


def cards_agree(code: str, simulation: SimulationConfig) -> None:
    ratings, real = (
        simulated_ratings(Advisor.for_set(code).playable, simulation),
        statistics_for(code),
    )
    pairs = [
        (row["gih_win_rate"], real[row["card"]].gih_win_rate)
        for row in ratings["cards"]
        if row["card"] in real and real[row["card"]].gih_games >= FEWEST_REAL_GAMES
    ]
    report(
        f"{code}, {simulation.pilot}: Spearman with real GIH win rate", spearman(np.array(pairs))
    )
    low, high = win_rate_interval(ratings["on_play_win_rate"], ratings["games"])
    shape = f"{ratings['mean_turns']:.1f} turns; on the play {low:.1%} to {high:.1%}"
    report("  shape of a game", f"{shape}; {ratings['abandoned_games']} abandoned")


def decks_agree(code: str) -> None:
    playable, (decks, wins, games) = Advisor.for_set(code).playable.unaided, deck_records(code)
    ours = playable.simulator.decks([[card.name for card in deck] for deck in decks])
    simulation = SimulationConfig(GAMES_A_DECK * len(decks))
    theirs = playable.laid_out(playable.field)[simulation.opponents(len(playable.field))]
    scores = simulation.play(playable.simulator, ours.repeat(GAMES_A_DECK, axis=0), theirs).scores
    pairs = np.column_stack([scores.reshape(len(decks), -1).mean(axis=1), wins / games])
    report(f"{code}: Spearman with decks' real records", spearman(pairs))


def main() -> None:
    with fresh_home():
        if "learned" in sys.argv:
            for code in RATED_SETS:
                for pilot in ("heuristic", "learned"):
                    cards_agree(code, SimulationConfig(GAMES_WHEN_LEARNED, pilot=pilot))
            return
        for code in CatalogStore().sets():
            support = Counter(
                card.support for card in effects_for(CatalogStore().catalog(code)).values()
            )
            exact, unsupported = (
                support[kind] / support.total() for kind in ("exact", "unsupported")
            )
            report(f"{code}: exact; exact or approximate", f"{exact:.0%}; {1 - unsupported:.0%}")
        for code in RATED_SETS:
            cards_agree(code, SimulationConfig(GAMES))
        for code in RECORDED_SETS:
            decks_agree(code)


if __name__ == "__main__":
    main()
