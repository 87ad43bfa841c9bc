"""Random numbers that follow from each game's own seed, whatever batch the game is played in."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from draftbot.engine_kit.interface import Ints


def derived(seeds: ArrayLike, stream: ArrayLike) -> Ints:
    """A new positive seed for each pair, by SplitMix64."""
    with np.errstate(over="ignore"):
        state = np.asarray(seeds).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15) * (
            np.asarray(stream).astype(np.uint64) + np.uint64(1)
        )
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            state = (state ^ state >> np.uint64(shift)) * np.uint64(factor)
    return np.asarray((state ^ state >> np.uint64(31)) >> np.uint64(2), np.int64) | 1


def uniform(seeds: Ints, count: int) -> NDArray[np.float64]:
    """[seed, count], above 0 and below 1."""
    return ((derived(seeds[:, None], np.arange(count)) >> 10) + 0.5) / 2**52


def any_of(allowed: NDArray[np.bool_], seeds: Ints) -> Ints:
    """In each row, one of the allowed columns, all as likely."""
    counts = allowed.cumsum(axis=1, dtype=np.int16)
    return np.asarray((counts > uniform(seeds, 1) * counts[:, -1:]).argmax(axis=1))
