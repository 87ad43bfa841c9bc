"""What simulated games showed of a set."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class PlayedCard(NamedTuple):
    """Each figure is over the games in which the card was in hand."""

    games: int
    edge: float
    """Its win rate less 50%, beyond what both decks' colours, and who began, explain."""
    color_edge: float
    """What its own deck's colours explain."""
    extra_turns: float
    """How much longer than usual the games were."""


@dataclass(frozen=True)
class Playtest:
    games: int
    pilot: str
    cards: Mapping[str, PlayedCard]
    """Those that were ever in hand, other than basic lands."""
    mean_turns: float
    on_play_win_rate: float
    abandoned_games: int
