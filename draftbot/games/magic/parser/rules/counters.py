"""Putting, removing, moving and doubling counters."""

from dataclasses import replace

from draftbot.games.magic.description import ONE, Amount, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import counted_first, offer, reads_it, when
from draftbot.games.magic.parser.context import Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Unsupported, rule, rules
from draftbot.games.magic.parser.rules.actions import divided, to_each
from draftbot.games.magic.parser.rules.amounts import ANY_COUNTER, CounterName
from draftbot.games.magic.parser.rules.kinds import COUNTER_STATS, other
from draftbot.games.magic.parser.rules.qualifiers import with_counter
from draftbot.games.magic.parser.rules.references import Several
from draftbot.games.magic.parser.rules.selections import choice
from draftbot.games.magic.parser.terms import intersect, measure
from draftbot.games.magic.vocabulary import (
    Counter,
    EffectFlag,
    Event,
    Measure,
    Op,
    Subject,
)

_MOST_REMOVALS = 8


def counter_effect(name: CounterName, count: Amount) -> Effect:
    return (
        stock.modify(Subject.SELF, traits=name.trait)
        if name.trait
        else stock.counters(Subject.SELF, name.kind, count)
    )


rules(
    "counters",
    {
        "<number> <counter>": lambda context, count, name: counter_effect(name, count),
        "<counter> !( !equal )": lambda context, name: counter_effect(name, ONE),
        "another <counter>": lambda context, name: counter_effect(name, ONE),
        "up to <number> <counter>": lambda context, count, name: counter_effect(name, count),
    },
)


def _with_its_chapter(counters: Effect) -> Effects:
    if (counters.op, counters.value) != (Op.COUNTERS, Counter.LEVEL):
        return [counters]
    if counters.amount != ONE:
        raise Unsupported
    reached = measure(Measure.COUNTERS, Subject.EACH, Counter.LEVEL)
    return [
        counters,
        Effect(Op.ANNOUNCE, amount=reached, value=Event.ADVANCES, how=EffectFlag.FOR_EACH),
    ]


@rule("action", "put(s) <counters:and> on <several>")
def put_counters(context: Context, counters: list[Effect], several: Several) -> Effects:
    counters = [effect for one in counters for effect in _with_its_chapter(one)]

    def put(ref: Ref) -> Effects:
        if counters[-1].op == Op.COUNTERS and not ref.setup and not ref.plural:
            context.counted_counters = counters[-1].value, ref
        if any(reads_it(one.amount) for one in counters):
            return _counted_before(context, ref, counters)
        return context.on(ref, *counters)

    return to_each(context, several, put)


def _counted_before(context: Context, ref: Ref, counters: list[Effect]) -> Effects:
    """Choosing where they go would overwrite the "it" that says how many."""
    if not ref.setup:
        return context.on(ref, *counters)
    counting, count = counted_first(counters[0].amount)
    return counting + context.on(ref, replace(counters[0], amount=count), *counters[1:])


@rule("action", "put(s) <counters> <factor> on <objects>")
def put_counters_equal_to(context: Context, counters: Effect, factor: Amount, ref: Ref) -> Effects:
    return context.on(ref, replace(counters, amount=terms.times(counters.amount, factor)))


@rule("counters_on", "<counters> on <objects>")
def counters_on(context: Context, counters: Effect, ref: Ref) -> Effects:
    return context.on(ref, counters)


@rule("action", "put(s) <counters_on:and>")
def put_counters_on_several(context: Context, each: list[Effects]) -> Effects:
    return [effect for effects in each for effect in effects]


@rule("action", "put(s) a|an <counter_name:or> counter on <objects>")
def put_one_kind_of(context: Context, names: list[CounterName], ref: Ref) -> Effects:
    return put_one_of(context, [counter_effect(name, ONE) for name in names], ref)


@rule("action", "put(s) [your choice of] <counters:or> on <objects>")
def put_one_of(context: Context, counters: list[Effect], ref: Ref) -> Effects:
    setup, ref = context.take(ref)
    *others, effects = (context.on(ref, counter) for counter in counters)
    for earlier in reversed(others):
        effects = offer(Subject.YOU, ONE, earlier, effects)
    return setup + effects


@rule("action", "distribute <counters> among <target_count> @[other] target <kind>")
def distribute(
    context: Context, counters: Effect, count: tuple[int, int], is_other: str, kind: Filters
) -> Effects:
    kind = intersect(kind, other(context, is_target=True)) if is_other else kind
    return divided(context, counters.amount, count, kind, counters)


def _removal(kind: int, count: Amount) -> Effect:
    removal = stock.counters(Subject.SELF, max(kind, 0), terms.minus(count))
    return replace(removal, how=EffectFlag.ANY_KIND) if kind == ANY_COUNTER else removal


@rule("action", "remove [up to] <number> <any_counter> from <objects>")
def remove_counters(context: Context, count: Amount, kind: int, ref: Ref) -> Effects:
    if ref.setup:
        if count != ONE:
            raise Unsupported
        ref = replace(ref, kind=intersect(ref.kind, with_counter(kind)))
    effects = context.on(ref, _removal(kind, count))
    if not ref.setup and not ref.plural:
        # The counters are gone by the time that "if you do" is asked.
        held = terms.at_least(measure(Measure.COUNTERS, ref.one, kind), count)
        context.possible, context.did = held, ONE
        return effects if context.is_cost else when(held, effects) if count == ONE else effects
    return effects


@rule("action", "remove <number> <any_counter> from among <kind>")
def remove_from_among(context: Context, count: Amount, kind: int, holders: Filters) -> Effects:
    """One at a time."""
    stat = Measure.ALL_COUNTERS if kind == ANY_COUNTER else COUNTER_STATS.get(kind)
    if stat is None or not 0 < (times := terms.constant_value(count) or 0) <= _MOST_REMOVALS:
        raise Unsupported
    effects = remove_counters(context, ONE, kind, choice(holders)) * times
    context.possible = terms.at_least(terms.over(Measure.TOTAL, holders, stat), count)
    context.forget()
    return effects


@rule("action", "remove a|an <any_counter> from each of <some>")
def remove_from_each(context: Context, kind: int, holders: Ref) -> Effects:
    return remove_counters(context, ONE, kind, holders)


@rule("action", "remove all <any_counter> from <objects>")
def remove_all_counters(context: Context, kind: int, ref: Ref) -> Effects:
    if ref.plural or context.has_x:
        return context.on(ref, _removal(kind, stock.ALL_OF_THEM))
    context.that_much = terms.X
    return [
        Effect(Op.SET_X, amount=measure(Measure.COUNTERS, ref.one, kind)),
        *context.on(ref, _removal(kind, terms.X)),
    ]


@rule("action", "remove (those counters | all of them)")
def remove_those_counters(context: Context) -> Effects:
    if context.counted_counters is None:
        raise Unsupported
    kind, ref = context.counted_counters
    return context.on(ref, _removal(kind, stock.ALL_OF_THEM))


@rule("action", "double the number of each kind of counter on <objects>")
def double_all_counters(context: Context, ref: Ref) -> Effects:
    kinds = (Counter.PLUS, Counter.MINUS, Counter.OTHER, Counter.LOYALTY, Counter.STUN)
    return [effect for kind in kinds for effect in double_counters(context, CounterName(kind), ref)]


@rule("action", "double the number of <counter> on <objects>")
def double_counters(context: Context, name: CounterName, ref: Ref) -> Effects:
    if name.trait:
        raise Unsupported
    if ref.subject == Subject.ALL:
        return context.on(
            ref,
            Effect(
                Op.COUNTERS,
                amount=measure(Measure.COUNTERS, Subject.EACH, name.kind),
                value=name.kind,
                how=EffectFlag.FOR_EACH,
            ),
        )
    return [
        stock.counters(one.one, name.kind, measure(Measure.COUNTERS, one.one, name.kind))
        for one in ref.each()
    ]


@rule("action", "put (<its> | <those>) counters on <objects>")
def put_its_counters(context: Context, source: Ref, ref: Ref) -> Effects:
    kinds = (Counter.PLUS, Counter.MINUS, Counter.OTHER)
    return context.on(
        ref,
        *(
            stock.counters(Subject.SELF, kind, measure(Measure.COUNTERS, source.one, kind))
            for kind in kinds
        ),
    )


rules(
    "those",
    {"those": lambda context: context.recall(lambda ref: not ref.is_player and not ref.plural)},
)


@rule("action", "move <number> <counter> from <objects> onto <objects>")
def move_counters(
    context: Context, count: Amount, name: CounterName, source: Ref, ref: Ref
) -> Effects:
    if ref.subject == source.subject:
        # "It" is never where they come from.
        ref = context.recall(lambda one: not one.is_player and one.subject != source.subject)
    moved = terms.combine(Measure.MIN, count, measure(Measure.COUNTERS, source.one, name.kind))
    return [
        *context.on(ref, counter_effect(name, moved)),
        *context.on(source, _removal(name.kind, count)),
    ]


@rule("action", "remove (any number of | one or more) <any_counter> from <this>")
def remove_some_counters(context: Context, kind: int, this: Ref) -> Effects:
    """In a cost, where each number is a variant."""
    if not context.is_cost or context.has_x or context.known_x:
        raise Unsupported
    context.known_x = context.option(list(range(1, _MOST_REMOVALS + 1)))
    return remove_counters(context, terms.constant(context.known_x), kind, this)


@rule("action", "move all <counter> from <objects> onto <objects>")
def move_all_counters(context: Context, name: CounterName, source: Ref, ref: Ref) -> Effects:
    return move_counters(context, stock.ALL_OF_THEM, name, source, ref)
