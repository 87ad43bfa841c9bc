"""Following a draft in Arena: advice at once, better advice as it is worked out, then its games."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from draftbot.advisor.advice import Advice, advise
from draftbot.advisor.draft import Draft, label_of
from draftbot.advisor.evaluation import Evaluation, Report, evaluate
from draftbot.advisor.reading import read_pack
from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import TableView, draft_view
from draftbot.arena.after_game import AfterGame
from draftbot.arena.background import Background
from draftbot.arena.engine import prepare_to_play, prepare_to_think
from draftbot.arena.following import Follower
from draftbot.arena.jobs import described
from draftbot.arena.live_games import LiveGames
from draftbot.arena.paths import find_log
from draftbot.arena.recalling import at_the_table
from draftbot.arena.table_notes import TableNotes
from draftbot.cards.arena_names import note_arena_names
from draftbot.cards.lists import entries_of
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.locks import stamp_of
from draftbot.core.messages import Action, framed
from draftbot.core.notices import collect_notices
from draftbot.core.words import counted
from draftbot.datasets.formats.arena import HOW_TO_ENABLE, ArenaLog
from draftbot.datasets.logged import LARGEST_PACK, LoggedDraft, Turn
from draftbot.datasets.saved_file import notes_path
from draftbot.drafting.limit import Limit
from draftbot.models.context import SetSpec, context_of
from draftbot.models.picks.inputs import PACKS
from draftbot.study.saved_drafts import SavedDrafts

_POLL_SECONDS = 0.05
_SEARCH_SECONDS = 3
_FIRST_LOOK_SECONDS = 0.3


@dataclass(eq=False)
class _Work:
    """What has been worked out for one pack, or for one finished pool."""

    subject: object = None
    advice: Advice | None = None
    report: Report | None = None
    is_running: bool = False
    problem: str = ""


class LiveDraft:
    """`view` is replaced whenever there is news. It waits for a log that is not there yet."""

    def __init__(
        self,
        path: Path | None,
        resolver: Resolver,
        background: Background,
        limit: Limit,
        saved: SavedDrafts | None,
    ) -> None:
        self.view, self.version, self.is_closed = TableView(), 0, False
        self.draft: Draft | None = None
        self.listeners: set[Callable[[], object]] = set()
        """Called at each change, from any thread."""
        self.follower = Follower(path, ArenaLog()) if path else None
        self.resolver, self._background, self.limit = resolver, background, limit
        self.saved, self._last_saved = saved, list[LoggedDraft]()
        self._changed, self._stop = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thinking, self._playing = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._work, self._prepared = _Work(), dict[object, SetSpec]()
        self._notes = TableNotes(notes_path() if saved else None)
        self._problems: dict[str, str] = {}
        self._warnings: dict[str, None] = {}
        """Logged during this draft, in order. On the page nobody sees the terminal."""
        self._without_game = TableView()
        self._games = LiveGames(resolver, saved is not None, self._show_game)
        self._after_game = AfterGame(
            resolver, background.player, bool(limit.games), saved is not None, self._show_game
        )

    def start(self, keep_following: bool = True) -> None:
        self.poll()
        if not keep_following:
            self._games.read(is_last=True)
        with self._changed:
            if not keep_following and self.follower and self.follower.log.feed(b"\n"):
                self._advise()
            self._publish()
        if keep_following:
            self._thread.start()
            self._games.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()
        self._games.close()
        with self._changed:
            self._after_game.close()
            self.is_closed = True
            self._notify()
        for executor in (self._thinking, self._playing):
            executor.shutdown(wait=False, cancel_futures=True)

    def after(self, version: int, seconds: float | None = None) -> tuple[int, TableView]:
        """Wait for a view of another version, and give the latest even if none has come."""
        with self._changed:
            self._changed.wait_for(lambda: self.version != version or self.is_closed, seconds)
            return self.version, self.view

    def note_arena_names(self) -> None:
        """Of the sets that the view shows, for a front end that is about to write it."""
        draft = self.draft
        for table in filter(
            None, [draft.context.catalog if draft else None, self._games.news.table]
        ):
            note_arena_names(table)

    def type_pack(self, text: str) -> None:
        """For a pack that the log left out; typing again replaces it. Raises DraftbotError."""
        entries = entries_of(text, "pack")
        if sum(entry.copies for entry in entries) > LARGEST_PACK:
            raise FormatError(f"type from 1 to {LARGEST_PACK} cards, separated by ';'.")
        with self._changed:
            draft = self.draft
            if draft is None or draft.is_finished:
                raise DraftbotError("no draft is waiting for a pack.", Action.ASK_FOR_A_PICK())
            if draft.waiting and not draft.waiting.turn.is_typed:
                raise DraftbotError("the log already shows this pack.")
            _, read = read_pack(self.resolver, entries, within=draft.context)
            self._notes.type_pack(draft.next_place, tuple(c.name for c in read.situation.pack))
            self._advise()

    def refresh(self) -> None:
        """Advise afresh if a set has been fetched since, or Arena's database has appeared."""
        if self.resolver.refresh():
            self._wake_games()
        with self._changed:
            if self.draft and self.draft.context.spec.generation != self.resolver.base.generation:
                self._warnings.clear()
                self._advise()

    def follow(self, path: Path | None) -> None:
        """Change to another log; without one, to whichever is found."""
        with self._changed:
            self.follower = Follower(path, ArenaLog()) if path else None
            self.draft = self.resolver.followed = self.resolver.log = None
            self._warnings.clear()
            self._begin_work()
            self._wake_games()
            self.poll()
            self._publish()

    def _follow(self) -> None:
        while not self._stop.wait(_POLL_SECONDS if self.follower else _SEARCH_SECONDS):
            follower = self.follower
            if not follower or stamp_of(follower.path) != follower.stamp or self._notes.are_stale:
                self.poll()

    def poll(self) -> None:
        """Take in what is new in the log and in the notes."""
        with self._changed:
            has_news = False
            if self._notes.are_stale:
                with self._reporting("restoring typed packs"):
                    has_news = self._notes.load()
            with self._reporting("reading"):
                self.follower = self.follower or Follower(find_log(), ArenaLog())
                self.resolver.log = self.follower.path
                stamp = self.follower.stamp
                has_news |= self.follower.poll()
                if self.follower.stamp != stamp:
                    self._wake_games()
            if has_news:
                self._advise()

    def _wake_games(self) -> None:
        """A log that cannot be read is reported once, for the draft."""
        self._games.look_at(self.follower.path if self.follower and self.follower.stamp else None)

    @contextmanager
    def _reporting(self, step: str) -> Iterator[None]:
        """A step that fails becomes a notice until it next succeeds, and the draft goes on."""
        before = self._problems.get(step, ""), len(self._warnings)
        self._problems[step] = ""
        with collect_notices() as warnings:
            try:
                yield
            except Exception as error:
                self._problems[step] = framed(f"Trouble {step}: ", described(error))
        self._warnings |= dict.fromkeys(warnings)
        if (self._problems[step], len(self._warnings)) != before:
            self._publish()

    def _advise(self, is_repeat: bool = False) -> None:
        with self._reporting("advising"):
            was_finished = self.draft and self.draft.is_finished
            self.draft = self._resolved()
            self.resolver.followed = self.draft.log if self.draft else None
            if was_finished and self.draft and not self.draft.is_finished:
                self._warnings.clear()
                self._prepared.clear()
            self._begin_work()
            self._publish()
        with self._reporting("saving"):
            self._save()
            # Once it is saved whole, the advice on its set learns from it, here as everywhere.
            context = self.draft.context if self.draft and not is_repeat else None
            if context and context.own_drafts != context_of(context.spec).own_drafts:
                self._advise(is_repeat=True)

    def _resolved(self) -> Draft | None:
        if not (self.follower and (logged := self.follower.log.current)):
            return None
        return at_the_table(self.resolver, logged, self.follower.path, self.saved, self._notes)

    def _save(self) -> None:
        if not (self.saved and self.follower):
            return
        self._notes.save()
        drafts, current = self.follower.log.drafts, self.follower.log.current
        for draft in drafts:
            if draft != current and draft not in self._last_saved:
                self.saved.save(self.resolver.draft(draft, self.resolver.code).log)
        self._last_saved = drafts
        if self.draft and (self.draft.log.pool or self.saved.path_of(self.draft.log)):
            turns, waiting = self.draft.log.turns, self.draft.waiting
            # A pack that waits is left out: if it was typed, it may yet be corrected.
            if waiting and not waiting.turn.is_reopened:
                turns = turns[:-1]
            elif waiting and waiting.turn.is_typed:
                turns = [*turns[:-1], Turn(*waiting.turn[:2], is_reopened=True)]
            path = self.saved.save(replace(self.draft.log, turns=turns))
            if self.view.saved_as != str(path):
                self._publish()

    def _begin_work(self) -> None:
        draft, limit = self.draft, self.limit
        rests_on = draft and (draft.context.spec, draft.context.own_drafts)
        subject = draft and (rests_on, draft.pack, draft.log.pool, draft.log.deck)
        if subject == self._work.subject:
            return
        work = self._work = _Work(subject)
        if draft is None:
            return
        if draft.is_finished:
            if limit.games:
                work.is_running = True
                self._playing.submit(self._run, work, self._simulate, draft)
            return
        if limit.think and draft.pack and draft.pack.can_look_ahead(draft.context):
            work.is_running = True
            self._thinking.submit(self._run, work, self._think, draft)
        if draft.context.spec.is_whole_set:
            self._prepare(draft)

    def _prepare(self, draft: Draft) -> None:
        """Warm the workers up. A failure here recurs in the work itself, which reports it."""
        _ = draft.context.evaluator
        is_late = self.limit.games and draft.next_place[0] == PACKS - 1
        for is_due, executor, worker, job in (
            (self.limit.think, self._thinking, self._background.thinker, prepare_to_think),
            (is_late, self._playing, self._background.player, prepare_to_play),
        ):
            if is_due and self._prepared.get(job) != draft.context.spec:
                self._prepared[job] = draft.context.spec
                executor.submit(worker.call, partial(job, draft.context))

    def _run(self, work: _Work, task: Callable[[_Work, Draft], None], draft: Draft) -> None:
        with collect_notices() as warnings:
            try:
                task(work, draft)
            except Exception as error:
                work.problem = (
                    "" if self._stop.is_set() else framed("Could not finish: ", described(error))
                )
        with self._changed:
            self._warnings |= dict.fromkeys(warnings)
        work.is_running = False
        self._show(work)

    def _think(self, work: _Work, draft: Draft) -> None:
        assert draft.pack
        for seconds in sorted({min(_FIRST_LOOK_SECONDS, self.limit.think), self.limit.think}):
            if work is self._work:
                job = partial(advise, draft.context, draft.pack, replace(self.limit, think=seconds))
                work.advice = self._background.thinker.call(job)
            if seconds < self.limit.think:
                self._show(work)

    def _simulate(self, work: _Work, draft: Draft) -> None:
        if work is self._work and draft_view(draft).deck:
            asked = Evaluation(draft.deck, played=draft.log.deck, event=draft.log.event)
            job = partial(evaluate, draft.context, asked, self.limit)
            work.report = self._background.player.call(job)

    def _show(self, work: _Work) -> None:
        with self._changed:
            if work is self._work and not self.is_closed:
                self._publish()
                with self._reporting("saving"):
                    self._save()

    def _publish(self) -> None:
        work, draft = self._work, self.draft
        view = draft_view(draft, work.advice, work.report) if draft else TableView()
        if draft and draft.waiting and view.take:
            names = {label_of(name): name for name in draft.waiting.pack}
            self._notes.advise(draft.waiting.turn, [names[label] for label in view.take])
        problems = [*self._problems.values(), work.problem]
        saved = self.saved.path_of(draft.log) if self.saved and draft else None
        self._without_game = replace(
            view,
            arena_ids=self._waiting_ids(),
            screen=self.follower.log.screen if self.follower else "unknown",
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
        self._show_game()

    def _show_game(self) -> None:
        """The draft's part of the view stays as it is."""
        with self._changed:
            view, news = self._without_game, self._games.news
            is_busy = news.game or view.state in ("picking", "waiting") or self._stop.is_set()
            view = replace(
                view,
                game=news.game,
                last_game=news.last_saved,
                last_review=self._after_game.of(news.ended) if news.ended and not is_busy else None,
                cards=view.cards | news.cards,
                notices=list(dict.fromkeys([*view.notices, *news.notices])),
            )
            if view != self.view or not self.version:
                self.view = view
                self._notify()

    def _waiting_ids(self) -> list[int]:
        """A name stands for any printing, and Arena sorts a pack by the printings in it."""
        waiting = self.draft.waiting if self.draft else None
        logged = self.follower.log.current if waiting and self.follower else None
        if not (waiting and logged and logged.turns):
            return []
        turn = logged.turns[-1]
        is_same = turn[:2] == waiting.turn[:2] and len(turn.pack) == len(waiting.pack)
        is_numbered = all(map(str.isdecimal, turn.pack))
        return [*map(int, turn.pack)] if is_same and is_numbered and not turn.taken else []

    def _notify(self) -> None:
        self.version += 1
        self._changed.notify_all()
        for listener in tuple(self.listeners):
            listener()

    def _about_the_log(self) -> Iterator[str]:
        if self.follower is None:
            return
        if self.follower.is_waiting:
            yield f"Waiting for {self.follower.path}, which does not exist yet."
        if self.follower.log.detailed_logs is False:
            yield f"Detailed logs are off, so Arena shows no packs. {HOW_TO_ENABLE}"
        if self.follower.looks_foreign and not self.draft:
            yield f"{self.follower.path.name} does not look like Arena's log."
        if (skipped := self.follower.log.skipped).count:
            lines, first = counted(skipped.count, "line"), skipped.reasons[0]
            yield f"Picks may be missing, since {lines} of Arena's log cannot be read ({first})."
