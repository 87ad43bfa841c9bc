"""What the forecast reads of each card before any game is played."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.models.card_roles import RolesByName
from draftbot.models.forecast.effect_features import Json, effect_features, effect_terms
from draftbot.models.forecast.set_features import DeckThemes, set_features, theme_features
from draftbot.models.forecast.text_features import printed_features, text_terms

Hashes = NDArray[np.uint32]

STEPS_A_UNIT = 16
"""Features are rounded to bytes, so that the training cards take little room in the model."""
_EMPHASIS = {
    "rarity": 5, "three_colors": 3, "no_board_impact": 2, "role: removal": 2,
    "effect: sure profit": 2, "effect: value for cost": 2, "effect: cheapest way": 2,
    "effect: unread mechanic": 2,
}  # fmt: skip
"""How many times as much as the others these count in the distance between two cards."""


@dataclass(frozen=True)
class CardInputs:
    features: Mapping[str, float]
    terms: Mapping[str, Hashes]
    """By kind, `text` or `effects`. They are hashed, so that the model holds no rules text."""


def _hashed(terms: set[str]) -> Hashes:
    return np.unique(np.array([zlib.crc32(term.encode()) for term in terms], np.uint32))


def _role_features(card: Card, roles: RolesByName) -> dict[str, float]:
    own = roles[card.name]
    named = [*own.roles, *["payoff"] * bool(own.rewards), *["needs support"] * bool(own.needs)]
    return {f"role: {name}": 1.0 for name in named}


def card_inputs(
    cards: Sequence[Card], effects: Mapping[str, Json], roles: RolesByName, themes: DeckThemes
) -> list[CardInputs]:
    """`cards` are one set's, with their rules text. `effects` are in their stored form."""
    subtypes = frozenset(
        subtype.lower() for card in cards if card.is_creature for subtype in card.front.subtypes
    )
    return [
        CardInputs(
            printed_features(card)
            | effect_features(effects[card.name])
            | _role_features(card, roles)
            | in_set
            | in_themes,
            {
                "text": _hashed(text_terms(card, subtypes)),
                "effects": _hashed(effect_terms(effects[card.name])),
            },
        )
        for card, in_set, in_themes in zip(
            cards, set_features(cards), theme_features(cards, themes), strict=True
        )
    ]


def feature_bytes(inputs: Sequence[CardInputs], names: Sequence[str]) -> NDArray[np.int8]:
    """[card, feature]"""
    features = np.array([[card.features.get(name, 0.0) for name in names] for card in inputs])
    features *= [_EMPHASIS.get(name, 1) for name in names]
    return np.asarray(np.clip(np.rint(STEPS_A_UNIT * features), -127, 127), np.int8)
