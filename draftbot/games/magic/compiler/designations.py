"""What a player gains and keeps: speed, the Ring's temptations, the city's blessing and a story."""

from dataclasses import replace

from draftbot.games.magic.compiler import stock, terms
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
from draftbot.games.magic.vocabulary import (
    Counter,
    Duration,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
)

_MAX_SPEED = 4


def held(kind: int, player: int = Subject.YOU) -> Amount:
    return terms.measure(Measure.COUNTERS, player, kind)


def has(kind: int, least: int = 1, player: int = Subject.YOU) -> Amount:
    return terms.at_least(held(kind, player), terms.constant(least))


HAS_MAX_SPEED = has(Counter.SPEED, _MAX_SPEED)
_SPEEDING_UP = replace(
    stock.trigger(
        Event.LOSES_LIFE,
        terms.player(Side.THEIRS),
        stock.counters(Subject.YOU, Counter.SPEED),
        rules=Rule.ONCE_A_TURN,
    ),
    condition=terms.both(terms.measure(Measure.YOUR_TURN), terms.negated(HAS_MAX_SPEED)),
)
START_YOUR_ENGINES = stock.trigger(
    Event.ENTERS,
    terms.THIS,
    *stock.when(
        terms.negated(held(Counter.SPEED)),
        [stock.counters(Subject.YOU, Counter.SPEED), stock.delayed(_SPEEDING_UP)],
    ),
    rules=Rule.NO_STACK,
)


def _earned_by(kind: int, permanents: Filters, least: int) -> Ability:
    enough = terms.at_least(
        terms.count(terms.on_side(permanents, Side.YOURS)), terms.constant(least)
    )
    gain = stock.trigger(
        Event.ENTERS,
        (Filter(side=Side.YOURS),),
        stock.counters(Subject.YOU, kind),
        rules=Rule.NO_STACK,
    )
    return replace(gain, condition=terms.both(terms.negated(held(kind)), enough))


ASCEND = _earned_by(Counter.CITY_BLESSING, terms.ANY_PERMANENT, 10)
STORIED = _earned_by(Counter.ENDURING_STORY, terms.HISTORIC, 3)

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
        replace(own, condition=has(Counter.TEMPTATIONS, level))
        for level, own in enumerate(_RING_LEVELS, 1)
    ),
)
TEMPTATION = [
    *stock.when(
        terms.negated(held(Counter.TEMPTATIONS)), [Effect(Op.TOKEN, Subject.YOU, token=_RING)]
    ),
    stock.counters(Subject.YOU, Counter.TEMPTATIONS),
    Effect(Op.MARK, Subject.ALL, ZERO, Status.RING_BEARER, RING_BEARER),
    Effect(Op.CHOOSE, Subject.YOU, filters=terms.creatures(Side.YOURS)),
    Effect(Op.MARK, Subject.IT, ONE, Status.RING_BEARER),
    Effect(Op.ANNOUNCE, Subject.YOU, value=Event.IS_TEMPTED),
]
