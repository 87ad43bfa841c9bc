"""A POOL, DECK or pack on the command line: a list, a draft log, `-`, or names."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from draftbot.cards.lists import Entry, main_deck, parse_list, typed_entries
from draftbot.datasets.archives import Member, files_in, members
from draftbot.datasets.detection import drafts_in, format_of, is_seventeen_lands
from draftbot.datasets.logged import LoggedDraft, Names, Turn
from draftbot.datasets.skipped import Skipped
from draftbot.errors import FormatError
from draftbot.storage import is_set_code
from draftbot.textfiles import decode

log = logging.getLogger(__name__)

_LARGEST_LIST_MB = 4
_LARGEST_PIPED_MB = 512
_FILE_NAME = re.compile(r"[^;]*\.(txt|csv|tsv|dek|jsonl?|log|gz|xz|bz2|zip|tar|tgz)", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """A pick to be made, with as much around it as its source shows."""

    pack: list[Entry]
    pool: list[Entry] = field(default_factory=list)
    seen: tuple[list[Entry], ...] = ()
    picks_a_turn: int = 1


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
    """A main deck and True, or the pool and False for a log that shows no deck."""
    given = read_argument(argument, option)
    if isinstance(given, list):
        return main_deck(given), True
    if not given.deck:
        log.warning("%s shows no deck, so one is built from its pool.", argument)
    return _entries(given.deck or given.pool, given, argument), bool(given.deck)


def read_table(argument: str, option: str) -> Table:
    """A list's cards as a pack; or a log's last pack, with the pool and the packs before it."""
    given = read_argument(argument, option)
    if isinstance(given, list):
        return Table(given)
    *earlier, (last, pool) = [*given.with_pools()] or [(Turn(0, 0), ())]
    if not last.pack:
        raise FormatError(f"{argument}: does not show the latest pack. Name its cards instead.")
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
    )


def read_argument(argument: str, option: str) -> list[Entry] | LoggedDraft:
    """Of several drafts the last is taken, unless `FILE#N` asks for another. Raises FormatError."""
    if argument == "-":
        content = sys.stdin.buffer.read((_LARGEST_PIPED_MB << 20) + 1)
        if len(content) > _LARGEST_PIPED_MB << 20:
            raise FormatError(
                f"standard input: over {_LARGEST_PIPED_MB} MB. Name the file instead."
            )
        return _read(members(content, "standard input"), "standard input", None)
    name, number = argument, None
    if not _exists(argument) and (numbered := re.fullmatch(r"(.+)#(\d{1,9})", argument)):
        name, number = numbered[1], int(numbered[2])
    if not (_exists(name) or _FILE_NAME.fullmatch(name)):
        return typed_entries(argument, option)
    paths = files_in(Path(name)) if Path(name).is_dir() else [Path(name)]
    return _read((member for path in paths for member in members(path)), name, number)


def _exists(name: str) -> bool:
    try:
        return bool(name) and Path(name).exists()
    except (OSError, ValueError):
        return False


def _read(
    inside: Iterable[Member | FormatError], name: str, number: int | None
) -> list[Entry] | LoggedDraft:
    chosen, count, skipped = None, 0, Skipped()
    others: list[list[Entry] | FormatError] = []
    for member in inside:
        try:
            if isinstance(member, FormatError):
                raise member
            if not (is_seventeen_lands(member) or format_of(member)):
                others.append(parse_list(decode(member.whole(_LARGEST_LIST_MB)), member.name))
                continue
            for count, draft in enumerate(_drafts(member, skipped), count + 1):  # noqa: B020
                chosen = draft if number in (None, count) else chosen
        except FormatError as error:
            others.append(error)
    if not count and len(others) == 1:
        if isinstance(others[0], FormatError):
            raise others[0]
        return others[0]
    if chosen is None:
        wanted = f"{count} drafts, so there is no number {number}" if count else "no draft or pool"
        raise FormatError(f"{name}: holds {wanted}.")
    if others or skipped.count:
        reasons = [*skipped.reasons, *(str(own) for own in others if isinstance(own, FormatError))]
        log.warning(
            "%s: skipped %d rows and %d files. %s",
            name,
            skipped.count,
            len(others),
            "; ".join(reasons[:3]),
        )
    if count > 1 and number is None:
        log.warning("%s holds %d drafts; taking the last. Choose with '%s#1'.", name, count, name)
    return chosen


def _drafts(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    if not is_seventeen_lands(member):
        return drafts_in(member, skipped)
    from draftbot.datasets.seventeen_lands import logged_drafts

    return logged_drafts(member, skipped)


def _warn_if_partial(draft: LoggedDraft, source: str) -> None:
    if draft.pool_is_partial and not draft.stated_pool:
        log.warning("%s lacks some of the draft's picks, so the pool is partial.", source)


def _entries(cards: Names, draft: LoggedDraft, source: str) -> list[Entry]:
    code = draft.set_code if is_set_code(draft.set_code) else ""
    return [Entry(name, place=source, set_code=code, is_logged=True) for name in cards]
