"""What live advice needs from Arena, whether it is there, and how to mend it."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.live import LiveDraft
from draftbot.arena.paths import find_database
from draftbot.core.errors import FormatError

_SECONDS_BETWEEN_SEARCHES = 5
_START_ARENA = "Start Arena and wait for its home screen. This page notices by itself."
_ENABLE_LOGS = (
    "In Arena, click the gear at the top right, and then Account.",
    'Tick "Detailed Logs (Plugin Support)".',
    "Close Arena and start it again.",
)


@dataclass(frozen=True)
class Check:
    name: Literal["log", "detailed_logs", "database"]
    title: str
    state: Literal["ok", "problem", "unknown"]
    detail: str
    remedy: tuple[str, ...] = ()
    """Steps for the player to take."""


class Checklist:
    def __init__(self, live: LiveDraft, database: Path | None = None) -> None:
        self._live, self._given = live, database
        self._found: Path | None = None
        self._next_search = 0.0

    def database(self) -> ArenaDatabase | None:
        return ArenaDatabase(path) if (path := self._database_path()) else None

    def _database_path(self) -> Path | None:
        """Arena renames it at each update, so the search is repeated now and then."""
        if self._given:
            return self._given
        if time.monotonic() >= self._next_search or (self._found and not self._found.exists()):
            follower = self._live.follower
            self._found = find_database(follower.path if follower else None)
            self._next_search = time.monotonic() + _SECONDS_BETWEEN_SEARCHES
        return self._found

    def checks(self) -> list[Check]:
        return [self._log(), self._detailed_logs(), self._database()]

    def _log(self) -> Check:
        title, follower = "Arena's log", self._live.follower
        elsewhere = "If Arena keeps its log somewhere unusual, start: draftbot app --log FILE"
        if follower is None:
            detail = "Not found. Arena writes it each time it starts."
            return Check("log", title, "problem", detail, (_START_ARENA, elsewhere))
        if follower.looks_foreign and not self._live.seat:
            detail = f"{follower.path} does not look like Arena's log."
            return Check("log", title, "problem", detail, (_START_ARENA, elsewhere))
        return Check("log", title, "ok", str(follower.path))

    def _detailed_logs(self) -> Check:
        title, follower = "Detailed Logs", self._live.follower
        is_on = follower.log.detailed_logs if follower else None
        if is_on or (is_on is None and self._live.seat):
            return Check("detailed_logs", title, "ok", "On, so Arena writes each pack to its log.")
        if is_on is None:
            detail = "Arena has not said yet whether they are on. If you never turned them on:"
            return Check("detailed_logs", title, "unknown", detail, _ENABLE_LOGS)
        detail = "Off, so Arena does not write your packs to its log."
        return Check("detailed_logs", title, "problem", detail, _ENABLE_LOGS)

    def _database(self) -> Check:
        title, path = "Arena's card database", self._database_path()
        remedy = (
            "Start Arena and let it finish updating. This page notices by itself.",
            "If that does not help, find Raw_CardDatabase_*.mtga under MTGA_Data/Downloads/Raw in "
            "Arena's folder, and start: draftbot app --database FILE",
        )
        if path is None:
            detail = "Not found. The sets on hand work without it, but a newer one needs it."
            return Check("database", title, "problem", detail, remedy)
        try:
            ArenaDatabase(path).check()
        except FormatError as error:
            return Check("database", title, "problem", str(error), remedy)
        return Check("database", title, "ok", str(path))
