"""Printing for people and for programs."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

import typer

from draftbot.cards.arena_names import as_in_arena, json_as_in_arena
from draftbot.cli.wording import in_the_terminal
from draftbot.core.messages import worded
from draftbot.core.notices import take_notices
from draftbot.core.records import to_json

CREDIT = "Picks and win rates: 17Lands public data (17lands.com, CC BY 4.0)."
_CREDIT_WITH_EXPORT = (
    "Figures: your own export from 17Lands, for your use only.\n"
    "The models and all other figures: 17Lands public data (17lands.com, CC BY 4.0)."
)

_WIDEST_PARAGRAPH = 110
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def credit_for(code: str) -> str:
    """A player's own export is not under the public data's licence."""
    from draftbot.cards.statistics import rests_on_export

    return _CREDIT_WITH_EXPORT if rests_on_export(code) else CREDIT


def as_text(text: str) -> str:
    """In the terminal's words. Names come from users' files, and must not be able to steer it."""
    return _CONTROL_CHARACTERS.sub("?", as_in_arena(worded(text, in_the_terminal)))


def print_json(result: object) -> None:
    print(json_line(result), flush=True)


def json_line(result: object, earlier: Sequence[str] = ()) -> str:
    """Warnings since the last result join this one's `notices`, after any `earlier` ones."""
    record = to_json(result, in_the_terminal)
    if warnings := to_json([*earlier, *take_notices()], in_the_terminal):
        record["notices"] = list(dict.fromkeys([*warnings, *record.get("notices", ())]))
    return json.dumps(json_as_in_arena(record), allow_nan=False, check_circular=False)


def say(text: str = "") -> None:
    print(as_text(text))


def heading(text: str, is_first: bool = False) -> None:
    typer.secho(as_text(text if is_first else f"\n{text}"), bold=True)


def paragraph(text: str, label: str = "") -> None:
    """Wrapped to the terminal, and indented under its label."""
    width = min(shutil.get_terminal_size().columns, _WIDEST_PARAGRAPH) - 1
    say(
        textwrap.fill(
            as_text(text),
            width,
            break_long_words=False,
            break_on_hyphens=False,
            initial_indent=label,
            subsequent_indent=" " * len(label),
        )
    )


def complain(text: str) -> None:
    print(as_text(text), file=sys.stderr)


def number(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def with_copies(name: str, copies: int) -> str:
    return f"{name} x{copies}" if copies > 1 else name


def cost_text(mana_cost: str) -> str:
    symbols = [part.strip("{") for part in mana_cost.replace(" // ", "|}").split("}")]
    return "".join(f"({symbol})" if "/" in symbol else symbol for symbol in symbols).replace(
        "|", "/"
    )


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[str]], mark_first: bool = False
) -> None:
    """A column whose title starts with `>` is aligned right.

    Rich would do this too, but loading it takes a tenth of the time of a whole pick.
    """
    lines = [[title.lstrip(">") for title in columns], *([*map(as_text, row)] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for at, line in enumerate(lines):
        text = " ".join(
            cell.rjust(width) if title.startswith(">") else cell.ljust(width)
            for cell, title, width in zip(line, columns, widths, strict=True)
        ).rstrip()
        is_marked = mark_first and at == 1 and not os.environ.get("NO_COLOR")
        typer.secho(text, fg="green" if is_marked else None, bold=is_marked or not at)
