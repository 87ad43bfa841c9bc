"""The one HTTP client: it names itself, keeps to rate limits, retries and resumes."""

import json
import logging
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt
from urllib3.exceptions import HTTPError

from draftbot.errors import FormatError, NetworkError
from draftbot.files.storage import atomic_file
from draftbot.progress import progress_bar
from draftbot.version import __version__

log = logging.getLogger(__name__)

_TIMEOUTS = (10, 60)
_ATTEMPTS = 5
_USUAL_PAUSE = 0.1
_PAUSE_WHEN_LIMITED = 30
_LONGEST_PAUSE = 300
_PIECE_BYTES = 64 << 10


class RefusedError(NetworkError):
    """The service answered that the request is at fault."""


class NotFoundError(RefusedError):
    """The service has no such thing. Storage buckets say that with 403."""


class _PassingError(NetworkError):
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
        self._retrying = Retrying(
            retry=retry_if_exception_type(_PassingError),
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
        return self._retrying(self._send, url, body, headers, pause, stream, redirects)

    def _send(
        self,
        url: str,
        body: object,
        headers: Mapping[str, str] | None,
        pause: float,
        stream: bool,
        redirects: bool = True,
    ) -> requests.Response:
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
            kind = NetworkError if isinstance(error, ValueError) else _PassingError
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

    def download(
        self, url: str, path: Path, check: Callable[[Path], object], edition: str = ""
    ) -> bool:
        """Bring `path` up to date and say whether it changed.

        The old file stays until the new one is whole and `check` has not raised FormatError.
        `edition` is the service's own mark of the file's version, if it publishes one.
        """
        partial = path.with_name(f".{path.name}.part")
        stored = _Marks(path)
        known = stored.read() if path.exists() else {}
        if edition and known.get("edition") == edition:
            return False
        unless = {"If-None-Match": known.get("etag"), "If-Modified-Since": known.get("modified")}
        conditions = {} if edition else {name: mark for name, mark in unless.items() if mark}
        path.parent.mkdir(parents=True, exist_ok=True)
        if not self._retrying(self._continue, url, partial, conditions):
            return False
        marks = _Marks(partial).take()
        try:
            check(partial)
        except FormatError as error:
            partial.unlink()
            reason = str(error).replace(str(partial), url)
            raise NetworkError(f"the download is unusable and was not kept: {reason}") from error
        partial.replace(path)
        stored.write({**marks, "edition": edition})
        return True

    def _continue(self, url: str, partial: Path, conditions: Mapping[str, str]) -> bool:
        """Finish the partial file; false if the conditions show that ours is current."""
        headers = {"Accept-Encoding": "identity", **conditions}
        earlier = _Marks(partial).read() if partial.exists() else {}
        start = 0
        # Without a validator the two halves could come from different editions.
        if validator := earlier.get("etag") or earlier.get("modified"):
            start = partial.stat().st_size
            headers |= {"Range": f"bytes={start}-", "If-Range": validator}
        with self._send(url, None, headers, _USUAL_PAUSE, stream=True) as response:
            if response.status_code == 304:
                return False
            marks = {"etag": response.headers.get("ETag", "")}
            marks["modified"] = response.headers.get("Last-Modified", "")
            if response.status_code == 200:
                start = 0
            elif not re.match(f"bytes {start}-", response.headers.get("Content-Range", "")) or (
                marks["etag"] not in ("", earlier.get("etag"))
            ):
                partial.unlink(missing_ok=True)
                raise _PassingError(f"{url} cannot be resumed. Run the command again.")
            length = response.headers.get("Content-Length", "")
            total = start + int(length) if length.isdecimal() else None
            with (
                partial.open("ab" if start else "wb") as file,
                progress_bar(partial.stem.lstrip("."), total, in_bytes=True) as report,
            ):
                _Marks(partial).write(marks)
                for piece in _pieces(url, response):
                    file.write(piece)
                    report(file.tell())
        return True


def _failure(url: str, response: requests.Response) -> NetworkError:
    answer = f"{url} answered {response.status_code} {response.reason}."
    if response.status_code == 429:
        asked = response.headers.get("Retry-After", "")
        wait = min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else _PAUSE_WHEN_LIMITED
        log.info("%s asks us to slow down for %d s.", urlsplit(url).netloc, wait)
        return _PassingError(f"{answer} Try again later.", wait)
    if response.status_code >= 500:
        return _PassingError(f"{answer} Try again later.")
    return NotFoundError(answer) if response.status_code in (403, 404) else RefusedError(answer)


def _pieces(url: str, response: requests.Response) -> Iterator[bytes]:
    """urllib3 raises if the body is shorter than its stated length."""
    try:
        while piece := response.raw.read1(_PIECE_BYTES, decode_content=False):
            yield piece
    except HTTPError as error:
        log.warning("The download broke off (%s).", type(error).__name__)
        raise _PassingError(
            f"{url} keeps breaking off. Run the command again to resume."
        ) from error


class _Marks:
    """What identifies the edition of a downloaded file. Losing it only costs a download."""

    def __init__(self, file: Path) -> None:
        self._path = file.with_name(f".{file.name.lstrip('.')}.marks")

    def read(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def write(self, marks: Mapping[str, str]) -> None:
        with atomic_file(self._path) as scratch:
            scratch.write_text(json.dumps(marks))

    def take(self) -> dict[str, str]:
        marks = self.read()
        self._path.unlink(missing_ok=True)
        return marks
