"""A POOL, DECK or pack on the command line: a list, a draft log, `-`, or names."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot.cards.lists import Entry, entries_of, typed_entries
from draftbot.cards.lists.boards import Board
from draftbot.core.errors import FormatError
from draftbot.core.files.storage import is_device_name

if TYPE_CHECKING:
    from draftbot.datasets.logged import LoggedDraft, Names

log = logging.getLogger(__name__)

_FILE_NAME = re.compile(
    r"[^;]*\.(txt|csv|tsv|dek|dck|dec|cod|mwdeck|jsonl?|log|gz|xz|bz2|zip|tar|tgz)", re.IGNORECASE
)
_MOST_WORDS = 10


@dataclass(frozen=True)
class Table:
    """A pick to be made, with as much around it as its source shows."""

    pack: list[Entry]
    pool: list[Entry] = field(default_factory=list)
    seen: tuple[list[Entry], ...] = ()
    picks_a_turn: int = 1
    label: str = ""
    """Its pack and pick numbers, if a log gives them."""


def read_pack(words: Sequence[str], knows: Callable[[str], bool]) -> Table:
    """A pack given as arguments: names, with or without quotes and commas, or one file."""
    if len(words) == 1 and _is_file(words[0]) and not knows(words[0]):
        return read_table(words[0], "CARD")
    if not any(" " in word for word in words):
        words = _joined(words, knows)
    names = []
    for word in words:
        parts = _joined(re.findall(r"[^,\s][^,]*", word), knows) if "," in word else []
        names += parts if len(parts) > 1 and all(map(knows, parts)) else [word]
    return Table([entry for name in names for entry in typed_entries(name)])


def _joined(words: Sequence[str], knows: Callable[[str], bool]) -> list[str]:
    """Each longest run of words that spells a card's name becomes one."""
    names, start = [], 0
    while start < len(words):
        ends = range(min(start + _MOST_WORDS, len(words)), start + 1, -1)
        end = next((end for end in ends if knows(" ".join(words[start:end]))), start + 1)
        names.append(" ".join(words[start:end]))
        start = end
    return names


def _is_file(argument: str) -> bool:
    return argument == "-" or _exists(argument) or bool(_FILE_NAME.fullmatch(argument))


def read_entries(argument: str, option: str) -> list[Entry]:
    """A pool: all the cards of a list, or all that were taken in a log."""
    given = read_argument(argument, option)
    if isinstance(given, list):
        return given
    if not given.pool and not given.turns:
        raise FormatError(f"{argument}: its draft has no cards yet.")
    _warn_if_partial(given, argument)
    return _entries(given.pool, given, argument)


def read_deck(argument: str, option: str) -> tuple[list[Entry], bool]:
    """A deck with any sideboard, and True, or the pool and False for a log that shows no deck."""
    given = read_argument(argument, option)
    if isinstance(given, list):
        return given, True
    if not given.deck:
        log.warning("%s shows no deck, so one is built from its pool.", argument)
        return _entries(given.pool, given, argument), False
    spare = _entries(tuple((Counter(given.pool) - Counter(given.deck)).elements()), given, argument)
    deck = _entries(given.deck, given, argument)
    return [*deck, *(entry._replace(board=Board.SIDE) for entry in spare)], True


def read_table(argument: str, option: str) -> Table:
    """A list's cards as a pack; or a log's last pack, with the pool and the packs before it."""
    given = read_argument(argument, option)
    if isinstance(given, list):
        return Table(given)
    if not (given.turns and given.turns[-1].pack):
        raise FormatError(f"{argument}: does not show the latest pack. Name its cards instead.")
    *earlier, (last, pool) = given.with_pools()
    if last.taken:
        log.warning("%s: no pack is waiting; taking the last one, %s.", argument, last.label)
    _warn_if_partial(given, argument)
    seen: list[Names] = []
    for turn, _ in earlier:
        left = Counter(turn.pack)
        for card in turn.taken:
            seen = [*seen, tuple(left.elements())] if left[card] > 0 else []
            left[card] -= 1
    return Table(
        _entries(last.pack, given, argument),
        _entries(pool, given, argument),
        tuple(_entries(pack, given, argument) for pack in seen[max(len(seen) - len(pool), 0) :]),
        given.picks_a_turn,
        last.label,
    )


def read_argument(argument: str, option: str) -> "list[Entry] | LoggedDraft":
    """Of several drafts the last is taken, unless `FILE#N` asks for another. Raises FormatError."""
    name, number = argument, None
    if not _exists(argument) and (numbered := re.fullmatch(r"(.+)#(\d{1,9})", argument)):
        name, number = numbered[1], int(numbered[2])
    if not _is_file(name):
        return entries_of(argument, option)
    # Imported here, so that a pick of typed names loads no reader.
    from draftbot.datasets.single import list_or_draft

    return list_or_draft(name, number)


def _exists(name: str) -> bool:
    try:
        return bool(name) and not (os.name == "nt" and is_device_name(name)) and Path(name).exists()
    except (OSError, ValueError):
        return False


def _warn_if_partial(draft: "LoggedDraft", source: str) -> None:
    if draft.pool_is_partial and not draft.stated_pool:
        log.warning("%s lacks some of the draft's picks, so the pool is partial.", source)


def _entries(cards: "Names", draft: "LoggedDraft", source: str) -> list[Entry]:
    return [Entry(name, place=source, logged=draft) for name in cards]
