"""What an evaluation found."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from draftbot.drafting.deck import Deck

if TYPE_CHECKING:
    import pandas

Rows = list[dict[str, Any]]


@dataclass(frozen=True, repr=False)
class Report:
    """Rates run from 0 to 1, with draws as half a win. Intervals are 95%."""

    deck: Deck
    games: int
    win_rate: float
    interval: tuple[float, float]
    predicted_win_rate: float
    """The evaluator's, for real play. Unlike the other rates, it is not simulated."""
    evidence: list[str]
    pilot: str
    on_play_win_rate: float
    on_draw_win_rate: float | None
    mean_turns: float
    abandoned_games: int
    mana_trouble: dict[str, float]
    """The share of games with each kind."""
    support: dict[str, int]
    """How many of the deck's cards, basic lands aside, are simulated each way."""
    card_rows: Rows
    matchup_rows: Rows
    build_rows: Rows

    @property
    def cards(self) -> "pandas.DataFrame":
        """Each card's win rate when drawn, best first."""
        return _frame(self.card_rows)

    @property
    def matchups(self) -> "pandas.DataFrame":
        """Win rates by the opponent's main colours."""
        return _frame(self.matchup_rows)

    @property
    def builds(self) -> "pandas.DataFrame":
        """Other builds of the pool, against the same opponents and shuffles."""
        return _frame(self.build_rows)

    def __repr__(self) -> str:
        low, high = self.interval
        return f"<Report: {self.win_rate:.1%} ({low:.1%} to {high:.1%}) in {self.games} games>"


def report_record(report: Report) -> dict[str, Any]:
    figures = {name.replace("_rows", "s"): value for name, value in vars(report).items()}
    deck = report.deck
    return figures | {
        "deck": deck.cards,
        "sideboard": deck.sideboard,
        "colors": deck.colors,
        "curve": deck.curve,
    }


def _frame(rows: Rows) -> "pandas.DataFrame":
    import pandas

    return pandas.DataFrame(rows)
