"""`--batch`: one JSON object a line in, one answer a line out."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import typer

from draftbot.cli.output import as_text, complain, json_line
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.archives import members
from draftbot.core.files.text import decode, parse_json
from draftbot.core.messages import framed
from draftbot.core.notices import take_notices
from draftbot.core.processes import processes_for, shared_out
from draftbot.datasets.streams import LONGEST_LINE, numbered_lines

Question = TypeVar("Question")
Request = dict[str, Any]
Lines = Sequence[tuple[int, str]]

_LINES_AT_ONCE = 128
_BYTES_AT_ONCE = 1 << 16
# About a second of picks, which pays for starting another process.
_BYTES_A_PROCESS = 600_000


class _Answer(NamedTuple):
    text: str
    complaint: str = ""


def answer_batch(source: str, answer: Callable[[Request], object]) -> None:
    answer_together(
        source, lambda request: request, lambda all_: [partial(answer, r) for r in all_]
    )


def answer_together(
    source: str,
    read: Callable[[Request], Question],
    begin: Callable[[Sequence[Question]], Iterable[Callable[[], object]]],
    may_share: bool = False,
) -> None:
    """`begin` does the work that the lines on hand can share, and gives the rest of each one's.

    A bad line is answered with `error`, so answers stay in step; the exit code is then 2.
    With `may_share` both functions must pickle, since a long file goes to several processes.
    """
    answers, failed, damage = partial(_answers, source, read, begin), False, list[FormatError]()
    is_shared = may_share and source != "-" and Path(source).is_file()
    processes = processes_for(Path(source).stat().st_size // _BYTES_A_PROCESS if is_shared else 1)
    work = partial(_all_of, answers) if processes > 1 else answers
    for block in shared_out(work, _until_damage(_blocks(source), damage), processes):
        for text, complaint in block:
            if complaint:
                complain(complaint)
                failed = True
            print(text, flush=True)
        # A helper's warnings are in its answers already.
        take_notices()
    if damage:
        raise damage[0]
    if failed:
        raise typer.Exit(2)


def _answers(
    source: str,
    read: Callable[[Request], Question],
    begin: Callable[[Sequence[Question]], Iterable[Callable[[], object]]],
    block: Lines,
) -> Iterable[_Answer]:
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
            yield _Answer(json_line(answers[number](), earlier))
        except DraftbotError as error:
            place = f"{'standard input' if source == '-' else source} line {number}: "
            message = framed(place, error.message)
            complaint = as_text(framed("Error: ", message))
            yield _Answer(json_line({"error": message}, earlier), complaint)


def _all_of(answers: Callable[[Lines], Iterable[_Answer]], block: Lines) -> Iterable[_Answer]:
    return list(answers(block))


def _until_damage(blocks: Iterator[Lines], damage: list[FormatError]) -> Iterator[Lines]:
    """The lines before it are still answered."""
    try:
        yield from blocks
    except FormatError as error:
        damage.append(error)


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
            yield block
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
