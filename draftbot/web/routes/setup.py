"""The routes for the first screen, for fetching sets, and for stopping `draftbot app`."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from draftbot.arena import updates
from draftbot.arena.checks import Check, checks_of
from draftbot.arena.jobs import JobStatus
from draftbot.arena.updates import Offer
from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import home, set_code
from draftbot.overlay.launching import OverlayStatus
from draftbot.web.requests import answer
from draftbot.web.state import ServerState

_LONGEST_ID = 64


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class SetRequest(_Strict):
    set: str


class FetchRequest(SetRequest):
    cards_only: bool = Field(False, description="Leave out 17Lands' dumps.")


class Settings(_Strict):
    check_for_new_data: bool = Field(description="Ask 17Lands whenever the page shows a set.")


class Window(_Strict):
    window: str = Field(max_length=_LONGEST_ID)


class Setup(BaseModel):
    overlay: OverlayStatus | None = Field(description="Null unless this is the app.")
    checks: list[Check]
    engine: JobStatus = Field(description="Its compile, which the app starts.")
    is_app: bool
    folder: str = Field(description="Where drafts and sets are stored.")


def setup_routes(server_state: ServerState) -> APIRouter:
    routes = APIRouter(prefix="/api", tags=["Setup"])

    @routes.get("/setup")
    def setup(window: Annotated[str, Query(max_length=_LONGEST_ID)] = "") -> Setup:
        """What live advice needs, and how to mend what is missing. `window` names an open page."""
        if server_state.app and window:
            server_state.app.heard_from(window)
        server_state.live.refresh()
        return Setup(
            overlay=server_state.overlay.status if server_state.overlay else None,
            checks=checks_of(server_state.live),
            engine=server_state.engine.status,
            is_app=server_state.app is not None,
            folder=str(home()),
        )

    @routes.get("/fetch", response_model=Offer)
    def offer(code: Annotated[str, Query(alias="set")]) -> Response:
        """Whether a set can be fetched or refreshed, and how that is going."""
        code = set_code(code)
        return answer(server_state.updates.offer(code, server_state.resolver.is_on_hand(code)))

    @routes.post("/fetch", response_model=Offer)
    def fetch(request: FetchRequest) -> Response:
        """Start fetching a set. The advice takes up each part as it arrives."""
        server_state.updates.fetch(set_code(request.set), request.cards_only)
        return offer(request.set)

    @routes.post("/fetch/check", response_model=Offer)
    def check(request: SetRequest) -> Response:
        """Start asking 17Lands whether a set's dumps have appeared or changed."""
        server_state.updates.check(set_code(request.set))
        return offer(request.set)

    @routes.post("/settings")
    def store(settings: Settings) -> Settings:
        """Kept between runs."""
        updates.set_checks_automatically(settings.check_for_new_data)
        return settings

    @routes.post("/app/closed")
    def closed(request: Window) -> dict[str, bool]:
        """A page's goodbye."""
        if server_state.app:
            server_state.app.closed(request.window)
        return {"success": True}

    @routes.post("/app/quit")
    def quit_app() -> dict[str, bool]:
        """Stop `draftbot app`."""
        if not server_state.app:
            raise DraftbotError("only the terminal that started this server can stop it.")
        server_state.app.quit()
        return {"success": True}

    return routes
