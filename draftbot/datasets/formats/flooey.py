"""Magic Flooey's JSON: a list of drafts, each with its packs and picks."""

import re
from collections.abc import Iterator
from typing import Any

from draftbot.core.files.archives import Member
from draftbot.core.files.dates import moment_in
from draftbot.datasets.formats.mtgo import without_foil_mark
from draftbot.datasets.logged import (
    MISSHAPEN,
    LoggedDraft,
    Turn,
    checked_names,
    checked_number,
    joint_set_code,
    reason_of,
)
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import json_document

NAME = "Magic Flooey JSON"


def recognises(opening: str) -> bool:
    return bool(re.match(r"\s*[\[{]", opening)) and '"Draft"' in opening and '"packs"' in opening


def read(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    document = json_document(member)
    for number, entry in enumerate(document if isinstance(document, list) else [document], 1):
        try:
            yield _draft(entry["Draft"], f"draft {number}", skipped)
        except MISSHAPEN as error:
            skipped.add(f"draft {number}: {reason_of(error)}")


def _draft(record: Any, place: str, skipped: Skipped) -> LoggedDraft:
    turns = []
    for pack_number, pack in enumerate(record["packs"]):
        for pick_number, pick in enumerate(pack["picks"] or ()):
            turn = Turn(checked_number(pack_number), checked_number(pick_number))
            try:
                cards = checked_names(pick["cards"] or [])
                taken = checked_names([pick["pick"]] if pick["pick"] else [])
                turns.append(
                    turn._replace(pack=without_foil_mark(cards), taken=without_foil_mark(taken))
                )
            except MISSHAPEN as error:
                skipped.add(f"{place} {turn.label}: {reason_of(error)}")
    code = joint_set_code(pack.get("productCode") for pack in record["packs"])
    return LoggedDraft(turns, code, "MTGO", moment_in(str(record.get("time"))))
