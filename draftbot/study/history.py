"""A player's drafts together: their records, their totals, and the leaks that recur."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path
from typing import TypeVar

from draftbot.advisor.resolver import Resolver
from draftbot.core.display import displayed
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import files_in
from draftbot.core.files.storage import set_code
from draftbot.core.intervals import win_rate_interval
from draftbot.core.messages import framed
from draftbot.core.notices import collect_notices
from draftbot.core.progress import Steps
from draftbot.core.records import shown
from draftbot.core.words import counted, event_name, percent, span
from draftbot.datasets.arena_games.reader import read_games
from draftbot.datasets.formats.arena_events import has_ready_made_deck
from draftbot.datasets.joining import is_quick_draft
from draftbot.datasets.seats import POD_ID_PREFIX, seat_among, seat_from_text
from draftbot.datasets.single import every_draft
from draftbot.study.draft_summary import DraftSummary
from draftbot.study.game_history import GameHistory, game_history, limited_games
from draftbot.study.game_review.habits import leaks_in_games
from draftbot.study.history_files import Summariser
from draftbot.study.leaks import FEWEST_DRAFTS, Leak, deck_leaks, pick_leaks
from draftbot.study.saved_drafts import SavedDrafts, saved_drafts
from draftbot.study.saved_games import save_game

log = logging.getLogger(__name__)

# Fewer picks than one pack's say little about a habit.
_FEWEST_PICKS = 13


@dataclass(frozen=True)
class Total:
    name: str
    drafts: int
    wins: int
    losses: int
    win_rate: float | None
    interval: tuple[float, float] | None

    @shown
    def title(self) -> str:
        return event_name(self.name)

    @shown
    def record(self) -> str:
        return f"{self.wins}-{self.losses}" if self.interval else "-"

    @shown
    def rate(self) -> str:
        """With its 95% interval."""
        if not self.interval:
            return "no games"
        return f"{self.win_rate:.0%} ({span(self.interval, partial(percent, decimals=0))})"


@dataclass(frozen=True)
class SetTotal(Total):
    set: str


@dataclass(frozen=True)
class ColorsTotal(Total):
    colors: str


@dataclass(frozen=True)
class EventTotal(Total):
    event: str


Group = TypeVar("Group", SetTotal, ColorsTotal, EventTotal)


@displayed(
    "summary drafts wins losses win_rate interval leaks", "by_draft", "id set event wins losses"
)
@dataclass(frozen=True)
class History:
    drafts: int
    wins: int
    losses: int
    win_rate: float | None
    interval: tuple[float, float] | None
    by_set: list[SetTotal]
    by_colors: list[ColorsTotal]
    by_event: list[EventTotal]
    leaks: list[Leak]
    by_draft: list[DraftSummary]
    """Newest first."""
    summary: str
    notices: list[str]
    games: GameHistory
    """Of the games that Arena's log has shown move by move, which may be fewer than the record."""

    @property
    def totals(self) -> dict[str, Sequence[Total]]:
        return {"Set": self.by_set, "Colours": self.by_colors, "Event": self.by_event}


def log_files(logs: Sequence[Path]) -> list[Path]:
    for path in logs:
        if not path.exists():
            raise FormatError(f"{path}: no such file or folder.")
    files = (file for path in logs for file in (files_in(path) if path.is_dir() else [path]))
    return list(dict.fromkeys(files))


def save_drafts_in(logs: Sequence[Path], resolver: Resolver) -> int:
    """Add them to the saved drafts, and return how many were new."""
    before, saved = len(saved_drafts()), SavedDrafts(most=None)
    for path in log_files(logs):
        try:
            for draft in every_draft(path):
                if draft.pool:
                    saved.save(resolver.draft(draft).log)
        except FormatError as error:
            log.warning(framed("", error.message, " It is left out."))
    return len(saved_drafts()) - before


def save_logs(logs: Sequence[Path], resolver: Resolver) -> tuple[int, int]:
    """Returns how many drafts and how many Limited games were new."""
    drafts, games = save_drafts_in(logs, resolver), 0
    for path in log_files(logs):
        # What is wrong with a file has just been reported.
        with suppress(FormatError):
            games += sum(save_game(resolver, game) for game in read_games(path) if game.is_limited)
    return drafts, games


def history(
    resolver: Resolver,
    logs: Sequence[Path],
    code: str | None,
    progress: Steps = lambda *_: None,
    may_share: bool = False,
) -> History:
    """With `may_share`, many new drafts go to several processes; see `shared_out`."""
    code = set_code(code) if code else None
    with collect_notices() as notices:
        summariser = Summariser(resolver, may_share)
        files = log_files(logs) if logs else None
        found = summariser.of_files(saved_drafts() if files is None else files, progress)
        # The saved drafts of an earlier release may include Jump In.
        drafted = (draft for draft in found if not has_ready_made_deck(draft.event))
        every = [_whole(parts, summariser) for parts in _by_draft(drafted)]
        played = [game for game in limited_games(resolver, files) if code in (None, game.set)]
        in_games = leaks_in_games(resolver, played, files or (), progress)
    drafts = [draft for draft in every if code in (None, draft.set)]
    drafts.reverse()
    drafts.sort(key=lambda draft: draft.time or "", reverse=True)
    if unreviewed := [draft for draft in drafts if not draft.is_reviewed]:
        problem = f"Only wins and losses are counted for {counted(len(unreviewed), 'draft')}. "
        notices.append(framed(problem, unreviewed[0].summary))
    judged = {
        draft.id: draft.disagreements
        for draft in drafts
        if draft.is_reviewed and draft.picks >= _FEWEST_PICKS
    }
    gains = [draft.deck_gain for draft in drafts if draft.deck_gain is not None]
    leaks = [*pick_leaks(judged), *deck_leaks(gains), *in_games]
    total = Total(*_figures("", drafts))
    if drafts:
        summary = _summary(total, len(judged), leaks)
    elif every:
        summary = (
            f"No draft is of {code}. Those here are of {', '.join(sorted({d.set for d in every}))}."
        )
    elif logs:
        summary = "Those logs hold no draft."
    else:
        summary = "No draft has been saved yet. Draft in Arena with draftbot running, or practise."
    return History(
        total.drafts,
        total.wins,
        total.losses,
        total.win_rate,
        total.interval,
        _totals(SetTotal, drafts, lambda draft: draft.set),
        _totals(ColorsTotal, drafts, lambda draft: draft.colors.rstrip("wubrg")),
        _totals(EventTotal, drafts, lambda draft: draft.event),
        leaks,
        drafts,
        summary,
        notices,
        game_history(played),
    )


def _by_draft(summaries: Iterable[DraftSummary]) -> list[list[DraftSummary]]:
    """One draft may be in several logs: its picks in one, and its last games in another."""
    drafts: list[list[DraftSummary]] = []
    seats: dict[int, list[str]] = defaultdict(list)
    places: dict[str, list[int]] = defaultdict(list)
    for summary in summaries:
        marked = {at for mark in summary.fingerprints for at in places[mark]}
        similar = [
            at for at in sorted(marked) if all(_is_same(part, summary) for part in drafts[at])
        ]
        records = ([*map(seat_from_text, seats[at])] for at in similar)
        own = seat_among(seat_from_text(summary.seat), records) if similar else None
        at = len(drafts) if own is None else similar[own]
        if at == len(drafts):
            drafts.append([])
        drafts[at].append(summary)
        if summary.seat not in seats[at]:
            seats[at].append(summary.seat)
        for mark in summary.fingerprints:
            places[mark].append(at)
    return drafts


def _is_same(one: DraftSummary, other: DraftSummary) -> bool:
    """The same pod, of two that share a pack, an id or a pool. Practice can repeat its packs."""
    if not (one.picks and other.picks):
        return True
    has_ids = all(part.logged_id.startswith(POD_ID_PREFIX) for part in (one, other))
    if is_quick_draft(one.event) and one.event == other.event and not has_ids:
        return True
    if one.logged_id and other.logged_id:
        return one.logged_id == other.logged_id
    return not (one.time and other.time) or one.time == other.time


def _whole(parts: Sequence[DraftSummary], summariser: Summariser) -> DraftSummary:
    """Where no log has all of its picks, pool and deck, it is reviewed from all together."""
    fullest = reduce(_merged, parts)
    shown = [_shown(part) for part in parts] if len(parts) > 1 else [set()]
    if set().union(*shown) in shown:
        return fullest
    whole = summariser.of_parts(parts)
    return replace(whole, id=fullest.id, log=fullest.log, is_saved=fullest.is_saved)


def _shown(part: DraftSummary) -> set[object]:
    seat = seat_from_text(part.seat)
    packs = (("pack", *turn[:2]) for turn in seat.turns if turn.pack)
    picks = (("pick", *turn[:2]) for turn in seat.turns if turn.taken)
    return {*packs, *picks, *["pool"] * bool(seat.stated_pool), *["deck"] * part.is_your_deck}


def _merged(one: DraftSummary, other: DraftSummary) -> DraftSummary:
    fuller = max(one, other, key=lambda draft: (draft.picks, draft.is_saved, draft.games))
    later = max(fuller, one, other, key=lambda draft: (draft.games, draft.is_your_deck))
    fuller = replace(fuller, wins=later.wins, losses=later.losses)
    if not later.is_your_deck:
        return fuller
    return replace(
        fuller, colors=later.colors, deck=later.deck, is_your_deck=True, deck_gain=later.deck_gain
    )


def _figures(
    name: str, drafts: Sequence[DraftSummary]
) -> tuple[str, int, int, int, float | None, tuple[float, float] | None]:
    wins, games = sum(draft.wins or 0 for draft in drafts), sum(draft.games for draft in drafts)
    interval = win_rate_interval(wins / games, games) if games else None
    return name, len(drafts), wins, games - wins, wins / games if games else None, interval


def _totals(
    kind: type[Group], drafts: Sequence[DraftSummary], key: Callable[[DraftSummary], str]
) -> list[Group]:
    groups = defaultdict[str, list[DraftSummary]](list)
    for draft in drafts:
        groups[key(draft) or "unknown"].append(draft)
    totals = (kind(*_figures(name, group), name) for name, group in groups.items())
    return sorted(totals, key=lambda total: (-total.drafts, total.name))


def _summary(total: Total, judged: int, leaks: Sequence[Leak]) -> str:
    text = counted(total.drafts, "draft")
    if total.interval:
        text += f", {total.wins} won and {total.losses} lost: {total.rate}."
    else:
        text += ", with no games recorded."
    if leaks:
        return f"{text} Your plainest leak: {leaks[0].title.lower()}."
    if judged < FEWEST_DRAFTS:
        return f"{text} Naming a leak takes at least {FEWEST_DRAFTS} reviewed drafts."
    return f"{text} No leak holds across them."
