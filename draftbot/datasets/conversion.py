"""Converting one file, and whatever is inside it, to stored tables."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from draftbot.core.errors import FormatError
from draftbot.core.files.archives import CutOffError, Member, TooLargeError, members
from draftbot.core.files.recovery import warn_of_rebuilding
from draftbot.core.files.storage import expecting_shape, home, read_document, write_document
from draftbot.datasets import seventeen_lands
from draftbot.datasets.detection import drafts_in, earlier_log, is_seventeen_lands
from draftbot.datasets.pick_rows import in_parts, pick_rows
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.tables import PICKS, VERSION, StoredTable, open_table, write_table

log = logging.getLogger(__name__)

_RECEIPT = "import-receipt"
_RECEIPT_VERSION = 3
_TALLIES = ("bad_rows", "bad_files", "remarks")


@dataclass
class Imported:
    """Every reason in the tallies starts with its file's name and a colon."""

    tables: list[StoredTable] = field(default_factory=list)
    bad_rows: Skipped = field(default_factory=Skipped)
    bad_files: Skipped = field(default_factory=Skipped)
    remarks: Skipped = field(default_factory=Skipped)
    """What was read, but is not all that the user may take it for."""

    def extend(self, other: "Imported") -> None:
        self.tables += other.tables
        for tally in _TALLIES:
            getattr(self, tally).extend(getattr(other, tally))

    def report(self) -> None:
        self.bad_files.report("Files skipped")
        self.bad_rows.report("Rows skipped")
        self.remarks.report("Drafts or logs with picks missing")


def table_path(digest: str, part: int = 0, folder: Path | None = None) -> Path:
    name = f"{digest}{f'-{part}' if part else ''}.v{VERSION}.parquet"
    return (folder or home() / "tables") / name


def convert(source: Path | bytes, name: str, digest: str, folder: Path | None = None) -> Imported:
    """A table for each 17Lands file inside, and one for all other logs.

    Raises FormatError if nothing in it can be read.
    """
    conversion = _Conversion(source, name, digest, folder)
    imported, logs = conversion.imported, table_path(f"{digest}-logs", folder=folder)
    try:
        if write_table(logs, PICKS, in_parts(conversion.rows()), "", Skipped()):
            imported.tables.append(open_table(logs, Path(name)))
    except FormatError:
        for table in imported.tables:
            table.path.unlink(missing_ok=True)
        raise
    return imported


class _Conversion:
    def __init__(self, source: Path | bytes, name: str, digest: str, folder: Path | None) -> None:
        self._source, self._name, self._digest, self._folder = source, name, digest, folder
        self.imported = Imported()

    def rows(self) -> Iterator[dict[str, Any]]:
        files_read, first_error = 0, None
        for member in members(self._source, self._name):
            try:
                if isinstance(member, FormatError):
                    raise member
                if is_seventeen_lands(member):
                    self._store_dump(member)
                else:
                    yield from self._log_rows(member)
                files_read += 1
            except TooLargeError:
                raise
            except FormatError as error:
                first_error = first_error or error
                self.imported.bad_files.add(error.message)
        # A checksum that fails behind an archive's only file is about that file.
        is_spoilt = isinstance(first_error, CutOffError) and first_error.name == self._name
        if not files_read or (files_read == 1 and is_spoilt):
            raise first_error or FormatError(f"{self._name}: the archive holds no file.")

    def _store_dump(self, member: Member) -> None:
        log.info("Converting %s", member.name)
        path, origin = table_path(self._digest, len(self.imported.tables), self._folder), ""
        if isinstance(self._source, Path):
            origin = str(self._source.resolve()) + member.name.removeprefix(self._name)
        seventeen_lands.convert(member, path, origin)
        table = open_table(path, Path(member.name))
        self.imported.tables.append(table)
        self.imported.bad_rows.extend(table.skipped, f"{member.name}: ")

    def _log_rows(self, member: Member) -> Iterator[dict[str, Any]]:
        skipped, has_picks = Skipped(), False
        earlier = earlier_log(self._source if isinstance(self._source, Path) else None)
        for number, draft in enumerate(drafts_in(member, skipped, earlier), 1):
            has_picks |= bool(draft.turns)
            if draft.pool_is_partial:
                self.imported.remarks.add(
                    f"{member.name}: draft {number} lacks some picks, so its later pools are partial."
                )
            yield from pick_rows(draft, skipped, f"draft {number} " * (number > 1))
        if not has_picks:
            self.imported.remarks.add(f"{member.name}: shows no person's picks.")
        self.imported.bad_rows.extend(skipped, f"{member.name}: ")


def _receipt_path(digest: str) -> Path:
    return home() / "imports" / f"{digest}.v{VERSION}.json"


def was_imported(digest: str) -> bool:
    return _receipt_path(digest).exists()


def remember(digest: str, imported: Imported, source: Path | bytes) -> None:
    """Only a dump's file is named, since MTGO names its logs after the player."""
    body: dict[str, object] = {"tables": [table.path.name for table in imported.tables]}
    if isinstance(source, Path) and any(table.origin for table in imported.tables):
        body["source"] = str(source.resolve())
    for name in _TALLIES:
        tally = getattr(imported, name)
        body[name] = [tally.count, [reason.partition(": ")[2] for reason in tally.reasons]]
    write_document(_receipt_path(digest), _RECEIPT, _RECEIPT_VERSION, body)


def recall(digest: str, name: str) -> Imported | None:
    """What converting this content gave before, if all of it is still there."""
    if not (path := _receipt_path(digest)).exists():
        return None
    reading = path
    try:
        with expecting_shape(path, _RECEIPT):
            receipt = read_document(path, _RECEIPT, _RECEIPT_VERSION)
            paths = [table_path(digest).with_name(table) for table in receipt["tables"]]
            # Version 1 took an Arena log's set from its event's name, and lost some of its dates.
            # Up to 2, printings stayed in names, and pick-two dumps gave pools of half size.
            is_old = receipt["version"] < 3
            if (is_old and table_path(f"{digest}-logs") in paths) or not all(
                map(Path.exists, paths)
            ):
                return None
            imported = Imported()
            for tally in _TALLIES:
                getattr(imported, tally).extend(Skipped(*receipt[tally]), f"{name}: ")
            for reading in paths:
                imported.tables.append(open_table(reading, Path(name)))
            return None if is_old and any(map(_has_second_picks, imported.tables)) else imported
    except FormatError:
        warn_of_rebuilding(reading)
        return None


def has_half_pools(table: StoredTable) -> bool:
    """Whether it is of a pick-two dump, as a receipt before version 3 converted those."""
    path = _receipt_path(digest_of_table(table.path))
    with suppress(FormatError):
        is_old = path.exists() and read_document(path, _RECEIPT, _RECEIPT_VERSION)["version"] < 3
        return bool(is_old and table.origin and _has_second_picks(table))
    return False


def _has_second_picks(table: StoredTable) -> bool:
    rows = pl.scan_parquet(table.path, glob=False)
    return table.kind == PICKS and bool(rows.select(pl.col("take").max()).collect().item())


def digest_of_table(path: Path) -> str:
    return path.name.partition(".")[0].partition("-")[0]


def source_of(digest: str) -> Path | None:
    """Where the dump that had this content was."""
    path = _receipt_path(digest)
    with suppress(FormatError), expecting_shape(path, _RECEIPT):
        return Path(read_document(path, _RECEIPT, _RECEIPT_VERSION)["source"])
    return None
