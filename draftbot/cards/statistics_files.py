"""Reading card statistics from CSV: a row a card, or a row a card and colour pair."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import some_of
from draftbot.cards.mana import in_color_order
from draftbot.cards.statistics import (
    ASSUMED_SAMPLE,
    COUNTS,
    PAIRS,
    POSITIONS,
    RATES,
    CardStatistics,
    Statistics,
)
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import read_text
from draftbot.core.files.spreadsheets import Row, find_sheet, number_in, whole_number_in
from draftbot.core.messages import Action

log = logging.getLogger(__name__)

FEW_GAMES = 200

_FIGURES = (*RATES, *POSITIONS, *COUNTS)
_NAMES, _COLORS = ("name", "card", "card_name"), ("colors", "colours")
_SAMPLE_OF = {
    "gih_win_rate": "gih_games",
    "not_seen_win_rate": "not_seen_games",
    "average_pick": "times_picked",
    "average_seen": "sightings",
    "average_last_seen": "times_seen",
}
_EXPORTED = {
    "gih_wr": "gih_win_rate", "#_gih": "gih_games", "oh_wr": "opening_hand_win_rate",
    "gd_wr": "drawn_win_rate", "gns_wr": "not_seen_win_rate", "#_gns": "not_seen_games",
    "gnd_wr": "not_seen_win_rate", "#_gnd": "not_seen_games", "#_gp": "games_played",
    "alsa": "average_last_seen", "#_seen": "times_seen", "ata": "average_pick",
    "#_picked": "times_picked",
}  # fmt: skip
"""The titles in the card table of 17Lands' website."""
_ALSO_EXPORTED = ("color", "gp", "gp_wr", "#_oh", "#_gd", "iih", "iwd")
"""Its `Color` is the card's own. The rest follow from the other columns, or are of no use."""
_BLANKS = {"", "-", "–", "—", "na", "n/a", "nan", "null", "none"}
_LAST_POSITION = 20
_LOWEST_PERCENTAGE = 20
_NAMED = 5

_Figures = dict[str, Any]


class StatisticsSheet:
    """A file's or a pasted table. Raises FormatError if it is no such table."""

    def __init__(self, text: str, source: str) -> None:
        if (sheet := find_sheet(text, source, is_statistics_header)) is None:
            raise FormatError(
                f"{source}: not a statistics file. Unless it is 17Lands' card table, its "
                f'header needs "name" and at least one of {", ".join(_FIGURES)}.'
            )
        self.source = source
        self.is_export = not _EXPORTED.keys().isdisjoint(sheet.header)
        """It is from 17Lands' website, and for the player's own use alone."""
        unused = _ALSO_EXPORTED if self.is_export else ()
        self.header = [_EXPORTED.get(title, title) for title in sheet.header if title not in unused]
        self.rows = [
            Row(place, {_EXPORTED.get(title, title): cell for title, cell in cells.items()} | cells)
            for place, cells in sheet.rows
        ]

    @classmethod
    def from_file(cls, path: Path) -> Self:
        return cls(read_text(path), str(path))

    @property
    def names(self) -> list[str]:
        return [name for row in self.rows if (name := row.first(*_NAMES))]


def statistics_in(sheets: Iterable[StatisticsSheet], catalog: Catalog) -> Statistics:
    """All that is unambiguous; the rest is logged. A later sheet adds to or corrects an earlier.

    Raises FormatError for one with nothing usable, or one that is for another set.
    """
    cards: dict[str, dict[str, _Figures]] = defaultdict(lambda: defaultdict(dict))
    for sheet in sheets:
        for (name, pair), figures in _Reader(sheet, catalog).read().items():
            cards[name][pair] |= figures
    return {
        name: CardStatistics(
            **rows[""],
            by_colors={pair: CardStatistics(**rows[pair]) for pair in PAIRS if pair in rows},
        )
        for name, rows in cards.items()
    }


def is_statistics_header(keys: list[str]) -> bool:
    return not (set(keys).isdisjoint(_NAMES) or set(keys).isdisjoint([*_FIGURES, *_EXPORTED]))


class _Reader:
    def __init__(self, sheet: StatisticsSheet, catalog: Catalog) -> None:
        self._source, self._rows, self._catalog = sheet.source, sheet.rows, catalog
        self._columns = [column for column in _FIGURES if column in sheet.header]
        self._problems: dict[str, list[str]] = defaultdict(list)
        known = {*_FIGURES, *_NAMES, *_COLORS, "rarity", ""}
        for column in sheet.header:
            if column not in known:
                self._problems["unknown columns, ignored"].append(column)
        self._in_percent = {column for column in RATES if self._share(column, 1.001, 100) > 0.5}
        for column in POSITIONS:
            if self._share(column, 0.001, 0.999) > 0.02:
                self._problems["positions that do not count from 1, ignored"].append(column)
                self._columns.remove(column)

    def _share(self, column: str, low: float, high: float) -> float:
        """Of a column's numbers, the share in this range."""
        cells = (number_in(row.cells.get(column, "")) for row in self._rows)
        numbers = [number for number in cells if number is not None]
        return sum(low <= number <= high for number in numbers) / max(len(numbers), 1)

    def read(self) -> dict[tuple[str, str], _Figures]:
        found: dict[tuple[str, str], _Figures] = {}
        unknown: dict[str, None] = {}
        for row in self._rows:
            name, colors = row.first(*_NAMES), row.first(*_COLORS).upper()
            pair = in_color_order(colors) if set(colors) <= set("WUBRG/- ") else colors
            if (card := self._catalog.get(name)) is None:
                unknown[name or _line_of(row)] = None
            elif pair and pair not in PAIRS:
                self._problems["colours that are not a pair, ignored"].append(colors)
            elif figures := self._figures(row):
                earlier = found.setdefault((card.name, pair), figures)
                if earlier != figures:
                    self._problems["given twice, so the larger sample is used"].append(card.name)
                    found[card.name, pair] = max(earlier, figures, key=_largest_count)
        names = {name for name, _ in found}
        if len(unknown) > len(names):
            raise FormatError(
                f"{self._source}: {len(unknown)} of its cards are not in {self._catalog.code} "
                f"({some_of(list(unknown), _NAMED)}). Check the set: it may lack a bonus "
                "sheet's cards.",
                Action.GIVE_CARDS(),
            )
        self._problems[f"not cards of {self._catalog.code}, ignored"] += unknown
        self._report(found)
        if not found:
            raise FormatError(f"{self._source}: has no usable figures.")
        return found

    def _figures(self, row: Row) -> _Figures:
        figures: _Figures = {}
        for column in self._columns:
            if (text := row.cells.get(column, "")).lower() in _BLANKS:
                continue
            if (value := self._value(column, text)) is None:
                cell = f'{_line_of(row)} {column} "{text[:20]}"'
                self._problems["unreadable or out of range, ignored"].append(cell)
            else:
                figures[column] = value
        if "gih_games" not in figures and figures.keys() >= {"games_played", "not_seen_games"}:
            figures["gih_games"] = max(figures["games_played"] - figures["not_seen_games"], 0)
        for figure, count in _SAMPLE_OF.items():
            # Some programs write 0 for the mean of nothing.
            if figures.get(count) == 0:
                figures.pop(figure, None)
        return {column: value for column, value in figures.items() if value or column in RATES}

    def _value(self, column: str, text: str) -> float | None:
        if column in COUNTS:
            return whole_number_in(text)
        if (number := number_in(text)) is None:
            return None
        if column in POSITIONS:
            return number if 1 <= number <= _LAST_POSITION else None
        if not text.endswith("%"):
            in_percent = column in self._in_percent
            # 1 among percentages, or 5.7 among shares, could be meant either way.
            if (number == 1) if in_percent else (1 < number < _LOWEST_PERCENTAGE):
                return None
            if number > 1:
                self._problems["read as percentages"].append(column)
                number /= 100
        return round(number, 6) if 0 <= number <= 1 else None

    def _report(self, found: dict[tuple[str, str], _Figures]) -> None:
        for (name, pair), figures in found.items():
            if "gih_win_rate" not in figures:
                continue
            if "gih_games" not in figures:
                self._problems[f"no gih_games, so weighed as {ASSUMED_SAMPLE:,} games"].append(name)
            elif not pair and figures["gih_games"] < FEW_GAMES:
                self._problems[f"under {FEW_GAMES} games, so they count for little"].append(name)
        for problem, places in self._problems.items():
            if distinct := list(dict.fromkeys(places)):
                log.warning("%s: %s: %s.", self._source, problem, some_of(distinct, _NAMED))


def _line_of(row: Row) -> str:
    return f"line {row.place.rpartition(' ')[2]}"


def _largest_count(figures: _Figures) -> int:
    return max(int(figures.get(count, 0)) for count in COUNTS)
