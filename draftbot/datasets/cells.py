"""Numbers, flags and dates as programs and spreadsheets spell them."""

import polars as pl

from draftbot.files.spreadsheets import FLAGS

_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%d-%b-%y", "%d-%b-%Y", "%b %d, %Y",
          "%B %d, %Y", "%d.%m.%y", "%d.%m.%Y", "%Y%m%d")  # fmt: skip
_CLOCKS = (" %H:%M:%S%.f", "T%H:%M:%S%.f", " %H:%M", "T%H:%M", " %I:%M:%S %p", " %I:%M %p", "")
_ZONE = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[+-]00:?00)$"
_YEAR_LAST = r"^(\d\d?)[/-](\d\d?)[/-](\d\d(?:\d\d)?)\b"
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
        self._orders: set[str] = set()

    def times(self, texts: pl.Series) -> pl.Series:
        """Null where the date is missing, unreadable or ambiguous."""
        times = texts.str.to_datetime(_DATES[0] + _CLOCKS[0], time_unit="ms", strict=False)
        times = _plausible(times)
        if times.null_count() == texts.null_count():
            return times
        texts = texts.str.replace(_ZONE, "$1")
        first, second = (
            texts.str.extract(_YEAR_LAST, at).cast(pl.Int8, strict=False) for at in (1, 2)
        )
        self._orders |= {
            order
            for order, days in (("$1.$2.$3", first), ("$2.$1.$3", second))
            if (days > 12).any()
        }
        if len(self._orders) == 1:
            texts = texts.str.replace(_YEAR_LAST, min(self._orders))
        days = as_number(pl.lit(texts), pl.Float64)
        seconds = pl.when(days.is_between(3e4, 8e4)).then((days * 86_400).round())
        serial = _SPREADSHEET_EPOCH + pl.duration(seconds=seconds, time_unit="ms")
        times = times.fill_null(pl.select(serial).to_series())
        for spelling in (date + clock for date in _DATES for clock in _CLOCKS):
            if times.null_count() == texts.null_count():
                break
            read = texts.str.to_datetime(spelling, time_unit="ms", strict=False)
            times = times.fill_null(_plausible(read))
        return times


def _plausible(times: pl.Series) -> pl.Series:
    """`%Y` also takes the 01 of 01/02/26 for a year."""
    return pl.select(pl.when(times.dt.year() > 1990).then(times)).to_series()
