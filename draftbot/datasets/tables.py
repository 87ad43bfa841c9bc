"""The stored pick table and game table: Parquet, with a format version in its metadata."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from draftbot.core.files.seals import is_intact, seal
from draftbot.core.files.storage import (
    atomic_file,
    check_document,
    damaged,
    expecting_shape,
    home,
    scratch_for,
)
from draftbot.datasets.skipped import Skipped

VERSION = 1
PICKS, GAMES = "pick-table", "game-table"

ROWS_A_GROUP = 50_000

_NAMES = pl.List(pl.String)
_EVENT_COLUMNS: dict[str, pl.DataType] = {
    "draft_id": pl.String(),
    "set": pl.String(),
    "event": pl.String(),
    "time": pl.Datetime("ms"),
    "rank": pl.String(),
    "user_games": pl.Float32(),
    "user_win_rate": pl.Float32(),
}
SCHEMAS: dict[str, dict[str, pl.DataType]] = {
    PICKS: {
        **_EVENT_COLUMNS,
        "wins": pl.Float32(),
        "losses": pl.Float32(),
        "pack_number": pl.Int16(),
        "pick_number": pl.Int16(),
        "take": pl.Int16(),
        "maindeck_rate": pl.Float32(),
        "pick": pl.String(),
        "pack": _NAMES,
        "pool": _NAMES,
    },
    GAMES: {
        **_EVENT_COLUMNS,
        "game": pl.String(),
        "won": pl.Boolean(),
        "on_play": pl.Boolean(),
        "turns": pl.Float32(),
        "colors": pl.String(),
        "opening_hand": _NAMES,
        "drawn": _NAMES,
        "tutored": _NAMES,
        "deck": _NAMES,
        "sideboard": _NAMES,
    },
}
"""Card names may also be stored as an Enum of a dump's cards, which is quicker to write and load."""
CARD_COLUMNS = {
    PICKS: ("pick", "pack", "pool"),
    GAMES: ("opening_hand", "drawn", "tutored", "deck", "sideboard"),
}


@dataclass(frozen=True)
class StoredTable:
    path: Path
    kind: str
    source: Path
    """The file that the user named, for messages."""
    skipped: Skipped
    sets: tuple[str, ...]
    """With an empty code if some drafts name no set."""
    origin: str
    """The full path of the dump that it is from; empty for logs, which may be named after a player."""


def write_table(
    path: Path, kind: str, parts: Iterable[pl.DataFrame], origin: str, skipped: Skipped
) -> bool:
    """Whether there was any row; if not, nothing is stored. `skipped` is read after `parts`."""
    columns = [
        pl.col(name) if name in CARD_COLUMNS[kind] else pl.col(name).cast(dtype)
        for name, dtype in SCHEMAS[kind].items()
    ]
    sets: set[str] = set()
    # polars cannot append to Parquet, so the parts wait on disk and not in memory.
    with scratch_for(path, is_folder=True) as folder:
        waiting: list[Path] = []
        for part in filter(len, parts):
            waiting.append(Path(folder, f"{len(waiting)}.arrow"))
            part.select(columns).write_ipc(waiting[-1], compression="lz4")
            sets.update(code or "" for code in part["set"].unique())
        if not waiting:
            return False
        about = {"format": f"draftbot.{kind}", "version": VERSION, "sets": sorted(sets)}
        about |= {"origin": origin, "skipped": skipped.count, "reasons": skipped.reasons}
        with atomic_file(path, sealed=True) as scratch:
            pl.scan_ipc(waiting, glob=False).sink_parquet(
                scratch,
                compression_level=1,
                statistics=False,
                row_group_size=ROWS_A_GROUP,
                metadata={"draftbot": json.dumps(about)},
            )
    return True


def _check_rows(path: Path) -> None:
    intact = is_intact(path)
    if intact is False:
        raise ValueError("its checksum does not match")
    if intact is None:
        rows = pl.scan_parquet(path, glob=False).select(pl.len()).collect().item()
        for start in range(0, rows, ROWS_A_GROUP):
            pl.scan_parquet(path, glob=False).slice(start, ROWS_A_GROUP).collect()
        if path.is_relative_to(home()):
            seal(path)


def open_table(path: Path, source: Path) -> StoredTable:
    """Raises FormatError unless all its rows can be read."""
    try:
        with path.open("rb") as file:
            about = json.loads(pl.read_parquet_metadata(file).get("draftbot", "{}"))
        if about:
            _check_rows(path)
    except (OSError, ValueError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise damaged(path, f"cut off or damaged Parquet ({str(error)[:100]})") from error
    with expecting_shape(path, "table"):
        kind = GAMES if about.get("format") == f"draftbot.{GAMES}" else PICKS
        check_document(about, path, kind, VERSION)
        skipped = Skipped(about["skipped"], about["reasons"])
        return StoredTable(path, kind, source, skipped, tuple(about["sets"]), about["origin"])
