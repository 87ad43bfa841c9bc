"""The slow parts of advice at the table, as functions that a background process can run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from draftbot.advisor.advisor import Advisor
from draftbot.advisor.deck_requests import CardList, compare_lists
from draftbot.decks.deck import Deck


@dataclass(frozen=True)
class Effort:
    think: float
    """Seconds of looking ahead for a pick; 0 for none."""
    games: int
    """To simulate with the finished deck; 0 for none."""
    seed: int = 0


def prepare_to_think(advisor: Advisor) -> None:
    _ = advisor.playable.quick_picker


def prepare_to_play(advisor: Advisor) -> None:
    advisor.evaluate(advisor.playable.field[0], games=2)


def simulate(
    advisor: Advisor,
    deck: Deck,
    effort: Effort,
    played: Sequence[str] = (),
    against: Deck | None = None,
    sealed: bool | None = None,
) -> dict[str, Any]:
    """Compares it with other builds of its pool, and with the deck that was `played`, if known."""
    from draftbot.advisor import evaluation
    from draftbot.drafting.simulation import SimulationConfig

    simulation = SimulationConfig(effort.games, effort.seed)
    return evaluation.evaluate(advisor.playable, deck, simulation, against, played, sealed).record()


def forecast(advisor: Advisor, games: int | None, seed: int) -> dict[str, Any]:
    from draftbot.sets.forecasting import forecast_record

    return forecast_record(advisor.catalog, advisor.forecast(games=games, seed=seed))


def compare(
    advisor: Advisor, lists: Sequence[CardList], effort: Effort, sealed: bool | None
) -> dict[str, Any]:
    simulation = None
    if effort.games:
        from draftbot.drafting.simulation import SimulationConfig

        simulation = SimulationConfig(effort.games, effort.seed)
    return vars(compare_lists(advisor, lists, simulation, sealed))
