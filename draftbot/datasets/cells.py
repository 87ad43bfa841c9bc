"""Numbers, flags and dates as programs and spreadsheets spell them."""

import polars as pl

from draftbot.core.files.dates import moment_in
from draftbot.core.files.spreadsheets import FLAGS

_USUAL_TIME = "%Y-%m-%d %H:%M:%S"
_YEAR_LAST = r"^(\d\d?)[/-](\d\d?)[/-]\d\d"
_SPREADSHEET_EPOCH = pl.datetime(1899, 12, 30, time_unit="ms")


def as_number(text: pl.Expr, kind: type[pl.DataType] = pl.Float32) -> pl.Expr:
    """Takes decimal commas and percentages. Anything else that is no number becomes null."""
    plain = text.str.replace(",", ".", literal=True)
    number = plain.str.strip_chars_end("% ").cast(kind, strict=False).fill_nan(None)
    return pl.when(text.str.ends_with("%")).then(number / 100).otherwise(number)


def as_flag(name: str) -> pl.Expr:
    return (
        pl.col(name).str.to_lowercase().replace_strict(FLAGS, default=None, return_dtype=pl.Boolean)
    )


class Calendar:
    """Reads one file's dates. Whether 01/02/2026 starts with the day is learned from the others."""

    def __init__(self) -> None:
        self._day_first: set[bool] = set()

    def times(self, texts: pl.Series) -> pl.Series:
        """Null where the date is missing, unreadable or ambiguous."""
        times = texts.str.to_datetime(_USUAL_TIME, time_unit="ms", strict=False)
        # `%Y` also takes the 01 of 01-02-26 for a year.
        times = times.set((times.dt.year() < 1990).fill_null(False), None)
        if times.null_count() == texts.null_count():
            return times
        # Spreadsheets count days from their epoch.
        days = as_number(pl.lit(texts), pl.Float64)
        seconds = pl.when(days.is_between(3e4, 8e4)).then((days * 86_400).round())
        serial = _SPREADSHEET_EPOCH + pl.duration(seconds=seconds, time_unit="ms")
        times = times.fill_null(pl.select(serial).to_series())

        others = texts.filter(times.is_null()).drop_nulls().unique()
        for group, day_first in ((1, True), (2, False)):
            if (others.str.extract(_YEAR_LAST, group).cast(pl.Int8, strict=False) > 12).any():
                self._day_first.add(day_first)
        order = min(self._day_first) if len(self._day_first) == 1 else None
        moments = pl.Series([moment_in(text, order) for text in others], dtype=times.dtype)
        return times.fill_null(
            texts.replace_strict(others, moments, default=None).cast(times.dtype)
        )
