"""From a saved network to the weights of a compiled pilot."""

from functools import cache

from draftbot.core.errors import FormatError
from draftbot.games.magic.pilot.network import POLICY, Weights, laid_out, widened
from draftbot.learning.game_network import GameNetwork, Purpose
from draftbot.learning.naming import bundled_folder


@cache
def _bundled_policy() -> Weights:
    weights = GameNetwork.load(bundled_folder("magic")).weights
    return {name: array for name, array in weights.items() if name.startswith(POLICY)}


def pilot_weights(network: GameNetwork) -> Weights | None:
    """None unless it is a value network. One with no policy of its own gets the bundled one."""
    if network.purpose != Purpose.VALUE:
        return None
    try:
        weights = widened(network.weights) if network.columns else network.weights
        if not any(name.startswith(POLICY) for name in weights):
            weights = {**weights, **_bundled_policy()}
        laid_out(weights)
    except (KeyError, ValueError) as error:
        raise FormatError("that network is not of the shape that Magic's pilot has.") from error
    return weights
