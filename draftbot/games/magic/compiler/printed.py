"""A face's printed facts, and the parser's names for traits, counters and mana."""

from draftbot.cards.card import Face
from draftbot.cards.mana import BASIC_LANDS, COLORS
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import Definition
from draftbot.games.magic.vocabulary import CARD_TYPES, Counter, Trait

COLOR_NAMES = dict(zip(("White", "Blue", "Black", "Red", "Green"), COLORS, strict=True))
COLOR_TRAIT = {name: Trait[name.upper()].value for name in COLOR_NAMES}
MANA_TRAIT = {name: Trait[f"MAKES_{name.upper()}"].value for name in (*COLOR_NAMES, "Colorless")}
TYPE_TRAITS = {
    trait.name.title(): trait.value
    for trait in Trait
    if trait & (CARD_TYPES | Trait.LEGENDARY | Trait.BASIC)
}
KEYWORD_TRAITS = {
    trait.name.title().replace("_", ""): trait.value
    for trait in Trait
    if Trait.FLYING <= trait <= Trait.INDESTRUCTIBLE or trait == Trait.WITHER
}
_COUNTERS = {
    "P1P1": Counter.PLUS,
    "M1M1": Counter.MINUS,
    "loyalty": Counter.LOYALTY,
    "stun": Counter.STUN,
    "lore": Counter.LEVEL,
}


def counter_kind(name: str) -> int:
    if name not in _COUNTERS and (name == "shield" or not name.isalpha()):
        raise Unsupported(f"{name} counters")
    return _COUNTERS.get(name, Counter.OTHER)


def type_traits(types: list[str], subtypes: list[str]) -> int:
    traits = sum(TYPE_TRAITS.get(name, 0) for name in set(types))
    traits |= Trait.AURA * ("Aura" in subtypes) | Trait.EQUIPMENT * ("Equipment" in subtypes)
    return traits | sum(1 << at for at, land in enumerate(BASIC_LANDS.values()) if land in subtypes)


def color_traits(colors: str) -> int:
    traits = sum(Trait.WHITE << COLORS.index(color) for color in colors)
    return traits | Trait.MULTICOLORED * (len(colors) > 1)


def printed_definition(face: Face, colors: str) -> Definition:
    def number(text: str) -> int:
        return max(-99, min(int(text), 999)) if text.removeprefix("-").isdecimal() else 0

    return Definition(
        label=face.name,
        traits=type_traits(face.types, face.subtypes)
        | color_traits(colors)
        | Trait.X_COST * bool(face.cost.x_count),
        subtypes=tuple(face.subtypes),
        mana_value=min(face.cost.value, 999),
        power=number(face.power),
        toughness=number(face.toughness),
    )


def mana_text(node: Node) -> str:
    """The parser's mana cost as `{2}{W/U}`."""
    if node.kind == "Mana":
        return mana_text(node["cost"] or node["data"])
    if node.kind != "Cost":
        raise unsupported("cost", node)
    symbols = [str(node["generic"].number)] * bool(node["generic"].number)
    for shard in node["shards"]:
        colors = [letter for name, letter in COLOR_NAMES.items() if name in shard.kind]
        is_free_of_color = shard.kind.startswith(("Two", "Phyrexian"))
        if is_free_of_color or not (colors or shard.kind == "X"):
            raise unsupported("mana symbol", shard)
        symbols.append("/".join(colors) or "X")
    return "".join(f"{{{symbol}}}" for symbol in symbols)
