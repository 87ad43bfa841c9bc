"""Fit the forecast, and ship each set's: `python -m tools.forecasts [--playtests DIR] [--games N]`.

A set with real win rates is read and played as on its first day, with its own keywords hidden.
"""

import argparse
import csv
import json
import logging
import os
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from draftbot.cards.catalog import Catalog, with_basic_lands
from draftbot.cards.features import with_features
from draftbot.cards.mana import COLOR_PAIRS, in_color_order
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.core.arrays import Doubles
from draftbot.core.files.storage import BUNDLED, atomic_file
from draftbot.games.magic.effect_tables import EffectTable, effects_for, read_effects, write_effects
from draftbot.learning.workers import Workers
from draftbot.models.forecast import model
from draftbot.models.forecast.fitting import Fit, KnownSet, inferred_pair_rates
from draftbot.models.forecast.playtest import PlayedCard, Playtest
from draftbot.sets import forecasting
from draftbot.sets.forecasting import PILOT
from tools.bundled_sets import NEWEST_FIRST, catalog_with_text
from tools.first_day import first_day_effects, with_keywords_hidden
from tools.real_data import data_folder

log = logging.getLogger(__name__)

SEED = 11
GAMES = 30_000
"""For each bundled set. Fewer than a new set gets, since all are played at every refit."""
UNTOUCHED_SETS = ("ECL", "EOE", "HOB", "LTR", "MKM", "SNC")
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


def real_columns(catalog: Catalog) -> tuple[Doubles, Doubles]:
    """The rates and the games of its `rated_cards`, with 0 games where there are none."""
    real, cards = real_rates(catalog), forecasting.rated_cards(catalog)
    rates, games = np.array([real.get(card.name, (0, 0)) for card in cards], float).T
    return rates, games


def rated_sets() -> list[str]:
    """The oldest first."""
    rated = (path.stem for path in data_folder().glob("win_rates/*.csv"))
    return sorted(rated, key=NEWEST_FIRST.index, reverse=True)


@cache
def _first_day_catalog(code: str) -> Catalog:
    catalog = catalog_with_text(code)
    hidden = with_features(with_keywords_hidden(card, code) for card in catalog)
    return Catalog(code, hidden, catalog.pack_size)


@dataclass(frozen=True)
class Playtests:
    """How sets are played. What is in `folder` is reused, so a change to the code needs a new one."""

    folder: Path | None = None
    games: int = GAMES
    pilot: str = PILOT
    seed: int = SEED
    hides_keywords: bool = True

    def catalog(self, code: str) -> Catalog:
        return _first_day_catalog(code) if self.hides_keywords else catalog_with_text(code)

    def effects(self, code: str) -> EffectTable:
        if not self.hides_keywords:
            return effects_for(with_basic_lands(CatalogStore().catalog(code)))
        if not self.folder:
            return first_day_effects(code)
        if not (path := self.folder / f"{code}-effects.json.gz").exists():
            write_effects(path, code, first_day_effects(code))
        return read_effects(path)

    def of(self, code: str, effects: EffectTable | None = None) -> Playtest:
        """`effects` only save reading them again."""
        keywords = "hidden" if self.hides_keywords else "known"
        stem = re.sub(r"\W+", "-", f"{code} {keywords} {self.pilot} {self.games} {self.seed}")
        if self.folder and (path := self.folder / f"{stem}.json").exists():
            kept = json.loads(path.read_text("utf-8"))
            cards = {name: PlayedCard(*row) for name, row in kept["cards"].items()}
            return Playtest(**kept | {"cards": cards})
        tables = self.catalog(code), effects or self.effects(code)
        played = forecasting.playtest_of(*tables, self.games, self.seed, Workers(), self.pilot)
        if self.folder:
            with atomic_file(path) as scratch:
                scratch.write_text(json.dumps(asdict(played)), "utf-8")
        return played


def known_set(code: str, playtests: Playtests = Playtests()) -> KnownSet:
    """A set without real rates is in no fit and no figure, and has only its forecast to go by.
    So it keeps its keywords.
    """
    playtests = replace(playtests, hides_keywords=code in rated_sets())
    catalog, effects = playtests.catalog(code), playtests.effects(code)
    cards, (rates, games) = forecasting.rated_cards(catalog), real_columns(catalog_with_text(code))
    inputs, unread = forecasting.inputs_of(cards, effects), forecasting.unread_in(effects)
    pairs = real_pair_rates(code) or (
        inferred_pair_rates(cards, rates, games) if games.any() else {}
    )
    return KnownSet(cards, inputs, unread, playtests.of(code, effects), rates, games, pairs)


def build_forecasts(playtests: Playtests = Playtests()) -> None:
    sets = {code: known_set(code, playtests) for code in sets_under(BUNDLED)}
    rated = {code: sets[code] for code in rated_sets()}
    fit = Fit(rated)
    (fitted := fit.model()).save(model.FOLDER)
    for code, known in sets.items():
        scores = fit.left_out(code) if code in rated else fitted.scores(known.cards, known.inputs)
        made = scores.forecast(known.cards, known.unread, known.playtest)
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
        made = scores.forecast(known.cards, known.unread, known.playtest)
        forecasting.write_bundled(code, made, scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--playtests", type=Path, help="a folder to keep each set's games in, or reuse"
    )
    parser.add_argument("--games", type=int, default=GAMES, help="for each set")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("draftbot").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as home:
        os.environ["DRAFTBOT_HOME"] = home
        build_forecasts(Playtests(options.playtests, options.games))


if __name__ == "__main__":
    main()
