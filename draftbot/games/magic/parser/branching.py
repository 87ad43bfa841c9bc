"""Lists of effects with branches in them. A branch skips a number of the effects after it."""

from collections.abc import Iterator
from dataclasses import replace

from draftbot.games.magic.description import ONE, ZERO, Amount, Definition, Effect, Filters, Term
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.vocabulary import (
    PERMANENT_TYPES,
    ZONE_CHANGE_OPS,
    EffectFlag,
    Measure,
    Op,
    Relation,
    Rule,
    Subject,
)

Effects = list[Effect]
BRANCHES = (Op.SKIP_UNLESS, Op.MAY, Op.PAY)
_SCALING = (
    Op.DRAW, Op.TOKEN, Op.COPY, Op.GAIN_LIFE, Op.LOSE_LIFE, Op.COUNTERS, Op.MILL, Op.DAMAGE,
    Op.ADD_MANA, Op.COPY_SPELL, Op.MODIFY,
)  # fmt: skip


def skip(count: int) -> Effect:
    return Effect(Op.SKIP_UNLESS, amount=ZERO, value=count)


def when(condition: Amount, then: Effects, otherwise: Effects | None = None) -> Effects:
    if condition in (ONE, ZERO):
        return then if condition == ONE else otherwise or []
    if otherwise:
        then = [*then, skip(len(otherwise))]
    guard = [Effect(Op.SKIP_UNLESS, amount=condition, value=len(then))] if then else []
    return [*guard, *then, *(otherwise or [])]


def offer(
    player: int, possible: Amount, then: Effects, otherwise: Effects | None = None
) -> Effects:
    """The player may have `then` happen. If that starts with a payment, that is the question."""
    question = Effect(Op.MAY, player, possible)
    if then and then[0].op == Op.PAY and not then[0].value:
        question, then = replace(then[0], amount=possible), then[1:]
    if otherwise:
        then = [*then, skip(len(otherwise))]
    return [replace(question, value=len(then)), *then, *(otherwise or [])]


def open_branches(effects: Effects) -> list[int]:
    """The places of the branches that reach the end of the list, the outermost first."""
    ends = (at for at, one in enumerate(effects) if one.op in BRANCHES and one.amount != ZERO)
    return [at for at in ends if at + 1 + effects[at].value == len(effects)]


def extended(effects: Effects, branches: list[int], more: Effects) -> Effects:
    """With more effects inside these branches."""
    longer = [
        replace(one, value=one.value + len(more)) if at in branches else one
        for at, one in enumerate(effects)
    ]
    return longer + more


def spliced(effects: Effects, place: int, new: Effects) -> Effects:
    """With these in place of one effect, inside the branches that it was in."""
    before = [
        replace(one, value=one.value + len(new) - 1)
        if one.op in BRANCHES and at + one.value >= place
        else one
        for at, one in enumerate(effects[:place])
    ]
    return before + new + effects[place + 1 :]


def with_otherwise(effects: Effects, branches: list[int], otherwise: Effects) -> Effects:
    """With effects that happen if any of these branches is not taken."""
    return extended(effects, branches, [skip(len(otherwise))]) + otherwise


def conditions_of(effects: Effects) -> Iterator[tuple[Amount, Effect]]:
    """Each effect with the condition under which it is reached, for lists that ask nothing."""
    reached: list[Amount] = [ONE] * len(effects)
    for at, effect in enumerate(effects):
        if effect.op != Op.SKIP_UNLESS:
            yield reached[at], effect
            continue
        holds = terms.negated(reached[at]) if effect.amount == ZERO else effect.amount
        for later in range(at + 1, at + 1 + effect.value):
            reached[later] = terms.both(reached[later], holds)


def fills_it(effect: Effect) -> bool:
    if effect.op == Op.TOKEN:
        return bool(effect.token and effect.token.traits & PERMANENT_TYPES)
    is_move = effect.op in ZONE_CHANGE_OPS and not effect.how & EffectFlag.ASIDE
    return is_move or effect.op in (Op.CHOOSE, Op.COPY)


def reads_it(amount: Amount) -> bool:
    return any(_is_about_it(term) or term.subject == Subject.LOOKED_AT for term in amount)


def _is_about_it(term: Term) -> bool:
    return term.subject == Subject.IT or any(one.relation == Relation.IT for one in term.filters)


def counted_first(amount: Amount) -> tuple[Effects, Amount]:
    """For an amount that is about "it", and is needed after "it" has come to mean something else."""
    if any(map(_is_about_it, amount)):
        return [Effect(Op.SET_X, amount=amount)], terms.X
    return [], amount


def _scaled_later(effect: Effect, holder: Definition, factor: Amount) -> Effect:
    """Of a delayed trigger that is part of how something enters, and counts only then."""
    is_plain = not any(term.subject or any(one.relation for one in term.filters) for term in factor)
    if not is_plain or [one.rules & Rule.NO_STACK for one in holder.abilities] != [Rule.NO_STACK]:
        raise Unsupported
    (waiting,) = holder.abilities
    grown = replace(waiting, effects=tuple(scaled(list(waiting.effects), factor)))
    return replace(effect, token=replace(holder, abilities=(grown,)))


def scaled(effects: Effects, factor: Amount) -> Effects:
    """ "For each": the first effect that has a size grows with the factor."""
    for at, effect in enumerate(effects):
        if effect.op == Op.PAY and effect.ability and effect.ability.mana == "{1}":
            return [
                *effects[:at],
                replace(effect, toughness=factor, how=EffectFlag.FOR_EACH),
                *effects[at + 1 :],
            ]
        if effect.op == Op.TOKEN and effect.token and not fills_it(effect):
            return [*effects[:at], _scaled_later(effect, effect.token, factor), *effects[at + 1 :]]
        is_chosen_to_move = effect.op == Op.CHOOSE and effects[-1].op in ZONE_CHANGE_OPS
        if effect.op in _SCALING or effect.op == Op.LOOK or is_chosen_to_move:
            if effect.op == Op.MODIFY and effect.amount == effect.toughness == ZERO:
                break
            grown = replace(
                effect,
                amount=terms.times(effect.amount, factor),
                toughness=terms.times(effect.toughness, factor),
            )
            if (
                effect.op != Op.LOOK
                and not is_chosen_to_move
                and any(one.op == effect.op for one in effects[at + 1 :])
            ):
                break
            return [*effects[:at], grown, *effects[at + 1 :]]
    raise Unsupported


def _seen_by_controller(filters: Filters, chooser: int) -> Filters:
    return filters if chooser == Subject.YOU else terms.flipped(filters)


def can_be_done(effects: Effects, player: int, is_payment: bool) -> Amount:
    """Whether there is enough to give up. A payment of life needs the life, unlike a loss."""
    possible = ONE
    for at, effect in enumerate(effects):
        if (effect.op in BRANCHES and effect.value) or effect.op in (
            Op.LOOK,
            Op.MILL,
            Op.DRAW,
            Op.SET_X,
        ):
            break
        if effect.op == Op.CHOOSE and not effect.how & EffectFlag.UP_TO:
            filters = _seen_by_controller(effect.filters, effect.subject)
            supply = terms.count(filters)
            if effect.how & EffectFlag.AMONG_IT:
                supply = terms.matching(Subject.IT, filters)
            if effect.how & EffectFlag.BY_POWER:
                supply = terms.over(Measure.TOTAL, filters, Measure.POWER)
            elif effect.how & EffectFlag.BY_MANA_VALUE:
                supply = terms.over(Measure.TOTAL, filters, Measure.MANA_VALUE)
            if effect.subject in (Subject.YOU, Subject.OPPONENT):
                possible = terms.both(possible, terms.at_least(supply, effect.amount))
        elif (
            effect.op == Op.COUNTERS
            and effect.subject != Subject.IT
            and (terms.constant_value(effect.amount) or 0) < 0
        ):
            kind = -1 if effect.how & EffectFlag.ANY_KIND else effect.value
            held = terms.measure(Measure.COUNTERS, effect.subject, kind)
            possible = terms.both(possible, terms.at_least(held, terms.minus(effect.amount)))
        elif effect.op == Op.LOSE_LIFE and is_payment:
            possible = terms.both(
                possible, terms.at_least(terms.measure(Measure.LIFE, player), effect.amount)
            )
        elif (
            effect.op == Op.SACRIFICE
            and effect.subject == Subject.SELF
            and not is_payment
            and not at
        ):
            possible = terms.both(possible, terms.count(terms.THIS))
    return possible
