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
from draftbot.cards.mana_sources import supplied_colors
from draftbot.core.arrays import Floats, Indices
from draftbot.decks.deck import DECK_SIZE, is_splashable
from draftbot.drafting.boosters import Boosters
from draftbot.drafting.deck_themes import Themes
from draftbot.games.magic.effect_tables import EffectTable

_SPELLS, _STAGES = 23, (8, 8, 8, 8)
_DEALT_SPELLS = sum(_STAGES)
_MOST_COPIES = 3
_SAMPLED_PACKS = 4000
# A card that is opened 16 times less often is dealt only about half as often.
_FREQUENCY_POWER = 0.25
# A card that fits few decks is dealt to those more often, as it is passed to them in a draft.
_NARROWNESS_POWER = 0.85
_PAIR_WITHOUT_GOLD = 0.3
_WEIGHT_OF_A_THREE_COLOR_CARD, _MOST_THREE_COLOR_CARDS = 0.07, 9
_SPLASH_ODDS = 0.15
_ODDS_WITH_A_DEAD_ABILITY = 0.06
# These seven are set so that payoffs get the support, and the colours, that they have in real decks.
_PULL_OF_PAYOFFS, _PULL_OF_SUPPLY, _STRONGEST_PULL = 0.8, 0.2, 1.5
_SHARE_A_COUNTING_CARD, _ODDS_WITH_FEW_COLORS, _FIXER_ODDS = 0.016, 0.04, 4.0
_DEMAND_OF_A_COUNTING_CARD = 0.25
_SHARES_WITH_ALL_COLORS = (0.04, 0.3)
"""With fewer such decks, a set's only card that wants them would have too few games to be rated."""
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
    reaches: Indices
    """Each deck's other colours: 0 for none, 1 for a splash and 2 for all."""


@dataclass(frozen=True)
class _Archetype:
    pair: str
    splash: str = ""
    """Every other colour, in a deck for cards that count them."""

    @property
    def has_all_colors(self) -> bool:
        return len(self.splash) > 1

    def odds(self, card: Card, wants_colors: bool = False, is_fixer: bool = False) -> float:
        """How readily it plays the card, where 1 is usual."""
        if not card.playable_in(self.pair + self.splash):
            return 0.0
        if self.has_all_colors:
            is_at_home = card.playable_in(self.pair) or card.is_land or len(card.colors) > 3
            if is_at_home:
                return _FIXER_ODDS if is_fixer else 1.0
            return _SPLASH_ODDS / len(self.splash) * is_splashable(card, self.pair)
        if card.playable_in(self.pair):
            return _ODDS_WITH_FEW_COLORS if wants_colors else 1.0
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


def _with_all_colors(
    shares: dict[_Archetype, float], counting: list[Card], fixers: list[Card]
) -> dict[_Archetype, float]:
    """In the pairs that can cast most of the cards that count colours, and of their fixers."""
    if not counting:
        return shares
    weights = {
        _Archetype(old.pair, "".join(c for c in COLORS if c not in old.pair)): share
        * (1 + sum(card.playable_in(old.pair) for card in counting + fixers)) ** 2
        for old, share in shares.items()
        if not old.splash
    }
    total = float(np.clip(_SHARE_A_COUNTING_CARD * len(counting), *_SHARES_WITH_ALL_COLORS))
    return {archetype: share * (1 - total) for archetype, share in shares.items()} | {
        archetype: total * weight / sum(weights.values()) for archetype, weight in weights.items()
    }


class Dealer:
    def __init__(self, catalog: Catalog, boosters: Boosters, effects: EffectTable) -> None:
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
        themes = self._themes = Themes.of(cards, effects)
        self._makes = np.array([np.maximum(*supplied_colors(card)) > 0.5 for card in cards])
        self._makes &= self._is_land[:, None]
        self._makes[self._basics] = np.eye(len(COLORS))
        self._cards = cards
        self._copies = np.ceil(_MOST_COPIES * frequency**0.8).astype(int)
        spells, counting, fixers = (
            [cards[at] for at in np.flatnonzero(is_dealt & ~self._is_land & is_such)]
            for is_such in (True, themes.wants_colors, themes.is_fixer)
        )
        self._shares = _with_all_colors(_archetypes(spells), counting, fixers)
        facts = cards, themes.wants_colors, themes.is_fixer | (self._makes.sum(axis=1) > 1)
        odds = np.array([[*map(archetype.odds, *facts)] for archetype in self._shares])
        is_whole = [
            [cost.payable_with(archetype.pair + archetype.splash) for cost in themes.other_colors]
            for archetype in self._shares
        ]
        odds *= np.where(is_whole, 1, _ODDS_WITH_A_DEAD_ABILITY)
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
        decks, pairs, reaches = [], [], []
        for archetype, weights, size in zip(
            self._shares, self._weights * boosts, np.diff(ends, prepend=0), strict=True
        ):
            pools = self._pools(weights * ~self._is_land, size, random)
            spells = self._best_spells(pools, values, random)
            decks.append(self._with_lands(spells, archetype, weights, random))
            pairs += [COLOR_PAIRS.index(archetype.pair)] * size
            reaches += [min(len(archetype.splash), 2)] * size
        return DealtDecks(np.concatenate(decks), np.array(pairs), np.array(reaches))

    def _pools(self, weights: Floats, count: int, random: np.random.Generator) -> Indices:
        """Sampled without replacement from a stock that has more copies of the commoner cards.

        As in a draft, later cards lean towards those that work with the earlier ones.
        """
        stock = np.arange(len(weights)).repeat(self._copies * (weights > 0))
        stock = np.tile(stock, -(-_DEALT_SPELLS // len(stock)))
        rates = np.tile(weights[stock] / self._copies[stock], (count, 1))
        wants, gives = self._themes.wants[stock], self._themes.gives[stock]
        usual = weights @ self._themes.gives / weights.sum()
        held, pull = np.zeros(rates.shape, np.float32), np.zeros(rates.shape)
        for size in _STAGES:
            waits = random.standard_exponential(rates.shape) / rates / np.exp(pull)
            taken = np.argpartition(np.where(held, np.inf, waits), size - 1, axis=1)[:, :size]
            np.put_along_axis(held, taken, 1, axis=1)
            # A theme that half the cards supply needs no seeking.
            demand = np.minimum(held @ wants, 2) * (1 - usual) ** 2
            surplus = held @ gives - held.sum(axis=1, keepdims=True) * usual
            pull = np.minimum(_PULL_OF_PAYOFFS * demand @ gives.T, _STRONGEST_PULL)
            pull += np.clip(_PULL_OF_SUPPLY * surplus @ wants.T, -1, 1)
        return stock[np.nonzero(held)[1].reshape(count, _DEALT_SPELLS)]

    def _best_spells(self, pools: Indices, values: Floats, random: np.random.Generator) -> Indices:
        """Cuts one card at a time: the weak, the off-theme, and those that crowd the curve."""
        rows = np.arange(len(pools))[:, None]
        wants, gives = self._themes.wants[pools], self._themes.gives[pools]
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
            chance = min(usual * (1 + len(archetype.splash)) / most, 0.8)
            decks[:, _SPELLS : _SPELLS + most] = np.where(random.random(shape) < chance, lands, -1)
        colors = archetype.pair + archetype.splash
        pips = np.zeros((len(self._cards) + 1, len(COLORS)))
        for at in np.flatnonzero(weights).tolist():
            card = self._cards[at]
            face = next((f for f in card.castable_faces if f.cost.payable_with(colors)), card.front)
            for pip in face.cost.pips + self._themes.other_colors[at].pips:
                paying = [c for c in archetype.pair if c in pip] or [c for c in colors if c in pip]
                pips[at] += [(color in paying) / len(paying or "C") for color in COLORS]
        demand = pips[decks].sum(axis=1) ** 0.75 + [1e-3 * (c in archetype.pair) for c in COLORS]
        if archetype.has_all_colors:
            counting = np.minimum(self._themes.wants_colors[spells].sum(axis=1, keepdims=True), 4)
            demand = np.maximum(demand, _DEMAND_OF_A_COUNTING_CARD * counting)
        sources = np.pad(self._makes, ((0, 1), (0, 0)))[decks].sum(axis=1)
        for place in range(_SPELLS, DECK_SIZE):
            rows = np.flatnonzero(decks[:, place] < 0)
            neediest = (demand[rows] / (sources[rows] + 0.5)).argmax(axis=1)
            decks[rows, place] = self._basics[neediest]
            sources[rows, neediest] += 1
        return decks
