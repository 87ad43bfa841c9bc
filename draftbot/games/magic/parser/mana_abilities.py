"""Mana abilities that the engine can use by itself as it pays."""

from collections.abc import Sequence
from dataclasses import replace

from draftbot.games.magic.description import ONE, Ability, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.grammar import Phrase
from draftbot.games.magic.parser.parts import Parts, having
from draftbot.games.magic.parser.text import Line
from draftbot.games.magic.vocabulary import Kind, Op, RareTrait, Rule, Subject, Trait, Zone

_ANY_USE: list[tuple[Filters, int]] = [((), 0), ((), Rule.FOR_ABILITIES)]


def limited_mana(made: Effect, uses: list[tuple[Filters, int]] = _ANY_USE) -> Parts:
    return having(
        *(
            Ability(Kind.LIMITED_MANA, (made,), rules=rules, filters=terms.anywhere(kind))
            for kind, rules in uses
        )
    )


def spent_only(effects: Sequence[Effect], uses: list[tuple[Filters, int]]) -> list[Effect]:
    """With a limit on the mana that they add."""
    return [
        replace(one, ability=Ability(Kind.ACTIVATED, modes=limited_mana(one, uses).abilities))
        if one.op == Op.ADD_MANA
        else one
        for one in effects
    ]


def as_mana_source(
    context: Context, ability: Ability, uses: list[Phrase], line: Line
) -> Parts | None:
    """None if the player has to activate it."""
    paid_at = ability.effects.index(stock.COSTS_PAID)
    costs, (made, *riders) = ability.effects[:paid_at], ability.effects[paid_at + 1 :]
    is_spent = costs == (Effect(Op.SACRIFICE),)
    is_once = ability.rules & (Rule.ONCE | Rule.ONCE_A_TURN)
    if (
        ability.mana
        or ability.zone != Zone.BATTLEFIELD
        or is_once
        or not (ability.rules & Rule.TAPS or is_spent)
    ):
        return None
    condition = ability.condition
    pain = [
        effect
        for effect in (*costs, *riders)
        if effect.op in (Op.LOSE_LIFE, Op.DAMAGE)
        and effect.subject == Subject.YOU
        and effect.amount == ONE
    ]
    extra = Trait.SPENT_FOR_MANA if is_spent else 0
    if pain and len(costs) + len(riders) == 1 and not uses and made.amount == ONE:
        return Parts(made.value | RareTrait.PAINFUL, mana_amounts=(1,))
    if (costs and not is_spent) or riders:
        return None
    amount = terms.constant_value(made.amount)
    if uses or amount is None:
        if is_spent or made.traits:
            return None
        made = replace(made, amount=terms.times(made.amount, terms.one_if(condition)))
        return limited_mana(
            made, [use for phrase in uses for use in phrase(context.fresh())] or _ANY_USE
        )
    traits = made.value | made.traits | extra
    if condition == ONE:
        return Parts(traits, mana_amounts=(amount,), manual=(ability,))
    change = Ability(Kind.STATIC, (stock.modify(Subject.SELF, traits=traits),), condition=condition)
    return Parts(abilities=(change,), mana_amounts=(amount,))
