"""One set's games in memory as arrays, grouped by draft and by deck."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.core.arrays import Doubles, Indices
from draftbot.core.errors import FormatError
from draftbot.datasets.drafts import CardLists, lots_of, spans
from draftbot.datasets.game_counts import GameCounts
from draftbot.datasets.loading import MOST_CARDS_IN_SET, flattened, numbered
from draftbot.datasets.tables import ROWS_A_GROUP

HELD_OUT_SHARE = 0.2

_FEWEST_FOR_BOTH_RESULTS = 50
_CARD_KEYS = np.random.default_rng(0).integers(2**64, size=MOST_CARDS_IN_SET, dtype=np.uint64)


@dataclass(frozen=True)
class Games:
    """A *build* is one draft's deck, for the games in which it stayed the same."""

    names: list[str]
    """What the card lists' numbers stand for."""
    drafts: pl.DataFrame
    """`rank`, `user_games` and `user_win_rate` at each one's first game, and `is_held_out`."""
    decks: CardLists
    """By build."""
    draft: Indices
    """By build."""
    build: Indices
    """By game, as the rest are."""
    won: Doubles
    on_play: Doubles
    """1, -1, or 0 where it is not known."""
    seen: CardLists
    """The opening hand and the cards drawn."""

    def __len__(self) -> int:
        return len(self.won)


class GameLog:
    """Gathers rows of a game table: each game, and the cards' statistics."""

    def __init__(self) -> None:
        self.counts = GameCounts()
        self._held_out: list[pl.DataFrame] = []
        self.wins = 0
        self._index: dict[str, int] = {}
        self._games: list[pl.DataFrame] = []
        self._builds: list[pl.DataFrame] = []
        self._decks: list[NDArray[np.int16]] = []
        self._seen: list[NDArray[np.int16]] = []

    def add_rows(self, rows: pl.DataFrame) -> None:
        if rows.is_empty():
            return
        if "colors" not in rows.columns:
            # A table from before colours were kept.
            rows = rows.with_columns(colors=pl.lit(None, pl.String))
        cards, sizes = self._numbered(rows["deck"])
        ends = np.cumsum(sizes)
        sums = np.concatenate([np.zeros(1, np.uint64), _CARD_KEYS[cards].cumsum()])
        rows = rows.with_columns(key=sums[ends] - sums[ends - sizes], size=sizes).with_columns(
            # Where the games name no draft, one deck's stay together.
            pl.col("draft_id").fill_null(pl.col("key").cast(pl.String))
        )
        runs = rows.select(pl.struct("draft_id", "key").rle_id()).to_series().to_numpy()
        first = np.flatnonzero(np.diff(runs.astype(np.int64), prepend=-1))
        builds = rows.select("draft_id", "key", "size", "rank", "user_games", "user_win_rate")[
            first
        ]
        is_held_out = lots_of(builds["draft_id"].to_list()) >= 1 - HELD_OUT_SHARE
        self._builds.append(builds.with_columns(is_held_out=is_held_out))
        self._decks.append(cards[spans((ends - sizes)[first], sizes[first])])

        seen, lengths = self._numbered(
            rows.select(pl.concat_list("opening_hand", "drawn")).to_series()
        )
        self._seen.append(seen)
        before = sum(map(len, self._builds[:-1]))
        self._games.append(rows.select("won", "on_play", run=runs + before, length=lengths))
        self.counts.add_rows(rows)
        counted = rows.select("won", "colors", "deck", "opening_hand", "drawn")
        self._held_out.append(counted.filter(is_held_out[runs]))
        self.wins += int(rows["won"].sum())

    def _numbered(self, lists: pl.Series) -> tuple[NDArray[np.int16], Indices]:
        numbers, names = numbered(flattened(lists))
        ours, used = np.zeros(len(names), np.int16), np.zeros(len(names), bool)
        used[numbers] = True
        for at in np.flatnonzero(used):
            if len(self._index) == MOST_CARDS_IN_SET and names[at] not in self._index:
                raise FormatError(f"the games of one set name over {MOST_CARDS_IN_SET:,} cards.")
            ours[at] = self._index.setdefault(names[at], len(self._index))
        return ours[numbers], lists.list.len().to_numpy().astype(np.int64)

    def held_out_counts(self) -> GameCounts:
        counts = GameCounts()
        # Each dump numbers its cards in its own way.
        for _, alike in groupby(filter(len, self._held_out), lambda rows: rows.schema):
            for rows in pl.concat(alike).iter_slices(ROWS_A_GROUP):
                counts.add_rows(rows)
        return counts

    @cached_property
    def games(self) -> Games:
        """Once all rows are added, in any order. There must be some."""
        games, runs = pl.concat(self._games), pl.concat(self._builds).with_row_index("run")
        runs = runs.with_columns(
            build=pl.col("run").min().over("draft_id", "key").rank("dense").cast(pl.Int64) - 1,
            draft=pl.col("run").min().over("draft_id").rank("dense").cast(pl.Int64) - 1,
        )
        builds = runs.filter(pl.col("build").is_first_distinct())
        every, kept = _lists(self._decks, runs["size"]), builds["run"].to_numpy().astype(np.int64)
        return Games(
            list(self._index),
            runs.filter(pl.col("draft").is_first_distinct()).select(
                "rank", "user_games", "user_win_rate", "is_held_out"
            ),
            every if len(kept) == len(runs) else _lists([every.of(kept)], builds["size"]),
            builds["draft"].to_numpy(),
            runs["build"].to_numpy()[games["run"].to_numpy()],
            games["won"].to_numpy().astype(float),
            (2 * games["on_play"].cast(pl.Float64) - 1).fill_null(0).to_numpy(),
            _lists(self._seen, games["length"]),
        )


def check_results(wins: int, games: int, name: str) -> None:
    """Raises FormatError if `won` was only filled in."""
    if games >= _FEWEST_FOR_BOTH_RESULTS and wins in (0, games):
        result = "won" if wins else "lost"
        raise FormatError(f"{name}: has no real results, since every game in it is {result}.")


def _lists(parts: list[NDArray[np.int16]], lengths: pl.Series) -> CardLists:
    return CardLists(np.concatenate(parts), np.concatenate([[0], np.cumsum(lengths.to_numpy())]))
