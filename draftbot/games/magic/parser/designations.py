"""What lasts once gained: speed, the Ring, blessings, solved Cases, and day and night."""

from dataclasses import replace

from draftbot.games.magic.description import (
    ONE,
    ZERO,
    Ability,
    Amount,
    Definition,
    Effect,
    Filter,
    Filters,
)
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import when
from draftbot.games.magic.vocabulary import (
    Counter,
    Duration,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
)

MAX_SPEED = 4


def held(kind: int, player: int = Subject.YOU) -> Amount:
    return terms.measure(Measure.COUNTERS, player, kind)


def has(kind: int, least: int = 1, player: int = Subject.YOU) -> Amount:
    return terms.at_least(held(kind, player), terms.constant(least))


HAS_MAX_SPEED = has(Counter.SPEED, MAX_SPEED)


def track(start: int, top: int, rising: Ability) -> Ability:
    """A number that a player keeps once a permanent has started it, and that this trigger raises."""
    rising = replace(
        rising,
        effects=(stock.counters(Subject.YOU, Counter.SPEED),),
        condition=terms.both(rising.condition, terms.negated(has(Counter.SPEED, top))),
    )
    starting = [
        stock.counters(Subject.YOU, Counter.SPEED, terms.constant(start)),
        stock.delayed(rising),
    ]
    effects = when(terms.negated(held(Counter.SPEED)), starting)
    return stock.trigger(Event.ENTERS, terms.THIS, *effects, rules=Rule.NO_STACK)


_SPEEDING_UP = stock.trigger(Event.LOSES_LIFE, terms.player(Side.THEIRS), rules=Rule.ONCE_A_TURN)
START_YOUR_ENGINES = track(1, MAX_SPEED, replace(_SPEEDING_UP, condition=terms.YOUR_TURN))


def earned_by(kind: int, holds: Amount) -> Ability:
    """For a condition that can come about only as a permanent enters."""
    gain = stock.trigger(
        Event.ENTERS,
        (Filter(side=Side.YOURS),),
        stock.counters(Subject.YOU, kind),
        rules=Rule.NO_STACK,
    )
    return replace(gain, condition=terms.both(terms.negated(held(kind)), holds))


def _controlling(permanents: Filters, least: int) -> Amount:
    return terms.at_least(terms.count(terms.on_side(permanents, Side.YOURS)), terms.constant(least))


ASCEND = earned_by(Counter.CITY_BLESSING, _controlling(terms.ANY_PERMANENT, 10))
STORIED = earned_by(Counter.ENDURING_STORY, _controlling(terms.HISTORIC, 3))

RING_BEARER: Filters = (Filter(terms.BATTLEFIELD, Side.YOURS, all_status=Status.RING_BEARER),)
_DOOM = replace(
    stock.modify(Subject.ALL, duration=Duration.THIS_TURN),
    filters=terms.FOES,
    ability=stock.trigger(Event.END_OF_COMBAT, (), Effect(Op.SACRIFICE)),
)
_GIFT = replace(stock.modify(Subject.ALL), filters=RING_BEARER)
_RING_LEVELS = (
    Ability(Kind.STATIC, (replace(_GIFT, traits=Trait.LEGENDARY | Trait.EVADES_BIGGER),)),
    stock.trigger(
        Event.ATTACKS, RING_BEARER, Effect(Op.DRAW, Subject.YOU), *stock.discard(Subject.YOU)
    ),
    Ability(
        Kind.STATIC, (replace(_GIFT, ability=stock.trigger(Event.IS_BLOCKED, terms.THIS, _DOOM)),)
    ),
    stock.trigger(
        Event.HITS_PLAYER, RING_BEARER, Effect(Op.LOSE_LIFE, Subject.OPPONENT, terms.constant(3))
    ),
)
_RING = Definition(
    "the Ring",
    abilities=tuple(
        replace(ability, condition=has(Counter.TEMPTATIONS, level))
        for level, ability in enumerate(_RING_LEVELS, 1)
    ),
)
TEMPTATION = [
    *when(terms.negated(held(Counter.TEMPTATIONS)), [Effect(Op.TOKEN, Subject.YOU, token=_RING)]),
    stock.counters(Subject.YOU, Counter.TEMPTATIONS),
    Effect(Op.MARK, Subject.ALL, ZERO, Status.RING_BEARER, RING_BEARER),
    Effect(Op.CHOOSE, Subject.YOU, filters=terms.creatures(Side.YOURS)),
    Effect(Op.MARK, Subject.IT, ONE, Status.RING_BEARER),
    Effect(Op.ANNOUNCE, Subject.YOU, value=Event.IS_TEMPTED),
]

IS_SOLVED = terms.measure(Measure.COUNTERS, value=Counter.LEVEL)


def solving(condition: Amount) -> Ability:
    solve = stock.trigger(
        Event.END_STEP, terms.player(Side.YOURS), stock.counters(Subject.SELF, Counter.LEVEL)
    )
    return replace(solve, condition=terms.both(terms.negated(IS_SOLVED), condition))


IS_DAY, IS_NIGHT = held(Counter.DAY), held(Counter.NIGHT)
SPELLS_LAST_TURN = tuple(
    terms.measure(Measure.SPELLS_LAST_TURN, player) for player in (Subject.YOU, Subject.OPPONENT)
)


def _for_both(kind: int, change: int) -> Effect:
    return replace(
        stock.counters(Subject.ALL, kind, terms.constant(change)), filters=terms.player()
    )


def _turning(old: int, new: int, changing: int) -> list[Effect]:
    return [
        _for_both(old, -1),
        _for_both(new, 1),
        Effect(Op.TRANSFORM, Subject.ALL, filters=terms.that(all_traits=changing)),
        Effect(Op.ANNOUNCE, Subject.YOU, value=Event.DAY_TURNS),
    ]


_BY_LAST_PLAYER = terms.plus(
    terms.times(terms.negated(terms.YOUR_TURN), SPELLS_LAST_TURN[0]),
    terms.times(terms.YOUR_TURN, SPELLS_LAST_TURN[1]),
)
_DUSK = when(
    terms.negated(_BY_LAST_PLAYER), _turning(Counter.DAY, Counter.NIGHT, RareTrait.DAYBOUND)
)
_DAWN = when(
    terms.at_least(_BY_LAST_PLAYER, terms.constant(2)),
    _turning(Counter.NIGHT, Counter.DAY, RareTrait.NIGHTBOUND),
)
_SUN = stock.trigger(Event.UPKEEP, (), *when(IS_DAY, _DUSK, _DAWN), rules=Rule.NO_STACK)
FIRST_DAY = when(
    terms.negated(terms.either(IS_DAY, IS_NIGHT)), [_for_both(Counter.DAY, 1), stock.delayed(_SUN)]
)
DAYBOUND = stock.trigger(
    Event.ENTERS,
    terms.THIS,
    *when(IS_NIGHT, [Effect(Op.TRANSFORM)]),
    *FIRST_DAY,
    rules=Rule.NO_STACK,
)


def becoming(is_day: bool) -> list[Effect]:
    if is_day:
        return [
            *FIRST_DAY,
            *when(IS_NIGHT, _turning(Counter.NIGHT, Counter.DAY, RareTrait.NIGHTBOUND)),
        ]
    return [*FIRST_DAY, *when(IS_DAY, _turning(Counter.DAY, Counter.NIGHT, RareTrait.DAYBOUND))]
