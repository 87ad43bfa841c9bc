"""Sentences about an ability, as opposed to its effects: when it may be used, and how many modes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from draftbot.games.magic.description import ONE, ZERO, Amount, Filters, with_keyword
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.terms import that
from draftbot.games.magic.vocabulary import Rule, Status, Trait

_ANY_NUMBER = 8


@dataclass(frozen=True)
class Limit:
    rules: int = 0
    condition: Amount = ONE
    is_sorcery: bool = False
    discount: Amount = ZERO

    def __add__(self, other: "Limit") -> "Limit":
        condition, discount = (
            terms.both(self.condition, other.condition),
            terms.plus(self.discount, other.discount),
        )
        return Limit(
            self.rules | other.rules, condition, self.is_sorcery or other.is_sorcery, discount
        )


rules(
    "only",
    {
        "only (as a sorcery | any time you could cast a sorcery)": Limit(is_sorcery=True),
        "only as an instant": Limit(),
        "only once each turn": Limit(Rule.ONCE_A_TURN),
        "only once": Limit(Rule.ONCE),
        "only if <condition>": lambda context, holds: Limit(condition=holds),
        "only during <period>": lambda context, holds: Limit(condition=holds),
    },
)


@rule("spells_for_mana", "[a|an] <kind>")
def spells_for_mana(context: Context, kind: Filters) -> Filters:
    """They are asked about before they are cast."""
    if any(one.all_status or one.zones != terms.STACK for one in kind):
        raise Unsupported
    return kind


rules(
    "mana_use",
    {
        "[to] cast <spells_for_mana:or>": lambda context, kinds: [(kind, 0) for kind in kinds],
        "[to] unlock (a door | doors)": [(that(any_subtypes=("Room",)), Rule.FOR_ABILITIES)],
        "[to] gain a class level": [(that(any_subtypes=("Class",)), Rule.FOR_ABILITIES)],
        "[to] turn (a permanent | permanents | creatures) face up": [
            (that(all_status=Status.FACE_DOWN), Rule.FOR_ABILITIES)
        ],
        "[to] foretell (a card from your hand | cards)": [
            (that(any_tags=(with_keyword("foretell"),)), Rule.FOR_ABILITIES)
        ],
        "[to] activate (an ability | abilities)": [((), Rule.FOR_ABILITIES)],
        "[to] activate (an ability | abilities) of [a|an] <kind> [source(s)]": lambda context, kind: [
            (kind, Rule.FOR_ABILITIES)
        ],
        "[to] activate (an equip ability | equip abilities)": [
            (that(all_traits=Trait.EQUIPMENT), Rule.FOR_ABILITIES)
        ],
    },
)
rules(
    "activation_limit",
    {
        "activate [this ability] <only:and>": lambda context, limits: sum(limits, Limit()),
        "activate each <any_word> ability <only:and>": lambda context, name, limits: sum(
            limits, Limit()
        ),
        "!activate|spend <any_word> <only:and>": lambda context, name, limits: sum(limits, Limit()),
        "reduce the cost by its|his|her|their mana cost if it|he|she|they entered this turn": Limit(),
        "x can't be 0": Limit(condition=terms.X),
        "this ability costs <reduction>": lambda context, amount: Limit(discount=amount),
        "spend this mana only <mana_use:list>": lambda context, uses: [
            use for some in uses for use in some
        ],
        "this mana can't be spent to cast (a nonartifact spell | nonartifact spells)": [
            (that(all_traits=Trait.ARTIFACT), 0),
            ((), Rule.FOR_ABILITIES),
        ],
    },
)
rules(
    "label_gate",
    {
        "[this ability (works | applies | is active)] [only] (as long as | while | if) <condition>": lambda context, holds: (
            holds
        ),
    },
)
rules(
    "trigger_frequency",
    {
        "(this ability triggers | do this) only once each turn": Rule.ONCE_A_TURN,
        "this ability triggers only once": Rule.ONCE,
    },
)


@dataclass(frozen=True)
class Modes:
    fewest: int
    most: int
    repeats: bool = False
    rules: int = 0
    usual_most: int = _ANY_NUMBER
    more_if: Amount = ONE
    """What must hold to choose more than `usual_most`."""
    limit: Amount | None = None
    """The most that may be chosen, where that takes counting."""


rules(
    "mode_count",
    {
        "<digits>": lambda context, count: Modes(count, count),
        "up to <digits>": lambda context, count: Modes(0, count),
        "(one or both | both)": Modes(1, 2),
        "(one or more | any number)": Modes(1, _ANY_NUMBER),
        "up to <digits> {p} worth of modes": lambda context, count: Modes(0, count),
        "one that hasn't been chosen": Modes(1, 1, rules=Rule.EACH_MODE_ONCE),
        "one that hasn't been chosen this turn": Modes(1, 1, rules=Rule.EACH_MODE_ONCE_A_TURN),
    },
)
rules(
    "modes",
    {
        "[then] [you may] choose <mode_count> [additional cost(s)] [—]": lambda context, modes: (
            lambda before: modes
        ),
        "spree": lambda context: lambda before: Modes(1, _ANY_NUMBER),
        "tiered": lambda context: lambda before: Modes(1, 1),
        "you may choose the same mode more than once": lambda context: (
            lambda before: replace(before, repeats=True)
        ),
    },
)


@rule("modes", "if <condition> [as you cast this spell] , [you may] choose <mode_count> instead")
def more_modes(context: Context, holds: Amount, modes: Modes) -> Callable[[Modes], Modes]:
    if holds in (ZERO, ONE):
        return lambda before: before if holds == ZERO else modes
    return lambda before: replace(modes, usual_most=before.most, more_if=holds)


@rule("modes", "choose up to <x> [, where x is <quantity>] [—]")
def counted_modes(context: Context, count: Phrase, x: Phrase | None) -> Callable[[Modes], Modes]:
    with context.using(x=x):
        limit = count(context)
    return lambda before: Modes(0, _ANY_NUMBER, limit=limit)
