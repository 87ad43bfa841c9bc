"""Fetching sets while the app runs: at a click, or by itself once the player has agreed to that."""

import logging
import re
import threading
import time
from collections import defaultdict
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from draftbot.arena.background import Worker, WorkerStoppedError
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.jobs import Job, JobStatus, Reporter, described
from draftbot.arena.live import LiveDraft
from draftbot.arena.settings import settings
from draftbot.cards.set_names import NO_SET
from draftbot.cards.store import MIXED, is_private_cube
from draftbot.core.errors import DraftbotError, NetworkError
from draftbot.core.messages import Action, Message
from draftbot.core.progress import Progress
from draftbot.scrapers.client import Client, is_offline
from draftbot.sets.fetch_records import changing_record, fetched_sets, record_of, sources_of

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_CHECKS = 12 * 3600
_SECONDS_BEFORE_A_RETRY = 15 * 60
_SECONDS_BETWEEN_LOOKS = 1
# A set's dumps stop growing when it leaves Arena.
_SECONDS_OF_INTEREST = 60 * 24 * 3600
_FEWEST_IN_BOOSTERS = 100
_ALCHEMY = re.compile(r"Y\d\d")


@dataclass(frozen=True)
class Offer:
    set: str
    is_on_hand: bool
    is_offline: bool
    """`DRAFTBOT_OFFLINE` forbids fetching."""
    new_dumps: list[str]
    """What the last check found at 17Lands that is not here yet: `game`, `draft`."""
    checks_automatically: bool
    is_kept_up_to_date: bool
    """It is fetched and refreshed without a click."""
    is_unfinished: bool
    """A fetch read only the start of a dump, or was stopped."""
    rests_on: str
    sources: list[str]
    """A sentence each: where its real figures are from, and how old they are."""
    fetch: JobStatus
    check: JobStatus
    is_private_cube: bool
    """It was made from the player's own list, so there is nothing to fetch."""


@dataclass
class _SetState:
    fetch: Job = field(default_factory=Job)
    check: Job = field(default_factory=Job)
    worker: Worker = field(default_factory=Worker)
    """Each fetch has its own, so that it can be killed, and no set waits for another's dumps."""
    is_automatic: bool = False
    new_dumps: list[str] = field(default_factory=list)
    next_check: float = 0.0
    next_fetch: float = 0.0
    failures: int = 0


class SetUpdates:
    def __init__(self, live: LiveDraft, checker: Worker) -> None:
        self._live, self._resolver, self._checker = live, live.resolver, checker
        self._sets = defaultdict[str, _SetState](_SetState)
        self._newest: dict[Path, str] = {}
        self._starting, self._closed = threading.RLock(), threading.Event()

    def start(self) -> None:
        """On a thread, since nobody need be looking at the page."""
        threading.Thread(target=self._keep_up, daemon=True).start()

    def close(self) -> None:
        with self._starting:
            self._closed.set()
            for code in [*self._sets]:
                self.cancel(code)

    def current_sets(self) -> list[str]:
        """The one being drafted, Arena's newest, and those whose data has lately changed."""
        of_interest: list[str] = []
        # A damaged table or database is reported by whatever needs it.
        with suppress(DraftbotError):
            if self._can_gain(drafted := self._live.view.set):
                of_interest.append(drafted)
        with suppress(DraftbotError):
            if self._can_gain(newest := self._newest_in_arena()):
                of_interest.append(newest)
        since = time.time() - _SECONDS_OF_INTEREST
        recent = [code for code in fetched_sets() if record_of(code).last_news > since]
        return [
            code for code in dict.fromkeys([*of_interest, *recent]) if not is_private_cube(code)
        ]

    def _can_gain(self, code: str) -> bool:
        """A set that came with all its figures is not worth hundreds of megabytes."""
        if not code or code == NO_SET or MIXED in code:
            return False
        if record_of(code).started or not self._resolver.is_on_hand(code):
            return True
        advice = Message(self._resolver.context(code).basis.how_to_improve)
        return Action.FETCH(code) in advice.remedies

    def _newest_in_arena(self) -> str:
        """Alchemy's cards and Commander decks are sets there too, but are not drafted."""
        lookup = self._resolver.lookup
        if (database := lookup.database()) is None:
            return ""
        if database.path not in self._newest:
            sizes = ArenaDatabase(database.path).booster_sizes()
            codes = (code for code in lookup.database_sets() if not _ALCHEMY.fullmatch(code))
            drafted = (code for code in codes if sizes.get(code, 0) >= _FEWEST_IN_BOOSTERS)
            self._newest[database.path] = next(drafted, "")
        return self._newest[database.path]

    def _keep_up(self) -> None:
        said = ""
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            try:
                self.fetch_what_is_due()
            except Exception as error:
                if said != (said := repr(error)):
                    log.warning("Could not keep the sets up to date: %s", described(error))

    def fetch_what_is_due(self) -> None:
        """One at a time, except that the set being drafted waits for no other."""
        is_wanted = settings().keep_sets_up_to_date and not is_offline()
        codes = self.current_sets() if is_wanted else []
        with self._starting:
            for code, state in [*self._sets.items()]:
                if state.is_automatic and not is_wanted and state.fetch.is_running:
                    self.cancel(code)
                    state.next_fetch = 0
            for code in filter(self._is_due, codes):
                is_busy = any(state.fetch.is_running for state in [*self._sets.values()])
                if not is_busy or code == self._live.view.set:
                    self.fetch(code, is_automatic=True)

    def _is_due(self, code: str) -> bool:
        now, record = time.time(), record_of(code)
        is_old = record.is_unfinished or abs(now - record.checked) >= _SECONDS_BETWEEN_CHECKS
        state = self._sets[code]
        return (is_old or bool(state.new_dumps)) and now >= state.next_fetch

    def offer(self, code: str) -> Offer:
        """Starts a check if the player has asked for automatic ones and one is due."""
        chosen, is_on_hand = settings(), self._resolver.is_on_hand(code)
        is_kept = bool(chosen.keep_sets_up_to_date) and code in self.current_sets()
        state, is_private = self._sets.get(code, _SetState()), is_private_cube(code)
        is_due = chosen.check_for_new_data and is_on_hand and time.time() >= state.next_check
        if is_due and not (is_kept or is_private or is_offline()):
            self.check(code)
            state = self._sets[code]
        # First, so that nothing else here is older than a fetch that has just ended.
        jobs = state.fetch.status, state.check.status
        record, rests_on = record_of(code), ""
        with suppress(DraftbotError):
            rests_on = self._resolver.whole_set(code).basis.rests_on
        return Offer(
            code,
            self._resolver.is_on_hand(code),
            is_offline(),
            state.new_dumps,
            chosen.check_for_new_data,
            is_kept and not is_offline(),
            record.is_unfinished,
            rests_on,
            sources_of(code, record),
            *jobs,
            is_private,
        )

    def check(self, code: str) -> None:
        _require_network()
        state = self._sets[code]
        state.next_check = time.time() + _SECONDS_BETWEEN_CHECKS
        state.check.start(partial(self._check, code), "Asking 17Lands")

    def fetch(self, code: str, cards_only: bool = False, is_automatic: bool = False) -> None:
        _require_network()
        with self._starting:
            state = self._sets[code]
            if state.fetch.is_running or self._closed.is_set():
                return
            state.worker, state.is_automatic = Worker(), is_automatic
            if not cards_only:
                state.check = Job()
                state.next_check = time.time() + _SECONDS_BETWEEN_CHECKS
                pause = min(_SECONDS_BEFORE_A_RETRY * 2**state.failures, _SECONDS_BETWEEN_CHECKS)
                state.next_fetch, state.failures = time.time() + pause, state.failures + 1
            work = partial(self._fetch, code, cards_only, state.worker)
            state.fetch.start(work, f"Fetching the cards of {code}")

    def cancel(self, code: str) -> None:
        """All that has arrived is kept. It does not start again by itself for half a day."""
        if (state := self._sets.get(code)) and state.fetch.is_running:
            state.next_fetch = time.time() + _SECONDS_BETWEEN_CHECKS
            state.worker.close()

    def _check(self, code: str, report: Reporter) -> list[str]:
        found = self._sets[code].new_dumps = self._checker.call(partial(_changed_dumps, code))
        if not found and record_of(code).checked:
            with changing_record(code) as record:
                record.checked = time.time()
        return [] if found else [f"17Lands has nothing new for {code}."]

    def _fetch(self, code: str, cards_only: bool, worker: Worker, report: Reporter) -> list[str]:
        state = self._sets[code]

        def hear(progress: Progress) -> None:
            report(progress)
            self._live.refresh()

        with closing(worker):
            try:
                warnings = worker.call(partial(_update_set, code, cards_only), hear)
            except WorkerStoppedError:
                if worker.is_closed:
                    raise CancelledError from None
                raise
            finally:
                if not self._closed.is_set():
                    self._live.refresh()
        if not cards_only:
            state.new_dumps, state.failures = [], 0
        outcome = f"Fetched the cards of {code}." if cards_only else f"{code} is up to date."
        return [outcome, *warnings]


def _update_set(code: str, cards_only: bool) -> list[str]:
    from draftbot.sets.updating import update_set  # noqa: PLC0415 (start-up time)

    return update_set(code, cards_only)


def _changed_dumps(code: str) -> list[str]:
    from draftbot.sets.fetching import changed_dumps  # noqa: PLC0415 (start-up time)

    return changed_dumps(Client(), code)


def _require_network() -> None:
    if is_offline():
        raise NetworkError("this needs the network, which DRAFTBOT_OFFLINE forbids. Unset it.")
