"""What the cards themselves say, as arrays in the catalog's order."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.core.arrays import Floats

RARITIES = ("common", "uncommon", "rare", "mythic", "special")
_COPIES_A_PACK = np.array([1, 0.4, 0.12, 0.06, 0.05], np.float32)
USUAL_SHARES = {
    "two_drop": 0.2, "three_drop": 0.16, "four_drop": 0.11, "five_drop": 0.09, "expensive": 0.06,
    "creature": 0.56, "removal": 0.22, "trick": 0.05, "land": 0.06, "no_board_impact": 0.15,
}  # fmt: skip
"""The roles that a deck can have too few or too many of, and roughly the share of picks in each."""
ROLES = tuple(USUAL_SHARES)


def feature_matrix(cards: Sequence[Card], names: Sequence[str]) -> Floats:
    column = {name: at for at, name in enumerate(names)}
    matrix = np.zeros((len(cards), len(names)), np.float32)
    for row, card in enumerate(cards):
        for name, value in card.features.items():
            if name in column:
                matrix[row, column[name]] = value
    return matrix


def roles_of(card: Card) -> dict[str, bool]:
    return {
        "two_drop": card.is_creature and card.mana_value <= 2,
        "three_drop": card.is_creature and card.mana_value == 3,
        "four_drop": card.is_creature and card.mana_value == 4,
        "five_drop": not card.is_land and card.mana_value == 5,
        "expensive": card.mana_value >= 6,
        "creature": card.is_creature,
        "removal": "removal" in card.features,
        "trick": "pure_trick" in card.features,
        "land": card.is_land and not card.is_basic_land,
        "no_board_impact": "no_board_impact" in card.features,
    }


class CardFacts:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        cards = catalog.cards
        self.colors = np.array([_color_row(card) for card in cards], np.float32)
        """The card's share in each colour, then whether each colour pair can play it."""
        self.color_shares: Floats = self.colors[:, : len(COLORS)].copy()
        self.playable: Floats = self.colors[:, len(COLORS) :].copy()
        self.is_land = np.array([card.is_land for card in cards])
        self.is_basic = np.array([card.is_basic_land for card in cards])
        self.in_boosters = np.array([card.in_boosters for card in cards])
        self.rarity = np.array(
            [RARITIES.index(c.rarity) if c.rarity in RARITIES else 0 for c in cards]
        )
        self.frequency: Floats = _COPIES_A_PACK[self.rarity] * (self.in_boosters + np.float32(1e-3))
        """Roughly how often it is opened, a common being 1."""
        self.frequency[self.is_basic] *= 0.01
        self._features: dict[tuple[str, ...], Floats] = {}

    def features(self, names: Sequence[str]) -> Floats:
        if (key := tuple(names)) not in self._features:
            self._features[key] = feature_matrix(self.catalog.cards, key)
        return self._features[key]

    def roles(self, names: Sequence[str]) -> Floats:
        return np.array([[roles[name] for name in names] for roles in self._roles], np.float32)

    @staticmethod
    def usual_shares(names: Sequence[str]) -> Floats:
        return np.array([USUAL_SHARES[name] for name in names], np.float32)

    @cached_property
    def _roles(self) -> list[dict[str, bool]]:
        return [roles_of(card) for card in self.catalog]

    @cached_property
    def gold(self) -> NDArray[np.bool_]:
        """[card, pair]: whether the card needs both colours of the pair."""
        needs_several = np.array([bool(card.features.get("gold")) for card in self.catalog])
        has_both = np.stack(
            [
                (self.color_shares[:, [COLORS.index(c) for c in pair]] > 0).all(1)
                for pair in COLOR_PAIRS
            ],
            axis=1,
        )
        return np.asarray(has_both & (needs_several & self.in_boosters)[:, None])

    @cached_property
    def pair_support(self) -> Floats:
        """For each colour pair, how many gold cards the set gives it, the best being 1."""
        support = 2 + self.gold.sum(axis=0, dtype=np.float32)
        return np.asarray(support / support.max())


def _color_row(card: Card) -> list[float]:
    card_colors = card.color_identity if card.is_land else card.colors
    shares = [(color in card_colors) / max(len(card_colors), 1) for color in COLORS]
    return [*shares, *(card.playable_in(pair) for pair in COLOR_PAIRS)]
