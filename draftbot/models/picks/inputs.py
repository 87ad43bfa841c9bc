"""What a pick network is told about a pick. Training and inference both build it here."""

from collections.abc import Sequence
from enum import IntEnum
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


def add_history(
    situations: Situations, made: Indices, packs: Floats, taken: Indices | None, pack_size: int
) -> None:
    """Fill in, for the last picks of one draft, what its drafter had seen before each.

    `made` (the picks made so far), `packs` and `taken` have an entry for every known pick of the
    draft; `situations` has rows for the last of them. `taken` is None if the order is unknown.
    """
    counts, position = situations
    age = (made[-len(counts) :, None] - made).astype(np.float32)
    earlier = (age > 0).astype(np.float32)
    age *= earlier
    lateness = (made % pack_size / pack_size).astype(np.float32)
    same_round = made[-len(counts) :, None] // pack_size == made // pack_size
    channel = CHANNELS.index
    counts[:, channel("passed_late")] = earlier * np.exp(-age / 20) * lateness @ packs
    counts[:, channel("passed_lately")] = earlier * np.exp(-age / 5) @ packs
    counts[:, channel("lap")] = ((age == SEATS) & same_round).astype(np.float32) @ packs
    position[:, POSITION.index("knows_packs")] = earlier.any(axis=1)
    if taken is not None:
        picks = np.zeros_like(packs)
        picks[np.arange(len(packs)), taken] = 1
        # A late pick says little: the drafter had hardly a choice.
        counts[:, channel("taken_lately")] = earlier * np.exp(-age / 5) * (1.2 - lateness) @ picks
        counts[:, channel("taken_early")] = earlier * (1 - lateness) ** 2 @ picks
        position[:, POSITION.index("knows_order")] = earlier.any(axis=1)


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
