"""The routes for the advice that is drawn on Arena's window."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict
from starlette.concurrency import run_in_threadpool

from draftbot.core.errors import DraftbotError
from draftbot.overlay.badges import Overlay, overlay_of
from draftbot.overlay.content import Content, live_content
from draftbot.overlay.grid import Size
from draftbot.overlay.launching import OverlayStatus
from draftbot.overlay.settings import stored_settings
from draftbot.web import schemas
from draftbot.web.requests import answer
from draftbot.web.routes.live import version_after
from draftbot.web.state import ServerState


class Switch(BaseModel):
    model_config = ConfigDict(extra="forbid")
    is_on: bool


def overlay_routes(server_state: ServerState) -> APIRouter:
    routes, live = APIRouter(prefix="/api/overlay", tags=["The overlay"]), server_state.live

    @routes.get("", response_model=schemas.model_of(Overlay))
    def badges(size: str, language: str | None = None, view: str | None = None) -> Response:
        """The live draft's badges, for a window of Arena's whose `size` is such as 1920x1080."""
        settings = stored_settings().choosing(language, view)
        return answer(overlay_of(live_content(live), Size.checked(size), settings))

    @routes.get("/content", response_model=schemas.model_of(Content))
    async def content(after: int | None = None) -> Response:
        """All of that but the places. `after` waits for a change, as for `/api/live`."""
        version = await version_after(live, after)
        response = answer(await run_in_threadpool(live_content, live))
        response.headers["x-version"] = str(version)
        return response

    @routes.post("/switch")
    def switch(request: Switch) -> OverlayStatus:
        """Start or stop the app's overlay. The choice is remembered."""
        if not server_state.overlay:
            raise DraftbotError("only the app starts an overlay, and this is a plain server.")
        server_state.overlay.switch(request.is_on)
        return server_state.overlay.status

    return routes
