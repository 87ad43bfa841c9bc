"""The time of day in Arena's log, which is written as the player's country writes it."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from draftbot.core.files.dates import moment_in

_LOGGER = b"[UnityCrossThreadLogger]"
_LONGEST_STAMP = 32
_TIMESTAMP_KEY = b'"timestamp"'
_TIMESTAMP = re.compile(rb'"timestamp": ?"?(\d{13}|\d{18})\b')
_EVENT_DATE = re.compile(r"(?<!\d)20\d{6}(?!\d)")
_AMERICAN = re.compile(r"[1-9]\d?/[1-9]\d?/\d{4} \d\d?:\d\d(?::\d\d)?\s[AP]M")
_TIME_ZONES = timedelta(days=1)


class Stamp(NamedTuple):
    written: str = ""
    universal: datetime | None = None
    """The latest of the servers' own timestamps."""


class Clock:
    """5/3/2026 may be May or March, and what settles it can come later in the log."""

    def __init__(self) -> None:
        self.now = Stamp()

    def read(self, lines: bytes, start: int, end: int) -> None:
        written, universal = self.now
        at = lines.rfind(_TIMESTAMP_KEY, start, end)
        if at >= 0 and (found := _TIMESTAMP.match(lines, at)):
            universal = _universal(found[1]) or universal
        while (end := lines.rfind(_LOGGER, start, end)) >= 0:
            text = lines[end + len(_LOGGER) : end + len(_LOGGER) + _LONGEST_STAMP].split(b"\n")[0]
            if text[:1].isdigit():
                written = text.decode(errors="replace").partition(": ")[0].strip()
                break
        self.now = Stamp(written, universal)

    def moment_of(self, stamp: Stamp, event: str) -> datetime | None:
        """None only if nothing in the log tells the day from the month."""
        readings = _readings(stamp.written)
        if len(readings) < 2:
            return readings[0] if readings else stamp.universal
        # A log spans days at most, and the two readings are a month apart at least.
        for near in (stamp.universal, self.now.universal):
            if near:
                return min(readings, key=lambda reading: abs(reading - near))
        if len(latest := _readings(self.now.written)) == 1:
            return min(readings, key=lambda reading: abs(reading - latest[0]))
        # An event runs for some weeks from the day in its name.
        opened = _opening_day(event)
        since = [reading for reading in readings if opened and reading > opened - _TIME_ZONES]
        if len(since) != 1 and _AMERICAN.fullmatch(stamp.written):
            return readings[0]
        return min(since, default=None)


@lru_cache(maxsize=256)
def _readings(written: str) -> list[datetime]:
    """With the month first, and with the day first if that differs."""
    readings = (moment_in(written, day_first) for day_first in (False, True) if written)
    return list(dict.fromkeys(filter(None, readings)))


def _universal(digits: bytes) -> datetime | None:
    """Milliseconds since 1970, or .NET's ticks."""
    if len(digits) == 13:
        moment = datetime(1970, 1, 1) + timedelta(seconds=int(digits) // 1000)
    else:
        moment = datetime.min + timedelta(seconds=int(digits) // 10**7)
    return moment if 2018 <= moment.year < 2200 else None


def _opening_day(event: str) -> datetime | None:
    with suppress(ValueError):
        if digits := _EVENT_DATE.search(event):
            return datetime.strptime(digits[0], "%Y%m%d")
    return None
