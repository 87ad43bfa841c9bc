"""A set's cards rated by simulated games alone."""

from typing import Any

import numpy as np

from draftbot.core.intervals import win_rate_interval
from draftbot.drafting.playable_set import PlayableSet
from draftbot.drafting.playtesting import playtest
from draftbot.drafting.simulation import SimulationConfig


def simulated_ratings(playable: PlayableSet, simulation: SimulationConfig) -> dict[str, Any]:
    """The decks are built by what the games show, unless the user chose a pick model."""
    preferences, model = None, "self-play"
    if playable.scorer.model.origin == "chosen":
        scorer = playable.unaided.scorer
        preferences, model = np.zeros(len(playable.catalog), np.float32), scorer.model.name
        preferences[playable.places_of(scorer.catalog)] = scorer.first_pick_logits
    played = playtest(
        playable.catalog, playable.boosters, playable.simulator, simulation, preferences
    )
    cards = [
        {
            "card": name,
            "gih_win_rate": 0.5 + card.edge,
            "gih_games": card.games,
            "interval": win_rate_interval(0.5 + card.edge, card.games),
            "support": playable.effects[name].support,
        }
        for name, card in sorted(played.cards.items(), key=lambda item: -item[1].edge)
    ]
    return {
        "model": model,
        "games": played.games,
        "pilot": played.pilot,
        "mean_turns": played.mean_turns,
        "on_play_win_rate": played.on_play_win_rate,
        "abandoned_games": played.abandoned_games,
        "boosters": playable.boosters.source,
        "cards": cards,
    }
