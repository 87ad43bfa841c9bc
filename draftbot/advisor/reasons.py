"""What speaks for and against each card of a pack, in a drafter's words.

Each point is a fact that the drafter can check: a figure of the card, something that its compiled
effects do, or a count of the pool.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from draftbot.advisor.fit import Cause, Fit, Point, kinds_of, pair_name
from draftbot.advisor.holdings import Held, Holdings
from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.models.card_roles import Role
from draftbot.models.context import SetContext, once_per_set

_MOST_REASONS, _MOST_DRAWBACKS = 3, 2
_FEWEST_GAMES, _FEWEST_PAIR_GAMES, _FEWEST_SIGHTINGS = 200, 500, 30
_LEAST_GAP = 0.015
_EARLY, _LATE = 4.5, 8.5
_STRONG = 1.2
"""In log odds as a first pick."""
_POOLS_KEPT = 8
_WEIGHT = attrgetter("weight")
_JOBS = {
    Role.REMOVAL: Point(1, Cause.JOB, "removal", "is removal"),
    Role.SWEEPER: Point(1, Cause.JOB, "a sweeper", "is a sweeper"),
    Role.CARD_DRAW: Point(0.6, Cause.JOB, "draws cards", "draws cards"),
    Role.RAMP: Point(0.6, Cause.JOB, "gives extra mana", "gives extra mana"),
}


class _Known(NamedTuple):
    """All that does not depend on the pool."""

    held: Held
    place: int
    points: list[Point]
    job: Point | None
    rate: float | None
    pair_rates: dict[str, float]


class Explainer:
    def __init__(self, context: SetContext) -> None:
        self._context, scorer = context, context.scorer
        evidence, cards = scorer.evidence, scorer.inputs.cards
        games = np.nan_to_num(evidence["gih_games"], nan=_FEWEST_GAMES)
        believed = (games >= _FEWEST_GAMES) & ~cards.is_basic
        # In single precision 0.6055 would be worded as 60.5%, beside a table's 60.6%.
        self._rates = np.where(believed, evidence["gih_win_rate"].astype(float).round(6), np.nan)
        weights = games * np.isfinite(self._rates)
        self._mean_rate = float(np.nan_to_num(self._rates) @ weights / max(weights.sum(), 1))
        self._pair_rates = np.where(
            evidence["pair_gih_games"] >= _FEWEST_PAIR_GAMES, evidence["pair_gih_win_rate"], np.nan
        )
        self._places = {card.name: at for at, card in enumerate(scorer.catalog)}
        self._known: dict[str, _Known] = {}
        self._fits = lru_cache(_POOLS_KEPT)(self._count)

    def fit(self, pool: Sequence[Card]) -> Fit:
        return self._fits(tuple([card.name for card in pool if not card.is_basic_land]))

    def _count(self, names: tuple[str, ...]) -> Fit:
        known = self._known
        return Fit(Holdings([(known.get(name) or self.known(name)).held for name in names]))

    def known(self, name: str) -> _Known:
        if name not in self._known:
            card = self._context.catalog.cards[at := self._places[name]]
            roles = self._context.roles.of(card)
            rate, in_pairs = float(self._rates[at]), self._pair_rates[at].tolist()
            job = next((point for role, point in _JOBS.items() if role in roles.roles), None)
            self._known[name] = _Known(
                Held(card, roles, tuple(kinds_of(card, roles))),
                at,
                sorted([*self._by_strength(at), *filter(None, [job])], key=_WEIGHT, reverse=True),
                job,
                rate if np.isfinite(rate) else None,
                {pair: r for pair, r in zip(COLOR_PAIRS, in_pairs, strict=True) if np.isfinite(r)},
            )
        return self._known[name]

    def words(self, name: str, fit: Fit) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The card's reasons and its drawbacks, each the weightiest first."""
        held, _, points, _, rate, pair_rates = self.known(name)
        if fit.pool.size and not held.card.is_basic_land:
            found, pair = fit.points(held), fit.pool.main
            if rate and pair in pair_rates and held.playable_in(pair):
                found = found + self._by_pair(rate, pair_rates[pair], pair)
            points = sorted(_not_repeated(points, found) + found, key=_WEIGHT, reverse=True)
        reasons = [point.words for point in points if point.weight > 0]
        drawbacks = [point.words for point in points[len(reasons) :][::-1]]
        return tuple(reasons[:_MOST_REASONS]), tuple(drawbacks[:_MOST_DRAWBACKS])

    def _by_strength(self, at: int) -> Iterator[Point]:
        scorer = self._context.scorer
        card, evidence, rate = scorer.catalog.cards[at], scorer.evidence, float(self._rates[at])
        score, usual = float(scorer.first_pick_logits[at]), float(evidence["average_pick"][at])
        if card.is_basic_land:
            yield Point(-9, Cause.STRENGTH, "basic lands are free")
            return
        # A lead that is owed to its players is no reason to take it.
        real, counted = self._context.statistics.get(card.name), rate - self._mean_rate
        fitted = float(self._context.evaluator.fitted_edges[at])
        gap = counted - (real.gih_skill_bias if real else 0) + fitted
        if abs(fitted) >= _LEAST_GAP and gap * fitted > 0:
            words = f"its decks do {'better' if fitted > 0 else 'worse'} than its figures suggest"
            yield Point(30 * gap + np.sign(gap) / 2, Cause.STRENGTH, words)
        if min(abs(counted), abs(gap)) >= _LEAST_GAP and counted * gap > 0:
            words = f"wins {rate:.0%}, where the average card wins {self._mean_rate:.0%}"
            yield Point(30 * gap + np.sign(gap) / 2, Cause.STRENGTH, words)
        if usual < _EARLY or usual > _LATE:
            when, weight = ("early", 0.5) if usual < _EARLY else ("late", -0.5)
            yield Point(weight, Cause.STRENGTH, f"people take it {when}, around pick {usual:.0f}")
        if np.isfinite(rate) or np.isfinite(usual):
            return
        if not card.features and not scorer.ids[at]:
            yield Point(-9, Cause.STRENGTH, "nothing but its name is known")
        elif abs(score) > _STRONG and (words := self._by_estimate(at, score > 0)):
            yield Point(score / 2, Cause.STRENGTH, words)

    def _by_estimate(self, at: int, is_strong: bool) -> str:
        """Empty where the best evidence says otherwise."""
        scorer, when = self._context.scorer, "early" if is_strong else "late"
        evidence = scorer.evidence
        if scorer.ids[at]:
            return f"people take it {when}"
        if evidence["sightings"][at] >= _FEWEST_SIGHTINGS:
            return (
                f"goes {when} in {'your drafts' if evidence.own_drafts else 'the drafts on hand'}"
            )
        if np.isfinite(grade := evidence["grade"][at]):
            grades = evidence["grade"][np.isfinite(evidence["grade"])]
            side, beyond = ("above", grades < grade) if is_strong else ("below", grades > grade)
            return f"graded {side} {beyond.mean():.0%} of the set" if beyond.mean() > 0.5 else ""
        if np.isfinite(forecast := evidence["forecast"][at]):
            mean = np.nanmean(evidence["forecast"])
            words = f"forecast to win {forecast:.0%}, where the average is {mean:.0%}"
            return words if (forecast - mean) * (1 if is_strong else -1) >= _LEAST_GAP else ""
        return f"looks {'strong' if is_strong else 'weak'} from its text alone"

    def _by_pair(self, overall: float, in_pair: float, pair: str) -> list[Point]:
        gap, lead = in_pair - overall, in_pair - self._mean_rate
        if abs(gap) < _LEAST_GAP or gap * lead <= 0:
            return []
        words = f"wins {in_pair:.0%} in {pair_name(pair)}, {overall:.0%} overall"
        return [Point(30 * lead + np.sign(lead), Cause.PAIR, words)]


explainer_of = once_per_set(Explainer)


def _not_repeated(points: list[Point], found: Sequence[Point]) -> list[Point]:
    """A pair's figure gives the overall one too, and a lack of removal says that this is some."""
    for point in found:
        if point.cause is Cause.PAIR:
            points = [other for other in points if not other.words.startswith("wins")]
        elif point.cause is Cause.LACK:
            points = [other for other in points if not point.words.startswith(other.words)]
    return points


def for_and_against(reasons: Sequence[str], drawbacks: Sequence[str]) -> str:
    """One card's points as text, with no full stop."""
    if not drawbacks:
        return "; ".join(reasons)
    against = f"rawback{'s' * (len(drawbacks) > 1)}: {'; '.join(drawbacks)}"
    return f"{'; '.join(reasons)}. D{against}" if reasons else f"d{against}"
