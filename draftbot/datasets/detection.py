"""Telling a log's format from its content."""

from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from draftbot.cards.lists.formats import unfenced
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import HEAD_BYTES, Member, members
from draftbot.core.files.spreadsheets import find_header
from draftbot.datasets.formats import MODULES, arena
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.skipped import Skipped

SEVENTEEN_LANDS = "17Lands CSV"

_COUNT_COLUMNS = ("pack_card_", "opening_hand_")
# A game dump may lack hands. Another table may have a few columns such as `deck_id`.
_FEWEST_CARDS = 10


class LogFormat(Protocol):
    NAME: str

    def recognises(self, opening: str) -> bool: ...

    def read(self, member: Member, skipped: Skipped) -> Iterator[LoggedDraft]: ...


FORMATS = [cast(LogFormat, import_module(f"draftbot.datasets.formats.{name}")) for name in MODULES]


def is_seventeen_lands(member: Member) -> bool:
    lines = ("" if "{" in line else line for line in member.opening.splitlines())
    return bool(find_header(lines, _is_dump_header))


def _is_dump_header(keys: list[str]) -> bool:
    """A table with a row for each card may have columns such as `opening_hand_win_rate`."""
    is_by_card = not {"name", "card", "card_name", "opening_hand_win_rate"}.isdisjoint(keys)
    has_counts = any(key.startswith(_COUNT_COLUMNS) for key in keys) and sum(map(bool, keys)) > 1
    has_decks = "draft_id" in keys and sum(key.startswith("deck_") for key in keys) >= _FEWEST_CARDS
    return has_decks or (has_counts and ("draft_id" in keys or not is_by_card))


def format_of(member: Member) -> LogFormat | None:
    opening = unfenced(member.opening)
    return next((reader for reader in FORMATS if reader.recognises(opening)), None)


def earlier_log(path: Path | None) -> Iterator[Member]:
    """A draft goes on over a restart of Arena, which moves its start to another file."""
    if path and (previous := arena.previous_log(path)).is_file():
        yield from (member for member in members(previous) if isinstance(member, Member))


def drafts_in(
    member: Member, skipped: Skipped, earlier: Iterable[Member] | None = None
) -> Iterator[LoggedDraft]:
    """For any format but 17Lands'. Raises FormatError if nothing in the file parses.

    With `earlier`, Arena's log is read as at the table: see `arena.read_after`.
    """
    known = format_of(member)
    # Arena's log may start with any amount of the game engine's own output.
    may_be_arena = len(member.head) >= HEAD_BYTES and "\0" not in member.opening
    # Just after a restart it is empty, and the draft is in the earlier one.
    may_be_arena |= earlier is not None and not member.head.strip()
    is_empty = True
    read = (known or arena).read
    if earlier is not None and read is arena.read:
        read = partial(arena.read_after, earlier)
    for draft in read(member, skipped) if known or may_be_arena else ():
        is_empty = is_empty and draft.is_only_joined
        yield draft
    if is_empty and not known:
        member.check_sound()
        tried = ", ".join([SEVENTEEN_LANDS, *(reader.NAME for reader in FORMATS)])
        problem = "not a draft log" if member.head.strip() else "empty"
        raise FormatError(f"{member.name}: {problem}. Tried: {tried}.")
    if is_empty and known and skipped.count:
        raise FormatError(
            f"{member.name}: looks like {known.NAME}, but nothing in it parses "
            f"({skipped.count} skipped). The first: {skipped.reasons[0]}."
        )
