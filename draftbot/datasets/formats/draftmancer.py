"""Draftmancer's JSON log, which holds every seat. Only people's seats are read."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from draftbot.cards.mana import BASIC_LANDS
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import Member
from draftbot.datasets.logged import (
    LARGEST_PACK,
    LARGEST_POOL,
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

NAME = "Draftmancer JSON"

_SHARE_OF_OWN_SET = 0.6
_WITHOUT_PACKS = re.compile(
    "grid|winston|winchester|housman|solomon|minesweeper|rotisserie|silent auction", re.IGNORECASE
)
"""Kinds of draft in which a turn takes a row, a pile or the like, and no card from a pack."""
_Namer = Callable[[Any, int], Names]


def recognises(opening: str) -> bool:
    keys = r'"(?:carddata|sessionID|setRestriction|isBot)"'
    return opening.lstrip().startswith("{") and bool(re.search(keys, opening))


def read(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    document = json_document(member)
    try:
        cards, users = document["carddata"], document["users"]
        seats = list(users.values() if isinstance(users, dict) else users)
        code, time = _set_of(document), _time(document.get("time"))
        kind = _kind_without_packs(document, seats)
    except MISSHAPEN as error:
        raise FormatError(
            f"{member.name}: a damaged Draftmancer log: {reason_of(error)}."
        ) from error

    def names(ids: Any, most: int) -> Names:
        return checked_names([cards[card]["name"] for card in ids], most)

    if kind:
        skipped.add(f"a {kind} draft has no picks from packs, so only its pools and decks are read")
    drafts = []
    for number, seat in enumerate(seats, 1):
        try:
            if seat.get("isBot"):
                continue
            picks = () if kind else seat.get("picks") or ()
            turns = list(_turns(picks, names, f"seat {number}", skipped))
            draft = LoggedDraft(turns, code, "Draftmancer", time)
            try:
                _add_pool_and_deck(draft, seat, names)
            except MISSHAPEN as error:
                skipped.add(f"seat {number}, its pool or deck: {reason_of(error)}")
            drafts.append(draft)
        except MISSHAPEN as error:
            skipped.add(f"seat {number}: {reason_of(error)}")
    # A log sent to one player has only that seat's picks. It goes last, where commands look first.
    yield from sorted(
        [draft for draft in drafts if draft.pool or draft.deck] or drafts[:1],
        key=lambda draft: bool(draft.turns),
    )


def _kind_without_packs(document: Any, seats: list[Any]) -> str:
    if named := _WITHOUT_PACKS.search(str(document.get("type"))):
        return named[0].title()
    if document.get("type"):
        return ""
    # Only a grid has empty places. A damaged seat is reported when its turn comes.
    with suppress(*MISSHAPEN):
        if any(None in pick["booster"] for seat in seats for pick in seat.get("picks") or ()):
            return "Grid"
    return ""


def _turns(picks: Any, names: _Namer, place: str, skipped: Skipped) -> Iterator[Turn]:
    last = Turn(-1, 0)
    for number, pick in enumerate(picks, 1):
        try:
            pack = names(pick["booster"], LARGEST_PACK)
            chosen = pick["pick"] if isinstance(pick["pick"], list) else [pick["pick"]]
            taken = tuple(pack[checked_number(at, most=len(pack) - 1)] for at in chosen)
            # Older logs do not number the picks; a pack that has not shrunk is then a new one.
            is_fresh = len(pack) >= len(last.pack)
            pack_number = pick.get("packNum", last.pack_number + is_fresh)
            pick_number = pick.get("pickNum", 0 if is_fresh else last.pick_number + 1)
            last = Turn(checked_number(pack_number), checked_number(pick_number), pack, taken)
            yield last
        except MISSHAPEN as error:
            skipped.add(f"{place} pick {number}: {reason_of(error)}")


def _add_pool_and_deck(draft: LoggedDraft, seat: Any, names: _Namer) -> None:
    draft.stated_pool = names(seat.get("cards") or (), LARGEST_POOL)
    if (decklist := seat.get("decklist")) and decklist.get("main"):
        lands = [
            BASIC_LANDS.get(color, "Wastes")
            for color, count in (decklist.get("lands") or {}).items()
            for _ in range(checked_number(count or 0))
        ]
        draft.sideboard = names(decklist.get("side") or (), LARGEST_POOL)
        draft.deck = (*names(decklist["main"], LARGEST_POOL), *lands)


def _set_of(document: Any) -> str:
    """A cube's log still names whichever set was last chosen, so the cards must bear it out."""
    printed_in = Counter(str(card.get("set")).lower() for card in document["carddata"].values())
    for key in ("customBoosters", "setRestriction"):
        codes = {str(code).lower() for code in document.get(key) or () if code}
        if sum(printed_in[code] for code in codes) > _SHARE_OF_OWN_SET * printed_in.total():
            return joint_set_code(codes)
    return ""


def _time(milliseconds: object) -> datetime | None:
    if not isinstance(milliseconds, int | float) or not 1e12 < milliseconds < 1e13:
        return None
    return datetime(1970, 1, 1) + timedelta(seconds=milliseconds // 1000)
