"""Simulated ratings against real win rates, and beside another seed's or another pilot's.

Each set is played as a new one would be: from rarity slots, and with its own keywords hidden.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import release_pilot
from benchmarks.measuring import fresh_home, mean_of_sets, rank_correlation, report
from draftbot.cards.store import CatalogStore
from draftbot.models.forecast.fitting import WELL_MEASURED
from draftbot.models.forecast.playtest import Playtest
from draftbot.sets.forecasting import PILOT
from tools.bundled_sets import catalog_with_text
from tools.forecasts import (
    GAMES,
    PILOT_SETS,
    SEED,
    UNTOUCHED_SETS,
    Playtests,
    rated_sets,
    real_rates,
)

_WORST_SHOWN = 8
_SAMPLES = 400


def beside_real(code: str, rated: Mapping[str, float]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The well-measured cards' names, these ratings of them, and their real rates."""
    real = real_rates(CatalogStore().catalog(code))
    names = [name for name in rated if real.get(name, (0, 0))[1] >= WELL_MEASURED]
    return names, *np.array([(rated[name], real[name][0]) for name in names]).T


def report_converge(rated: Mapping[str, float]) -> None:
    """They need decks of many colours. Each figure counts from its set's mean."""
    names, ours, real = beside_real("SOS", rated)
    gaps = 100 * (ours - ours.mean() - real + real.mean())
    own = gaps[["Converge" in catalog_with_text("SOS").find(name).text for name in names]]
    report(f"  the mean error of SOS's {len(own)} converge cards", f"{own.mean():+.1f} points")


def edges_of(played: Playtest) -> dict[str, float]:
    return {name: card.edge for name, card in played.cards.items()}


def with_real(code: str, played: Playtest) -> float:
    return rank_correlation(*beside_real(code, edges_of(played))[1:])


def describe(code: str, played: Playtest, lists_worst: bool) -> None:
    shape = f"{played.mean_turns:.1f} turns, {played.on_play_win_rate:.1%} on the play"
    report(f"{code}: with real rates", f"{with_real(code, played):.3f}; {shape}")
    if code == "SOS":
        report_converge(edges_of(played))
    if lists_worst:
        names, edges, rates = beside_real(code, edges_of(played))
        order = np.argsort(edges.argsort().argsort() - rates.argsort().argsort())
        report("  underrated", "; ".join(names[at] for at in order[:_WORST_SHOWN]))
        report("  overrated", "; ".join(names[at] for at in order[::-1][:_WORST_SHOWN]))


def with_each_other(one: Playtest, other: Playtest) -> float:
    names = one.cards.keys() & other.cards
    return rank_correlation(*np.array([(one.cards[n].edge, other.cards[n].edge) for n in names]).T)


def resampled_leads(code: str, ours: Playtest, theirs: Playtest) -> list[float]:
    """Of our agreement with real rates over theirs, each time on the same sample of cards."""
    names, own, rates = beside_real(
        code, {n: e for n, e in edges_of(ours).items() if n in theirs.cards}
    )
    other = np.array([theirs.cards[name].edge for name in names])
    samples = np.random.default_rng([*code.encode()]).integers(
        len(names), size=(_SAMPLES, len(names))
    )
    return [
        rank_correlation(own[at], rates[at]) - rank_correlation(other[at], rates[at])
        for at in samples
    ]


def compare(ours: Mapping[str, Playtest], title: str, others: Playtests) -> None:
    theirs = {code: others.of(code) for code in ours}
    figures = {code: with_real(code, theirs[code]) for code in ours}
    report(title, ", ".join(f"{code} {figure:.3f}" for code, figure in figures.items()))
    report("  mean", mean_of_sets([*figures.values()]))
    leads = np.array([with_real(code, ours[code]) - figures[code] for code in ours])
    resampled = np.mean([resampled_leads(code, ours[code], theirs[code]) for code in ours], axis=0)
    report(
        "  the lead over it, in these sets", f"{leads.mean():+.3f} ± {1.96 * resampled.std():.3f}"
    )
    if freedom := len(leads) - 1:
        # Student's t, to 1% from five sets on. Resampling so few would give too narrow an interval.
        t = 1.96 + 2.37 / freedom + 3.5 / freedom**2
        margin = t * leads.std(ddof=1) / len(leads) ** 0.5
        report("  the lead over it, in any set", f"{leads.mean():+.3f} ± {margin:.3f}")


def played_by_release(
    release: Path, ours: Playtests, codes: Sequence[str], home: Path
) -> Playtests:
    """Another process plays them, since it needs other code under the same names."""
    folder = (ours.folder or home).resolve() / "release"
    theirs = replace(ours, folder=folder, pilot=release_pilot.pilot_of(release))
    release_pilot.graft(release, copy := home / "grafted")
    options = ["--pilot", theirs.pilot, "--games", str(ours.games), "--playtests", str(folder)]
    options += ["--known-keywords"] * (not ours.hides_keywords)
    command = [sys.executable, "-m", "benchmarks.simulated_ratings", *codes, *options]
    variables = os.environ | {"PYTHONPATH": str(copy)}
    subprocess.run(command, cwd=copy, env=variables, check=True, stdout=subprocess.DEVNULL)
    return theirs


def main(home: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", help="by default, all with real win rates")
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--pilot", default=PILOT)
    parser.add_argument(
        "--against", action="append", nargs="+", default=[], metavar=("PILOT", "GAMES")
    )
    parser.add_argument("--release", type=Path, help="a checkout of it, to compare with its pilot")
    parser.add_argument("--known-keywords", action="store_true")
    parser.add_argument("--two-seeds", action="store_true")
    parser.add_argument("--worst", action="store_true", help="list the worst-ranked cards")
    parser.add_argument("--playtests", type=Path, help="a folder to keep the games in, or reuse")
    options = parser.parse_args()
    ours = Playtests(
        options.playtests, options.games, options.pilot, SEED, not options.known_keywords
    )
    played = {}
    for code in options.sets or rated_sets():
        played[code] = ours.of(code)
        describe(code, played[code], options.worst)
    figures = {code: with_real(code, played[code]) for code in played}
    for title, codes in {
        "All": figures,
        "Sets that guided nothing": UNTOUCHED_SETS,
        "Sets that guided the pilot": PILOT_SETS,
        "The other sets": figures.keys() - {*UNTOUCHED_SETS, *PILOT_SETS},
    }.items():
        if own := [figure for code, figure in figures.items() if code in codes]:
            report(title, mean_of_sets(own))
    if options.two_seeds:
        again = replace(ours, seed=SEED + 1)
        alike = [with_each_other(played[code], again.of(code)) for code in played]
        report("With another seed", mean_of_sets(alike))
    for pilot, *games in options.against:
        others = replace(ours, pilot=pilot, games=int(games[0]) if games else ours.games)
        compare(played, f"{pilot}, {others.games:,} games", others)
    if options.release:
        theirs = played_by_release(options.release, ours, [*played], home)
        compare(played, "The release's pilot", theirs)


if __name__ == "__main__":
    with fresh_home() as folder:
        main(folder)
