"""The one list or draft that a file, folder or standard input stands for."""

import logging
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from draftbot.cards.lists import Entry, parse_list
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import Member, files_in, members
from draftbot.core.files.text import decode
from draftbot.core.messages import combined, framed
from draftbot.core.words import counted
from draftbot.datasets.detection import drafts_in, format_of, is_seventeen_lands
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.skipped import Skipped

log = logging.getLogger(__name__)

_LARGEST_LIST_MB = 4


def list_or_draft(name: str, number: int | None) -> list[Entry] | LoggedDraft:
    """`number` chooses among several drafts, counting from 1. Raises FormatError."""
    if name == "-":
        return _read(members(sys.stdin.buffer, "standard input"), "standard input", number)
    paths = files_in(Path(name)) if Path(name).is_dir() else [Path(name)]
    return _read((member for path in paths for member in members(path)), name, number)


def _read(
    inside: Iterable[Member | FormatError], name: str, number: int | None
) -> list[Entry] | LoggedDraft:
    chosen, count, skipped = None, 0, Skipped()
    others: list[list[Entry] | FormatError] = []
    for member in inside:
        try:
            if isinstance(member, FormatError):
                raise member
            # An empty list is a pool before the first pick, but an empty log is a damaged one.
            is_log = member.name.endswith((".jsonl", ".log")) and not member.head.strip()
            if not (is_log or is_seventeen_lands(member) or format_of(member)):
                others.append(parse_list(decode(member.whole(_LARGEST_LIST_MB)), member.name))
                continue
            for draft in _drafts(member, skipped):
                count += 1
                chosen = draft if number in (None, count) else chosen
        except FormatError as error:
            others.append(error)
    if not count and len(others) == 1:
        if isinstance(others[0], FormatError):
            raise others[0]
        return others[0]
    if chosen is None:
        wanted = f"{count} drafts, so there is no number {number}" if count else "no draft or pool"
        raise FormatError(f"{name}: holds {wanted}.")
    for other in others:
        skipped.add(other.message if isinstance(other, FormatError) else "a list of cards")
    _report(name, skipped)
    if count > 1 and number is None:
        log.warning("%s holds %d drafts; taking the last. Choose with '%s#1'.", name, count, name)
    return chosen


def every_draft(path: Path) -> Iterator[LoggedDraft]:
    """In a log or an archive of logs. Raises FormatError if nothing in it can be read."""
    skipped, errors, is_read = Skipped(), [], False
    for member in members(path):
        try:
            if isinstance(member, FormatError):
                raise member
            yield from _drafts(member, skipped)
            is_read = True
        except FormatError as error:
            errors.append(error)
    if errors and not is_read:
        raise errors[0]
    for problem in errors:
        skipped.add(problem.message)
    _report(str(path), skipped)


def _report(name: str, skipped: Skipped) -> None:
    if skipped.first_damage:
        log.warning(_about_damage(name, *skipped.first_damage))
    elif skipped.count:
        problem = f"{name}: left out {counted(skipped.count, 'part')} that cannot be read. "
        log.warning(framed(problem, combined("; ", skipped.reasons[:3])))


def _about_damage(name: str, picks: int, line: int) -> str:
    where = f"after pick {picks}" if picks else "before its first pick"
    return (
        f"The draft saved in {name} is damaged {where}. To mend it, open draftbot while Arena's "
        f"log still shows that draft, or delete line {line} of that file."
    )


def _drafts(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    if not is_seventeen_lands(member):
        return drafts_in(member, skipped)
    from draftbot.datasets.seventeen_lands import logged_drafts  # noqa: PLC0415 (polars)

    return logged_drafts(member, skipped)
