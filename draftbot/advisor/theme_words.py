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
    if noun in _IRREGULAR:
        return _IRREGULAR[noun]
    for ending, changed in _ENDINGS:
        if re.search(ending, noun):
            return "".join([re.sub(ending, changed, noun, count=1), *rest])
    return "".join([f"{noun}s", *rest])


def theme_words(themes: Iterable[str], last_joint: str = "and") -> str:
    """Such as `instants and sorceries`."""
    *first, last = map(plural, theme_names(themes))
    return f"{', '.join(first)} {last_joint} {last}" if first else last
