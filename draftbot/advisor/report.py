"""What an evaluation found."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from draftbot.decks.assessment import Assessment, Rows

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, repr=False)
class Report(Assessment):
    """An assessment, and what simulated games add to it. Draws count as half a win."""

    field: str
    """The opponents: `draft`, `sealed`, or `deck` for a single one."""
    opponents: int
    predicted_against: float | None
    """Its expected real win rate against that single deck."""
    games: int
    win_rate: float
    interval: tuple[float, float]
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

    def record(self) -> dict[str, Any]:
        return {name.replace("_rows", "s"): value for name, value in super().record().items()}


def _frame(rows: Rows) -> "pandas.DataFrame":
    import pandas

    return pandas.DataFrame(rows)
