"""The routes for a set's guide."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from draftbot.study.guide.set_guide import Guide, guide_of
from draftbot.web.requests import notices
from draftbot.web.routes.reviews import Part, page_of
from draftbot.web.state import ServerState

Source = Literal["results", "forecast"] | None


def guide_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api/guide/{code}", tags=["The guide"])

    @routes.get("")
    def guide(
        code: str, source: Source = None, colors: str = "", rarity: str = "", type: str = ""
    ) -> Guide:
        """As `draftbot guide --json` prints it. The last three narrow the tiers and tricks."""
        return _guide(server_state, code, source).only(colors, rarity, type)

    @routes.get("/card")
    def card(
        code: str, name: Annotated[str, Query(max_length=200)], source: Source = None
    ) -> dict[str, Any]:
        """One card's text, grade and figures. Part of its name will do."""
        return _guide(server_state, code, source).card(name)

    @routes.get("/page", response_class=HTMLResponse)
    async def guide_page(code: str, source: Source = None, part: Part = False) -> HTMLResponse:
        """The guide as one page."""
        return await page_of(await run_in_threadpool(_guide, server_state, code, source), part)

    return routes


def _guide(server_state: ServerState, code: str, source: Source) -> Guide:
    advisor = server_state.advisor(code)
    found = guide_of(advisor.catalog, source, lambda: advisor)
    return replace(
        server_state.texts.added_to(found, advisor.catalog), notices=notices(found.notices)
    )
