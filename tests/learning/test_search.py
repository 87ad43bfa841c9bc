import numpy as np
import pytest

from draftbot.core.errors import DraftbotError
from draftbot.engine_kit.randomness import game_seeds
from draftbot.learning.chance import any_of, uniform
from draftbot.learning.environment import Search
from draftbot.learning.matches import play_match
from draftbot.learning.naming import player_named
from draftbot.learning.players import RandomPlayer
from draftbot.learning.search import Minimax, MonteCarlo
from draftbot.learning.workers import Workers
from tests.learning.nim import Nim, NimEnvironment, stones_left_by


def knows_nothing(features):
    return np.zeros((len(features), 1), np.float32)


def test_monte_carlo_finds_the_best_play_near_the_end():
    heaps = np.array([1, 2, 3, 5, 6, 7])
    assert (stones_left_by(MonteCarlo(Nim(), 400), heaps) % 4 == 0).all()


def test_minimax_finds_the_best_play_as_far_as_it_sees_and_no_further():
    def left(depth):
        player = Minimax(NimEnvironment(), knows_nothing, Search(depth=depth, width=14))
        return stones_left_by(player, np.array([2, 3, 6, 7]))

    assert (left(3) % 4 == 0).all()
    assert (left(1) % 4 == 0).tolist() == [True, True, False, False]


def test_a_match_swaps_seats_and_does_not_depend_on_the_workers():
    environment, players = NimEnvironment(), (MonteCarlo(Nim(), 30), RandomPlayer(Nim()))
    one, two = (play_match(environment, *players, 301, 4, Workers(count)) for count in (1, 2))
    assert (one.scores == two.scores).all()
    assert min(one.scores[::2].mean(), one.scores[1::2].mean()) > 0.75
    assert play_match(environment, *players[::-1], 300, 4, Workers()).scores.mean() < 0.25


def test_chance_is_even_and_belongs_to_the_seed():
    seeds = game_seeds(0, 6000)
    assert (uniform(seeds, 2)[10] == uniform(seeds[10:11], 2)).all()
    chosen = any_of(np.tile([True, False, True, True], (6000, 1)), seeds)
    assert np.bincount(chosen) == pytest.approx([2000, 0, 2000, 2000], rel=0.07)


@pytest.mark.parametrize(
    "name", ["heuristic", "montecarlo", "montecarlo:0", "minimax:9", "montecarlo:²", "learned:", ""]
)
def test_a_bad_player_name_is_refused(name):
    with pytest.raises(DraftbotError, match=r"no player|needs a number"):
        player_named(name, NimEnvironment())
