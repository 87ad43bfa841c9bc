"""What every request must pass before it reaches a route."""

import hashlib
import ipaddress
import json
import secrets
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from draftbot.core.errors import DraftbotError
from draftbot.core.files.text import decode, parse_json
from draftbot.core.messages import Action

LARGEST_BODY = 256 << 10
SHORTEST_TOKEN = 12
_COOKIE = "draftbot"
_LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
# Draftmancer asks this without its token. It tells only which sets are on hand.
_OPEN_PATH = "/version"


class RefusalError(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def refusal(status: int, reason: str) -> Response:
    """In ASCII, since a reason may quote half a character that UTF-8 cannot hold."""
    body = json.dumps({"success": False, "error": reason})
    return Response(body, status, media_type="application/json")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


@dataclass(frozen=True)
class Access:
    names: frozenset[str] = _LOOPBACK_NAMES
    """What a `Host` header may say, besides the address that the request came to."""
    token: str = ""

    @classmethod
    def checked(cls, host: str, token: str | None, other_names: Iterable[str] = ()) -> "Access":
        """Raises DraftbotError if others could reach the server without a good token."""
        names = {*_LOOPBACK_NAMES, *other_names}
        if not _is_loopback(host):
            names |= {host, socket.gethostname(), f"{socket.gethostname()}.local"}
        if names != _LOOPBACK_NAMES and not token:
            raise DraftbotError(
                "others could reach the server there, so it needs a token, such as "
                f"{secrets.token_urlsafe(12)} in DRAFTBOT_TOKEN.",
                Action.GIVE("token"),
            )
        if token and len(token) < SHORTEST_TOKEN:
            raise DraftbotError(
                f"the token is too short. Give {SHORTEST_TOKEN} characters or more."
            )
        return cls(frozenset(name.lower() for name in names if name), token or "")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class Guard:
    def __init__(self, app: ASGIApp, access: Access, picture_hosts: str) -> None:
        self._app, self._access, self._key = app, access, _digest(access.token)
        self._headers = {
            "content-security-policy": f"default-src 'self'; img-src 'self' {picture_hosts}; "
            "frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
            "x-content-type-options": "nosniff",
            "referrer-policy": "no-referrer",
            "cache-control": "no-cache",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Draftmancer joins its address and path with a slash too many.
        scope["path"] = "/" + scope["path"].lstrip("/")
        request, added = Request(scope, receive), self._headers

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in added.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._check_sender(request)
            if self._check_token(request):
                cookie = f"{_COOKIE}={self._key}; Path=/; HttpOnly; SameSite=Strict"
                added = added | {"set-cookie": cookie}
            bodies = [await _json_body(request)]
        except RefusalError as error:
            await refusal(error.status, str(error))(scope, receive, send_with_headers)
            return
        except ClientDisconnect:
            return

        async def replay() -> Message:
            return {"type": "http.request", "body": bodies.pop()} if bodies else await receive()

        # Other sites are refused above, so a client such as curl need not name the type.
        MutableHeaders(scope=scope)["content-type"] = "application/json"
        await self._app(scope, replay, send_with_headers)

    def _check_sender(self, request: Request) -> None:
        """Another site's page must not use this server, directly or by rebinding its own name."""
        host, name = request.headers.get("host", "").lower(), None
        with suppress(ValueError):
            name = None if "@" in host else urlsplit(f"//{host}").hostname
        if name not in self._access.names and name != request.scope["server"][0]:
            raise RefusalError(403, f'Host "{host[:80]}" is not a name that this server allows.')
        origin = request.headers.get("origin", f"http://{host}").lower()
        if origin not in (f"http://{host}", f"https://{host}"):
            raise RefusalError(403, f'Origin "{origin[:80]}" is foreign.')
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign and request.scope["path"] != "/":
            raise RefusalError(403, "another site may link to the page, and to nothing else here.")

    def _check_token(self, request: Request) -> bool:
        """Returns whether it came in the page's address, and should become a cookie."""
        if not self._access.token or request.scope["path"] == _OPEN_PATH:
            return False
        query = request.query_params
        given = [query.get("token", ""), query.get("auth_token", "")]
        given.append(request.headers.get("authorization", "").partition(" ")[2])
        keys = [*map(_digest, given), request.cookies.get(_COOKIE, "")]
        matches = [secrets.compare_digest(key.encode(), self._key.encode()) for key in keys]
        if not any(matches):
            raise RefusalError(
                401, "the token is missing or wrong. Send ?token=... or Authorization: Bearer ..."
            )
        return matches[0]


async def _json_body(request: Request) -> bytes:
    too_large = RefusalError(413, f"the body is over {LARGEST_BODY >> 10} KB.")
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > LARGEST_BODY:
            raise too_large
    if not body:
        return body
    try:
        text = decode(body)
        parse_json(text)
    except ValueError as error:
        raise RefusalError(400, f"the body: {error}.") from error
    return text.encode(errors="replace")
