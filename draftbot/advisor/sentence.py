"""Why the advised card beats the runner-up. Every clause is in its favour."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from draftbot.advisor.fit import (
    Cause,
    color_name,
    could_be_removal,
    off_color,
    pair_name,
    rewarded_by,
    spelled,
    telling,
)
from draftbot.advisor.ranking import Pick
from draftbot.advisor.reasons import explainer_of
from draftbot.advisor.recommendation import is_basic
from draftbot.cards.card import Card
from draftbot.cards.statistics import ASSUMED_SAMPLE
from draftbot.models.card_roles import Role
from draftbot.models.context import SetContext

_OVER = "over "
_LEAST_GAP, _LEAST_FORECAST_GAP, _LEAST_PAIR_GAP = 0.005, 0.01, 0.015
_LEAST_PICKS_APART = 0.75
_LEAST_ODDS_APART = 0.3
_LIKELY_BACK, _LIKELIER_BACK = 0.4, 0.15
_DEEPER = 0.6
_FIRST_PICKS = 3


class Clause(NamedTuple):
    weight: float
    said: str
    """Without its subject, as in `wins more`."""
    subject: str = ""
    """Empty for the advised card."""


def take_sentence(take: Sequence[str], reason: str) -> str:
    """With no full stop."""
    if not take:
        return f"No advice: {reason}"
    return f"Take {' and '.join(take)}{' ' if reason.startswith(_OVER) else ': '}{reason}"


def over(rival: str, grounds: Sequence[str], among: str = "") -> str:
    return f"{_OVER}{rival}{among}: {'; '.join(grounds)}"


def grounds_for(
    context: SetContext, pool: Sequence[Card], rankings: Sequence[Sequence[Pick]], rival: str
) -> list[str]:
    """For taking the first card of each ranking, and leaving the rival."""
    duels: dict[str, Duel] = {}
    for ranked in rankings:
        other = next(pick for pick in ranked if pick.card == rival)
        duels.setdefault(ranked[0].card, Duel(context, pool, ranked[0], other, not duels))
    first, *others = both = list(duels.values())
    wheel = _worded(first.by_the_wheel(), "")
    if not others:
        subject, own = "it" if len(rankings) == 1 else "each", first.clauses()
        if usual := _beside_the_usual(context, pool, rankings[0], rival):
            # People's taste is no ground for a card that is advised against it.
            return _worded([own[0] if own[0].weight >= 1 else first.by_outcome()], subject) + usual
        return _worded(own[:2], subject) + wheel
    clauses = [duel.clauses() for duel in both]
    shared = [clause for clause in clauses[0] if all(clause in own for own in clauses)][:1]
    grounds = _worded(shared, "each")
    for duel, own in zip(both, clauses, strict=True):
        mine = [clause for clause in own if not (clause.subject or clause in shared)]
        grounds += _worded(mine[:1] or ([] if shared else [duel.by_people()]), duel.best.card)
    return [*grounds, *(_together(context, first.best, others[0].best) or wheel)]


def _beside_the_usual(
    context: SetContext, pool: Sequence[Card], ranked: Sequence[Pick], rival: str
) -> list[str]:
    """Where the likeliest pick is neither card, a drafter asks about that one too."""
    best, usual = ranked[0], max(ranked, key=lambda pick: pick.probability)
    if usual is best or usual.card == rival or is_basic(usual):
        return []
    grounds = _worded([Duel(context, pool, best, usual).by_outcome()], "it")
    return [over(usual.card, grounds, ", the usual pick")]


def _together(context: SetContext, first: Pick, second: Pick) -> list[str]:
    one, other = (explainer_of(context).known(pick.card).held for pick in (first, second))
    for payoff, supplier in ((one, other), (other, one)):
        if fed := telling(payoff.roles.rewards & supplier.roles.supplies):
            what = rewarded_by(frozenset([payoff.roles.rewards]), fed)
            return [f"they work together, since {payoff.card.name} rewards {what}"]
    if len(first.colors) == 1 and first.colors == second.colors:
        return [f"both are {color_name(first.colors)}"]
    return []


def with_a_reason(ranked: list[Pick]) -> list[Pick]:
    """Even the best of some weak cards has something in its favour."""
    best, *others = ranked
    if best.reasons or is_basic(best) or not others:
        return ranked
    is_usual = all(pick.probability <= best.probability for pick in others)
    reason = "the likeliest pick here" if is_usual else "adds the most to your deck"
    return [replace(best, reasons=(reason,)), *others]


def _worded(clauses: Sequence[Clause], subject: str) -> list[str]:
    """Two clauses about the advised card share their subject where that reads well."""
    found: list[str] = []
    for at, clause in enumerate(clauses):
        before = clauses[at - 1]
        has_comma = ", " in before.said.partition(" (")[0] or ", and " in clause.said
        if at == 1 and not (clause.subject or before.subject or has_comma):
            found[-1] += f" and {clause.said}"
        else:
            found.append(f"{clause.subject or subject} {clause.said}")
    return found


class Duel:
    """Two cards of one ranking, and the pool as the drafter sees it."""

    def __init__(
        self,
        context: SetContext,
        pool: Sequence[Card],
        best: Pick,
        rival: Pick,
        is_shown: bool = True,
    ) -> None:
        """A later ranking of pick-two is not shown, so its figures are not quoted."""
        self._is_shown = is_shown
        self._context, self._explainer = context, explainer_of(context)
        self._fit = self._explainer.fit(pool)
        self._pool = self._fit.pool
        self.best, self.rival = best, rival
        self._ours, self._theirs = (self._explainer.known(pick.card) for pick in (best, rival))

    def clauses(self) -> list[Clause]:
        """At least one. What moved the advice most comes first."""
        best, rival = self.best, self.rival
        by_pool = sorted(self._by_pool(), key=lambda clause: -clause.weight)
        if best.probability < rival.probability:
            # People would take the other, so only results can have decided.
            return [self.by_outcome(), *by_pool]
        by_strength = self._by_results() or self._by_standing()
        alone = [by_strength] if by_strength else []
        is_the_pool = best.fit - rival.fit > best.strength - rival.strength
        is_the_pool |= self._pool.is_off(self._theirs.held)
        found = [*by_pool[:1], *alone, *by_pool[1:]] if is_the_pool else [*alone, *by_pool]
        if not any(clause.weight >= 1 for clause in found):
            found.append(self.by_people())
        return found

    def by_the_wheel(self) -> list[Clause]:
        back = self.rival.comes_back or 0
        if back < max(_LIKELY_BACK, (self.best.comes_back or 0) + _LIKELIER_BACK):
            return []
        return [Clause(1, f"comes back {min(back, 0.99):.0%} of the time", self.rival.card)]

    def by_outcome(self) -> Clause:
        return self._by_results() or self._by_fit() or self._by_deck()

    def _by_fit(self) -> Clause | None:
        evaluator, places = self._context.evaluator, [self._ours.place, self._theirs.place]
        ours, theirs = np.array([evaluator.fitted_edges, evaluator.ratings.edges]).T[places]
        if min(ours - theirs) < _LEAST_FORECAST_GAP:
            return None
        return Clause(1, "does more for its decks, by the set's own games")

    def _by_results(self) -> Clause | None:
        ours, theirs, pair = self._ours, self._theirs, self._pool.main
        if ours.rate is None or theirs.rate is None:
            return self._by_forecast() if ours.rate is theirs.rate else None
        games = (pick.gih_games or ASSUMED_SAMPLE for pick in (self.best, self.rival))
        error = math.sqrt(sum(0.25 / number for number in games))
        if ours.rate - theirs.rate >= max(_LEAST_GAP, error):
            return Clause(1, f"wins more ({ours.rate:.1%} to {theirs.rate:.1%})")
        if pair in ours.pair_rates and pair in theirs.pair_rates:
            first, second = ours.pair_rates[pair], theirs.pair_rates[pair]
            if first - second >= _LEAST_PAIR_GAP and ours.held.playable_in(pair):
                return Clause(1, f"wins more in {pair_name(pair)} ({first:.1%} to {second:.1%})")
        return None

    def _evidence(self, column: str) -> tuple[float, float]:
        """NaN where it is not known."""
        values = self._context.scorer.evidence[column]
        return float(values[self._ours.place]), float(values[self._theirs.place])

    def _by_forecast(self) -> Clause | None:
        first, second = self._evidence("forecast")
        if first - second >= _LEAST_FORECAST_GAP:
            return Clause(1, f"is forecast to win more ({first:.0%} to {second:.0%})")
        return None

    def _by_standing(self) -> Clause | None:
        """How the two compare as first picks."""
        best, rival = self.best, self.rival
        if best.average_pick and rival.average_pick:
            if rival.average_pick - best.average_pick < _LEAST_PICKS_APART:
                return None
            places = f"pick {best.average_pick:.1f} on average, to {rival.average_pick:.1f}"
            return Clause(1, f"goes earlier in people's drafts ({places})")
        first, second = self._evidence("grade")
        if first > second:
            return Clause(1, "is graded higher")
        if best.strength - rival.strength < _LEAST_ODDS_APART or first < second:
            return None
        if self._context.scorer.ids[[self._ours.place, self._theirs.place]].all():
            return Clause(1, "goes earlier in people's drafts")
        first, second = self._evidence("forecast")
        if None not in (self._ours.rate, self._theirs.rate) or first < second:
            return None
        return Clause(0.9, "looks like the stronger card")

    def _by_deck(self) -> Clause:
        first, second = (f"{pick.predicted_win_rate:.1%}" for pick in (self.best, self.rival))
        is_ahead = self.best.predicted_win_rate > self.rival.predicted_win_rate
        if first == second or not (is_ahead and self._is_shown):
            return Clause(1, "is expected to add a little more to your deck")
        return Clause(1, f"is expected to leave you the better deck ({first} to {second})")

    def by_people(self) -> Clause:
        first, second = (f"{min(p.probability, 0.99):.0%}" for p in (self.best, self.rival))
        if not self._is_shown:
            return Clause(0, "is what more drafters would take next")
        if first == second:
            return Clause(0, "is as good a pick, by all that is known")
        return Clause(0, f"is what more drafters would take here ({first} to {second})")

    def _by_pool(self) -> Iterator[Clause]:
        ours, theirs = self._fit.points(self._ours.held), self._fit.points(self._theirs.held)
        lacks = [point for point in ours if point.cause is Cause.LACK]
        if (job := self._ours.job) and not any(lack.said.startswith(job.said) for lack in lacks):
            ours = [*ours, job]
        yield from self._by_color()
        shared = {(point.cause, point.weight > 0) for point in theirs}
        for point in ours:
            if point.weight <= 0 or not point.said:
                continue
            if point.cause in (Cause.JOB, Cause.LACK):
                if not self._does_the_same(point.said):
                    yield Clause(point.weight, point.said)
            elif point.cause is Cause.COLOR:
                if not self._theirs.held.card.is_land:
                    yield Clause(point.weight, point.said)
            elif (point.cause, True) not in shared:
                yield Clause(point.weight, point.said)
        own = {point.cause for point in ours if point.weight < 0}
        for point in theirs:
            if point.weight < 0 and point.said and point.cause not in {Cause.COLOR, *own}:
                yield Clause(-point.weight, point.said, self.rival.card)

    def _does_the_same(self, said: str) -> bool:
        """Whether the runner-up has that job too, or may have."""
        held = self._theirs.held
        if said.startswith(("is removal", "is a sweeper")):
            return could_be_removal(held) or Role.INTERACTION in held.roles.roles
        if self._ours.job and said == self._ours.job.said:
            return not held.roles.is_complete or bool(
                held.roles.roles & self._ours.held.roles.roles
            )
        return any(said.startswith(f"is a {kind},") for kind in held.kinds)

    def _by_color(self) -> Iterator[Clause]:
        pool, ours, theirs = self._pool, self._ours.held.card, self._theirs.held.card
        if pool.is_off(self._ours.held) or not (ours.features and theirs.features):
            return
        counts, needed = pool.counts, pool.paid_with(ours)
        rivals, is_off = pool.paid_with(theirs), pool.is_off(self._theirs.held)
        if theirs.is_land and is_off:
            rivals = theirs.color_identity
        if not (others := [color for color in rivals if color not in needed]):
            return
        thinnest = min(others, key=counts.__getitem__)
        few, depth = counts[thinnest], min((counts[color] for color in needed), default=0)
        if thinnest in pool.main:
            return
        is_clear = depth - few > 1 or (depth, few, pool.size <= _FIRST_PICKS) == (1, 0, True)
        if is_clear and few <= _DEEPER * depth:
            have = " and ".join(f"{counts[color]} {color_name(color)}" for color in needed)
            fits = (
                "fits your colours" if pool.is_main(self._ours.held) else "fits your picks better"
            )
            cards = "card" if depth == 1 and not needed[1:] else "cards"
            said = f"{fits} (you have {have} {cards}, {few or 'no'} {color_name(thinnest)})"
            yield Clause(2.5 if is_off else 1.5 if depth - few > 1 else 1, said)
        elif is_off and not needed:
            yield Clause(2.5, off_color(theirs, pool).said, theirs.name)
        elif len(rivals) > len(needed) and not ours.is_land and (needed or not ours.color_identity):
            colors = "one colour" if len(needed) == 1 else f"{spelled(len(needed))} colours"
            said = f"needs {colors} ({theirs.name} needs {spelled(len(rivals))})"
            yield Clause(0.7, said if needed else "fits a deck of any colours")
