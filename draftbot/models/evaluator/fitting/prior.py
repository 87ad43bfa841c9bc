"""The evaluator that a fit starts from and is judged against.

Its card statistics may have been counted from the very games that are held out. That would flatter
it, and punish any fit that corrects it, so those games are taken out again.
"""

from collections.abc import Collection
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import (
    GROUPS,
    RATES,
    CardStatistics,
    Statistics,
    by_card_name,
    merge,
    statistics_for,
    without_groups,
)
from draftbot.core.arrays import Doubles
from draftbot.datasets.games import GameLog
from draftbot.models.card_roles import SetRoles
from draftbot.models.evaluator.fitting.skill_bias import statistics_of
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import PickModel, SetScorer

_NONE = CardStatistics()
_FROM_GAMES = ("win rates", "play rates", "colour pairs")
_FEWEST_GAMES, _FEWEST_CARDS = 30, 10
# Of the games with a card in the deck.
_IN_HAND = 0.4


class Prior(NamedTuple):
    evaluator: Evaluator
    """With no fit, and with statistics that hold none of the held-out games."""
    blind: Evaluator
    """The same with no statistics of these games at all."""
    overlap: float
    """The share of its statistics that come from these games, which must not count twice."""
    own_games: Doubles
    """By card: the games in hand among these."""
    known_games: Doubles
    """The same behind the statistics."""


def prior_for(catalog: Catalog, roles: SetRoles, log: GameLog) -> Prior:
    model = PickModel.for_set(catalog.code)

    def evaluator_with(statistics: Statistics) -> Evaluator:
        evidence = evidence_for(catalog, statistics=statistics, to_train_on=True)
        return Evaluator.for_scorer(SetScorer(model, catalog, evidence), statistics, roles)

    known = statistics_for(catalog.code, to_train_on=True, model=model.folder)
    own = by_card_name(statistics_of(log), catalog)
    if share_games(known, own):
        known, shared = merge(known, own), [*_FROM_GAMES]
        overlap = min(_total(own) / _total(known), 1)
    else:
        # Beside win rates from other games, a fetch still fills the groups that the set lacked.
        shared = [group for group in _FROM_GAMES[1:] if _is_same(known, own, group)]
        overlap = float(bool(shared))
    if shared:
        held_out = by_card_name(log.held_out_counts().statistics(fewest_in_pair=1), catalog)
        fair = {n: without(row, held_out.get(n, _NONE), shared) for n, row in known.items()}
        evaluator = evaluator_with(fair)
        blind = evaluator_with({n: without_groups(row, shared) for n, row in known.items()})
    else:
        evaluator = blind = evaluator_with(known)
    rows = [(own.get(card.name, _NONE), known.get(card.name, _NONE)) for card in evaluator.cards]
    games = [
        (ours.gih_games or _IN_HAND * ours.games_played, theirs.sample("gih_win_rate"))
        for ours, theirs in rows
    ]
    return Prior(evaluator, blind, overlap, *np.array(games, float).T)


def _total(statistics: Statistics) -> int:
    return sum(row.sample("gih_win_rate") for row in statistics.values())


def _is_same(known: Statistics, own: Statistics, group: str) -> bool:
    """Whether most cards have that group's figures from `own`."""
    figures = attrgetter(*GROUPS[group])
    counted = [name for name, row in own.items() if figures(row) != figures(_NONE)]
    return 2 * sum(figures(known.get(n, _NONE)) == figures(own[n]) for n in counted) > len(counted)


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


def without(
    whole: CardStatistics, part: CardStatistics, groups: Collection[str] = _FROM_GAMES
) -> CardStatistics:
    """Those groups' rates over its other games. Counts stay, since they tell how much it is played."""
    in_hand = part.gih_games / max(whole.sample("gih_win_rate"), 1)
    played = part.games_played / whole.games_played if whole.games_played else in_hand
    changed: dict[str, Any] = {}
    for group, share in (("win rates", in_hand), ("play rates", played)):
        for name in (name for name in RATES if group in groups and name in GROUPS[group]):
            ours, theirs = getattr(whole, name), getattr(part, name)
            if ours is not None and theirs is not None:
                rest = (ours - share * theirs) / (1 - share) if share < 1 else None
                changed[name] = rest and min(max(rest, 0), 1)
    if "colour pairs" in groups:
        changed["by_colors"] = {
            pair: without(row, part.by_colors.get(pair, _NONE))
            for pair, row in whole.by_colors.items()
        }
    return whole._replace(**changed)
