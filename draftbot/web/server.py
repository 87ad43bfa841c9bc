"""The application, and running it."""

import asyncio
import gc
import socket
import webbrowser
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from draftbot.arena.background import WorkerStoppedError
from draftbot.arena.engine import prepare_engine
from draftbot.cards.arena_names import as_in_arena
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import worded
from draftbot.overlay.launching import OverlayProcess
from draftbot.version import __version__
from draftbot.web.draftmancer import draftmancer_routes
from draftbot.web.guard import Access, Guard, RefusalError, refusal
from draftbot.web.lifetime import AppLifetime
from draftbot.web.requests import RequestContext, wording
from draftbot.web.routes import ROUTERS
from draftbot.web.schemas import Refusal
from draftbot.web.sockets import address_of
from draftbot.web.state import ServerState

STATIC = Path(__file__).parent / "static"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_COMPLAINTS_SHOWN = 3
_SECONDS_BETWEEN_TICKS = 0.2


def application(server_state: ServerState, access: Access) -> ASGIApp:
    server_state.is_local = not access.token
    app = FastAPI(
        title="draftbot",
        version=__version__,
        summary="Draft advice. Rates run from 0 to 1, and intervals are 95%.",
        # FastAPI's own documentation pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Refusal, "description": "Refused; its error says why."}},
    )
    for routes in (*ROUTERS, draftmancer_routes):
        app.include_router(routes(server_state))
    for kind in (DraftbotError, RefusalError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    files = {path.name: path for path in STATIC.iterdir() if path.suffix in _TYPES}

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return static("index.html")

    @app.get("/static/{name}", include_in_schema=False)
    def static(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name].read_bytes(), media_type=_TYPES[files[name].suffix])

    return Guard(RequestContext(app), access, server_state.picture_hosts)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        complaints = (
            f"{'.'.join(map(str, complaint['loc'][1:] or complaint['loc']))[:80]}: "
            + complaint["msg"].removeprefix("Value error, ")
            for complaint in error.errors()[:_COMPLAINTS_SHOWN]
        )
        return refusal(422, "; ".join(complaints) + ".")
    if isinstance(error, HTTPException):
        asked = f"{request.method} {request.scope['path'][:80]}"
        return refusal(error.status_code, f"{asked}: {error.detail}. See /openapi.json.")
    if isinstance(error, RefusalError):
        return refusal(error.status, str(error))
    assert isinstance(error, DraftbotError)
    status = 503 if isinstance(error, WorkerStoppedError) else 422
    return refusal(status, as_in_arena(worded(error.message, wording())))


class Server(uvicorn.Server):
    def __init__(self, server_state: ServerState, access: Access) -> None:
        config = uvicorn.Config(
            application(server_state, access),
            log_level="warning",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._server_state = server_state

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._server_state.updates.start()

    async def on_tick(self, counter: int) -> bool:
        # Uvicorn's ten ticks a second would be a fifth of what an idle app costs.
        await asyncio.sleep(_SECONDS_BETWEEN_TICKS)
        app = self._server_state.app
        return await super().on_tick(counter) or bool(app and app.should_stop)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests that wait for news or for a simulation would hold it up."""
        self._server_state.updates.close()
        self._server_state.live.close()
        if self._server_state.overlay:
            self._server_state.overlay.close()
        self._server_state.background.close()
        await super().shutdown(sockets)


def run(
    listener: socket.socket, server_state: ServerState, access: Access, open_page: bool
) -> None:
    server = Server(server_state, access)
    server_state.live.start()
    # A full collection over all that has been imported would stall a pick.
    gc.freeze()
    if open_page:
        query = f"?{urlencode({'token': access.token})}" if access.token else ""
        webbrowser.open(address_of(listener) + query)
    server.run([listener])


def run_app(listener: socket.socket, server_state: ServerState, exit_with_window: bool) -> None:
    """For `draftbot app`: the page may stop it, and the engine compiles ahead of need."""
    server_state.app = AppLifetime(exit_with_window)
    server = Server(server_state, Access())
    server_state.live.start()
    gc.freeze()
    server_state.engine.start(partial(prepare_engine, server_state.background.player))
    server_state.overlay = OverlayProcess(listener.getsockname()[1])
    server_state.overlay.start()
    server.run([listener])
