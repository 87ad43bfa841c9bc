"""What a card rewards and what it supplies, read from its text.

`wants:X` pairs with `gives:X` on another card, whatever X is, so a new creature type or keyword
needs no training. Cards with the same `mechanic:X` belong to one theme of their set.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS
from draftbot.cards.text_patterns import GIVES, KEYWORDS, WANTS

COMMON_MECHANICS = {*KEYWORDS, "equip", "enchant", "scry", "mill", "surveil", "transform"}
_TOKEN_TYPES = {"food", "clue", "treasure", "blood", "map", "role", "lander"}
_GROUPS = {
    "outlaw": {"assassin", "mercenary", "pirate", "rogue", "warlock"},
    "party": {"cleric", "rogue", "warrior", "wizard"},
}
_MAKING = r"creates? [^.]*tokens?|becomes? an? [^.]*|amass \w+"
_CONDITION = r"\b(?:whenever|if you|you control with|spells? with|cards? with) [^,.]*"


@dataclass(frozen=True)
class SetWords:
    """The subtypes and keywords of a set, in lower case."""

    subtypes: tuple[str, ...] = ()
    creature_types: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()

    @classmethod
    def of(cls, cards: Sequence[Card]) -> "SetWords":
        subtypes = {name for card in cards for name in _subtypes(card)}
        creature_types = {name for card in cards if card.is_creature for name in _subtypes(card)}
        keywords = {keyword.lower() for card in cards for keyword in card.keywords}
        return cls(
            tuple(sorted(subtypes | _TOKEN_TYPES | set(_GROUPS))),
            tuple(sorted(creature_types)),
            tuple(sorted(keywords - set(KEYWORDS) - set(WANTS))),
        )


def themes_of(
    card: Card, text: str, features: Mapping[str, float], words: SetWords
) -> Iterator[str]:
    """`text` is lower-cased, with the card's own name written `~`."""
    keywords = {keyword.lower() for keyword in card.keywords}
    for theme in sorted(_wanted(text, words)):
        yield f"wants:{theme}"
    for theme in sorted(_supplied(card, text, features, words) | (keywords - set(KEYWORDS))):
        yield f"gives:{theme}"
    for mechanic in sorted(keywords - COMMON_MECHANICS):
        yield f"mechanic:{mechanic}"


def _subtypes(card: Card) -> set[str]:
    return {name.lower() for name in card.front.subtypes if name not in BASIC_LANDS.values()}


def _mentioned(words: Sequence[str], text: str) -> set[str]:
    def forms(word: str) -> str:
        return rf"(?<!non-)\b(?:{re.escape(word)}(?:s|es|e?d)?|{re.escape(word[:-1])}[vi]es)\b"

    text = text.replace("mice", "mouse")
    return {word for word in words if word[:-1] in text and re.search(forms(word), text)}


def _wanted(text: str, words: SetWords) -> set[str]:
    return (
        {theme for theme, pattern in WANTS.items() if re.search(pattern, text)}
        | _mentioned(words.subtypes, re.sub(_MAKING, "", text))
        | _mentioned(words.keywords, " ".join(re.findall(_CONDITION, text)))
    )


def _supplied(card: Card, text: str, features: Mapping[str, float], words: SetWords) -> set[str]:
    supplied = {theme for theme, pattern in GIVES.items() if re.search(pattern, text)}
    types = {name.lower() for face in card.faces for name in face.types}
    supplied |= types & {"artifact", "enchantment", "legendary"}
    supplied |= _subtypes(card) | _mentioned(words.subtypes, " ".join(re.findall(_MAKING, text)))
    if re.search(r"(?m)^changeling", text):
        supplied |= set(words.creature_types)
    supplied |= {group for group, members in _GROUPS.items() if members & supplied}
    power, toughness = (4 * features.get(name, 0) for name in ("power", "toughness"))
    by_frame = {
        "spell": bool(types & {"instant", "sorcery"}),
        "flying": bool(features.get("flying")),
        "big": power >= 4,
        "small": card.is_creature and power <= 2,
        "toughness": toughness >= 4,
        "cheap_spells": not card.is_land and card.mana_value <= 1,
        "clue": "investigate" in text,
    }
    return supplied | {theme for theme, holds in by_frame.items() if holds}
