"""Showing cards by the names that Arena gives them, as it does those of Through the Omenpaths.

The library knows a card by its paper name. A command or request notes the sets that it touches,
and its front end renames their cards as it writes its answer, so no sentence has to.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from draftbot.cards.catalog import Catalog


@dataclass
class _Noted:
    names: dict[str, str] = field(default_factory=dict)
    pattern: re.Pattern[str] | None = None


_of_the_command = _Noted()
"""Shared by all its threads."""
_of_the_request: ContextVar[_Noted] = ContextVar("arena names")


def forget_arena_names() -> None:
    _of_the_command.pattern, _of_the_command.names = None, {}


@contextmanager
def own_arena_names() -> Iterator[None]:
    """For a request, which must not see those of another."""
    token = _of_the_request.set(_Noted())
    try:
        yield
    finally:
        _of_the_request.reset(token)


def note_arena_names(catalog: Catalog) -> None:
    if not catalog.arena_names:
        return
    # Every other name stands for itself, so that a part of it is not taken for a card.
    same = (card.name for card in catalog), catalog.arena_names.values()
    noted = _of_the_request.get(_of_the_command)
    noted.names = {name: name for names in same for name in names} | noted.names
    noted.names |= catalog.arena_names
    noted.pattern = _any_of(frozenset(noted.names))


@lru_cache(maxsize=8)
def _any_of(names: frozenset[str]) -> re.Pattern[str]:
    longest_first = sorted(names, key=len, reverse=True)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])")


def as_in_arena(text: str) -> str:
    noted = _of_the_request.get(_of_the_command)
    return noted.pattern.sub(lambda name: noted.names[name[0]], text) if noted.pattern else text


def json_as_in_arena(record: Any, is_for_a_player: bool = False) -> Any:
    """For a program only the sentences change, and a key or value that is a name stays."""
    noted = _of_the_request.get(_of_the_command)

    def renamed(part: Any) -> Any:
        if isinstance(part, str):
            return as_in_arena(part) if is_for_a_player or part not in noted.names else part
        if isinstance(part, dict):
            return {renamed(key): renamed(value) for key, value in part.items()}
        return [*map(renamed, part)] if isinstance(part, list) else part

    return renamed(record) if noted.pattern else record
