"""What a token is or a permanent becomes, such as "a 3/3 green Elf creature with reach"."""

from dataclasses import dataclass, field, replace

from draftbot.games.magic.description import ONE, ZERO, Amount, Effect
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import offer, when
from draftbot.games.magic.parser.context import Context, Effects
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.parts import Parts
from draftbot.games.magic.parser.printed import subtype_traits
from draftbot.games.magic.parser.rules.predicates import ALL_COLORS, change, grant, size_of
from draftbot.games.magic.parser.rules.references import them
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    COLOR_TRAITS,
    MANA,
    Counter,
    EffectFlag,
    Op,
    Subject,
    Trait,
)


@dataclass(frozen=True)
class Shape:
    """What a token is, or what something becomes."""

    traits: int = 0
    subtypes: tuple[str, ...] = ()
    size: tuple[Amount, Amount] | None = None
    has_color: bool = False
    parts: Parts = field(default_factory=Parts)
    name: str = ""
    counters: tuple[Effect, ...] = ()
    """Those that a token starts with."""
    mana_value: int = 0

    def __add__(self, other: "Shape") -> "Shape":
        traits = self.traits | other.traits
        traits |= Trait.MULTICOLORED if (traits & COLOR_TRAITS).bit_count() > 1 else 0
        return Shape(
            traits,
            self.subtypes + other.subtypes,
            self.size or other.size,
            self.has_color or other.has_color,
            self.parts + other.parts,
            self.name or other.name,
            self.counters + other.counters,
            self.mana_value or other.mana_value,
        )


def _starting_with(counters: Effect) -> Shape:
    if counters.op == Op.MODIFY and (
        counters.ability or {counters.amount, counters.toughness} != {ZERO}
    ):
        raise Unsupported
    if counters.op == Op.MODIFY:
        return Shape(counters.traits, counters.subtypes)
    return Shape(counters=(counters,))


rules(
    "shape_word",
    {
        "<size>": lambda context, size: Shape(size=size_of(context, size)),
        "<color:and>": lambda context, colors: sum(
            (Shape(color, has_color=True) for color in colors), Shape()
        ),
        "colorless": Shape(has_color=True),
        "legendary": Shape(Trait.LEGENDARY),
        "snow": Shape(subtypes=("Snow",)),
        "<card_type>": lambda context, trait: Shape(trait),
        "<subtype>": lambda context, name: Shape(subtype_traits([name]), (name,)),
    },
)
rules(
    "shape_ability",
    {
        "<ability>": lambda context, parts: Shape(parts=parts),
        "base power and toughness <size>": lambda context, size: Shape(size=size_of(context, size)),
        "[base] power and toughness each equal to <quantity>": lambda context, amount: Shape(
            size=(amount, amount)
        ),
        "<counters> [on it|them]": lambda context, counters: _starting_with(counters),
        "[starting] loyalty <number>": lambda context, count: _starting_with(
            stock.counters(Subject.SELF, Counter.LOYALTY, count)
        ),
        "<number> [starting] loyalty": lambda context, count: _starting_with(
            stock.counters(Subject.SELF, Counter.LOYALTY, count)
        ),
        "all creature types": Shape(subtypes=("*",)),
    },
)
rules(
    "shape_detail",
    {
        "[and] with <shape_ability:and>": lambda context, shapes: sum(shapes, Shape()),
        "named <proper_name>": lambda context, name: Shape(name=name),
        "that 's|is all colors": Shape(ALL_COLORS, has_color=True),
        "that's still a land|planeswalker": Shape(),
        "that's <size>": lambda context, size: Shape(size=size_of(context, size)),
    },
)
rules(
    "proper_name",
    {
        "~": "~",
        "@(<name_word>+)": lambda context, words: (
            words.title()
            .replace(" 'S", "'s")
            .replace("~", context.names[-1] if context.names else "")
        ),
    },
)
rules("name_word", {"[of the | of | the] <proper>": None, "~|'s": None})
rules(
    "in_addition",
    {"in addition to its|their|his|her other [colors and] [creature | land] types|colors": True},
)
rules(
    "shape",
    {
        "[a|an] <shape_word>+ <shape_detail>*": lambda context, words, details: sum(
            [*words, *details], Shape()
        ),
    },
)


def take_shape(context: Context, shape: Shape, keeps_types: bool) -> Effects:
    """CR 205.1: new types replace the old, except for an artifact creature or where it says so."""
    types, lost, how = shape.traits & CARD_TYPES, 0, 0
    is_land = any(one.all_traits & Trait.LAND for one in context.actor.kind) or (
        context.actor.subject == Subject.SELF
        and (context.printed.traits & Trait.LAND or "still a planeswalker" in context.face.text)
    )
    is_animated = types & Trait.CREATURE and (is_land or types & Trait.ARTIFACT)
    if not keeps_types and not is_animated:
        lost = CARD_TYPES & ~types if types else 0
        how = EffectFlag.SETS_SUBTYPES if {*shape.subtypes} - {"Snow"} else 0
        lost |= MANA & ~shape.traits if shape.traits & MANA else 0
    if shape.has_color and not (keeps_types and not types):
        lost |= ALL_COLORS & ~shape.traits
    power, toughness = shape.size or (ZERO, ZERO)
    how |= EffectFlag.SETS_BASE if shape.size else 0
    effects = change(
        context,
        amount=power,
        toughness=toughness,
        traits=shape.traits,
        lost_traits=lost,
        subtypes=shape.subtypes,
        how=how,
    )
    return effects + grant(context, shape.parts) + context.on(context.actor, *shape.counters)


@rule("predicate", "(become(s) | is | are | 's) <shape> [<in_addition>] <shape_detail>*")
def becomes(
    context: Context, shape: Shape, keeps_types: bool | None, details: list[Shape]
) -> Effects:
    return take_shape(context, sum(details, shape), bool(keeps_types))


@rule("clause", "they're <shape> [<in_addition>] <shape_detail>*")
def they_are(
    context: Context, shape: Phrase, keeps_types: bool | None, details: list[Phrase]
) -> Effects:
    group = them(context)
    if group.is_player:
        raise Unsupported
    with context.using(actor=group):
        return becomes(context, shape(context), keeps_types, [one(context) for one in details])


@rule("predicate", "(is | are | 's) also <shape>")
def is_also(context: Context, shape: Shape) -> Effects:
    if shape != Shape(shape.traits, shape.subtypes) or context.is_static or context.actor.plural:
        return take_shape(context, shape, True)
    # Without the test, doing it again and again would fill the table of modifiers.
    lacks = (
        terms.that(no_subtypes=shape.subtypes)
        if len(shape.subtypes) == 1 and not shape.traits
        else ()
    )
    return when(terms.matching(context.actor.one, lacks), take_shape(context, shape, True))


@rule("predicate", "become(s) your choice of <shape> or <shape>")
def becomes_either(context: Context, first: Shape, second: Shape) -> Effects:
    return offer(
        Subject.YOU, ONE, take_shape(context, first, False), take_shape(context, second, False)
    )


@rule("predicate", "(is | are | 's) <shape> and lose(s) all other creature types")
def is_only(context: Context, shape: Shape) -> Effects:
    first, *others = take_shape(context, shape, True)
    return [replace(first, how=first.how | EffectFlag.SETS_SUBTYPES), *others]
