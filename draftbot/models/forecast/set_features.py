"""How a card stands among the others of its set."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Doubles, Floats

# An input of the fitted forecast, so it cannot follow `ratings.how_often_opened` without a refit.
_FREQUENCY = {"common": 1.0, "uncommon": 0.45, "rare": 0.18, "mythic": 0.09}
_RARE_FREQUENCY = 0.04


class DeckThemes(Protocol):
    """As in `drafting.deck_themes`."""

    @property
    def wants(self) -> Floats: ...
    @property
    def gives(self) -> Floats: ...
    @property
    def wants_colors(self) -> NDArray[np.bool_]: ...
    @property
    def is_fixer(self) -> NDArray[np.bool_]: ...


def frequencies(cards: Sequence[Card]) -> Doubles:
    """How often each is opened, relative to a common."""
    return np.array(
        [_FREQUENCY.get(card.rarity, _RARE_FREQUENCY) * card.in_boosters + 1e-6 for card in cards]
    )


def playable_in_pairs(cards: Sequence[Card]) -> Doubles:
    """[card, pair]. A card of three colours counts in part for each pair among them."""
    return np.array([_pairs_of(card) for card in cards])


@lru_cache(maxsize=10_000)
def _pairs_of(card: Card) -> list[float]:
    return [card.playable_in(pair) or 0.5 * (set(pair) < set(card.colors)) for pair in COLOR_PAIRS]


def pair_shares(cards: Sequence[Card]) -> Doubles:
    """The share of decks in each pair of colours, going by the set's gold cards."""
    playable = playable_in_pairs(cards)
    gold = (playable.sum(axis=1) <= 1.5) * np.sqrt(frequencies(cards)) @ playable
    weights = (0.15 + gold / (gold.mean() + 1e-9)) ** 1.3
    return np.asarray(weights / weights.sum())


def deck_mates(cards: Sequence[Card]) -> Doubles:
    """[card, other]: the share of the first card's decks that the other fills. Rows sum to 1."""
    playable = playable_in_pairs(cards) + 1e-6
    reach = np.maximum(playable @ pair_shares(cards), 0.05)
    is_spell = np.array([not card.is_land for card in cards]) + 1e-6
    in_pair = playable.T * frequencies(cards) * is_spell / reach**0.8
    mates = playable * pair_shares(cards) @ (in_pair / in_pair.sum(axis=1, keepdims=True))
    return np.asarray(mates / mates.sum(axis=1, keepdims=True))


def themes(cards: Sequence[Card], side: str, names: Sequence[str]) -> Doubles:
    return np.array(
        [[f"{side}:{name}" in card.features for name in names] for card in cards], float
    )


def set_features(cards: Sequence[Card]) -> list[dict[str, float]]:
    def column(name: str) -> Doubles:
        return np.array([card.features.get(name, 0.0) for card in cards])

    named = {name.partition(":")[2] for card in cards for name in card.features if ":" in name}
    wants, gives, mechanics = (
        themes(cards, side, sorted(named)) for side in ("wants", "gives", "mechanic")
    )
    mates, frequency = deck_mates(cards), frequencies(cards)
    supply, demand = np.sqrt(mates @ gives), np.sqrt(mates @ wants)
    creatures = frequency * column("type_creature") + 1e-9
    creatures /= creatures.sum()
    power, toughness, costs = 4 * column("power"), 4 * column("toughness"), 5 * column("mana_value")
    damage, is_creature = 4 * column("damage"), column("type_creature")
    burn = frequency * (damage > 0) + 1e-9
    peers = np.exp(-np.abs(costs[:, None] - costs) * 2) * creatures
    kills, dies = power[:, None] >= toughness, toughness[:, None] <= power
    playable, shares = playable_in_pairs(cards), pair_shares(cards)
    columns = {
        "best supply": 2 * (wants * supply).max(axis=1, initial=0),
        "worst shortage": (wants * (1 - 1.5 * supply).clip(0)).max(axis=1, initial=0),
        "demand": 2 * (gives * demand).sum(axis=1),
        "best demand": 3 * (gives * demand).max(axis=1, initial=0),
        "set mechanic": 3 * (mechanics * np.sqrt(mates @ mechanics)).max(axis=1, initial=0),
        "burn kills": (damage > 0) * ((damage[:, None] >= toughness) @ creatures) * 1.5,
        "survives burn": is_creature * ((toughness[:, None] > damage) @ burn) / burn.sum(),
        "wins fights": is_creature * ((kills & ~dies) @ creatures) * 1.5,
        "loses fights": is_creature * ((dies & ~kills) @ creatures) * 1.5,
        "power among peers": is_creature * (power - peers @ power / peers.sum(axis=1)).clip(-3, 3) / 2,
        "toughness among peers": is_creature
        * (toughness - peers @ toughness / peers.sum(axis=1)).clip(-3, 3) / 2,
        "its pairs' support": 5 * (playable @ shares) / (playable.sum(axis=1) + 1e-6),
        "mates' removal": 5 * mates @ column("removal"),
        "mates' cost": mates @ costs,
        "mates' cheap creatures": 5 * mates @ column("cheap_creature"),
        "set's gold": np.full(len(cards), 3 * frequency @ column("gold") / frequency.sum()),
        "set's three colours": np.full(len(cards), math.log1p(column("three_colors").sum()) / 5),
    }  # fmt: skip
    return _rows("set", columns)


def theme_features(cards: Sequence[Card], themes: DeckThemes) -> list[dict[str, float]]:
    """By compiled effects, where `set_features` goes by the words."""
    mates, wants, gives = deck_mates(cards), themes.wants, themes.gives
    supply, demand = np.sqrt(mates @ gives), np.sqrt(mates @ wants)
    columns = {
        "best supply": 2 * (wants * supply).max(axis=1, initial=0),
        "worst shortage": (wants * (1 - 1.5 * supply).clip(0)).max(axis=1, initial=0),
        "demand": (gives * demand).sum(axis=1),
        "wants colours": themes.wants_colors,
        "wanted fixer": themes.is_fixer * math.log1p(themes.wants_colors.sum()) / 2,
    }
    return _rows("theme", columns)


def _rows(group: str, columns: dict[str, Doubles]) -> list[dict[str, float]]:
    names = [f"{group}: {name}" for name in columns]
    rows = np.column_stack(list(columns.values())).tolist()
    return [dict(zip(names, row, strict=True)) for row in rows]
