"""Magic's networks laid out for compiled code, which runs them without leaving the game.

Each layer's first row is its biases. They compute what `training.networks` do.
"""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Record, Records, Single, dtype_of, new_records
from draftbot.engine_kit.simd import add_layer, clear, copy_into
from draftbot.games.magic.pilot.encoding import (
    BOARD_SLOTS,
    FIRST_TOTALS,
    HAND_SLOTS,
    LAYOUT,
    SLOT_WIDTH,
    Totals,
    View,
)
from draftbot.games.magic.pilot.option_encoding import Moment, Offer

Weights = Mapping[str, Floats]

POLICY = "policy."
"""The names of the policy's weights begin so. The others are the value network's."""
POOLED, TRUNK, GIST, HEAD, HOPE = 32, 96, 48, (128, 48), 32
MOMENT_WIDTH, OFFER_WIDTH = (dtype_of(record).itemsize // 4 for record in (Moment, Offer))
GAIN_SCALE = 6.0
"""Points of win chance, for each unit of the policy's first output."""
NEAR_GAP, WIDEST_GAP = 2.0, 16.0
"""In points, by which a rival trails the policy's choice."""
LARGEST_LOG = 4.0
_FIRST_POOLED = 32


def _record(**fields: Any) -> Any:
    return type("_".join(fields), (Record,), {"__annotations__": fields})


def _units(width: int) -> Any:
    return _record(units=Annotated[list[Single], width])


def _layer(inputs: int, outputs: int) -> Any:
    return _record(rows=Annotated[list[_units(outputs)], 1 + inputs])  # type: ignore[misc]


def _three(record: Any) -> Any:
    return Annotated[list[record], 3]


_CARD, (_FIRST, _SECOND) = LAYOUT.card_width, LAYOUT.hidden
if TYPE_CHECKING:
    ValueNetwork = Any
    ValueUnits = Any
    PolicyNetwork = Any
    PolicyUnits = Any
    OfferUnits = Any
    Grounds = Any
else:
    ValueNetwork = _record(
        slots=_three(_layer(SLOT_WIDTH, _CARD)),
        first=_layer(LAYOUT.totals + 3 * _CARD, _FIRST),
        second=_layer(_FIRST, _SECOND),
        output=_units(1 + _SECOND),
    )
    ValueUnits = _record(
        inputs=_record(totals=Totals, pools=_three(_units(_CARD))),
        first=_units(_FIRST),
        second=_units(_SECOND),
    )
    PolicyNetwork = _record(
        slots=_three(_layer(SLOT_WIDTH, POOLED)),
        trunk=_layer(LAYOUT.totals + MOMENT_WIDTH + 3 * POOLED, TRUNK),
        gist=_layer(TRUNK, GIST),
        first=_layer(OFFER_WIDTH + GIST, HEAD[0]),
        second=_layer(*HEAD),
        gain=_units(1 + HEAD[1]),
        rivalry=_layer(2 * HEAD[1] + 2, HOPE),
        hope=_units(1 + HOPE),
    )
    PolicyUnits = _record(
        inputs=_record(totals=Totals, moment=Moment, pools=_three(_units(POOLED))),
        trunk=_units(TRUNK),
        gist=_units(GIST),
    )
    Grounds = _units(HEAD[1])
    OfferUnits = _record(
        inputs=_record(offer=Offer, gist=_units(GIST)),
        first=_units(HEAD[0]),
        rivals=_record(rival=Grounds, best=Grounds, gap=Single, nearness=Single),
        rivalry=_units(HOPE),
    )


class Network(Record):
    value: ValueNetwork
    policy: PolicyNetwork


class Opinion(Record):
    """Of one candidate."""

    gain: Single
    """In points of win chance."""
    grounds: Grounds


def widened(weights: Weights) -> dict[str, Floats]:
    """A value network of version 1, as one of today's shape that gives the same answers."""

    def padded(name: str, *shape: int) -> Floats:
        old = weights[name]
        return np.pad(old, [(0, new - size) for new, size in zip(shape, old.shape, strict=True)])

    pools = [LAYOUT.totals + _CARD * n + at for n in range(3) for at in range(_FIRST_POOLED)]
    old, first = weights["body.0.weight"], np.zeros((_FIRST, LAYOUT.totals + 3 * _CARD), np.float32)
    first[: len(old), FIRST_TOTALS + pools] = old
    shapes = {f"cards.{n}.weight": (_CARD, SLOT_WIDTH) for n in range(3)} | {
        "body.0.bias": (_FIRST,),
        "body.2.weight": (_SECOND, _FIRST),
        "body.2.bias": (_SECOND,),
        "value.weight": (1, _SECOND),
        "value.bias": (1,),
    }
    return {name: padded(name, *shape) for name, shape in shapes.items()} | {"body.0.weight": first}


def laid_out(weights: Weights) -> Records:
    """A batch of one `Network`. Raises KeyError or ValueError for weights of another shape."""

    def pooling(start: str) -> list[Any]:
        # The networks halve each pool.
        layers = (weights[f"{start}cards.{n}.weight"].T / 2 for n in range(3))
        return [part for layer in layers for part in (np.zeros_like(layer[0]), layer)]

    def layers(*names: str) -> list[Floats]:
        return [weights[f"{name}.{part}"].T for name in names for part in ("bias", "weight")]

    parts = [*pooling(""), *layers("body.0", "body.2", "value"), *pooling(POLICY)]
    names = "body.0", "body.2", "head.0", "head.2", "gain", "hope.0.0", "hope.1"
    parts += layers(*(POLICY + name for name in names))
    records = new_records(Network, 1)
    numbers = np.concatenate([part.ravel() for part in parts], dtype=np.float32)
    records[:] = numbers.view(dtype_of(Network))
    return records


@rule
def win_logit(network: ValueNetwork, view: View, units: ValueUnits) -> float:
    clear(units)
    copy_into(units.inputs.totals, view.totals)
    for at in range(2 * BOARD_SLOTS):
        if view.boards[at].is_present:
            side = at // BOARD_SLOTS
            add_layer(units.inputs.pools[side], network.slots[side], view.boards[at])
    for at in range(HAND_SLOTS):
        if view.hand[at].is_present:
            add_layer(units.inputs.pools[2], network.slots[2], view.hand[at])
    add_layer(units.first, network.first, units.inputs)
    add_layer(units.second, network.second, units.first)
    logit: float = network.output.units[0] + 0.0
    for at in range(_SECOND):
        logit += network.output.units[1 + at] * units.second.units[at]
    return logit


@rule
def read_position(network: PolicyNetwork, view: View, moment: Moment, units: PolicyUnits) -> None:
    """Once for a decision, before `judge_offer`."""
    clear(units)
    copy_into(units.inputs.totals, view.totals)
    copy_into(units.inputs.moment, moment)
    for at in range(2 * BOARD_SLOTS):
        if view.boards[at].is_present:
            side = at // BOARD_SLOTS
            add_layer(units.inputs.pools[side], network.slots[side], view.boards[at])
    for at in range(HAND_SLOTS):
        if view.hand[at].is_present:
            add_layer(units.inputs.pools[2], network.slots[2], view.hand[at])
    add_layer(units.trunk, network.trunk, units.inputs)
    add_layer(units.gist, network.gist, units.trunk)


@rule
def judge_offer(
    network: PolicyNetwork, position: PolicyUnits, offer: Offer, units: OfferUnits, opinion: Opinion
) -> None:
    clear(units)
    copy_into(units.inputs.offer, offer)
    copy_into(units.inputs.gist, position.gist)
    add_layer(units.first, network.first, units.inputs)
    clear(opinion)
    add_layer(opinion.grounds, network.second, units.first)
    gain = network.gain.units[0]
    for at in range(HEAD[1]):
        gain += network.gain.units[1 + at] * opinion.grounds.units[at]
    opinion.gain = GAIN_SCALE * gain


@rule
def hope_of(network: PolicyNetwork, rival: Opinion, best: Opinion, units: OfferUnits) -> float:
    """The points that playing this rival out is expected to gain over the policy's choice."""
    inputs, gap = units.rivals, min(best.gain - rival.gain, WIDEST_GAP)
    copy_into(inputs.rival, rival.grounds)
    copy_into(inputs.best, best.grounds)
    inputs.gap, inputs.nearness = 4 * gap / WIDEST_GAP, math.exp(-gap / NEAR_GAP)
    clear(units.rivalry)
    add_layer(units.rivalry, network.rivalry, inputs)
    log = network.hope.units[0]
    for at in range(HOPE):
        log += network.hope.units[1 + at] * units.rivalry.units[at]
    return math.exp(min(log, LARGEST_LOG))
