"""`--batch`: one JSON object a line in, one answer a line out."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import typer

from draftbot.cli.output import complain, print_json
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.archives import members
from draftbot.core.files.text import decode, parse_json
from draftbot.core.messages import framed
from draftbot.datasets.streams import LONGEST_LINE, numbered_lines


def answer_batch(source: str, answer: Callable[[dict[str, Any]], object]) -> None:
    """A bad line is answered with `error`, so answers stay in step; the exit code is then 2."""
    failed = False
    for number, line in _lines(source):
        if not line.strip() or line.startswith(("#", "//")):
            continue
        try:
            print_json(answer(_request(line)))
        except DraftbotError as error:
            place = f"{'standard input' if source == '-' else source} line {number}: "
            message = framed(place, error.message)
            complain(framed("Error: ", message))
            print_json({"error": message})
            failed = True
    if failed:
        raise typer.Exit(2)


def set_in(line: dict[str, Any]) -> str | None:
    return str(line["set"]) if line.get("set") else None


def _lines(source: str) -> Iterator[tuple[int, str]]:
    if source == "-":
        # Line by line, so that a program can wait for each answer.
        for number, line in enumerate(
            iter(lambda: sys.stdin.buffer.readline(LONGEST_LINE), b""), 1
        ):
            if len(line) == LONGEST_LINE:
                raise FormatError(
                    f"standard input line {number}: over {LONGEST_LINE >> 20} MB long."
                )
            yield number, decode(line)
        return
    for member in members(Path(source)):
        if isinstance(member, FormatError):
            raise member
        yield from numbered_lines(member)


def _request(line: str) -> dict[str, Any]:
    try:
        request = parse_json(line)
    except ValueError as error:
        raise FormatError(f"{error}.") from error
    if not isinstance(request, dict):
        raise FormatError('not a JSON object, such as {"pack": [...], "pool": [...]}.')
    return request
