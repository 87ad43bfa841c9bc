"""Telling a log's format from its content."""

import re
from collections.abc import Iterator
from typing import Protocol

from draftbot.datasets.archives import HEAD_BYTES, Member
from draftbot.datasets.formats import arena, draft_log, draftmancer, draftsim, flooey, mtgo
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.skipped import Skipped
from draftbot.errors import FormatError
from draftbot.files.spreadsheets import TITLE_LINES

SEVENTEEN_LANDS = "17Lands CSV"

_COUNT_COLUMN = re.compile(
    r'(?:^|[,;\t|])[ "]{0,4}(?:pack[_ -]card|opening[_ -]hand)[_ -]', re.IGNORECASE
)


class LogFormat(Protocol):
    NAME: str

    def recognises(self, opening: str) -> bool: ...

    def read(self, member: Member, skipped: Skipped) -> Iterator[LoggedDraft]: ...


FORMATS: tuple[LogFormat, ...] = (draft_log, flooey, draftmancer, arena, mtgo, draftsim)


def is_seventeen_lands(member: Member) -> bool:
    lines = member.opening.splitlines()[:TITLE_LINES]
    return any(_COUNT_COLUMN.search(line) and "{" not in line for line in lines)


def format_of(member: Member) -> LogFormat | None:
    return next((reader for reader in FORMATS if reader.recognises(member.opening)), None)


def drafts_in(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    """For any format but 17Lands'. Raises FormatError if nothing in the file parses."""
    known = format_of(member)
    # Arena's log may start with any amount of the game engine's own output.
    may_be_arena = len(member.head) >= HEAD_BYTES and "\0" not in member.opening
    is_empty = True
    for draft in (known or arena).read(member, skipped) if known or may_be_arena else ():
        is_empty = False
        yield draft
    if is_empty and not known:
        member.check_sound()
        tried = ", ".join([SEVENTEEN_LANDS, *(reader.NAME for reader in FORMATS)])
        problem = "not a draft log" if member.head.strip() else "empty"
        raise FormatError(f"{member.name}: {problem}. Tried: {tried}.")
    if is_empty and known and skipped.count:
        raise FormatError(
            f"{member.name}: looks like {known.NAME}, but nothing in it parses "
            f"({skipped.count} skipped). The first: {skipped.reasons[0]}."
        )
