"""Ready-made pieces: keyword actions, keyword abilities and predefined tokens."""

from dataclasses import replace

from draftbot.games.magic.compiler import terms
from draftbot.games.magic.description import (
    ONE,
    ZERO,
    Ability,
    Amount,
    Definition,
    Effect,
    Filter,
    Filters,
    Target,
    Term,
)
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    TARGETS,
    Counter,
    Duration,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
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
DID = terms.measure(Measure.DID)
BENDING = Effect(Op.ANNOUNCE, Subject.YOU, value=Event.BENDS)
CAST_LATER = "casting during resolution (allowed until end of turn instead)"


def when(
    condition: Amount, then: list[Effect], otherwise: list[Effect] | None = None
) -> list[Effect]:
    if condition in (ONE, ZERO):
        return then if condition == ONE else otherwise or []
    if otherwise:
        then = [*then, Effect(Op.SKIP_UNLESS, amount=ZERO, value=len(otherwise))]
    guard = [Effect(Op.SKIP_UNLESS, amount=condition, value=len(then))] if then else []
    return [*guard, *then, *(otherwise or [])]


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


def discover(limit: int) -> list[Effect]:
    wanted = (
        Filter(1 << Zone.LOOKED_AT, no_traits=Trait.LAND, stat=Measure.MANA_VALUE, high=limit),
    )
    return [
        Effect(Op.LOOK, Subject.YOU, ALL_OF_THEM, filters=wanted, how=EffectFlag.UNTIL_MATCH),
        Effect(Op.CHOOSE, Subject.YOU, filters=wanted),
        move(Subject.IT, Zone.HAND),
        move(Subject.LOOKED_AT, Zone.BOTTOM, EffectFlag.ASIDE),
        Effect(Op.ALLOW_PLAY, Subject.IT, how=EffectFlag.FREE, duration=Duration.THIS_TURN),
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
        *when(is_land, [move(Subject.LOOKED_AT, Zone.HAND)], otherwise),
    ]


def connive(subject: int, amount: Amount) -> list[Effect]:
    nonlands = terms.matching(Subject.IT, (Filter(no_traits=Trait.LAND),))
    loot = [Effect(Op.DRAW, Subject.YOU, amount), *discard(Subject.YOU, amount)]
    return [*loot, counters(subject, Counter.PLUS, nonlands)]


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
    is_about_it = ability.rules & Rule.REMEMBERS and {own.subject for own in ability.effects} <= {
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


def ward(mana: str, possible: Amount = ONE, payment: tuple[Effect, ...] = ()) -> Ability:
    """`payment` is what the opponent does instead of paying mana."""
    cost = Ability(Kind.ACTIVATED, mana=mana) if mana else None
    question = Effect(
        Op.PAY if mana else Op.MAY, Subject.OPPONENT, possible, len(payment), ability=cost
    )
    refusal = when(terms.negated(DID), [Effect(Op.COUNTER_SPELL, value=Zone.GRAVEYARD)])
    effects = (question, *payment, *refusal)
    return Ability(
        Kind.TRIGGERED, effects, mana=mana or "{0}", event=Event.TARGETED_BY_FOE,
        filters=terms.THIS, rules=Rule.WARD,
    )  # fmt: skip


def exploit(reward: Ability) -> Ability:
    """The sacrifice and its reward are one ability, so that a pilot weighs them together."""
    victim = Effect(Op.CHOOSE, Subject.YOU, filters=terms.creatures(Side.YOURS))
    effects = (
        victim,
        Effect(Op.SACRIFICE, Subject.IT),
        *when(DID, [Effect(Op.REFLEX, ability=reward)]),
    )
    return trigger(
        Event.ENTERS, terms.THIS, Effect(Op.MAY, Subject.YOU, value=len(effects)), *effects
    )


def tap_creatures_for(power: int, result: Effect, rules: int) -> Ability:
    """Crew and saddle."""
    others = terms.creatures(Side.YOURS, Status.TAPPED, Relation.OTHER)
    enough = terms.at_least(
        (Term(Measure.TOTAL, Measure.END, filters=others),), terms.constant(power)
    )
    choice = Effect(
        Op.CHOOSE, Subject.YOU, terms.constant(power), filters=others, how=EffectFlag.BY_POWER
    )
    effects = (choice, Effect(Op.TAP, Subject.IT), COSTS_PAID, result)
    return Ability(Kind.ACTIVATED, effects, condition=enough, rules=rules)


PROWESS = trigger(
    Event.IS_CAST,
    (Filter(side=Side.YOURS, no_traits=Trait.CREATURE),),
    modify(Subject.SELF, 1, 1, duration=Duration.THIS_TURN),
)


def _trinket(
    name: str, mana: str, rules: int, *effects: Effect, targets: tuple[Target, ...] = ()
) -> Definition:
    use = Ability(
        Kind.ACTIVATED, (Effect(Op.SACRIFICE), COSTS_PAID, *effects), targets, mana, rules=rules
    )
    return Definition(name, Trait.ARTIFACT, (name,), abilities=(use,))


def _role(name: str, effect: Effect, *others: Ability) -> Definition:
    abilities = (Ability(Kind.STATIC, (effect,)), *others)
    return Definition(
        f"{name} Role", Trait.ENCHANTMENT | Trait.AURA, ("Aura", "Role"), abilities=abilities
    )


_FAST, _FIRST_TARGET = Rule.INSTANT_SPEED | Rule.TAPS, TARGETS | 1
_OWN_CREATURE = (Target(terms.creatures(Side.YOURS)),)
_BASIC_LAND = (Filter(1 << Zone.LIBRARY, Side.YOURS, all_traits=Trait.BASIC | Trait.LAND),)
_COLORLESS = Effect(Op.ADD_MANA, Subject.YOU, value=Trait.MAKES_COLORLESS)
_GROWING_UP = replace(
    trigger(Event.ATTACKS, terms.THIS, counters(Subject.SELF, Counter.PLUS)),
    condition=terms.at_least(terms.constant(3), terms.measure(Measure.TOUGHNESS)),
)
TOKENS = {
    token.label: token
    for token in (
        Definition("Treasure", Trait.ARTIFACT | ANY_COLOR | Trait.SPENT_FOR_MANA, ("Treasure",)),
        _trinket("Food", "{2}", _FAST, Effect(Op.GAIN_LIFE, Subject.YOU, terms.constant(3))),
        _trinket("Clue", "{2}", Rule.INSTANT_SPEED, Effect(Op.DRAW, Subject.YOU)),
        _trinket(
            "Blood", "{1}", _FAST, *discard(Subject.YOU), *when(DID, [Effect(Op.DRAW, Subject.YOU)])
        ),
        _trinket("Map", "{1}", Rule.TAPS, *explore(_FIRST_TARGET), targets=_OWN_CREATURE),
        _trinket(
            "Mutagen",
            "{1}",
            Rule.TAPS,
            counters(_FIRST_TARGET, Counter.PLUS),
            targets=_OWN_CREATURE,
        ),
        _trinket(
            "Lander",
            "{2}",
            _FAST,
            Effect(Op.CHOOSE, Subject.YOU, filters=_BASIC_LAND, how=EffectFlag.UP_TO),
            move(Subject.IT, Zone.BATTLEFIELD, EffectFlag.TAPPED),
            Effect(Op.SHUFFLE, Subject.YOU),
        ),
        Definition("Gold", Trait.ARTIFACT | ANY_COLOR | Trait.SPENT_FOR_MANA, ("Gold",)),
        Definition(
            "Powerstone",
            Trait.ARTIFACT,
            ("Powerstone",),
            abilities=(
                Ability(
                    Kind.LIMITED_MANA, (_COLORLESS,), filters=(Filter(all_traits=Trait.ARTIFACT),)
                ),
                Ability(Kind.LIMITED_MANA, (_COLORLESS,), rules=Rule.FOR_ABILITIES),
            ),
        ),
        _trinket(
            "Junk",
            "",
            Rule.TAPS,
            Effect(Op.LOOK, Subject.YOU),
            move(Subject.LOOKED_AT, Zone.EXILE),
            Effect(Op.ALLOW_PLAY, Subject.IT, duration=Duration.THIS_TURN),
        ),
        _role("Young Hero", replace(modify(Subject.HOST), ability=_GROWING_UP)),
        _role("Monster", modify(Subject.HOST, 1, 1, Trait.TRAMPLE)),
        _role(
            "Cursed", Effect(Op.MODIFY, Subject.HOST, ONE, toughness=ONE, how=EffectFlag.SETS_BASE)
        ),
        _role("Royal", Effect(Op.MODIFY, Subject.HOST, ONE, toughness=ONE, ability=ward("{1}"))),
        _role(
            "Wicked",
            modify(Subject.HOST, 1, 1),
            trigger(Event.DIES, terms.THIS, Effect(Op.LOSE_LIFE, Subject.OPPONENT)),
        ),
        _role(
            "Sorcerer",
            Effect(
                Op.MODIFY,
                Subject.HOST,
                ONE,
                toughness=ONE,
                ability=trigger(Event.ATTACKS, terms.THIS, *scry(Subject.YOU, ONE, Zone.BOTTOM)),
            ),
        ),
    )
}
FISH = Definition("Fish", Trait.CREATURE | Trait.BLUE, ("Fish",), power=1, toughness=1)
GIFTS = {
    "Card": Effect(Op.DRAW, Subject.OPPONENT),
    "TappedFish": Effect(Op.TOKEN, Subject.OPPONENT, token=FISH, how=EffectFlag.TAPPED),
    "Food": Effect(Op.TOKEN, Subject.OPPONENT, token=TOKENS["Food"]),
    "Treasure": Effect(Op.TOKEN, Subject.OPPONENT, token=TOKENS["Treasure"]),
}
