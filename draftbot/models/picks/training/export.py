"""Turning a trained network into the files that run without torch."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.errors import FormatError
from draftbot.models.picks import saved
from draftbot.models.picks.inputs import CHANNELS, POSITION_SIZE, SYNERGY_KINDS
from draftbot.models.picks.training.networks import Inputs, PickNetwork, Shape, build_network
from draftbot.models.runtime import read_arrays, write_arrays
from draftbot.models.training.export import onnx_graph


class _WithFlatInputs(nn.Module):
    def __init__(self, network: PickNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        outputs: Tensor = self.network(Inputs(*inputs))
        return outputs


def save_network(network: PickNetwork, shape: Shape, folder: Path) -> None:
    # Half precision halves the file and costs no accuracy; the graph gets the same rounded values.
    network = network.cpu().half().float().eval()
    weights = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    write_arrays(folder / saved.WEIGHTS, weights)
    (folder / saved.GRAPH).write_bytes(_graph(network, shape).SerializeToString())


def load_network(folder: Path, manifest: saved.Manifest) -> PickNetwork:
    weights = read_arrays(folder / saved.WEIGHTS)
    try:
        network = build_network(Shape(**manifest.shape))
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    except (RuntimeError, TypeError) as error:
        raise FormatError(f"{folder}: its weights do not fit its {saved.MANIFEST}.") from error
    return network


def _graph(network: PickNetwork, shape: Shape) -> onnx.ModelProto:
    cards, picks, candidates = 23, 6, 9
    example = Inputs(
        ids=torch.zeros(cards, dtype=torch.int64),
        estimate=torch.zeros(cards),
        features=torch.zeros(cards, shape.features),
        colors=torch.zeros(cards, len(COLORS) + len(COLOR_PAIRS)),
        synergy=torch.zeros(cards, SYNERGY_KINDS, cards),
        pair_support=torch.ones(len(COLOR_PAIRS)),
        counts=torch.zeros(picks, len(CHANNELS), cards),
        position=torch.zeros(picks, POSITION_SIZE),
        rows=torch.zeros(candidates, dtype=torch.int64),
        cards=torch.zeros(candidates, dtype=torch.int64),
    )
    dims = {cards: "card", picks: "pick", candidates: "candidate"}
    varying = {"synergy": (0, 2), "counts": (0, 2), "pair_support": ()}
    dynamic = tuple(
        {axis: dims[tensor.shape[axis]] for axis in varying.get(name, (0,))}
        for name, tensor in example._asdict().items()
    )
    return onnx_graph(_WithFlatInputs(network), tuple(example), Inputs._fields, dynamic)
