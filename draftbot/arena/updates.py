"""Offers to fetch or refresh a set. The network is used only when the player has asked."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from draftbot.arena.background import Worker
from draftbot.arena.jobs import Job, JobStatus, Reporter
from draftbot.cards.store import is_private_cube
from draftbot.core.errors import NetworkError
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import home, read_document, write_document
from draftbot.scrapers.client import is_offline
from draftbot.sets import updating

_SETTINGS_VERSION = 1
_SECONDS_BETWEEN_CHECKS = 12 * 3600


@dataclass(frozen=True)
class Offer:
    set: str
    is_on_hand: bool
    is_offline: bool
    """`DRAFTBOT_OFFLINE` forbids fetching."""
    new_dumps: list[str]
    """What the last check found at 17Lands that is not here yet: `game`, `draft`."""
    checks_automatically: bool
    fetch: JobStatus
    check: JobStatus
    is_private_cube: bool
    """It was made from the player's own list, so there is nothing to fetch."""


@dataclass
class _SetState:
    fetch: Job = field(default_factory=Job)
    check: Job = field(default_factory=Job)
    new_dumps: list[str] = field(default_factory=list)
    next_check: float = 0.0


def _settings_path() -> Path:
    return home() / "settings.json"


def checks_automatically() -> bool:
    if not _settings_path().exists():
        return False
    settings = unless_damaged(
        lambda: read_document(_settings_path(), "settings", _SETTINGS_VERSION)
    )
    return settings is not None and settings.get("check_for_new_data") is True


def set_checks_automatically(wanted: bool) -> None:
    write_document(_settings_path(), "settings", _SETTINGS_VERSION, {"check_for_new_data": wanted})


class SetUpdates:
    def __init__(self, worker: Worker, on_stored: Callable[[], None]) -> None:
        """`on_stored` is called after each step of a fetch."""
        self._worker, self._on_stored = worker, on_stored
        self._sets = defaultdict[str, _SetState](_SetState)

    def offer(self, code: str, is_on_hand: bool) -> Offer:
        """Starts a check if the player has asked for automatic ones and one is due."""
        state, is_automatic = self._sets.get(code, _SetState()), checks_automatically()
        is_private = is_private_cube(code)
        is_due = is_automatic and is_on_hand and not is_private and time.time() >= state.next_check
        if is_due and not is_offline():
            self.check(code)
            state = self._sets[code]
        jobs = state.fetch.status, state.check.status
        return Offer(
            code, is_on_hand, is_offline(), state.new_dumps, is_automatic, *jobs, is_private
        )

    def check(self, code: str) -> None:
        _require_network()
        state = self._sets[code]
        state.next_check = time.time() + _SECONDS_BETWEEN_CHECKS
        state.check.start(partial(self._check, code), "Asking 17Lands")

    def fetch(self, code: str, cards_only: bool = False) -> None:
        _require_network()
        state = self._sets[code]
        if not cards_only:
            state.next_check = time.time() + _SECONDS_BETWEEN_CHECKS
        state.fetch.start(partial(self._fetch, code, cards_only), f"Fetching the cards of {code}")

    def _check(self, code: str, report: Reporter) -> list[str]:
        found = self._sets[code].new_dumps = self._worker.call(partial(updating.new_dumps, code))
        return [] if found else [f"17Lands has nothing new for {code}."]

    def _fetch(self, code: str, cards_only: bool, report: Reporter) -> list[str]:
        warnings: list[str] = []
        published = []
        for kind in (None,) if cards_only else (None, *updating.DUMP_KINDS):
            is_published, more = self._worker.call(partial(updating.fetch_step, code, kind), report)
            warnings += more
            if is_published:
                published.append(kind)
            self._on_stored()
        outcome = f"Fetched the cards of {code}."
        if not cards_only:
            self._sets[code].new_dumps = []
            if published:
                outcome = f"Fetched {code}. The advice now uses 17Lands' public data."
            else:
                outcome += " 17Lands has published no data for it yet."
            if "draft" not in published:
                warnings += self._worker.call(partial(updating.rate_by_simulation, code), report)
                self._on_stored()
        return [outcome, *dict.fromkeys(warnings)]


def _require_network() -> None:
    if is_offline():
        raise NetworkError("this needs the network, which DRAFTBOT_OFFLINE forbids. Unset it.")
