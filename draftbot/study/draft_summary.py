"""What a history keeps of each draft."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from draftbot.advisor.draft import Draft
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import framed
from draftbot.core.notices import collect_notices
from draftbot.core.records import HIDDEN, shown
from draftbot.core.words import event_name
from draftbot.datasets.joining import fingerprints, is_quick_draft
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.seats import POD_ID_PREFIX, seat_as_text
from draftbot.decks.deck import main_pair
from draftbot.drafting.limit import Limit
from draftbot.study.leaks import Slip, leans_of
from draftbot.study.review import JudgedDraft, Review, judged, pools_by_the_advice, review_of
from draftbot.study.review_cache import digest

# Between two cards that seldom make a deck, the choice shows no habit.
_LIKELY_PLAYED = 0.4


@dataclass(frozen=True)
class DraftSummary:
    id: str
    """A saved draft's is the name of its file."""
    log: str
    """For `draftbot review`."""
    set: str
    event: str
    time: str | None
    wins: int | None
    losses: int | None
    picks: int
    """Made from packs that the log shows."""
    logged_id: str = field(metadata=HIDDEN)
    fingerprints: list[str] = field(metadata=HIDDEN)
    seat: str = field(default="", metadata=HIDDEN)
    """Its cards, if its id is that of a whole pod or may be missing."""
    is_saved: bool = False
    is_reviewed: bool = False
    colors: str = ""
    deck: dict[str, int] = field(default_factory=dict)
    is_your_deck: bool = False
    """Else the log shows none, and this is the suggested one."""
    deck_gain: float | None = None
    """Of the suggested deck on yours."""
    total_cost: float | None = None
    total_interval: tuple[float, float] | None = None
    is_provisional: bool = False
    agreement: float | None = None
    summary: str = ""
    disagreements: list[Slip] = field(default_factory=list)
    """Costliest first."""

    @shown
    def event_name(self) -> str:
        return event_name(self.event)

    @shown
    def record(self) -> str:
        return "-" if self.wins is None else f"{self.wins}-{self.losses or 0}"

    @property
    def games(self) -> int:
        return (self.wins or 0) + (self.losses or 0)


def summaries_of(drafts: Sequence[Draft | DraftSummary]) -> list[tuple[DraftSummary, list[str]]]:
    """Each with its notices. A summary stands for a draft that could not be read."""
    found, notices, summaries = dict[int, JudgedDraft](), [], {}
    for at, draft in enumerate(drafts):
        with collect_notices() as own:
            if isinstance(draft, DraftSummary):
                summaries[at] = draft
            else:
                try:
                    found[at] = judged(draft, Limit())
                except DraftbotError as error:
                    summaries[at] = unreviewed(draft.log, error)
        notices.append(own)
    for (at, each), pool in zip(found.items(), pools_by_the_advice([*found.values()]), strict=True):
        with collect_notices() as own:
            try:
                summaries[at] = _reviewed(each, review_of(each.draft, each.picks, pool, Limit()))
            except DraftbotError as error:
                summaries[at] = unreviewed(each.draft.log, error)
        notices[at] += own
    return [(summaries[at], own) for at, own in enumerate(notices)]


def unreviewed(draft: LoggedDraft, error: DraftbotError) -> DraftSummary:
    """It keeps its record, and says why."""
    return replace(_record_of(draft), summary=framed("Not reviewed: ", error.message))


def _record_of(draft: LoggedDraft) -> DraftSummary:
    """Without its `id` and `log`."""
    return DraftSummary(
        id="",
        log="",
        set=draft.set_code,
        event=draft.event,
        time=draft.time.isoformat(timespec="seconds") if draft.time else None,
        wins=draft.wins,
        losses=draft.losses,
        picks=sum(len(turn.taken) for turn in draft.turns if turn.pack),
        logged_id=draft.draft_id,
        fingerprints=[digest(mark) for mark in _telling(draft)],
        seat=seat_as_text(draft) if _is_told_by_cards(draft) else "",
    )


def _is_told_by_cards(draft: LoggedDraft) -> bool:
    return draft.draft_id.startswith(POD_ID_PREFIX) or is_quick_draft(draft.event)


def _telling(draft: LoggedDraft) -> list[object]:
    """The first few and the last are enough to know a draft again."""
    marks = list(fingerprints(draft))
    return [*marks[:4], *marks[4:][-2:]]


def _reviewed(found: JudgedDraft, review: Review) -> DraftSummary:
    slips = []
    for at in filter(found.disagreements.__contains__, review.costliest):
        row, disagreement = review.picks[at], found.disagreements[at]
        pool = disagreement.situation.pool
        taken, advised = found.draft.known([row.taken, row.advised or ""])
        matters = disagreement.play_chance >= _LIKELY_PLAYED
        leans = leans_of(taken, advised, len(pool), main_pair(pool)) if matters else {}
        place = row.pack_number, row.pick_number
        slips.append(Slip(*place, taken.name, advised.name, row.cost or 0, row.verdict, leans))
    deck = review.your_deck or review.deck
    return replace(
        _record_of(found.draft.log),
        is_reviewed=True,
        colors=deck.colors if deck else "",
        deck=deck.cards if deck else {},
        is_your_deck=review.your_deck is not None,
        deck_gain=review.deck_difference.gain if review.deck_difference else None,
        total_cost=review.total_cost,
        total_interval=review.total_interval,
        is_provisional=review.is_provisional,
        agreement=review.agreement,
        summary=review.summary,
        disagreements=slips,
    )
