"""What belongs to the request being answered: its warnings, its wording, and its sender's patience."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from starlette.types import ASGIApp, Receive, Scope, Send

from draftbot.core.notices import collect_notices
from draftbot.web.guard import RefusalError

_PAGE_HEADER = b"x-draftbot-page"
_CLIENT_GONE = 499
# A terminal's words, and what the page and the API have in their place.
_WORDING = (
    (r"(?:, or give|;) --cards\b[^.]*| or --cards\b", "", ""),
    (r"; for a chaos draft, that is \w+", "", ""),
    (r"\bGive --set\b", "Use the Set menu", 'Give "set"'),
    (r"\bgive --set\b", "use the Set menu", 'give "set"'),
    (r"--set\b", "the Set menu", '"set"'),
    (r"`draftbot pick`", "The Pick view", "/api/pick"),
)


@dataclass(frozen=True)
class _Request:
    notices: list[str]
    is_from_page: bool
    receive: Receive


_current: ContextVar[_Request] = ContextVar("request")


class RequestContext:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_from_page = any(name == _PAGE_HEADER for name, _ in scope["headers"])
        with collect_notices() as warnings:
            token = _current.set(_Request(warnings, is_from_page, receive))
            try:
                await self._app(scope, receive, send)
            finally:
                _current.reset(token)


def reworded(message: str) -> str:
    """In the words of the place where it is shown, which has none of the terminal's options."""
    for pattern, on_page, in_api in _WORDING:
        message = re.sub(pattern, on_page if _current.get().is_from_page else in_api, message)
    return message


def notices(others: Iterable[str] = ()) -> list[str]:
    """These, and the warnings logged so far for this request, in a background process too."""
    return list(dict.fromkeys(map(reworded, [*others, *_current.get().notices])))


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
