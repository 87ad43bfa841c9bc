"""A set's forecast, and its file. This is quick to import and to load, since every pick does both."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.core.display import displayed
from draftbot.core.files.recovery import first_readable
from draftbot.core.files.storage import (
    BUNDLED,
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)
from draftbot.core.intervals import mean_interval

KIND = "forecast"
VERSION = 1
INEXACT = "Not all of its text could be simulated."
GRADES = ("F", "D-", "D", "D+", "C-", "C", "C+", "B-", "B", "B+", "A-", "A", "A+")
# In standard deviations from the set's mean. Each grade is a third wide, and C is average.
_GRADE_FLOORS = [(at - GRADES.index("C") - 0.5) / 3 for at in range(1, len(GRADES))]


class Estimate(NamedTuple):
    win_rate: float
    """The expected real win rate when in hand. For a pair of colours, over its decks' cards."""
    error: float
    """How far real rates typically lie from such estimates: a standard deviation."""

    @property
    def interval(self) -> tuple[float, float]:
        """Where 95% of real rates fall."""
        return mean_interval(self.win_rate, self.error, 1)


@displayed("games cards pairs", "cards", "win_rate interval")
@dataclass(frozen=True)
class Forecast:
    cards: Mapping[str, Estimate]
    """Best first, without basic lands."""
    pairs: Mapping[str, Estimate]
    """Best first, by two letters in WUBRG order."""
    games: int = 0
    """Simulated for it."""
    cards_key: str = ""
    """A hash of the cards that it was made from."""

    @cached_property
    def _mean_and_spread(self) -> tuple[float, float]:
        rates = np.array([estimate.win_rate for estimate in self.cards.values()])
        return float(rates.mean()), float(rates.std()) + 1e-9

    def grade(self, name: str) -> str:
        """From A+ to F, against the other cards of the set."""
        mean, spread = self._mean_and_spread
        return GRADES[bisect(_GRADE_FLOORS, (self.cards[name].win_rate - mean) / spread)]

    def columns(self, cards: Sequence[Card]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """These cards' win rates and errors, with NaN where a card has no forecast."""
        rows = [self.cards.get(card.name, (np.nan, np.nan)) for card in cards]
        rates, errors = np.array(rows, np.float32).reshape(-1, 2).T
        return rates, errors


def forecast_path(root: Path, code: str) -> Path:
    return set_path(root / "forecasts", code, ".json.gz")


def write_forecast(path: Path, forecast: Forecast, **extra: Any) -> None:
    def rounded(estimates: Mapping[str, Estimate]) -> dict[str, list[float]]:
        return {name: [round(part, 5) for part in estimate] for name, estimate in estimates.items()}

    body = {"games": forecast.games, "cards_key": forecast.cards_key}
    estimates = {"cards": rounded(forecast.cards), "pairs": rounded(forecast.pairs)}
    write_document(path, KIND, VERSION, body | estimates | extra)


def read_forecast(path: Path) -> Forecast:
    with expecting_shape(path, KIND):
        stored = read_document(path, KIND, VERSION)
        cards, pairs = (
            {
                name: Estimate(float(rate), float(error))
                for name, (rate, error) in stored[key].items()
            }
            for key in ("cards", "pairs")
        )
        return Forecast(cards, pairs, int(stored["games"]), str(stored["cards_key"]))


def forecast_for(code: str) -> Forecast | None:
    """The bundled forecast, else the one that `fetch` or `ratings` stored, else None."""
    return first_readable((forecast_path(root, code) for root in (BUNDLED, home())), read_forecast)
