"""The two networks laid out for the planner, which adds up a row for each entry of a sheet."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Real, Record, Records, new_records
from draftbot.games.rftg.players.encoding import Sheet
from draftbot.games.rftg.players.inputs import EVAL_INPUTS, HIDDEN, Shape, shapes
from draftbot.games.rftg.players.simd import Row, add_into
from draftbot.games.rftg.rules.vocabulary import ACTIONS

Doubles = NDArray[np.float64]
Weights = tuple[Doubles, Doubles, Doubles, Doubles]
"""The hidden layer's weights and biases, then the output's, for inputs of +1 and -1."""


class Layers(Record):
    resting: Row
    """The hidden sums when every input is -1."""
    rows: Annotated[list[Row], EVAL_INPUTS]
    """What is added when an input, and those before it in its run, turn to +1."""
    outputs: Annotated[list[Row], ACTIONS]
    biases: Annotated[list[Real], ACTIONS]
    """Each output is less the last, which changes no softmax and saves the eval network one."""


class Networks(Record):
    judge: Layers
    predictor: Layers


def _lay_out(layers: Any, net: Weights, shape: Shape) -> None:
    hidden_weight, hidden_bias, output_weight, output_bias = net
    weights, outputs = hidden_weight.T, shape.outputs
    sums = weights.cumsum(axis=0)
    layers["resting"]["units"][:HIDDEN] = hidden_bias - sums[-1]
    layers["rows"]["units"][: len(sums), :HIDDEN] = 2 * (sums - (sums - weights)[shape.run_starts])
    layers["outputs"]["units"][:outputs, :HIDDEN] = output_weight - output_weight[-1]
    layers["biases"][:outputs] = output_bias - output_bias[-1]


def networks_of(judge: Weights, predictor: Weights) -> Records:
    networks = new_records(Networks, 1)
    for name, net, shape in zip(("judge", "predictor"), (judge, predictor), shapes(), strict=True):
        _lay_out(np.asarray(networks)[name][0], net, shape)
    return networks


@rule
def add_sheet(sums: Row, layers: Layers, sheet: Sheet) -> None:
    for at in range(sheet.count):
        add_into(sums, layers.rows[sheet.lit[at]])
