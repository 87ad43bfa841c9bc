"""Which rows of the stored tables to use: the user's filters, and each pick or game only once."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.datasets.tables import GAMES, PICKS, StoredTable
from draftbot.errors import DraftbotError

log = logging.getLogger(__name__)

_IDENTITY = {
    PICKS: ("set", "draft_id", "pack_number", "pick_number", "take"),
    GAMES: ("set", "draft_id", "game"),
}


@dataclass(frozen=True)
class Filters:
    since: datetime | None = None
    min_win_rate: float | None = None
    event: str | None = None
    set_code: str | None = None

    def conditions(self) -> list[tuple[str, str, pl.Expr]]:
        """The option, the column that it needs, and its test."""
        found = []
        if self.since is not None:
            found.append(("--since", "time", pl.col("time") >= self.since))
        if self.min_win_rate is not None:
            lowest = self.min_win_rate - 1e-6
            found.append(("--min-win-rate", "user_win_rate", pl.col("user_win_rate") >= lowest))
        if self.event is not None:
            event = self.event.lower()
            same = pl.col("event").str.to_lowercase().is_in([event, f"{event}draft"])
            found.append(("--event", "event", same))
        if self.set_code is not None:
            found.append((f"set {self.set_code}", "set", pl.col("set") == self.set_code))
        return found


@dataclass(frozen=True)
class Selection:
    tables: Sequence[StoredTable]
    masks: list[NDArray[np.bool_]]
    """For each table, the rows to use."""
    drafts: int

    @property
    def rows(self) -> int:
        return sum(int(mask.sum()) for mask in self.masks)


def select(tables: Sequence[StoredTable], filters: Filters) -> Selection:
    """Raises DraftbotError if a filter needs a column that a table lacks, or leaves nothing."""
    if not tables:
        return Selection([], [], 0)
    keys = pl.concat([_keys(table, filters) for table in tables], rechunk=False)
    first = keys["identity"].is_first_distinct()
    if repeated := len(first) - first.sum():
        log.warning("%d rows repeat earlier ones and count once.", repeated)
    kept = (keys["passes"] & first).to_numpy()
    if not kept.any():
        options = " and ".join(option for option, _, _ in filters.conditions())
        raise DraftbotError(f"No rows are left after {options}. Loosen the filter.")
    ends = np.cumsum([_scan(table).select(pl.len()).collect().item() for table in tables])
    return Selection(tables, np.split(kept, ends[:-1]), keys["draft"].filter(kept).n_unique())


def _scan(table: StoredTable) -> pl.LazyFrame:
    return pl.scan_parquet(table.path, glob=False)


def _keys(table: StoredTable, filters: Filters) -> pl.DataFrame:
    rows = _scan(table)
    passes = pl.lit(True)
    for option, column, condition in filters.conditions():
        if not rows.select(pl.col(column).count()).collect().item():
            hint = " Write dates as 2026-01-31: 01/02/2026 is ambiguous." * (column == "time")
            raise DraftbotError(
                f"{table.source}: has no readable {column.replace('_', ' ')} for {option}. "
                f"Leave the option out.{hint}"
            )
        passes &= condition.fill_null(False)
    identity = pl.struct(_IDENTITY[table.kind]).hash()
    draft = pl.struct("set", "draft_id").hash()
    keys = rows.select(draft=draft, identity=identity, passes=passes)
    return keys.collect(engine="streaming")
