"""A card's printed text and frame, as numbers and as terms."""

import math
import re
from collections.abc import Iterator

from draftbot.cards.card import Card, Face
from draftbot.cards.mana import COLORS

_SELF = (
    r"\bthis (?:creature|spell|card|artifact|enchantment|land|aura|equipment|vehicle|permanent|saga"
    r"|class|room|case|siege|spacecraft|token)\b"
)
_SYNONYMS = (
    (r"enters? the battlefield", "enters"),
    (r"converted mana cost", "mana value"),
    (r" under your control", " you control"),
    (r"(?:you don't control|an opponent controls|your opponents control)", "theirs"),
    (r"you control", "yours"),
    (r"until end of turn", "briefly"),
    (r"\b(?:an?|the|then|that|of|s)\b ?", ""),
)
_LINE_KINDS = {
    "enters": r"when(?:ever)? ~ (?:or another [^,]*)?enters|when you cast ~|as ~ enters|~ enters",
    "dies": r"when(?:ever)? ~ [^,]*(?:dies|leaves|is put into)",
    "attacks": r"whenever (?:~|you|equipped creature) [^,]*(?:attacks?|deals combat damage)",
    "each turn": r"at the beginning",
    "trigger": r"when",
    "loyalty": r"\[?[+−-]?[\dx]+\]?:",
    "chapter": r"[iv, ]+ —",
    "activated": r"[^:.\"]*:",
}
_ABILITY_WORD = r"(?m)^(?![iv, ]+ —)[a-z' !-]+ — (?=\w)"
_LONGEST_TERM = 3


def _plain(face: Face) -> str:
    text = face.text
    for name in filter(None, (face.name, face.name.split(",")[0], face.name.split(" the ")[0])):
        text = re.sub(rf"\b{re.escape(name)}(?!\w)", "~", text)
    return re.sub(_SELF, "~", text.lower())


def _lines(card: Card) -> Iterator[tuple[str, str]]:
    """Each ability's kind and text. Reminder text stays, since it is all that explains a new keyword."""
    for face in card.faces:
        kind = "static"
        for line in re.sub(_ABILITY_WORD, "", _plain(face)).splitlines():
            if not line.startswith("•"):
                kinds = (kind for kind, start in _LINE_KINDS.items() if re.match(start, line))
                is_spell = {"Instant", "Sorcery"}.intersection(face.types)
                kind = "spell" if is_spell else next(kinds, "static")
            yield kind, line


def _words(line: str, subtypes: frozenset[str]) -> list[str]:
    line = re.sub(r"(?:\{[\dwubrgcx/p]+\})+", " mana ", line)
    for pattern, replacement in _SYNONYMS:
        line = re.sub(pattern, replacement, line)
    words = re.findall(r"[+-]?[\dx]+/[+-]?[\dx]+|\{\w\}|[a-z~']+|\d+|[.:]", line)
    return [
        "color" if word in ("white", "blue", "black", "red", "green")
        else "tribe" if word in subtypes or word[:-1] in subtypes
        else word.removesuffix("s")
        for word in words
    ]  # fmt: skip


def text_terms(card: Card, subtypes: frozenset[str]) -> set[str]:
    """Runs of words, alone and with the kind of ability. `subtypes` are the set's creature types."""
    terms = set()
    for kind, line in _lines(card):
        words = _words(line, subtypes)
        for length in range(1, _LONGEST_TERM + 1):
            runs = {" ".join(words[at : at + length]) for at in range(len(words) - length + 1)}
            terms |= runs | {f"{kind}: {run}" for run in runs if length < _LONGEST_TERM}
    frame = " ".join(kind for kind in card.front.types if kind != "Legendary")
    terms |= {f"{frame} for {card.mana_value}", *(f"is {kind}" for kind in card.front.subtypes)}
    if card.is_creature:
        terms.add(f"{card.front.power}/{card.front.toughness} for {card.mana_value}")
    return {f"text: {term}" for term in terms}


def printed_features(card: Card) -> dict[str, float]:
    found = {name: value for name, value in card.features.items() if ":" not in name}
    found |= {
        f"color {color}": (color in card.colors) / len(card.colors or "C") for color in COLORS
    }
    lines = [(kind, re.sub(r" ?\([^)]*\)", "", line)) for kind, line in _lines(card)]
    text = " ".join(line for _, line in lines)
    for kind in {kind for kind, _ in lines}:
        words = sum(len(line.split()) for other, line in lines if other == kind)
        found[f"words {kind}"] = math.log1p(words / 6) / 1.5
    for name, pattern in (
        ("conditions", r"\bif (?!you do)|as long as|unless|only if"),
        ("choices", r"you may|up to|•| or "),
        ("additions", r"\band\b|\bthen\b"),
        ("targets", r"\btarget\b"),
        ("sentences", r"\."),
        ("theirs", r"opponent|you don't control"),
        ("yours", r"you control"),
    ):
        found[name] = math.log1p(len(re.findall(pattern, text))) / 1.5
    found["themes wanted"] = math.log1p(sum(name.startswith("wants:") for name in card.features))
    found["themes given"] = math.log1p(sum(name.startswith("gives:") for name in card.features)) / 2
    return {name: value for name, value in found.items() if value}
