"""What belongs to the request being answered: its warnings, its wording, and its sender's patience."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from draftbot.cards.arena_names import json_as_in_arena, own_arena_names
from draftbot.core.messages import Wording
from draftbot.core.notices import collect_notices
from draftbot.core.records import to_json
from draftbot.web.guard import RefusalError
from draftbot.web.wording import in_the_api, on_the_page

_PAGE_HEADER = b"x-draftbot-page"
"""The page sends it, with the controls that its present view has."""
_CLIENT_GONE = 499


@dataclass(frozen=True)
class _Request:
    notices: list[str]
    wording: Wording
    receive: Receive


_current: ContextVar[_Request] = ContextVar("request")


class RequestContext:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        controls = dict(scope["headers"]).get(_PAGE_HEADER)
        words = in_the_api if controls is None else on_the_page(controls.decode("latin-1").split())
        with collect_notices() as warnings, own_arena_names():
            token = _current.set(_Request(warnings, words, receive))
            try:
                await self._app(scope, receive, send)
            finally:
                _current.reset(token)


def wording() -> Wording:
    return _current.get().wording


def with_notices(notices: Iterable[str]) -> list[str]:
    """After the warnings logged so far for this request, in a background process too."""
    return list(dict.fromkeys([*_current.get().notices, *notices]))


def answer(*results: object) -> JSONResponse:
    """The keys of these results together, in the words of whoever asked."""
    record = {key: value for part in results for key, value in to_json(part, wording()).items()}
    if warnings := to_json(_current.get().notices, wording()):
        record["notices"] = list(dict.fromkeys([*warnings, *record.get("notices", ())]))
    return JSONResponse(json_as_in_arena(record, is_for_a_player=wording() is not in_the_api))


@asynccontextmanager
async def in_turn(queue: asyncio.Lock) -> AsyncIterator[None]:
    """Hold the lock. A request that its sender cancels meanwhile gives up its place."""
    acquiring, leaving = (
        asyncio.ensure_future(queue.acquire()),
        asyncio.ensure_future(_sender_gone()),
    )
    try:
        await asyncio.wait([acquiring, leaving], return_when=asyncio.FIRST_COMPLETED)
        if leaving.done():
            raise RefusalError(_CLIENT_GONE, "the request was cancelled.")
        yield
    finally:
        leaving.cancel()
        if not acquiring.cancel():
            queue.release()


async def _sender_gone() -> None:
    while (await _current.get().receive())["type"] != "http.disconnect":
        pass
