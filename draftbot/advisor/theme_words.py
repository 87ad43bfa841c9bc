"""The cards that supply a theme, as a player would call them."""

import re
from collections.abc import Iterable

from draftbot.models.card_roles import Theme, plain

_GROUPS = {
    frozenset({"Assassin", "Mercenary", "Pirate", "Rogue", "Warlock"}): "outlaw",
    frozenset({Theme.ARTIFACT, Theme.LEGEND, "Saga"}): "historic card",
    frozenset({Theme.ENCHANTMENT, "Room"}): Theme.ENCHANTMENT,
    frozenset({Theme.ARTIFACT, Theme.ARTIFACT_CREATURE}): Theme.ARTIFACT,
}
_TOPICS: dict[str, str] = {
    Theme.FACE_DOWN: "face-down creatures", Theme.TOKENS: "tokens",
    Theme.CREATURE_TOKENS: "creature tokens", Theme.COUNTERS: "+1/+1 counters",
    Theme.LIFE: "life gain", Theme.ENERGY: "energy", Theme.DRAW: "drawing extra cards",
    Theme.DISCARD: "discarding", Theme.SACRIFICE: "sacrificing",
    Theme.CREATURE_SACRIFICE: "sacrificing creatures", Theme.GRAVEYARD: "a full graveyard",
    Theme.LEAVING_GRAVEYARD: "cards leaving your graveyard", Theme.LANDS: "extra lands",
    Theme.CRIME: "crimes", Theme.SCRY: "scrying", Theme.SURVEIL: "surveilling",
    Theme.RING: "the Ring", Theme.VENTURE: "venturing", Theme.DICE: "rolling dice",
    Theme.EXPLORE: "exploring", Theme.BENDING: "bending", Theme.OWN_AURA: "enchanted creatures",
    Theme.MODAL: "choosing modes",
    Theme.CHEAP: "casting two spells a turn",
}  # fmt: skip
"""What a payoff rewards, where that is not the supplying cards themselves."""
_IRREGULAR = {
    "Mouse": "Mice", "Ox": "Oxen", "Fungus": "Fungi", "Pegasus": "Pegasi", "Hero": "Heroes",
    "Snow": "snow cards", "Merfolk": "Merfolk", "Kithkin": "Kithkin", "Treefolk": "Treefolk",
    "Eldrazi": "Eldrazi", "Equipment": "Equipment", "Fish": "Fish", "Elk": "Elk", "Kor": "Kor",
    "Samurai": "Samurai", "Spacecraft": "Spacecraft", "Blood": "Blood", "Myr": "Myr",
}  # fmt: skip
_ENDINGS = ((r"(?<=[lr])f$", "ves"), (r"(?<=[^aeiou])y$", "ies"), (r"(?<=[sx])$|(?<=[cs]h)$", "es"))


def theme_names(themes: Iterable[str]) -> list[str]:
    """In the singular, with one name for a group such as the outlaws."""
    names = {plain(theme) for theme in themes}
    for members, name in _GROUPS.items():
        if members <= names:
            names = names - members | {name}
    return sorted(map(str, names))


def plural(name: str) -> str:
    noun, *rest = re.split(r"(?= (?:of|that|with|to|for) )", name, maxsplit=1)
    rest = [re.sub(r"^( that \w+)s\b", r"\1", part.replace(" scries", " scry")) for part in rest]
    if noun in _IRREGULAR:
        return _IRREGULAR[noun]
    for ending, changed in _ENDINGS:
        if re.search(ending, noun):
            return "".join([re.sub(ending, changed, noun, count=1), *rest])
    return "".join([f"{noun}s", *rest])


def theme_words(themes: Iterable[str], last_joint: str = "and") -> str:
    """The cards that supply these, such as `instants and sorceries` or `sources of life gain`."""
    return _listed(map(plural, theme_names(themes)), last_joint)


def topic_words(themes: Iterable[str]) -> str:
    """What a payoff for these rewards, such as `instants and sorceries` or `life gain`."""
    return _listed((_TOPICS.get(name) or plural(name) for name in theme_names(themes)), "and")


def is_an_action(theme: str) -> bool:
    """Cards supply it by what they do, and not by what they are."""
    return theme in _TOPICS


def _listed(words: Iterable[str], last_joint: str) -> str:
    *first, last = words
    return f"{', '.join(first)} {last_joint} {last}" if first else last
