"""Turning the logs that a user names into stored tables, once each."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from draftbot.datasets import seventeen_lands
from draftbot.datasets.tables import GAMES, PICKS, VERSION, StoredTable, open_table
from draftbot.errors import FormatError
from draftbot.storage import dump_folder, home

log = logging.getLogger(__name__)

_DESCRIPTIONS = {PICKS: "picks", GAMES: "games"}


def import_logs(inputs: Iterable[Path], kind: str | None = None) -> tuple[list[StoredTable], int]:
    """The tables for these files, folders or codes of fetched sets, and how many files were bad.

    A bad file inside a folder is reported and passed over; one named directly raises FormatError.
    With `kind`, only tables of that kind are returned.
    """
    tables: dict[Path, StoredTable] = {}
    bad_files = 0
    for given in inputs:
        place = given if given.exists() else _fetched(given, kind)
        found = []
        if place.is_dir():
            for path in _files_in(place):
                try:
                    found.append(import_file(path))
                except FormatError as error:
                    log.warning("Skipped %s", error)
                    bad_files += 1
        else:
            found.append(import_file(place))
        wanted = [table for table in found if kind in (None, table.kind)]
        if not wanted:
            instead = f", only {_DESCRIPTIONS[found[0].kind]}" if found else ""
            raise FormatError(f"{given}: holds no {_DESCRIPTIONS[kind or PICKS]}{instead}.")
        tables |= {table.path: table for table in wanted}
    for table in tables.values():
        if table.skipped.count:
            reasons = "; ".join(table.skipped.reasons)
            log.warning("%s: skipped %d bad rows (%s).", table.source, table.skipped.count, reasons)
    return list(tables.values()), bad_files


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden:
            yield path


def _fetched(given: Path, kind: str | None) -> Path:
    if not str(given).isalnum():
        raise FormatError(f"{given}: no such file or folder.")
    folder = dump_folder(str(given))
    if not folder.is_dir() or not any(_files_in(folder)):
        command = f"draftbot fetch {given}{' --games' if kind == GAMES else ''}"
        raise FormatError(f"{given}: no such file. If it is a set, run `{command}` first.")
    return folder


def import_file(path: Path) -> StoredTable:
    """Tables are filed under a hash of the content, so a changed file is converted afresh."""
    try:
        with path.open("rb") as file:
            if file.peek(4)[:4] == b"PAR1":
                return open_table(path, path)
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:24]
    except OSError as error:
        raise FormatError(f"{path}: cannot be read ({error.strerror}).") from error
    stored = home() / "tables" / f"{digest}.v{VERSION}.parquet"
    if stored.exists():
        try:
            return open_table(stored, path)
        except FormatError as error:
            log.warning("%s Converting %s again.", error, path)
    log.info("Converting %s", path)
    seventeen_lands.convert(path, stored)
    table = open_table(stored, path)
    _drop_earlier_editions(table)
    return table


def imported_tables() -> Iterator[StoredTable]:
    """Everything imported so far, newest first."""
    paths = (home() / "tables").glob("*.parquet")
    for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
        try:
            table = open_table(path, path)
        except FormatError as error:
            log.warning("Skipped %s", error)
        else:
            yield replace(table, source=Path(table.origin))


def tables_of_set(code: str, kind: str) -> list[StoredTable]:
    """The set's fetched dumps and all that was imported for it."""
    for path in _files_in(dump_folder(code)):
        import_file(path)
    return [table for table in imported_tables() if table.kind == kind and code in table.sets]


def _drop_earlier_editions(newest: StoredTable) -> None:
    """A file that was overwritten with other drafts altogether is no new edition; that one stays."""

    def drafts(table: StoredTable) -> pl.LazyFrame:
        return pl.scan_parquet(table.path, glob=False).select("set", "draft_id").unique()

    for table in imported_tables():
        if (table.origin, table.kind) == (newest.origin, newest.kind) and table.path != newest.path:
            shared = drafts(table).join(drafts(newest), on=["set", "draft_id"], nulls_equal=True)
            if not shared.collect(engine="streaming").is_empty():
                table.path.unlink()
