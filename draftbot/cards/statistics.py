"""Real statistics of a set's cards, counted from people's drafts and games."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from draftbot.files.storage import (
    BUNDLED,
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)

KIND = "card-statistics"
VERSION = 1


@dataclass(frozen=True)
class CardStatistics:
    gih_win_rate: float | None = None
    """The share of games won among those in which the card was in the opening hand or drawn."""
    gih_games: int = 0
    average_pick: float | None = None
    times_picked: int = 0
    average_last_seen: float | None = None
    times_seen: int = 0

    def merged(self, other: "CardStatistics") -> "CardStatistics":
        """Takes the games and the picks each from whichever has more, so a sample harms nothing."""
        games = other if other.gih_games >= self.gih_games else self
        picks = other if other.times_seen >= self.times_seen else self
        return replace(picks, gih_win_rate=games.gih_win_rate, gih_games=games.gih_games)


Statistics = dict[str, CardStatistics]


def read_statistics(path: Path) -> Statistics:
    if not path.exists():
        return {}
    with expecting_shape(path, KIND):
        cards = read_document(path, KIND, VERSION)["cards"]
        return {name: CardStatistics(**figures) for name, figures in cards.items()}


def write_statistics(path: Path, statistics: Mapping[str, CardStatistics]) -> None:
    cards = {name: asdict(figures) for name, figures in sorted(statistics.items())}
    write_document(path, KIND, VERSION, {"source": "17Lands data, CC BY 4.0", "cards": cards})


def merge(known: Statistics, new: Statistics) -> Statistics:
    return known | {name: known.get(name, new[name]).merged(new[name]) for name in new}


def statistics_path(root: Path, code: str) -> Path:
    return set_path(root / "statistics", code, ".json.gz")


def statistics_for(code: str) -> Statistics:
    """The bundled figures, and those from the user's own dumps."""
    return merge(*(read_statistics(statistics_path(root, code)) for root in (BUNDLED, home())))


def remember_statistics(code: str, statistics: Statistics) -> None:
    path = statistics_path(home(), code)
    write_statistics(path, merge(read_statistics(path), statistics))
