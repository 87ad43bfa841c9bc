"""Gathering the warnings of one request, so that they reach whoever made it.

Code that passes something over, or falls back on something, only calls `log.warning`: with a
`Message` as its one argument if there is a remedy.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from draftbot.core.messages import Message

Made = TypeVar("Made")

_LOGGER = logging.getLogger("draftbot")
_open_lists: ContextVar[tuple[list[str], ...]] = ContextVar("notices", default=())


def message_of(record: logging.LogRecord) -> str:
    return record.msg if isinstance(record.msg, Message) else record.getMessage()


class _Collector(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = message_of(record)
        for notices in _open_lists.get():
            if message not in notices:
                notices.append(message)
        # Without any handler Python prints warnings, and this one must not end that.
        is_alone = _LOGGER.handlers == [self] and not logging.root.handlers
        if is_alone and not _open_lists.get() and logging.lastResort:
            logging.lastResort.handle(record)


_COLLECTOR = _Collector(logging.WARNING)


@contextmanager
def collect_notices() -> Iterator[list[str]]:
    """Yield a list that gains each distinct warning of this thread or task. Blocks may nest."""
    _LOGGER.addHandler(_COLLECTOR)
    notices: list[str] = []
    token = _open_lists.set((*_open_lists.get(), notices))
    try:
        yield notices
    finally:
        _open_lists.reset(token)


def with_its_warnings(make: Callable[[], Made]) -> Callable[[], Made]:
    """For a cache: makes it now, and repeats the warnings of that to each who takes it."""
    with collect_notices() as notices:
        made = make()

    def take() -> Made:
        for notice in notices:
            _LOGGER.warning(notice)
        return made

    return take


def take_notices() -> list[str]:
    """Empty the innermost open list, and return what it held."""
    notices = next(reversed(_open_lists.get()), [])
    taken = notices.copy()
    notices.clear()
    return taken
