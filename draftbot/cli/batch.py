"""`--batch`: one JSON object a line in, one answer a line out."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Any, TypeVar, cast

import typer

from draftbot.cli.output import complain, print_json
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.archives import members
from draftbot.core.files.text import decode, parse_json
from draftbot.core.messages import framed
from draftbot.core.notices import take_notices
from draftbot.datasets.streams import LONGEST_LINE, numbered_lines

Question = TypeVar("Question")
Request = dict[str, Any]
Lines = Sequence[tuple[int, str]]

_LINES_AT_ONCE = 128
_BYTES_AT_ONCE = 1 << 16


def answer_batch(source: str, answer: Callable[[Request], object]) -> None:
    answer_together(
        source, lambda request: request, lambda all_: [partial(answer, r) for r in all_]
    )


def answer_together(
    source: str,
    read: Callable[[Request], Question],
    begin: Callable[[Sequence[Question]], Iterable[Callable[[], object]]],
) -> None:
    """`begin` does the work that the lines on hand can share, and gives the rest of each one's.

    A bad line is answered with `error`, so answers stay in step; the exit code is then 2.
    """
    failed = False
    for block in _blocks(source):
        questions: dict[int, Question] = {}
        errors: dict[int, DraftbotError] = {}
        notices: dict[int, list[str]] = {}
        for number, line in block:
            if line.strip() and not line.startswith(("#", "//")):
                try:
                    questions[number] = read(_request(line))
                except DraftbotError as error:
                    errors[number] = error
                notices[number] = take_notices()
        answers = dict(zip(questions, begin([*questions.values()]), strict=True))
        for number, earlier in notices.items():
            try:
                if number in errors:
                    raise errors[number]
                print_json(answers[number](), earlier)
            except DraftbotError as error:
                place = f"{'standard input' if source == '-' else source} line {number}: "
                message = framed(place, error.message)
                complain(framed("Error: ", message))
                print_json({"error": message}, earlier)
                failed = True
    if failed:
        raise typer.Exit(2)


def set_in(line: Request) -> str | None:
    return str(line["set"]) if line.get("set") else None


def _blocks(source: str) -> Iterator[Lines]:
    if source == "-":
        yield from _arrived()
        return
    for member in members(Path(source)):
        if isinstance(member, FormatError):
            raise member
        block = []
        try:
            for line in numbered_lines(member):
                block.append(line)
                if len(block) == _LINES_AT_ONCE:
                    yield block
                    block = []
        except FormatError:
            yield block  # The lines before the damage are still answered.
            raise
        yield block


def _arrived() -> Iterator[Lines]:
    """Never waits for more than one line, so that a program can wait for each answer."""
    stream, number, rest = cast("BufferedReader", sys.stdin.buffer), 1, b""
    while piece := stream.read1(_BYTES_AT_ONCE):
        *lines, rest = (rest + piece).split(b"\n")
        for start in range(0, len(lines), _LINES_AT_ONCE):
            block = lines[start : start + _LINES_AT_ONCE]
            yield [*enumerate(map(decode, block), number + start)]
        number += len(lines)
        if len(rest) >= LONGEST_LINE:
            raise FormatError(f"standard input line {number}: over {LONGEST_LINE >> 20} MB long.")
    yield [(number, decode(rest))]


def _request(line: str) -> Request:
    try:
        request = parse_json(line)
    except ValueError as error:
        raise FormatError(f"{error}.") from error
    if not isinstance(request, dict):
        raise FormatError('not a JSON object, such as {"pack": [...], "pool": [...]}.')
    return request
