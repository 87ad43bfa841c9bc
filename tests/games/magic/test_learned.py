"""The learned pilot's compiled network and search, and the shortcuts that the engine takes."""

from dataclasses import replace

import numpy as np
import pytest

from draftbot.engine_kit.jit import entry
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import copies, new_records
from draftbot.games.magic.engine.hidden import copy_game
from draftbot.games.magic.pilot.encoding import LAYOUT, View
from draftbot.games.magic.pilot.network import Activations, laid_out, win_logit
from draftbot.games.magic.pilot.script import Learned
from draftbot.games.magic.pilot.simulator import fixtures_for
from draftbot.games.magic.state import Game
from draftbot.learning.game_network import GameNetwork, Purpose
from draftbot.learning.naming import bundled_folder, player_for
from draftbot.learning.players import PolicyPlayer
from tests.games.conformance import random_actions
from tests.games.magic.menagerie import random_decks, simulator


@entry
def compiled_logits(networks, views, activations, logits):
    for at in range(len(views)):
        logits[at] = win_logit(networks[0], views[at], activations[0])


@entry
def copy_games(targets, sources):
    for at in range(len(sources)):
        copy_game(targets[at], sources[at])


def environment():
    return simulator().environment(random_decks(16))


def bundled():
    return GameNetwork.load(bundled_folder("magic"))


def test_the_compiled_network_gives_torchs_answers():
    torch = pytest.importorskip("torch")
    from draftbot.learning.training.network import SlotNetwork

    seeds = game_seeds(0, 60)
    games = environment().deal(seeds)
    environment().script.play_on(games, np.arange(60) % 15, seeds, 0.0)
    features = environment().encode(games, np.arange(60) % 2)
    torch.manual_seed(0)
    model = SlotNetwork(LAYOUT, 1)
    views = new_records(View, len(features))
    np.asarray(views).view(np.float32)[:] = features.ravel()
    for weights in (model.arrays(), bundled().weights):
        model.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        expected, logits = model(torch.from_numpy(features)).detach().numpy()[:, 0], np.zeros(60)
        network = laid_out(replace(bundled(), weights=weights))
        compiled_logits(network, views, new_records(Activations, 1), logits)
        assert expected.std() > 0.005
        assert logits == pytest.approx(expected, abs=1e-4)


def test_a_saved_value_network_is_compiled_and_a_policy_is_stepped():
    assert isinstance(player_for(bundled(), environment()), Learned)
    policy = replace(bundled(), purpose=Purpose.POLICY)
    assert isinstance(player_for(policy, environment()), PolicyPlayer)


def test_it_beats_the_script():
    ours, theirs = random_decks(400, 1), random_decks(400, 2)
    games = [
        simulator().play(fixtures_for(ours, theirs, 0), pilots).scores.mean()
        for pilots in (("learned", "heuristic"), ("heuristic", "learned"))
    ]
    assert (1 + games[0] - games[1]) / 2 > 0.54


def test_a_copy_refreshed_at_every_decision_plays_like_the_game_itself():
    """So `copy_game` leaves nothing out, and the engine skips no refresh that matters."""
    game, games, random = (
        environment().game,
        environment().deal(game_seeds(5, 24)),
        np.random.default_rng(0),
    )
    for _ in range(150):
        games = copies(games, np.flatnonzero(game.to_move(games) >= 0))
        twins, actions = new_records(Game, len(games)), random_actions(game, games, random)
        copy_games(twins, games)
        twins["stale"] |= twins["stack_size"] == 0
        for batch in (games, twins):
            game.step(batch, actions)
        for name in ("log_size", "option_count", "ending"):
            assert (games[name] == twins[name]).all()
        for name in ("zone", "traits", "power", "toughness", "status"):
            assert (games["objects"][name] == twins["objects"][name]).all()
    assert games["turn"].min() > 10
