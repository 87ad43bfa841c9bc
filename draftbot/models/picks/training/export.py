"""Turning a trained network into the files that run without torch."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.core.errors import FormatError
from draftbot.models.picks import saved
from draftbot.models.picks.card_inputs import InputNames
from draftbot.models.picks.training.layers import Inputs
from draftbot.models.picks.training.networks import PickNetwork, Shape, build_network
from draftbot.models.runtime import read_arrays, write_arrays
from draftbot.models.training.export import onnx_graph


class _WithFlatInputs(nn.Module):
    def __init__(self, network: PickNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        outputs: Tensor = self.network(Inputs(*inputs))
        return outputs


def save_network(network: PickNetwork, names: InputNames, folder: Path) -> None:
    # Half precision halves the file and costs no accuracy; the graph gets the same rounded values.
    network = network.cpu().half().float().eval()
    weights = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    write_arrays(folder / saved.WEIGHTS, weights)
    (folder / saved.GRAPH).write_bytes(_graph(network, names).SerializeToString())


def load_network(folder: Path, manifest: saved.Manifest) -> PickNetwork:
    weights = {k: torch.tensor(array) for k, array in read_arrays(folder / saved.WEIGHTS).items()}
    try:
        network = build_network(Shape(**manifest.shape), manifest.inputs)
        if manifest.version == 1:
            weights = _from_version_1(weights, network.state_dict())
        network.load_state_dict(weights)
    except (RuntimeError, TypeError) as error:
        raise FormatError(f"{folder}: its weights do not fit its {saved.MANIFEST}.") from error
    return network


def _from_version_1(weights: dict[str, Tensor], fresh: dict[str, Tensor]) -> dict[str, Tensor]:
    """The network has only gained inputs since, and those start with no say."""
    if "from_fit.weight" in weights:
        kept = fresh["from_fit.weight"].shape[1]
        weights["from_fit.weight"] = weights["from_fit.weight"][:, :kept]
    return {
        name: weights.get(name, new * ("statistics" not in name)) for name, new in fresh.items()
    }


def _graph(network: PickNetwork, names: InputNames) -> onnx.ModelProto:
    sizes = {"card": 23, "pick": 6, "candidate": 9, "theme": 13, "palette": 11}
    pairs = len(COLOR_PAIRS)
    shapes: dict[str, tuple[str | int, ...]] = {
        "ids": ("card",),
        "estimate": ("card",),
        "statistics": ("card", len(names.statistics)),
        "card_pair_statistics": ("card", pairs, len(names.card_pair_statistics)),
        "pair_statistics": (pairs, len(names.pair_statistics)),
        "features": ("card", len(names.features)),
        "colors": ("card", len(COLORS) + pairs),
        "roles": ("card", len(names.roles)),
        "wants": ("card", "theme"),
        "gives": ("card", "theme"),
        "palette_rows": ("card",),
        "palette": ("palette", len(COLORS) + pairs),
        "theme_facts": ("theme", len(names.theme_facts)),
        "theme_rates": (2, "theme"),
        "pair_support": (pairs,),
        "counts": ("pick", len(names.channels), "card"),
        "position": ("pick", len(names.position)),
        "rows": ("candidate",),
        "cards": ("candidate",),
    }
    example = tuple(
        torch.ones(
            [sizes[axis] if isinstance(axis, str) else axis for axis in shapes[name]],
            dtype=torch.int64
            if name in ("ids", "palette_rows", "rows", "cards")
            else torch.float32,
        )
        * (name != "ids")
        for name in Inputs._fields
    )
    dynamic = [
        {at: axis for at, axis in enumerate(shapes[name]) if isinstance(axis, str)}
        for name in Inputs._fields
    ]
    return onnx_graph(_WithFlatInputs(network), example, Inputs._fields, dynamic)
