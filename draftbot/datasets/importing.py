"""Turning the logs that a user names into stored tables, once each."""

import hashlib
import logging
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from draftbot.core.errors import FormatError
from draftbot.core.files.archives import files_in
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.seals import seal_path
from draftbot.core.files.storage import dump_folder, home, is_set_code
from draftbot.core.messages import Action, Message, combined, framed
from draftbot.datasets.conversion import (
    Imported,
    convert,
    digest_of_table,
    has_half_pools,
    recall,
    remember,
    source_of,
    was_imported,
)
from draftbot.datasets.formats.arena import previous_log
from draftbot.datasets.formats.draft_log import lines_of
from draftbot.datasets.saved_file import SavedFile, is_saved_draft, notes_path, read_saved
from draftbot.datasets.selection import PLACE_IN_DRAFT
from draftbot.datasets.tables import GAMES, PICKS, StoredTable, open_table

log = logging.getLogger(__name__)

_DESCRIPTIONS = {PICKS: "picks", GAMES: "games"}
_NAMING_HASH_LENGTH = 24

scratch_tables: ContextVar[Path | None] = ContextVar("scratch_tables", default=None)
"""Where new tables go, if they are not to be kept."""


@contextmanager
def without_keeping() -> Iterator[None]:
    """Tables that are converted in the block last only as long as it does.

    A set's code stands for all that was imported of it, so a log that was only scored must not
    become part of that. Fetched dumps are part of it anyway, and their tables are kept.
    """
    if scratch_tables.get():
        yield
        return
    with tempfile.TemporaryDirectory(prefix="draftbot-", ignore_cleanup_errors=True) as folder:
        token = scratch_tables.set(Path(folder))
        try:
            yield
        finally:
            scratch_tables.reset(token)


def import_logs(inputs: Iterable[Path], kind: str | None = None) -> Imported:
    """The tables for these files, folders or codes of fetched sets. What was skipped is reported.

    A bad file inside a folder or an archive is passed over; one named directly raises FormatError.
    With `kind`, only tables of that kind are returned, and it is an error if there is none.
    """
    total = Imported()
    inputs = list(inputs)
    for given in inputs:
        place = given if given.exists() else _fetched(given, kind)
        total.extend(_import_folder(place) if place.is_dir() else import_file(place))
    total.report()
    wanted = {table.path: table for table in total.tables if kind in (None, table.kind)}
    if kind and not wanted:
        instead = f", only {_DESCRIPTIONS[total.tables[0].kind]}" if total.tables else ""
        raise FormatError(
            f"{', '.join(map(str, inputs))}: holds no {_DESCRIPTIONS[kind]}{instead}."
        )
    return replace(total, tables=list(wanted.values()))


def _import_folder(folder: Path) -> Imported:
    total, any_read = Imported(), False
    for path in files_in(folder):
        if path.resolve() == notes_path().resolve():
            continue
        try:
            total.extend(import_file(path))
            any_read = True
        except FormatError as error:
            total.bad_files.add(error.message)
    if not any_read:
        raise FormatError(combined(" ", [f"{folder}: holds no log.", *total.bad_files.reasons[:1]]))
    return total


def _fetched(given: Path, kind: str | None) -> Path:
    if not is_set_code(str(given).upper()):
        raise FormatError(f"{given}: no such file or folder.")
    folder = dump_folder(str(given))
    if not files_in(folder):
        fetch = Action.FETCH_GAMES if kind == GAMES else Action.FETCH
        raise FormatError(f"{given}: no such file, and no fetched set.", fetch(str(given)))
    return folder


def import_file(path: Path) -> Imported:
    """Tables are filed under a hash of the content, so a changed file is converted afresh."""
    try:
        if path.is_fifo():
            raise FormatError(f"{path}: is a pipe, which cannot be read twice. Save it to a file.")
        with path.open("rb") as file:
            if file.peek(4)[:4] == b"PAR1":
                return Imported([open_table(path, path)])
        if is_saved_draft(path) and (saved := read_saved(path)).damage:
            return _import_what_is_left(saved, path)
        digest = _digest_of(path)
    except OSError as error:
        raise FormatError(f"{path}: cannot be read ({error.strerror}).") from error
    return _converted(path, str(path), digest)


def _import_what_is_left(saved: SavedFile, path: Path) -> Imported:
    imported = Imported()
    imported.bad_rows.add(saved.damage)
    imported.extend(import_bytes("".join(lines_of([saved.draft])).encode(), str(path)))
    return imported


def _digest_of(path: Path) -> str:
    """Of the file and of Arena's earlier log beside it, since they are read together."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    if (previous := previous_log(path)).is_file():
        digest.update(_digest_of(previous).encode())
    return digest.hexdigest()[:_NAMING_HASH_LENGTH]


def import_bytes(content: bytes, name: str) -> Imported:
    return _converted(content, name, hashlib.sha256(content).hexdigest()[:_NAMING_HASH_LENGTH])


def _converted(source: Path | bytes, name: str, digest: str) -> Imported:
    if known := recall(digest, name):
        return known
    is_fetched = isinstance(source, Path) and source.is_relative_to(home() / "dumps")
    if (scratch := scratch_tables.get()) and not (is_fetched or was_imported(digest)):
        return convert(source, name, digest, scratch)
    imported = convert(source, name, digest)
    remember(digest, imported, source)
    for table in imported.tables:
        if table.origin:
            _drop_earlier_editions(table)
    return imported


def _stored_paths() -> list[Path]:
    paths = (home() / "tables").glob("*.parquet")
    return sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)


def imported_tables() -> Iterator[StoredTable]:
    """Everything imported so far, newest first."""
    for path in _stored_paths():
        try:
            table = _opened_or_rebuilt(path)
        except FormatError as error:
            if path.exists():
                log.warning(framed("", error.message, " Its drafts are left out."))
        else:
            yield replace(table, source=Path(table.origin or path))


def _opened_or_rebuilt(path: Path) -> StoredTable:
    try:
        table = open_table(path, path)
    except FormatError:
        if not (path.exists() and (source := _dump_of(path))):
            raise
    else:
        if not has_half_pools(table):
            return table
        if not (source := _dump_of(path)):
            problem = f"The pools of {table.origin} lack each turn's second pick."
            log.warning(Message(problem, Action.IMPORT_LOGS()))
            return table
    import_file(source)
    return open_table(path, path)


def _dump_of(table: Path) -> Path | None:
    """If it is still where it was, unchanged."""
    source = source_of(digest := digest_of_table(table))
    return source if source and source.is_file() and _digest_of(source) == digest else None


def tables_of_set(code: str, kind: str) -> list[StoredTable]:
    """The set's fetched dumps and all that was imported for it. An empty code is for no set."""
    for path in files_in(dump_folder(code)) if code else ():
        unless_damaged(partial(import_file, path))
    return [table for table in imported_tables() if table.kind == kind and code in table.sets]


def _drop_earlier_editions(newest: StoredTable) -> None:
    """An earlier table of the same file goes only if the new one has all its rows."""
    keys = ["set", "draft_id", *PLACE_IN_DRAFT[newest.kind]]

    def rows(table: StoredTable) -> pl.LazyFrame:
        return pl.scan_parquet(table.path, glob=False).select(row=pl.struct(keys).hash())

    for path in _stored_paths():
        with suppress(FormatError):
            table = open_table(path, path)
            if (table.origin, table.kind) == (newest.origin, newest.kind) and path != newest.path:
                lost = rows(table).join(rows(newest), on="row", how="anti")
                if lost.head(1).collect(engine="streaming").is_empty():
                    path.unlink()
                    seal_path(path).unlink(missing_ok=True)
