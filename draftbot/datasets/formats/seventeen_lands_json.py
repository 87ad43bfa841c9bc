"""One draft as 17Lands' replay page loads it, which its player may save."""

import re
from collections.abc import Iterator
from typing import Any

from draftbot.core.errors import FormatError
from draftbot.core.files.archives import Member
from draftbot.datasets.logged import (
    EXPORTED_EVENT,
    MISSHAPEN,
    LoggedDraft,
    Names,
    Turn,
    checked_names,
    checked_number,
    joint_set_code,
    reason_of,
)
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import json_document

NAME = "17Lands draft JSON"

_WRAPPERS = ("data", "payload")


def recognises(opening: str) -> bool:
    # Sorted keys put a long table of figures before the picks.
    signs = re.search(r'"available"\s*:\s*\[|"card_performance_data"', opening)
    return bool(signs and re.match(r"\s*(?:\[\s*)?\{", opening))


def read(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    document = json_document(member)
    try:
        records = [*map(_unwrapped, document if isinstance(document, list) else [document])]
        if "available" in records[0]:
            records = [{"picks": records}]
        drafts = [_draft(record, skipped) for record in records]
    except MISSHAPEN as error:
        raise FormatError(f"{member.name}: a damaged 17Lands draft: {reason_of(error)}.") from error
    yield from (draft for draft in drafts if draft.turns)


def _unwrapped(record: Any) -> Any:
    return next((record[key] for key in _WRAPPERS if isinstance(record.get(key), dict)), record)


def _draft(record: Any, skipped: Skipped) -> LoggedDraft:
    found = {}
    for number, pick in enumerate(record["picks"], 1):
        try:
            turn = _turn(pick)
            found[turn[:2]] = turn
        except MISSHAPEN as error:
            skipped.add(f"pick {number}: {reason_of(error)}")
    turns = [found[place] for place in sorted(found)]
    if turns and all(turn.pack_number and turn.pick_number for turn in turns):
        turns = [Turn(t.pack_number - 1, t.pick_number - 1, t.pack, t.taken) for t in turns]
    # Where Arena's log left a pack out, only the card taken is listed, though more packs follow.
    last = {turn.pack_number: turn.pick_number for turn in turns}
    turns = [
        turn._replace(pack=())
        if len(turn.pack) <= len(turn.taken) and turn.pick_number < last[turn.pack_number]
        else turn
        for turn in turns
    ]
    return LoggedDraft(turns, joint_set_code([record.get("expansion")]), EXPORTED_EVENT)


def _turn(pick: Any) -> Turn:
    taken = pick.get("picks") or ([pick["pick"]] if pick.get("pick") else [])
    numbers = (checked_number(pick[key]) for key in ("pack_number", "pick_number"))
    return Turn(next(numbers), next(numbers), _names(pick["available"] or []), _names(taken))


def _names(cards: Any) -> Names:
    if not isinstance(cards, list):
        raise ValueError("the cards are not a list")
    return checked_names([card["name"] if isinstance(card, dict) else card for card in cards])
