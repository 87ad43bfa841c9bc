"""One set's picks in memory as arrays, grouped into drafts."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.catalog import Catalog
from draftbot.core.arrays import Floats, Indices

if TYPE_CHECKING:
    import polars as pl


def spans(starts: Indices, lengths: Indices) -> Indices:
    """The ranges `start .. start + length`, one after another."""
    before = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - before, lengths) + np.arange(lengths.sum()))


@dataclass(frozen=True)
class CardLists:
    """Lists of card indices of differing length, stored end to end."""

    cards: NDArray[np.int16]
    offsets: Indices

    def lengths(self, rows: Indices) -> Indices:
        return self.offsets[rows + 1] - self.offsets[rows]

    def of(self, rows: Indices) -> NDArray[np.int16]:
        return self.cards[spans(self.offsets[rows], self.lengths(rows))]

    def vectors(self, rows: Indices, card_count: int) -> Floats:
        """A count vector for each row."""
        counts = np.zeros(len(rows) * card_count, np.float32)
        starts = np.repeat(np.arange(len(rows)) * card_count, self.lengths(rows))
        np.add.at(counts, starts + self.of(rows), np.float32(1))
        return counts.reshape(len(rows), card_count)


@dataclass(frozen=True)
class Drafts:
    """Card indices refer to `catalog.cards`. A subset shares the arrays of picks."""

    catalog: Catalog
    ids: Sequence[str]
    rows: Sequence[Indices]
    """For each draft, its picks in order, as rows of the arrays below."""
    packs: CardLists
    pools: CardLists
    taken: NDArray[np.int16]
    maindeck_rate: Floats
    """NaN where unknown."""
    weight: Floats
    places: NDArray[np.int16]
    """[row, 3]: the pack, the pick and the take, each from 0."""
    about: "pl.DataFrame"
    """A row for each draft: its id, event and time, and its drafter's skill and result."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def pick_count(self) -> int:
        return sum(map(len, self.rows))

    def subset(self, chosen: Sequence[int] | Indices) -> "Drafts":
        return replace(
            self, ids=[self.ids[at] for at in chosen], rows=[self.rows[at] for at in chosen]
        )

    def lots(self) -> NDArray[np.float64]:
        return lots_of(self.ids)

    def fingerprints(self) -> Indices:
        """A number for each draft that tells whether a model was trained on it."""
        names = [card.name for card in self.catalog]
        return np.array(
            [
                _digest("|".join([draft, *(names[card] for card in self.taken[rows[:3]])]))
                for draft, rows in zip(self.ids, self.rows, strict=True)
            ],
            np.int64,
        )

    def in_chunks(self, size: int) -> Iterator["Drafts"]:
        for start in range(0, len(self), size):
            yield self.subset(range(start, min(start + size, len(self))))

    def split(self, share: float) -> tuple["Drafts", "Drafts"]:
        """The drafts whose lot is below `share`, and the others."""
        below = self.lots() < share
        return self.subset(np.flatnonzero(below)), self.subset(np.flatnonzero(~below))


def lots_of(ids: Sequence[str]) -> NDArray[np.float64]:
    """A number from 0 to 1 for each draft that depends on its id alone.

    Splits are cut on it, so a draft stays on its side in every run and as a dump grows.
    """
    return np.array([_digest(name) / 2**48 for name in ids])


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest())
