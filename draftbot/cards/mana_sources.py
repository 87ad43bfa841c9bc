"""Which colours a card supplies: by making the mana, or by fetching a basic land."""

import re
from collections.abc import Iterator

from draftbot.cards.card import Card, Face
from draftbot.cards.mana import BASIC_LANDS, COLORS

_TYPES = {name.lower(): color for color, name in BASIC_LANDS.items()}
_TYPE = "|".join(_TYPES)
_SEARCH = rf"search your library for ([^.]*?)cards?\b|\b({_TYPE}|land)cycling"
_ANY_COLOR = r"mana of any|any combination of colors|of the chosen color|of that color"
# How much of a source an ability is, where it is not simply a tap.
_RESTRICTED, _AT_A_PRICE = 0.3, 0.6


def mana_features(card: Card) -> Iterator[tuple[str, float]]:
    """`makes_W` and the like are 1 for mana that comes free and pays for anything."""
    made: dict[str, float] = {}
    for face in card.faces if card.layout == "modal_dfc" else card.faces[:1]:
        for symbol, share in _mana_made(face):
            made[symbol] = max(made.get(symbol, 0), share)
    yield from ((f"makes_{symbol}", share) for symbol, share in made.items())
    for wanted in map("".join, re.findall(_SEARCH, card.front.text.lower())):
        named = [_TYPES[name] for name in re.findall(_TYPE, wanted)]
        for color in named or (COLORS if re.search(r"\bland\b", wanted) else ""):
            yield f"fetches_{color}", 1


def _mana_made(face: Face) -> Iterator[tuple[str, float]]:
    if "Land" in face.types:
        yield from ((_TYPES[name], 1) for name in map(str.lower, face.subtypes) if name in _TYPES)
    for line in re.sub(r"\([^)]*\)", "", face.text.lower()).splitlines():
        if not (found := re.search(r"([^\".]*): (?:[^.]*\. )?add ([^.]*)(.*)", line)):
            continue
        cost, mana, rest = found.groups()
        share = 1.0
        if re.search(r"spend this mana only (?!to cast (?:a )?creature spells?\.)", rest):
            share = _RESTRICTED
        elif "spend this" in rest or re.search(r"\{[^t]|sacrifice|tap an|remove|exile", cost):
            share = _AT_A_PRICE
        symbols = re.findall(r"\{([wubrgc])\}", mana)
        yield from ((symbol.upper(), share) for symbol in symbols)
        if re.search(_ANY_COLOR, mana):
            # A land that also names a colour has its other chosen once, for the whole game.
            yield from ((color, _AT_A_PRICE if symbols else share) for color in COLORS)


def supplied_colors(card: Card) -> tuple[list[float], list[float]]:
    """For each colour, how fully the card makes it, and whether it fetches that basic land."""
    features = card.features
    makes, fetches = (
        [features.get(f"{verb}_{color}", 0.0) for color in COLORS] for verb in ("makes", "fetches")
    )
    if any(makes) or any(fetches) or "makes_C" in features:
        return makes, fetches
    # Tables from the first release, and cards without rules text, lack those features.
    if features.get("land_search"):
        fetches = [1.0] * len(COLORS)
    if features.get("any_color") and features.get("mana"):
        makes = [_AT_A_PRICE] * len(COLORS)
    if card.is_land:
        makes = [
            max(made, color in card.color_identity)
            for color, made in zip(COLORS, makes, strict=True)
        ]
    return makes, fetches
