"""Counting where cards are taken and seen. `CardStatistics` defines each figure."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.statistics import CardStatistics, Statistics
from draftbot.core.arrays import Indices
from draftbot.datasets.drafts import Drafts

_WHEEL = 8
"""A pack comes back after eight cards have left it, with eight seats or in pick-two with four."""
_PLACES = 256
_MOST_FIRST_PACKS = 100_000


class PickCounts:
    """Where in a pack, counting from 1, each card is taken, seen and last seen."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.rows = 0
        self.pack_sizes: Counter[int] = Counter()
        self._first_packs: list[tuple[Indices, Indices]] = []
        self._sums = {kind: np.zeros((2, len(names))) for kind in ("taken", "seen", "last_seen")}

    def add(
        self,
        rounds: Indices,
        places: Indices,
        taken: NDArray[np.integer],
        packs: NDArray[np.integer],
        lengths: Indices,
    ) -> None:
        """For each pick: a number for its draft and pack, its place from 1, and the card taken.

        `packs` holds the cards of all the packs end to end.
        """
        cards = len(self.names)
        self._add("taken", taken, places, np.ones(len(taken)))
        turns = np.repeat(rounds * _PLACES + places, lengths)
        keys, copies = np.unique(turns * cards + packs, return_counts=True)
        turn, card = np.divmod(keys, cards)
        self._add("seen", card, turn % _PLACES, np.ones(len(keys)))
        later = np.searchsorted(keys, keys + _WHEEL * cards).clip(max=len(keys) - 1)
        wheeled = copies[later] * (keys[later] == keys + _WHEEL * cards)
        self._add("last_seen", card, turn % _PLACES, np.maximum(copies - wheeled, 0))

        sizes, counts = np.unique(places - 1 + lengths, return_counts=True)
        self.pack_sizes.update(dict(zip(sizes.tolist(), counts.tolist(), strict=True)))
        if sum(len(lengths) for _, lengths in self._first_packs) < _MOST_FIRST_PACKS:
            is_first = places == 1
            first_cards = packs[np.repeat(is_first, lengths)].astype(np.int64)
            self._first_packs.append((first_cards, lengths[is_first]))
        self.rows += len(taken)

    def _add(
        self, kind: str, cards: NDArray[np.integer], places: Indices, weights: NDArray[np.number]
    ) -> None:
        self._sums[kind][0] += np.bincount(cards, weights, len(self.names))
        self._sums[kind][1] += np.bincount(cards, weights * places, len(self.names))

    @property
    def samples(self) -> NDArray[np.float64]:
        """How often each card has been taken."""
        return np.asarray(self._sums["taken"][0])

    @property
    def pack_size(self) -> int:
        return self.pack_sizes.most_common(1)[0][0]

    def first_packs(self) -> Indices:
        """[pack, card], of the fresh packs of the usual size."""
        cards, lengths = map(np.concatenate, zip(*self._first_packs, strict=True))
        usual = np.repeat(lengths == self.pack_size, lengths)
        return np.asarray(cards[usual].reshape(-1, self.pack_size))

    def statistics(self) -> Statistics:
        def mean(kind: str, card: int) -> tuple[float | None, int]:
            count, total = self._sums[kind][:, card].tolist()
            return (round(total / count, 3) if count else None), int(count)

        return {
            name: CardStatistics(
                None, 0, *mean("taken", card), *mean("last_seen", card), *mean("seen", card)
            )
            for card, name in enumerate(self.names)
            if self._sums["seen"][0, card]
        }


def count_picks(drafts: Drafts) -> PickCounts:
    counts, pack_size = PickCounts([card.name for card in drafts.catalog]), drafts.catalog.pack_size
    for chunk in drafts.in_chunks(1000):
        rows = np.concatenate(chunk.rows)
        draft = np.repeat(np.arange(len(chunk)), [len(rows) for rows in chunk.rows])
        pack_number, place = np.divmod(drafts.pools.lengths(rows), pack_size)
        rounds = pack_number * len(chunk) + draft
        packs, lengths = drafts.packs.of(rows), drafts.packs.lengths(rows)
        counts.add(rounds, place + 1, drafts.taken[rows], packs, lengths)
    return counts


def pick_statistics(drafts: Drafts) -> Statistics:
    return count_picks(drafts).statistics()
