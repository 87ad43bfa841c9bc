"""Counting real card statistics from picks and games, a batch at a time.

The figures mean what the bundled ones mean; `CardStatistics` defines each.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import in_color_order
from draftbot.cards.statistics import PAIRS, CardStatistics, Statistics
from draftbot.datasets.drafts import Drafts, Indices
from draftbot.datasets.loading import flattened, numbered, selected_batches
from draftbot.datasets.selection import Selection

_WHEEL = 8
"""A pack comes back after eight cards have left it, with eight seats or in pick-two with four."""
_PLACES = 256
_MOST_FIRST_PACKS = 100_000
_FEWEST_PAIR_GAMES = 100
_ZONES = ("played", "in_hand", "opening_hand", "drawn")


class PickCounts:
    """Where in a pack, counting from 1, each card is taken, seen and last seen."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.rows = 0
        self.pack_sizes: Counter[int] = Counter()
        self._first_packs: list[tuple[Indices, Indices]] = []
        self._sums = {kind: np.zeros((2, len(names))) for kind in ("taken", "seen", "last_seen")}
        self._waiting: pl.DataFrame | None = None

    def add_rows(self, picks: pl.DataFrame) -> None:
        """Rows of a pick table whose names are an Enum of `names`. Call `finish` after the last."""
        if self._waiting is not None:
            picks = pl.concat([self._waiting, picks])
        # The last draft may go on in the next batch, and its wheels must be seen whole.
        goes_on = (picks["draft_id"] == picks["draft_id"].last()) & (len(picks) > 1)
        goes_on &= pl.int_range(len(picks), eager=True) > len(picks) - _PLACES
        self._waiting = picks.filter(goes_on)
        self._count_rows(picks.filter(~goes_on))

    def finish(self) -> None:
        if self._waiting is not None:
            self._count_rows(self._waiting)
            self._waiting = None

    def _count_rows(self, picks: pl.DataFrame) -> None:
        a_turn = 1 + pl.col("take").max().over("draft_id")
        boosters, places, lengths = picks.select(
            pl.struct("draft_id", "pack_number").hash().rank("dense").cast(pl.Int64),
            place=(pl.col("pick_number") * a_turn + pl.col("take") + 1).cast(pl.Int64),
            length=pl.col("pack").list.len().cast(pl.Int64),
        )
        self.add(
            boosters.to_numpy(),
            places.to_numpy(),
            picks["pick"].to_physical().to_numpy(),
            flattened(picks["pack"]).to_physical().to_numpy(),
            lengths.to_numpy(),
        )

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


class GameCounts:
    """Games and wins by card and by the deck's main colours. Copies of a card count once."""

    def __init__(self) -> None:
        self.rows = 0
        self._index: dict[str, int] = {}
        # [zone, pair or last for any other colours, lost or won, card]
        self._games = np.zeros((len(_ZONES), len(PAIRS) + 1, 2, 0), np.int64)

    @property
    def samples(self) -> NDArray[np.float64]:
        """In how many games each card has been in hand."""
        return np.asarray(self._games[_ZONES.index("in_hand")].sum(axis=(0, 1)), np.float64)

    def add_rows(self, games: pl.DataFrame) -> None:
        """Rows of a game table."""
        cells = {zone: self._cells(games[zone]) for zone in ("deck", "opening_hand", "drawn")}
        cards = len(self._index)
        self._games = np.pad(self._games, [(0, 0)] * 3 + [(0, cards - self._games.shape[3])])
        held = {zone: np.zeros((len(games), cards), bool) for zone in cells}
        for zone, places in cells.items():
            held[zone][places] = True
        held["in_hand"] = held["opening_hand"] | held["drawn"]
        held["played"] = held["in_hand"] | held["deck"]
        outcomes = 2 * _pair_numbers(games) + games["won"].to_numpy()
        for zone, totals in zip(_ZONES, self._games, strict=True):
            game, card = np.divmod(np.flatnonzero(held[zone]), cards)
            counts = np.bincount(outcomes[game] * cards + card, minlength=totals.size)
            totals += counts.reshape(totals.shape)  # noqa: PLW2901
        self.rows += len(games)

    def _cells(self, lists: pl.Series) -> tuple[Indices, Indices]:
        numbers, names = numbered(flattened(lists))
        ours = np.array([self._index.setdefault(name, len(self._index)) for name in names], int)
        return np.arange(len(lists)).repeat(lists.list.len().to_numpy()), ours[numbers]

    def statistics(self) -> Statistics:
        found = {}
        for name, card in self._index.items():
            games = self._games[..., card]
            by_colors = {
                pair: _from_games(games[:, at])
                for at, pair in enumerate(PAIRS)
                if games[0, at].sum() >= _FEWEST_PAIR_GAMES
            }
            if games.any():
                found[name] = _from_games(games.sum(axis=1))._replace(by_colors=by_colors)
        return found


def _pair_numbers(games: pl.DataFrame) -> Indices:
    """Tables from before colours were kept have none."""
    if "colors" not in games.columns:
        return np.full(len(games), len(PAIRS))
    colors = games["colors"].fill_null("")
    spellings = {written: in_color_order(written.upper()) for written in colors.unique()}
    numbers = {written: PAIRS.index(pair) for written, pair in spellings.items() if pair in PAIRS}
    return colors.replace_strict(numbers, default=len(PAIRS), return_dtype=pl.Int64).to_numpy()


def _from_games(games: Indices) -> CardStatistics:
    """From [zone, lost or won]."""

    def rate(results: Indices) -> float | None:
        return round(float(results[1] / results.sum()), 6) if results.any() else None

    played, in_hand, opening_hand, drawn = games
    return CardStatistics(
        gih_win_rate=rate(in_hand),
        gih_games=int(in_hand.sum()),
        games_played=int(played.sum()),
        opening_hand_win_rate=rate(opening_hand),
        drawn_win_rate=rate(drawn),
        not_seen_win_rate=rate(played - in_hand),
        not_seen_games=int((played - in_hand).sum()),
    )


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


def game_statistics(selection: Selection, catalog: Catalog) -> Statistics:
    counts = GameCounts()
    for batch in selected_batches(selection):
        counts.add_rows(batch)
    return by_card_name(counts.statistics().items(), catalog)


def by_card_name(figures: Iterable[tuple[str, CardStatistics]], catalog: Catalog) -> Statistics:
    """Under the catalog's spellings. Of two that mean one card, the one with more data stays."""
    ordered = sorted(figures, key=lambda item: item[1].games_played + item[1].sightings)
    return {(card.name if (card := catalog.get(name)) else name): row for name, row in ordered}
