"""Simulated ratings against real win rates, and against another seed's.

Each set is played as a new one would be, from rarity slots. `--worst` lists the worst-ranked cards.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.measuring import fresh_home, mean_of_sets, rank_correlation, report
from draftbot.cards.store import CatalogStore
from draftbot.models.forecast.fitting import WELL_MEASURED
from draftbot.models.forecast.playtest import Playtest
from draftbot.sets.forecasting import PILOT, USUAL_GAMES
from tools.forecasts import PILOT_SETS, SEED, kept_playtest, rated_sets, real_rates

_WORST_SHOWN = 8


def with_real(code: str, played: Playtest, lists_worst: bool) -> float:
    real = real_rates(CatalogStore().catalog(code))
    names = [name for name in played.cards if real.get(name, (0, 0))[1] >= WELL_MEASURED]
    edges, rates = np.array([(played.cards[name].edge, real[name][0]) for name in names]).T
    agreement = rank_correlation(edges, rates)
    shape = f"{played.mean_turns:.1f} turns, {played.on_play_win_rate:.1%} on the play"
    report(f"{code}, {played.games:,} games: with real rates", f"{agreement:.3f}; {shape}")
    if lists_worst:
        order = np.argsort(edges.argsort().argsort() - rates.argsort().argsort())
        report("  underrated", "; ".join(names[at] for at in order[:_WORST_SHOWN]))
        report("  overrated", "; ".join(names[at] for at in order[::-1][:_WORST_SHOWN]))
    return agreement


def with_each_other(code: str, one: Playtest, other: Playtest) -> float:
    edges = [
        (one.cards[name].edge, other.cards[name].edge) for name in one.cards.keys() & other.cards
    ]
    agreement = rank_correlation(*np.array(edges).T)
    report(f"{code}: with another seed", f"{agreement:.3f}")
    return agreement


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="by default, all with real win rates")
    parser.add_argument("--games", type=int, default=USUAL_GAMES)
    parser.add_argument("--pilot", default=PILOT)
    parser.add_argument("--two-seeds", action="store_true")
    parser.add_argument("--worst", action="store_true")
    parser.add_argument("--playtests", type=Path, help="a folder to keep the games in, or reuse")
    options = parser.parse_args()
    groups = {"Sets that guided the pilot": [], "Other sets": [], "Two seeds": []}
    for code in options.sets or rated_sets():
        settings = options.playtests, options.games, options.pilot
        played = kept_playtest(code, *settings, SEED)
        group = "Sets that guided the pilot" if code in PILOT_SETS else "Other sets"
        groups[group].append(with_real(code, played, options.worst))
        if options.two_seeds:
            other = kept_playtest(code, *settings, SEED + 1)
            groups["Two seeds"].append(with_each_other(code, played, other))
    for group, figures in groups.items():
        if figures:
            report(group, mean_of_sets(figures))


if __name__ == "__main__":
    with fresh_home():
        main()
