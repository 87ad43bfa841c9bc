"""A set's cards rated by simulated games alone."""

from dataclasses import dataclass

import numpy as np

from draftbot.core.intervals import win_rate_interval
from draftbot.drafting.field import boosters_of
from draftbot.drafting.playtesting import playtest
from draftbot.drafting.simulation import SimulationConfig, effects_of, simulator_of
from draftbot.models.context import SetContext


@dataclass(frozen=True)
class SimulatedCard:
    card: str
    gih_win_rate: float
    gih_games: int
    interval: tuple[float, float]
    support: str


@dataclass(frozen=True)
class SimulatedRatings:
    set: str
    model: str
    """What built the decks."""
    boosters: str
    pilot: str
    games: int
    mean_turns: float
    on_play_win_rate: float
    abandoned_games: int
    cards: list[SimulatedCard]
    source: str = "simulation"


def simulated_ratings(context: SetContext, simulation: SimulationConfig) -> SimulatedRatings:
    """The decks are built by what the games show, unless the user chose a pick model."""
    preferences, model = None, "self-play"
    if context.scorer.model.origin == "chosen":
        scorer = context.unaided.scorer
        preferences, model = np.zeros(len(context.deck_cards), np.float32), scorer.model.name
        preferences[context.places_of(scorer.catalog)] = scorer.first_pick_logits
    tables = effects_of(context), simulator_of(context)
    played = playtest(context.deck_cards, boosters_of(context), *tables, simulation, preferences)
    cards = [
        SimulatedCard(
            name,
            0.5 + card.edge,
            card.games,
            win_rate_interval(0.5 + card.edge, card.games),
            effects_of(context)[name].support,
        )
        for name, card in sorted(played.cards.items(), key=lambda item: -item[1].edge)
    ]
    figures = played.mean_turns, played.on_play_win_rate, played.abandoned_games
    boosters = boosters_of(context).source
    return SimulatedRatings(
        context.code, model, boosters, played.pilot, played.games, *figures, cards
    )
