"""The routes for reviews and the history."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.concurrency import run_in_threadpool

from draftbot.core.errors import DraftbotError
from draftbot.study.guide.set_guide import Guide
from draftbot.study.history import History
from draftbot.study.practice import as_logged
from draftbot.study.review import Review
from draftbot.web import schemas
from draftbot.web.report import POLICY, rendered
from draftbot.web.requests import notices
from draftbot.web.reviewing import Reviewer
from draftbot.web.routes.practice import practice_seat
from draftbot.web.state import ServerState

Part = Annotated[bool, Query(description="Only the content, for a view of this server's page.")]
Quick = Annotated[bool, Query(description="At once, without looking ahead or playing the deck.")]
SetFilter = Annotated[str | None, Query(alias="set", max_length=40)]


async def page_of(report: Review | Guide | History, is_part: bool = False) -> HTMLResponse:
    text = await run_in_threadpool(
        rendered, replace(report, notices=notices(report.notices)), is_part
    )
    return HTMLResponse(text.encode(errors="replace"), headers={"content-security-policy": POLICY})


def review_routes(server_state: ServerState) -> APIRouter:
    routes, reviewer = APIRouter(prefix="/api", tags=["Reviews"]), Reviewer(server_state)

    @routes.get("/reviews/{draft_id}")
    async def review(draft_id: str, quick: Quick = False) -> Review:
        """Of a saved draft, by its `id` in the history. The first call takes some seconds."""
        found = await reviewer.review(await reviewer.saved_seat(draft_id), draft_id, quick)
        return replace(found, notices=notices(found.notices))

    @routes.get("/reviews/{draft_id}/page", response_class=HTMLResponse)
    async def review_page(draft_id: str, quick: Quick = False, part: Part = False) -> HTMLResponse:
        """The same as one page."""
        return await page_of(
            await reviewer.review(await reviewer.saved_seat(draft_id), draft_id, quick), part
        )

    @routes.get("/live/review", response_class=HTMLResponse)
    async def review_live() -> HTMLResponse:
        """The review of the draft that Arena's log shows, as one page."""
        if (seat := server_state.live.seat) is None:
            raise DraftbotError("Arena's log shows no draft to review.")
        return await page_of(await reviewer.review(seat))

    @routes.get("/practice/review", response_class=HTMLResponse)
    async def review_practice(state: Annotated[schemas.PracticeState, Query()]) -> HTMLResponse:
        """The review of a practice draft, as one page."""
        seat = await run_in_threadpool(practice_seat, server_state, state)
        return await page_of(
            await reviewer.review(replace(seat, draft=replace(as_logged(seat), time=None)))
        )

    @routes.get("/history", response_model=dict[str, Any])
    async def history(code: SetFilter = None) -> JSONResponse:
        """The saved drafts, as `draftbot history --json` prints them."""
        found = await reviewer.history(code)
        record = replace(found, notices=notices(found.notices)).record()
        return JSONResponse(record)

    @routes.get("/history/page", response_class=HTMLResponse)
    async def history_page(code: SetFilter = None, part: Part = False) -> HTMLResponse:
        """The same as one page."""
        return await page_of(await reviewer.history(code), part)

    @routes.get("/progress/{name}")
    def progress(name: str) -> schemas.Progress:
        """Of the review of the saved draft with this id, or of `history`. All zero unless it runs."""
        return reviewer.progress.get(name, schemas.Progress())

    return routes
