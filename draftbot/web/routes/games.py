"""The routes for the saved games."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from draftbot.advisor.views import CardView, card_views
from draftbot.study.game_review.review import GameReview, begun_review, quick_review
from draftbot.study.games import Games, games, open_game
from draftbot.web import schemas
from draftbot.web.replay_file import packed_games
from draftbot.web.report import games_to_html, to_html, viewer_policy
from draftbot.web.requests import answer
from draftbot.web.routes.reviews import Part, page_of
from draftbot.web.state import ServerState

AllFormats = Annotated[bool, Query(description="With any Constructed games that were saved.")]
DraftId = Annotated[str | None, Query(max_length=200, description="The id of a saved draft.")]
Quick = Annotated[bool, Query(description="At once, without simulating the opening hand.")]


@dataclass(frozen=True)
class _Faces:
    faces: dict[str, CardView]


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
        """The same as one page, which also holds each game's replay."""
        found = await run_in_threadpool(games, resolver, (), all_formats, draft)
        if part:
            return await page_of(found, part)
        replays = await run_in_threadpool(packed_games, resolver, found)
        return _file(await run_in_threadpool(games_to_html, found, replays))

    async def reviewed(game_id: str, quick: bool) -> GameReview:
        opened = await run_in_threadpool(open_game, resolver, game_id)
        if quick:
            return await run_in_threadpool(quick_review, resolver, opened)
        found, left = await run_in_threadpool(begun_review, resolver, opened)
        player = server_state.background.player
        return found.with_hands(await server_state.slowly(player, left.judge)) if left else found

    @routes.get("/{game_id}", response_model=schemas.model_of(GameReview, _Faces))
    async def one(game_id: str, quick: Quick = False) -> Response:
        """Its replay and its review, by its `id` in the list. The first call takes some seconds."""
        found = await reviewed(game_id, quick)
        return await run_in_threadpool(answer, found, _Faces(card_views(found.replay.cards)))

    @routes.get("/{game_id}/page", response_class=HTMLResponse)
    async def one_page(game_id: str, quick: Quick = False) -> HTMLResponse:
        """The same as one page."""
        return _file(await run_in_threadpool(to_html, await reviewed(game_id, quick)))

    return routes


def _file(text: str) -> HTMLResponse:
    return HTMLResponse(
        text.encode(errors="replace"), headers={"content-security-policy": viewer_policy()}
    )
