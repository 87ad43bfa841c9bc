"""What has been fetched of a set and when, and that in a player's words."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from draftbot.cards.statistics import statistics_path
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import (
    BUNDLED,
    code_in,
    expecting_shape,
    home,
    is_set_code,
    read_document,
    set_path,
    write_document,
)
from draftbot.core.words import counted, event_name

KIND = "fetch-record"
VERSION = 1
DATA_NAMES = {"game": "game results", "draft": "picks"}
"""Each kind of dump. Win rates help the advice most, so they are fetched first."""

_UNITS = (("day", 24 * 3600), ("hour", 3600), ("minute", 60))


@dataclass(frozen=True)
class DumpRecord:
    kind: str
    event: str
    is_whole: bool
    fetched: float
    published: float | None = None
    is_fitted: bool = False
    """Whether the evaluator has been fitted to it, be that fit in use or not."""


@dataclass
class FetchRecord:
    """Times are in seconds since 1970, and 0 is never."""

    started: float = 0
    """The first fetch."""
    checked: float = 0
    """When all that was published was last known to be here."""
    is_unfinished: bool = False
    dumps: list[DumpRecord] = field(default_factory=list)
    unpublished: list[str] = field(default_factory=list)

    @property
    def last_news(self) -> float:
        return max([self.started, *(dump.fetched for dump in self.dumps)])

    def dump(self, kind: str, event: str) -> DumpRecord | None:
        return next((d for d in self.dumps if (d.kind, d.event) == (kind, event)), None)

    def add(self, dump: DumpRecord) -> None:
        older = self.dump(dump.kind, dump.event)
        self.dumps = [*(other for other in self.dumps if other is not older), dump]
        self.unpublished = [kind for kind in self.unpublished if kind != dump.kind]


def _path(code: str) -> Path:
    return set_path(home() / "fetches", code, ".json")


def fetched_sets() -> list[str]:
    codes = (code_in(path.name) for path in (home() / "fetches").glob("*.json"))
    return sorted(filter(is_set_code, codes))


def record_of(code: str) -> FetchRecord:
    path = _path(code)
    return (path.exists() and unless_damaged(lambda: _read(path))) or FetchRecord()


def _read(path: Path) -> FetchRecord:
    with expecting_shape(path, KIND):
        stored = read_document(path, KIND, VERSION)
        dumps = [
            DumpRecord(
                str(dump["kind"]),
                str(dump["event"]),
                bool(dump["is_whole"]),
                float(dump["fetched"]),
                None if dump["published"] is None else float(dump["published"]),
                bool(dump.get("is_fitted")),
            )
            for dump in stored["dumps"]
        ]
        times = float(stored["started"]), float(stored["checked"])
        return FetchRecord(*times, bool(stored["is_unfinished"]), dumps, [*stored["unpublished"]])


@contextmanager
def changing_record(code: str) -> Iterator[FetchRecord]:
    record = record_of(code)
    record.started = record.started or time.time()
    yield record
    write_document(_path(code), KIND, VERSION, asdict(record))


def ago(moment: float) -> str:
    seconds = time.time() - moment
    lengths = (counted(int(seconds // size), unit) for unit, size in _UNITS if seconds >= size)
    return next((f"{length} ago" for length in lengths), "just now")


def sources_of(code: str, record: FetchRecord) -> list[str]:
    """A sentence each: where the set's real figures are from, and how old they are."""
    sentences = []
    for kind, name in DATA_NAMES.items():
        if dumps := [_described(dump) for dump in record.dumps if dump.kind == kind]:
            sentences.append(f"{name.capitalize()}: {'; '.join(dumps)}.")
    had = {dump.kind for dump in record.dumps}
    lacking = [name for kind, name in DATA_NAMES.items() if kind in {*record.unpublished} - had]
    if not had and (own := statistics_path(home(), code)).exists():
        sentences.append(f"The figures of {code} were stored {ago(own.stat().st_mtime)}.")
    elif not had and statistics_path(BUNDLED, code).exists():
        sentences.append(f"The figures of {code} came with this version of draftbot.")
    if lacking:
        sentences.append(f"17Lands has published no {' or '.join(lacking)} for {code} yet.")
    if record.checked:
        sentences.append(f"Checked {ago(record.checked)}.")
    return sentences


def _described(dump: DumpRecord) -> str:
    age = f"published {ago(dump.published)}" if dump.published else f"fetched {ago(dump.fetched)}"
    part = "all" if dump.is_whole else "only the first days"
    return f"{part} of 17Lands' {event_name(dump.event)} data, {age}"
