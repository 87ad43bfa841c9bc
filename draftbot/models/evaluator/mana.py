"""How well a deck's lands cast its spells. Decks are rows of counts, with a column for each card."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLOR_PAIRS, COLOR_TRIPLES, COLORS, in_color_order
from draftbot.cards.mana_sources import supplied_colors
from draftbot.core.arrays import Doubles, Indices
from draftbot.models.ratings import how_often_opened

USUAL_LANDS = 17
PAIR_COLORS = np.array([[color in pair for pair in COLOR_PAIRS] for color in COLORS], float)
FEWEST_SOURCES = 2
FEWEST_SOURCES_IF_DEMANDING = 5
FEWEST_SOURCES_IF_MAIN = 7
MOST_SPLASHED = 4
"""A colour with more spells than this, or with one that cannot be splashed, is a main colour."""
_MOST_PIPS, _MOST_DRAWN = 4, 9
_LANDS_BY_THE_LATE_GAME = 7
_RELIABLE = 0.5
# In commons. Many a set has a few three-colour rares or one uncommon a triple, and those make no deck.
_GOLD_OF_A_TRIPLE = 1.5
# A spell that finds mana has to be cast first, so it is less of a source than a land.
_CHEAP_FIXER, _COSTLY_FIXER = 0.5, 0.25


def _chances() -> Doubles:
    """[pips, lands drawn, sources among 17 lands]: the chance of drawing enough sources."""
    table = np.ones((_MOST_PIPS + 1, _MOST_DRAWN + 1, USUAL_LANDS + 2))
    for drawn in range(_MOST_DRAWN + 1):
        for sources in range(USUAL_LANDS + 1):
            ways = [
                comb(sources, hits) * comb(USUAL_LANDS - sources, drawn - hits)
                if hits <= drawn
                else 0
                for hits in range(_MOST_PIPS)
            ]
            table[1:, drawn, sources] = ways
    table[1:, :, :-1] = table[1:, :, :-1].cumsum(axis=0)
    totals = np.array([comb(USUAL_LANDS, drawn) for drawn in range(_MOST_DRAWN + 1)])
    table[1:, :, :-1] = 1 - table[1:, :, :-1] / totals[:, None]
    return table


_CHANCES = _chances()
_BITS = 2 ** np.arange(len(COLORS))
_BASICS_HELD = np.arange(2 ** len(COLORS))[:, None] & _BITS > 0


def color_needs(card: Card) -> Counter[str]:
    """Its pips, by the colours that can pay them. Either half of a split card will do."""
    if card.is_land:
        return Counter()
    halves = [Counter(face.cost.pips) for face in card.castable_faces]
    if len(halves) > 1 and all(len(half) == 1 for half in halves):
        either = in_color_order("".join(pip for half in halves for pip in half))
        return Counter({either: min(half.total() for half in halves)})
    return min(halves, key=lambda half: (len(half), half.total()))


def usual_turn(card: Card) -> int:
    """The turn on which it needs its colours. An X counts as 2."""
    return min(max(card.mana_value + 2 * card.front.cost.x_count, 2), _MOST_DRAWN - 1)


def is_counterspell(card: Card) -> bool:
    return bool(card.features.get("counterspell"))


def counts_colors(card: Card) -> bool:
    """Whether it grows with the number of a deck's colours."""
    return any(card.features.get(f"mechanic:{name}") for name in ("converge", "domain", "sunburst"))


def signposted_triples(cards: Iterable[Card]) -> list[str]:
    """The three-colour decks that these cards were made for."""
    gold = defaultdict[str, float](float)
    for card in cards:
        gold[card.colors] += how_often_opened(card) * card.in_boosters
    return [triple for triple in COLOR_TRIPLES if gold[triple] >= _GOLD_OF_A_TRIPLE]


@dataclass(frozen=True)
class _Supply:
    """Counts a deck's sources. A fetch is a source only of the basics that the deck holds."""

    made: Doubles
    fetchers: Indices
    fetched: Doubles
    """[row of `_BASICS_HELD`, fetcher, what is wanted]"""
    basic_type: Doubles

    def __call__(self, decks: Doubles) -> Doubles:
        sources: Doubles = decks @ self.made
        if self.fetchers.size:
            held = (decks @ self.basic_type > 0) @ _BITS
            sources += np.einsum("df,dfw->dw", decks[:, self.fetchers], self.fetched[held])
        return sources


@dataclass(frozen=True)
class Mana:
    """A *need* is some pips of one colour, or of one hybrid, on a spell of some mana value."""

    is_land: Doubles
    makes: Doubles
    """[card, colour]"""
    fetches: Doubles
    basic_type: Doubles
    needs: Doubles
    """[card, need]"""
    need_colors: Doubles
    """[need, colour]"""
    need_pips: NDArray[np.int64]
    need_cost: NDArray[np.int64]
    need_sources: Doubles
    """The fewest lands of its colour that a built deck may have."""

    @classmethod
    def of(cls, cards: Sequence[Card]) -> "Mana":
        places: dict[tuple[str, int, int, bool], int] = {}
        held = []
        supplied = np.array([supplied_colors(card) for card in cards], float)
        for at, card in enumerate(cards):
            cost = usual_turn(card)
            for colors, pips in color_needs(card).items():
                need = colors, min(pips, _MOST_PIPS), cost, pips > 1 or is_counterspell(card)
                held.append((at, places.setdefault(need, len(places))))
            if not card.is_land and supplied[at].any():
                share = _CHEAP_FIXER if card.mana_value <= 3 else _COSTLY_FIXER
                supplied[at] *= [0 if color in card.colors else share for color in COLORS]
        needs = np.zeros((len(cards), len(places)))
        for place in held:
            needs[place] = 1
        basic_type = np.array(
            [[c.name == name for name in BASIC_LANDS.values()] for c in cards], float
        )
        return cls(
            np.array([card.is_land or card.is_basic_land for card in cards], float),
            np.maximum(supplied[:, 0], basic_type),
            supplied[:, 1],
            basic_type,
            needs,
            np.array([[c in need[0] for c in COLORS] for need in places], float).reshape(-1, 5),
            np.array([need[1] for need in places], np.int64),
            np.array([need[2] for need in places], np.int64),
            np.where([need[3] for need in places], FEWEST_SOURCES_IF_DEMANDING, FEWEST_SOURCES),
        )

    def among(self, cards: NDArray[np.int64]) -> "Mana":
        """The same for decks that have columns for these cards only, which is much quicker."""
        used = self.needs[cards].any(axis=0)
        return replace(
            self,
            is_land=self.is_land[cards],
            makes=self.makes[cards],
            fetches=self.fetches[cards],
            basic_type=self.basic_type[cards],
            needs=self.needs[cards][:, used],
            need_colors=self.need_colors[used],
            need_pips=self.need_pips[used],
            need_cost=self.need_cost[used],
            need_sources=self.need_sources[used],
        )

    @cached_property
    def pips(self) -> Doubles:
        """[card, colour]. A hybrid pip asks little of either colour."""
        shares = self.need_colors / self.need_colors.sum(axis=1, keepdims=True) ** 3
        return np.asarray(self.needs * self.need_pips @ shares)

    def _supply(self, wanted: Doubles, lands_only: bool) -> "_Supply":
        lands = self.is_land[:, None]
        makes = lands * (self.makes > _RELIABLE) if lands_only else self.makes
        fetches = lands * self.fetches if lands_only else self.fetches
        made, fetchers = (makes[:, None] * wanted).max(axis=2), np.flatnonzero(fetches.any(axis=1))
        found = (_BASICS_HELD[:, None] * fetches[fetchers]) @ wanted.T > 0
        more = np.maximum(found * fetches[fetchers].max(axis=1)[:, None] - made[fetchers], 0)
        return _Supply(made, fetchers, more, self.basic_type)

    @cached_property
    def land_sources(self) -> "_Supply":
        """[deck, colour]: the lands that make or fetch it for any spell."""
        return self._supply(np.eye(len(COLORS)), lands_only=True)

    @cached_property
    def need_lands(self) -> "_Supply":
        """[deck, need]: the same."""
        return self._supply(self.need_colors, lands_only=True)

    @cached_property
    def _sources(self) -> "_Supply":
        return self._supply(self.need_colors, lands_only=False)

    def shortfall(self, decks: Doubles) -> Doubles:
        """[deck, need]: the sources that are missing for its spells to be worth playing."""
        missing = np.maximum(self.need_sources - self.need_lands(decks), 0)
        return np.asarray(missing * (decks @ self.needs > 0))

    @cached_property
    def _needed_colors(self) -> Doubles:
        """[card, colour]: those that it cannot be cast without."""
        is_only = self.need_colors == self.need_colors.sum(axis=1, keepdims=True)
        return np.asarray(np.minimum(self.needs @ is_only, 1))

    def main_shortfall(self, decks: Doubles) -> Doubles:
        """[deck, colour]: the sources that a main colour lacks. Three cannot all have so many."""
        is_main = decks @ self._needed_colors > MOST_SPLASHED
        wanted = np.minimum(decks @ self.is_land // 2, FEWEST_SOURCES_IF_MAIN)
        wanted *= is_main.sum(axis=1) <= 2
        return np.asarray(np.maximum(wanted[:, None] - self.land_sources(decks), 0) * is_main)

    def faults(self, decks: Doubles) -> Doubles:
        """[deck]: all the sources that it lacks."""
        return np.asarray(
            self.shortfall(decks).sum(axis=1) + self.main_shortfall(decks).sum(axis=1)
        )

    def castable(self, decks: Doubles) -> Doubles:
        """[on curve or late, deck, card]: its chance of having its colours, given enough lands."""
        sources = self._sources(decks)
        lands = np.maximum(decks @ self.is_land, 1)[:, None]
        return self._castable_with(np.minimum(sources / lands, 1) * USUAL_LANDS)

    def usually_castable(self) -> Doubles:
        """The same in a two-colour deck that is split evenly."""
        colors = np.minimum(self.need_colors.sum(axis=1), 1.3)
        return self._castable_with((colors * (USUAL_LANDS + 1) / 2)[None])

    def _castable_with(self, sources: Doubles) -> Doubles:
        whole = sources.astype(np.int64)
        cells = self._rows_of_chances + whole
        low, high = _CHANCES.take(cells), _CHANCES.take(cells + 1)
        chances = low + (sources - whole) * (high - low)
        return np.asarray(np.exp(np.log(np.maximum(chances, 1e-9)) @ self.needs.T))

    @cached_property
    def _rows_of_chances(self) -> Indices:
        """[on curve or late, 1, need]: where each starts in the flattened table."""
        on_curve = self.need_cost + 1
        drawn = np.stack([on_curve, np.maximum(on_curve, _LANDS_BY_THE_LATE_GAME)])[:, None]
        return np.asarray(np.ravel_multi_index((self.need_pips, drawn, 0), _CHANCES.shape))
