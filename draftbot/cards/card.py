"""The facts of one card."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from draftbot.cards.mana import BASIC_LANDS, ManaCost, in_color_order, parse_cost
from draftbot.core.errors import FormatError

_LONGEST_TEXT, _LONGEST_WORD, _LONGEST_LINE = 5000, 200, 500
_NAMED_BY_BOTH_HALVES = frozenset({"split", "aftermath"})
_EITHER_FACE_CASTABLE = frozenset({"split", "modal_dfc"})


@dataclass(frozen=True)
class Face:
    name: str
    mana_cost: str = ""
    type_line: str = ""
    power: str = ""
    toughness: str = ""
    loyalty: str = ""
    """Or a battle's defense."""
    text: str = ""
    """Rules text. Empty in the bundled tables, which hold only what was computed from it."""

    @property
    def cost(self) -> ManaCost:
        return parse_cost(self.mana_cost)

    @property
    def types(self) -> list[str]:
        """Supertypes and card types: the words before the dash."""
        return re.split(" [—-] ", self.type_line)[0].split()

    @property
    def subtypes(self) -> list[str]:
        return " ".join(re.split(" [—-] ", self.type_line)[1:]).split()


@dataclass(frozen=True)
class Card:
    name: str
    """As in 17Lands' files: `A // B` for split cards and rooms, else the front face's name."""
    faces: tuple[Face, ...]
    rarity: str = ""
    layout: str = "normal"
    color_identity: str = ""
    keywords: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    arena_ids: tuple[int, ...] = ()
    oracle_id: str = ""
    in_boosters: bool = True
    printings: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Set codes with collector numbers, such as `SOS 72`."""
    features: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    """Empty when nothing but the name is known."""
    picture: str = field(default="", repr=False)
    """The address of its front at Scryfall, if its source gave one."""
    arena_name: str = field(default="", repr=False)
    """Where Arena shows another name."""

    @property
    def text(self) -> str:
        return "\n".join(face.text for face in self.faces if face.text)

    def __hash__(self) -> int:
        """Hashing every field would take 5% of the time that the server needs for a pick."""
        return hash(self.name)

    @classmethod
    def named(cls, name: str) -> "Card":
        """A card of which only the name is known."""
        return cls(name, (Face(name),))

    @classmethod
    def basic_land(cls, color: str) -> "Card":
        name = BASIC_LANDS[color]
        face = Face(name, type_line=f"Basic Land — {name}")
        features = {"known": 1.0, "rarity_common": 1.0, "type_land": 1.0, "type_basic": 1.0}
        return cls(
            name, (face,), "common", color_identity=color, in_boosters=False, features=features
        )

    @property
    def front(self) -> Face:
        return self.faces[0]

    @cached_property
    def castable_faces(self) -> tuple[Face, ...]:
        """The faces that can each be the reason to play this card."""
        faces = self.faces if self.layout in _EITHER_FACE_CASTABLE else self.faces[:1]
        return tuple(face for face in faces if face.mana_cost) or self.faces[:1]

    @cached_property
    def mana_cost(self) -> str:
        return " // ".join(face.mana_cost for face in self.castable_faces)

    @cached_property
    def mana_value(self) -> int:
        """Where the card sits on a curve: the cost of its cheapest castable face."""
        return min(face.cost.value for face in self.castable_faces)

    @cached_property
    def colors(self) -> str:
        return in_color_order("".join(face.cost.colors for face in self.castable_faces))

    @cached_property
    def is_land(self) -> bool:
        return "Land" in self.front.types

    @cached_property
    def is_basic_land(self) -> bool:
        return self.name in BASIC_LANDS.values()

    @cached_property
    def is_creature(self) -> bool:
        return "Creature" in self.front.types

    def playable_in(self, colors: str) -> bool:
        """Whether a deck of these colours can cast the card, or fully use it if it is a land."""
        if self.is_land:
            return len(self.color_identity) > 3 or (
                sum(color in colors for color in self.color_identity)
                >= min(len(self.color_identity), 2)
            )
        return any(face.cost.payable_with(colors) for face in self.castable_faces)


def checked_card(card: Card, source: object) -> Card:
    """Reading a text takes time by the square of its length. Raises FormatError."""
    for face in card.faces:
        lines = (card.name, face.name, face.mana_cost, face.type_line, *card.keywords)
        for what, length, limit in (
            ("rules text", len(face.text), _LONGEST_TEXT),
            ("a word", max(map(len, face.text.split()), default=0), _LONGEST_WORD),
            ("a name, cost, type line or keyword", max(map(len, lines)), _LONGEST_LINE),
        ):
            if length > limit:
                raise FormatError(
                    f'{source}: "{card.name[:40]}" has {what} of {length:,} characters, where the '
                    f"limit is {limit:,}."
                )
    return card


def display_name(full_name: str, layout: str) -> str:
    return full_name if layout in _NAMED_BY_BOTH_HALVES else full_name.split(" // ")[0]


def printing_of(code: str | None, number: object) -> str:
    """Empty unless both are given."""
    return f"{code.upper()} {str(number).lstrip('0')}" if code and number else ""


def usual_rarity(text: str) -> str:
    return {"basic": "common", "bonus": "special"}.get(text.lower(), text.lower())
