"""What happened between two states. A target is an object's id or a seat."""

from dataclasses import dataclass

from draftbot.datasets.arena_games.states import Annotation


@dataclass(frozen=True, slots=True)
class Moved:
    id: int
    """In its new zone."""
    old_id: int
    first_id: int
    from_zone: str
    to_zone: str
    why: str
    """Such as `Draw`, `PlayLand`, `CastSpell`, `Resolve`, `Destroy`, `Put` or `SBA_Damage`."""
    source: int = 0
    owner: int = 0
    card: int = 0
    """As printed; 0 if the player has not seen it."""


@dataclass(frozen=True, slots=True)
class Renumbered:
    old_id: int
    id: int


@dataclass(frozen=True, slots=True)
class TurnStarted:
    seat: int


@dataclass(frozen=True, slots=True)
class Damaged:
    source: int
    target: int
    amount: int
    is_combat: bool


@dataclass(frozen=True, slots=True)
class LifeChanged:
    source: int
    seat: int
    change: int


@dataclass(frozen=True, slots=True)
class ManaPaid:
    source: int
    spell: int
    color: str
    """A letter of `WUBRGC`."""


@dataclass(frozen=True, slots=True)
class Tapped:
    source: int
    id: int
    is_tapped: bool


@dataclass(frozen=True, slots=True)
class CountersChanged:
    source: int
    target: int
    kind: int
    change: int


@dataclass(frozen=True, slots=True)
class TokenCreated:
    source: int
    id: int


@dataclass(frozen=True, slots=True)
class Attached:
    id: int
    host: int


@dataclass(frozen=True, slots=True)
class AbilityCreated:
    """It was triggered or activated. A mana ability comes and goes within one step."""

    source: int
    id: int


@dataclass(frozen=True, slots=True)
class Resolving:
    """The events up to its `Resolved` are its work. A choice may put that in a later step."""

    id: int
    card: int
    """Or the ability."""


@dataclass(frozen=True, slots=True)
class Resolved:
    id: int
    card: int


@dataclass(frozen=True, slots=True)
class Shuffled:
    old_ids: tuple[int, ...]
    ids: tuple[int, ...]
    """In no order that matches the old ones."""


@dataclass(frozen=True, slots=True)
class Scried:
    source: int
    top: tuple[int, ...]
    bottom: tuple[int, ...]


Event = (
    Moved
    | Renumbered
    | TurnStarted
    | Damaged
    | LifeChanged
    | ManaPaid
    | Tapped
    | CountersChanged
    | TokenCreated
    | Attached
    | AbilityCreated
    | Resolving
    | Resolved
    | Shuffled
    | Scried
    | Annotation
)
"""Every other kind stays an `Annotation`."""
