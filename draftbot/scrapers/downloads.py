"""Downloads that resume, can be read as they arrive, and are repeated only when the file changes."""

import json
import logging
import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from typing import TypeVar

import requests
from filelock import FileLock, Timeout
from urllib3.exceptions import HTTPError

from draftbot.core.errors import DraftbotError, FormatError, NetworkError, explained
from draftbot.core.files.seals import is_intact, seal, seal_path
from draftbot.core.files.storage import atomic_file, home
from draftbot.core.progress import progress_bar
from draftbot.scrapers.client import Client, PassingError

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Marks = Mapping[str, str]
"""What identifies an edition: the server's `etag` and `modified`, and a listing's `edition`."""

_PIECE_BYTES = 256 << 10


class Download:
    """A file's bytes: first those that an earlier try left on disk, then the server's.

    The old file stays until `keep` is called. What was read without that waits for a later try.
    """

    def __init__(
        self,
        response: requests.Response,
        path: Path,
        start: int,
        marks: Marks,
        report: Callable[[int], None],
    ) -> None:
        self._response, self._path, self.marks, self._report = response, path, marks, report
        self._on_disk = start
        self.partial = _partial(path)
        self._file = self.partial.open("r+b" if start else "w+b")
        _write_marks(self.partial, marks)

    def read(self, size: int, /) -> bytes:
        try:
            if self._file.tell() < self._on_disk:
                piece = self._file.read(size)
            elif self._response.status_code == 416:
                piece = b""
            else:
                # urllib3 raises if the body is shorter than its stated length.
                piece = self._response.raw.read1(size, decode_content=False) or b""
                self._file.write(piece)
        except HTTPError as error:
            log.warning("The download broke off (%s).", type(error).__name__)
            raise PassingError(
                f"{self._response.url} keeps breaking off. Run the command again to resume."
            ) from error
        except OSError as error:
            raise DraftbotError(f"{self._path}: {explained(error)}") from error
        self._report(self._file.tell())
        return piece

    def seekable(self) -> bool:
        return False

    def __enter__(self) -> "Download":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def finish(self) -> None:
        while not self._file.closed and self.read(_PIECE_BYTES):
            pass
        self.close()

    def keep(self) -> None:
        """Replace the old file. Call it only when everything has been read."""
        self.close()
        seal_path(self._path).unlink(missing_ok=True)
        self.partial.replace(self._path)
        seal(self._path)
        _write_marks(self._path, self.marks)
        _marks_path(self.partial).unlink(missing_ok=True)


def stream(
    client: Client, url: str, path: Path, use: Callable[[Download], Result], edition: str = ""
) -> Result | None:
    """What `use` makes of the file, or None if `path` is current. Raises NetworkError.

    After a break `use` is called again, from the first byte. If it raises FormatError, what was
    downloaded is dropped. `edition` decides only if the server gives no ETag or date.
    """
    with _alone_with(path):
        return client.retrying(_try_once, client, url, path, use, edition)


def _alone_with(path: Path) -> AbstractContextManager[object]:
    """The app fetches by itself, and two processes that wrote one partial file would garble it."""
    (folder := home() / "locks").mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / f"download.{path.name}.lock")
    with suppress(Timeout):
        return lock.acquire(blocking=False)
    log.info("Waiting for another draftbot, which is downloading %s.", path.name)
    return lock.acquire()


def _try_once(
    client: Client, url: str, path: Path, use: Callable[[Download], Result], edition: str
) -> Result | None:
    if is_intact(path) is False:
        log.warning("%s was damaged, and is being downloaded again.", path)
        forget(path)
    known, partial = _read_marks(path), _partial(path)
    earlier, headers, start = _read_marks(partial), _conditions(known), 0
    # Without a validator the two halves could come from different editions.
    if validator := earlier.get("etag") or earlier.get("modified"):
        start = partial.stat().st_size
        headers |= {"Range": f"bytes={start}-", "If-Range": validator}
    with client.send(url, headers=headers, stream=True) as response:
        marks = _marks_of(response, edition)
        if response.status_code == 304 or _is_same(known, marks):
            return None
        if response.status_code == 200:
            start = 0
        elif _continues(response, start) and marks["etag"] in ("", earlier.get("etag")):
            marks = {**marks, "etag": earlier["etag"], "modified": earlier["modified"]}
        else:
            partial.unlink(missing_ok=True)
            raise PassingError(f"{url} cannot be resumed. Run the command again.")
        length = response.headers.get("Content-Length", "")
        total = start + int(length) if length.isdecimal() else None
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with (
                progress_bar(path.name, total, in_bytes=True) as report,
                closing(Download(response, path, start, marks, report)) as download,
            ):
                return use(download)
        except FormatError as error:
            partial.unlink(missing_ok=True)
            # Its remedies are for a stored file.
            reason = error.message.problem.replace(str(partial), url)
            raise NetworkError(f"the download is unusable and was not kept: {reason}") from error


def download(client: Client, url: str, path: Path, check: Callable[[Path], object]) -> None:
    """Bring `path` up to date, unless `check` raises FormatError for the new file."""

    def save(file: Download) -> None:
        file.finish()
        check(file.partial)
        file.keep()

    stream(client, url, path, save)


def has_changed(client: Client, url: str, path: Path, edition: str = "") -> bool:
    """Whether the server has an edition that we lack in whole. Reads no body. Raises NetworkError."""
    known = _read_marks(path)
    with client.request(url, headers=_conditions(known), stream=True) as response:
        return not (response.status_code == 304 or _is_same(known, _marks_of(response, edition)))


def _conditions(known: Marks) -> dict[str, str]:
    headers = {"Accept-Encoding": "identity"}
    if known.get("etag"):
        headers["If-None-Match"] = known["etag"]
    elif known.get("modified"):
        headers["If-Modified-Since"] = known["modified"]
    return headers


def _marks_of(response: requests.Response, edition: str) -> Marks:
    etag, modified = (response.headers.get(name, "") for name in ("ETag", "Last-Modified"))
    return {"etag": etag, "modified": modified, "edition": edition}


def _is_same(known: Marks, marks: Marks) -> bool:
    """By the surest mark that the server gives. A listing's date is kept by hand, and lags."""
    return next((known.get(name) == mark for name, mark in marks.items() if mark), False)


def _continues(response: requests.Response, start: int) -> bool:
    """A 416 with our length means that the partial file is already whole."""
    stated = response.headers.get("Content-Range", "")
    return bool(start and re.match(rf"bytes (?:{start}-|\*/{start}$)", stated))


def _partial(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _marks_path(file: Path) -> Path:
    return file.with_name(f".{file.name.lstrip('.')}.marks")


def _read_marks(file: Path) -> Marks:
    """Losing them only costs a download."""
    with suppress(OSError, ValueError, TypeError):
        if file.exists():
            return {"etag": "", "modified": ""} | dict(json.loads(_marks_path(file).read_bytes()))
    return {}


def _write_marks(file: Path, marks: Marks) -> None:
    with atomic_file(_marks_path(file)) as scratch:
        scratch.write_text(json.dumps(marks))


def forget(path: Path) -> None:
    """Make the next download of this file unconditional."""
    _marks_path(path).unlink(missing_ok=True)
