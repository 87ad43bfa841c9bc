"""Running tasks on a Ray cluster, whose machines each have this release of draftbot."""

import logging
import pickle
import socket
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action
from draftbot.version import __version__

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

_RETRIES = 8
_SECONDS_TO_ANSWER = 5


@lru_cache(maxsize=1)
def _unpacked(job: bytes) -> Any:
    return pickle.loads(job)


def _run(version: str, job: bytes, task: bytes) -> bytes:
    """Ray would hand NumPy arrays over read-only, so they travel as plain pickles."""
    if version != __version__:
        raise DraftbotError(f"a worker has draftbot {__version__}, and this machine {version}.")
    function, shared = _unpacked(job)
    return pickle.dumps(function(shared, pickle.loads(task)))


def _connect(address: str) -> Any:
    try:
        import ray  # noqa: PLC0415 (optional)
    except ImportError as error:
        raise DraftbotError("a cluster needs Ray.", Action.INSTALL_EXTRA("cluster")) from error
    if ray.is_initialized():
        return ray
    host, colon, port = address.removeprefix("ray://").rpartition(":")
    try:
        # Left to itself, Ray would try a dead address for a quarter of an hour.
        if address != "auto":
            if not (colon and port.isdecimal()):
                raise ConnectionError("it is not HOST:PORT or auto")
            socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_ANSWER).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, OverflowError) as error:
        raise DraftbotError(f'no Ray cluster at "{address}" ({error}).') from error
    return ray


def map_on_cluster(
    address: str,
    function: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Sequence[Task],
    report: Callable[[int], None],
) -> list[Result]:
    """The tasks of a worker or machine that is lost are run again elsewhere."""
    ray = _connect(address)
    remote, job = ray.remote(max_retries=_RETRIES)(_run), ray.put(pickle.dumps((function, shared)))
    pending = [remote.remote(__version__, job, pickle.dumps(task)) for task in tasks]
    results = []
    try:
        for result in pending:
            results.append(pickle.loads(ray.get(result)))
            report(len(results))
    except ray.exceptions.RayError as error:
        reason = getattr(error, "cause", error)
        raise DraftbotError(f"the Ray cluster could not play the games: {reason}") from error
    return results
