"""Costs. Apart from symbols, a cost is an action that must be possible in full."""

import re
from collections import Counter as Tally
from dataclasses import replace

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.description import ONE, ZERO, Amount, Effect, Filters, Target
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import BRANCHES, can_be_done
from draftbot.games.magic.parser.context import Context, Effects
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.parts import Cost
from draftbot.games.magic.parser.rules.kinds import NOT_SICK
from draftbot.games.magic.parser.terms import constant, intersect, that
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    MANA,
    ZONE_CHANGE_OPS,
    Counter,
    EffectFlag,
    Measure,
    Op,
    Relation,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
)

_LARGEST_X = 8
_EITHER_WAY = re.compile(r"\{(?=2/|[^}]*/P)(2/)?([WUBRG](?:/[WUBRG])?)(/P)?\}")


def mana_cost(context: Context, mana: str) -> Cost:
    """Symbols that take a colour, or else two mana or two life, give a variant for each way."""
    cost = Cost(_EITHER_WAY.sub("", mana))
    for (two, colors, _), count in Tally(_EITHER_WAY.findall(mana)).items():
        otherwise = context.option(list(range(count + 1)))
        cost += Cost(f"{{{colors}}}" * (count - otherwise))
        if otherwise:
            life = Effect(Op.LOSE_LIFE, Subject.YOU, constant(2 * otherwise))
            cost += Cost(f"{{{2 * otherwise}}}") if two else Cost(effects=(life,))
    context.has_x |= "{X}" in mana
    return cost + Cost(possible=terms.has_snow_for(mana))


def _settle_x(context: Context, price: Phrase) -> None:
    """The engine offers values only for an X that is paid in mana."""
    is_open = (
        not (context.has_x or context.x or context.known_x) and "where" not in price.sentence.words
    )
    if is_open and "x" in price.words:
        context.known_x = context.option(list(range(1, _LARGEST_X + 1)))


@rule("cost_item", "<deed>")
def action_cost(context: Context, deed: Phrase) -> Cost:
    _settle_x(context, deed)
    with context.using(is_cost=True):
        effects: Effects = deed(context)
    is_piecemeal = "among" in deed.words and deed.words[0] == "remove"
    cost = Cost(possible=context.possible or ONE) if is_piecemeal else Cost()
    for effect in effects:
        if effect.op == Op.PAY and effect.ability and not effect.how:
            cost += mana_cost(context, effect.ability.mana) + Cost(rules=effect.ability.rules)
        elif effect.op in BRANCHES:
            raise Unsupported
        else:
            cost += Cost(effects=(effect,))
    if context.targets:
        raise Unsupported
    return cost


def _loyalty(context: Context, sign: str, number: Phrase) -> Cost:
    _settle_x(context, number)
    amount = number(context)
    if terms.constant_value(amount) is None:
        raise Unsupported
    change = stock.counters(
        Subject.SELF, Counter.LOYALTY, terms.minus(amount) if sign == "-" else amount
    )
    return Cost(rules=Rule.LOYALTY, effects=(change,) if amount != ZERO else ())


rules(
    "cost_item",
    {
        "<mana>": mana_cost,
        "{t}": Cost(rules=Rule.TAPS),
        "{q}": Cost(
            possible=terms.matching(
                Subject.SELF, intersect(that(all_status=Status.TAPPED), NOT_SICK)
            ),
            effects=(Effect(Op.UNTAP),),
        ),
        "@[+|-] <number>": _loyalty,
    },
)
rules("next_cost", {"(, and | , | and) <cost_item>": lambda context, cost: cost})
rules("cost", {"<cost_item> <next_cost>*": lambda context, first, others: sum(others, first)})


def _spent_on_mana(choice: Effect, use: Effect, mana: int) -> Amount:
    """How many of the objects to choose from may be gone, as mana is paid before other costs."""
    usable = that(side=Side.YOURS, any_traits=MANA, no_status=Status.TAPPED)
    if use.op == Op.TAP:
        at_risk, used_first = usable, intersect(usable, that(all_traits=Trait.LAND))
        if any(
            not one.all_traits & Trait.CREATURE and (one.all_traits | one.any_traits) & Trait.LAND
            for one in choice.filters
        ):
            used_first = ()
    elif all(
        one.all_traits & (Trait.CREATURE | Trait.LAND)
        or one.no_traits & Trait.TOKEN
        or one.any_subtypes not in ((), ("Treasure",))
        for one in choice.filters
    ):
        return ZERO
    else:
        at_risk, used_first = (
            that(all_traits=Trait.SPENT_FOR_MANA),
            intersect(usable, that(no_traits=Trait.SPENT_FOR_MANA)),
        )
    if not mana or not all(one.zones & IN_PLAY for one in choice.filters):
        return ZERO
    lacking = (
        terms.plus(constant(mana), terms.minus(terms.count(used_first)))
        if used_first
        else constant(mana)
    )
    most = terms.count(intersect(choice.filters, at_risk) if used_first else at_risk)
    return terms.combine(Measure.MIN, most, terms.combine(Measure.MAX, lacking, ZERO))


def _gives_up_source(effect: Effect) -> bool:
    return effect.subject == Subject.SELF and effect.op in ZONE_CHANGE_OPS


def settled(cost: Cost, zone: int, is_spell: bool) -> Cost:
    """With the condition under which all of it can be paid."""
    effects, possible = list(cost.effects), cost.possible
    has_choice = any(effect.op == Op.CHOOSE for effect in effects)
    for at, effect in enumerate(cost.effects):
        use = effects[min(at + 1, len(effects) - 1)]
        if has_choice and _gives_up_source(effect):
            effects[at] = replace(effect, how=effect.how | EffectFlag.ASIDE)
        if effect.op != Op.CHOOSE or effect.how & EffectFlag.UP_TO:
            continue
        filters = tuple(
            replace(one, side=one.side or Side.YOURS) if one.zones & IN_PLAY else one
            for one in effect.filters
        )
        is_source_busy = (
            is_spell
            or any(map(_gives_up_source, effects))
            or (use.op == Op.TAP and cost.rules & Rule.TAPS)
        )
        if is_source_busy and any(one.zones >> zone & 1 for one in filters):
            filters = intersect(filters, that(relation=Relation.OTHER))
        effects[at] = replace(effect, filters=filters)
        lost = _spent_on_mana(effects[at], use, parse_cost(cost.mana).value)
        if lost != ZERO and not effect.how:
            possible = terms.both(
                possible, terms.at_least(terms.count(filters), terms.plus(effect.amount, lost))
            )
    possible = terms.both(possible, can_be_done(effects, Subject.YOU, True))
    return replace(cost, effects=tuple(effects), possible=possible)


def powering_up(context: Context, cost: Cost) -> Cost:
    """In the turn that the permanent entered, it costs its mana cost less (CR 118.7)."""
    is_new = terms.has_status(Status.NEW)
    if context.option([True, False]):
        return cost + Cost(possible=terms.negated(is_new))
    return replace(cost, mana=reduced(cost.mana, context.face.mana_cost)) + Cost(possible=is_new)


def reduced(mana: str, by: str) -> str:
    full, less = parse_cost(mana), parse_cost(by)
    pips = list((Tally(full.pips) - Tally(less.pips)).elements())
    generic = max(full.value - less.value - len(pips), 0)
    return "{X}" * full.x_count + f"{{{generic}}}" + "".join(f"{{{'/'.join(pip)}}}" for pip in pips)


def generic_amount(context: Context, mana: str) -> Amount:
    """Of a change in a cost."""
    if mana == "{X}" and context.x:
        amount: Amount = context.x(context)
        return amount
    if not mana[1:-1].isdecimal():
        raise Unsupported
    return constant(int(mana[1:-1]))


@rule(
    "reduction",
    "<mana> @(less | more) to cast|activate [<factor>] [(if | as long as) <condition>] [during <period>] [, where x is <quantity>]",
)
def reduction(
    context: Context,
    mana: str,
    way: str,
    factor: Amount | None,
    holds: Amount | None,
    during: Amount | None,
    x: Phrase | None,
) -> Amount:
    with context.using(x=x):
        amount = terms.times(generic_amount(context, mana), factor or ONE)
    amount = terms.times(amount, terms.one_if(terms.both(holds or ONE, during or ONE)))
    return amount if way == "less" else terms.minus(amount)


@rule("fact", "it targets a|an <kind>")
def targets_such(context: Context, kind: Filters) -> Amount:
    """One variant has the narrower target, and the other any."""
    if not context.targets:
        raise Unsupported
    if context.option([True, False]):
        return ZERO
    sides = {Side.EITHER, kind[0].side}
    fitting = (
        at
        for at, one in enumerate(context.targets)
        if not kind[0].side or one.filters[0].side in sides
    )
    if (slot := next(fitting, None)) is None:
        raise Unsupported
    targets = list(context.targets)
    targets[slot] = Target(intersect(targets[slot].filters, kind))
    context.targets = tuple(targets)
    return ONE
