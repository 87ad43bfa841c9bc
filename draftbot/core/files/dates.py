"""Dates and times as logs and spreadsheets spell them."""

import re
from datetime import datetime

_LONGEST = 80
_EARLIEST_YEAR = 1991
_NO_DATE = datetime(1, 1, 1)
# Spellings in real logs that dateutil does not know, and what it needs instead.
_RESPELLINGS = (
    (r"(?:下午|午後|오후) ?([\d:]+)", r" \1 PM"),
    (r"(?:上午|午前|오전) ?([\d:]+)", r" \1 AM"),
    (r"(\d+)\. (\d+)\. (\d+)\.?", r"\1.\2.\3"),
    (r"(?<=\d )(\d\d?)\.(\d\d)(?:\.(\d\d))?\b", lambda clock: clock[0].replace(".", ":")),
)


def moment_in(text: str, day_first: bool | None = None) -> datetime | None:
    """None if there is no date, or if it is like 3/4/2026 and `day_first` does not settle it."""
    from dateutil.parser import parse  # noqa: PLC0415 (start-up time)

    text = text[:_LONGEST]
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    if re.match(r"\D*\d{4}", text):
        day_first = False
    elif re.match(r"\D*\d+\.", text):
        day_first = True
    try:
        readings = {
            parse(text, default=_NO_DATE, dayfirst=order, fuzzy=True, ignoretz=True)
            for order in ((True, False) if day_first is None else (day_first,))
        }
    except (ValueError, OverflowError):
        return None
    moment = readings.pop()
    return moment if not readings and moment.year >= _EARLIEST_YEAR else None
