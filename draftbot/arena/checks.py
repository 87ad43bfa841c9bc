"""What live advice needs from Arena, whether it is there, and how to mend it."""

from dataclasses import dataclass, replace
from typing import Literal

from draftbot.arena.live import LiveDraft
from draftbot.arena.settings import settings
from draftbot.core.errors import FormatError

_START_ARENA = "Start Arena and wait for its home screen. This page notices by itself."
_ELSEWHERE = "If Arena keeps it somewhere unusual, choose it below."
_ENABLE_LOGS = (
    "In Arena, click the gear at the top right, and then Account.",
    'Tick "Detailed Logs (Plugin Support)".',
    "Close Arena and start it again.",
)


@dataclass(frozen=True)
class Check:
    name: Literal["log", "detailed_logs", "database"]
    title: str
    state: Literal["ok", "problem", "unknown"]
    detail: str
    remedy: tuple[str, ...] = ()
    """Steps for the player to take."""


def checks_of(live: LiveDraft, can_choose: bool = True) -> list[Check]:
    """`can_choose` says whether the page takes the paths of Arena's files."""
    return [
        replace(check, remedy=tuple(s for s in check.remedy if can_choose or s != _ELSEWHERE))
        for check in (_log(live), _detailed_logs(live), _database(live))
    ]


def _at(chosen: str) -> str:
    return chosen and f" at {chosen}, which you chose"


def _log(live: LiveDraft) -> Check:
    title, follower = "Arena's log", live.follower
    if follower is None:
        detail = f"Not found{_at(settings().log)}. Arena writes it each time it starts."
        return Check("log", title, "problem", detail, (_START_ARENA, _ELSEWHERE))
    if follower.is_waiting:
        detail = f"{follower.path} does not exist yet. Arena writes it each time it starts."
        return Check("log", title, "problem", detail, (_START_ARENA, _ELSEWHERE))
    if follower.looks_foreign and not live.draft:
        detail = f"{follower.path} does not look like Arena's log."
        return Check("log", title, "problem", detail, (_START_ARENA, _ELSEWHERE))
    return Check("log", title, "ok", str(follower.path))


def _detailed_logs(live: LiveDraft) -> Check:
    title, follower = "Detailed Logs", live.follower
    is_on = follower.log.detailed_logs if follower else None
    if is_on or (is_on is None and live.draft):
        return Check("detailed_logs", title, "ok", "On, so Arena writes each pack to its log.")
    if is_on is None:
        detail = "Arena has not said yet whether they are on. If you never turned them on:"
        return Check("detailed_logs", title, "unknown", detail, _ENABLE_LOGS)
    detail = "Off, so Arena does not write your packs to its log."
    return Check("detailed_logs", title, "problem", detail, _ENABLE_LOGS)


def _database(live: LiveDraft) -> Check:
    title, database = "Arena's card database", live.resolver.lookup.database()
    remedy = ("Start Arena and let it finish updating. This page notices by itself.", _ELSEWHERE)
    if database is None:
        place = _at(settings().database)
        detail = f"Not found{place}. New sets need it, and so do the badges on Arena's cards."
        return Check("database", title, "problem", detail, remedy)
    try:
        database.check()
    except FormatError as error:
        return Check("database", title, "problem", error.message.problem, remedy)
    return Check("database", title, "ok", str(database.path))
