"""Self-play that teaches a value network and, beside it, a predictor of the other seat's opening."""

from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from draftbot.learning.environment import Player
from draftbot.learning.experience import Rollouts
from draftbot.learning.forecasting import ForecastingEnvironment, ForecastingRollouts
from draftbot.learning.players import Exploring
from draftbot.learning.training.network import Network
from draftbot.learning.training.selfplay import SelfPlay


class Perceptron(nn.Module):
    """One hidden layer of tanh units. It gives logits."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.hidden, self.output = nn.Linear(inputs, hidden), nn.Linear(hidden, outputs)

    @classmethod
    def of(cls, layers: Sequence[NDArray[Any]]) -> "Perceptron":
        """In float64, from the hidden layer's weights and biases and then the output layer's."""
        hidden, inputs = layers[0].shape
        network = cls(inputs, hidden, len(layers[-1])).double()
        tensors = map(torch.tensor, layers)
        network.load_state_dict(dict(zip(network.state_dict(), tensors, strict=True)))
        return network

    def layers(self) -> list[NDArray[Any]]:
        return [parameter.detach().cpu().double().numpy().copy() for parameter in self.parameters()]

    def forward(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self.output(torch.tanh(self.hidden(inputs)))
        return logits


class TwoNetworks(Network):
    """The logit that the seat wins, then one for each opening of the other seat."""

    def __init__(self, environment: ForecastingEnvironment) -> None:
        super().__init__(environment.layout)
        self.value, self.predictor = (Perceptron(*sizes) for sizes in environment.sizes)
        for network in (self.value, self.predictor):
            nn.init.zeros_(network.output.weight)
            nn.init.zeros_(network.output.bias)

    def forward(self, features: Tensor) -> Tensor:
        # As -1, the many inputs that are off would all act as one bias, and drown the rest.
        inputs, split = (features + 1) / 2, self.value.hidden.in_features
        seats = self.value(inputs[:, :split])
        return torch.cat([seats[:, :1] - seats[:, 1:], self.predictor(inputs[:, split:])], dim=1)


class ForecastingSelfPlay(SelfPlay):
    """The learner plays itself, unless the plan sets it against the random player."""

    _environment: ForecastingEnvironment

    def _new_network(self) -> Network:
        return TwoNetworks(self._environment)

    def _player(self, network: Network, exploration: float = 0.0) -> Player:
        player = self._environment.trainee(self._runnable(network))
        return Exploring(self._environment.game, player, exploration) if exploration else player

    def _practice(
        self, learner: Player, opponents: Sequence[Player], exploration: float
    ) -> Rollouts:
        return ForecastingRollouts(
            environment=self._environment,
            purpose=self._config.purpose,
            learner=learner,
            opponents=opponents if self._config.against_random else [],
            straying=exploration,
            student=self._environment.trainee(self._runnable(self._learner)),
        )

    def _loss(self, logits: Tensor, heads: Tensor, targets: Tensor) -> Tensor:
        value = functional.binary_cross_entropy_with_logits(logits[:, 0], targets)
        return value + functional.cross_entropy(logits[:, 1:], heads[:, 0])
