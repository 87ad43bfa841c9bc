"""A face's printed facts, and the traits that words stand for."""

from collections.abc import Iterable

from draftbot.cards.card import Face
from draftbot.cards.mana import BASIC_LANDS, COLORS
from draftbot.games.magic.description import Definition
from draftbot.games.magic.vocabulary import CARD_TYPES, Trait

COLOR_WORDS = {
    "white": Trait.WHITE, "blue": Trait.BLUE, "black": Trait.BLACK, "red": Trait.RED,
    "green": Trait.GREEN,
}  # fmt: skip
MAKES = {
    "W": Trait.MAKES_WHITE, "U": Trait.MAKES_BLUE, "B": Trait.MAKES_BLACK, "R": Trait.MAKES_RED,
    "G": Trait.MAKES_GREEN, "C": Trait.MAKES_COLORLESS,
}  # fmt: skip
TYPE_WORDS = {trait.name.lower(): trait for trait in Trait if trait & CARD_TYPES}
SUPERTYPE_WORDS = {"legendary": Trait.LEGENDARY, "basic": Trait.BASIC}
KEYWORD_TRAITS = {
    "flying": Trait.FLYING,
    "reach": Trait.REACH,
    "first strike": Trait.FIRST_STRIKE,
    "double strike": Trait.DOUBLE_STRIKE,
    "deathtouch": Trait.DEATHTOUCH,
    "lifelink": Trait.LIFELINK,
    "vigilance": Trait.VIGILANCE,
    "trample": Trait.TRAMPLE,
    "haste": Trait.HASTE,
    "menace": Trait.MENACE,
    "flash": Trait.FLASH,
    "defender": Trait.DEFENDER,
    "hexproof": Trait.HEXPROOF,
    "indestructible": Trait.INDESTRUCTIBLE,
    "wither": Trait.WITHER,
    "skulk": Trait.EVADES_BIGGER,
}
_SUBTYPE_TRAITS = {"Aura": Trait.AURA, "Equipment": Trait.EQUIPMENT} | {
    land: MAKES[color] for color, land in BASIC_LANDS.items()
}


def subtype_traits(subtypes: Iterable[str]) -> int:
    return sum(_SUBTYPE_TRAITS.get(name, 0) for name in set(subtypes))


def color_traits(colors: str) -> int:
    traits = dict(zip(COLORS, COLOR_WORDS.values(), strict=True))
    return sum(traits[color] for color in colors) | (Trait.MULTICOLORED if len(colors) > 1 else 0)


def printed_number(text: str) -> int:
    is_number = text.removeprefix("-").isdecimal() and len(text) < 9
    return max(-99, min(int(text), 999)) if is_number else 0


def printed_definition(face: Face, colors: str) -> Definition:
    known = TYPE_WORDS | SUPERTYPE_WORDS
    types = sum(known.get(name.lower(), 0) for name in set(face.types))
    traits = types | subtype_traits(face.subtypes) | color_traits(colors)
    return Definition(
        label=face.name,
        traits=traits | (Trait.X_COST if face.cost.x_count else 0),
        # Snow is only ever asked about, as a subtype is.
        subtypes=(*face.subtypes, *({"Snow"} & {*face.types})),
        mana_value=min(face.cost.value, 999),
        power=printed_number(face.power),
        toughness=printed_number(face.toughness),
    )
