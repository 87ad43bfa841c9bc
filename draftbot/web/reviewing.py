"""Making reviews for requests: one at a time, in the background processes, and telling how far it is."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool

from draftbot.advisor.jobs import Effort
from draftbot.advisor.seats import Seat
from draftbot.arena.background import Worker, WorkerStoppedError
from draftbot.study.history import History, history_of
from draftbot.study.history_files import Progress, Summarizer
from draftbot.study.review import Review, first_pass
from draftbot.study.reviews import USUAL_EFFORT, kept_review, review_path, seat_in
from draftbot.study.saved_drafts import saved_draft
from draftbot.web import schemas
from draftbot.web.guard import RefusalError
from draftbot.web.requests import in_turn
from draftbot.web.state import ServerState

Result = TypeVar("Result")

HISTORY = "history"


class Reviewer:
    def __init__(self, server_state: ServerState) -> None:
        self._state = server_state
        self._reviews, self._histories = asyncio.Lock(), asyncio.Lock()
        self.progress: dict[str, schemas.Progress] = {}
        """Of the jobs that are running, by a saved draft's id or `history`."""

    def _summarizer(self) -> Summarizer:
        """A new one each time, so that it sees a set that has just been fetched."""
        spec = self._state.base_spec
        return Summarizer(spec.model, spec.card_files, self._state.live.resolver.find_database)

    async def saved_seat(self, draft_id: str) -> Seat:
        return await run_in_threadpool(
            lambda: seat_in(str(saved_draft(draft_id)), self._summarizer().resolver)
        )

    async def review(self, seat: Seat, name: str = "", is_quick: bool = False) -> Review:
        """With `is_quick`, the kept review if there is one, and else one without its slow parts."""
        live, background = self._state.live.effort, self._state.background
        effort = Effort(min(live.think, USUAL_EFFORT.think), live.games, live.seed)
        if review_path(seat, effort).exists():
            return await run_in_threadpool(kept_review, seat, effort)
        if is_quick:
            return (await run_in_threadpool(first_pass, seat)).review
        runners = partial(_run, background.thinker, seat), partial(_run, background.player, seat)
        return await self._in_turn(
            self._reviews, name, lambda progress: kept_review(seat, effort, progress, runners)
        )

    async def history(self, code: str | None) -> History:
        return await self._in_turn(
            self._histories, HISTORY, partial(history_of, [], code, self._summarizer())
        )

    async def _in_turn(
        self, queue: asyncio.Lock, name: str, job: Callable[[Progress], Result]
    ) -> Result:
        def note(done: int, total: int, step: str) -> None:
            self.progress[name] = schemas.Progress(done=done, total=total, step=step)

        async with in_turn(queue):
            try:
                return await run_in_threadpool(job, note)
            finally:
                self.progress.pop(name, None)


def _run(worker: Worker, seat: Seat, job: Callable[..., Result], *arguments: Any) -> Result:
    """A process that dies says nothing about the draft, so that must not end up in a kept review."""
    try:
        return worker.run(job, seat.spec, *arguments)
    except WorkerStoppedError as error:
        raise RefusalError(503, str(error)) from error
