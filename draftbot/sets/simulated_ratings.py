"""A set's cards rated by games between drafted decks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from draftbot.datasets.drafts import Floats, Indices
from draftbot.drafting.deck import Deck
from draftbot.drafting.league import League, card_values, games_between, with_an_experiment
from draftbot.drafting.playable_set import PlayableSet
from draftbot.drafting.simulation import SimulationConfig
from draftbot.games.magic.state import LARGEST_DECK
from draftbot.intervals import win_rate_interval

_GAMES_A_POD = 250
_POD_RANGE = (4, 500)
_PLACING_GAMES = (4000, 60_000)
_ESTIMATE_WEIGHT, _SIMULATION_WEIGHT = 0.75, 0.4
# Opponents' strengths are as far apart as if each were known to this share of their spread.
_PAIRING_ERROR = 0.4


def _drafted(drafters: PlayableSet, games: int, seed: int) -> list[Deck]:
    random = np.random.default_rng(seed)
    decks = drafters.drafted_decks(int(np.clip(games // _GAMES_A_POD, *_POD_RANGE)), seed)
    return [with_an_experiment(deck, random) for deck in decks]


def _with_learned_values(playable: PlayableSet, values: Floats) -> PlayableSet:
    """People learn a format and contest its strong cards, so bots that are new to it must too."""
    scorer = playable.scorer
    values = values[playable.places_of(scorer.catalog.cards)]
    z_scores = np.clip((values - values.mean()) / (values.std() + 1e-6), -2.5, 2.5)
    estimate = _ESTIMATE_WEIGHT * scorer.estimate + _SIMULATION_WEIGHT * z_scores
    return playable.drafted_by(scorer.with_estimate(estimate.astype(np.float32)))


def _paired_by_strength(strengths: Floats, games: int, random: np.random.Generator) -> Indices:
    """Arena pairs players by rank and record, so a real win rate is won against one's equals."""
    rounds = []
    for _ in range(games // (len(strengths) // 2) + 1):
        order = np.argsort(
            strengths + _PAIRING_ERROR * strengths.std() * random.normal(size=len(strengths))
        )
        rounds.append(random.permuted(order[: len(order) // 2 * 2].reshape(-1, 2), axis=1))
    return random.permutation(np.concatenate(rounds))[:games].T


def simulated_ratings(playable: PlayableSet, simulation: SimulationConfig) -> dict[str, Any]:
    """A first round by the heuristic pilot, which is not counted, places the decks."""
    placing = replace(
        simulation,
        games=int(np.clip(simulation.games // 2, *_PLACING_GAMES)),
        seed=simulation.seed + 1,
        pilot="heuristic",
    )
    playable = playable.unaided
    knows_set = playable.scorer.knows_set
    decks = _drafted(playable, simulation.games if knows_set else placing.games, placing.seed)
    values = np.add(*card_values(playable, League.played(playable, decks, placing)))
    if not knows_set:
        decks = _drafted(_with_learned_values(playable, values), simulation.games, simulation.seed)
    strengths = playable.counted([deck.main for deck in decks]) @ values
    pairs = _paired_by_strength(strengths, simulation.games, np.random.default_rng(simulation.seed))
    return _ratings(playable, decks, pairs, simulation)


def _ratings(
    playable: PlayableSet, decks: Sequence[Deck], pairs: Indices, simulation: SimulationConfig
) -> dict[str, Any]:
    entries = len(playable.simulator.cards.definitions)
    games, wins = np.zeros((2, entries))
    turns = on_play = abandoned = 0.0
    for results in games_between(playable, decks, pairs, simulation):
        for side, scores in ((results.own, results.scores), (results.other, 1 - results.scores)):
            was_drawn = side["drawn"][:, None] >> np.arange(LARGEST_DECK) & 1
            in_hand = np.sort(side["deck"] * was_drawn, axis=1)
            rows, places = np.nonzero(np.diff(in_hand, axis=1, prepend=0))
            games += np.bincount(in_hand[rows, places], minlength=entries)
            wins += np.bincount(in_hand[rows, places], scores[rows], entries)
        turns += results.turns.sum()
        on_play += np.where(results.on_play, results.scores, 1 - results.scores).sum()
        abandoned += results.abandoned
    cards = []
    for name, at in playable.simulator.cards.index.items():
        if games[at] and not playable.catalog.find(name).is_basic_land:
            rate, count = float(wins[at] / games[at]), int(games[at])
            cards.append({"card": name, "gih_win_rate": rate, "gih_games": count,
                          "interval": win_rate_interval(rate, count),
                          "support": playable.effects[name].support})  # fmt: skip
    return {
        "games": simulation.games,
        "pilot": simulation.pilot,
        "mean_turns": float(turns / simulation.games),
        "on_play_win_rate": float(on_play / simulation.games),
        "abandoned_games": int(abandoned),
        "boosters": playable.boosters.source,
        "cards": sorted(cards, key=lambda row: -row["gih_win_rate"]),
    }
