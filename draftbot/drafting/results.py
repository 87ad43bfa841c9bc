"""What simulated games show of a deck. A draw counts as half a win. These need no engine."""

from dataclasses import dataclass, field

from draftbot.core.records import Row, key, shown
from draftbot.games.magic.replay import Replay

Interval = tuple[float, float]


@dataclass(frozen=True, eq=False)
class CardResult(Row):
    card: str
    copies: int
    gih_win_rate: float | None
    games: int
    interval: Interval | None
    support: str
    ignored: list[str]


@dataclass(frozen=True, eq=False)
class Matchup(Row):
    colors: str
    games: int
    win_rate: float
    interval: Interval


@dataclass(frozen=True, eq=False)
class Paired(Row):
    """A deck's games, if it played any, beside another's on the same shuffles."""

    games: int = 0
    win_rate: float | None = None
    interval: Interval | None = None
    simulated_difference: float | None = None
    simulated_difference_interval: Interval | None = None


@dataclass(frozen=True, eq=False)
class Games(Row):
    games: int
    win_rate: float
    interval: Interval
    card_rows: list[CardResult] = field(metadata=key("cards"), kw_only=True)
    matchup_rows: list[Matchup] = field(metadata=key("matchups"), kw_only=True)
    field: str
    """The opponents: `draft`, `sealed`, or `deck` for a single one."""
    opponents: int
    pilot: str
    on_play_win_rate: float
    on_draw_win_rate: float | None
    mean_turns: float
    abandoned_games: int
    mana_trouble: dict[str, float]
    """The share of games with each kind."""
    support: dict[str, int]
    """How many of the deck's cards, basic lands aside, are simulated each way."""
    replay: Replay | None
    """The first game, if it was asked for."""

    @shown
    def log(self) -> list[str]:
        """That game in words."""
        return self.replay.lines if self.replay else []


@dataclass(frozen=True)
class Played:
    games: Games
    others: list[Paired]
    """Those of the other builds."""
