"""Printing for people and for programs."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence

CREDIT = "Picks and win rates: 17Lands public data (17lands.com, CC BY 4.0)."

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def as_text(text: str) -> str:
    """Names come from users' files, and must not be able to steer the terminal."""
    return _CONTROL_CHARACTERS.sub("?", text)


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record, allow_nan=False), flush=True)


def say(text: str = "") -> None:
    print(as_text(text))


def complain(text: str) -> None:
    print(as_text(text), file=sys.stderr)


def percent(rate: float | None, decimals: int = 1) -> str:
    return "-" if rate is None else f"{rate:.{decimals}%}"


def number(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[str]], mark_first: bool = False
) -> None:
    """A column whose title starts with `>` is aligned right; one titled `|` is a rule."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="dim")
    for title in columns:
        table.add_column(
            title.lstrip(">"),
            justify="right" if title.startswith(">") else "left",
            no_wrap=title != "Card",
            overflow="fold",
        )
    for at, row in enumerate(rows):
        style = "bold green" if mark_first and at == 0 else None
        table.add_row(*(Text(as_text(cell)) for cell in row), style=style)
    Console(width=None if sys.stdout.isatty() else 200, highlight=False).print(table)
