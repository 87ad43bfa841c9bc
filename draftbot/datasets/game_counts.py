"""Counting how often cards are played and win. `CardStatistics` defines each figure."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import in_color_order
from draftbot.cards.statistics import PAIRS, CardStatistics, Statistics, by_card_name
from draftbot.core.arrays import Indices
from draftbot.datasets.loading import flattened, numbered, selected_batches
from draftbot.datasets.selection import Selection

_FEWEST_PAIR_GAMES = 100
_ZONES = ("played", "in_hand", "opening_hand", "drawn")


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

    def statistics(self, fewest_in_pair: int = _FEWEST_PAIR_GAMES) -> Statistics:
        found = {}
        for name, card in self._index.items():
            games = self._games[..., card]
            by_colors = {
                pair: _from_games(games[:, at])
                for at, pair in enumerate(PAIRS)
                if games[0, at].sum() >= fewest_in_pair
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


def game_statistics(selection: Selection, catalog: Catalog) -> Statistics:
    counts = GameCounts()
    for batch in selected_batches(selection):
        counts.add_rows(batch)
    return by_card_name(counts.statistics(), catalog)
