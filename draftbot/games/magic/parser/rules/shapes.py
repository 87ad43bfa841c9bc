"""What a token is or a permanent becomes, such as "a 3/3 green Elf creature with reach"."""

from dataclasses import dataclass, field

from draftbot.games.magic.description import ZERO, Amount
from draftbot.games.magic.parser.context import Context, Effects
from draftbot.games.magic.parser.grammar import rule, rules
from draftbot.games.magic.parser.parts import Parts
from draftbot.games.magic.parser.printed import subtype_traits
from draftbot.games.magic.parser.rules.predicates import ALL_COLORS, change, grant, size_of
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    COLOR_TRAITS,
    MANA,
    EffectFlag,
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
        )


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
        "all creature types": Shape(subtypes=("*",)),
    },
)
rules(
    "shape_detail",
    {
        "[and] with <shape_ability:and>": lambda context, shapes: sum(shapes, Shape()),
        "named <proper_name>": lambda context, name: Shape(name=name),
        "that 's|is all colors": Shape(ALL_COLORS, has_color=True),
        "that's still a land": Shape(),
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
        and context.printed.traits & (Trait.LAND | Trait.PLANESWALKER)
    )
    is_animated = types & Trait.CREATURE and (is_land or types & Trait.ARTIFACT)
    if not keeps_types and not is_animated:
        lost = CARD_TYPES & ~types if types else 0
        how = EffectFlag.SETS_SUBTYPES if shape.subtypes else 0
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
    return effects + grant(context, shape.parts)


@rule("predicate", "(become(s) | is | are | 's) <shape> [<in_addition>] <shape_detail>*")
def becomes(
    context: Context, shape: Shape, keeps_types: bool | None, details: list[Shape]
) -> Effects:
    return take_shape(context, sum(details, shape), bool(keeps_types))
