"""How much of each card's win rates is owed to the skill of those who play it.

It is stored beside the rates, so it is taken out whether or not a fit is in use.
"""

import numpy as np

from draftbot.cards.statistics import CardStatistics, Statistics
from draftbot.core.arrays import Doubles
from draftbot.datasets.games import GameLog, Games
from draftbot.models.evaluator.fitting.players import Players

_LOG_ODDS_A_WIN = 4.0
_BUILDS_AT_ONCE = 5000
# The games at which the skill of a card's players is half believed.
_GAMES_TO_BELIEVE = 50
_DECIMALS = 4


def statistics_of(log: GameLog) -> Statistics:
    """Its counts, with their skill biases."""
    statistics, games = log.counts.statistics(), log.games
    if not np.ptp(games.won):
        return statistics
    rows = [statistics[name] for name in games.names]
    rates = np.array([row.gih_win_rate or 0 for row in rows])
    in_hand = np.array([row.gih_games for row in rows], float)
    biases = _unusual(_skill_by_card(games), rates, in_hand).round(_DECIMALS).tolist()
    return statistics | dict(zip(games.names, map(_with_bias, rows, biases), strict=True))


def _skill_by_card(games: Games) -> Doubles:
    """In win rate: what the players of its decks add, beyond those of all decks."""
    played = np.bincount(games.build).astype(float)
    players = Players.of(games, np.zeros(len(played)), np.ones(len(games), bool))
    skill = players.unbiased[games.draft] / _LOG_ODDS_A_WIN
    weights = np.array([played, played * (skill - skill @ played / played.sum())], np.float32)
    counts, totals = sums = np.zeros((2, len(games.names)))
    for start in range(0, len(played), _BUILDS_AT_ONCE):
        builds = np.arange(start, min(start + _BUILDS_AT_ONCE, len(played)))
        sums += weights[:, builds] @ games.decks.vectors(builds, len(games.names))
    return np.asarray(totals / (counts + _GAMES_TO_BELIEVE))


def _unusual(skill: Doubles, rates: Doubles, in_hand: Doubles) -> Doubles:
    """Better players play better cards in every set, and the models' weights allow for that."""
    # By the root, so that the basic lands do not decide.
    weights = np.sqrt(in_hand) / max(np.sqrt(in_hand).sum(), 1)
    own = (in_hand > 0) * (rates - skill - weights @ (rates - skill))
    slope = weights @ (own * skill) / max(weights @ own**2, 1e-9)
    return np.asarray(skill - max(slope, 0) * own)


def _with_bias(row: CardStatistics, bias: float) -> CardStatistics:
    pairs = {pair: _with_bias(figures, bias) for pair, figures in row.by_colors.items()}
    return row._replace(gih_skill_bias=bias, play_skill_bias=bias, by_colors=pairs)
