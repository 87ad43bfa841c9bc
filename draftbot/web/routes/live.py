"""The routes for the draft that Arena's log shows."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Response

from draftbot.advisor.views import TableView
from draftbot.arena.live import LiveDraft
from draftbot.web import schemas
from draftbot.web.requests import answer
from draftbot.web.state import ServerState

LONGEST_WAIT = 25


async def version_after(live: LiveDraft, after: int | None) -> int:
    """Waits a while, if that is still the latest."""
    changed, loop = asyncio.Event(), asyncio.get_running_loop()

    def wake() -> None:
        loop.call_soon_threadsafe(changed.set)

    live.listeners.add(wake)
    try:
        if live.version == after and not live.is_closed:
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), LONGEST_WAIT)
    finally:
        live.listeners.remove(wake)
    return live.version


def live_routes(server_state: ServerState) -> APIRouter:
    routes, live = APIRouter(prefix="/api/live", tags=["The live draft"]), server_state.live

    def shown() -> TableView:
        live.note_arena_names()
        return live.view

    @routes.get("", response_model=schemas.model_of(TableView))
    async def latest(after: int | None = None) -> Response:
        """What Arena's log shows. Pass the last answer's `X-Version` as `after` to wait, for up to
        25 seconds, until it changes.
        """
        version = await version_after(live, after)
        response = answer(shown())
        response.headers["x-version"] = str(version)
        return response

    @routes.post("/pack", response_model=schemas.model_of(TableView))
    def type_pack(request: schemas.TypedPack) -> Response:
        """Give a pack that the log left out."""
        live.type_pack(request.cards)
        return answer(shown())

    return routes
