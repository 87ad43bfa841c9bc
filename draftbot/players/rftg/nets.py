"""A network of one tanh layer, and the `.net` files in which Keldon Jones' program keeps one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from draftbot.core.errors import FormatError
from draftbot.core.files.archives import read_text
from draftbot.core.files.storage import atomic_file
from draftbot.games.rftg.players.inputs import Shape, shapes

if TYPE_CHECKING:
    from draftbot.learning.training.forecasting import Perceptron

Doubles = NDArray[np.float64]

_LARGEST_WEIGHT = 1e6


@dataclass(frozen=True, eq=False, repr=False)
class Net:
    """Yes and no go in as +1 and -1. The weights are laid out as in `torch.nn.Linear`."""

    hidden_weight: Doubles
    hidden_bias: Doubles
    output_weight: Doubles
    output_bias: Doubles
    names: tuple[str, ...]
    games: int = 0
    """That it was trained on."""

    def __call__(self, inputs: ArrayLike) -> Doubles:
        hidden = np.tanh(np.asarray(inputs, np.float64) @ self.hidden_weight.T + self.hidden_bias)
        logits = hidden @ self.output_weight.T + self.output_bias
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))

    @property
    def layers(self) -> tuple[Doubles, Doubles, Doubles, Doubles]:
        return self.hidden_weight, self.hidden_bias, self.output_weight, self.output_bias

    def to_torch(self) -> "Perceptron":
        """A float64 module that gives the logits. Needs the `train` extra."""
        from draftbot.learning.training.forecasting import Perceptron  # noqa: PLC0415 (torch)

        return Perceptron.of(self.layers)

    @classmethod
    def from_torch(cls, module: "Perceptron", names: Sequence[str], games: int = 0) -> "Net":
        hidden_weight, hidden_bias, output_weight, output_bias = module.layers()
        if len(names) != hidden_weight.shape[1]:
            raise ValueError(f"{len(names)} names do not fit {hidden_weight.shape[1]} inputs.")
        return cls(hidden_weight, hidden_bias, output_weight, output_bias, tuple(names), games)


def file_name(shape: Shape) -> str:
    """For no expansion and two players."""
    return f"rftg.{shape.name}.0.2.net"


def _weight(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def read_net(path: Path, shape: Shape) -> Net:
    """Raises FormatError, with the line and the shape, if the file is cut off or of another."""
    inputs, hidden, outputs = shape.sizes
    first, boundary = 2 + inputs, hidden * (inputs + 1)
    length = first + boundary + outputs * (hidden + 1)
    text = read_text(path).replace("\x1a", "")
    lines = [" ".join(line.split()) for line in text.rstrip().splitlines()] or [""]

    def refusal(at: int, problem: str) -> FormatError:
        return FormatError(
            f"{path} line {at + 1}: {problem}. Expected the base game's two-player {shape.name} "
            f"network: {inputs} inputs, {hidden} hidden units and {outputs} outputs, in "
            f"{length:,} lines. Get a fresh copy of {file_name(shape)}."
        )

    if lines[0].split() != [*map(str, shape.sizes)]:
        raise refusal(0, f'its shape is "{lines[0][:40]}"')
    if len(lines) > 1 and not (lines[1].isdecimal() and len(lines[1]) < 19):
        raise refusal(1, f'"{lines[1][:40]}" is no count of training games')
    for at, (found, ours) in enumerate(zip(lines[2:-1], shape.names, strict=False), 2):
        if (card := ours.partition(": ")[2]) not in found:
            raise refusal(at, f'the input "{found[:60]}" should be about {card}')
    if len(lines) < length:
        raise refusal(len(lines) - 1, "the file is cut off here")
    weights = np.array([*map(_weight, lines[first:length])])
    for bad in np.flatnonzero(~(np.abs(weights) < _LARGEST_WEIGHT))[:1]:
        raise refusal(first + int(bad), f'"{lines[first + bad][:40]}" is no weight')
    if len(lines) > length:
        raise refusal(length, "the file goes on after its last weight")
    # What is left of a number that was cut short still reads as one, but lacks its exponent.
    if not text[-1].isspace() and "e" in lines[-2] and not lines[-1][-4:].startswith("e"):
        raise refusal(length - 1, "the file is cut off here")
    inner, outer = weights[:boundary].reshape(hidden, -1), weights[boundary:].reshape(outputs, -1)
    layers = inner[:, :-1], inner[:, -1], outer[:, :-1], outer[:, -1]
    return Net(*layers, tuple(lines[2:first]), int(lines[1]))


def write_net(path: Path | str, net: Net) -> None:
    inner = np.column_stack([net.hidden_weight, net.hidden_bias])
    outer = np.column_stack([net.output_weight, net.output_bias])
    weights = (f"{weight:.12e}" for weight in (*inner.flat, *outer.flat))
    lines = [f"{len(net.names)} {len(inner)} {len(outer)}", str(net.games), *net.names, *weights]
    with atomic_file(Path(path)) as scratch:
        scratch.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


def read_folder(folder: Path | str) -> tuple[Net, Net]:
    """The eval and role networks, from the folder itself or from `network` within it."""
    names = [*map(file_name, shapes())]
    for candidate in (Path(folder), Path(folder, "network")):
        if all((candidate / name).is_file() for name in names):
            judge, predictor = (read_net(candidate / file_name(shape), shape) for shape in shapes())
            return judge, predictor
    raise FormatError(
        f"{folder}: needs {' and '.join(names)}. Give the folder of your copy of Keldon Jones' "
        "program that holds them."
    )
