"""What every game behind the `Game` interface must do. A game's test module subclasses this."""

import numpy as np
import pytest

from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.randomness import game_seeds


def random_actions(game, games, random):
    return (random.random((len(games), game.action_count)) * game.legal_actions(games)).argmax(
        axis=1
    )


class Conformance:
    """Needs the fixtures `game`, `start`, which begins a game for each of some seeds, and `view`,
    which encodes games as the given seats' networks read them.
    """

    @pytest.fixture
    def midgame(self, game, start):
        games, random = start(game_seeds(1, 24)), np.random.default_rng(0)
        for _ in range(45):
            game.step(games, random_actions(game, games, random))
        return games[game.to_move(games) != OVER]

    def test_every_game_ends_and_only_then_has_a_result(self, game, start):
        games, random = start(game_seeds(0, 16)), np.random.default_rng(0)
        for _ in range(5000):
            going = game.to_move(games) != OVER
            assert (game.legal_actions(games).any(axis=1) == going).all()
            assert (np.isnan(game.results(games)) == going).all()
            if not going.any():
                break
            game.step(games, random_actions(game, games, random))
        assert set(game.results(games)) <= {0, 0.5, 1}

    def test_a_copy_is_a_clone_that_needs_no_neighbours(self, game, midgame):
        alone, before = midgame[3:4].copy(), midgame.tobytes()
        game.play_on(alone)
        assert midgame.tobytes() == before
        game.play_on(midgame)
        assert np.asarray(midgame)[3] == np.asarray(alone)[0]
        assert game.results(midgame)[3] == game.results(alone)[0]

    def test_an_illegal_action_is_refused_and_changes_nothing(self, game, midgame):
        before = midgame.tobytes()
        for actions in (game.legal_actions(midgame).argmin(axis=1), np.full(len(midgame), -1)):
            with pytest.raises(ValueError, match="not legal"):
                game.step(midgame, actions)
        assert midgame.tobytes() == before

    def test_resampling_changes_only_what_the_seat_cannot_see(self, game, view, midgame):
        seats, other = game.to_move(midgame), midgame.copy()
        game.resample(other, seats, game_seeds(5, len(other)))
        assert (view(other, seats) == view(midgame, seats)).all()
        assert (game.legal_actions(other) == game.legal_actions(midgame)).all()
        assert (game.decision_kinds(other) == game.decision_kinds(midgame)).all()
        assert (view(other, 1 - seats) != view(midgame, 1 - seats)).any()

    def test_playing_on_for_a_turn_stops_short_of_the_end(self, game, view, start):
        games, seats = start(game_seeds(2, 8)), np.zeros(8, int)
        before = view(games, seats)
        game.play_on(games, turns=1)
        assert (game.to_move(games) != OVER).all()
        assert (view(games, seats) != before).any(axis=1).all()
