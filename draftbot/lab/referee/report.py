"""How often the engine agrees with Arena, over the games of some logs."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from draftbot.advisor.resolver import Resolver
from draftbot.core.display import displayed
from draftbot.core.errors import FormatError
from draftbot.core.messages import Action, Message
from draftbot.core.notices import collect_notices
from draftbot.core.progress import progress_bar
from draftbot.core.records import Row, shown
from draftbot.core.words import counted
from draftbot.datasets.arena_games.reader import read_games
from draftbot.datasets.formats.arena_events import set_hinted_by
from draftbot.datasets.skipped import Skipped
from draftbot.games.magic.logged.cards import ArenaCards
from draftbot.lab.referee.judging import Verdict, verdicts
from draftbot.lab.referee.skipping import Skip
from draftbot.lab.referee.steps import StepKind

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Tally(Row):
    checked: int
    agreed: int
    skipped: int

    @classmethod
    def of(cls, found: Sequence[Verdict]) -> Self:
        skipped = sum(verdict.skip is not None for verdict in found)
        return cls(len(found) - skipped, sum(verdict.agrees for verdict in found), skipped)


@dataclass(frozen=True, eq=False)
class Disagreement(Row):
    game: str
    turn: int
    card: str
    arena: str
    ours: str
    step: str
    state: int
    """Arena's `gameStateId` at the start of the step."""


@displayed(
    "games checked agreed skipped disagreements", "disagreements", "game turn card arena ours"
)
@dataclass(frozen=True, eq=False)
class RefereeReport(Row):
    games: int
    checked: int
    agreed: int
    skipped: int
    disagreements: list[Disagreement]
    skipped_by_reason: dict[str, int]
    by_step: dict[str, Tally]
    by_format: dict[str, Tally]
    disputed_cards: list[str]
    """Those whose own ability disagreed, where no other card could be the cause."""
    notices: list[str]

    @shown
    def summary(self) -> str:
        steps = self.checked + self.skipped
        start = f"{counted(self.games, 'game')}, {counted(steps, 'step')}."
        if not self.checked:
            return f"{start} None could be checked."
        return (
            f"{start} Checked {self.checked:,} ({self.checked / steps:.1%}), of which "
            f"{self.agreed:,} agreed ({self.agreed / self.checked:.1%})."
        )


@dataclass(frozen=True)
class _Judged:
    is_limited: bool
    event: str
    updates: int
    verdicts: list[Verdict]


def referee(resolver: Resolver, logs: Sequence[Path], limited_only: bool = False) -> RefereeReport:
    """A game that several logs hold counts once. Raises FormatError."""
    if not logs:
        raise FormatError("there is no log to check. Name Arena's Player.log, or a folder.")
    if missing := [path for path in logs if not path.exists()]:
        raise FormatError(f"{missing[0]}: no such file or folder.")
    resolver.log = resolver.log or next(filter(Path.is_file, logs), None)
    cards, skipped = ArenaCards(resolver.finder, are_disputes_kept=False), Skipped()
    games: dict[str, _Judged] = {}
    with collect_notices() as notices, progress_bar("Checking games", None):
        for game in (game for path in logs for game in read_games(path, skipped)):
            is_fuller = game.id not in games or len(game.steps) > games[game.id].updates
            if is_fuller and (game.is_limited or not limited_only):
                found = [*verdicts(game, cards)]
                games[game.id] = _Judged(game.is_limited, game.event, len(game.steps), found)
        skipped.report("Files that were not read whole")
        _warn_of_missing_sets(resolver, games.values())
    if not games:
        raise FormatError(f"those logs hold no {'Limited ' * limited_only}game.")
    return _report(games, notices)


def _warn_of_missing_sets(resolver: Resolver, games: Iterable[_Judged]) -> None:
    lacking = (game for game in games if any(v.skip is Skip.NOT_ON_HAND for v in game.verdicts))
    for code in sorted({set_hinted_by(game.event) for game in lacking if game.is_limited}):
        if code and not resolver.is_on_hand(code):
            problem = f"The cards of {code} are not on hand, so steps with them were skipped."
            log.warning(Message(problem, Action.FETCH(code), Action.GIVE_CARDS()))


def _report(games: dict[str, _Judged], notices: list[str]) -> RefereeReport:
    every = [verdict for game in games.values() for verdict in game.verdicts]
    formats = {
        name: [v for game in games.values() if game.is_limited == is_limited for v in game.verdicts]
        for name, is_limited in (("limited", True), ("constructed", False))
    }
    total = Tally.of(every)
    return RefereeReport(
        len(games),
        total.checked,
        total.agreed,
        total.skipped,
        [
            Disagreement(id, one.turn, one.card, one.arena, one.ours, one.kind.value, one.state)
            for id, game in games.items()
            for one in game.verdicts
            if one.arena
        ],
        dict(Counter(one.skip.value for one in every if one.skip).most_common()),
        {kind.value: Tally.of([one for one in every if one.kind is kind]) for kind in StepKind},
        {name: Tally.of(found) for name, found in formats.items()},
        sorted({one.card for one in every if one.is_to_blame}),
        notices,
    )
