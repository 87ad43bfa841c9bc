"""Fit the forecast, and ship each set's: `python -m tools.forecasts [--playtests DIR]`."""

import argparse
import csv
import json
import logging
import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from draftbot.cards.catalog import Catalog, with_basic_lands
from draftbot.cards.mana import COLOR_PAIRS, in_color_order
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.core.files.storage import BUNDLED, atomic_file
from draftbot.games.magic.effect_tables import EffectTable, effects_for
from draftbot.learning.workers import Workers
from draftbot.models.forecast import model
from draftbot.models.forecast.fitting import Fit, KnownSet
from draftbot.models.forecast.playtest import PlayedCard, Playtest
from draftbot.sets import forecasting
from draftbot.sets.forecasting import PILOT, USUAL_GAMES
from tools.bundled_sets import catalog_with_text
from tools.real_data import data_folder

log = logging.getLogger(__name__)

SEED = 11
UNTOUCHED_SETS = ("ECL", "EOE", "LTR", "MKM", "SNC")
"""Their results guided no choice of features or settings."""
PILOT_SETS = ("BLB", "DSK", "FDN", "MOM", "OTJ", "SOS", "TDM", "WOE")
"""Only their results may guide a pilot."""
_FEWEST_PAIR_GAMES = 20_000


def _rows(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if row["gih_win_rate"]]


def real_rates(catalog: Catalog) -> dict[str, tuple[float, int]]:
    """Each card's real GIH win rate and its games."""
    return {
        card.name: (float(row["gih_win_rate"]), int(row["gih_games"]))
        for row in _rows(data_folder() / "win_rates" / f"{catalog.code}.csv")
        if (card := catalog.get(row["name"]))
    }


def real_pair_rates(code: str) -> dict[str, float]:
    """The GIH win rate of all cards in each pair's decks, for pairs that were played enough."""
    wins, games = Counter(), Counter()
    for row in _rows(data_folder() / "win_rates" / "by_colors" / f"{code}.csv"):
        games[in_color_order(row["colors"])] += int(row["gih_games"])
        wins[in_color_order(row["colors"])] += int(row["gih_games"]) * float(row["gih_win_rate"])
    return {
        pair: wins[pair] / games[pair] for pair in COLOR_PAIRS if games[pair] >= _FEWEST_PAIR_GAMES
    }


def _bundled_effects(code: str) -> EffectTable:
    return effects_for(with_basic_lands(CatalogStore().catalog(code)))


def kept_playtest(
    code: str, folder: Path | None, games: int = USUAL_GAMES, pilot: str = PILOT, seed: int = SEED
) -> Playtest:
    """One that is in `folder` is used whatever its number of games."""
    if folder and (path := folder / f"{code}-{pilot}-{seed}.json").exists():
        kept = json.loads(path.read_text("utf-8"))
        cards = {name: PlayedCard(*row) for name, row in kept["cards"].items()}
        return Playtest(**kept | {"cards": cards})
    catalog, effects = CatalogStore().catalog(code), _bundled_effects(code)
    played = forecasting.playtest_of(catalog, effects, games, seed, Workers(), pilot)
    if folder:
        with atomic_file(path) as scratch:
            scratch.write_text(json.dumps(asdict(played)), "utf-8")
    return played


def known_set(code: str, playtests: Path | None = None) -> KnownSet:
    catalog = catalog_with_text(code)
    cards, effects = forecasting.rated_cards(catalog), _bundled_effects(code)
    real = real_rates(catalog)
    rates, games = np.array([real.get(card.name, (0, 0)) for card in cards], float).T
    inputs, exact = forecasting.inputs_of(cards, effects), forecasting.exact_in(effects)
    played = kept_playtest(code, playtests)
    return KnownSet(cards, inputs, exact, played, rates, games, real_pair_rates(code))


def rated_sets() -> list[str]:
    return sorted(path.stem for path in data_folder().glob("win_rates/*.csv"))


def build_forecasts(playtests: Path | None = None) -> None:
    sets = {
        code: known_set(code, playtests) for code in sorted({*rated_sets(), *sets_under(BUNDLED)})
    }
    rated = {code: sets[code] for code in rated_sets()}
    fit = Fit(rated)
    (fitted := fit.model()).save(model.FOLDER)
    for code, known in sets.items():
        scores = fit.left_out(code) if code in rated else fitted.scores(known.cards, known.inputs)
        made = scores.forecast(known.cards, known.exact, known.playtest)
        forecasting.write_bundled(code, made, scores)


def add_forecasts(codes: Sequence[str]) -> None:
    """By the bundled model as it is, so that no other set is played."""
    fitted = model.load_model()
    for code in codes:
        if code in fitted.sets:
            # The model knows its results, and only a refit can leave them out.
            log.warning("%s keeps its forecast: only `python -m tools.forecasts` renews it.", code)
            continue
        known = known_set(code)
        scores = fitted.scores(known.cards, known.inputs)
        made = scores.forecast(known.cards, known.exact, known.playtest)
        forecasting.write_bundled(code, made, scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--playtests", type=Path, help="a folder to keep each set's games in, or reuse"
    )
    playtests = parser.parse_args().playtests
    logging.basicConfig(format="%(message)s")
    logging.getLogger("draftbot").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as home:
        os.environ["DRAFTBOT_HOME"] = home
        build_forecasts(playtests)


if __name__ == "__main__":
    main()
