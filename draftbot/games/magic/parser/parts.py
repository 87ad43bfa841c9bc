"""What one line of rules text adds to its card."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace

from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Definition, Effect, Filters
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.parser.text import Line
from draftbot.games.magic.vocabulary import Kind, Op, Zone


@dataclass(frozen=True)
class Cost:
    mana: str = ""
    rules: int = 0
    possible: Amount = ONE
    effects: tuple[Effect, ...] = ()
    discount: Amount = ZERO

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.mana + other.mana,
            self.rules | other.rules,
            terms.both(self.possible, other.possible),
            self.effects + other.effects,
            terms.plus(self.discount, other.discount),
        )


CostReader = Callable[[Context], Cost]
"""Costs are read once for each variant of a spell, as "or" in one makes variants."""


@dataclass(frozen=True)
class Way:
    """Another way to cast a card."""

    cost: CostReader
    zone: int = Zone.HAND
    rules: int = 0
    arrival: int = 0
    """How a permanent that was cast this way enters."""
    face: Callable[[Definition], Definition] | None = None
    is_transformed: bool = False
    rewrite: Callable[[str], str] | None = None
    """What casting it this way does to its rules text."""


@dataclass(frozen=True)
class Parts:
    traits: int = 0
    lost_traits: int = 0
    subtypes: tuple[str, ...] = ()
    abilities: tuple[Ability, ...] = ()
    mana_amounts: tuple[int, ...] = ()
    """How much each of its plain mana abilities makes."""
    manual: tuple[Ability, ...] = ()
    """Those abilities as the player would activate them."""
    instructions: tuple[Line, ...] = ()
    """What it does as an instant or sorcery."""
    ways: tuple[Way, ...] = ()
    extra_costs: tuple[CostReader, ...] = ()
    """They include limits on when it may be cast."""
    discounts: tuple[tuple[CostReader, str], ...] = ()
    """Each with its words. They are read after the targets, on which they can depend."""
    copies: tuple[tuple[Filters, tuple[Effect, ...]], ...] = ()
    """What it may enter as a copy of, and how the copy differs."""
    optional_costs: tuple[CostReader, ...] = ()
    casting_rules: int = 0
    afterwards: tuple[tuple[Amount, tuple[Effect, ...]], ...] = ()
    """What a spell does once its instructions are done, each with its condition."""
    enchants: Filters = ()
    face_down: tuple[tuple[CostReader, int], ...] = ()
    """What turning it face up costs, and how it enters face down."""

    def __add__(self, other: "Parts") -> "Parts":
        merged = {}
        for field in fields(self):
            left, right = getattr(self, field.name), getattr(other, field.name)
            merged[field.name] = left | right if isinstance(left, int) else left + right
        return Parts(**merged)

    @property
    def is_about_casting(self) -> bool:
        return (
            replace(
                self, traits=0, lost_traits=0, subtypes=(), abilities=(), mana_amounts=(), manual=()
            )
            != Parts()
        )

    def applied_to(self, definition: Definition) -> Definition:
        return replace(
            definition,
            traits=definition.traits & ~self.lost_traits | self.traits,
            subtypes=definition.subtypes + self.subtypes,
            abilities=definition.abilities + self.abilities,
            mana_amount=min(self.mana_amounts, default=definition.mana_amount),
        )


def having(*abilities: Ability) -> Parts:
    return Parts(abilities=abilities)


def gated(parts: Parts, condition: Amount) -> Parts:
    """What a permanent has only while the condition holds, such as a level of a Class."""
    if replace(parts, ways=()).is_about_casting:
        raise Unsupported
    only_if = Cost(possible=condition)
    ways = (replace(way, cost=lambda each, way=way: way.cost(each) + only_if) for way in parts.ways)  # type: ignore[misc]
    abilities = [
        replace(one, condition=terms.both(condition, one.condition)) for one in parts.abilities
    ]
    if any(one.kind == Kind.LIMITED_MANA for one in abilities):
        abilities = [
            replace(
                one,
                effects=(
                    replace(
                        one.effects[0],
                        amount=terms.times(one.effects[0].amount, terms.one_if(condition)),
                    ),
                ),
            )
            if one.kind == Kind.LIMITED_MANA
            else one
            for one in abilities
        ]
    if parts.traits or parts.lost_traits or parts.subtypes:
        change = Effect(
            Op.MODIFY,
            amount=ZERO,
            traits=parts.traits,
            lost_traits=parts.lost_traits,
            subtypes=parts.subtypes,
        )
        abilities.append(Ability(Kind.STATIC, (change,), condition=condition))
    return Parts(abilities=tuple(abilities), mana_amounts=parts.mana_amounts, ways=tuple(ways))
