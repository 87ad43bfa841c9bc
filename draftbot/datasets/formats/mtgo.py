"""Magic Online's text log, which Magic Flooey and Draftmancer also export."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from draftbot.core.files.archives import Member
from draftbot.core.files.dates import moment_in
from draftbot.datasets.logged import (
    LARGEST_PACK,
    LoggedDraft,
    Names,
    Turn,
    checked_names,
    checked_number,
    joint_set_code,
)
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import numbered_lines

NAME = "MTGO log"

_PICK_HEADING = re.compile(r"Pack +(\d+),? +pick +(\d+) *:?", re.IGNORECASE)
_BANNER = re.compile(r"-{4,}+ *(?:Pack \d: *)?(.*)")
_CLOSING_MARK = "Picked:"
_PICK_MARK = "-->"
_PACKS = 3
_PRINTING = re.compile(r" (?:\(\w{2,6}\) \S{1,12}(?: \*?[FE]\*?)?|\([A-Z\d]{2,6}\))$")
"""Draftmancer can add the set and the collector number."""


def recognises(opening: str) -> bool:
    start = r"(?:^|[\r\n])[ \t]{0,20}"
    return bool(re.search(rf"(?i){start}(?:Pack +\d+,? +pick +\d+ *:|Event #:)", opening)) and (
        _PICK_MARK in opening or _CLOSING_MARK in opening or "Event #:" in opening
    )


def without_foil_mark(names: Names) -> Names:
    return tuple(name.removesuffix(" (FOIL)") for name in names)


@dataclass
class _Block:
    """The lines under one `Pack N pick M:`."""

    line: int
    numbers: tuple[str, str]
    cards: list[str] = field(default_factory=list)
    taken: list[str] = field(default_factory=list)


@dataclass
class _Log:
    time: datetime | None = None
    set_codes: set[str] = field(default_factory=set)
    turns: dict[tuple[int, int], Turn] = field(default_factory=dict)

    @property
    def is_in_last_pack(self) -> bool:
        return any(pack_number >= _PACKS - 1 for pack_number, _ in self.turns)

    def add(self, turn: Turn, code: str) -> bool:
        """False if it displaces another pick.

        After a lost connection MTGO writes an empty 16th pick, repeats a pack, or loses count.
        """
        earlier = self.turns.get(turn[:2])
        if not turn.pack or (earlier and not turn.taken):
            return True
        if earlier and earlier.taken and sorted(earlier.pack) != sorted(turn.pack):
            last = self.turns[max(self.turns)]
            is_fresh = len(turn.pack) > len(last.pack)
            place = (
                (last.pack_number + 1, 0) if is_fresh else (last.pack_number, last.pick_number + 1)
            )
            if max(place) <= LARGEST_PACK:
                turn, earlier = Turn(*place, turn.pack, turn.taken), None
        self.turns[turn[:2]] = turn
        self.set_codes.add(code)
        return not earlier or earlier.taken in ((), turn.taken)

    def draft(self) -> LoggedDraft:
        turns = [turn for _, turn in sorted(self.turns.items())]
        return LoggedDraft(turns, joint_set_code(self.set_codes), "MTGO", self.time)


def read(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    """Logs may be joined end to end. The players are passed over, being under no pick's heading."""
    log, code = _Log(), ""
    for item in _items(member, skipped):
        if isinstance(item, _Block):
            try:
                turn = _turn(item)
            except ValueError as error:
                skipped.add(f"line {item.line}: {error}")
                continue
            if turn[:2] == (0, 0) and log.is_in_last_pack:
                yield log.draft()
                log = _Log()
            if not log.add(turn, code):
                skipped.add(f"line {item.line}: {turn.label} is there twice; kept the later")
        elif item.startswith("Event #"):
            if log.turns:
                yield log.draft()
            log, code = _Log(), ""
        elif item.startswith("Time:"):
            log.time = moment_in(item)
        elif banner := _BANNER.match(item):
            code = banner[1].rstrip("- ")
    if log.turns:
        yield log.draft()


def _items(member: Member, skipped: Skipped) -> Iterator[_Block | str]:
    """Each pick's block, and the headings between them."""
    block, is_indented = None, False
    for number, raw in numbered_lines(member):
        line = raw.strip().lstrip("\ufeff")
        heading = _PICK_HEADING.fullmatch(line)
        if heading or line.startswith(("Event #", "Time:", "Players:", "----")):
            if block:
                yield block
            block = _Block(number, (heading[1], heading[2])) if heading else None
            if not heading:
                yield line
        elif block is None or line.startswith(("--:", "#", "//")):
            continue
        elif line.startswith(_CLOSING_MARK):
            block.taken = block.taken or [line.removeprefix(_CLOSING_MARK)]
        elif is_indented and not (raw[0].isspace() or line.startswith(_PICK_MARK)):
            skipped.add(f"line {number}: not a card of the pack above it")
        elif len(block.cards) <= LARGEST_PACK:
            block.cards.append(line.removeprefix(_PICK_MARK))
            block.taken += block.cards[-1:] * line.startswith(_PICK_MARK)
            is_indented |= raw[0].isspace()
    if block:
        yield block


def _turn(block: _Block) -> Turn:
    if len(block.cards) > LARGEST_PACK:
        raise ValueError(f"a pack of over {LARGEST_PACK} cards")
    pack_number, pick_number = (checked_number(number, first=1) for number in block.numbers)
    return Turn(pack_number, pick_number, _plain(block.cards), _plain(block.taken))


def _plain(lines: list[str]) -> Names:
    names = without_foil_mark(checked_names(lines))
    return without_foil_mark(tuple(_PRINTING.sub("", name).strip() for name in names))
