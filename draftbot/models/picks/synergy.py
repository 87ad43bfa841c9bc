"""A set's themes as two tables of cards by theme, so that memory grows only with the cards."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.text_patterns import WANTS
from draftbot.core.arrays import Floats
from draftbot.models.picks.card_facts import CardFacts

THEME_FACTS = (
    "mechanic",
    "creature_type",
    "other",
    "supply",
    "demand",
    *(f"is_{t}" for t in WANTS),
)


class Themes(NamedTuple):
    names: list[str]
    wants: NDArray[np.bool_]
    """[card, theme]. A card with a mechanic both wants and gives it."""
    gives: NDArray[np.bool_]
    rates: Floats
    """[2, theme]: the share of the set's cards that want it, and that give it."""
    facts: dict[str, Floats]

    def named_facts(self, names: Sequence[str]) -> Floats:
        """[theme, fact]"""
        absent = np.zeros(len(self.names), np.float32)
        return np.column_stack([self.facts.get(name, absent) for name in names])


def themes_in(cards: CardFacts) -> Themes:
    """Those that one card rewards and another supplies."""
    holders: dict[str, list[int]] = defaultdict(list)
    for at, card in enumerate(cards.catalog):
        for name in card.features:
            if ":" in name:
                holders[name].append(at)
    members = {}
    for name, wanting in sorted(holders.items()):
        role, _, theme = name.partition(":")
        giving = wanting if role == "mechanic" else holders.get(f"gives:{theme}", [])
        if role != "gives" and giving and len({*wanting, *giving}) > 1:
            members[name if role == "mechanic" else theme] = wanting, giving
    # A graph cannot take an empty table.
    names = list(members) or [""]
    wants, gives = np.zeros((2, len(cards.catalog), len(names)), bool)
    for at, (wanting, giving) in enumerate(members.values()):
        wants[wanting, at] = gives[giving, at] = True
    weights = cards.frequency / cards.frequency.sum()
    rates = np.array([[weights[column].sum() for column in table.T] for table in (wants, gives)])
    types = {
        name.lower() for card in cards.catalog if card.is_creature for name in card.front.subtypes
    }
    kinds = [
        f"is_{name}" if name in WANTS
        else "mechanic" if name.startswith("mechanic:")
        else "creature_type" if name in types
        else "other"
        for name in names
    ]  # fmt: skip
    facts = {kind: np.array([kind == other for other in kinds], np.float32) for kind in set(kinds)}
    facts["demand"], facts["supply"] = (np.log(rates + 0.003) / 2 + 1.5).astype(np.float32)
    return Themes(names, wants, gives, rates.astype(np.float32), facts)
