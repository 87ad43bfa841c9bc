"""The network that learns a game, and its export."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from draftbot.datasets.drafts import Floats
from draftbot.learning.setting import Layout
from draftbot.models.game_network import FEATURES
from draftbot.models.training.export import onnx_graph

_CARD_WIDTH = 32
_HIDDEN = 96


class Network(nn.Module):
    """From [game, feature] to [game, logit]."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout

    def arrays(self) -> dict[str, Floats]:
        return {name: own.detach().cpu().numpy().copy() for name, own in self.named_parameters()}


class SlotNetwork(Network):
    """Reads every slot of a group with the same weights and adds them up, so order never matters."""

    def __init__(self, layout: Layout, outputs: int) -> None:
        super().__init__(layout)
        # With no bias, an empty slot adds nothing.
        self.cards = nn.ModuleList(nn.Linear(w, _CARD_WIDTH, bias=False) for _, w in layout.groups)
        self.body = nn.Sequential(
            nn.Linear(layout.totals + _CARD_WIDTH * len(layout.groups), _HIDDEN),
            nn.ReLU(),
            nn.Linear(_HIDDEN, _HIDDEN // 2),
            nn.ReLU(),
        )
        self.value = nn.Linear(_HIDDEN // 2, 1)
        self.advantages = nn.Linear(_HIDDEN // 2, outputs) if outputs > 1 else None
        if self.advantages:
            nn.init.zeros_(self.advantages.weight)
            nn.init.zeros_(self.advantages.bias)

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
