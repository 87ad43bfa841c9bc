"""The shipped forecasts, each from a fit that left its set out, against real win rates.

They were made with their sets' own keywords hidden.
With `speed`, it times a whole forecast of a new set instead.
"""

import sys

import numpy as np

from benchmarks.measuring import (
    DRAFTBOT,
    fresh_home,
    mean_of_sets,
    measure,
    rank_correlation,
    report,
)
from benchmarks.simulated_ratings import report_converge
from draftbot.cards.catalog import Catalog
from draftbot.cards.store import CatalogStore, table_path
from draftbot.cards.table import write_table
from draftbot.models.forecast.fitting import WELL_MEASURED
from draftbot.models.forecast.stored import Forecast
from draftbot.sets.forecasting import forecast
from tools.bundled_sets import catalog_with_text
from tools.forecasts import UNTOUCHED_SETS, rated_sets, real_pair_rates, real_rates


def figures_of(catalog: Catalog, made: Forecast) -> dict[str, float]:
    real = {
        name: rate for name, (rate, games) in real_rates(catalog).items() if games >= WELL_MEASURED
    }
    cards = [card for card in catalog if card.name in real and card.name in made.cards]
    (expected, errors), rates = made.columns(cards), np.array([real[card.name] for card in cards])
    is_common = np.array([card.rarity == "common" for card in cards])
    pairs = np.array(
        [(made.pairs[p].win_rate, r) for p, r in real_pair_rates(catalog.code).items()]
    )
    return {
        "cards": rank_correlation(expected, rates),
        "commons": rank_correlation(expected[is_common], rates[is_common]),
        "colour pairs": rank_correlation(*pairs.T) if len(pairs) else np.nan,
        "mean error, points": 100 * float(np.abs(expected - rates).mean()),
        "within the interval": float(np.mean(np.abs(expected - rates) < 1.96 * errors)),
    }


def accuracy() -> None:
    catalogs = [CatalogStore().catalog(code) for code in rated_sets()]
    for title, games in (("Forecast", None), ("Without the simulation", 0)):
        made = {catalog.code: forecast(catalog, games) for catalog in catalogs}
        by_set = {catalog.code: figures_of(catalog, made[catalog.code]) for catalog in catalogs}
        guiding = [code for code in by_set if code not in UNTOUCHED_SETS]
        report(title, ", ".join(f"{code} {row['cards']:.2f}" for code, row in by_set.items()))
        for name in by_set[UNTOUCHED_SETS[0]]:
            for group, codes in (
                ("all", by_set),
                ("untouched", UNTOUCHED_SETS),
                ("others", guiding),
            ):
                report(f"  {name}, {group}", mean_of_sets([by_set[code][name] for code in codes]))
        report_converge({name: card.win_rate for name, card in made["SOS"].cards.items()})


def speed(home) -> None:
    write_table(table_path(home, "NEW"), Catalog("NEW", catalog_with_text("MKM")))
    measure(*DRAFTBOT, "ratings", "TMT", "--source", "forecast", "--games", 10)
    usage = measure(*DRAFTBOT, "ratings", "NEW", "--source", "forecast", "--workers", 2)
    figures = (
        f"{usage.seconds:.0f} s, {usage.cpu_seconds:.0f} CPU-seconds, {usage.megabytes:.0f} MB"
    )
    report("A whole forecast of a new set", figures)


if __name__ == "__main__":
    with fresh_home() as folder:
        speed(folder) if "speed" in sys.argv else accuracy()
