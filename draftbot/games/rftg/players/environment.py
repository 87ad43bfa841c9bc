"""Race for the Galaxy as the learners take it."""

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Floats, Mask
from draftbot.engine_kit.interface import OVER, Ints
from draftbot.engine_kit.records import Records, copies
from draftbot.games.rftg.players import thinking
from draftbot.games.rftg.players.inputs import shapes
from draftbot.games.rftg.players.networks import Weights, networks_of
from draftbot.games.rftg.players.outlook import LOGIT_PER_POINT
from draftbot.games.rftg.rules.game import ALL_ROUNDS, RaceForTheGalaxy
from draftbot.games.rftg.rules.vocabulary import Decision
from draftbot.learning.chance import any_of, derived, uniform
from draftbot.learning.environment import Layout, Search
from draftbot.learning.forecasting import Sizes
from draftbot.learning.game_network import GameNetwork

_TRAINING_SAMPLES = 3
_GAME = RaceForTheGalaxy()


def _weights_of(network: GameNetwork, part: str) -> Weights:
    weights, biases, output_weights, output_biases = (
        network.weights[f"{part}.{layer}.{kind}"].astype(np.float64)
        for layer in ("hidden", "output")
        for kind in ("weight", "bias")
    )
    # It was trained with yes and no as 1 and 0.
    return weights / 2, biases + weights.sum(axis=1) / 2, output_weights, output_biases


def weights_of(network: GameNetwork) -> tuple[Weights, Weights]:
    """The eval and role networks of what `lab train rftg` saves."""
    return _weights_of(network, "value"), _weights_of(network, "predictor")


class RulesOfThumb:
    def advise(self, games: Records) -> tuple[Ints, Mask]:
        actions = thinking.advise(games)
        is_weighty = np.isin(_GAME.decision_kinds(games), (Decision.ACTION, Decision.PLACE))
        is_advised = actions[:, None] == np.arange(_GAME.action_count)
        return actions, _GAME.legal_actions(games) & (is_weighty[:, None] | is_advised)

    def play_on(
        self, games: Records, turns: Ints | int | None, seeds: Ints, straying: float
    ) -> None:
        last = _GAME.turns(games) + (ALL_ROUNDS if turns is None else turns)
        strayers, decisions = _GAME.to_move(games), 0
        while len(rows := np.flatnonzero((games["mover"] != OVER) & (_GAME.turns(games) < last))):
            going, step_seeds = copies(games, rows), derived(seeds[rows], decisions)
            strays = (going["mover"] == strayers[rows]) & (uniform(step_seeds, 1)[:, 0] < straying)
            at_random = any_of(_GAME.legal_actions(going), derived(step_seeds, 1))
            _GAME.step(going, np.where(strays, at_random, thinking.advise(going)))
            games[rows] = going
            decisions += 1


class RaceEnvironment:
    name = "rftg"
    game = _GAME
    script = RulesOfThumb()
    layout = Layout(thinking.FEATURES)
    decision_kind_count = len(Decision)
    search = Search(samples=4)

    @property
    def sizes(self) -> tuple[Sizes, Sizes]:
        judge, predictor = shapes()
        return judge.sizes, predictor.sizes

    def deal(self, seeds: Ints) -> Records:
        return self.game.start(seeds)

    def encode(self, games: Records, seats: Ints) -> Floats:
        return thinking.encode(games, seats)

    def trainee(self, network: GameNetwork) -> thinking.Planner:
        return thinking.Planner(networks_of(*weights_of(network)), _TRAINING_SAMPLES)

    def openings(self, games: Records) -> Ints:
        return np.array(games["empires"]["action"], np.int64)

    def outcomes(self, games: Records) -> NDArray[np.float64]:
        scores = self.game.scores(games)
        lead = scores[:, 0] - scores[:, 1] + 2 * self.game.results(games) - 1
        return np.asarray(1 / (1 + np.exp(-LOGIT_PER_POINT * lead)))
