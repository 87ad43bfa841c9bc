"""The routes for the saved games."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from draftbot.study.games import Games, GameSummary, games, open_game
from draftbot.web import schemas
from draftbot.web.requests import answer
from draftbot.web.routes.reviews import Part, page_of
from draftbot.web.state import ServerState

AllFormats = Annotated[bool, Query(description="With any Constructed games that were saved.")]
DraftId = Annotated[str | None, Query(max_length=200, description="The id of a saved draft.")]


def game_routes(server_state: ServerState) -> APIRouter:
    routes, resolver = APIRouter(prefix="/api/games", tags=["Games"]), server_state.resolver

    @routes.get("", response_model=schemas.model_of(Games))
    def listed(all_formats: AllFormats = False, draft: DraftId = None) -> Response:
        """The saved games, oldest first."""
        return answer(games(resolver, (), all_formats, draft))

    @routes.get("/page", response_class=HTMLResponse)
    async def page(
        all_formats: AllFormats = False, draft: DraftId = None, part: Part = False
    ) -> HTMLResponse:
        """The same as one page."""
        return await page_of(await run_in_threadpool(games, resolver, (), all_formats, draft), part)

    @routes.get("/{game_id}", response_model=schemas.model_of(GameSummary))
    def one(game_id: str) -> Response:
        """By its `id` in the list."""
        return answer(open_game(resolver, game_id).summary)

    return routes
