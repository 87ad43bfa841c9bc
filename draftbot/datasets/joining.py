"""Making one draft of its records: two logs across a restart, or a log and a saved copy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from draftbot.datasets.gaps import without_gaps
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.datasets.seats import POD_ID_PREFIX, seat_among

_SMALLEST_UNIQUE_PACK = 8
_SMALLEST_UNIQUE_POOL = 20
_FIRST_PICKS = 4
_QUICK_DRAFT = re.compile("quick|botdraft", re.IGNORECASE)


def is_from_arena(draft: LoggedDraft) -> bool:
    return draft.draft_id.startswith(POD_ID_PREFIX) or any(map(str.isdecimal, draft.pool[:1]))


def is_quick_draft(event: str) -> bool:
    """Arena's drafts against bots. Their packs carry no id, so a log may show none."""
    return bool(_QUICK_DRAFT.search(event))


def fingerprints(draft: LoggedDraft) -> Iterator[object]:
    """Records that share one are of the same pod. Arena's draft id can be missing or change."""
    if draft.draft_id:
        yield draft.draft_id
    pool = draft.pool
    # Arena lists a pool in the order taken, and a later log may show no more of the draft's start.
    is_in_order = draft.draft_id.startswith(POD_ID_PREFIX) or is_quick_draft(draft.event)
    if is_in_order and len(pool) >= _FIRST_PICKS:
        yield "first picks", *sorted(pool[:_FIRST_PICKS])
    for turn in draft.turns:
        if len(turn.pack) >= _SMALLEST_UNIQUE_PACK:
            yield turn.pack_number, turn.pick_number, *sorted(turn.pack)
    if len(pool) >= _SMALLEST_UNIQUE_POOL:
        yield tuple(sorted(pool))


def merged(old: LoggedDraft, new: LoggedDraft) -> LoggedDraft:
    """Where they differ, the new one is right."""
    turns = {turn[:2]: turn for turn in old.turns}
    for turn in new.turns:
        known = turns.get(turn[:2], turn)
        if turn.is_reopened and old.turns and known is old.turns[-1]:
            known = known._replace(taken=(), advised=())
        turns[turn[:2]] = _merged_turn(known, turn)
    later = max(
        new,
        old,
        key=lambda version: (version.wins or 0) + (version.losses or 0) + bool(version.deck),
    )
    built = later if later.deck else max(new, old, key=lambda version: bool(version.deck))
    # A record without turns may go by the id of its entry into the event, and not by the pod's.
    first, second = (old, new) if old.turns and not new.turns else (new, old)
    ids = first.draft_id, second.draft_id
    pool = new.stated_pool or old.stated_pool
    whole = replace(
        later,
        turns=[turn for _, turn in sorted(turns.items())],
        set_code=new.set_code or old.set_code,
        event=new.event or old.event,
        time=old.time or new.time,
        draft_id=max(ids, key=lambda name: (name.startswith(POD_ID_PREFIX), bool(name))),
        stated_pool=pool,
        pool_so_far=() if pool else max(new.pool_so_far, old.pool_so_far, key=len),
        deck=built.deck,
        sideboard=built.sideboard,
        is_current=new.is_current,
    )
    return without_gaps(whole)


def _merged_turn(old: Turn, new: Turn) -> Turn:
    # A pack from the log is better than a typed one.
    shown = max(new, old, key=lambda version: (bool(version.pack), not version.is_typed))
    taken, pools = new.taken or old.taken, [t.pool for t in (new, old) if t.pool is not None]
    return shown._replace(
        taken=taken,
        pool=max(pools, key=len, default=None),
        advised=old.advised or new.advised,
        is_reopened=new.is_reopened and not taken,
    )


def as_one(records: Iterable[LoggedDraft]) -> LoggedDraft:
    """The records may come in any order."""
    whole, *rest = sorted(records, key=_progress)
    for record in rest:
        whole = merged(whole, record)
    return whole


def _progress(draft: LoggedDraft) -> tuple[object, ...]:
    last = draft.turns[-1] if draft.turns else Turn(-1, -1)
    games = (draft.wins or 0) + (draft.losses or 0)
    return games, bool(draft.stated_pool), last[:2], draft.time is None, draft.time


def joined(drafts: Iterable[LoggedDraft]) -> list[LoggedDraft]:
    """Each of Arena's drafts once, in the place of its last record. Others are left as they are."""
    seats: list[list[LoggedDraft]] = []
    places, last = defaultdict[object, set[int]](set), {}
    for number, draft in enumerate(drafts):
        marks = list(fingerprints(draft)) if is_from_arena(draft) else []
        similar = sorted({at for mark in marks for at in places[mark]})
        own = seat_among(draft, (seats[at] for at in similar))
        if (at := len(seats) if own is None else similar[own]) == len(seats):
            seats.append([])
        seats[at].append(draft)
        last[at] = number
        for mark in marks:
            places[mark].add(at)
    return [as_one(seats[at]) for at in sorted(last, key=last.__getitem__)]
