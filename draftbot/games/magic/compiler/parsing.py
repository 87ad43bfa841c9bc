"""Calling phase-python, and checking its tree against the text for clauses that it lost."""

import json
import re
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from draftbot.cards.card import Card, Face
from draftbot.cards.text_patterns import KEYWORDS

_SUPERTYPES = ("Legendary", "Basic", "Snow")
_PRINTED = ("name", "mana_cost", "card_type", "power", "toughness", "loyalty", "defense",
            "oracle_text", "color_identity", "color_override", "brawl_commander", "is_commander",
            "is_oathbreaker", "deck_copy_limit", "flavor_name", "rarities", "metadata")  # fmt: skip
_PROSE = ("description", "mode_descriptions", "text")
# If the text has the first, a faithful tree has the second.
_TRACES = {
    r"\bunless\b": "(?i)unless|Not|Ward",
    r"\bif (?!able|it's attacking|that spell would)": "(?i)condition|replacement|unless|constraint|spell_filter|Reveal|Dig|enter_with|Choose|else",
    r"\bas long as\b": "(?i)condition|AsLongAs|Permission",
    r"\bfor each\b": "Ref|dynamic|Dynamic|repeat_for|ForEach|Affinity",
    r"\battacking\b(?!, blocking)": "(?i)attack",
    r"\bblocking\b(?!, or tapped)": "(?i)block",
    r"(?<!blocking, or )\btapped\b": "(?i)tap",
    r"\bblocking (?:it|this|~)|\bor blocked by\b": "CombatRelation|BlockingSource",
    r"\bring-bearer\b": "RingBearer",
    r"\bnontoken\b": "NonToken",
    r"\b(?:an)?other (?!into|player|on\b|types|colors|card types|than|creature types)": "Another|OtherThan|Other|Not|Distinct|Dig|Manifest|Crew|Saddle|MinCoAttackers|SpellsCastThisTurn",
    r"\bwith (?:power|toughness)\b": "PtComparison|Power|Toughness",
    r"\bmana value\b": "Cmc|ManaValue|mana_value",
    r"\bat random\b": "(?i)random",
    r"\bonly once\b|\bfirst time\b(?! during each of your)": "Once|Nth|First",
    r"\bcan't\b": "(?i)cant|Restriction|Prohibit|Prevent|restrictions",
    r"\binstead\b": "Instead|replacement|Replacement|else_ability|conditional|Cost",
    r"\bend step\b": '"End"',
    r"\bdraws?\b": "Draw|Gift|Cycling|Connive",
    r"\bdiscards?\b": "Discard|Connive",
    r"\bsacrifices?\b": "Sacrific",
    r"\bexiles?\b": "Exile",
    r"\bgains? \w+ life\b": "GainLife|LifeGain|Life",
    r"\bloses? \w+ life\b": "Life",
    r"\bdestroy\b": "Destroy",
    r"\bcreates?\b": "Token",
    r"\buntap\b": "Untap",
}  # fmt: skip


def parser_is_installed() -> bool:
    return find_spec("phase") is not None


def without_reminders(text: str) -> str:
    return re.sub(r" ?\([^)]*\)", "", text).strip()


def parse_face(card: Card, face: Face) -> dict[str, Any]:
    """The face's abilities. What is printed on it is read from our own facts instead."""
    import phase

    text = without_reminders(face.text).lower()
    lists = (line for line in text.splitlines() if "." not in line)
    listed = {item.strip() for line in lists for item in line.split(",")}
    keywords = {word for word in card.keywords if word.lower() in text}
    keywords |= {word.capitalize() for word in KEYWORDS if word in listed}
    atomic: dict[str, Any] = {
        "name": face.name,
        "manaCost": face.mana_cost or None,
        "manaValue": face.cost.value,
        "colors": list(face.cost.colors),
        "colorIdentity": list(card.color_identity),
        "type": face.type_line,
        "types": [name for name in face.types if name not in _SUPERTYPES],
        "supertypes": [name for name in face.types if name in _SUPERTYPES],
        "subtypes": face.subtypes,
        # The parser would have a Case solved from the start.
        "text": re.sub(r"\nSolved —.*", "", face.text),
        "layout": "normal",
        "power": face.power or None,
        "toughness": face.toughness or None,
        "loyalty": face.loyalty or None,
        "keywords": sorted(keywords),
        "identifiers": {},
        "legalities": {},
    }
    tree = phase.build_oracle_face(atomic, None)
    return {key: _without_prose(value) for key, value in tree.items() if key not in _PRINTED}


def _without_prose(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_prose(item) for key, item in value.items() if key not in _PROSE}
    return list(map(_without_prose, value)) if isinstance(value, list) else value


def _present(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _present(v) for k, v in value.items() if v is not False and v not in (None, [])}
    return list(map(_present, value)) if isinstance(value, list) else value


def lost_in_parsing(face: Face, tree: dict[str, Any]) -> Iterator[str]:
    text = without_reminders(face.text).replace(face.name, "~").lower()
    dumped = json.dumps(_present(tree))
    if "Unimplemented" in dumped:
        return
    for wording, trace in _TRACES.items():
        if (found := re.search(wording, text)) and not re.search(trace, dumped):
            yield f'a clause with "{found[0].strip()}" that the parser left out'
    for line in text.splitlines():
        # A line of keywords has no full stop. The parser passes over any that it was not told of.
        for item in (
            line.split(", ") if re.fullmatch(r"[a-z][-a-z ,]*(?: ?[\d{].*[\d}])?", line) else ()
        ):
            word = re.match(r"[a-z]*", item.replace("-", ""))
            stem = re.sub(r".*(cycling|walk)$", r"\1", word[0] if word else "")
            if stem not in dumped.lower() and stem not in ("and", "basic"):
                yield "a keyword that the parser left out"
    numbers = {int(number) for number in re.findall(r"\d+", dumped)}
    for number in sorted({int(number) for number in re.findall(r"\d+", text)} - {0, 1}):
        if numbers.isdisjoint({number - 1, number, number + 1}):
            yield f"a clause with the number {number} that the parser left out"
