"""Packs and pools as count vectors, for models of one's own."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Indices
from draftbot.core.display import displayed
from draftbot.datasets.drafts import CardLists, Drafts
from draftbot.datasets.selection import Filters
from draftbot.sets.logs import card_paths, read_drafts

_ROWS_AT_ONCE = 20_000


@displayed()
@dataclass(frozen=True)
class PickVectors:
    """One set's picks, a row each, in order within each draft."""

    cards: list[str]
    """The name of each column."""
    packs: NDArray[np.uint8]
    pools: NDArray[np.uint8]
    """The cards held before the pick."""
    picks: Indices
    """The column of the card taken."""
    drafts: Indices
    """Each row's place in `draft_ids`. Split on this, since one draft's rows are alike."""
    draft_ids: list[str]


def pick_vectors(
    *logs: Any, cards: str | PathLike[str] | Iterable[str | PathLike[str]] = ()
) -> dict[str, PickVectors]:
    """By set code. `logs` are paths, set codes, frames or `PickTable`s. Raises DraftbotError."""
    sets = read_drafts(logs, Filters(), card_paths(cards))
    return {drafts.catalog.code: _vectors_of(drafts) for drafts in sets}


def _vectors_of(drafts: Drafts) -> PickVectors:
    rows, width = np.concatenate(drafts.rows), len(drafts.catalog)

    def counted(lists: CardLists) -> NDArray[np.uint8]:
        counts = np.zeros((len(rows), width), np.uint8)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            counts[part] = np.minimum(lists.vectors(rows[part], width), 255)
        return counts

    return PickVectors(
        [card.name for card in drafts.catalog],
        counted(drafts.packs),
        counted(drafts.pools),
        drafts.taken[rows].astype(np.int64),
        np.repeat(np.arange(len(drafts)), [len(draft) for draft in drafts.rows]),
        list(drafts.ids),
    )
