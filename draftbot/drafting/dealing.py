"""Decks for rating a set's cards, dealt by the thousand so that every card is played often.

Drafting pods is far slower, and would put a mythic rare in one deck of fifty. Each deck here
is given its colours, is dealt cards that fit them, and keeps the best on a curve. No pick model is used.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import BASIC_LANDS, COLOR_PAIRS, COLORS
from draftbot.core.arrays import Floats, Indices
from draftbot.decks.deck import DECK_SIZE
from draftbot.drafting.boosters import Boosters

_SPELLS, _DEALT_SPELLS = 23, 32
_MOST_COPIES = 3
_SAMPLED_PACKS = 4000
# A card that is opened 16 times less often is dealt only about half as often.
_FREQUENCY_POWER = 0.25
# A card that fits few decks is dealt to those more often, as it is passed to them in a draft.
_NARROWNESS_POWER = 0.85
_PAIR_WITHOUT_GOLD = 0.3
_WEIGHT_OF_A_THREE_COLOR_CARD, _MOST_THREE_COLOR_CARDS = 0.07, 9
_SPLASH_ODDS = 0.15
_LANDS_A_SPELL = 0.6
_MOST_LANDS, _MOST_LANDS_WITH_A_SPLASH = 2, 5
_VALUE_WEIGHT, _SYNERGY_WEIGHT, _CREATURE_WEIGHT, _CURVE_WEIGHT = 0.6, 0.8, 0.35, 0.6
_USUAL_CREATURES = 14.5
_USUAL_CURVE = np.array([3.0, 6.5, 6.0, 4.0, 2.5, 1.5])
"""Spells that cost up to 1, 2, 3, 4, 5, and more."""


@dataclass(frozen=True)
class DealtDecks:
    cards: Indices
    """[deck, place]: indices into the catalog."""
    pairs: Indices
    """Each deck's main colours, as an index into `COLOR_PAIRS`."""


@dataclass(frozen=True)
class _Archetype:
    pair: str
    splash: str = ""

    def odds(self, card: Card) -> float:
        """How readily it plays the card, from 0 to 1."""
        if card.playable_in(self.pair):
            return 1.0
        if not self.splash or not card.playable_in(self.pair + self.splash):
            return 0.0
        if card.is_land or len(card.colors) > 2:
            return 1.0
        return _SPLASH_ODDS * (card.front.cost.pips.count(self.splash) == 1)


def _archetypes(spells: list[Card]) -> dict[_Archetype, float]:
    """Each with its share of the decks. A set's gold cards show which ones it supports."""
    gold = [card for card in spells if len(card.colors) > 1]
    in_pairs = Counter(card.colors for card in gold)
    usual = max(sum(in_pairs[pair] for pair in COLOR_PAIRS) / len(COLOR_PAIRS), 1)
    weights = {
        _Archetype(pair): _PAIR_WITHOUT_GOLD + in_pairs[pair] / usual for pair in COLOR_PAIRS
    }
    beyond = Counter(card.colors for card in gold if not any(map(card.playable_in, COLOR_PAIRS)))
    for colors, count in sorted(beyond.items()):
        for splash in colors if len(colors) == 3 else "":
            weight = _WEIGHT_OF_A_THREE_COLOR_CARD * min(count, _MOST_THREE_COLOR_CARDS)
            weights[_Archetype(colors.replace(splash, ""), splash)] = weight
    playable = {
        archetype: weight
        for archetype, weight in weights.items()
        if any(card.colors and archetype.odds(card) for card in spells)
    } or weights
    return {archetype: weight / sum(playable.values()) for archetype, weight in playable.items()}


def _themes(cards: tuple[Card, ...]) -> tuple[Floats, Floats]:
    """[card, theme]: what each card rewards, and what it supplies."""
    named = {name for card in cards for name in card.features}
    themes = sorted(
        name[6:] for name in named if name[:6] == "wants:" and f"gives:{name[6:]}" in named
    )
    wants, gives = (
        np.array(
            [[f"{side}:{theme}" in card.features for theme in themes] for card in cards], np.float32
        )
        for side in ("wants", "gives")
    )
    return wants, gives


class Dealer:
    def __init__(self, catalog: Catalog, boosters: Boosters) -> None:
        """`catalog` must have the basic lands."""
        cards = catalog.cards
        packs = boosters.open(catalog, _SAMPLED_PACKS, catalog.pack_size, np.random.default_rng(0))
        opened = {name for sheet in boosters.sheets.values() for name in sheet}
        is_dealt = np.array([card.name in opened and not card.is_basic_land for card in cards])
        frequency = is_dealt * (np.bincount(packs.ravel(), minlength=len(cards)) + 1.0)
        frequency = np.minimum(frequency / np.quantile(frequency[is_dealt], 0.85), 1)
        self._is_land = np.array([card.is_land for card in cards])
        self._is_creature = np.array([card.is_creature for card in cards])
        self._costs = np.array(
            [card.mana_value + 3 * bool(card.front.cost.x_count) for card in cards]
        )
        self._basics = np.array([cards.index(catalog.find(BASIC_LANDS[color])) for color in COLORS])
        self._wants, self._gives = _themes(cards)
        self._cards = cards
        self._copies = np.ceil(_MOST_COPIES * frequency**0.8).astype(int)
        self._shares = _archetypes([cards[at] for at in np.flatnonzero(is_dealt & ~self._is_land)])
        odds = np.array([[archetype.odds(card) for card in cards] for archetype in self._shares])
        reach = np.maximum(np.array(list(self._shares.values())) @ odds, 0.03)
        weights = np.maximum(frequency, 0.05) ** _FREQUENCY_POWER / reach**_NARROWNESS_POWER
        self._weights = is_dealt * odds * weights
        """[archetype, card]"""

    def deal(
        self, count: int, values: Floats, boosts: Floats, random: np.random.Generator
    ) -> DealtDecks:
        """`boosts` multiply how often cards are dealt. Higher `values`, on any scale, are cut less."""
        values = np.clip((values - values.mean()) / (values.std() + 1e-9), -2.5, 2.5)
        ends = np.rint(np.cumsum(list(self._shares.values())) * count).astype(int)
        decks, pairs = [], []
        for archetype, weights, size in zip(
            self._shares, self._weights * boosts, np.diff(ends, prepend=0), strict=True
        ):
            pools = self._pools(weights * ~self._is_land, size, random)
            spells = self._best_spells(pools, values, random)
            decks.append(self._with_lands(spells, archetype, weights, random))
            pairs += [COLOR_PAIRS.index(archetype.pair)] * size
        return DealtDecks(np.concatenate(decks), np.array(pairs))

    def _pools(self, weights: Floats, count: int, random: np.random.Generator) -> Indices:
        """Sampled without replacement from a stock that has more copies of the commoner cards."""
        stock = np.arange(len(weights)).repeat(self._copies * (weights > 0))
        stock = np.tile(stock, -(-_DEALT_SPELLS // len(stock)))
        waits = (
            random.standard_exponential((count, len(stock))) * self._copies[stock] / weights[stock]
        )
        return stock[np.argpartition(waits, _DEALT_SPELLS - 1, axis=1)[:, :_DEALT_SPELLS]]

    def _best_spells(self, pools: Indices, values: Floats, random: np.random.Generator) -> Indices:
        """Cuts one card at a time: the weak, the off-theme, and those that crowd the curve."""
        rows = np.arange(len(pools))[:, None]
        wants, gives = self._wants[pools], self._gives[pools]
        supply, demand = (
            np.minimum(gives.sum(axis=1), 10) / 10,
            np.minimum(wants.sum(axis=1), 5) / 5,
        )
        fit = (wants @ (2 * supply - 1)[:, :, None] + gives @ (demand / 2)[:, :, None])[:, :, 0]
        scores = _VALUE_WEIGHT * values[pools] + _SYNERGY_WEIGHT * np.clip(fit, -1, 1)
        scores += random.logistic(scale=0.6, size=pools.shape)
        slots = np.clip(self._costs[pools], 1, len(_USUAL_CURVE)) - 1
        in_slot = slots[:, :, None] == np.arange(len(_USUAL_CURVE))
        is_creature, is_kept = self._is_creature[pools], np.ones(pools.shape, bool)
        for size in range(_DEALT_SPELLS, _SPELLS, -1):
            curve = (in_slot & is_kept[:, :, None]).sum(axis=1) * _SPELLS / size
            creatures = (is_creature & is_kept).sum(axis=1, keepdims=True) * _SPELLS / size
            crowding = ((curve - _USUAL_CURVE) / np.sqrt(_USUAL_CURVE))[rows, slots]
            need = _CREATURE_WEIGHT * (_USUAL_CREATURES - creatures) * is_creature
            wanted = np.where(is_kept, scores + need - _CURVE_WEIGHT * crowding, np.inf)
            is_kept[rows[:, 0], wanted.argmin(axis=1)] = False
        return pools[is_kept].reshape(-1, _SPELLS)

    def _with_lands(
        self, spells: Indices, archetype: _Archetype, weights: Floats, random: np.random.Generator
    ) -> Indices:
        decks = np.pad(spells, ((0, 0), (0, DECK_SIZE - _SPELLS)), constant_values=-1)
        land_weights = weights * self._is_land
        if land_weights.any():
            most = _MOST_LANDS_WITH_A_SPLASH if archetype.splash else _MOST_LANDS
            usual = _LANDS_A_SPELL * _SPELLS * land_weights.sum() / weights[~self._is_land].sum()
            shape = (len(decks), most)
            lands = random.choice(len(weights), shape, p=land_weights / land_weights.sum())
            chance = min(usual * (1 + bool(archetype.splash)) / most, 0.9)
            decks[:, _SPELLS : _SPELLS + most] = np.where(random.random(shape) < chance, lands, -1)
        colors = archetype.pair + archetype.splash
        pips, makes = np.zeros((2, len(self._cards) + 1, len(COLORS)))
        for at in np.flatnonzero(weights):
            card = self._cards[at]
            face = next((f for f in card.castable_faces if f.cost.payable_with(colors)), card.front)
            for pip in face.cost.pips:
                paying = [color for color in archetype.pair if color in pip] or [archetype.splash]
                pips[at] += [(color in paying) / len(paying) for color in COLORS]
            makes[at] = [card.is_land and color in card.color_identity for color in COLORS]
        makes[self._basics] = np.eye(len(COLORS))
        demand = pips[decks].sum(axis=1) ** 0.75 + [1e-3 * (c in archetype.pair) for c in COLORS]
        sources = makes[decks].sum(axis=1)
        for place in range(_SPELLS, DECK_SIZE):
            rows = np.flatnonzero(decks[:, place] < 0)
            neediest = (demand[rows] / (sources[rows] + 0.5)).argmax(axis=1)
            decks[rows, place] = self._basics[neediest]
            sources[rows, neediest] += 1
        return decks
