"""One `draftbot app` for each `DRAFTBOT_HOME`. It holds a lock, which ends with its process."""

import socket
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from filelock import FileLock, Timeout

from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import home, read_document, write_document
from draftbot.web.sockets import address_of, listening

_HOST = "127.0.0.1"
_KIND = "running-app"
_PATIENCE_SECONDS = 20


def _record() -> Path:
    return home() / "app.json"


def _lock_or_port(lock: FileLock) -> int | None:
    """Take the lock and give None, or give the port of the app that holds it."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(blocking=False)
            _record().unlink(missing_ok=True)
            return None
        # The other may be starting or stopping, or the record may be left from a killed one.
        with suppress(DraftbotError, OSError):
            port = int(read_document(_record(), _KIND, 1)["port"])
            socket.create_connection((_HOST, port), timeout=1).close()
            return port
        time.sleep(0.1)
    raise DraftbotError("draftbot is already running but does not answer. Close it and retry.")


def _lock() -> FileLock:
    home().mkdir(parents=True, exist_ok=True)
    return FileLock(home() / "app.lock")


@contextmanager
def claimed(port: int) -> Iterator[tuple[str, socket.socket | None]]:
    """The page's address and a socket to serve it on; no socket if the app is running already."""
    lock = _lock()
    if (running := _lock_or_port(lock)) is not None:
        yield f"http://{_HOST}:{running}/", None
        return
    try:
        try:
            listener = listening(_HOST, port)
        except DraftbotError:
            listener = listening(_HOST, 0)
        with listener:
            write_document(_record(), _KIND, 1, {"port": listener.getsockname()[1]})
            yield address_of(listener), listener
    finally:
        _record().unlink(missing_ok=True)
        lock.release()


def running_port() -> int | None:
    if not _record().exists():
        return None
    lock = _lock()
    if (port := _lock_or_port(lock)) is None:
        lock.release()
    return port


def stop_running() -> bool:
    """Waits until it has stopped. False if none was running."""
    if (port := running_port()) is None:
        return False
    try:
        with closing(HTTPConnection(_HOST, port, timeout=_PATIENCE_SECONDS)) as connection:
            connection.request("POST", "/api/app/quit")
            connection.getresponse().read()
        with _lock().acquire(timeout=_PATIENCE_SECONDS):
            return True
    except (OSError, HTTPException) as error:
        raise DraftbotError("the running app did not stop. Close it yourself.") from error
