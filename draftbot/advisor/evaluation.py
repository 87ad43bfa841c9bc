"""The evaluator's verdict on a deck, with the games that it plays as detail."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from draftbot.advisor.building import BuildRequest, build
from draftbot.advisor.comparison import OPPONENTS, OtherBuild, other_builds, rated_builds
from draftbot.advisor.reading import CardList, Given, Role, decks_of, event_of, read_lists
from draftbot.advisor.resolver import Resolver
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.core.records import Row, key, shown
from draftbot.core.words import counted, percent, span
from draftbot.decks.assessment import Assessment, assess
from draftbot.decks.deck import Deck
from draftbot.drafting.limit import Limit
from draftbot.drafting.results import Games, Matchup, Played
from draftbot.models.context import SetContext
from draftbot.models.evaluator.deck_scorer import win_chance

if TYPE_CHECKING:
    import pandas

_FEW_EXACT = 0.6
_FEW_GAMES = 100
_TROUBLE = {
    "mulligan": "A mulligan",
    "few_lands": "Under 4 lands on turn 5",
    "missing_color": "A colour missing on turn 5",
    "flood": "60% lands or more",
}


@displayed(
    "set predicted_win_rate predicted_interval games win_rate interval",
    "cuts",
    "out into gain interval verdict",
)
@dataclass(frozen=True, repr=False, eq=False)
class Report(Assessment, Games):
    predicted_against: float | None
    """Its expected real win rate against a single deck, if that is whom it played."""
    build_rows: list[OtherBuild] = field(metadata=key("builds"))

    @shown
    def games_summary(self) -> str:
        return (
            f"A bot won {percent(self.win_rate)} ({span(self.interval)}) with it in "
            f"{counted(self.games, 'game')} against {OPPONENTS[self.field]}: "
            f"{percent(self.on_play_win_rate)} on the play, {percent(self.on_draw_win_rate)} on the "
            "draw. It plays some cards badly, so go by the expected win rate."
        )

    @shown
    def named_trouble(self) -> dict[str, float]:
        return {_TROUBLE[kind]: share for kind, share in self.mana_trouble.items()}

    @shown
    def main_matchups(self) -> list[Matchup]:
        """Best first, of those with enough games to compare."""
        rows = [row for row in self.matchup_rows if row.games >= _FEW_GAMES]
        return sorted(rows, key=lambda row: -row.win_rate) if len(rows) > 1 else []

    @shown
    def support_summary(self) -> str:
        cards = counted(sum(self.support.values()), "card")
        return f"Simulated in full: {self.support['exact']} of {cards} besides basic lands."

    @property
    def cards(self) -> "pandas.DataFrame":
        """Each card's simulated win rate when drawn, best first."""
        return _frame(self.card_rows)

    @property
    def matchups(self) -> "pandas.DataFrame":
        """Win rates by the opponent's main colours."""
        return _frame(self.matchup_rows)

    @property
    def builds(self) -> "pandas.DataFrame":
        """Other builds of the pool, best first."""
        return _frame(self.build_rows)


def _frame(rows: Sequence[Row]) -> "pandas.DataFrame":
    import pandas  # noqa: PLC0415 (start-up time)

    return pandas.DataFrame([dict(row) for row in rows])


@dataclass(frozen=True)
class Evaluation:
    """A deck and whom it meets."""

    deck: Deck
    against: Deck | None = None
    sealed: bool | None = None
    """Whether the field is of sealed decks. By default the size of the pool tells."""
    played: Sequence[str] = ()
    """The deck that the player made of this pool, to compare it with."""
    with_log: bool = False
    event: str = ""
    """Its name tells whether hands are smoothed."""


def read_evaluation(
    resolver: Resolver,
    ours: CardList,
    against: Given | None = None,
    code: str | None = None,
    request: BuildRequest = BuildRequest(),
    sealed: bool | None = None,
) -> tuple[SetContext, Evaluation]:
    """A pool is built first. A deck is rebuilt only if that is asked for."""
    rivals = [] if against is None else [CardList(against, Role.DECK, label="against")]
    context, (given, *theirs) = read_lists(resolver, [ours, *rivals], code)
    if ours.role is Role.POOL:
        given = build(context, given, replace(request, keep_deck=True))
    elif request.optimize or not request.is_plain:
        raise DraftbotError(
            "colours, lands, pins and bans are for a pool, and this is a finished deck."
        )
    deck, *rival = decks_of(context, [given, *theirs])
    return context, Evaluation(deck, next(iter(rival), None), sealed, event=event_of(ours.given))


def evaluate(context: SetContext, asked: Evaluation, limit: Limit) -> Report:
    return report_of(context, asked, play(context, asked, limit))


def play(context: SetContext, asked: Evaluation, limit: Limit) -> Played:
    """The slow part."""
    from draftbot.drafting import matches  # noqa: PLC0415 (Numba)

    deck, others = asked.deck, other_builds(context, asked.deck, asked.played).values()
    against = asked.against or (deck.is_sealed if asked.sealed is None else asked.sealed)
    return matches.play(context, deck, [*others], limit.at(asked.event), against, asked.with_log)


def report_of(context: SetContext, asked: Evaluation, played: Played) -> Report:
    deck, evaluator, support = asked.deck, context.evaluator, played.games.support
    assessment, others = assess(context, deck), other_builds(context, deck, asked.played)
    if support["exact"] < _FEW_EXACT * (total := sum(support.values())):
        assessment.notices.append(
            f"Only {support['exact']} of its {total} cards are simulated in full, so "
            "the simulated games say little."
        )
    head_to_head = None
    if asked.against:
        ours, theirs = evaluator.judged([deck.main, asked.against.main])[0]
        head_to_head = float(win_chance(ours - theirs))
    return Report(
        **vars(assessment),
        **vars(played.games),
        predicted_against=head_to_head,
        build_rows=rated_builds(evaluator, deck, others, played.others),
    )
