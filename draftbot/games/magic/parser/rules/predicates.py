"""What is said of an object, and the continuous effects among that. Its subject is the actor."""

from dataclasses import dataclass, replace
from typing import Any

from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import offer, scaled, when
from draftbot.games.magic.parser.context import Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.parts import Parts
from draftbot.games.magic.parser.printed import COLOR_WORDS
from draftbot.games.magic.parser.rules.actions import to_each
from draftbot.games.magic.parser.rules.amounts import COUNTERS_WITH_RULES, x
from draftbot.games.magic.parser.rules.clauses import tracked
from draftbot.games.magic.parser.rules.qualifiers import opposite
from draftbot.games.magic.parser.rules.references import Several, them
from draftbot.games.magic.parser.terms import constant, measure
from draftbot.games.magic.parser.text import NAME
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    COLOR_TRAITS,
    IN_PLAY,
    MANA,
    SPELL_TYPES,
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
    union,
)

ALL_COLORS = COLOR_TRAITS | Trait.MULTICOLORED
_BLANK = Effect(Op.MODIFY, amount=ZERO)
_GRANTED_KINDS = (
    Kind.TRIGGERED, Kind.ACTIVATED, Kind.EVASION, Kind.STATIC, Kind.PERMISSION, Kind.DAMAGE_CHANGE,
    Kind.LIMITED_MANA,
)  # fmt: skip


@dataclass(frozen=True)
class Timed:
    predicate: Phrase
    factor: Phrase | None
    duration: int | None
    holds: Amount = ONE


@rule("timed", "[also] <predicate> [<factor>] [<duration>] [<factor>]")
def timed(
    context: Context,
    predicate: Phrase,
    factor: Phrase | None,
    duration: int | None,
    late: Phrase | None,
) -> Timed:
    return Timed(predicate, factor or late, duration)


rules("next_timed", {"<and> <timed>": lambda context, conjunction, one: one})


def merged(effects: Effects) -> Effects:
    """Changes to the same objects become one, so that a pilot weighs them together."""
    joined: Effects = []
    for effect in effects:
        last = joined[-1] if joined else effect
        is_plain = (
            effect.amount == effect.toughness == ZERO and not effect.how & ~EffectFlag.SETS_SUBTYPES
        )
        is_same = (last.op, last.subject, last.filters, last.duration) == (
            Op.MODIFY,
            effect.subject,
            effect.filters,
            effect.duration,
        )
        is_branched = any(one.op in (Op.SKIP_UNLESS, Op.MAY) for one in joined)
        if (
            joined
            and effect.op == Op.MODIFY
            and is_plain
            and is_same
            and not is_branched
            and not (last.ability and effect.ability)
            and not last.traits & effect.lost_traits
        ):
            joined[-1] = replace(
                last,
                traits=last.traits | effect.traits,
                lost_traits=last.lost_traits | effect.lost_traits,
                subtypes=last.subtypes + effect.subtypes,
                ability=last.ability or effect.ability,
                how=last.how | effect.how,
            )
        else:
            joined.append(effect)
    return joined


@rule("predicates", "<timed> <next_timed>*")
def predicates(context: Context, first: Timed, others: list[Timed]) -> Effects:
    """A duration at the end goes for all before it that have none."""
    listed, effects = [first, *others], []
    for at, one in enumerate(listed):
        duration = next(
            (later.duration for later in listed[at:] if later.duration is not None),
            context.duration,
        )
        with context.using(duration=duration):
            effects += when(one.holds, tracked(context, one.predicate, one.factor))
    return merged(effects)


@rule("next_proviso", "<and> <timed> if <condition>")
def next_proviso(context: Context, conjunction: None, one: Timed, holds: Phrase) -> Effects:
    with context.using(mentions=(*context.mentions, context.actor)):
        return when(holds(context), predicates(context, one, []))


@rule("predicates", "<timed> <next_timed>* if <condition> <next_proviso>+")
def each_with_its_own_if(
    context: Context, first: Timed, others: list[Timed], holds: Phrase, more: list[Phrase]
) -> Effects:
    *plain, last = first, *others
    effects = predicates(context, plain[0], plain[1:]) if plain else []
    effects += next_proviso(context, None, last, holds)
    return effects + [effect for one in more for effect in one(context)]


@rule("timed", "<predicate> until the last [<plain_word> counter] is removed")
def while_counters_last(context: Context, predicate: Phrase, name: str | None) -> Timed:
    if not context.is_static or name in COUNTERS_WITH_RULES:
        raise Unsupported
    return Timed(predicate, None, None, measure(Measure.COUNTERS, context.actor.one, Counter.OTHER))


def _is_gone(ref: Ref) -> bool:
    return (
        ref.subject != Subject.SELF
        and bool(ref.kind)
        and not any(one.zones & (IN_PLAY | terms.PLAYERS) for one in ref.kind)
    )


def _is_stale(context: Context, ref: Ref) -> bool:
    """It was chosen only to be given up."""
    return (
        ref.subject == Subject.IT
        and ref.register == context.register - 1
        and bool(context.affected)
    )


def said_of(context: Context, ref: Ref, said: Phrase) -> Effects:
    setup, ref = context.take(ref)
    before = context.saved()
    try:
        with context.using(actor=ref):
            effects: Effects = said(context)
    except Unsupported:
        # "Each deal damage equal to their power" can be read for one target at a time.
        if len(ref.slots) < 2:
            raise
        effects = []
        for one in ref.each():
            context.restore(before)
            with context.using(actor=context.mention(one)):
                effects += said(context)
    return setup + effects


@rule("clause", "<subjects> [each | both] <predicates>")
def objects_do(context: Context, several: Several, said: Phrase) -> Effects:
    is_own_blow = several[0].words == [NAME] and said.words[0] == "deals"
    if is_own_blow and context.remembered and context.printed.traits & SPELL_TYPES:
        # A spell's delayed trigger deals its damage itself.
        return said_of(context, Ref(Subject.SELF), said)
    is_of_objects = said.words[0] in ("get", "gain", "deal", "become") or "blocked" in said.words
    has_group = any(ref.plural and not ref.is_player for ref in context.mentions)
    if [one.words for one in several] == [["they"]] and is_of_objects and has_group:
        return said_of(context, them(context), said)
    if several[0].words == ["it"] and "deals" in said.words[:2] and context.last_damage:
        return said_of(context, context.last_damage[0], said)
    if (
        several[0].words == ["it"]
        and context.mentions
        and _is_gone(context.mentions[-1])
        and context.mentions[-1] != context.died
        and not {"plotted", "flashback"} & {*said.words}
    ):
        return said_of(
            context,
            context.recall(
                lambda ref: (
                    not (_is_gone(ref) or ref.is_player or ref.plural or _is_stale(context, ref))
                )
            ),
            said,
        )
    if said.words == ["fight", "each", "other"] and len(several) == 2:
        return stock.fight(*(objects(context).one for objects in several))
    if len(several) > 1 and "target" in said.words:
        raise Unsupported
    return to_each(context, several, lambda ref: said_of(context, ref, said))


@rule("action", "have <objects> <predicates>")
def have(context: Context, ref: Ref, said: Phrase) -> Effects:
    return said_of(context, ref, said)


def change(context: Context, **changes: Any) -> Effects:
    return context.on(context.actor, replace(_BLANK, **{"duration": context.duration, **changes}))


def size_of(context: Context, text: str) -> tuple[Amount, Amount]:
    """Of "+2/-X" or "3/3"."""
    sizes = []
    for part in text.split("/"):
        amount = x(context) if part.endswith("X") else constant(int(part.lstrip("+-")))
        sizes.append(terms.minus(amount) if part.startswith("-") else amount)
    return sizes[0], sizes[1]


@rule("predicate", "get(s) [an additional] <boost>")
def gets(context: Context, boost: str) -> Effects:
    if context.duration == Duration.FOREVER and not (context.is_static or context.topic):
        raise Unsupported
    power, toughness = size_of(context, boost)
    return change(context, amount=power, toughness=toughness)


@rule("predicate", "get(s) <boost> or <boost>")
def gets_either(context: Context, first: str, second: str) -> Effects:
    return offer(Subject.YOU, ONE, gets(context, first), gets(context, second))


@rule("action", "double <its> @(power and toughness | power) [<duration>]")
def double_its(context: Context, ref: Ref, stats: str, duration: int | None) -> Effects:
    return double(context, stats, ref, duration)


@rule("action", "double the @(power and toughness | power) of <objects> [<duration>]")
def double(context: Context, stats: str, ref: Ref, duration: int | None) -> Effects:
    toughness = ZERO if stats == "power" else measure(Measure.TOUGHNESS, Subject.EACH)
    doubling = replace(
        _BLANK,
        amount=measure(Measure.POWER, Subject.EACH),
        toughness=toughness,
        how=EffectFlag.FOR_EACH,
        duration=duration or context.duration,
    )
    if ref.plural:
        return context.on(ref, doubling)
    return context.on(
        ref,
        replace(
            doubling,
            amount=measure(Measure.POWER, ref.one),
            toughness=ZERO if stats == "power" else measure(Measure.TOUGHNESS, ref.one),
            how=0,
        ),
    )


def _is_for_host(ability: Ability) -> bool:
    is_plain = ability.kind == Kind.STATIC and ability.condition == ONE
    return is_plain and all(one.subject == Subject.HOST for one in ability.effects)


def grant(context: Context, parts: Parts) -> Effects:
    if parts.is_about_casting or set(parts.mana_amounts) not in (set(), {1}, {2}):
        raise Unsupported
    if 2 in parts.mana_amounts:
        parts += Parts(RareTrait.MAKES_TWO)
    effects = []
    if parts.traits or parts.lost_traits or parts.subtypes:
        effects += change(
            context, traits=parts.traits, lost_traits=parts.lost_traits, subtypes=parts.subtypes
        )
    for ability in parts.abilities:
        is_own_change = (
            ability.kind == Kind.STATIC
            and ability.condition == ONE
            and all(one.subject == Subject.SELF for one in ability.effects)
        )
        varies = any(terms.constant_value(one.amount) is None for one in ability.effects)
        if is_own_change and (context.is_static or not varies):
            effects += context.on(
                context.actor, *(replace(one, duration=context.duration) for one in ability.effects)
            )
        elif context.is_static and context.actor.subject == Subject.HOST and _is_for_host(ability):
            effects += [
                replace(
                    one, subject=Subject.ALL, filters=terms.that(relation=Relation.HOST_OF_HOST)
                )
                for one in ability.effects
            ]
        elif ability.kind in _GRANTED_KINDS and ability.zone == Zone.BATTLEFIELD:
            effects += change(context, ability=ability)
        else:
            raise Unsupported
    return effects


@rule("predicate", "gain(s)|has|have <ability:and>")
def gains(context: Context, abilities: list[Parts]) -> Effects:
    return grant(context, sum(abilities, Parts()))


@rule("predicate", "gain(s) [your choice of] <ability:or>")
def gains_one_of(context: Context, abilities: list[Parts]) -> Effects:
    *others, effects = (grant(context, parts) for parts in abilities)
    for other in reversed(others):
        effects = offer(Subject.YOU, ONE, other, effects)
    return effects


def _set_base(context: Context, power: Amount | None, toughness: Amount | None) -> Effects:
    """The engine ignores the amount that is kept, but a pilot reads it as a guess."""
    how, size = EffectFlag.SETS_BASE.value, (context.printed.power, context.printed.toughness)
    if context.actor.subject != Subject.SELF:
        how |= 0 if power else EffectFlag.KEEPS_POWER
        how |= 0 if toughness else EffectFlag.KEEPS_TOUGHNESS
        size = (3, 3)
    power, toughness = power or constant(size[0]), toughness or constant(size[1])
    return change(context, amount=power, toughness=toughness, how=how)


rules(
    "sizing",
    {
        "power and toughness (are each | each become) equal to <quantity>": lambda context, amount: (
            _set_base(context, amount, amount)
        ),
        "power (is | become(s)) equal to <quantity>": lambda context, amount: _set_base(
            context, amount, None
        ),
        "toughness (is | becomes) equal to <quantity>": lambda context, amount: _set_base(
            context, None, amount
        ),
        "power is equal to <quantity> and its toughness is equal to that number plus <number>": lambda context, amount, more: (
            _set_base(context, amount, terms.plus(amount, more))
        ),
        "power and toughness become equal to <quantity>": lambda context, amount: _set_base(
            context, amount, amount
        ),
        "power and toughness (become | are) equal to <its> power and toughness": lambda context, ref: (
            _set_base(context, measure(Measure.POWER, ref.one), measure(Measure.TOUGHNESS, ref.one))
        ),
        "power and toughness become <size>": lambda context, size: _set_base(
            context, *size_of(context, size)
        ),
    },
)


@rule("action", "have <its> [base] <sizing> [<duration>]")
@rule("clause", "<its> [base] <sizing> [<duration>]")
def sized(context: Context, ref: Ref, sizing: Phrase, duration: int | None) -> Effects:
    with context.using(duration=duration or context.duration):
        return said_of(context, ref, sizing)


def _evades(context: Context, blockers: Filters) -> Effects:
    """The commonest kinds are traits, which a pilot takes into account when it attacks."""
    one, creature = blockers[0], terms.creatures()[0]
    by_power = replace(creature, stat=Measure.POWER)
    known = {
        replace(by_power, high=2): Trait.EVADES_SMALL,
        replace(by_power, low=3): Trait.EVADES_BIG,
        replace(by_power, low=1, low_plus=measure(Measure.POWER)[0]): Trait.EVADES_BIGGER,
    }
    if len(blockers) == 1 and one in known:
        return change(context, traits=known[one])
    if any(one.side or one.relation for one in blockers) and context.actor.subject != Subject.SELF:
        raise Unsupported
    return change(
        context, traits=RareTrait.GUARDED, ability=Ability(Kind.EVASION, filters=blockers)
    )


def _all_but(creatures: Filters) -> Filters:
    demands = tuple(
        replace(one, zones=IN_PLAY, all_traits=one.all_traits & ~Trait.CREATURE)
        for one in creatures
    )
    return opposite(demands)


def _only_by(context: Context, blockers: Filters) -> Effects:
    return _evades(context, _all_but(blockers))


def _gaining(traits: int) -> Any:
    return lambda context: change(context, traits=traits)


def _spares_you(context: Context) -> Effects:
    """Your own creatures may still attack."""
    theirs = terms.that(side=Side.THEIRS) if context.actor.subject == Subject.ALL else ()
    return change(context, traits=Trait.CANT_ATTACK, filters=theirs)


def _freezing(context: Context) -> Effects:
    return change(context, traits=Trait.DOESNT_UNTAP, duration=Duration.THROUGH_ITS_TURN)


@rule("predicate", "can't be blocked [<duration>] @[except] by <kind>")
def cannot_be_blocked_by(
    context: Context, duration: int | None, only: str, blockers: Filters
) -> Effects:
    with context.using(duration=duration or context.duration):
        return (_only_by if only else _evades)(context, blockers)


@rule("clause", "<kind> can't block <it>")
def cannot_block_this(context: Context, blockers: Filters, this: Ref) -> Effects:
    with context.using(actor=this):
        return _evades(context, blockers)


@rule("clause", "all creatures able to block <objects> [<duration>] do so")
def lure(context: Context, ref: Ref, duration: int | None) -> Effects:
    with context.using(actor=ref):
        return change(context, traits=RareTrait.LURES, duration=duration or context.duration)


@rule(
    "action",
    "switch the power and toughness of <objects> [<duration>]",
    "switch <its> power and toughness [<duration>]",
)
def switch(context: Context, ref: Ref, duration: int | None) -> Effects:
    with context.using(actor=ref):
        return change(context, traits=RareTrait.SWITCHED, duration=duration or context.duration)


@rule("action", "triple <its> power and toughness [<duration>]")
def triple(context: Context, ref: Ref, duration: int | None) -> Effects:
    return scaled(double(context, "both", ref, duration), constant(2))


@rule("predicate", "gain(s) protection from @[colorless or from] the color of your choice")
def protected_by_choice(context: Context, or_colorless: str) -> Effects:
    kinds = [terms.that(all_traits=color) for color in COLOR_WORDS.values()]
    kinds += [terms.that(no_traits=COLOR_TRAITS)] if or_colorless else []
    guards = (Ability(Kind.EVASION, rules=Rule.PROTECTS, filters=kind) for kind in kinds)
    return gains_one_of(context, [Parts(RareTrait.GUARDED, abilities=(one,)) for one in guards])


@rule("predicate", "attack(s) or block(s) [each combat | each turn] [<duration>] if able")
def must_fight(context: Context, duration: int | None) -> Effects:
    return must(context, "attack", duration) + must(context, "block", duration)


@rule("predicate", "can attack [<duration>] as though (it | they | he | she) didn't have defender")
def attacks_anyway(context: Context, duration: int | None) -> Effects:
    return change(context, lost_traits=Trait.DEFENDER, duration=duration or context.duration)


@rule(
    "predicate",
    "@(attack(s) | block(s) | must be blocked) [each combat | each turn] [<duration>] if able",
)
def must(context: Context, verb: str, duration: int | None) -> Effects:
    traits = {"a": Trait.MUST_ATTACK, "b": RareTrait.MUST_BLOCK, "m": RareTrait.MUST_BE_BLOCKED}
    return change(context, traits=traits[verb[0]], duration=duration or context.duration)


rules(
    "predicate",
    {
        "can't block": _gaining(Trait.CANT_BLOCK),
        "can't attack": _gaining(Trait.CANT_ATTACK),
        "can't attack you [or planeswalkers you control]": _spares_you,
        "can't attack or block": _gaining(Trait.CANT_ATTACK | Trait.CANT_BLOCK),
        "can't attack , block , or crew vehicles": _gaining(Trait.CANT_ATTACK | Trait.CANT_BLOCK),
        "can't attack alone": _gaining(RareTrait.CANT_ATTACK_ALONE),
        "can't block alone": _gaining(RareTrait.CANT_BLOCK_ALONE),
        "can't attack or block alone": _gaining(
            RareTrait.CANT_ATTACK_ALONE | RareTrait.CANT_BLOCK_ALONE
        ),
        "can't have counters put on it|them": _gaining(RareTrait.GETS_NO_COUNTERS),
        "can't be turned face up": _gaining(RareTrait.STAYS_FACE_DOWN),
        "attack(s) a player other than you if able": lambda context: [],
        "[saddle(s) mounts and] crew(s) vehicles using its toughness rather than its power": _gaining(
            RareTrait.CREWS_BY_TOUGHNESS
        ),
        "has|have base toughness <number>": lambda context, amount: _set_base(
            context, None, amount
        ),
        "can't be blocked": _gaining(Trait.UNBLOCKABLE),
        "can't be blocked by more than one creature": _gaining(RareTrait.ONE_BLOCKER_AT_MOST),
        "can't be blocked except by two or more creatures": _gaining(Trait.MENACE),
        "can't be blocked except by three or more creatures": _gaining(
            Trait.MENACE | RareTrait.THREE_BLOCKERS_AT_LEAST
        ),
        "can't be the target(s) of spells or abilities your opponents control": _gaining(
            Trait.HEXPROOF
        ),
        "can block only creatures with flying": _gaining(Trait.BLOCKS_ONLY_FLYERS),
        "can block creatures with flying": _gaining(Trait.REACH),
        "can't become untapped": _gaining(RareTrait.CANT_UNTAP),
        "can't gain life [for the rest of the game]": _gaining(RareTrait.CANT_GAIN_LIFE),
        "can't lose the game [and your opponents can't win the game]": _gaining(
            RareTrait.CANT_LOSE
        ),
        "has|have no maximum hand size [for the rest of the game]": _gaining(
            RareTrait.NO_HAND_LIMIT
        ),
        "doesn't|don't untap during (its controller's | their controllers ' | your) untap step(s)": _gaining(
            Trait.DOESNT_UNTAP
        ),
        "doesn't|don't untap during (its controller's | their controller(s) 's|' | your | that player's) next untap step(s)": _freezing,
        "(its | their) activated abilities can't be activated [unless they're mana abilities]": _gaining(
            Trait.CANT_ACTIVATE
        ),
        "[saddle(s) mounts and] crew(s) vehicles as though its power were 2 greater": _gaining(
            RareTrait.CREWS_STRONGER
        ),
        "assign(s) combat damage equal to its|their toughness rather than its|their power": _gaining(
            RareTrait.STRIKES_WITH_TOUGHNESS
        ),
        "(lose(s) all [other] | has no) abilities": _gaining(Trait.SILENCED),
        "lose(s) all other card types and abilities": _gaining(Trait.SILENCED),
        "lose(s) all other card types": lambda context: [],
        "lose(s) <keyword_trait:and>": lambda context, traits: change(
            context, lost_traits=union(*traits)
        ),
        "lose(s) all [other] creature types": lambda context: change(
            context, how=EffectFlag.SETS_SUBTYPES
        ),
        "(isn't | 's not | is not | is no longer) a creature": lambda context: change(
            context, lost_traits=Trait.CREATURE
        ),
        "(is | are | gain(s) | becomes) (all creature types | every creature type)": lambda context: (
            change(context, subtypes=("*",))
        ),
        "(is|are every | gain(s) all) basic land type(s) [<in_addition>]": lambda context, also: (
            change(context, traits=ANY_COLOR, subtypes=tuple(BASIC_LANDS.values()))
        ),
        "is|are|become(s) all colors": _gaining(ALL_COLORS),
        "is|are the chosen type <in_addition>": lambda context, also: (
            change(context, traits=RareTrait.HAS_CHOSEN_TYPE)
            if context.actor.subject == Subject.SELF
            else _no()
        ),
        "has|have base power and toughness <size>": lambda context, size: _set_base(
            context, *size_of(context, size)
        ),
        "has|have base power and toughness each equal to <quantity>": lambda context, amount: (
            _set_base(context, amount, amount)
        ),
        "has|have base power <number>": lambda context, amount: _set_base(context, amount, None),
        "become(s) prepared": lambda context: context.on(
            context.actor, stock.counters(Subject.SELF, Counter.PREPARED)
        ),
        "become(s) unprepared": lambda context: context.on(
            context.actor, stock.counters(Subject.SELF, Counter.PREPARED, constant(-1))
        ),
        "become(s) saddled": lambda context: context.on(
            context.actor, Effect(Op.MARK, value=Status.SADDLED)
        ),
    },
)


def _no() -> Effects:
    raise Unsupported


@rule("clause", "(its | their) activated abilities can't be activated [<duration>]")
def no_activation(context: Context, duration: int | None) -> Effects:
    with context.using(
        actor=context.recall(lambda ref: not ref.is_player), duration=duration or context.duration
    ):
        return change(context, traits=Trait.CANT_ACTIVATE)


@rule("clause", "activated abilities of <all> can't be activated [<duration>]")
def none_activated(context: Context, ref: Ref, duration: int | None) -> Effects:
    with context.using(actor=ref, duration=duration or context.duration):
        return change(context, traits=Trait.CANT_ACTIVATE, lost_traits=MANA)


@rule("predicate", "enter(s) [the battlefield] <arriving>+")
def enters(context: Context, details: list[Any]) -> Effects:
    how = union(*(detail.how for detail in details))
    if how & ~EffectFlag.TAPPED or any(detail.host for detail in details):
        raise Unsupported
    effects = [
        *([Effect(Op.TAP)] if how else []),
        *(one for detail in details for one in detail.then),
    ]
    if context.actor.subject == Subject.EVENT and {one.zones for one in context.actor.kind} == {
        terms.STACK
    }:
        return _as_it_resolves(context.actor.kind, effects)
    return context.on(context.actor, *effects)


def _as_it_resolves(spell: Filters, effects: Effects) -> Effects:
    """A spell is a new object as it enters, so it is taken to be the next such one that does."""
    if any(terms.constant_value(one.amount) is None for one in effects):
        raise Unsupported
    cast = tuple(replace(one, zones=IN_PLAY, all_status=Status.WAS_CAST) for one in spell)
    done = (replace(one, subject=Subject.EVENT) for one in effects)
    waiting = stock.trigger(Event.ENTERS, cast, *done, rules=Rule.ONCE | Rule.NO_STACK)
    return stock.for_a_time(Duration.THIS_TURN, waiting)


@rule(
    "predicate", "enter(s) [the battlefield] with <counters> on it plus <counters> on it <factor>"
)
def enters_with_more(context: Context, first: Effect, more: Effect, factor: Amount) -> Effects:
    return context.on(context.actor, first, replace(more, amount=terms.times(more.amount, factor)))


@rule("predicate", "enter(s) [the battlefield] <arriving>+ and [with] <keyword_trait:and>")
def enters_with_keywords(context: Context, details: list[Any], traits: list[int]) -> Effects:
    return enters(context, details) + change(context, traits=union(*traits))


@rule("predicate", "enter(s) [the battlefield] untapped")
def enters_untapped(context: Context) -> Effects:
    if not context.is_static or context.actor.subject != Subject.ALL:
        raise Unsupported
    return context.on(context.actor, Effect(Op.UNTAP))


rules(
    "predicate",
    {
        "enters prepared": lambda context: context.on(
            context.actor, stock.counters(Subject.SELF, Counter.PREPARED)
        )
    },
)


def _shuns(context: Context, attackers: Filters) -> Effects:
    shunning = Ability(Kind.EVASION, rules=Rule.SHUNS, filters=attackers)
    if any(one.side or one.relation for one in attackers) and context.actor.subject != Subject.SELF:
        raise Unsupported
    return change(context, traits=RareTrait.GUARDED, ability=shunning)


rules(
    "predicate",
    {
        "can't block !<it> !<target> <kind>": _shuns,
        "can block only <kind>": lambda context, kind: _shuns(context, _all_but(kind)),
        "can't block or be blocked by <kind>": lambda context, kind: (
            _shuns(context, kind) + _evades(context, kind)
        ),
        "can block or be blocked by only <kind>": lambda context, kind: (
            _shuns(context, _all_but(kind)) + _only_by(context, kind)
        ),
    },
)


@rule("action", "remove <objects> from combat")
def out_of_combat(context: Context, ref: Ref) -> Effects:
    return context.on(ref, Effect(Op.MARK, amount=ZERO, value=Status.ATTACKING | Status.BLOCKING))
