"""What is known of a game before the decks count: its player's skill and rank, and who went first."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from draftbot.core.arrays import Doubles, Mask
from draftbot.datasets.games import Games
from draftbot.models.evaluator.training import logistic_regression

_LOG_ODDS_A_WIN = 4.0
_MOST_RANKS = 8
# A bucket is the least number of games. Below the first, the record is little more than this draft.
_FEW_GAMES, _MANY_GAMES, _USUAL_GAMES = 10, 50, 100
_GAME_LEVELS = (_MANY_GAMES, 100, 500)
# The games at which a record says as much as the average player's.
_GAMES_TO_BELIEVE = 60
# Records that follow their own draft's result more steeply than this were made from it.
_OWN_RECORD = 0.6
# What a better record adds in a given deck. The rest of it comes from better decks.
_SKILL_IN_PLAY = 0.9
# The least share of a record's spread that is skill. Records that predict nothing take nothing out.
_LEAST_RELIABLE = 0.25
_SPREAD, _WIDE = 0.3, 1.0


@dataclass(frozen=True)
class Players:
    """In log odds."""

    expected: Doubles
    """By draft: what its player adds, as well as that can be predicted."""
    unbiased: Doubles
    """The same, as right on average over any group of drafts.

    A noisy record is rightly shrunk for one player. Over all who play a card the noise cancels,
    and the shrinking would leave part of their skill to be put down to the card.
    """
    on_play: float
    logits: Doubles
    """By game: its prediction from these and the prior alone."""

    @classmethod
    def of(cls, games: Games, prior: Doubles, is_used: Mask) -> "Players":
        """From the games that are used. `prior` has each build's log odds."""
        draft = games.draft[games.build]
        records, others = _records(games)
        trust = others / (others + _GAMES_TO_BELIEVE)
        is_long = others >= _MANY_GAMES
        facts = np.column_stack([records * trust, records * is_long, _levels(games.drafts)])
        by_build = np.column_stack([prior**0, prior - prior.mean(), facts[games.draft]])
        # A build's games differ only in who went first, so they are summed by that.
        cells = (3 * games.build + games.on_play.astype(np.int64) + 1)[is_used]
        played, wins = (
            np.bincount(cells, each).astype(float) for each in (None, games.won[is_used])
        )
        used = np.flatnonzero(played)
        rows = np.column_stack([used % 3 - 1, by_build[used // 3]])
        means, spreads = np.zeros(rows.shape[1]), np.full(rows.shape[1], _SPREAD)
        means[2], spreads[:5] = 1, _WIDE
        weights = logistic_regression(rows, wins[used], played[used], means, spreads, steps=4)

        expected = facts @ weights[3:]
        expected -= expected[draft].mean()
        found = weights[3] * trust.max() + weights[4] * is_long.any()
        slope = max(found, min(_SKILL_IN_PLAY, found / _LEAST_RELIABLE))
        known = np.where(is_long, 1, 0.5) * (others > 0)
        rest = slope * records - expected
        rest = known * (rest - known @ rest / max(known.sum(), 1)) / max(known.mean(), 0.5)
        logits = (by_build @ weights[1:])[games.build] + weights[0] * games.on_play
        return cls(expected, expected + rest, float(weights[0]), logits)


def _records(games: Games) -> tuple[Doubles, Doubles]:
    """By draft: how far its player's other games were above the average, and about their number.

    17Lands' figure includes the draft itself, and would take a good deck's wins for skill.
    """
    draft, size = games.draft[games.build], len(games.drafts)
    played, wins = (np.bincount(draft, weights, size) for weights in (None, games.won))
    rates = games.drafts["user_win_rate"].to_numpy().astype(float)
    bucket = games.drafts["user_games"].fill_null(_USUAL_GAMES).to_numpy()
    total = np.minimum(bucket, 1e4) * np.where(bucket < _MANY_GAMES, 2, 1.5)
    is_known = (rates >= 0) & (rates <= 1) & (bucket >= _FEW_GAMES) & (total > 1.5 * played)
    for group in (is_known & (bucket < _MANY_GAMES), is_known & (bucket >= _MANY_GAMES)):
        if group.any():
            own = wins[group] / played[group]
            own -= own.mean()
            is_known[group] = own @ rates[group] <= _OWN_RECORD * (own @ own)
    others = np.where(is_known, total - played, 0)
    rates = np.where(is_known, rates * total - wins, 0) / np.maximum(others, 1)
    return _LOG_ODDS_A_WIN * is_known * (rates - rates.sum() / max(is_known.sum(), 1)), others


def _levels(drafts: pl.DataFrame) -> Doubles:
    """[draft, level]: its rank, and how much its player has played."""
    ranks = drafts["rank"].str.extract("^([a-z]+)").fill_null("")
    common = ranks.value_counts().sort("count", "rank", descending=True)["rank"][:_MOST_RANKS]
    played = drafts["user_games"].fill_null(0)
    columns = [*(ranks == rank for rank in common), *(played >= level for level in _GAME_LEVELS)]
    return np.column_stack(columns).astype(float)
