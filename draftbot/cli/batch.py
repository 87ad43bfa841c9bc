"""`--batch`: one JSON object a line in, one answer a line out."""

import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import typer

from draftbot.cli.output import complain, print_json
from draftbot.errors import DraftbotError, FormatError
from draftbot.textfiles import decode, parse_json, read_text

_LARGEST_FILE_MB = 1024


def answer_batch(source: str, answer: Callable[[dict[str, Any]], Mapping[str, object]]) -> None:
    """A bad line is answered with `error`, so answers stay in step; the exit code is then 2."""
    failed = False
    for number, line in enumerate(_lines(source), 1):
        if not line.strip():
            continue
        try:
            print_json(answer(_request(line)))
        except DraftbotError as error:
            message = f"{'standard input' if source == '-' else source} line {number}: {error}"
            complain(f"Error: {message}")
            print_json({"error": message})
            failed = True
    if failed:
        raise typer.Exit(2)


def _lines(source: str) -> Iterator[str]:
    if source == "-":
        return map(decode, sys.stdin.buffer)
    return iter(
        read_text(Path(source), _LARGEST_FILE_MB)
        .replace("\r\n", "\n")
        .replace("\r", "\n")
        .split("\n")
    )


def _request(line: str) -> dict[str, Any]:
    try:
        request = parse_json(line)
    except ValueError as error:
        raise FormatError(f"{error}.") from error
    if not isinstance(request, dict):
        raise FormatError('not a JSON object, such as {"pack": [...], "pool": [...]}.')
    return request
