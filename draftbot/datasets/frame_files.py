"""Writing a frame that the user asked for, as Parquet or as CSV that a spreadsheet opens safely."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import polars as pl

from draftbot.core.errors import FormatError
from draftbot.core.files.storage import atomic_file, scratch_for

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_SEPARATOR = "; "


def check_frame_file(path: Path, sign: str) -> None:
    """Raises FormatError unless it can be written. It replaces only a file with the column `sign`."""
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise FormatError(f"{path}: its name must end in .parquet or .csv.")
    if path.is_dir() or (path.exists() and path.stat().st_size and sign not in _columns(path)):
        raise FormatError(f"{path}: holds something else, which would be lost. Give a new name.")
    with scratch_for(path):
        pass


def _is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _columns(path: Path) -> list[str]:
    with suppress(pl.exceptions.PolarsError):
        scan = pl.scan_csv if _is_csv(path) else pl.scan_parquet
        return scan(path, glob=False).collect_schema().names()
    return []


def write_frame(path: Path, parts: Iterable[pl.DataFrame]) -> None:
    """The parts wait on disk, so the whole need not fit in memory."""
    with scratch_for(path, is_folder=True) as folder, atomic_file(path) as scratch:
        waiting: list[Path] = []
        for part in parts:
            waiting.append(folder / f"{len(waiting)}.arrow")
            (_for_a_spreadsheet(part) if _is_csv(path) else part).write_ipc(
                waiting[-1], compression="lz4"
            )
        rows = pl.scan_ipc(waiting, glob=False)
        if _is_csv(path):
            # Without the mark, Excel reads accented names in the computer's own code page.
            rows.sink_csv(scratch, include_bom=True, datetime_format="%Y-%m-%d %H:%M:%S")
        else:
            rows.sink_parquet(scratch)


def _for_a_spreadsheet(frame: pl.DataFrame) -> pl.DataFrame:
    """Text that would run as a formula gets a leading apostrophe."""
    frame = frame.with_columns(pl.col(pl.List(pl.String)).list.join(_SEPARATOR))
    titles = pl.Series(frame.columns).str.replace(_FORMULA, "'${1}")
    guarded = frame.with_columns(pl.col(pl.String).str.replace(_FORMULA, "'${1}"))
    return guarded.rename(dict(zip(frame.columns, titles, strict=True)))
