"""What Arena's messages add up to: each entry into an event, and which one the player is at."""

import re
from collections import Counter, deque
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from draftbot.datasets.formats.arena_clock import Clock, Stamp
from draftbot.datasets.formats.arena_events import (
    has_ready_made_deck,
    is_named_limited,
    kind_of,
    set_hinted_by,
)
from draftbot.datasets.formats.arena_messages import (
    Answered,
    Course,
    Joined,
    Listing,
    LoggedIn,
    MatchEnded,
    Message,
    Replying,
    Seen,
    Stage,
    Started,
)
from draftbot.datasets.gaps import without_gaps
from draftbot.datasets.logged import LoggedDraft, Names, Turn
from draftbot.datasets.seats import POD_ID_PREFIX, are_of_another_pool

_REQUESTS_KEPT = 8


@dataclass(eq=False)
class Entry:
    """What has been gathered of one draft or sealed event."""

    event: str
    stamp: Stamp
    course_id: str = ""
    draft_id: str = ""
    stage: Stage = Stage.UNKNOWN
    turns: dict[tuple[int, int], Turn] = field(default_factory=dict)
    confirmed: tuple[int, int] | None = None
    """The place of the last pick that Arena accepted."""
    doubted: Turn | None = None
    """A pick that was sent as Arena closed, and whose pack it then showed again."""
    pool: Names = ()
    pool_so_far: Names = ()
    deck: Names = ()
    sideboard: Names = ()
    record: tuple[int, int] | None = None
    heard: int = -1
    """The number of the last message about it."""
    turn_heard: int = -1
    player: str = ""
    """The account that played its matches."""
    logged_in: str = ""
    """The account that seemed to be in use when it was last heard of."""
    made: LoggedDraft | None = None
    """Its draft, until it is next heard of."""

    def add(self, new: Turn) -> None:
        old = self.turns.get(new[:2], new)
        # A report of a pick-two names only one of the cards.
        taken = old.taken if set(new.taken) < set(old.taken) else new.taken
        self.turns[new[:2]] = new._replace(
            pack=new.pack or old.pack,
            taken=taken,
            pool=old.pool if new.pool is None else new.pool,
            is_reopened=old.is_reopened and not taken,
        )

    def correct(self, place: tuple[int, int], taken: Names) -> None:
        self.turns[place] = self.turns[place]._replace(taken=taken, is_reopened=not taken)
        self.made = None

    @property
    def taken(self) -> Names:
        return tuple(card for turn in self.turns.values() for card in turn.taken)

    @property
    def is_bare(self) -> bool:
        return not (self.turns or self.pool or self.pool_so_far or self.deck)

    @property
    def has_cards(self) -> bool:
        return bool(self.turns or self.pool or self.pool_so_far)

    @property
    def urgency(self) -> tuple[Stage, bool]:
        """An entry that is paid for and has no seat yet can wait longer than a pool."""
        is_unseated = self.stage is Stage.DRAFTING and self.is_bare and not self.draft_id
        return (Stage.BUILDING if is_unseated else self.stage), not is_unseated

    def has(self, new: Turn) -> bool:
        old = self.turns.get(new[:2])
        return bool(old and {*new.pack} <= {*old.pack} and {*new.taken} <= {*old.taken})

    def rules_out(self, new: Turn, has_just_joined: bool) -> bool:
        """Whether a turn with this pod's id must be of another seat."""
        if (old := self.turns.get(new[:2])) is None:
            return False
        if new.pack and old.pack:
            return not ({*new.pack} <= {*old.pack} or {*old.pack} <= {*new.pack})
        if not old.taken or {*old.taken} & {*new.pack, *new.taken}:
            return False
        # Another pick from the same pack may follow one that Arena refused.
        if new.pack or has_just_joined:
            return True
        return not {*new.taken} <= {*old.pack} if old.pack else new[:2] < max(self.turns)

    def fits_bots(self, new: Turn) -> bool:
        """Such a draft has no id, but each pack comes with the pool, which only grows."""
        old = self.turns.get(new[:2])
        if self.draft_id or (new.pack and self.pool and not old):
            return False
        if new.pack and old and old.pack:
            return sorted(old.pack) == sorted(new.pack)
        if new.pool is None:
            return not (old and old.pack) or {*new.taken} <= {*old.pack}
        pools = (turn.pool for turn in self.turns.values() if turn.pool is not None)
        held = max(self.pool_so_far, *pools, (), key=len)
        fewer, more = sorted((held, new.pool), key=len)
        return Counter(fewer) <= Counter(more)

    def draft(self, clock: Clock) -> LoggedDraft:
        time = clock.moment_of(self.stamp, self.event)
        if self.made is None or self.made.time != time:
            known_id = self.draft_id or self.course_id
            wins, losses = self.record or (None, None)
            logged = LoggedDraft(
                turns=[turn for _, turn in sorted(self.turns.items())],
                set_code=set_hinted_by(self.event),
                event=kind_of(self.event),
                time=time,
                draft_id=f"{POD_ID_PREFIX}{known_id}" if known_id else "",
                stated_pool=self.pool,
                deck=self.deck,
                sideboard=self.sideboard,
                wins=wins,
                losses=losses,
                pool_so_far=() if self.pool else self.pool_so_far,
            )
            self.made = without_gaps(logged)
            if not known_id and _has_opening(self.made):
                # Its saved copy has names for ids, and would count as another draft.
                self.made.draft_id = self.made.identity
        return self.made


class _Request(NamedTuple):
    """A pick that the player asked for."""

    id: str
    entry: Entry
    turn: Turn


class Entries:
    def __init__(self, clock: Clock) -> None:
        self.all: list[Entry] = []
        self.event_name = ""
        self._clock, self._numbers = clock, count()
        self._active: Entry | None = None
        """The one last acted on."""
        self._is_attended = False
        """Whether that was since Arena started."""
        self._started = self._listed = -1
        """The numbers of Arena's last start, and of its last list of the account's events."""
        self._joined: Entry | None = None
        """Since the last new turn."""
        self._repeats: list[Turn] = []
        """Since then too. They may prove to be a pod-mate's, who began with the same pick."""
        self._unanswered: deque[_Request] = deque(maxlen=_REQUESTS_KEPT)
        self._accepted: _Request | None = None
        self._replying_to = ""
        self._account = self._logged_in = ""
        """Arena logs in for each match, so the second is forgotten when a match ends."""
        self._matches: set[str] = set()

    def mark(self) -> int:
        """Every entry that is heard of from now on has a higher `heard`."""
        return next(self._numbers)

    @property
    def current(self) -> Entry | None:
        """The one last acted on. Once that has ended or Arena has restarted, the one that waits."""
        active = self._active
        shown = [
            entry
            for entry in self.all
            if entry.has_cards
            or (entry.stage is Stage.DRAFTING and (entry is active or entry.heard > self._listed))
        ]
        if active and active in shown and self._is_attended and active.stage is not Stage.ENDED:
            return active
        return max(shown, key=self._claim, default=None)

    def _claim(self, entry: Entry) -> tuple[object, ...]:
        """An entry that Arena no longer lists is over, or is another account's."""
        is_open = entry.heard > self._listed and entry.stage is not Stage.ENDED
        is_recent, is_active = entry.heard > self._started, entry is self._active
        return is_open, is_recent, entry.urgency, is_active, entry.turn_heard, entry.heard

    def take(self, message: Message) -> bool:
        """Says whether it may have changed a draft."""
        match message:
            case Started():
                self._started, self._is_attended = self.mark(), False
                self._joined, self._repeats, self._logged_in = None, [], ""
                self._unanswered.clear()
            case Listing():
                self._listed = self.mark()
            case Joined(event):
                self._join(event)
            case Seen():
                self._take_turn(message)
            case Replying(request_id):
                self._replying_to = request_id
                return False
            case Answered(is_accepted):
                self._take_answer(is_accepted)
                return not is_accepted
            case Course():
                self._take_course(message)
            case LoggedIn(account):
                self._account = self._logged_in = account
            case MatchEnded():
                self._take_result(message)
        return True

    def _begin(self, event: str) -> Entry:
        self.all.append(Entry(event, self._clock.now))
        return self.all[-1]

    def _hear(self, entry: Entry, is_acted_on: bool) -> None:
        entry.heard, entry.made = self.mark(), None
        entry.logged_in = self._logged_in or entry.logged_in
        if is_acted_on:
            self._active, self._is_attended = entry, True

    def _likeliest_first(self) -> list[Entry]:
        """Several accounts may be in one event, and the one in use was heard of last."""
        return sorted(self.all, key=lambda entry: (entry.stage is Stage.ENDED, -entry.heard))

    def _join(self, event: str) -> None:
        self.event_name = event
        if has_ready_made_deck(event):
            return
        entry = next((e for e in self.all[::-1] if e.event == event), None)
        if entry is None or not entry.is_bare or entry.draft_id:
            entry = self._begin(event)
        if is_limited := is_named_limited(event):
            entry.stage = Stage.DRAFTING
        # Joining a constructed event is no reason to leave the last draft.
        self._hear(entry, is_acted_on=is_limited)
        self._joined, self._repeats = entry, []

    def _take_turn(self, seen: Seen) -> None:
        entry = self._against_people(seen) if seen.draft_id else self._against_bots(seen)
        turn, place = seen.turn, seen.turn[:2]
        is_resumed = entry.turn_heard < self._started and not self._joined
        if not entry.has(turn):
            self._joined, self._repeats = None, []
        elif self._joined:
            self._repeats.append(turn)
        if turn.pack or turn.taken:
            entry.add(turn)
            if not entry.pool:
                entry.stage = Stage.DRAFTING
        elif turn.pool:
            entry.pool, entry.stage = turn.pool, Stage.BUILDING
        if turn.taken:
            self._unanswered.append(_Request(seen.request_id, entry, turn))
        elif is_resumed and turn.pack and place == max(entry.turns) != entry.confirmed:
            entry.doubted = entry.turns[place]
            entry.correct(place, ())
        if (doubted := entry.doubted) and (place > doubted[:2] or turn.taken):
            entry.doubted = None
            if not entry.turns[doubted[:2]].taken:
                entry.correct(doubted[:2], doubted.taken)
        entry.event = entry.event or seen.event
        self._hear(entry, is_acted_on=True)
        entry.turn_heard, self.event_name = entry.heard, entry.event

    def _take_answer(self, is_accepted: bool) -> None:
        """A double click sends two picks, of which Arena refuses only the second."""
        waiting, wanted, self._replying_to = self._unanswered, self._replying_to, ""
        request = next((r for r in reversed(waiting) if r.id == wanted or not wanted), None)
        if request is None:
            return
        entry, place = request.entry, request.turn[:2]
        # A repeated line is the same request.
        others = [r for r in waiting if r != request and r.entry is entry and r.turn[:2] >= place]
        self._unanswered = deque(others, _REQUESTS_KEPT)
        if is_accepted:
            self._accepted, entry.confirmed = request, place
        standing = [
            other.turn.taken
            for other in (*others, self._accepted)
            if other and other.entry is entry and other.turn[:2] == place
        ]
        if not is_accepted or standing[-1] != entry.turns[place].taken:
            entry.correct(place, standing[-1] if standing else ())

    def _against_people(self, seen: Seen) -> Entry:
        """Its messages seldom name the event, so it is the one just joined, if that is unused."""
        pod = [entry for entry in self.all[::-1] if entry.draft_id == seen.draft_id]
        seats = [entry for entry in pod if not entry.rules_out(seen.turn, bool(self._joined))]
        if seats:
            return max(seats, key=lambda seat: (seat.heard, seat.has(seen.turn)))
        unused = [
            entry
            for entry in self._likeliest_first()
            if not (entry.turns or entry.pool or entry.deck or entry.draft_id)
            and seen.event in ("", entry.event)
            and (entry is self._joined or entry.stage is Stage.DRAFTING or "Draft" in entry.event)
            and (entry is self._joined or not re.search("Quick|Bot|Sealed", entry.event))
        ]
        entry = self._joined if self._joined and self._joined in unused else None
        entry = entry or next(iter(unused), None) or self._begin("")
        entry.draft_id = seen.draft_id
        if pod:
            entry.event = entry.event or pod[0].event
            for turn in self._repeats:
                entry.add(turn)
        return entry

    def _against_bots(self, seen: Seen) -> Entry:
        entries = (entry for entry in self._likeliest_first() if entry.event == seen.event)
        return next((e for e in entries if e.fits_bots(seen.turn)), None) or self._begin(seen.event)

    def _take_course(self, course: Course) -> None:
        entry = self._entry_of(course)
        is_drafted = course.draft_id or (entry and entry.turns) or course.stage is Stage.DRAFTING
        if not is_drafted and has_ready_made_deck(course.event, course.pool):
            return
        if entry is None:
            # Arena lists every event ever entered, constructed ones too.
            is_draft = course.stage is Stage.DRAFTING or "draft" in course.event.lower()
            if not (course.pool or (course.course_id and is_draft)):
                return
            entry = self._begin(course.event)
        entry.event = course.event
        entry.course_id = entry.course_id or course.course_id
        entry.draft_id = entry.draft_id or course.draft_id
        if course.stage is Stage.DRAFTING:
            entry.pool_so_far = max(course.pool, entry.pool_so_far, key=len)
        else:
            entry.pool = course.pool or entry.pool
        if course.record and sum(course.record) >= sum(entry.record or ()):
            entry.record = course.record
        if course.deck:
            entry.deck, entry.sideboard = course.deck, course.sideboard
        if course.stage is not Stage.UNKNOWN and not (
            entry.pool and course.stage is Stage.DRAFTING
        ):
            entry.stage = course.stage
        is_submitted = not course.course_id
        is_acted_on = entry.has_cards and (is_submitted or entry is self._joined)
        if entry is self._joined and entry.pool:
            self._joined = None
        self._hear(entry, is_acted_on)

    def _entry_of(self, course: Course) -> Entry | None:
        entries = self._likeliest_first()
        for entry in entries:
            if course.course_id and entry.course_id == course.course_id:
                return entry
        for entry in entries:
            if course.draft_id and entry.draft_id == course.draft_id:
                held = entry.pool or entry.taken
                if len(course.pool) < len(held) or not are_of_another_pool(held, course.pool):
                    return entry
        for entry in entries:
            if (entry.course_id and course.course_id) or _differ(entry.draft_id, course.draft_id):
                continue
            held = entry.pool or entry.taken
            if course.deck and not course.pool:
                fits = not entry.pool or 2 * len({*course.deck} & {*held}) > len({*course.deck})
            else:
                fits = not course.pool or not are_of_another_pool(held, course.pool)
            if entry.event == course.event and fits:
                return entry
            # The log began in the middle of this draft, so only its cards tell its event.
            if not entry.event and held and Counter(held) <= Counter(course.pool):
                return entry
        return None

    def _take_result(self, match: MatchEnded) -> None:
        account, self._logged_in = self._account, ""
        won = match.won_by_account.get(account)
        own = [
            entry
            for entry in self._likeliest_first()
            if entry.event == match.event
            and entry.player in ("", account)
            and entry.stage is not Stage.ENDED
        ]
        if not own or won is None or match.match_id in self._matches:
            return
        entry = min(own, key=lambda e: (e.is_bare, e.logged_in not in ("", account)))
        self._matches.add(match.match_id)
        wins, losses = entry.record or (0, 0)
        entry.record, entry.player = (wins + won, losses + (not won)), account
        entry.stage = Stage.PLAYING
        self._hear(entry, is_acted_on=entry.has_cards)


def _has_opening(draft: LoggedDraft) -> bool:
    return [turn[:2] for turn in draft.turns[:2] if turn.pack and turn.taken] == [(0, 0), (0, 1)]


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other
