"""The random state that each game record carries, so that no result depends on its neighbours."""

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Long, Record

_LOW_57_BITS = (1 << 57) - 1


class Dice(Record):
    state: Long


def game_seeds(seed: int, count: int) -> NDArray[np.int64]:
    """Well-mixed seeds, the first ones the same for any `count`."""
    return np.random.default_rng(seed).integers(1, 2**62, count)


@rule
def reseed(dice: Dice, seed: int, stream: int) -> None:
    dice.state = (seed ^ (stream + 1) * 0x2545F4914F6CDD1) | 1 << 62
    for _ in range(8):
        roll(dice, 2)


@rule
def roll(dice: Dice, sides: int) -> int:
    """From 0 to `sides - 1`, by Marsaglia's xorshift."""
    state = dice.state
    state ^= state << 13
    state ^= (state >> 7) & _LOW_57_BITS
    state ^= state << 17
    dice.state = state
    return (((state >> 24) & 0xFFFFFFFF) * sides) >> 32
