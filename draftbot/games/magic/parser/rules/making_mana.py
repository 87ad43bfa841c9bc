"""Adding mana, limits on spending it, and help in paying."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from draftbot.games.magic.description import ONE, Amount, Effect, Filters
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import Context, Effects
from draftbot.games.magic.parser.grammar import Unsupported, rule, rules
from draftbot.games.magic.parser.mana_abilities import spent_only
from draftbot.games.magic.parser.printed import MAKES
from draftbot.games.magic.parser.program import Program
from draftbot.games.magic.parser.rules.amounts import unsupported
from draftbot.games.magic.parser.terms import constant
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    Op,
    RareTrait,
    Rule,
    Trait,
    union,
)

HELPING: dict[int, int] = {Trait.CREATURE: Rule.CONVOKE, Trait.ARTIFACT: Rule.IMPROVISE}


def _symbols(context: Context, mana: str) -> tuple[int, Amount]:
    symbols = mana[1:-1].split("}{")
    if not set(symbols) <= set(MAKES):
        raise Unsupported
    return union(*(MAKES[symbol] for symbol in symbols)), constant(len(symbols))


def _any_of(context: Context, options: list[tuple[int, Amount]]) -> tuple[int, Amount]:
    if len({amount for _, amount in options}) > 1:
        raise Unsupported
    return union(*(colors for colors, _ in options)), options[0][1]


rules("an_amount", {"an amount of": ONE})
rules(
    "mana_option",
    {
        "<mana>": _symbols,
        "<number> <mana>": lambda context, count, mana: (_symbols(context, mana)[0], count),
        "an amount of <mana>": _symbols,
        "<number> mana (of any [one|other] color | in any combination of colors | of different colors)": lambda context, count: (
            ANY_COLOR,
            count,
        ),
        "<number> mana in any combination of <mana:list>": lambda context, count, symbols: (
            union(*(_symbols(context, one)[0] for one in symbols)),
            count,
        ),
        "(<number> | <an_amount>) mana of that color": lambda context, count: (
            (ANY_COLOR, count) if "Choose a color." in context.face.text else unsupported()
        ),
        "<number> mana of the chosen color": lambda context, count: (
            RareTrait.MAKES_CHOSEN_COLOR,
            count,
        ),
    },
)


@rule("action", "add(s) <mana_option:or>")
def add_mana(context: Context, options: list[tuple[int, Amount]]) -> Effects:
    colors, amount = _any_of(context, options)
    chosen = colors & RareTrait.MAKES_CHOSEN_COLOR
    return [Effect(Op.ADD_MANA, context.actor.one, amount, colors & ~chosen, traits=chosen)]


@rule("action", "add <mana_option:and>")
def add_all(context: Context, parts: list[tuple[int, Amount]]) -> Effects:
    total = reduce(terms.plus, (amount for _, amount in parts))
    return add_mana(context, [(union(*(colors for colors, _ in parts)), total)])


@rule(
    "step", "[while paying a|an <any_word> cost ,] you|they can tap your|their <type:and> to help"
)
def with_help(
    context: Context, name: str | None, kinds: list[Filters]
) -> Callable[[Program], None]:
    """Of the payment just before. As a spell resolves, the engine lets both types help."""
    helpers = {kind[0].all_traits for kind in kinds}
    if not helpers <= set(HELPING) or (len(helpers) < len(HELPING) and not context.is_cost):
        raise Unsupported

    def allow(program: Program) -> None:
        if [one.op for one in program.previous] != [Op.PAY]:
            raise Unsupported
        (payment,) = program.previous
        assert payment.ability is not None
        helped = replace(payment.ability, rules=union(*(HELPING[kind] for kind in helpers)))
        program.last = [replace(payment, ability=helped)]

    return allow


@rule("step", "spend this mana only <mana_use:list>")
def limit_mana(
    context: Context, uses: list[list[tuple[Filters, int]]]
) -> Callable[[Program], None]:
    def limit(program: Program) -> None:
        if not any(one.op == Op.ADD_MANA for one in program.previous):
            raise Unsupported
        program.last = spent_only(program.previous, [use for some in uses for use in some])

    return limit
