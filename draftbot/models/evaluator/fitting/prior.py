"""The evaluator that a fit starts from and is judged against.

Its card statistics may have been counted from the very games that are held out. That would flatter
it, and punish any fit that corrects it, so those games are taken out again.
"""

from typing import Any, NamedTuple

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import (
    RATES,
    CardStatistics,
    Statistics,
    by_card_name,
    merge,
    statistics_for,
)
from draftbot.core.arrays import Doubles
from draftbot.datasets.games import GameLog
from draftbot.models.card_roles import SetRoles
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import PickModel, SetScorer

_NONE = CardStatistics()
_FEWEST_GAMES, _FEWEST_CARDS = 30, 10
# Of the games with a card in the deck.
_IN_HAND = 0.4


class Prior(NamedTuple):
    evaluator: Evaluator
    """With no fit, and with statistics that hold none of the held-out games."""
    blind: Evaluator
    """The same with no results at all."""
    overlap: float
    """The share of its statistics that come from these games, which must not count twice."""
    own_games: Doubles
    """By card: the games in hand among these."""
    known_games: Doubles
    """The same behind the statistics."""


def prior_for(catalog: Catalog, roles: SetRoles, log: GameLog) -> Prior:
    model = PickModel.for_set(catalog.code)
    known = fair = statistics_for(catalog.code, to_train_on=True, model=model.folder)
    own, overlap = by_card_name(log.counts.statistics(), catalog), 0.0
    if share_games(known, own):
        known = merge(known, own)
        held_out = by_card_name(log.held_out_counts().statistics(fewest_in_pair=1), catalog)
        fair = {name: without(row, held_out.get(name, _NONE)) for name, row in known.items()}
        overlap = min(_total(own) / _total(known), 1)
    scorer = SetScorer(model, catalog, evidence_for(catalog, statistics=fair, to_train_on=True))
    evaluator = blind = Evaluator.for_scorer(scorer, fair, roles)
    if overlap:
        evidence = scorer.evidence.without("win rates", "play rates", "color pairs")
        blind = Evaluator.for_scorer(SetScorer(model, catalog, evidence), {}, roles)
    rows = [(own.get(card.name, _NONE), known.get(card.name, _NONE)) for card in evaluator.cards]
    games = [
        (ours.gih_games or _IN_HAND * ours.games_played, theirs.sample("gih_win_rate"))
        for ours, theirs in rows
    ]
    return Prior(evaluator, blind, overlap, *np.array(games, float).T)


def _total(statistics: Statistics) -> int:
    return sum(row.sample("gih_win_rate") for row in statistics.values())


def share_games(first: Statistics, second: Statistics) -> bool:
    """Whether their win rates agree far better than those of different games could.

    Statistics do not name their games, and a table may be anyone's count of the same dump.
    """
    gaps, variances = [], []
    for name in first.keys() & second:
        rows = first[name], second[name]
        if min(sizes := [row.sample("gih_win_rate") for row in rows]) >= _FEWEST_GAMES:
            gaps.append((rows[0].gih_win_rate or 0) - (rows[1].gih_win_rate or 0))
            variances.append(sum(0.25 / size for size in sizes))
    if len(gaps) < _FEWEST_CARDS:
        return False
    return bool(np.mean(np.square(gaps) / variances) < max(1 - 3 * (2 / len(gaps)) ** 0.5, 0.1))


def without(whole: CardStatistics, part: CardStatistics) -> CardStatistics:
    """Its rates over its other games. Counts stay, since they tell how much a card is played."""
    size = whole.sample("gih_win_rate")
    share = part.gih_games / max(size, 1)
    rates: dict[str, Any] = {}
    for name in RATES:
        ours, theirs = getattr(whole, name), getattr(part, name)
        if ours is not None and theirs is not None:
            rest = (ours - share * theirs) / (1 - share) if share < 1 else None
            rates[name] = rest and min(max(rest, 0), 1)
    pairs = {p: without(row, part.by_colors.get(p, _NONE)) for p, row in whole.by_colors.items()}
    return whole._replace(**rates, by_colors=pairs)
