"""Making reviews for requests: one at a time, in the background processes, and telling how far it is."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

from draftbot.advisor.draft import Draft
from draftbot.arena.background import WorkerStoppedError
from draftbot.core.progress import Steps
from draftbot.study.history import History, history
from draftbot.study.review import Review, has_kept_games, review
from draftbot.study.saved_drafts import draft_to_review, saved_draft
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

    async def saved(self, draft_id: str) -> Draft:
        return await run_in_threadpool(
            lambda: draft_to_review(self._state.resolver, str(saved_draft(draft_id)))
        )

    async def review(self, draft: Draft, name: str = "", is_quick: bool = False) -> Review:
        """With `is_quick`, it has the deck's games only if they have been played before."""
        limit = replace(self._state.live.limit, think=0)
        if (is_kept := has_kept_games(draft, limit)) or is_quick:
            return await run_in_threadpool(
                review, draft, replace(limit, games=limit.games * is_kept)
            )
        return await self._in_turn(
            self._reviews, name, partial(review, draft, limit, run=self._play)
        )

    async def history(self, code: str | None) -> History:
        job = partial(history, self._state.resolver, [], code)
        return await self._in_turn(self._histories, HISTORY, job)

    def _play(self, job: Callable[[], Result]) -> Result:
        """A process that dies says nothing about the draft, so that is no notice in its review."""
        try:
            return self._state.background.player.call(job)
        except WorkerStoppedError as error:
            raise RefusalError(503, str(error)) from error

    async def _in_turn(
        self, queue: asyncio.Lock, name: str, job: Callable[[Steps], Result]
    ) -> Result:
        def note(done: int, total: int, step: str) -> None:
            self.progress[name] = schemas.Progress(done=done, total=total, step=step)

        async with in_turn(queue):
            try:
                return await run_in_threadpool(job, note)
            finally:
                self.progress.pop(name, None)
