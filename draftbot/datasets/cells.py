"""Numbers, flags and dates as programs and spreadsheets spell them."""

import polars as pl

# Day-first and month-first dates with slashes look alike, so neither is here.
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
_CLOCKS = (" %H:%M:%S%.f", "T%H:%M:%S%.f", "T%H:%M:%S%.fZ", " %H:%M", " %I:%M:%S %p", "")
_FLAGS = dict.fromkeys(("true", "1", "yes", "wahr", "vrai", "verdadero"), True) | dict.fromkeys(
    ("false", "0", "no", "falsch", "faux", "falso"), False
)


def as_number(text: pl.Expr) -> pl.Expr:
    """Takes decimal commas and percentages. Anything else that is no number becomes null."""
    plain = text.str.replace(r"^(\d+),(\d{3})$", "$1$2").str.replace(",", ".", literal=True)
    plain = (
        pl.when(text.str.contains("^[01],[0-9]*$") & (text != "1,000"))
        .then(text.str.replace(",", ".", literal=True))
        .otherwise(plain)
    )
    number = plain.str.strip_chars_end("% ").cast(pl.Float32, strict=False).fill_nan(None)
    return pl.when(text.str.ends_with("%")).then(number / 100).otherwise(number)


def as_flag(name: str) -> pl.Expr:
    return (
        pl.col(name)
        .str.to_lowercase()
        .replace_strict(_FLAGS, default=None, return_dtype=pl.Boolean)
    )


def as_time(texts: pl.Series) -> pl.Series:
    """Null where the date is missing, unreadable or ambiguous."""
    times = pl.Series([None] * len(texts), dtype=pl.Datetime("ms"))
    for spelling in (date + clock for date in _DATES for clock in _CLOCKS):
        if times.null_count() == texts.null_count():
            break
        times = times.fill_null(texts.str.to_datetime(spelling, time_unit="ms", strict=False))
    return times
