"""Shorthands for building filters and amounts."""

from dataclasses import replace

from draftbot.games.magic.description import ONE, ZERO, Amount, Filter, Filters, Term
from draftbot.games.magic.vocabulary import (
    PERMANENT_TYPES,
    Measure,
    Relation,
    Side,
    Subject,
    Trait,
    Zone,
)

BATTLEFIELD = 1 << Zone.BATTLEFIELD
THIS: Filters = (Filter(relation=Relation.SELF),)


def constant(value: int) -> Amount:
    return (Term(Measure.CONSTANT, max(-999, min(value, 999))),)


def constant_value(amount: Amount) -> int | None:
    return amount[0].value if len(amount) == 1 and amount[0].measure == Measure.CONSTANT else None


def measure(what: int, subject: int = Subject.SELF, value: int = 0) -> Amount:
    return (Term(what, value, subject),)


def combine(operator: int, left: Amount, right: Amount) -> Amount:
    return (*left, *right, Term(operator))


def at_least(left: Amount, right: Amount) -> Amount:
    return combine(Measure.AT_LEAST, left, right)


def negated(condition: Amount) -> Amount:
    return {ONE: ZERO, ZERO: ONE}.get(condition) or at_least(ZERO, condition)


def both(left: Amount, right: Amount) -> Amount:
    if ZERO in (left, right):
        return ZERO
    return right if left == ONE else left if right == ONE else combine(Measure.MIN, left, right)


def either(left: Amount, right: Amount) -> Amount:
    if ONE in (left, right):
        return ONE
    return right if left == ZERO else left if right == ZERO else combine(Measure.MAX, left, right)


def equal(left: Amount, right: Amount) -> Amount:
    return both(at_least(left, right), at_least(right, left))


def minus(amount: Amount) -> Amount:
    value = constant_value(amount)
    return combine(Measure.MULTIPLY, amount, constant(-1)) if value is None else constant(-value)


def count(filters: Filters) -> Amount:
    return (Term(Measure.COUNT, filters=filters),)


def happened(event: int, filters: Filters) -> Amount:
    return (Term(Measure.HAPPENED, event, filters=filters),)


def matching(subject: int, filters: Filters) -> Amount:
    return (Term(Measure.MATCHES, subject=subject, filters=filters),)


def has_status(status: int, subject: int = Subject.SELF) -> Amount:
    return matching(subject, (Filter(all_status=status),))


def player(side: int = Side.EITHER) -> Filters:
    return (Filter(1 << Zone.PLAYERS, side),)


def cards_in(zone: int, side: int = Side.YOURS) -> Filters:
    return (Filter(1 << zone, side),)


def creatures(side: int = Side.EITHER, no_status: int = 0, relation: int = Relation.ANY) -> Filters:
    return (Filter(BATTLEFIELD, side, relation, Trait.CREATURE, no_status=no_status),)


def in_zone(filters: Filters, zone: int, side: int | None = None) -> Filters:
    return tuple(
        replace(own, zones=1 << zone, side=own.side if side is None else side)
        for own in filters or (Filter(),)
    )


def on_side(filters: Filters, side: int) -> Filters:
    return tuple(replace(own, side=side) for own in filters)


ANY_TARGET: Filters = (
    Filter(BATTLEFIELD, any_traits=Trait.CREATURE | Trait.PLANESWALKER),
    *player(),
)
ANY_PERMANENT: Filters = (Filter(any_traits=PERMANENT_TYPES),)
HISTORIC: Filters = (
    Filter(any_traits=Trait.ARTIFACT | Trait.LEGENDARY),
    Filter(any_subtypes=("Saga",)),
)
FOES: Filters = (Filter(BATTLEFIELD, relation=Relation.FOE),)
