"""The routes for reviews and the history."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from draftbot.cards.arena_names import note_arena_names
from draftbot.core.errors import DraftbotError
from draftbot.study.history import History
from draftbot.study.practice import as_logged
from draftbot.study.review import Review
from draftbot.web import schemas
from draftbot.web.report import POLICY, Reportable, to_html, to_part
from draftbot.web.requests import answer, with_notices, wording
from draftbot.web.reviewing import Reviewer
from draftbot.web.routes.practice import practice_draft
from draftbot.web.state import ServerState
from draftbot.web.wording import in_the_api, on_the_page

Part = Annotated[bool, Query(description="Only the content, for a view of this server's page.")]
Quick = Annotated[bool, Query(description="At once, without playing the deck.")]
SetFilter = Annotated[str | None, Query(alias="set", max_length=40)]


async def page_of(report: Reportable, is_part: bool = False) -> HTMLResponse:
    words = on_the_page() if wording() is in_the_api else wording()
    report = replace(report, notices=with_notices(report.notices))
    text = await run_in_threadpool(lambda: to_part(report, words) if is_part else to_html(report))
    return HTMLResponse(text.encode(errors="replace"), headers={"content-security-policy": POLICY})


def review_routes(server_state: ServerState) -> APIRouter:
    routes, reviewer = APIRouter(prefix="/api", tags=["Reviews"]), Reviewer(server_state)

    @routes.get("/reviews/{draft_id}", response_model=schemas.model_of(Review))
    async def review(draft_id: str, quick: Quick = False) -> Response:
        """Of a saved draft, by its `id` in the history. The first call takes some seconds."""
        return answer(await reviewer.review(await reviewer.saved(draft_id), draft_id, quick))

    @routes.get("/reviews/{draft_id}/page", response_class=HTMLResponse)
    async def review_page(draft_id: str, quick: Quick = False, part: Part = False) -> HTMLResponse:
        """The same as one page."""
        return await page_of(
            await reviewer.review(await reviewer.saved(draft_id), draft_id, quick), part
        )

    @routes.get("/live/review", response_class=HTMLResponse)
    async def review_live() -> HTMLResponse:
        """The review of the draft that Arena's log shows, as one page."""
        if (draft := server_state.live.draft) is None:
            raise DraftbotError("Arena's log shows no draft to review.")
        note_arena_names(draft.context.catalog)
        return await page_of(await reviewer.review(draft))

    @routes.get("/practice/review", response_class=HTMLResponse)
    async def review_practice(state: Annotated[schemas.PracticeState, Query()]) -> HTMLResponse:
        """The review of a practice draft, as one page."""
        draft = await run_in_threadpool(practice_draft, server_state, state)
        return await page_of(
            await reviewer.review(replace(draft, log=replace(as_logged(draft), time=None)))
        )

    @routes.get("/history", response_model=schemas.model_of(History))
    async def history(code: SetFilter = None) -> Response:
        """The saved drafts, as `draftbot history --json` prints them."""
        return answer(await reviewer.history(code))

    @routes.get("/history/page", response_class=HTMLResponse)
    async def history_page(code: SetFilter = None, part: Part = False) -> HTMLResponse:
        """The same as one page."""
        return await page_of(await reviewer.history(code), part)

    @routes.get("/progress/{name}")
    def progress(name: str) -> schemas.Progress:
        """Of the review of the saved draft with this id, or of `history`. All zero unless it runs."""
        return reviewer.progress.get(name, schemas.Progress())

    return routes
