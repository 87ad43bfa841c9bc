"""The networks that learn a game, and their export."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.core.arrays import Floats
from draftbot.learning.environment import Environment, Layout
from draftbot.learning.game_network import FEATURES, Purpose
from draftbot.models.training.export import onnx_graph


class Network(nn.Module):
    """From [game, feature] to [game, logit]."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout

    def arrays(self) -> dict[str, Floats]:
        return {
            name: parameter.detach().cpu().numpy().copy()
            for name, parameter in self.named_parameters()
        }


def layers(*widths: int) -> nn.Sequential:
    return nn.Sequential(
        *(layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU()))
    )


def silent(inputs: int, outputs: int) -> nn.Linear:
    """A last layer that starts with no opinion."""
    layer = nn.Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class SlotNetwork(Network):
    """Reads every slot of a group with the same weights and adds them up, so order never matters."""

    def __init__(self, layout: Layout, outputs: int) -> None:
        super().__init__(layout)
        # With no bias, an empty slot adds nothing.
        self.cards = nn.ModuleList(
            nn.Linear(w, layout.card_width, bias=False) for _, w in layout.groups
        )
        self.body = layers(layout.totals + layout.card_width * len(layout.groups), *layout.hidden)
        self.value = nn.Linear(layout.hidden[-1], 1)
        self.advantages = silent(layout.hidden[-1], outputs) if outputs > 1 else None

    def forward(self, features: Tensor) -> Tensor:
        start = self.layout.totals
        parts = [features[:, :start]]
        for read, (slots, width) in zip(self.cards, self.layout.groups, strict=True):
            group = features[:, start : start + slots * width].reshape(-1, slots, width)
            parts.append(functional.relu(read(group)).sum(dim=1) / 2)
            start += slots * width
        hidden = self.body(torch.cat(parts, dim=1))
        logits: Tensor = self.value(hidden) + (self.advantages(hidden) if self.advantages else 0)
        return logits


class OfferNetwork(Network):
    """Scores each card on offer beside the totals, all with the same weights."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        ((_, width),), (first, *_, last) = layout.groups, layout.hidden
        self.context = nn.Linear(layout.totals, first)
        self.card = nn.Linear(width, first, bias=False)
        self.score = nn.Sequential(nn.ReLU(), layers(*layout.hidden), silent(last, 1))
        self.value = nn.Sequential(layers(layout.totals + width, last), nn.Linear(last, 1))

    def forward(self, features: Tensor) -> Tensor:
        totals = features[:, : self.layout.totals]
        offers = features[:, self.layout.totals :].reshape(-1, *self.layout.groups[0])
        scores = self.score(self.context(totals)[:, None] + self.card(offers))[:, :, 0]
        # The value takes what holds whichever card is taken, and leaves the scores the difference.
        value = self.value(torch.cat([totals, offers.mean(dim=1)], dim=1))
        logits: Tensor = value + scores - scores.mean(dim=1, keepdim=True)
        return logits


class NetworksByKind(Network):
    """Networks that share nothing, with their outputs side by side."""

    def __init__(self, layout: Layout, kinds: int, actions: int) -> None:
        super().__init__(layout)
        self.kinds = nn.ModuleList(SlotNetwork(layout, actions) for _ in range(kinds))

    def forward(self, features: Tensor) -> Tensor:
        return torch.cat([network(features) for network in self.kinds], dim=1)


def new_network(environment: Environment, purpose: Purpose) -> Network:
    layout, kinds, actions = (
        environment.layout,
        environment.decision_kind_count,
        environment.game.action_count,
    )
    if purpose == Purpose.VALUE:
        return SlotNetwork(layout, 1)
    if layout.slots_are_actions:
        return OfferNetwork(layout)
    if layout.kinds_apart:
        return NetworksByKind(layout, kinds, actions)
    return SlotNetwork(layout, kinds * actions)


class _WithWeightsAsInputs(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self._names = [name for name, _ in network.named_parameters()]
        self._network = [network]

    def forward(self, *inputs: Tensor) -> Tensor:
        weights = dict(zip(self._names, inputs[1:], strict=True))
        logits: Tensor = torch.func.functional_call(self._network[0], weights, inputs[0])
        return logits


def graph_of(network: Network) -> bytes:
    weights = network.arrays()
    example = (torch.zeros(5, network.layout.width), *map(torch.from_numpy, weights.values()))
    dynamic: list[dict[int, str]] = [{0: "game"}, *({} for _ in weights)]
    graph = onnx_graph(_WithWeightsAsInputs(network), example, [FEATURES, *weights], dynamic)
    return bytes(graph.SerializeToString())
