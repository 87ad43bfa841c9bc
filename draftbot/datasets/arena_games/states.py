"""A game's state as Arena shows it to one player.

Cards and abilities are Arena's ids. Words are Arena's own, without their prefix: `Main1`, `Creature`.
A number that Arena leaves out is 0, and that is never an object's id or a seat.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

FACE_DOWN = 3
"""Arena's id for the back of a card."""
PLUS_ONE, MINUS_ONE, LOYALTY = 1, 2, 7
"""Kinds of counter."""


class Zone(StrEnum):
    """The usual ones. A zone is a plain string, since Arena may add more."""

    HAND = "Hand"
    LIBRARY = "Library"
    GRAVEYARD = "Graveyard"
    SIDEBOARD = "Sideboard"
    REVEALED = "Revealed"
    BATTLEFIELD = "Battlefield"
    STACK = "Stack"
    EXILE = "Exile"
    PENDING = "Pending"
    COMMAND = "Command"
    LIMBO = "Limbo"


Place = tuple[str, int]
"""A zone and its owner's seat, which is 0 for a shared zone."""


class GameObject(NamedTuple):
    """A card, token or ability that the player can see, with its present characteristics."""

    id: int
    """Most moves between zones give a card a new one."""
    first_id: int = 0
    """The same for one physical card, until it is shuffled away."""
    kind: str = "Card"
    """Or `Token`, `Ability`, `RevealedCard`, `Adventure`, `RoomLeft`, `Emblem` and more."""
    card: int = 0
    """Of the face that is up, or of the ability."""
    printed: int = 0
    """Of the physical card as a deck lists it, as far as that is known."""
    shown_as: int = 0
    """If it looks like another card: the one that it copies, or `FACE_DOWN`."""
    zone: str = ""
    owner: int = 0
    controller: int = 0
    types: tuple[str, ...] = ()
    subtypes: tuple[str, ...] = ()
    supertypes: tuple[str, ...] = ()
    colors: str = ""
    """Letters of `WUBRG`."""
    abilities: tuple[int, ...] = ()
    """With those granted to it."""
    power: int | None = None
    toughness: int | None = None
    loyalty: int | None = None
    damage: int = 0
    is_tapped: bool = False
    is_sick: bool = False
    attack_state: str = ""
    """`Declared` while the player may still change it, then `Attacking`."""
    attack_target: int = 0
    """A seat or an object."""
    block_state: str = ""
    """Of a blocker, `Declared` and then `Blocking`. Of an attacker, `Blocked` or `Unblocked`."""
    blocking: tuple[int, ...] = ()
    parent: int = 0
    """The object that an ability or token came from, or that this is a face of."""
    source_card: int = 0
    other_face: int = 0
    is_copy: bool = False
    is_face_down: bool = False
    is_extra: bool = False
    """It was conjured or came from outside the game, so it is no card of the deck."""

    @property
    def is_of_deck(self) -> bool:
        return self.kind == "Card" and not (self.is_copy or self.is_extra)

    @property
    def is_land(self) -> bool:
        return "Land" in self.types

    @property
    def is_creature(self) -> bool:
        return "Creature" in self.types


class Mana(NamedTuple):
    color: str
    """A letter of `WUBRGC`."""
    source: int = 0


class Player(NamedTuple):
    seat: int
    team: int = 0
    life: int = 0
    mulligans: int = 0
    mana: tuple[Mana, ...] = ()
    """In the pool."""


class TurnInfo(NamedTuple):
    number: int = 0
    """Counts both players' turns. It is 0 during mulligans."""
    active: int = 0
    phase: str = ""
    """`Beginning`, `Main1`, `Combat`, `Main2` or `Ending`."""
    step: str = ""
    """Such as `Upkeep`, `DeclareAttack`, `DeclareBlock`, `CombatDamage` or `End`."""
    priority: int = 0
    deciding: int = 0


class Annotation(NamedTuple):
    """Arena's note of what happened or still holds, such as a counter or a continuous effect."""

    kinds: tuple[str, ...]
    source: int = 0
    affected: tuple[int, ...] = ()
    numbers: Mapping[str, tuple[int, ...]] = {}
    words: Mapping[str, str] = {}

    def number(self, key: str) -> int:
        return next(iter(self.numbers.get(key, ())), 0)


class Known(NamedTuple):
    """Cards at known places in the player's library. Several are in no known order."""

    ids: tuple[int, ...]
    cards: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class GameState:
    """Never changed once made. Successive states share the parts that are the same."""

    id: int = 0
    turn: TurnInfo = field(default_factory=TurnInfo)
    players: Mapping[int, Player] = field(default_factory=dict)
    """By seat."""
    zones: Mapping[Place, tuple[int, ...]] = field(default_factory=dict)
    """Hidden cards are here too. A library and the stack are listed from the top."""
    objects: Mapping[int, GameObject] = field(default_factory=dict)
    """One that has just left its zone may linger here, so go by `zones`."""
    lasting: Mapping[int, Annotation] = field(default_factory=dict)
    """Counters, attachments, targets, continuous effects and the like."""
    known: tuple[Known, ...] = ()
    is_reliable: bool = True
    """False from a lost message until Arena next sends the whole state."""
    stale: frozenset[Place] = frozenset()
    """The zones that Arena has not listed since that loss."""

    def looks_like(self, other: "GameState") -> bool:
        """Whatever their ids."""
        return _contents(self) == _contents(other)

    def ids_in(self, zone: str, seat: int = 0) -> tuple[int, ...]:
        return self.zones.get((zone, seat), ())

    def objects_in(self, zone: str, seat: int = 0) -> list[GameObject]:
        """Those that can be seen. In a shared zone, `seat` keeps the ones that it controls."""
        ids = self.zones.get((zone, seat))
        is_shared = ids is None
        found = (self.objects.get(id) for id in (self.ids_in(zone) if ids is None else ids))
        return [it for it in found if it and not (is_shared and it.controller != seat)]

    def annotations(self, kind: str) -> Iterator[Annotation]:
        return (note for note in self.lasting.values() if kind in note.kinds)

    def counters(self, id: int) -> dict[int, int]:
        """How many of each kind are on an object or a seat."""
        counts: Counter[int] = Counter()
        for note in self.annotations("Counter"):
            if id in note.affected:
                counts[note.number("counter_type")] += note.number("count")
        return dict(+counts)

    def attached_to(self, id: int) -> int:
        hosts = (note.affected for note in self.annotations("Attachment") if note.source == id)
        return next((host for found in hosts for host in found), 0)

    def targets(self, id: int) -> tuple[int, ...]:
        """Of a spell or ability on the stack, in order: objects and seats."""
        notes = [note for note in self.annotations("TargetSpec") if note.source == id]
        notes.sort(key=lambda note: note.number("index"))
        return tuple(target for note in notes for target in note.affected)


_contents = attrgetter(*(part.name for part in fields(GameState) if part.name != "id"))


class Action(NamedTuple):
    kind: str
    """Such as `Play`, `Cast`, `CastAdventure`, `Activate` or `Activate_Mana`."""
    id: int = 0
    card: int = 0
    ability: int = 0
    cost: str = ""
    """As it is now, such as `{1}{W/U}`."""
    can_pay: bool = False
    """Arena found the mana. It also offers spells that cannot be paid for."""


class Blocker(NamedTuple):
    id: int
    attackers: tuple[int, ...] = ()
    """Those that it may block."""


class Offer(NamedTuple):
    """What Arena let the player do in a state. It is silent where it passes priority for them."""

    actions: tuple[Action, ...] = ()
    attackers: tuple[int, ...] = ()
    blockers: tuple[Blocker, ...] = ()
