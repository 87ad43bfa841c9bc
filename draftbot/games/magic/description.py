"""What a card does, as plain values. The parser makes these, and the linker lays them out."""

from dataclasses import dataclass, field
from enum import StrEnum

from draftbot.games.magic.vocabulary import IN_PLAY, Duration, Measure, Subject, Zone

LOWEST, HIGHEST = -999, 999


@dataclass(frozen=True)
class Filter:
    zones: int = IN_PLAY
    side: int = 0
    relation: int = 0
    all_traits: int = 0
    any_traits: int = 0
    no_traits: int = 0
    any_subtypes: tuple[str, ...] = ()
    no_subtypes: tuple[str, ...] = ()
    all_status: int = 0
    no_status: int = 0
    stat: int = Measure.END
    low: int = LOWEST
    high: int = HIGHEST
    low_plus: "Term | None" = None
    high_plus: "Term | None" = None
    any_tags: tuple[str, ...] = ()
    no_tags: tuple[str, ...] = ()


Filters = tuple[Filter, ...]
"""Alternatives. None at all lets anything through."""


@dataclass(frozen=True)
class Term:
    measure: int
    value: int = 0
    subject: int = Subject.SELF
    filters: Filters = ()


Amount = tuple[Term, ...]
ZERO: Amount = (Term(Measure.CONSTANT, 0),)
ONE: Amount = (Term(Measure.CONSTANT, 1),)


@dataclass(frozen=True)
class Effect:
    op: int
    subject: int = Subject.SELF
    amount: Amount = ONE
    value: int = 0
    """A zone, counter, event, status, price or mana colours; for a branch, how many to skip."""
    filters: Filters = ()
    how: int = 0
    toughness: Amount = ZERO
    duration: int = Duration.FOREVER
    agent: int = Subject.SELF
    """What deals the damage, or is attached."""
    traits: int = 0
    lost_traits: int = 0
    subtypes: tuple[str, ...] = ()
    ability: "Ability | None" = None
    token: "Definition | None" = None


@dataclass(frozen=True)
class Target:
    filters: Filters
    optional: bool = False


@dataclass(frozen=True)
class Ability:
    kind: int
    effects: tuple[Effect, ...] = ()
    targets: tuple[Target, ...] = ()
    mana: str = ""
    zone: int = Zone.BATTLEFIELD
    rules: int = 0
    condition: Amount = ONE
    discount: Amount = ZERO
    event: int = 0
    filters: Filters = ()
    status: int = 0
    """What casting it this way marks the card with."""
    face: "Definition | None" = None
    """What it is on the stack and the battlefield, if not the card's front."""
    modes: tuple["Ability", ...] = ()
    proviso: Amount = ONE
    """A trigger's "if", which must hold as it goes on the stack and as it resolves (CR 603.4)."""


@dataclass(frozen=True)
class Definition:
    label: str
    """For transcripts only; it is not passed to the engine."""
    traits: int = 0
    subtypes: tuple[str, ...] = ()
    """`*` stands for every creature type."""
    mana_value: int = 0
    power: int = 0
    toughness: int = 0
    mana_amount: int = 1
    abilities: tuple[Ability, ...] = ()
    back: "Definition | None" = None
    tags: tuple[str, ...] = field(default=(), compare=False)
    """What filters may ask of its print, such as `with flashback`."""

    @property
    def all_tags(self) -> tuple[str, ...]:
        return (*self.tags, named(self.label), *([DOUBLE_FACED] if self.back else []))


DOUBLE_FACED, NO_ABILITIES = "double-faced", "no abilities"


def with_keyword(name: str) -> str:
    return f"with {name}"


def named(name: str) -> str:
    """The tag of what has this name."""
    return f"named {name.lower()}"


class Support(StrEnum):
    EXACT = "exact"
    APPROXIMATE = "approximate"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True)
class CompiledCard:
    definition: Definition
    support: str
    ignored: tuple[str, ...] = ()
    """The words that were left out, quoted from its text. Bundled tables hold only excerpts."""
    stand_in: Definition | None = None
    """The card with something of the usual worth in place of what was left out."""
    stands_in: tuple[str, ...] = ()
    """What those additions are, in our own words."""
    unread: float = 0.0
    """The share of its rules text that was left out, with keywords spelled out."""
    mechanics: tuple[str, ...] = field(default=(), compare=False)
    """The keywords that it has or refers to, but for those of every set."""
    unread_mechanics: tuple[tuple[str, str], ...] = ()
    """Those that it has or relies on and that do not compile, each with the words that failed."""

    @property
    def played(self) -> Definition:
        return self.stand_in or self.definition
