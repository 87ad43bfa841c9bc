"""Picks and games to and from polars and pandas frames."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import polars as pl

from draftbot.core.arrays import Indices
from draftbot.core.display import displayed
from draftbot.core.errors import FormatError
from draftbot.datasets.conversion import Imported, table_path
from draftbot.datasets.drafts import CardLists, Drafts
from draftbot.datasets.importing import import_bytes, import_logs, scratch_tables
from draftbot.datasets.logged import (
    LARGEST_POOL,
    MISSHAPEN,
    checked_label,
    checked_names,
    checked_number,
    reason_of,
)
from draftbot.datasets.pick_rows import PICK_COLUMNS, in_parts
from draftbot.datasets.selection import PLACE_IN_DRAFT, Filters, Selection, select
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.tables import (
    CARD_COLUMNS,
    GAMES,
    PICKS,
    ROWS_A_GROUP,
    SCHEMAS,
    open_table,
    write_table,
)

if TYPE_CHECKING:
    import pandas as pd

_FRAME = "the frame"
_NEEDED = ("draft_id", "pack_number", "pick_number", "pick", "pack")
_NEEDED_OF_GAMES = ("draft_id", "won", "deck")
_CHECKED_BY_ROW = (*_NEEDED, "pool", "take")


def as_pandas(frame: pl.DataFrame) -> "pd.DataFrame":
    import pandas as pd  # noqa: PLC0415 (start-up time)

    # Column by column, since polars' own conversions need PyArrow.
    return pd.DataFrame({column.name: column.to_numpy() for column in frame})


@dataclass(frozen=True)
class _Table:
    _selection: Selection
    skipped: int
    """Rows and files that could not be used."""
    reasons: tuple[str, ...]
    """Why, for the first few."""
    _kind: ClassVar[str]

    @classmethod
    def _of(cls, imported: Imported) -> Self:
        tables = {table.path: table for table in imported.tables if table.kind == cls._kind}
        return cls(
            select(list(tables.values()), Filters()),
            imported.bad_files.count + imported.bad_rows.count,
            (*imported.bad_files.reasons, *imported.bad_rows.reasons),
        )

    @property
    def drafts(self) -> int:
        return self._selection.drafts

    @property
    def paths(self) -> list[Path]:
        """The stored Parquet files, which every command takes as logs."""
        return [table.path for table in self._selection.tables]

    def to_polars(self) -> pl.DataFrame:
        """A row for each card taken, or for each game. Several cards are a list of names."""
        columns = pl.Schema(SCHEMAS[self._kind])
        parts = [self._selection.read(at).cast(columns) for at in range(len(self.paths))]
        return pl.concat(parts) if parts else pl.DataFrame(schema=columns)

    def to_pandas(self) -> "pd.DataFrame":
        return as_pandas(self.to_polars())


@displayed("drafts picks skipped reasons")
@dataclass(frozen=True)
class PickTable(_Table):
    """People's picks, each counted once. Make one with `import_picks`."""

    _kind = PICKS

    @property
    def picks(self) -> int:
        return self._selection.rows


@displayed("drafts games skipped reasons")
@dataclass(frozen=True)
class GameTable(_Table):
    """The games of 17Lands' dumps, each counted once. Make one with `import_games`."""

    _kind = GAMES

    @property
    def games(self) -> int:
        return self._selection.rows


def import_games(
    *sources: "str | PathLike[str] | pl.DataFrame | pl.LazyFrame | pd.DataFrame",
) -> GameTable:
    """Read game dumps: files, folders, frames, or the codes of fetched sets. Raises FormatError.

    A frame has either 17Lands' columns or those of `GameTable.to_polars`, of which only
    `draft_id`, `won` and `deck` are needed.
    """
    if not sources:
        raise FormatError("give at least one game dump, frame or set code.")
    files = [Path(source) for source in sources if isinstance(source, str | PathLike)]
    total = import_logs(files, GAMES) if files else Imported()
    for source in sources:
        if not isinstance(source, str | PathLike):
            total.extend(_import_frame(_as_polars(source), "deck_", _import_games))
    return GameTable._of(total)


def import_picks(
    *sources: "str | PathLike[str] | pl.DataFrame | pl.LazyFrame | pd.DataFrame",
) -> PickTable:
    """Read logs, archives, folders and frames into the pick table. Raises FormatError.

    A frame has either 17Lands' columns or those of `PickTable.to_polars`, of which only
    `draft_id`, `pack_number`, `pick_number` (both from 0), `pick` and `pack` are needed.
    """
    total = Imported()
    for source in sources:
        if isinstance(source, str | PathLike):
            total.extend(import_logs([Path(source)]))
        else:
            total.extend(_import_frame(_as_polars(source), "pack_card_", _import_rows))
    return PickTable._of(total)


def table_of(source: Any) -> PickTable | GameTable:
    """A frame as the kind of table that its columns suit. Raises FormatError."""
    if isinstance(source, PickTable | GameTable):
        return source
    frame = _as_polars(source)
    names = {name.lower() for name in frame.columns}
    return (import_games if "won" in names and "pick" not in names else import_picks)(frame)


def frame_of(drafts: Drafts) -> pl.DataFrame:
    """Their rows of the pick table, in order, under the catalog's names."""
    rows, names = np.concatenate(drafts.rows), pl.Series([card.name for card in drafts.catalog])
    picks = pl.DataFrame(
        {
            "draft_id": pl.Series(drafts.ids).gather(
                np.repeat(np.arange(len(drafts)), [len(draft) for draft in drafts.rows])
            ),
            **dict(zip(PLACE_IN_DRAFT[PICKS], drafts.places[rows].T, strict=True)),
            "maindeck_rate": pl.Series(drafts.maindeck_rate[rows], nan_to_null=True),
            "pick": names.gather(drafts.taken[rows]),
            "pack": _lists_of(names, drafts.packs, rows),
            "pool": _lists_of(names, drafts.pools, rows),
        }
    )
    picks = picks.join(drafts.about, on="draft_id", how="left", maintain_order="left")
    return picks.with_columns(set=pl.lit(drafts.catalog.code)).select(PICK_COLUMNS.names())


def _lists_of(names: pl.Series, lists: CardLists, rows: Indices) -> pl.Series:
    places = np.arange(len(rows))
    flat = {"row": np.repeat(places, lists.lengths(rows)), "name": names.gather(lists.of(rows))}
    grouped = pl.DataFrame(flat).group_by("row").agg("name")
    every = pl.DataFrame({"row": places}).join(grouped, "row", "left", maintain_order="left")
    return every["name"].fill_null([])


def _as_polars(source: Any) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy().collect()
    try:
        return pl.DataFrame([_as_series(str(name), column) for name, column in source.items()])
    except (AttributeError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise FormatError(f"give a path, or a polars or pandas frame ({error}).") from error


def _as_series(name: str, column: "pd.Series[Any]") -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind != "O":
        return pl.Series(name, column.to_numpy(), nan_to_null=True)
    cells = column.astype(object).where(column.notna(), None)
    return pl.Series(
        name, [cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in cells]
    )


def _import_frame(
    frame: pl.DataFrame, prefix: str, import_rows: Callable[[pl.DataFrame], Imported]
) -> Imported:
    """In 17Lands' layout some columns start with `prefix`."""
    try:
        if any(name.lower().startswith(prefix) for name in frame.columns):
            imported = import_bytes(frame.write_csv().encode(), _FRAME)
        else:
            imported = import_rows(frame)
    except pl.exceptions.PolarsError as error:
        reason = str(error).partition("\n")[0]
        raise FormatError(f"{_FRAME}: a column has the wrong type ({reason}).") from error
    imported.report()
    return imported


def _require(frame: pl.DataFrame, names: tuple[str, ...]) -> None:
    if missing := [name for name in names if name not in frame.columns]:
        raise FormatError(f"{_FRAME}: has no column {', '.join(missing)}, nor 17Lands' columns.")


def _stored(
    kind: str, content: bytes, parts: Iterator[pl.DataFrame], imported: Imported
) -> Imported:
    path = table_path(hashlib.sha256(content).hexdigest()[:24], folder=scratch_tables.get())
    if not write_table(path, kind, parts, "", Skipped()):
        raise FormatError(
            " ".join([f"{_FRAME}: has no usable rows.", *imported.bad_rows.reasons[:1]])
        )
    imported.tables.append(open_table(path, Path(_FRAME)))
    return imported


def _import_games(frame: pl.DataFrame) -> Imported:
    _require(frame, _NEEDED_OF_GAMES)
    if texts := [name for name in CARD_COLUMNS[GAMES] if frame.schema.get(name) == pl.String]:
        raise FormatError(f"{_FRAME}: {texts[0]} holds text, and must hold lists of names.")
    frame = frame.select(
        (pl.col(name) if name in frame.columns else pl.lit(None)).cast(kind).alias(name)
        for name, kind in SCHEMAS[GAMES].items()
    ).with_columns(
        pl.col(CARD_COLUMNS[GAMES]).fill_null([]).list.drop_nulls(),
        pl.col("set").str.to_uppercase(),
        pl.col("rank").str.to_lowercase(),
        pl.col("game").fill_null(pl.format("row {}", pl.int_range(pl.len()))),
    )
    imported = Imported()
    for row in frame["won"].is_null().arg_true():
        imported.bad_rows.add(f"{_FRAME}: row {row}: won is not true or false")
    parts = frame.drop_nulls("won").iter_slices(ROWS_A_GROUP)
    return _stored(GAMES, frame.hash_rows().to_numpy().tobytes(), parts, imported)


def _import_rows(frame: pl.DataFrame) -> Imported:
    _require(frame, _NEEDED)
    frame = frame.select(
        pl.col(name) if name in _CHECKED_BY_ROW else pl.col(name).cast(kind)
        for name, kind in PICK_COLUMNS.items()
        if name in frame.columns
    )
    imported = Imported()
    parts = in_parts(_rows(frame, imported.bad_rows))
    return _stored(PICKS, frame.write_ndjson().encode(), parts, imported)


def _rows(frame: pl.DataFrame, skipped: Skipped) -> Iterator[dict[str, Any]]:
    """Without a `pool` column, the pool is the draft's earlier picks."""
    order = [name for name in ("pack_number", "pick_number", "take") if name in frame.columns]
    in_order = frame.with_row_index("row").sort(
        "draft_id", pl.col(order).cast(pl.Float64, strict=False), maintain_order=True
    )
    last: dict[str, Any] = {"draft_id": None}
    for row in in_order.iter_rows(named=True):
        try:
            last = _checked(row, last)
            yield last
        except MISSHAPEN as error:
            skipped.add(f"{_FRAME}: row {row['row']}: {reason_of(error)}")


def _checked(row: dict[str, Any], last: dict[str, Any]) -> dict[str, Any]:
    if not (draft := checked_label(row["draft_id"])):
        raise ValueError("no draft_id")
    (pick,), pack = checked_names([row["pick"]]), checked_names(row["pack"])
    if pick not in pack:
        raise ValueError(f'"{pick}" is not in the pack')
    place = {name: checked_number(row[name]) for name in ("pack_number", "pick_number")}
    same_draft = last["draft_id"] == draft
    same_turn = same_draft and place.items() <= last.items() and len(pack) < len(last["pack"])
    pool = row.get("pool", (*last["pool"], last["pick"]) if same_draft else ())
    return (
        row
        | place
        | {
            "draft_id": draft,
            "set": (row.get("set") or "").upper() or None,
            "take": checked_number(row.get("take", last["take"] + 1 if same_turn else 0)),
            "pick": pick,
            "pack": list(pack),
            "pool": list(checked_names(pool, LARGEST_POOL)),
        }
    )
