"""Magic behind the interface, on random decks of invented cards."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from draftbot.engine_kit.randomness import game_seeds
from draftbot.games.magic.game import Magic
from draftbot.games.magic.state import HAND_SIZE
from draftbot.games.magic.vocabulary import Decision, Trait, Zone
from tests.games.conformance import Conformance, random_actions
from tests.games.magic.menagerie import SPELLS, random_decks, simulator


@pytest.fixture
def game():
    return Magic(simulator().cards)


@pytest.fixture
def start(game):
    return lambda seeds: game.start(seeds, random_decks(2 * len(seeds)).reshape(len(seeds), 2, -1))


class TestMagic(Conformance):
    @pytest.fixture
    def view(self):
        return simulator().environment(random_decks(2)).encode


def test_every_card_is_always_in_exactly_one_zone(game, start):
    games, random = start(game_seeds(3, 40)), np.random.default_rng(0)
    while (game.to_move(games) >= 0).any():
        for _ in range(7):
            game.step(games, random_actions(game, games, random))
        for record in np.asarray(games):
            groups = record["players"]["zones"].ravel()
            members = np.concatenate([group["members"][: group["length"]] for group in groups])
            assert sorted(members[members < record["first_token"]]) == list(range(82))


def hand_sizes(games):
    return games["players"]["zones"]["length"][:, 0, Zone.HAND].tolist()


def test_a_mulligan_draws_seven_and_then_puts_one_back(game, start):
    games = start(game_seeds(0, 1))
    for action, decision in ((1, Decision.MULLIGAN), (0, Decision.BOTTOM)):
        game.step(games, np.array([action]))
        assert (hand_sizes(games), games["decision"][0]) == ([HAND_SIZE], decision)
    game.step(games, np.array([0]))
    assert hand_sizes(games) == [HAND_SIZE - 1]


def test_smoothing_gives_three_lands_as_often_as_arena_does():
    def shares(smooth_hands):
        decks = (
            simulator().decks([["Forest"] * 17 + [SPELLS[0]] * 23] * 2)[None].repeat(2000, axis=0)
        )
        games = Magic(simulator().cards, smooth_hands).start(game_seeds(0, 2000), decks)
        hands = games["players"]["zones"]["members"][:, :, Zone.HAND, :HAND_SIZE].reshape(2000, -1)
        is_land = np.take_along_axis(games["objects"]["traits"], hands, 1) & Trait.LAND != 0
        return np.bincount(is_land.reshape(-1, HAND_SIZE).sum(axis=1), minlength=8) / 4000

    plain, smoothed = shares(False), shares(True)
    # Of all sevens. Of those that are kept it is 57%.
    assert (plain[3], smoothed[3]) == pytest.approx((0.322, 0.563), abs=0.025)
    assert 0 < smoothed[1] < 0.2 * plain[1]
    assert 0 < 1 - smoothed[2:5].sum() < 0.4 * (1 - plain[2:5].sum())


def test_the_rules_also_hold_without_the_compiler_which_checks_every_index():
    tests = Path(__file__).parents[1]
    chosen = [
        tests / "magic/test_rules.py",
        tests / "magic/test_mechanics.py",
        f"{tests / 'magic/test_playing.py'}::test_recorded_game",
    ]
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *chosen],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert ran.returncode == 0, ran.stdout[-3000:]
