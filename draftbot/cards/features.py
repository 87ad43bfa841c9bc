"""Numbers that describe a card without naming it, so that a model can judge one it never saw.

Features are stored by name and a model lists the names it reads. Adding one is therefore safe;
changing the meaning of one is not, and needs a new name.
"""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from draftbot.cards.card import Card, Face
from draftbot.cards.mana import parse_cost
from draftbot.cards.mana_sources import mana_features
from draftbot.cards.text_patterns import CARD_ADVANTAGE, EFFECTS, KEYWORDS, REMOVAL, WANTS
from draftbot.cards.themes import SetWords, themes_of

Features = Iterator[tuple[str, float]]

_TYPES = ("Creature", "Instant", "Sorcery", "Artifact", "Enchantment", "Planeswalker", "Land",
          "Legendary", "Basic")  # fmt: skip
_SUBTYPES = ("Aura", "Equipment", "Vehicle", "Saga")
_RARITY_STEPS = {"uncommon": 0.35, "rare": 0.75, "mythic": 1.0, "special": 0.6}
_COUNT_WORDS = {"a": 1, "an": 1, "two": 2, "three": 3, "four": 4, "x": 3}
_SELF = (
    r"\bthis (?:creature|spell|card|artifact|enchantment|land|aura|equipment|vehicle|permanent"
    r"|saga|class|room)\b"
)
_REPEATING = r"(?:^|— )(?:whenever|at the beginning)|^\[?[+−-]?\d+\]?:|^(?![^:]*~)[^:\"]*\{[^:\"]*:"
_NO_WORDS = SetWords()

FEATURE_NAMES = (
    "known", "rarity", *(f"rarity_{name}" for name in ("common", *_RARITY_STEPS)),
    *(f"type_{name.lower()}" for name in (*_TYPES, *_SUBTYPES)),
    "mana_value", *(f"costs_{cost}" for cost in range(1, 8)), "pips", "hybrid", "gold",
    "three_colors", "colorless", "dual_land", "cheap_creature",
    "removal", "pure_trick", "no_board_impact", "needs_support",
    *(keyword.replace(" ", "_") for keyword in KEYWORDS), *EFFECTS,
    "rare_creature", "x_cost", "second_spell", "transforms", "power", "toughness", "size_for_cost",
    "no_power", "flying_power", "keyword_count", "cheap_removal", "removal_on_a_body",
    "card_advantage", "value_on_a_body", "idle_permanent", "repeats_cards", "repeats_tokens",
    "repeats_removal", "repeats_counters", "abilities", "text_length", "damage", "damage_for_cost",
    "cards_drawn", "token_size", "token_size_for_cost", "activation_cost", "equip_cost",
)  # fmt: skip
"""Every feature but the colours supplied and the themes, whose names differ from set to set."""


def with_features(cards: Iterable[Card]) -> list[Card]:
    """The cards with features computed from their rules text and from each other's types."""
    cards = list(cards)
    words = SetWords.of(cards)
    return [replace(card, features=card_features(card, words)) for card in cards]


def card_features(card: Card, words: SetWords = _NO_WORDS) -> dict[str, float]:
    text = "\n".join(_plain_text(face) for face in card.faces).strip()
    found = dict([*_frame(card), *_body(card), *_effects(card, text), *_amounts(card, text)])
    found.update(mana_features(card))
    found.update(dict.fromkeys(themes_of(card, text, found, words), 1))
    return {name: round(float(value), 3) for name, value in found.items() if value}


def _plain_text(face: Face) -> str:
    text = re.sub(r" ?\([^)]*\)", "", face.text)
    for own_name in (face.name, face.name.split(",")[0]):
        text = re.sub(rf"\b{re.escape(own_name)}(?!\w)", "~", text) if own_name else text
    return re.sub(_SELF, "~", text.lower())


def _number(text: str, otherwise: float) -> float:
    return min(float(text), 12) if text.isdecimal() else _COUNT_WORDS.get(text, otherwise)


def _effective_cost(card: Card) -> float:
    return card.mana_value + 3 * bool(card.front.cost.x_count)


def _frame(card: Card) -> Features:
    cost = card.front.cost
    yield "known", 1
    for rarity in ("common", *_RARITY_STEPS):
        yield f"rarity_{rarity}", card.rarity == rarity
    yield "rarity", _RARITY_STEPS.get(card.rarity, 0)
    yield "rare_creature", card.is_creature and card.rarity in ("rare", "mythic", "special")
    for name in _TYPES:
        yield f"type_{name.lower()}", name in card.front.types
    for name in _SUBTYPES:
        yield f"type_{name.lower()}", name in card.front.subtypes
    yield "mana_value", min(card.mana_value, 9) / 5
    if not card.is_land:
        yield f"costs_{min(max(card.mana_value, 1), 7)}", 1
    yield "x_cost", bool(cost.x_count)
    yield "pips", len(cost.pips) / 2
    yield "hybrid", any(len(pip) > 1 for pip in cost.pips)
    needed = {pip for pip in cost.pips if len(pip) == 1}
    yield "gold", len(needed) > 1
    yield "three_colors", len(needed) > 2
    yield "colorless", not cost.pips and not card.is_land
    yield "dual_land", card.is_land and len(card.color_identity) > 1
    yield "second_spell", len(card.faces) > 1 and card.layout != "transform"
    yield "transforms", card.layout == "transform"


def _body(card: Card) -> Features:
    if not card.is_creature:
        return
    cost = _effective_cost(card)
    power, toughness = _number(card.front.power, cost), _number(card.front.toughness, cost)
    yield "power", power / 4
    yield "toughness", toughness / 4
    yield "size_for_cost", max(-2, min(2, (power + toughness - 1.7 * cost - 0.6) / 3))
    yield "cheap_creature", cost <= 2
    yield "no_power", power == 0
    if "flying" in _own_keywords(card):
        yield "flying_power", power / 3


def _own_keywords(card: Card) -> set[str]:
    """Keywords that the card has, as opposed to those it mentions or grants."""
    listed = (
        item.strip()
        for line in _plain_text(card.front).splitlines()
        for item in line.split(",")
        if not line.endswith(".") or line.startswith("ward")
    )
    return {key for item in listed for key in KEYWORDS if re.match(rf"{key}\b", item)}


def _effects(card: Card, text: str) -> Features:
    keywords = _own_keywords(card)
    for keyword in keywords:
        yield keyword.replace(" ", "_"), 1
    yield "keyword_count", len(keywords) / 2
    does = {name for name, pattern in EFFECTS.items() if re.search(pattern, text)}
    for name in sorted(does):
        yield name, 1
    removes = not does.isdisjoint(REMOVAL) and "blink" not in does
    gains_cards = does.intersection(CARD_ADVANTAGE) - ({"draw"} if "loot" in does else set())
    permanent = not {"Instant", "Sorcery"}.intersection(card.front.types)
    yield "removal", removes
    yield "cheap_removal", removes * max(0, 5 - _effective_cost(card)) / 3
    yield "removal_on_a_body", removes and card.is_creature
    yield "card_advantage", len(gains_cards) / 2
    yield "value_on_a_body", bool(gains_cards) and card.is_creature
    yield "pure_trick", "trick" in does and not permanent and not removes
    on_board = card.is_creature or removes or does.intersection({"token", "sweeper", "bounce"})
    yield "no_board_impact", not (on_board or card.is_land or card.front.loyalty)
    yield "idle_permanent", permanent and not (on_board or card.is_land or card.front.loyalty)
    lines = [line for line in text.splitlines() if line]
    repeated = "\n".join(line for line in lines if permanent and re.search(_REPEATING, line))
    for name, effects in (
        ("repeats_cards", ("draw", "dig", "impulse", "raise_dead", "reanimate")),
        ("repeats_tokens", ("token", "copy")),
        ("repeats_removal", REMOVAL),
        ("repeats_counters", ("counters",)),
    ):
        yield name, any(re.search(EFFECTS[effect], repeated) for effect in effects)
    yield "needs_support", any(re.search(pattern, text) for pattern in WANTS.values())
    yield "abilities", min(len(lines), 6) / 3
    yield "text_length", math.log1p(len(text) / 50) / 1.5


def _amounts(card: Card, text: str) -> Features:
    def largest(pattern: str) -> float:
        return max((_number(word, 2) for word in re.findall(pattern, text)), default=0)

    cost = max(_effective_cost(card), 1)
    damage = max(
        largest(r"deals? (\d+|x) damage to (?:any|[^.]{0,20}target [^.]{0,25}creature)"),
        largest(r"gets -[\dx]+/-(\d+|x)"),
    )
    yield "damage", min(damage, 6) / 4
    yield "damage_for_cost", min(damage / cost, 3) / 2
    yield "cards_drawn", min(largest(r"\bdraws? (\w+) cards?"), 4) / 2
    tokens = re.findall(r"creates? (\w+) (?:tapped )?([\dx]+)/([\dx]+)", text)
    size = max(
        (_number(count, 1) * (_number(p, 2) + _number(t, 2)) for count, p, t in tokens), default=0
    )
    yield "token_size", min(size, 12) / 5
    yield "token_size_for_cost", min(size / cost, 4) / 2
    for name, pattern in (
        ("activation_cost", r"(?m)^((?:\{[\dwubrg/]+\})+)[^:.\n]*:"),
        ("equip_cost", r"equip ((?:\{[\dwubrg/]+\})+)"),
    ):
        costs = [parse_cost(cost).value for cost in re.findall(pattern, text)]
        yield name, min(min(costs, default=0), 8) / 5
