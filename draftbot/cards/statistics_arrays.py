"""A set's statistics as arrays in the order of some cards, for models."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import COUNTS, PAIRS, CardStatistics, statistics_for

Floats = NDArray[np.float32]

_UNKNOWN = CardStatistics()


@dataclass(frozen=True)
class Columns:
    """`columns["gih_win_rate"]`, and so on for each field of `CardStatistics`. NaN where unknown."""

    _rows: Sequence[CardStatistics]
    _shape: tuple[int, ...]

    @cached_property
    def _table(self) -> Floats:
        table = np.full((len(self._rows), len(_UNKNOWN) - 1), np.nan, np.float32)
        if known := [at for at, row in enumerate(self._rows) if row is not _UNKNOWN]:
            table[known] = np.array([self._rows[at][:-1] for at in known], np.float32)
        return table

    def __getitem__(self, field: str) -> Floats:
        column = self._table[:, CardStatistics._fields.index(field)].reshape(self._shape).copy()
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


def arrays_for(catalog: Catalog) -> StatisticsArrays:
    return arrays_of(statistics_for(catalog.code), catalog)
