"""Following a draft in Arena: advice at once, and better advice as it is worked out."""

import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from draftbot.advisor import jobs
from draftbot.advisor.advisor import Pick
from draftbot.advisor.recommendation import recommend
from draftbot.advisor.seats import AdvisorSpec, DraftResolver, Seat, label_of
from draftbot.advisor.shorthand import typed_cards
from draftbot.advisor.views import TableView, seat_view
from draftbot.arena.background import Background
from draftbot.arena.following import Follower
from draftbot.arena.paths import find_log
from draftbot.arena.table_notes import TableNotes
from draftbot.cards.lists import typed_entries
from draftbot.core.errors import DraftbotError, FormatError, explained
from draftbot.core.notices import collect_notices
from draftbot.datasets.formats.arena import HOW_TO_ENABLE
from draftbot.datasets.logged import LARGEST_PACK, LoggedDraft
from draftbot.models.picks.inputs import PACKS
from draftbot.study.saved_drafts import SavedDrafts, drafts_folder

_POLL_SECONDS = 0.03
_SEARCH_SECONDS = 3
_FIRST_LOOK_SECONDS = 0.3
_LIMITED = re.compile("draft|sealed|cube", re.IGNORECASE)


@dataclass(eq=False)
class _Work:
    """What has been worked out for one pack, or for one finished pool."""

    subject: object = None
    picks: list[Pick] = field(default_factory=list)
    simulation: dict[str, Any] | None = None
    is_running: bool = False
    problem: str = ""


class LiveDraft:
    """`view` is replaced whenever there is news. Without a path, it waits for Arena's log to appear."""

    def __init__(
        self,
        path: Path | None,
        resolver: DraftResolver,
        background: Background,
        effort: jobs.Effort,
        saved: SavedDrafts | None,
    ) -> None:
        self.view, self.version, self.is_closed = TableView(), 0, False
        self.seat: Seat | None = None
        self.drafts_learned = 0
        self.listeners: set[Callable[[], object]] = set()
        """Called at each change, from any thread."""
        self.follower = Follower(path) if path else None
        self.resolver, self._background, self.effort = resolver, background, effort
        self.saved, self._last_saved = saved, list[LoggedDraft]()
        self._changed, self._stop = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thinking, self._playing = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._work, self._prepared = _Work(), set[tuple[object, AdvisorSpec]]()
        self._notes = TableNotes(drafts_folder() / "table-notes.json" if saved else None)
        self._problems: dict[str, str] = {}
        self._warnings: dict[str, None] = {}
        """Logged during this draft, in order. On the page nobody sees the terminal."""

    def start(self, keep_following: bool = True) -> None:
        with self._changed, self._reporting("restoring typed packs"):
            self._notes.load()
        self._poll()
        with self._changed:
            if not keep_following and self.follower and self.follower.log.feed(b"\n"):
                self._refresh()
            self._publish()
        if keep_following:
            self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()
        with self._changed:
            self.is_closed = True
            self._notify()
        for executor in (self._thinking, self._playing):
            executor.shutdown(wait=False, cancel_futures=True)

    def after(self, version: int, seconds: float | None = None) -> tuple[int, TableView]:
        """Wait for a view of another version, and give the latest even if none has come."""
        with self._changed:
            self._changed.wait_for(lambda: self.version != version or self.is_closed, seconds)
            return self.version, self.view

    def type_pack(self, text: str) -> None:
        """For a pack that the log left out; typing again replaces it. Raises DraftbotError."""
        entries = typed_entries(text)
        if not 0 < sum(entry.copies for entry in entries) <= LARGEST_PACK:
            raise FormatError(f"type from 1 to {LARGEST_PACK} cards, separated by ';'.")
        with self._changed:
            seat = self.seat
            if seat is None or seat.is_finished:
                raise DraftbotError(
                    "no draft is waiting for a pack. `draftbot pick` ranks any pack."
                )
            if seat.waiting and not seat.waiting.turn.is_typed:
                raise DraftbotError("the log already shows this pack.")
            cards = typed_cards(entries, seat.advisor.catalog)
            self._notes.type_pack(seat.next_place, tuple(card.name for card in cards))
            self._refresh()

    def reload(self, resolver: DraftResolver) -> None:
        """Advise afresh, as after a fetch."""
        with self._changed:
            self.resolver, self._work = resolver, _Work()
            self._warnings.clear()
            self._prepared.clear()
            if self.follower:
                self._refresh()

    def _follow(self) -> None:
        while not self._stop.wait(_POLL_SECONDS if self.follower else _SEARCH_SECONDS):
            self._poll()

    def _poll(self) -> None:
        with self._changed:
            has_news = False
            with self._reporting("reading"):
                self.follower = self.follower or Follower(find_log())
                has_news = self.follower.poll()
            if has_news:
                self._refresh()

    @contextmanager
    def _reporting(self, step: str) -> Iterator[None]:
        """A step that fails becomes a notice until it next succeeds, and the draft goes on."""
        before = self._problems.get(step, ""), len(self._warnings)
        self._problems[step] = ""
        with collect_notices() as warnings:
            try:
                yield
            except Exception as error:
                self._problems[step] = f"Trouble {step}: {_described(error)}"
        self._warnings |= dict.fromkeys(warnings)
        if (self._problems[step], len(self._warnings)) != before:
            self._publish()

    def _current(self) -> LoggedDraft | None:
        """Joining a constructed event is no reason to leave the last draft."""
        assert self.follower
        log = self.follower.log
        current = log.current
        if current and not (current.turns or current.pool or _LIMITED.search(log.event_name)):
            return next(reversed(log.drafts), None)
        return current

    def _refresh(self) -> None:
        with self._reporting("advising"):
            logged = self._current()
            was_finished = self.seat and self.seat.is_finished
            self.seat = self._seated(logged) if logged else None
            if logged and was_finished and self.seat and not self.seat.is_finished:
                self._learn_from_the_last_draft()
                self.seat = self._seated(logged)
            self._begin_work()
            self._publish()
        with self._reporting("saving"):
            self._save()

    def _learn_from_the_last_draft(self) -> None:
        """An advisor reads the saved drafts when it is made."""
        self.resolver.forget_advisors()
        self._background.reload()
        self._prepared.clear()
        self._warnings.clear()
        self.drafts_learned += 1

    def _seated(self, logged: LoggedDraft) -> Seat:
        seat = self.resolver.seat(logged)
        if self.saved and (whole := self.saved.completed(seat.draft)) != seat.draft:
            seat = self.resolver.seat(whole)
        return replace(seat, draft=replace(seat.draft, turns=self._notes.turns_of(seat.draft)))

    def _save(self) -> None:
        if not (self.saved and self.follower):
            return
        self._notes.save()
        drafts, current = self.follower.log.drafts, self._current()
        for draft in drafts:
            if draft != current and draft not in self._last_saved:
                self.saved.save(self.resolver.seat(draft).draft)
        self._last_saved = drafts
        if self.seat and self.seat.draft.pool:
            # A pack that waits is left out: if it was typed, it may yet be corrected.
            turns = self.seat.draft.turns[: -1 if self.seat.waiting else None]
            path = self.saved.save(replace(self.seat.draft, turns=turns))
            if self.view.saved_as != str(path):
                self._publish()

    def _begin_work(self) -> None:
        seat, effort = self.seat, self.effort
        subject = seat and (seat.spec, seat.waiting, seat.draft.pool, seat.draft.deck)
        if subject == self._work.subject:
            return
        work = self._work = _Work(subject)
        if seat is None:
            return
        if seat.is_finished:
            if effort.games:
                work.is_running = True
                self._playing.submit(self._run, work, self._simulate, seat)
            return
        if effort.think and seat.waiting and seat.can_look_ahead(seat.waiting):
            work.is_running = True
            self._thinking.submit(self._run, work, self._think, seat)
        if seat.spec.is_whole_set:
            self._prepare(seat)

    def _prepare(self, seat: Seat) -> None:
        """Warm the workers up. A failure here recurs in the work itself, which reports it."""
        _ = seat.advisor.evaluator
        is_late = self.effort.games and seat.next_place[0] == PACKS - 1
        for is_due, executor, worker, job in (
            (self.effort.think, self._thinking, self._background.thinker, jobs.prepare_to_think),
            (is_late, self._playing, self._background.player, jobs.prepare_to_play),
        ):
            if is_due and (job, seat.spec) not in self._prepared:
                self._prepared.add((job, seat.spec))
                executor.submit(worker.run, job, seat.spec)

    def _run(self, work: _Work, task: Callable[[_Work, Seat], None], seat: Seat) -> None:
        with collect_notices() as warnings:
            try:
                task(work, seat)
            except Exception as error:
                work.problem = (
                    "" if self._stop.is_set() else f"Could not finish: {_described(error)}"
                )
        with self._changed:
            self._warnings |= dict.fromkeys(warnings)
        work.is_running = False
        self._show(work)

    def _think(self, work: _Work, seat: Seat) -> None:
        assert seat.waiting
        lists, effort = seat.lists(seat.waiting), self.effort
        for seconds in sorted({min(_FIRST_LOOK_SECONDS, effort.think), effort.think}):
            if work is self._work:
                work.picks = self._background.thinker.run(
                    recommend, seat.spec, lists, seconds, effort.seed, seat.picks_a_turn
                )
            if seconds < effort.think:
                self._show(work)

    def _simulate(self, work: _Work, seat: Seat) -> None:
        if work is self._work and seat_view(seat).deck:
            deck = seat.advisor.playable.builder.build(seat.known(seat.draft.pool))
            work.simulation = self._background.player.run(
                jobs.simulate, seat.spec, deck, self.effort, seat.draft.deck
            )

    def _show(self, work: _Work) -> None:
        with self._changed:
            if work is self._work and not self.is_closed:
                self._publish()
                with self._reporting("saving"):
                    self._save()

    def _publish(self) -> None:
        work, seat = self._work, self.seat
        view = seat_view(seat, work.picks, work.simulation) if seat else TableView()
        if seat and seat.waiting and view.take:
            names = {label_of(name): name for name in seat.waiting.pack}
            self._notes.advise(seat.waiting.turn, [names[label] for label in view.take])
        problems = [*self._problems.values(), self.resolver.database_problem, work.problem]
        saved = self.saved.path_of(seat.draft) if self.saved and seat else None
        view = replace(
            view,
            is_working=work.is_running,
            notices=[
                *self._about_the_log(),
                *filter(None, problems),
                *self._warnings,
                *view.notices,
            ],
            saved_as=str(saved or ""),
            saved_id=saved.stem if saved else "",
        )
        if view != self.view or not self.version:
            self.view = view
            self._notify()

    def _notify(self) -> None:
        self.version += 1
        self._changed.notify_all()
        for listener in tuple(self.listeners):
            listener()

    def _about_the_log(self) -> Iterator[str]:
        if self.follower is None:
            return
        if self.follower.log.detailed_logs is False:
            yield f"Detailed logs are off, so Arena shows no packs. {HOW_TO_ENABLE}"
        if self.follower.looks_foreign and not self.seat:
            yield f"{self.follower.path.name} does not look like Arena's log."
        if (skipped := self.follower.log.skipped).count:
            yield f"Unreadable lines in the log: {skipped.count}. The first is {skipped.reasons[0]}."


def _described(error: Exception) -> str:
    if isinstance(error, OSError):
        return explained(error)
    return str(error) if isinstance(error, DraftbotError) else f"a bug in draftbot ({error!r})."
