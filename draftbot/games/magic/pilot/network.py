"""A Magic value network laid out for compiled code, which runs it without leaving the game."""

from typing import Annotated

import numpy as np

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Record, Records, Single, dtype_of, new_records
from draftbot.engine_kit.simd import add_layer, clear, copy_into
from draftbot.games.magic.pilot.encoding import (
    BOARD_SLOTS,
    HAND_SLOTS,
    LAYOUT,
    SLOT_WIDTH,
    Totals,
    View,
)
from draftbot.learning.game_network import GameNetwork, Purpose

_POOLED, (_FIRST, _SECOND) = 32, LAYOUT.hidden
_INPUTS = LAYOUT.totals + 3 * _POOLED


class Pooled(Record):
    units: Annotated[list[Single], _POOLED]


class FirstUnits(Record):
    units: Annotated[list[Single], _FIRST]


class SecondUnits(Record):
    units: Annotated[list[Single], _SECOND]


class SlotLayer(Record):
    rows: Annotated[list[Pooled], 1 + SLOT_WIDTH]


class FirstLayer(Record):
    rows: Annotated[list[FirstUnits], 1 + _INPUTS]


class SecondLayer(Record):
    rows: Annotated[list[SecondUnits], 1 + _FIRST]


class Network(Record):
    """Each layer's first row is its biases. It computes what `SlotNetwork` does."""

    slots: Annotated[list[SlotLayer], 3]
    first: FirstLayer
    second: SecondLayer
    output: SecondUnits
    output_bias: Single


class Inputs(Record):
    totals: Totals
    pools: Annotated[list[Pooled], 3]


class Activations(Record):
    inputs: Inputs
    first: FirstUnits
    second: SecondUnits


def laid_out(network: GameNetwork) -> Records | None:
    """A batch of one `Network`, or None for a policy or a network of another shape."""
    weights = network.weights
    shapes = {"body.0.weight": (_FIRST, _INPUTS), "body.2.weight": (_SECOND, _FIRST)}
    fits = all(name in weights and weights[name].shape == shape for name, shape in shapes.items())
    if network.purpose != Purpose.VALUE or not fits:
        return None
    # `SlotNetwork` halves each pool.
    parts = [
        part
        for n in range(3)
        for part in (np.zeros(_POOLED, np.float32), weights[f"cards.{n}.weight"].T / 2)
    ]
    parts += [weights[f"body.{n}.{name}"].T for n in (0, 2) for name in ("bias", "weight")]
    parts += [weights["value.weight"], weights["value.bias"]]
    records = new_records(Network, 1)
    numbers = np.concatenate([part.ravel() for part in parts], dtype=np.float32)
    records[:] = numbers.view(dtype_of(Network))
    return records


@rule
def win_logit(network: Network, view: View, units: Activations) -> float:
    clear(units)
    copy_into(units.inputs.totals, view.totals)
    for side in range(2):
        for at in range(BOARD_SLOTS):
            permanent = view.boards[side * BOARD_SLOTS + at]
            if not permanent.is_present:
                break
            add_layer(units.inputs.pools[side], network.slots[side], permanent)
    for at in range(HAND_SLOTS):
        if not view.hand[at].is_present:
            break
        add_layer(units.inputs.pools[2], network.slots[2], view.hand[at])
    add_layer(units.first, network.first, units.inputs)
    add_layer(units.second, network.second, units.first)
    logit = network.output_bias + 0.0
    for at in range(_SECOND):
        logit += network.output.units[at] * units.second.units[at]
    return logit
