"""The routes for a set's guide."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from draftbot.study.guide.search import Found, search
from draftbot.study.guide.set_guide import CardFacts, Guide, guide
from draftbot.web.requests import answer
from draftbot.web.routes.reviews import Part, page_of
from draftbot.web.schemas import model_of
from draftbot.web.state import ServerState

Source = Literal["results", "forecast"] | None


def guide_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api/guide/{code}", tags=["The guide"])
    resolver = server_state.resolver

    @routes.get("", response_model=model_of(Guide))
    def whole(
        code: str, source: Source = None, colors: str = "", rarity: str = "", type: str = ""
    ) -> Response:
        """As `draftbot guide --json` prints it. The last three narrow the tiers and tricks."""
        return answer(guide(resolver, code, source).only(colors, rarity, type))

    @routes.get("/card", response_model=model_of(CardFacts))
    def card(
        code: str, name: Annotated[str, Query(max_length=200)], source: Source = None
    ) -> Response:
        """One card's text, grade and figures. Part of its name will do."""
        return answer(guide(resolver, code, source).card(name))

    @routes.get("/search", response_model=model_of(Found))
    def cards(code: str, text: Annotated[str, Query(max_length=200)]) -> Response:
        """The names of the cards that fit: by name, else by text, else despite a typo."""
        return answer(search(resolver, code, text))

    @routes.get("/page", response_class=HTMLResponse)
    async def guide_page(code: str, source: Source = None, part: Part = False) -> HTMLResponse:
        """The guide as one page."""
        return await page_of(await run_in_threadpool(guide, resolver, code, source), part)

    return routes
