"""The one HTTP client: it names itself, keeps to rate limits, and retries."""

import logging
import os
import time
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

import requests
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from draftbot.core.errors import NetworkError
from draftbot.version import __version__

log = logging.getLogger(__name__)

_TIMEOUTS = (10, 60)
_ATTEMPTS = 5
_USUAL_PAUSE = 0.1
_PAUSE_WHEN_LIMITED = 30
_LONGEST_PAUSE = 300


class RefusedError(NetworkError):
    """The service answered that the request is at fault."""


class NotFoundError(RefusedError):
    """The service has no such thing. Storage buckets say that with 403."""

    def __init__(self, message: str, status: int = 404) -> None:
        super().__init__(message)
        self.status = status


class PassingError(NetworkError):
    """A failure that another try may get past, after `wait` seconds if the service asked for that."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


def base_url(variable: str, default: str) -> str:
    return (os.environ.get(variable) or default).rstrip("/")


def is_offline() -> bool:
    return os.environ.get("DRAFTBOT_OFFLINE", "").lower() not in ("", "0", "false", "no")


class Client:
    def __init__(self, backoff: float = 1.0, sleep: Callable[[float], None] = time.sleep) -> None:
        """Raises NetworkError if `DRAFTBOT_OFFLINE` forbids the network."""
        if is_offline():
            raise NetworkError("this needs the network, which DRAFTBOT_OFFLINE forbids. Unset it.")
        self._backoff = backoff
        self._sleep = sleep
        self._last_request: dict[str, float] = {}
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"draftbot/{__version__}"
        self._session.headers["Accept"] = "application/json;q=0.9,*/*;q=0.8"
        self.retrying = Retrying(
            retry=retry_if_exception_type(PassingError),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=self._wait,
            sleep=sleep,
            reraise=True,
        )

    def _wait(self, state: RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "wait", None)
        return float(self._backoff * 2 ** (state.attempt_number - 1) if asked is None else asked)

    def request(
        self,
        url: str,
        *,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        pause: float = _USUAL_PAUSE,
        stream: bool = False,
        redirects: bool = True,
    ) -> requests.Response:
        """GET, or POST if there is a body, at least `pause` seconds after the host's last request."""
        return self.retrying(self.send, url, body, headers, pause, stream, redirects)

    def send(
        self,
        url: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        pause: float = _USUAL_PAUSE,
        stream: bool = False,
        redirects: bool = True,
    ) -> requests.Response:
        """One try, for a caller that puts more than the request under `retrying`."""
        host = urlsplit(url).netloc
        if host in self._last_request:
            self._sleep(max(self._last_request[host] + pause - time.monotonic(), 0))
        try:
            response = self._session.request(
                "GET" if body is None else "POST",
                url,
                json=body,
                headers=headers,
                timeout=_TIMEOUTS,
                stream=stream,
                allow_redirects=redirects,
            )
        except (requests.RequestException, ValueError) as error:
            kind = NetworkError if isinstance(error, ValueError) else PassingError
            raise kind(
                f"cannot reach {url} ({type(error).__name__}). Check the connection and retry."
            ) from error
        finally:
            self._last_request[host] = time.monotonic()
        if response.ok or response.status_code == 416:
            return response
        response.close()
        raise _failure(url, response)

    def json(self, url: str, *, body: object = None, pause: float = _USUAL_PAUSE) -> Any:
        try:
            return self.request(url, body=body, pause=pause).json()
        except ValueError as error:
            raise NetworkError(f"{url} did not answer with JSON. Try again later.") from error


def _failure(url: str, response: requests.Response) -> NetworkError:
    answer = f"{url} answered {response.status_code} {response.reason}."
    if response.status_code == 429:
        asked = response.headers.get("Retry-After", "")
        wait = min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else _PAUSE_WHEN_LIMITED
        log.info("%s asks us to slow down for %d s.", urlsplit(url).netloc, wait)
        return PassingError(f"{answer} Try again later.", wait)
    if response.status_code >= 500:
        return PassingError(f"{answer} Try again later.")
    if response.status_code in (403, 404):
        return NotFoundError(answer, response.status_code)
    return RefusedError(answer)
