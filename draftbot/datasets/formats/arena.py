"""Arena's `Player.log`, read in pieces so that a live one can be followed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from draftbot.cards.set_finder import SetFinder
from draftbot.cards.set_names import NO_SET
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import Member
from draftbot.datasets.formats.arena_clock import Clock
from draftbot.datasets.formats.arena_entries import Entries
from draftbot.datasets.formats.arena_messages import (
    LONGEST_LOOSE_LINE,
    LOOSE_MARKER,
    MARKERS,
    Seen,
    Started,
    UnknownFieldsError,
    messages_in,
)
from draftbot.datasets.formats.arena_screens import Screen, last_screen
from draftbot.datasets.logged import MISSHAPEN, LoggedDraft, reason_of
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import pieces

NAME = "Arena Player.log"
LONGEST_LINE = 32 << 20
"""Arena writes a whole collection on one line of several megabytes."""
HOW_TO_ENABLE = (
    'In Arena, tick "Detailed Logs (Plugin Support)" under Options, Account, and restart it.'
)

_SIGNS = re.compile(
    r"\[UnityCrossThreadLogger\]|DETAILED LOGS: |Mono path\[0\]|Initialize engine version|Draft\.Notify"
    r'|(?:PackCards|DraftPack|InternalEventName|GrpIds?)\\*"'
)
_DRAFT_FIELDS = re.compile(r'(?i)(?:draftId|PackCards|DraftPack|PickInfo|CardPool)\\*"')


def recognises(opening: str) -> bool:
    return bool(_SIGNS.search(opening))


def previous_log(path: Path) -> Path:
    """Where Arena moves its log when it starts again."""
    return path.with_name(f"{path.stem}-prev{path.suffix}")


def read(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    return (draft for draft in read_after((), member, skipped) if not draft.is_only_joined)


def read_after(
    earlier: Iterable[Member], member: Member, skipped: Skipped
) -> Iterator[LoggedDraft]:
    """With what earlier logs show of its drafts. The current one may have no card yet."""
    log = ArenaLog()
    for part in chain(earlier, [member]):
        log.start_file()
        log.skipped = Skipped()
        for piece in pieces(part, keep_crlf=True):
            log.feed(piece)
            if log.line_is_too_long:
                raise FormatError(
                    f"{part.name}: has a line over {LONGEST_LINE >> 20} MB; not a log."
                )
        log.feed(b"\n")
    skipped.extend(log.skipped)
    if log.detailed_logs is False and not log.drafts:
        raise FormatError(
            f"{member.name}: detailed logs are off, so it has no draft. {HOW_TO_ENABLE}"
        )
    finder = SetFinder()
    yield from (replace(draft, set_code=_set_of(draft, finder)) for draft in log.drafts_of_file())


def _set_of(draft: LoggedDraft, finder: SetFinder) -> str:
    """The event's name stands unless the cards show it to be wrong."""
    cards = {*draft.pool, *(card for turn in draft.turns for card in turn.pack)}
    code = draft.set_code and (finder.set_of(cards, draft.set_code) or draft.set_code)
    return "" if code == NO_SET else code


class ArenaLog:
    """Feed it a log's bytes, cut anywhere; `drafts` are those that it has shown so far.

    Bad lines are counted in `skipped` and never raise. Cards are Arena ids, as digits.
    """

    def __init__(self) -> None:
        self.detailed_logs: bool | None = None
        """None until the log has said."""
        self.screen: Screen = "unknown"
        self.skipped = Skipped()
        self._clock = Clock()
        self._entries = Entries(self._clock)
        self.start_file()

    def start_file(self) -> None:
        """Call when Arena has begun its log afresh. The drafts stay, and one in progress goes on."""
        self.screen = "unknown" if self.screen == "unknown" else "elsewhere"
        self._partial = bytearray()
        self._lines_read = 0
        self.line_is_too_long = False
        self._file_began = self._entries.mark()
        self._entries.take(Started())

    @property
    def event_name(self) -> str:
        """In full, of the event last joined or drafted in, such as `PremierDraft_SOS_20260421`."""
        return self._entries.event_name

    @property
    def drafts(self) -> list[LoggedDraft]:
        """Oldest first. An event that was joined but has shown no card is left out."""
        return [entry.draft(self._clock) for entry in self._entries.all if entry.has_cards]

    @property
    def current(self) -> LoggedDraft | None:
        """The draft or pool that the player is at. Its last turn has no `taken` while a pack waits."""
        entry = self._entries.current
        return entry.draft(self._clock) if entry else None

    def drafts_of_file(self) -> Iterator[LoggedDraft]:
        """Those that the latest file mentions, and the current one even if it has no card yet."""
        current = self._entries.current
        for entry in self._entries.all:
            if entry is current or (entry.has_cards and entry.heard > self._file_began):
                yield replace(entry.draft(self._clock), is_current=entry is current)

    def feed(self, piece: bytes) -> bool:
        """Returns whether any message about an event was in the lines that this piece completed."""
        end = piece.rfind(b"\n") + 1
        lines = b""
        if end:
            lines = bytes(self._partial) + piece[:end]
            if self.line_is_too_long:
                lines = lines[lines.index(b"\n") :]
            self._partial, self.line_is_too_long = bytearray(), False
        if not self.line_is_too_long:
            self._partial += piece[end:]
        screen = self.screen
        has_news = self._read_lines(lines) or self.screen != screen
        if len(self._partial) > LONGEST_LINE:
            self.skipped.add(f"line {self._lines_read + 1}: over {LONGEST_LINE >> 20} MB long")
            self._partial, self.line_is_too_long = bytearray(), True
        return has_news

    def _read_lines(self, lines: bytes) -> bool:
        has_news, done = False, 0
        for start, end in _marked_lines(lines):
            self._pass_over(lines, done, start)
            line, done = lines[start:end].decode(errors="replace"), start
            try:
                messages = messages_in(line)
            except MISSHAPEN as error:
                if isinstance(error, UnknownFieldsError) or _DRAFT_FIELDS.search(line):
                    self.skipped.add(f"line {self._lines_read + 1}: {reason_of(error)}")
                    has_news = True
                continue
            if any(isinstance(message, Seen) and message.turn.pack for message in messages):
                self.screen = "draft"
            for message in messages:
                if isinstance(message, Started):
                    self.detailed_logs = message.has_detailed_logs
                has_news |= self._entries.take(message)
        self._pass_over(lines, done, len(lines))
        return has_news

    def _pass_over(self, lines: bytes, start: int, end: int) -> None:
        """Count these lines, and keep the last time of day and screen that they show."""
        self.screen = last_screen(lines, start, end) or self.screen
        self._lines_read += lines.count(b"\n", start, end)
        self._clock.read(lines, start, end)


def _marked_lines(lines: bytes) -> list[tuple[int, int]]:
    """Where each line with a marker starts and ends. `find` is many times faster than a pattern."""
    spans = set()
    for marker in (*MARKERS, LOOSE_MARKER):
        end = 0
        while (found := lines.find(marker, end)) >= 0:
            start, end = lines.rfind(b"\n", 0, found) + 1, lines.index(b"\n", found)
            if marker != LOOSE_MARKER or end - start <= LONGEST_LOOSE_LINE:
                spans.add((start, end))
    return sorted(spans)
