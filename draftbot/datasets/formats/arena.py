"""Arena's `Player.log`, read in pieces so that a live one can be followed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from draftbot.cards.set_finder import SetFinder
from draftbot.cards.set_names import NO_SET
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import Member
from draftbot.datasets.formats.arena_clock import Clock, Stamp
from draftbot.datasets.formats.arena_events import kind_of, set_hinted_by
from draftbot.datasets.formats.arena_messages import (
    LONGEST_LOOSE_LINE,
    LOOSE_MARKER,
    MARKERS,
    Course,
    Joined,
    LoggedIn,
    MatchEnded,
    Message,
    Seen,
    UnknownFieldsError,
    messages_in,
)
from draftbot.datasets.formats.arena_screens import Screen, last_screen
from draftbot.datasets.logged import MISSHAPEN, LoggedDraft, Names, Turn, reason_of
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.streams import pieces

NAME = "Arena Player.log"
LONGEST_LINE = 32 << 20
"""Arena writes a whole collection on one line of several megabytes."""
HOW_TO_ENABLE = (
    'In Arena, tick "Detailed Logs (Plugin Support)" under Options, Account, and restart it.'
)

_SWITCH = b"DETAILED LOGS: "
_SIGNS = re.compile(
    r"\[UnityCrossThreadLogger\]|DETAILED LOGS: |Mono path\[0\]|Initialize engine version|Draft\.Notify"
    r'|(?:PackCards|DraftPack|InternalEventName|GrpIds?)\\*"'
)
_DRAFT_FIELDS = re.compile(r'(?i)(?:draftId|PackCards|DraftPack|PickInfo|CardPool)\\*"')
_PACKS = 3


def recognises(opening: str) -> bool:
    return bool(_SIGNS.search(opening))


def read(member: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    log = ArenaLog()
    for piece in pieces(member, keep_crlf=True):
        log.feed(piece)
        if log.line_is_too_long:
            raise FormatError(f"{member.name}: has a line over {LONGEST_LINE >> 20} MB; not a log.")
    log.feed(b"\n")
    skipped.extend(log.skipped)
    if log.detailed_logs is False and not log.drafts:
        raise FormatError(
            f"{member.name}: detailed logs are off, so it has no draft. {HOW_TO_ENABLE}"
        )
    finder = SetFinder()
    yield from (replace(draft, set_code=_set_of(draft, finder)) for draft in log.drafts)


def _set_of(draft: LoggedDraft, finder: SetFinder) -> str:
    """The event's name stands unless the cards show it to be wrong."""
    cards = {*draft.pool, *(card for turn in draft.turns for card in turn.pack)}
    code = draft.set_code and (finder.set_of(cards, draft.set_code) or draft.set_code)
    return "" if code == NO_SET else code


@dataclass
class _Entry:
    """What has been gathered of one draft or sealed event."""

    event: str
    stamp: Stamp
    course_id: str = ""
    draft_id: str = ""
    against_bots: bool = False
    turns: dict[tuple[int, int], Turn] = field(default_factory=dict)
    pool: Names = ()
    deck: Names = ()
    sideboard: Names = ()
    record: tuple[int, int] | None = None

    def add(self, new: Turn) -> None:
        old = self.turns.get(new[:2], new)
        # A report of a pick-two names only one of the cards.
        taken = old.taken if set(new.taken) < set(old.taken) else new.taken
        pool = old.pool if new.pool is None else new.pool
        self.turns[new[:2]] = new._replace(pack=new.pack or old.pack, taken=taken, pool=pool)

    def draft(self, clock: Clock) -> LoggedDraft:
        turns = [turn for _, turn in sorted(self.turns.items())]
        turns = (_with_picks_from_pools if self.against_bots else _with_lost_picks)(
            turns, self.pool
        )
        known_id = self.draft_id or self.course_id
        wins, losses = self.record or (None, None)
        return LoggedDraft(
            turns=turns,
            set_code=set_hinted_by(self.event),
            event=kind_of(self.event),
            time=clock.moment_of(self.stamp, self.event),
            draft_id=f"arena:{known_id}" if known_id else "",
            stated_pool=self.pool,
            deck=self.deck,
            sideboard=self.sideboard,
            wins=wins,
            losses=losses,
        )


def _with_picks_from_pools(turns: list[Turn], final_pool: Names) -> list[Turn]:
    """Against bots each pack comes with the pool, which shows a pick whose own line is missing."""
    filled = []
    for turn, after in zip(turns, [*(turn.pool for turn in turns[1:]), final_pool], strict=False):
        if turn.pool is not None and after and not turn.taken:
            gained = Counter(after) - Counter(turn.pool)
            is_next = len(after) == len(turn.pool) + 1 and gained.total() == 1
            filled.append(turn._replace(taken=tuple(gained)) if is_next else turn)
        else:
            filled.append(turn)
    return filled


def _with_lost_picks(turns: list[Turn], final_pool: Names) -> list[Turn]:
    """Against people the final pool is in the order taken, so it fills the gaps in earlier pools."""
    takes = max((len(turn.taken) for turn in turns), default=0)
    pack_size = len(final_pool) // _PACKS
    starts = [turn.pack_number * pack_size + turn.pick_number * takes for turn in turns]
    if not takes or any(
        turn.taken and sorted(turn.taken) != sorted(final_pool[start : start + takes])
        for turn, start in zip(turns, starts, strict=True)
    ):
        return turns
    filled, held = [], 0
    for turn, start in zip(turns, starts, strict=True):
        filled.append(turn if held == start else turn._replace(pool=final_pool[:start]))
        held = start + len(turn.taken)
    return filled


class ArenaLog:
    """Feed it a log's bytes, cut anywhere; `drafts` are those that it has shown so far.

    Bad lines are counted in `skipped` and never raise. Cards are Arena ids, as digits.
    """

    def __init__(self) -> None:
        self.detailed_logs: bool | None = None
        """None until the log has said."""
        self.screen: Screen = "unknown"
        self.event_name = ""
        """In full, of the event last joined or drafted in, such as `PremierDraft_SOS_20260421`."""
        self.skipped = Skipped()
        self._entries: list[_Entry] = []
        self._active: _Entry | None = None
        self._account = ""
        self._matches: set[str] = set()
        self._clock = Clock()
        self.start_file()

    def start_file(self) -> None:
        """Call when Arena has begun its log afresh. The drafts stay, and one in progress goes on."""
        self.screen = "unknown" if self.screen == "unknown" else "elsewhere"
        self._partial = bytearray()
        self._lines_read = 0
        self.line_is_too_long = False

    @property
    def drafts(self) -> list[LoggedDraft]:
        """Oldest first. An event that was joined but has shown no card is left out."""
        return [entry.draft(self._clock) for entry in self._entries if entry.turns or entry.pool]

    @property
    def current(self) -> LoggedDraft | None:
        """The draft or pool last acted on. Its last turn has nothing `taken` while a pack waits."""
        entry = self._active or next((entry for entry in self._entries[::-1] if entry.pool), None)
        return entry.draft(self._clock) if entry else None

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
        if (switch := lines.rfind(_SWITCH)) >= 0:
            self.detailed_logs = lines.startswith(b"ENABLED", switch + len(_SWITCH))
        has_news, done = switch >= 0, 0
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
                self._take(message)
                has_news = True
        self._pass_over(lines, done, len(lines))
        return has_news

    def _pass_over(self, lines: bytes, start: int, end: int) -> None:
        """Count these lines, and keep the last time of day and screen that they show."""
        self.screen = last_screen(lines, start, end) or self.screen
        self._lines_read += lines.count(b"\n", start, end)
        self._clock.read(lines, start, end)

    def _take(self, message: Message) -> None:
        match message:
            case Joined(event):
                if (
                    self._active is None
                    or self._active.event != event
                    or not _is_bare(self._active)
                ):
                    self._active = self._begin(event)
                self.event_name = event
            case Seen():
                self._take_turn(message)
            case Course():
                self._take_course(message)
            case LoggedIn(account):
                self._account = account
            case MatchEnded(match_id, event, won_by_account):
                entry, won = self._latest(event), won_by_account.get(self._account)
                if entry and won is not None and match_id not in self._matches:
                    self._matches.add(match_id)
                    wins, losses = entry.record or (0, 0)
                    entry.record = (wins + won, losses + (not won))

    def _begin(self, event: str) -> _Entry:
        self._entries.append(_Entry(event, self._clock.now))
        return self._entries[-1]

    def _latest(self, event: str) -> _Entry | None:
        return next((entry for entry in reversed(self._entries) if entry.event == event), None)

    def _take_turn(self, seen: Seen) -> None:
        entry = self._against_people(seen) if seen.draft_id else self._against_bots(seen)
        if seen.turn.pack or seen.turn.taken:
            entry.add(seen.turn)
        elif seen.turn.pool:
            entry.pool = seen.turn.pool
        entry.event = entry.event or seen.event
        self._active, self.event_name = entry, entry.event

    def _against_people(self, seen: Seen) -> _Entry:
        """Its messages seldom name the event, so it is the one just joined, if that is unused."""
        for entry in reversed(self._entries):
            if entry.draft_id == seen.draft_id:
                return entry
        unused = [
            entry
            for entry in self._entries
            if _is_bare(entry)
            and seen.event in ("", entry.event)
            and not entry.draft_id
            and (entry is self._active or re.search("(?<!Quick)Draft", entry.event))
        ]
        is_active = any(entry is self._active for entry in unused)
        entry = self._active if self._active and is_active else (unused or [self._begin("")])[-1]
        entry.draft_id = seen.draft_id
        return entry

    def _against_bots(self, seen: Seen) -> _Entry:
        """It has no id, so another pack in a place already filled means another draft."""
        entry, pack = self._latest(seen.event), sorted(seen.turn.pack)
        if entry and pack and entry.turns:
            earlier = entry.turns.get(seen.turn[:2])
            if entry.draft_id or (earlier and earlier.pack and sorted(earlier.pack) != pack):
                entry = None
        if entry is None or (pack and entry.pool and seen.turn[:2] not in entry.turns):
            entry = self._begin(seen.event)
        entry.against_bots = True
        return entry

    def _take_course(self, course: Course) -> None:
        entry = self._entry_of(course)
        if entry is None:
            # Arena lists every event ever entered, constructed ones too.
            if not (course.pool or (course.course_id and "draft" in course.event.lower())):
                return
            entry = self._begin(course.event)
        entry.event = course.event
        entry.course_id = entry.course_id or course.course_id
        entry.draft_id = entry.draft_id or course.draft_id
        entry.pool = course.pool or entry.pool
        if course.record and sum(course.record) >= sum(entry.record or ()):
            entry.record = course.record
        if course.deck:
            entry.deck, entry.sideboard = course.deck, course.sideboard
        if not course.course_id and (entry.turns or entry.pool):
            self._active = entry

    def _entry_of(self, course: Course) -> _Entry | None:
        for entry in reversed(self._entries):
            if course.course_id and entry.course_id == course.course_id:
                return entry
            if course.draft_id and entry.draft_id == course.draft_id:
                return entry
        pool = Counter(course.pool)
        for entry in reversed(self._entries):
            if entry.course_id and course.course_id:
                continue
            taken = Counter(card for turn in entry.turns.values() for card in turn.taken)
            if entry.event == course.event and (not pool or taken <= pool):
                return entry
            # The log began in the middle of this draft, so only its cards tell its event.
            if not entry.event and taken and taken <= pool:
                return entry
        return None


def _is_bare(entry: _Entry) -> bool:
    return not (entry.turns or entry.pool or entry.deck)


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
