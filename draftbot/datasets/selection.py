"""Which rows of the stored tables to use: the user's filters, and each pick or game only once."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.datasets.seats import POD_ID_PREFIX, seat_among
from draftbot.datasets.tables import GAMES, PICKS, StoredTable

log = logging.getLogger(__name__)

PLACE_IN_DRAFT = {PICKS: ("pack_number", "pick_number", "take"), GAMES: ("game",)}
# An id with a colon is unique everywhere, so copies match even if only one of them names the set.
_DRAFT = ("draft_id", pl.when(~pl.col("draft_id").str.contains(":", literal=True)).then("set"))
# Older dumps number a game only within its match, so two rows are one game only if they agree.
_SAME_GAME: tuple[str | pl.Expr, ...] = (
    "won",
    pl.col("opening_hand").list.eval(pl.element().cast(pl.String).hash()).list.sum(),
)
_SEAT_MARK = "#"

SeatIds = dict[int, str]
"""By row, the ids that differ from the stored ones: a pod's second seat is `arena:ID#2`."""


@dataclass(frozen=True)
class Filters:
    since: date | str | None = None
    min_win_rate: float | None = None
    event: str | None = None
    set_code: str | None = None

    def conditions(self) -> list[tuple[str, str, pl.Expr]]:
        """The option (a set is never one), the column that it needs, and its test."""
        found = []
        if self.since is not None:
            found.append(("since", "time", pl.col("time") >= _moment(self.since)))
        if self.min_win_rate is not None:
            lowest = self.min_win_rate - 1e-6
            found.append(("min_win_rate", "user_win_rate", pl.col("user_win_rate") >= lowest))
        if self.event is not None:
            event = self.event.lower()
            same = pl.col("event").str.to_lowercase().is_in([event, f"{event}draft"])
            found.append(("event", "event", same))
        if self.set_code is not None:
            found.append(("", "set", pl.col("set") == self.set_code))
        return found


def _moment(since: date | str) -> datetime:
    """Logs' times name no zone, and 17Lands' are in UTC."""
    try:
        moment = datetime.fromisoformat(since if isinstance(since, str) else since.isoformat())
    except ValueError as error:
        raise DraftbotError(f'"{since}" is not a date. Write it as 2026-01-31.') from error
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


@dataclass(frozen=True)
class Selection:
    tables: Sequence[StoredTable]
    masks: list[NDArray[np.bool_]]
    """For each table, the rows to use."""
    drafts: int
    seat_ids: list[SeatIds]
    """For each table."""

    def read(self, at: int, start: int = 0, length: int | None = None) -> pl.DataFrame:
        """The rows to use, of the table at this index or of a stretch of it."""
        rows = _scan(self.tables[at], self.seat_ids[at]).slice(start, length).collect()
        return rows.filter(self.masks[at][start : start + len(rows)])

    @property
    def rows(self) -> int:
        return sum(int(mask.sum()) for mask in self.masks)


def select(tables: Sequence[StoredTable], filters: Filters) -> Selection:
    """Raises DraftbotError if a filter needs a column that a table lacks, or leaves nothing."""
    if not tables:
        return Selection([], [], 0, [])
    seat_ids = _seat_ids(tables)
    parts = [_keys(table, ids, filters) for table, ids in zip(tables, seat_ids, strict=True)]
    keys = pl.concat(parts, rechunk=False)
    for option, column, _ in filters.conditions():
        _check_known(keys[column], tables, option)
    first = keys["identity"].is_first_distinct()
    if repeated := len(first) - first.sum():
        log.warning("%d rows repeat earlier ones and count once.", repeated)
    kept = (keys["passes"] & first).to_numpy()
    if not kept.any():
        columns = " and ".join(column.replace("_", " ") for _, column, _ in filters.conditions())
        events = f" The logs' events are {_events(tables)}." if filters.event is not None else ""
        raise DraftbotError(
            f"no rows are left after filtering by {columns}.{events}",
            *(Action.CHANGE(option) for option, _, _ in filters.conditions() if option),
        )
    ends = np.cumsum([len(part) for part in parts])
    drafts = keys["draft"].filter(kept).n_unique()
    return Selection(tables, np.split(kept, ends[:-1]), drafts, seat_ids)


def _seat_ids(tables: Sequence[StoredTable]) -> list[SeatIds]:
    """A seat is known only beside the others of its pod, so its number cannot be stored."""
    pods = defaultdict[str, list[tuple[int, pl.DataFrame]]](list)
    for at, table in enumerate(tables):
        if table.kind == PICKS and not table.origin:
            for rows in _records_of_pods(table):
                pods[rows["draft_id"][0].partition(_SEAT_MARK)[0]].append((at, rows))
    ids: list[SeatIds] = [{} for _ in tables]
    for pod, records in pods.items():
        seats: list[list[LoggedDraft]] = []
        for at, rows in records if len(records) > 1 else ():
            draft = _as_draft(rows)
            if (seat := seat_among(draft, seats)) is None:
                seat = len(seats)
                seats.append([])
            if draft not in seats[seat]:
                seats[seat].append(draft)
            if (name := f"{pod}{_SEAT_MARK}{seat + 1}" if seat else pod) != rows["draft_id"][0]:
                ids[at] |= dict.fromkeys(rows["row"], name)
    return ids


def _records_of_pods(table: StoredTable) -> list[pl.DataFrame]:
    """Each log's picks are stored in order, so another log begins where an id's order restarts."""
    place = pl.struct(PLACE_IN_DRAFT[PICKS]).rank("dense").cast(pl.Int64)
    rows = (
        pl.scan_parquet(table.path, glob=False)
        .select("draft_id", *PLACE_IN_DRAFT[PICKS], "pick", "pack")
        .with_row_index("row")
        .filter(pl.col("draft_id").str.starts_with(POD_ID_PREFIX))
        .collect()
        .with_columns(place=place)
        .with_columns(log=(pl.col("place").diff().fill_null(1) <= 0).cum_sum().over("draft_id"))
    )
    return rows.partition_by("draft_id", "log")


def _as_draft(rows: pl.DataFrame) -> LoggedDraft:
    turns: dict[tuple[int, int], Turn] = {}
    for row in rows.iter_rows(named=True):
        place = row["pack_number"], row["pick_number"]
        turn = turns.get(place) or Turn(*place, tuple(row["pack"]))
        turns[place] = turn._replace(taken=(*turn.taken, row["pick"]))
    return LoggedDraft(list(turns.values()))


def _scan(table: StoredTable, ids: SeatIds) -> pl.LazyFrame:
    rows = pl.scan_parquet(table.path, glob=False)
    if not ids:
        return rows
    named = pl.col("row").replace_strict(ids, default=pl.col("draft_id"), return_dtype=pl.String)
    return rows.with_row_index("row").with_columns(draft_id=named).drop("row")


def _events(tables: Sequence[StoredTable]) -> str:
    events = pl.concat(pl.scan_parquet(table.path, glob=False).select("event") for table in tables)
    return ", ".join(events.unique().drop_nulls().sort("event").head(10).collect()["event"])


def _check_known(is_known: pl.Series, tables: Sequence[StoredTable], option: str) -> None:
    what = is_known.name.replace("_", " ")
    hint = " Write dates as 2026-01-31: 01/02/2026 is ambiguous." * (what == "time")
    if not is_known.any():
        source = f"{tables[0].source}{' and the others' * (len(tables) > 1)}"
        remedies = [Action.LEAVE_OUT(option)] if option else []
        raise DraftbotError(f"{source}: has no readable {what} to filter by.{hint}", *remedies)
    if what != "set" and (unknown := len(is_known) - is_known.sum()):
        log.warning(
            "The filter leaves out %d rows that have no readable %s.%s", unknown, what, hint
        )


def _keys(table: StoredTable, ids: SeatIds, filters: Filters) -> pl.DataFrame:
    conditions = filters.conditions()
    also = _SAME_GAME if table.kind == GAMES else ()
    keys = _scan(table, ids).select(
        *(pl.col(column).is_not_null() for _, column, _ in conditions),
        draft=pl.struct(_DRAFT).hash(),
        identity=pl.struct(*_DRAFT, *PLACE_IN_DRAFT[table.kind], *also).hash(),
        passes=pl.all_horizontal(True, *(test.fill_null(False) for _, _, test in conditions)),
    )
    return keys.collect(engine="streaming")
