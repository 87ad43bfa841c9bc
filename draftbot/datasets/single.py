"""The one list or draft that a file, folder or standard input stands for."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from draftbot.cards.lists import Entry, parse_list
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import Member, files_in, members
from draftbot.core.files.text import decode
from draftbot.core.messages import combined, framed
from draftbot.core.words import counted
from draftbot.datasets.detection import drafts_in, earlier_log, format_of, is_seventeen_lands
from draftbot.datasets.joining import joined
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import about_damage, is_saved_draft, read_saved
from draftbot.datasets.skipped import Skipped

log = logging.getLogger(__name__)

_LARGEST_LIST_MB = 4


def list_or_draft(
    name: str, number: int | None, may_be_empty: bool = False
) -> list[Entry] | LoggedDraft:
    """`number` chooses among several drafts, counting from 1. Raises FormatError.

    With `may_be_empty`, it can be a draft that has been joined in Arena and shows no card yet.
    """
    if name == "-":
        name, inside = "standard input", _with_path(members(sys.stdin.buffer, "standard input"))
    elif is_saved_draft(path := Path(name)) and number in (None, 1):
        return _saved(path)
    else:
        paths = files_in(path) if path.is_dir() else [path]
        inside = (found for path in paths for found in _with_path(members(path), path))
    return _read(inside, name, number, may_be_empty)


def _with_path(
    inside: Iterable[Member | FormatError], path: Path | None = None
) -> Iterator[tuple[Member | FormatError, Path | None]]:
    return ((member, path) for member in inside)


def _saved(path: Path) -> LoggedDraft:
    draft, damage = read_saved(path)
    if damage:
        log.warning(damage)
    return draft


def _read(
    inside: Iterable[tuple[Member | FormatError, Path | None]],
    name: str,
    number: int | None,
    may_be_empty: bool,
) -> list[Entry] | LoggedDraft:
    records, skipped = list[LoggedDraft](), Skipped()
    others: list[list[Entry] | FormatError] = []
    for member, path in inside:
        try:
            if isinstance(member, FormatError):
                raise member
            # An empty list is a pool before the first pick, but an empty log is a damaged one.
            is_log = member.name.endswith((".jsonl", ".log")) and not member.head.strip()
            if not (is_log or is_seventeen_lands(member) or format_of(member)):
                others.append(parse_list(decode(member.whole(_LARGEST_LIST_MB)), member.name))
                continue
            records += _drafts(member, path, skipped)
        except FormatError as error:
            others.append(error)
    drafts = joined(draft for draft in records if not draft.is_only_joined)
    chosen, count = _chosen(drafts, number), len(drafts)
    if may_be_empty and not number and (current := _chosen(records, None)):
        chosen = current if current.is_only_joined else chosen
    if not records and len(others) == 1:
        if isinstance(others[0], FormatError):
            raise others[0]
        return others[0]
    if chosen is None:
        wanted = f"{count} drafts, so there is no number {number}" if count else "no draft or pool"
        raise FormatError(f"{name}: holds {wanted}.")
    for other in others:
        skipped.add(other.message if isinstance(other, FormatError) else "a list of cards")
    _report(name, chosen, skipped)
    if count > 1 and number is None and not chosen.is_only_joined:
        which = "the last" if chosen is drafts[-1] else "the one that you are at"
        log.warning("%s holds %d drafts; taking %s. Choose with '%s#1'.", name, count, which, name)
    return chosen


def _chosen(drafts: Sequence[LoggedDraft], number: int | None) -> LoggedDraft | None:
    if number is not None:
        return drafts[number - 1] if 0 < number <= len(drafts) else None
    last = next(reversed(drafts), None)
    return next((draft for draft in reversed(drafts) if draft.is_current), last)


def every_draft(path: Path) -> list[LoggedDraft]:
    """In a log or an archive of logs. Raises FormatError if nothing in it can be read."""
    if is_saved_draft(path):
        return [_saved(path)]
    skipped, errors, is_read, records = Skipped(), [], False, list[LoggedDraft]()
    for member in members(path):
        try:
            if isinstance(member, FormatError):
                raise member
            records += _drafts(member, path, skipped)
            is_read = True
        except FormatError as error:
            errors.append(error)
    if errors and not is_read:
        raise errors[0]
    for problem in errors:
        skipped.add(problem.message)
    drafts = joined(draft for draft in records if not draft.is_only_joined)
    _report(str(path), next(reversed(drafts), LoggedDraft()), skipped)
    return drafts


def _report(name: str, draft: LoggedDraft, skipped: Skipped) -> None:
    if skipped.first_damage:
        log.warning(about_damage(name, draft, skipped))
    elif skipped.count:
        problem = f"{name}: left out {counted(skipped.count, 'part')} that cannot be read. "
        log.warning(framed(problem, combined("; ", skipped.reasons[:3])))


def _drafts(member: Member, path: Path | None, skipped: Skipped) -> Iterator[LoggedDraft]:
    if not is_seventeen_lands(member):
        return drafts_in(member, skipped, earlier_log(path))
    from draftbot.datasets.seventeen_lands import logged_drafts  # noqa: PLC0415 (polars)

    return logged_drafts(member, skipped)
