"""A pack, POOL or DECK on the command line, where Arena's log stands for what `watch` shows."""

from pathlib import Path

from draftbot.advisor.reading import Given
from draftbot.advisor.resolver import Resolver
from draftbot.datasets.arguments import read_argument
from draftbot.datasets.logged import LoggedDraft


def read_given(resolver: Resolver, argument: str, option: str) -> Given:
    return as_at_the_table(resolver, read_argument(argument, option), argument)


def as_at_the_table(resolver: Resolver, given: Given, argument: str) -> Given:
    if not isinstance(given, LoggedDraft):
        return given
    from draftbot.arena.recalling import recalled

    return recalled(resolver, given, Path(argument))
