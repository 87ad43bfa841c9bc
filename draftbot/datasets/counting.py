"""Counting real card statistics from picks and games."""

from collections import Counter

import numpy as np
import polars as pl

from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import CardStatistics, Statistics
from draftbot.datasets.drafts import Drafts
from draftbot.datasets.loading import selected_batches
from draftbot.datasets.selection import Selection

_SEATS = 8
_HAND_ZONES = ["opening_hand", "drawn"]


def pick_statistics(drafts: Drafts) -> Statistics:
    """Where in a pack, counting from 1, each card is taken and is last seen."""
    cards, pack_size = len(drafts.catalog), drafts.catalog.pack_size
    picked, picked_at, seen, seen_at = np.zeros((4, cards))
    for chunk in drafts.in_chunks(200):
        rows = np.concatenate(chunk.rows)
        packs = drafts.packs.vectors(rows, cards)
        made = drafts.pools.lengths(rows)
        place = made % pack_size + 1
        picked += np.bincount(drafts.taken[rows], minlength=cards)
        picked_at += np.bincount(drafts.taken[rows], place, cards)
        # A card that comes back around was last seen on that later lap.
        draft = np.repeat(np.arange(len(chunk)), [len(rows) for rows in chunk.rows])
        comes_back = (draft[_SEATS:] == draft[:-_SEATS]) & (
            place[_SEATS:] == place[:-_SEATS] + _SEATS
        )
        packs[:-_SEATS] = np.maximum(packs[:-_SEATS] - packs[_SEATS:] * comes_back[:, None], 0)
        seen += packs.sum(axis=0)
        seen_at += place.astype(np.float32) @ packs
    return {
        card.name: CardStatistics(
            average_pick=round(picked_at[at] / picked[at], 3) if picked[at] else None,
            times_picked=int(picked[at]),
            average_last_seen=round(seen_at[at] / seen[at], 3),
            times_seen=int(seen[at]),
        )
        for at, card in enumerate(drafts.catalog)
        if seen[at]
    }


def game_statistics(selection: Selection, catalog: Catalog) -> Statistics:
    """A game counts once for a card, however many copies of it were in hand."""
    games: Counter[str] = Counter()
    wins: Counter[str] = Counter()
    for batch in selected_batches(selection):
        in_hand = (
            batch.select("won", card=pl.concat_list(_HAND_ZONES).list.unique())
            .explode("card")
            .drop_nulls()
        )
        for name, played, won in in_hand.group_by("card").agg(pl.len(), pl.sum("won")).iter_rows():
            card = catalog.get(name)
            games[card.name if card else name] += played
            wins[card.name if card else name] += won
    return {
        name: CardStatistics(gih_win_rate=round(wins[name] / played, 6), gih_games=played)
        for name, played in games.items()
    }
