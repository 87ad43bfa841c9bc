"""What a pick network is told about a pick. Training and inference both build it here."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Floats, Indices
from draftbot.datasets.drafts import Drafts

SEATS = 8
PACKS = 3
# A saved model records the names that it reads. Adding one is therefore safe; changing the meaning
# of one is not, and needs a new name.
CHANNELS = ("pool", "pack", "passed_late", "passed_lately", "taken_lately", "taken_early", "lap")
POSITION = (
    "share_of_draft", "share_of_pack", "log_picks_made", "first_of_draft", "first_of_pack",
    "has_wheeled", "pack_freshness", "pack_1", "pack_2", "pack_3", "knows_packs", "knows_order",
)  # fmt: skip
POSITION_SIZE = len(POSITION)


class History(IntEnum):
    """How much is known of a draft beyond the pack and the pool."""

    NONE = 0
    PACKS = 1
    ORDERED = 2
    """The packs, and the card taken from each."""


class Situations(NamedTuple):
    """A row for each pick to be made."""

    counts: Floats
    """[pick, channel, card]; see `CHANNELS`."""
    position: Floats

    def candidates(self) -> tuple[Indices, Indices]:
        """The row and the card of each distinct card on offer, in row order."""
        rows, cards = np.nonzero(self.counts[:, CHANNELS.index("pack")] > 0)
        return rows, cards

    def named(self, channels: Sequence[str], position: Sequence[str]) -> tuple[Floats, Floats]:
        """The counts and the position as a model that reads these names takes them."""
        return (
            self.counts[:, [CHANNELS.index(name) for name in channels]],
            self.position[:, [POSITION.index(name) for name in position]],
        )


def situations_of(packs: Floats, pools: Floats, pack_size: int) -> Situations:
    """Picks about which only the pack and the pool are known."""
    counts = np.zeros((len(packs), len(CHANNELS), packs.shape[1]), np.float32)
    counts[:, CHANNELS.index("pool")], counts[:, CHANNELS.index("pack")] = pools, packs
    made = pools.sum(axis=1)
    pack_number = np.minimum(made // pack_size, PACKS - 1)
    into_pack = made % pack_size
    position = np.zeros((len(packs), len(POSITION)), np.float32)
    for name, values in {
        "share_of_draft": np.minimum(made / (PACKS * pack_size), 1),
        "share_of_pack": into_pack / pack_size,
        "log_picks_made": np.log1p(np.minimum(made, PACKS * pack_size)) / 3,
        "first_of_draft": made == 0,
        "first_of_pack": into_pack == 0,
        "has_wheeled": into_pack >= SEATS,
        "pack_freshness": 1 / (1 + into_pack),
        "pack_1": pack_number == 0,
        "pack_2": pack_number == 1,
        "pack_3": pack_number == 2,
    }.items():
        position[:, POSITION.index(name)] = values
    return Situations(counts, position)


def _memory(now: Indices, made: Indices, pack_size: int) -> list[dict[str, Floats]]:
    """By channel, how much a pack counts after `now` picks if it was seen after `made`; and the
    same for the card that was taken from it.
    """
    age = (now - made).astype(np.float32)
    earlier = (age > 0).astype(np.float32)
    age *= earlier
    lateness = (made % pack_size / pack_size).astype(np.float32)
    lately = earlier * np.exp(-age / 5)
    passed = {
        "passed_late": earlier * np.exp(-age / 20) * lateness,
        "passed_lately": lately,
        "lap": ((age == SEATS) & (now // pack_size == made // pack_size)).astype(np.float32),
    }
    # A late pick says little: the drafter had hardly a choice.
    taken = {
        "taken_lately": lately * (1.2 - lateness),
        "taken_early": earlier * (1 - lateness) ** 2,
    }
    return [passed, taken]


def add_history(
    situations: Situations, made: Indices, packs: Floats, taken: Indices | None, pack_size: int
) -> None:
    """Fill in, for the picks of one draft, what its drafter had seen before each.

    `made` counts the picks before each. `taken` is None if their order is unknown.
    """
    counts, position = situations
    of_packs, of_picks = _memory(made[:, None], made, pack_size)
    for name, weights in of_packs.items():
        counts[:, CHANNELS.index(name)] = weights @ packs
    position[:, POSITION.index("knows_packs")] = made > made.min()
    if taken is not None:
        picks = np.zeros_like(packs)
        picks[np.arange(len(packs)), taken] = 1
        for name, weights in of_picks.items():
            counts[:, CHANNELS.index(name)] = weights @ picks
        position[:, POSITION.index("knows_order")] = made > made.min()


def add_seen(
    situations: Situations,
    pools: Sequence[Indices],
    seen: Sequence[Sequence[Indices]],
    pack_size: int,
) -> None:
    """The same for picks of any drafts, each with the packs of the last cards of its pool.

    The order is known if each of those cards is in its pack.
    """
    (counts, position), packs = situations, [*chain.from_iterable(seen)]
    if not packs:
        return
    numbers, held = (np.array([*map(len, lists)]) for lists in (seen, pools))
    rows = np.arange(len(counts)).repeat(numbers)
    ages = numbers.cumsum()[rows] - np.arange(len(rows))
    taken = np.concatenate(pools)[held.cumsum()[rows] - ages]
    cards, owners = np.concatenate(packs), np.arange(len(packs)).repeat([*map(len, packs)])
    is_there = np.bincount(owners, cards == taken[owners], len(packs)) > 0
    is_ordered = (np.bincount(rows, is_there, len(counts)) == numbers) & (numbers > 0)
    of_packs, of_picks = _memory(held[rows], held[rows] - ages, pack_size)
    size = counts.shape[2]

    def fill(name: str, cells: Indices, weights: Floats) -> None:
        sums = np.bincount(cells, weights, len(counts) * size)
        counts[:, CHANNELS.index(name)] = sums.reshape(-1, size)

    cells = rows[owners] * size + cards
    for name, weights in of_packs.items():
        fill(name, cells, weights[owners])
    for name, weights in of_picks.items():
        fill(name, rows * size + taken, weights * is_ordered[rows])
    position[:, POSITION.index("knows_packs")] = numbers > 0
    position[:, POSITION.index("knows_order")] = is_ordered


def draft_situations(drafts: Drafts, history: Sequence[int]) -> tuple[Situations, Indices]:
    """Every pick of these drafts, and their rows. `history` has a `History` for each draft."""
    rows = np.concatenate(drafts.rows)
    cards, pack_size = len(drafts.catalog), drafts.catalog.pack_size
    packs = drafts.packs.vectors(rows, cards)
    counts, position = situations_of(packs, drafts.pools.vectors(rows, cards), pack_size)
    start = 0
    for draft_rows, level in zip(drafts.rows, history, strict=True):
        part = slice(start, start := start + len(draft_rows))
        if level != History.NONE:
            taken = drafts.taken[draft_rows].astype(np.int64) if level == History.ORDERED else None
            made = drafts.pools.lengths(draft_rows)
            add_history(
                Situations(counts[part], position[part]), made, packs[part], taken, pack_size
            )
    return Situations(counts, position), rows
