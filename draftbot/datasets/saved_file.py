"""One file among the saved drafts, and as much of it as is left if it is damaged."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from draftbot.core.errors import FormatError, NewerFormatError
from draftbot.core.files.archives import members
from draftbot.core.files.storage import home
from draftbot.core.words import counted
from draftbot.datasets.detection import drafts_in
from draftbot.datasets.formats.draft_log import KIND, turns_in
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.skipped import Skipped

NAME = re.compile(r"(?P<day>\d{4}-\d\d-\d\d)-(?P<set>.+)-[0-9a-f]{8}(?:-new)*")

_TO_MEND = "To mend it, open draftbot while Arena's log still shows that draft"


class SavedFile(NamedTuple):
    draft: LoggedDraft
    damage: str = ""
    """For the player, who never wrote the file and has no use for the details of its format."""


def drafts_folder() -> Path:
    return home() / "drafts"


def notes_path() -> Path:
    return drafts_folder() / "table-notes.json"


def is_saved_draft(path: Path) -> bool:
    """A log of several drafts may have been put among them, and is read as any other log."""
    try:
        is_among = path.suffix == ".jsonl" and path.parent.samefile(drafts_folder())
        return is_among and path.read_bytes().count(KIND.encode()) <= 1
    except OSError:
        return False


def read_saved(path: Path) -> SavedFile:
    """It warns of nothing, since most callers are asking about another draft. Raises FormatError."""
    skipped, drafts = Skipped(), list[LoggedDraft]()
    try:
        for member in members(path):
            if isinstance(member, FormatError):
                raise member
            drafts += drafts_in(member, skipped)
    except FormatError as error:
        if isinstance(error, NewerFormatError) or isinstance(error.__cause__, OSError):
            raise
    if not drafts:
        return _salvaged(path)
    is_damaged = skipped.first_damage
    return SavedFile(drafts[-1], about_damage(str(path), drafts[-1], skipped) if is_damaged else "")


def about_damage(name: str, draft: LoggedDraft, skipped: Skipped) -> str:
    assert skipped.first_damage
    picks, line = skipped.first_damage
    where = f"after pick {picks}" if picks else "before its first pick"
    lines = f"line {line}" + f" and {counted(skipped.count - 1, 'other')}" * (skipped.count > 1)
    return (
        f"The draft saved in {name} is damaged {where}. {_TO_MEND}, or delete {lines} of that "
        f"file. What is left: {_what_is_left(draft)}."
    )


def _what_is_left(draft: LoggedDraft) -> str:
    parts = {
        counted(sum(len(turn.taken) for turn in draft.turns), "pick"): True,
        "the whole pool": bool(draft.stated_pool),
        "your deck": bool(draft.deck),
        "the results": draft.wins is not None,
    }
    return ", ".join(part for part, is_left in parts.items() if is_left)


def _salvaged(path: Path) -> SavedFile:
    """Its first line is lost, but its name has the day and the set."""
    draft = LoggedDraft(turns_in(path.read_bytes().decode(errors="replace")))
    if not draft.pool:
        raise FormatError(
            f"The draft saved in {path} is too damaged to read. Delete that file, since no pick is "
            "left in it; draftbot saves the draft again if Arena's log still shows it."
        )
    if named := NAME.fullmatch(path.stem):
        draft.set_code = named["set"]
        with suppress(ValueError):
            draft.time = datetime.fromisoformat(named["day"])
    return SavedFile(
        draft,
        f"The draft saved in {path} is damaged at its start, where its event, deck and results "
        f"were. {_TO_MEND}. What is left: {_what_is_left(draft)}.",
    )
