"""A set's statistics as arrays in the order of some cards, for models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import COUNTS, PAIRS, CardStatistics, statistics_for
from draftbot.core.arrays import Floats

_UNKNOWN = CardStatistics()


@dataclass(frozen=True)
class Columns:
    """`columns["gih_win_rate"]`, and so on for each field of `CardStatistics`. NaN where unknown."""

    _rows: Sequence[CardStatistics]
    _shape: tuple[int, ...]

    def __getitem__(self, field: str) -> Floats:
        values = map(itemgetter(CardStatistics._fields.index(field)), self._rows)
        column = np.array([*values], np.float32).reshape(self._shape)
        if field in COUNTS:
            column[column == 0] = np.nan
        return column

    def sample(self, figure: str) -> Floats:
        """The games or picks behind a rate or position; 0 only where the figure is unknown."""
        sizes = [0 if row is _UNKNOWN else row.sample(figure) for row in self._rows]
        return np.array(sizes, np.float32).reshape(self._shape)


@dataclass(frozen=True)
class StatisticsArrays:
    overall: Columns
    """Each is [card]."""
    by_colors: Columns
    """Each is [pair, card], in the order of `PAIRS`."""


def arrays_of(statistics: Mapping[str, CardStatistics], cards: Iterable[Card]) -> StatisticsArrays:
    rows = [statistics.get(card.name, _UNKNOWN) for card in cards]
    by_pair = [row.by_colors.get(pair, _UNKNOWN) for pair in PAIRS for row in rows]
    return StatisticsArrays(Columns(rows, (len(rows),)), Columns(by_pair, (len(PAIRS), len(rows))))


def arrays_for(
    catalog: Catalog, to_train_on: bool = False, model: Path | None = None
) -> StatisticsArrays:
    return arrays_of(statistics_for(catalog.code, to_train_on, model), catalog)
