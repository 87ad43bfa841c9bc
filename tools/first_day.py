"""Past sets as the parser would have met them on their first day, with no rule for their keywords.

Each keyword that a set brought is given a made-up name wherever its cards spell it. No rule of the
grammar then fits it, and only its reminder text can define it.
"""

import re
from dataclasses import replace

from draftbot.cards.card import Card, Face
from draftbot.cards.catalog import with_basic_lands
from draftbot.games.magic.effect_tables import EffectTable
from draftbot.games.magic.parser.cards import compile_cards
from tools.bundled_sets import catalog_with_text

PREFIX = "zo"
NEW_MECHANICS: dict[str, dict[str, str]] = {
    "HOB": {"recruit": "recruit", "storied": "storied|story", "hone": "hone"},
    "MSH": {"power-up": "power-up", "teamwork": "teamwork"},
    "SOS": {"increment": "increment", "paradigm": "paradigm", "prepare": "(?:un)?prepare[ds]?"},
    "TMT": {"sneak": "sneak", "Mutagen": "Mutagens?"},
    "ECL": {"blight": "blight(?:s|ed)?"},
    "TLA": {name: f"{name}(?:s|ing)?" for name in ("airbend", "earthbend", "firebend", "waterbend")},
    "EOE": {"warp": "warp(?:ed)?", "station": "stations?", "Lander": "Landers?"},
    "FIN": {"job select": "job(?= select)|(?<=job )select", "tiered": "tiered"},
    "TDM": {
        "behold": "behold|beheld", "endure": "endures?", "harmonize": "harmonize",
        "mobilize": "mobilize", "Omen": "Omens?",
    },
    "DFT": {"start your engines": "engines|speed", "exhaust": "exhaust"},
    "DSK": {"manifest dread": "dread", "impending": "impending", "Room": "Rooms?|doors?"},
    "BLB": {
        "offspring": "offspring", "forage": "forage", "expend": "expend", "gift": "gift",
    },
    "OTJ": {
        "plot": "plot(?:ted|ting)?", "saddle": "saddle[ds]?", "spree": "spree", "crime": "crime",
        "outlaw": "outlaws?",
    },
    "MKM": {
        "disguise": "disguise", "cloak": "cloaks?", "collect evidence": "collect(?:s|ed)?|evidence",
        "suspect": "suspect(?:ed)?", "Case": "solve[d]?|unsolved",
    },
    "KTK": {"outlast": "outlast", "prowess": "prowess"},
    "LCI": {"craft": "craft", "discover": "discover(?:s|ed)?", "descend": "descended", "Map": "Maps?"},
    "WOE": {"bargain": "bargain(?:ed)?", "Role": "Roles?"},
    "LTR": {"the Ring tempts you": "tempt(?:s|ed)?|Ring-bearer"},
    "MOM": {"backup": "backup", "incubate": "incubates?|Incubator", "Siege": "Siege"},
    "BRO": {"prototype": "prototype", "Powerstone": "Powerstones?"},
    "SNC": {"blitz": "blitz", "casualty": "casualty", "connive": "connives?", "shield": "shield"},
    "VOW": {"cleave": "cleave", "training": "training|trains", "Blood": "Blood"},
    "AFR": {"venture": "ventures?|dungeons?", "Class": "Class|Level"},
    "STX": {"learn": "learn"},
    "KHM": {"foretell": "foretell(?:ing)?|foretold", "boast": "boast"},
    "GRN": {"surveil": "surveil(?:s|ed)?", "jump-start": "jump-start", "mentor": "mentor"},
}  # fmt: skip
"""For each set, what it was the first to have, and the words that spell it. Ability words, which mean
nothing, are not listed. FDN and MH3 brought none."""


def spelling(code: str, *mechanics: str) -> re.Pattern[str]:
    known = NEW_MECHANICS.get(code, {})
    words = "|".join(known[name] for name in mechanics or known) or "(?!)"
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


def _renamed(found: re.Match[str]) -> str:
    word = re.sub(r"^(un)?", rf"\1{PREFIX}", found[0].lower())
    return word.capitalize() if found[0][0].isupper() else word


def with_keywords_hidden(card: Card, code: str) -> Card:
    words = spelling(code)

    def hidden(face: Face) -> Face:
        name, text, type_line = (
            words.sub(_renamed, part) for part in (face.name, face.text, face.type_line)
        )
        return replace(face, name=name, text=text, type_line=type_line)

    layout = words.sub(_renamed, card.layout)
    return replace(card, faces=tuple(map(hidden, card.faces)), layout=layout)


def first_day_effects(code: str) -> EffectTable:
    """In place of `effects_for(with_basic_lands(catalog))`."""
    cards = with_basic_lands(catalog_with_text(code))
    return compile_cards([with_keywords_hidden(card, code) for card in cards])
