"""The learned pilot's compiled network and search, and the shortcuts that the engine takes."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from draftbot.engine_kit.jit import entry
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import copies, dtype_of, new_records
from draftbot.games.magic.engine.hidden import copy_game
from draftbot.games.magic.pilot.classes import Classes
from draftbot.games.magic.pilot.encoding import LAYOUT
from draftbot.games.magic.pilot.network import (
    GAIN_SCALE,
    hope_of,
    judge_offer,
    laid_out,
    read_position,
    win_logit,
)
from draftbot.games.magic.pilot.saved import pilot_weights
from draftbot.games.magic.pilot.script import Learned
from draftbot.games.magic.pilot.search import Search
from draftbot.games.magic.pilot.simulator import fixtures_for
from draftbot.games.magic.pilot.teaching import Lesson
from draftbot.games.magic.state import Game
from draftbot.learning.game_network import GameNetwork, Purpose
from draftbot.learning.naming import bundled_folder, network_for, player_for
from draftbot.learning.players import PolicyPlayer, ScriptedPlayer
from tests.games.conformance import random_actions
from tests.games.magic.menagerie import random_decks, simulator


@entry
def compiled_outputs(networks, lessons, searches, outputs):
    network, choice = networks[0], searches[0].choice
    for at in range(len(lessons)):
        lesson, own, rival = lessons[at], choice.opinions[0], choice.opinions[1]
        outputs[0, at] = win_logit(network.value, lesson.position, searches[0].units)
        read_position(network.policy, lesson.position, lesson.moment, choice.reading)
        judge_offer(network.policy, choice.reading, lesson.offers[0], choice.units, own)
        judge_offer(network.policy, choice.reading, lesson.offers[1], choice.units, rival)
        outputs[1, at] = rival.gain
        own.gain = rival.gain + lesson.gaps[1]
        outputs[2, at] = hope_of(network.policy, rival, own, choice.units)


@entry
def copy_games(targets, sources):
    for at in range(len(sources)):
        copy_game(targets[at], sources[at])


def environment():
    return simulator().environment(random_decks(16))


def bundled():
    return GameNetwork.load(bundled_folder("magic"))


def coursework(games=16, seed=0):
    pupil = environment().compiled_player(bundled(), "policy")
    classes = Classes([environment()], [pupil, ScriptedPlayer(environment().script)], 0.2, 0.02)
    return classes.play((0, game_seeds(seed, games)))


def outputs(weights, rows):
    """Each lesson's logit, and its first rival's gain and hope."""
    lessons, found = new_records(Lesson, len(rows)), np.zeros((3, len(rows)))
    np.asarray(lessons).view(np.float32)[:] = rows.ravel()
    compiled_outputs(laid_out(weights), lessons, new_records(Search, 1), found)
    return found


def test_the_compiled_networks_give_the_answers_of_torch_and_of_the_saved_graph():
    torch = pytest.importorskip("torch")
    from draftbot.games.magic.pilot.training.networks import Lessons, PilotNetwork

    rows, model, weights = coursework().lessons, PilotNetwork(), bundled().weights
    model.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    lessons, (logits, *opinions) = Lessons.of(torch.from_numpy(rows)), outputs(weights, rows)
    with torch.no_grad():
        gains, _, hopes = (output.numpy() for output in model.policy(lessons))
        assert logits == pytest.approx(model(lessons.views)[:, 0].numpy(), abs=1e-4)
    assert logits == pytest.approx(bundled()(lessons.views.float().numpy())[:, 0], abs=1e-4)
    assert opinions[0] == pytest.approx(gains[:, 1], abs=1e-3)
    assert opinions[1] == pytest.approx(hopes[:, 0], abs=1e-3)
    assert min(logits.std(), gains[:, 1].std() / GAIN_SCALE, hopes[:, 0].std()) > 0.1


def test_a_value_network_of_version_1_gives_the_same_answers_compiled(tmp_path):
    shutil.unpack_archive(
        Path(__file__).parents[2] / "released/v1/networks/magic-value.tar.xz", tmp_path
    )
    (manifest,) = tmp_path.rglob("manifest.json")
    old, rows = network_for(environment(), manifest.parent), coursework().lessons
    expected = old(rows[:, : LAYOUT.width].astype(np.float32))[:, 0]
    assert expected.std() > 0.005
    assert outputs(pilot_weights(old), rows)[0] == pytest.approx(expected, abs=1e-4)
    assert isinstance(player_for(old, environment()), Learned)


def test_a_seed_repeats_its_lessons_and_the_search_mostly_bears_the_policy_out():
    work = coursework(64)
    assert (work.lessons == coursework(64).lessons).all()
    lessons = work.lessons.astype(np.float32).view(dtype_of(Lesson))[:, 0]
    assert (lessons["leads"][:, 0] == 0).all()
    assert lessons["leads"][lessons["is_tried"] > 0].mean() < -1
    assert 0.2 < work.turns.scores.mean() < 0.9


def test_a_saved_value_network_is_compiled_and_a_policy_is_stepped():
    assert isinstance(player_for(bundled(), environment()), Learned)
    policy = replace(bundled(), purpose=Purpose.POLICY)
    assert isinstance(player_for(policy, environment()), PolicyPlayer)


@pytest.mark.parametrize(
    ("pilot", "games", "least"),
    [("learned", 400, 0.54), ("policy", 2000, 0.52), ("careful", 400, 0.56)],
)
def test_it_beats_the_script(pilot, games, least):
    ours, theirs = random_decks(games, 1), random_decks(games, 2)
    rates = [
        simulator().play(fixtures_for(ours, theirs, 0), pilots).scores.mean()
        for pilots in ((pilot, "heuristic"), ("heuristic", pilot))
    ]
    assert (1 + rates[0] - rates[1]) / 2 > least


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
