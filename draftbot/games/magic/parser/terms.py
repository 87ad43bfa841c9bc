"""Shorthands for building filters and amounts."""

from dataclasses import replace
from typing import Any

from draftbot.games.magic.description import ONE, ZERO, Amount, Filter, Filters, Term
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    MANA,
    PERMANENT_TYPES,
    Event,
    Measure,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
    union,
)

BATTLEFIELD = 1 << Zone.BATTLEFIELD
PLAYERS = 1 << Zone.PLAYERS
HAND = 1 << Zone.HAND
STACK = 1 << Zone.STACK
BEYOND_HAND = 1 << Zone.LIBRARY | 1 << Zone.GRAVEYARD | 1 << Zone.EXILE | BATTLEFIELD
"""Where else a spell may be cast from."""
NOT_CREATURE_TYPES = frozenset((
    "Plains", "Island", "Swamp", "Mountain", "Forest", "Desert", "Cave", "Gate", "Town", "Food",
    "Clue", "Treasure", "Blood", "Map", "Lander", "Powerstone", "Vehicle", "Spacecraft",
    "Equipment", "Aura", "Room", "Role", "Saga", "Class", "Case", "Shrine", "Lesson",
    "Incubator", "Junk", "Gold", "Mutagen", "Planet", "Omen", "Adventure", "Curse",
    "Snow", "Siege", "Commander",
))  # fmt: skip
ANYWHERE = sum(1 << zone for zone in Zone)
ANYTHING: Filters = ()
_MOST_ALTERNATIVES = 24
_OTHER_THAN: dict[int, int] = {
    Relation.SAME_CARD: Relation.OTHER,
    Relation.KIN_OF_SOURCE: Relation.OTHER,
    Relation.KIN_OF_TARGET: Relation.NOT_TARGET,
    Relation.KIN_OF_EVENT: Relation.NOT_EVENT,
}
"""The relations that already leave out the object that they compare with."""
_NEVER_ITSELF = frozenset(_OTHER_THAN)
_PLAYED_FROM = {
    1 << Zone.GRAVEYARD: Event.PLAYED_FROM_GRAVEYARD,
    1 << Zone.LIBRARY: Event.PLAYED_FROM_LIBRARY,
    1 << Zone.EXILE: Event.PLAYED_FROM_EXILE,
}
_CAST_FROM = {
    HAND: Status.FROM_HAND,
    1 << Zone.GRAVEYARD: Status.FROM_GRAVEYARD,
    1 << Zone.EXILE: Status.FROM_EXILE,
}
THIS: Filters = (Filter(relation=Relation.SELF),)
HOST: Filters = (Filter(relation=Relation.HOST),)


def is_creature_type(name: str) -> bool:
    """A name in lower case only marks what has a counter of a set's own."""
    return name not in NOT_CREATURE_TYPES and not name.islower()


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


def plus(left: Amount, right: Amount) -> Amount:
    return right if left == ZERO else left if right == ZERO else combine(Measure.ADD, left, right)


def times(left: Amount, right: Amount) -> Amount:
    first, second = constant_value(left), constant_value(right)
    if first is not None and second is not None:
        return constant(first * second)
    if ZERO in (left, right):
        return ZERO
    if ONE in (left, right):
        return right if left == ONE else left
    return combine(Measure.MULTIPLY, left, right)


def half(amount: Amount, rounded: str) -> Amount:
    if not rounded:
        raise Unsupported
    return combine(Measure.DIVIDE, plus(amount, ONE if rounded == "up" else ZERO), constant(2))


def more_than(left: Amount, right: Amount) -> Amount:
    return negated(at_least(right, left))


def one_if(condition: Amount) -> Amount:
    return condition if condition in (ONE, ZERO) else at_least(condition, ONE)


def count(filters: Filters) -> Amount:
    return over(Measure.COUNT, filters)


def over(what: int, filters: Filters, stat: int = 0) -> Amount:
    """A measure of all the objects that pass the filters."""
    if not filters or not all(one.zones for one in filters):
        raise Unsupported
    return (Term(what, stat, filters=filters),)


def extreme(is_greatest: bool, stat: int, filters: Filters) -> Amount:
    return over(Measure.GREATEST if is_greatest else Measure.LEAST, filters, stat)


def devotion(colors: list[int]) -> Amount:
    return over(Measure.DEVOTION, that(side=Side.YOURS), sum(set(colors)) // Trait.WHITE)


def as_cast(spells: Filters) -> Filters:
    """A spell "from your graveyard" is on the stack, and remembers where it came from."""
    if any(one.zones == 1 << Zone.LIBRARY for one in spells):
        raise Unsupported
    spells = tuple(
        replace(one, zones=STACK, no_status=one.no_status | Status.FROM_HAND)
        if one.zones == BEYOND_HAND
        else one
        for one in spells
    )
    return tuple(
        replace(one, zones=STACK, all_status=one.all_status | _CAST_FROM[one.zones])
        if one.zones in _CAST_FROM
        else one
        for one in spells
    )


def played_from(zones: int) -> int:
    """The event."""
    if zones not in _PLAYED_FROM:
        raise Unsupported
    return _PLAYED_FROM[zones]


def happened(event: int, filters: Filters) -> Amount:
    if event == Event.IS_CAST and any(one.zones in (HAND, *_PLAYED_FROM) for one in filters):
        nonlands = intersect(filters, that(no_traits=Trait.LAND))
        return happened(played_from(union(*(one.zones for one in filters))), nonlands)
    return (Term(Measure.HAPPENED, event, filters=anywhere(filters)),)


def matching(subject: int, filters: Filters) -> Amount:
    """The engine reads no zone here, so a player is told by a trait."""
    told = tuple(
        replace(one, all_traits=one.all_traits | Trait.PLAYER) if one.zones == PLAYERS else one
        for one in filters
    )
    return (Term(Measure.MATCHES, subject=subject, filters=anywhere(told)),)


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
        replace(one, zones=1 << zone, side=one.side if side is None else side)
        for one in filters or (Filter(),)
    )


def on_side(filters: Filters, side: int) -> Filters:
    return tuple(replace(one, side=side) for one in filters)


def anywhere(filters: Filters) -> Filters:
    """A card whose zone was not said may be in any."""
    return tuple(replace(one, zones=one.zones or ANYWHERE) for one in filters)


def flipped(filters: Filters) -> Filters:
    other = {Side.YOURS: Side.THEIRS, Side.THEIRS: Side.YOURS}
    return tuple(replace(one, side=other.get(Side(one.side), one.side)) for one in filters)


def arrived(filters: Filters, zone: int, is_yours: bool) -> Filters:
    """What is known of some objects once they have moved."""
    moved = in_zone(filters, zone, Side.YOURS if is_yours else None)
    return (
        tuple(replace(one, zones=IN_PLAY) for one in moved) if zone == Zone.BATTLEFIELD else moved
    )


def intersect(left: Filters, right: Filters) -> Filters:
    """What passes both. Raises Unsupported where one filter cannot hold both demands."""
    if not (left and right):
        return left or right
    found = tuple(one for first in left for second in right for one in _both(first, second))
    if not 0 < len(found) <= _MOST_ALTERNATIVES:
        raise Unsupported
    return found


def _both(first: Filter, second: Filter) -> Filters:
    if (
        first.any_traits == PERMANENT_TYPES
        and second.any_traits
        and not second.any_traits & ~PERMANENT_TYPES
    ):
        first = replace(first, any_traits=0)
    if first.any_traits and second.any_traits:
        bits = (1 << n for n in range(second.any_traits.bit_length()) if second.any_traits >> n & 1)
        split = (replace(second, any_traits=0, all_traits=second.all_traits | bit) for bit in bits)
        return intersect((first,), tuple(split))
    relations = {first.relation, second.relation} - {Relation.ANY}
    if relations == {Relation.OTHER, Relation.CHOSEN_TYPE}:
        relations = {Relation.OTHER_OF_CHOSEN_TYPE}
    if relations == {Relation.OTHER, Relation.SELF}:
        return ()
    if relations & _NEVER_ITSELF and len(relations - _NEVER_ITSELF) == 1:
        about = (relations - _NEVER_ITSELF).pop()
        if _OTHER_THAN.get(max(relations & _NEVER_ITSELF)) == about:
            relations -= {about}
    clashes = (first.stat and second.stat) or (first.any_subtypes and second.any_subtypes)
    clashes = clashes or (first.any_tags and second.any_tags)
    if clashes or len(relations) > 1 or {first.side, second.side} == {Side.YOURS, Side.THEIRS}:
        raise Unsupported
    both = replace(
        second if second.stat else first,
        zones=first.zones if second.zones == IN_PLAY else second.zones,
        side=first.side or second.side,
        relation=max(relations, default=Relation.ANY),
        all_traits=first.all_traits | second.all_traits,
        any_traits=first.any_traits | second.any_traits,
        no_traits=first.no_traits | second.no_traits,
        any_subtypes=first.any_subtypes + second.any_subtypes,
        no_subtypes=first.no_subtypes + second.no_subtypes,
        all_status=first.all_status | second.all_status,
        no_status=first.no_status | second.no_status,
        any_tags=first.any_tags + second.any_tags,
        no_tags=first.no_tags + second.no_tags,
    )
    return (both,)


def has_snow_for(mana: str) -> Amount:
    """The engine pays {S} as it does generic mana, so a cost asks for the sources beforehand."""
    sources = that(
        side=Side.YOURS, any_traits=MANA, any_subtypes=("Snow",), no_status=Status.TAPPED
    )
    return at_least(count(sources), constant(mana.count("{S}"))) if "{S}" in mana else ONE


def that(**demands: Any) -> Filters:
    return (Filter(**demands),)


DID = measure(Measure.DID)
X = measure(Measure.X)
YOUR_TURN = measure(Measure.YOUR_TURN)
NONCOMBAT = measure(Measure.IS_RESOLVING)
EVENT_AMOUNT = measure(Measure.EVENT_AMOUNT)
ANY_TARGET: Filters = (
    Filter(BATTLEFIELD, any_traits=Trait.CREATURE | Trait.PLANESWALKER | Trait.BATTLE),
    *player(),
)
ANY_PERMANENT: Filters = (Filter(any_traits=PERMANENT_TYPES),)
HISTORIC: Filters = (
    Filter(any_traits=Trait.ARTIFACT | Trait.LEGENDARY),
    Filter(any_subtypes=("Saga",)),
)
FOES: Filters = (Filter(BATTLEFIELD, relation=Relation.FOE),)
