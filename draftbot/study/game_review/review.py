"""One game with its replay and its review."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from draftbot.advisor.mulligan import MulliganAdvice
from draftbot.advisor.remarks import Remark
from draftbot.advisor.resolver import Resolver
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import framed
from draftbot.core.notices import collect_notices
from draftbot.core.records import HIDDEN, INLINE, Row, shown
from draftbot.core.words import counted
from draftbot.games.magic.replay import Replay
from draftbot.study.game_replay import ObjectNames, ReplayMaker
from draftbot.study.game_review.combat import CombatReview
from draftbot.study.game_review.hands import (
    HandsToJudge,
    decided_hands,
    hand_remarks,
    hands_to_judge,
    judged_before,
)
from draftbot.study.game_review.land_luck import land_luck
from draftbot.study.game_review.turns import unused_cards
from draftbot.study.games import GameSummary, OpenedGame


@dataclass(frozen=True, eq=False)
class GameTurn(Row):
    turn: int
    active: str
    lines: list[str]
    life: int
    """Like `opponent_life`, at its end."""
    opponent_life: int


@displayed("about summary remarks", "remarks", "title text")
@dataclass(frozen=True, eq=False)
class GameReview(Row):
    game: GameSummary = field(metadata=INLINE)
    replay: Replay
    judged_hands: list[MulliganAdvice]
    """Each seven, as `mulligan` judges it."""
    is_whole: bool
    """False while the hands have yet to be judged, which takes simulated games."""
    notices: list[str]
    of_the_play: list[Remark] = field(metadata=HIDDEN)

    @shown
    def remarks(self) -> list[Remark]:
        return [*hand_remarks(self.game, self.judged_hands), *self.of_the_play]

    @shown
    def about(self) -> str:
        game = self.game
        facts = [f"{game.result} after {counted(game.turns, 'turn')}", game.start]
        problem = f" This game is incomplete: {game.problem}." if game.problem else ""
        return f"{', '.join(filter(None, facts))}.{problem}"

    @shown
    def summary(self) -> str:
        faults = sum(remark.is_fault for remark in self.remarks)
        found = (
            f"{counted(faults, 'thing')} to look at." if faults else "No slip that can be shown."
        )
        hand = "" if self.is_whole else " The opening hand has not been judged yet."
        return f"{found}{hand} Other choices are not judged."

    @shown
    def timeline(self) -> list[GameTurn]:
        turns = ([*steps] for _, steps in groupby(self.replay.steps, lambda step: step.turn))
        return [
            GameTurn(end.turn, end.active, [s.text for s in steps], end.you.life, end.opponent.life)
            for steps in turns
            for end in steps[-1:]
        ]

    def with_hands(self, judged: Sequence[MulliganAdvice]) -> "GameReview":
        notices = [*self.notices, *(notice for hand in judged for notice in hand.notices)]
        return replace(
            self, judged_hands=[*judged], is_whole=True, notices=[*dict.fromkeys(notices)]
        )


def quick_review(resolver: Resolver, opened: OpenedGame) -> GameReview:
    """It compiles nothing, so it has the hands only if they have been judged before."""
    game, summary = opened.game, opened.summary
    with collect_notices() as notices:
        names = ObjectNames(game, opened.cards)
        made = ReplayMaker(game, names)
        combat = CombatReview(resolver, game, names, made.places)
        slips = [
            *unused_cards(game, names.cards, made.places),
            *combat.missed_lethals(),
            *combat.missed_block(),
        ]
        judged = judged_before(resolver, summary) if decided_hands(game) else []
    remarks = [*land_luck(game, names.cards), *sorted(slips, key=lambda slip: slip.step or 0)]
    cards = tuple(card for card in dict.fromkeys(names.cards.values()) if card.features)
    against = f" against {summary.opponent_colors}" if summary.opponent_colors else ""
    replay = Replay(summary.title + against, made.steps, cards)
    found = GameReview(summary, replay, [], False, notices, remarks)
    return found if judged is None else found.with_hands(judged)


def begun_review(
    resolver: Resolver, opened: OpenedGame, is_kept: bool = True
) -> tuple[GameReview, HandsToJudge | None]:
    """With what is left to do, if anything is."""
    found = quick_review(resolver, opened)
    if found.is_whole:
        return found, None
    try:
        return found, hands_to_judge(resolver, opened, is_kept)
    except DraftbotError as error:
        notice = framed("The opening hand cannot be judged: ", error.message)
        return replace(found, is_whole=True, notices=[*found.notices, notice]), None


def review_game(resolver: Resolver, opened: OpenedGame, quick: bool = False) -> GameReview:
    if quick:
        return quick_review(resolver, opened)
    found, left = begun_review(resolver, opened)
    return found.with_hands(left.judge()) if left else found
