"""No pilot goes by a card that its seat cannot see.

The cards are changed here and not by `resample`, on which the searching pilots rely themselves.
"""

import numpy as np
import pytest

from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import copies
from draftbot.games.magic.game import Magic
from draftbot.games.magic.vocabulary import Zone
from draftbot.learning.naming import player_named
from tests.games.magic.menagerie import random_decks, simulator

IDENTITY = (
    "printed", "card", "traits", "rare_traits", "subtypes", "events", "ward", "power", "toughness",
)  # fmt: skip
# Whether the cards are the opponent's, and the zones among which they change places.
HIDDEN = {
    "the opponent's hand": (True, [Zone.HAND, Zone.LIBRARY]),
    "the opponent's library": (True, [Zone.LIBRARY]),
    "its own library": (False, [Zone.LIBRARY]),
}


def members(group):
    return group["members"][: group["length"]]


def shuffled(games, part, random):
    """Copies in which those cards have changed places, except any that the seat is scrying."""
    other, (is_theirs, zones) = copies(games, np.arange(len(games))), HIDDEN[part]
    for record in np.asarray(other):
        seat = record["decider"]
        groups = record["players"]["zones"][seat ^ is_theirs]
        places = np.concatenate([members(groups[zone]) for zone in zones])
        if record["stack_size"] and not is_theirs:
            places = np.setdiff1d(places, members(record["looked_at"]))
        sources = random.permutation(places)
        for name in IDENTITY:
            record["objects"][name][places] = record["objects"][name][sources]
    return other


def decisions(pilot, parts):
    """For each decision of some games, whether it changes with the hidden cards of any part."""
    environment = simulator().environment(random_decks(16))
    game, player, seeds = environment.game, player_named(pilot, environment), game_seeds(0, 24)
    games, random = environment.deal(seeds), np.random.default_rng(0)
    for _ in range(70):
        games = copies(games, rows := np.flatnonzero(game.to_move(games) >= 0))
        seeds = seeds[rows]
        others = [shuffled(games, part, random) for part in parts]
        actions = player.choose(games, seeds)
        yield from np.any([player.choose(other, seeds) != actions for other in others], axis=0)
        game.step(games, actions)


@pytest.mark.parametrize("pilot", ["heuristic", "policy", "learned", "minimax:2", "montecarlo:2"])
def test_hidden_cards_change_no_decision(pilot):
    has_changed = list(decisions(pilot, HIDDEN))
    assert len(has_changed) > 1000
    assert sum(has_changed) == 0


@pytest.mark.parametrize("part", HIDDEN)
def test_a_pilot_that_searches_the_real_cards_is_caught(monkeypatch, part):
    monkeypatch.setattr(Magic, "resample", lambda *_: None)
    assert any(decisions("minimax:2", [part]))
