"""Ready-made pieces: effects and abilities that several rules build."""

from dataclasses import replace

from draftbot.games.magic.description import (
    ONE,
    Ability,
    Amount,
    Definition,
    Effect,
    Filter,
    Filters,
    Term,
)
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.branching import offer, when
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.vocabulary import (
    TARGETS,
    Counter,
    Duration,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Relation,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

COSTS_PAID = Effect(Op.COSTS_PAID)
FROM_LOOKED_AT = terms.cards_in(Zone.LOOKED_AT, Side.EITHER)
ALL_OF_THEM = terms.constant(99)
EARLIER_SPELLS = terms.plus(terms.happened(Event.IS_CAST, ()), terms.constant(-1))
IS_FIRST_OF_ITS_NAME = terms.both(
    terms.matching(Subject.SELF, terms.that(no_traits=Trait.TOKEN)),
    terms.negated(
        terms.count(terms.that(zones=1 << Zone.EXILE, side=Side.YOURS, relation=Relation.SAME_CARD))
    ),
)
"""For a spell that exiles itself as it resolves."""
BENDING = Effect(Op.ANNOUNCE, Subject.YOU, value=Event.BENDS)


def move(subject: int, zone: int, how: int = 0) -> Effect:
    return Effect(Op.MOVE, subject, value=zone, how=how)


def modify(
    subject: int, power: int = 0, toughness: int = 0, traits: int = 0, duration: int = 0
) -> Effect:
    size = terms.constant(power), terms.constant(toughness)
    return Effect(Op.MODIFY, subject, size[0], toughness=size[1], traits=traits, duration=duration)


def counters(subject: int, kind: int, amount: Amount = ONE) -> Effect:
    return Effect(Op.COUNTERS, subject, amount, kind)


def discard(player: int, amount: Amount = ONE, filters: Filters = (), how: int = 0) -> list[Effect]:
    hand = terms.in_zone(filters, Zone.HAND, Side.YOURS)
    return [
        Effect(Op.CHOOSE, player, amount, filters=hand, how=how),
        Effect(Op.DISCARD, Subject.IT),
    ]


def scry(player: int, amount: Amount, zone: int) -> list[Effect]:
    """To the graveyard, this is surveil."""
    return [
        Effect(Op.LOOK, player, amount),
        Effect(Op.CHOOSE, player, ALL_OF_THEM, filters=FROM_LOOKED_AT, how=EffectFlag.UP_TO),
        move(Subject.IT, zone),
        Effect(Op.ANNOUNCE, player, terms.constant(zone), Event.SCRIES),
    ]


def manifest_dread(player: int) -> list[Effect]:
    return [
        Effect(Op.LOOK, player, terms.constant(2)),
        Effect(Op.CHOOSE, player, filters=FROM_LOOKED_AT),
        move(Subject.IT, Zone.BATTLEFIELD, EffectFlag.FACE_DOWN),
        move(Subject.LOOKED_AT, Zone.GRAVEYARD, EffectFlag.ASIDE),
        Effect(Op.ANNOUNCE, player, value=Event.MANIFESTS),
    ]


def dig_and_cast(wanted: Filters, zone: int) -> list[Effect]:
    """Cascade and discover. The card stays in this zone if it cannot be cast."""
    free = EffectFlag.FREE | EffectFlag.AT_ONCE
    return [
        Effect(Op.LOOK, Subject.YOU, ALL_OF_THEM, filters=wanted, how=EffectFlag.UNTIL_MATCH),
        Effect(Op.CHOOSE, Subject.YOU, filters=wanted),
        move(Subject.IT, zone),
        move(Subject.LOOKED_AT, Zone.BOTTOM, EffectFlag.ASIDE),
        Effect(Op.ALLOW_PLAY, Subject.IT, how=free, duration=Duration.THIS_TURN),
    ]


def explore(subject: int) -> list[Effect]:
    is_land = terms.matching(Subject.LOOKED_AT, (Filter(all_traits=Trait.LAND),))
    otherwise = [
        counters(subject, Counter.PLUS),
        Effect(Op.CHOOSE, Subject.YOU, filters=FROM_LOOKED_AT, how=EffectFlag.UP_TO),
        move(Subject.IT, Zone.GRAVEYARD),
    ]
    return [
        Effect(Op.LOOK, Subject.YOU),
        Effect(Op.ANNOUNCE, subject, is_land, Event.EXPLORES),
        *when(is_land, [move(Subject.LOOKED_AT, Zone.HAND)], otherwise),
    ]


def connive(subject: int, amount: Amount) -> list[Effect]:
    nonlands = terms.matching(Subject.IT, (Filter(no_traits=Trait.LAND),))
    loot = [Effect(Op.DRAW, Subject.YOU, amount), *discard(Subject.YOU, amount)]
    return [
        *loot,
        counters(subject, Counter.PLUS, nonlands),
        Effect(Op.ANNOUNCE, subject, value=Event.CONNIVES),
    ]


def fight(first: int, second: int) -> list[Effect]:
    """If either has left, neither deals damage (CR 701.14b). A target that has left is dropped."""
    are_there = terms.both(
        *(
            terms.matching(
                one, terms.creatures(no_status=0 if one & TARGETS else Status.WAS_CREATURE)
            )
            for one in (first, second)
        )
    )
    pairs = ((first, second), (second, first))
    return when(
        are_there,
        [
            Effect(Op.DAMAGE, victim, terms.measure(Measure.POWER, dealer), agent=dealer)
            for dealer, victim in pairs
        ],
    )


def is_unlocked(room: int, door: int) -> Amount:
    return terms.measure(Measure.COUNTERS, room, Counter.FIRST_DOOR + door)


def unlock(room: int, door: int) -> list[Effect]:
    return [
        counters(room, Counter.FIRST_DOOR + door),
        Effect(Op.ANNOUNCE, room, terms.constant(door), Event.UNLOCKS),
        *when(is_unlocked(room, 1 - door), [Effect(Op.ANNOUNCE, room, value=Event.FULLY_UNLOCKS)]),
    ]


def trigger(event: int, filters: Filters, *effects: Effect, rules: int = 0) -> Ability:
    return Ability(Kind.TRIGGERED, effects, event=event, filters=filters, rules=rules)


def on_casting(*effects: Effect) -> Ability:
    return Ability(
        Kind.TRIGGERED, effects, zone=Zone.STACK, event=Event.IS_CAST, filters=terms.THIS
    )


def as_enters(condition: Amount, *effects: Effect) -> Ability:
    return Ability(Kind.AS_ENTERS, effects, condition=condition)


def delayed(ability: Ability, remembered: int = Subject.SELF, traits: int = 0) -> Effect:
    """A delayed trigger or an emblem is a token that has no card type."""
    holder = Definition("delayed effect", traits, abilities=(ability,))
    is_about_it = ability.rules & Rule.REMEMBERS and {one.subject for one in ability.effects} <= {
        Subject.EVENT,
        Subject.IT,
    }
    return Effect(
        Op.TOKEN,
        Subject.YOU,
        token=holder,
        agent=remembered,
        how=EffectFlag.FOR_EACH * bool(is_about_it),
    )


def for_a_time(duration: int, *abilities: Ability) -> list[Effect]:
    """A rule that holds for a while. Its token leaves once an ability for one use has triggered."""
    if duration == Duration.UNTIL_YOUR_TURN:
        abilities += (
            trigger(Event.UPKEEP, terms.player(Side.YOURS), rules=Rule.ONCE | Rule.NO_STACK),
        )
    elif duration != Duration.THIS_TURN:
        raise Unsupported
    traits = RareTrait.FLEETING if duration == Duration.THIS_TURN else 0
    return [
        Effect(
            Op.TOKEN, Subject.YOU, token=Definition("delayed effect", traits, abilities=abilities)
        )
    ]


def cascade(spell: int) -> list[Effect]:
    cheaper = Filter(
        1 << Zone.LOOKED_AT, no_traits=Trait.LAND, stat=Measure.MANA_VALUE, high=-1,
        high_plus=Term(Measure.MANA_VALUE, subject=spell),
    )  # fmt: skip
    # The offer to cast it is answered before any trigger, so this finds only a declined card.
    is_left = terms.matching(Subject.EVENT, terms.cards_in(Zone.EXILE, Side.EITHER))
    tidying = Ability(
        Kind.TRIGGERED,
        tuple(when(is_left, [move(Subject.EVENT, Zone.BOTTOM)])),
        rules=Rule.NO_STACK,
    )
    return [
        *dig_and_cast((cheaper,), Zone.EXILE),
        Effect(Op.REFLEX, ability=tidying, agent=Subject.IT),
    ]


def turning_up(mana: str, payment: tuple[Effect, ...] = (), possible: Amount = ONE) -> Ability:
    effects = (*payment, COSTS_PAID, Effect(Op.TRANSFORM, how=EffectFlag.FACE_DOWN))
    rules = Rule.INSTANT_SPEED | Rule.NO_STACK | Rule.WHILE_FACE_DOWN
    return Ability(Kind.ACTIVATED, effects, mana=mana, rules=rules, condition=possible)


def ward(
    mana: str, possible: Amount = ONE, payment: tuple[Effect, ...] = (), rules: int = 0
) -> Ability:
    """`payment` is what the opponent does instead of paying mana."""
    cost = Ability(Kind.ACTIVATED, mana=mana, rules=rules) if mana else None
    question = Effect(
        Op.PAY if mana else Op.MAY, Subject.OPPONENT, possible, len(payment), ability=cost
    )
    refusal = when(terms.negated(terms.DID), [Effect(Op.COUNTER_SPELL, value=Zone.GRAVEYARD)])
    effects = (question, *payment, *refusal)
    return Ability(
        Kind.TRIGGERED, effects, mana=mana or "{0}", event=Event.TARGETED_BY_FOE,
        filters=terms.THIS, rules=Rule.WARD,
    )  # fmt: skip


def tap_creatures_for(power: int, result: Effect, rules: int) -> Ability:
    """Crew and saddle."""
    others = terms.creatures(Side.YOURS, Status.TAPPED, Relation.OTHER)
    enough = terms.at_least(
        (Term(Measure.TOTAL, Measure.END, filters=others),), terms.constant(power)
    )
    choice = Effect(
        Op.CHOOSE, Subject.YOU, terms.constant(power), filters=others, how=EffectFlag.BY_POWER
    )
    crew = (
        Effect(Op.TAP, Subject.IT),
        Effect(Op.MARK, Subject.IT, value=Status.CREWED, how=EffectFlag.LINKED),
        Effect(Op.ANNOUNCE, Subject.IT, value=Event.CREWS),
    )
    effects = (choice, *crew, COSTS_PAID, result, Effect(Op.ANNOUNCE, value=Event.IS_CREWED))
    return Ability(Kind.ACTIVATED, effects, condition=enough, rules=rules)


def exploiting(reward: Ability | None = None) -> Ability:
    """The sacrifice and its reward are one ability, so that a pilot weighs them together."""
    victim = Effect(Op.CHOOSE, Subject.YOU, filters=terms.creatures(Side.YOURS))
    rewards = [Effect(Op.REFLEX, ability=reward)] if reward else []
    effects = [
        victim,
        Effect(Op.ANNOUNCE, value=Event.EXPLOITS),
        Effect(Op.SACRIFICE, Subject.IT),
        *rewards,
    ]
    return trigger(Event.ENTERS, terms.THIS, *offer(Subject.YOU, ONE, effects))


_STRONGER = Filter(
    terms.BATTLEFIELD,
    all_status=Status.ATTACKING,
    stat=Measure.POWER,
    low=1,
    low_plus=Term(Measure.POWER),
)
TRAINING = replace(
    trigger(
        Event.ATTACKS,
        terms.THIS,
        counters(Subject.SELF, Counter.PLUS),
        Effect(Op.ANNOUNCE, value=Event.TRAINS),
    ),
    condition=terms.count((_STRONGER,)),
)
INCUBATOR = Definition(
    "Incubator",
    Trait.ARTIFACT,
    ("Incubator",),
    abilities=(
        Ability(
            Kind.ACTIVATED, (COSTS_PAID, Effect(Op.TRANSFORM)), mana="{2}", rules=Rule.INSTANT_SPEED
        ),
    ),
    back=Definition("Phyrexian", Trait.ARTIFACT | Trait.CREATURE, ("Phyrexian",)),
)
