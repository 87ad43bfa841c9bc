"""draftbot's own log: JSON lines, a header for each draft and then a line a pick."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from draftbot.core.files.archives import Member
from draftbot.core.files.storage import atomic_file, check_document
from draftbot.core.files.text import parse_json
from draftbot.datasets.logged import (
    LARGEST_POOL,
    MISSHAPEN,
    LoggedDraft,
    Turn,
    checked_label,
    checked_names,
    checked_number,
    reason_of,
)
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import numbered_lines

NAME = "draftbot's draft log"
KIND = "draft-log"
VERSION = 1

_FORMAT = f"draftbot.{KIND}"
_LONGEST_RECORD = 1000


def write_log(path: Path, drafts: Iterable[LoggedDraft]) -> None:
    """Replace the file with these drafts, in one step. Unfinished drafts are fine."""
    with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(lines_of(drafts))


def lines_of(drafts: Iterable[LoggedDraft]) -> Iterator[str]:
    for draft in drafts:
        for record in _records(draft):
            known = {key: value for key, value in record.items() if value not in (None, "", ())}
            yield json.dumps(known, ensure_ascii=False) + "\n"


def _records(draft: LoggedDraft) -> Iterator[dict[str, object]]:
    yield {
        "format": _FORMAT,
        "version": VERSION,
        "id": draft.draft_id,
        "set": draft.set_code,
        "event": draft.event,
        "time": draft.time and draft.time.isoformat(timespec="seconds"),
        "pool": draft.stated_pool,
        "pool_so_far": draft.pool_so_far,
        "deck": draft.deck,
        "sideboard": draft.sideboard,
        "wins": draft.wins,
        "losses": draft.losses,
    }
    for turn in draft.turns:
        yield {
            "pack_number": turn.pack_number + 1,
            "pick_number": turn.pick_number + 1,
            "pack": turn.pack,
            "taken": turn.taken,
            "pool": None if turn.pool is None else list(turn.pool),
            "advised": turn.advised,
            "typed": turn.is_typed or None,
        }


def recognises(opening: str) -> bool:
    return bool(re.search(rf'"format"\s*:\s*"{re.escape(_FORMAT)}"', opening))


def read(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    draft = None
    for number, line in numbered_lines(member):
        if line.lstrip().startswith(("#", "//")):
            continue
        # The picks under a damaged header must not join the draft before it.
        if (is_header := _FORMAT in line or '"version"' in line) and draft:
            yield _in_order(draft)
            draft = None
        try:
            record = parse_json(line)
            if is_header:
                draft = _header(check_document(record, Path(member.name), KIND, VERSION))
            elif draft is None:
                raise ValueError("there is no header above it")
            else:
                draft.turns.append(_turn(record))
        except MISSHAPEN as error:
            skipped.add(f"line {number}: {reason_of(error)}")
            if draft and not skipped.first_damage:
                skipped.first_damage = sum(len(turn.taken) for turn in draft.turns), number
    if draft:
        yield _in_order(draft)


def turns_in(text: str) -> list[Turn]:
    """Those of its lines that can be read, whatever the others hold."""
    draft = LoggedDraft()
    for line in text.splitlines():
        with suppress(*MISSHAPEN):
            draft.turns.append(_turn(parse_json(line)))
    return _in_order(draft).turns


def _in_order(draft: LoggedDraft) -> LoggedDraft:
    """A later line for the same pick replaces the earlier, so a writer can undo by appending."""
    draft.turns = [turn for _, turn in sorted({turn[:2]: turn for turn in draft.turns}.items())]
    return draft


def _header(record: dict[str, Any]) -> LoggedDraft:
    time = datetime.fromisoformat(record["time"]) if record.get("time") else None
    wins, losses = (
        None if record.get(key) is None else checked_number(record[key], most=_LONGEST_RECORD)
        for key in ("wins", "losses")
    )
    pool, so_far, deck, sideboard = (
        checked_names(record.get(key) or (), LARGEST_POOL)
        for key in ("pool", "pool_so_far", "deck", "sideboard")
    )
    return LoggedDraft(
        set_code=checked_label(record.get("set")).upper(),
        event=checked_label(record.get("event")),
        time=time.astimezone(UTC).replace(tzinfo=None) if time and time.tzinfo else time,
        draft_id=checked_label(record.get("id")),
        stated_pool=pool,
        deck=deck,
        sideboard=sideboard,
        wins=wins,
        losses=losses,
        pool_so_far=so_far,
    )


def _turn(record: Any) -> Turn:
    taken = record.get("taken") or ()
    return Turn(
        checked_number(record["pack_number"], first=1),
        checked_number(record["pick_number"], first=1),
        checked_names(record.get("pack") or ()),
        checked_names([taken] if isinstance(taken, str | int) else taken),
        None if record.get("pool") is None else checked_names(record["pool"], LARGEST_POOL),
        checked_names(record.get("advised") or ()),
        record.get("typed") is True,
    )
