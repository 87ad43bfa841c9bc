"""The builds that a person might make of a pool. Bots play the first; the builder improves on all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS, COLOR_TRIPLES, COLORS, in_color_order
from draftbot.core.arrays import Doubles, Floats, Indices, Mask
from draftbot.decks.build_options import FEWEST_SPELLS, BuildOptions, is_castable
from draftbot.decks.deck import DECK_SIZE, Deck, is_splashable
from draftbot.decks.mana_base import LAND_COUNTS, lands_for_curve, with_basics
from draftbot.models.decks.model import DeckModel, bundled_deck_model
from draftbot.models.evaluator.mana import MOST_SPLASHED, is_counterspell, signposted_triples
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.shape import USUAL_SPELLS
from draftbot.models.picks.model import SetScorer

_DRAFTED_POOL = 45
_ENOUGH_SPELLS = DECK_SIZE - LAND_COUNTS[-1]
_MOST_DRAFTED_LANDS = 12
_PAIRS_TRIED, _TRIPLES_TRIED = 4, 2
_SPLASH_SIZE = 2
_DECKS_AT_ONCE = 128


@dataclass(frozen=True)
class _Plan:
    """One way to build a pool, short of its land count and basics."""

    colors: str
    """As in `BuildOptions`, or empty for any."""
    spells: Indices
    """Those that it may play, in the order that it would."""
    lands: Indices
    land_chances: Floats


class Proposer:
    def __init__(
        self, scorer: SetScorer, evaluator: Evaluator, model: DeckModel | None = None
    ) -> None:
        self._evaluator, self._cards = evaluator, evaluator.cards
        self._model = model or bundled_deck_model()
        self._encoder = self._model.encoder(scorer)
        self._strengths = self._encoder.strengths
        self._mana = evaluator.shape.mana
        self._is_land = self._mana.is_land > 0
        self._basics = evaluator.places_of(map(Card.basic_land, COLORS))
        self._supplies = (self._mana.makes > 0.5) | (self._mana.fetches > 0)
        # Cards of one cost are cast alike, so one answers for all.
        costs = [(card.is_land, card.mana_cost, is_counterspell(card)) for card in self._cards]
        alike = dict(zip(costs, self._cards, strict=True))
        self._samples, self._sample_of = [*alike.values()], np.array([*map([*alike].index, costs)])
        self._castable, self._splashable = cache(self._find_castable), cache(self._find_splashable)
        self._is_three_color_set = bool(signposted_triples(self._cards))

    def proposals(self, pool: Indices, options: BuildOptions) -> list[tuple[str, list[int]]]:
        """Builds to start from, short of their basics, each with the colours that it keeps to."""
        pinned = self._evaluator.places_of(options.pinned)
        return [
            (plan.colors, self._chosen(plan, options.lands or self._lands_for(plan), pinned))
            for plan in self._plans(np.sort(pool), options)
        ]

    def chances(self, pool: Indices) -> Floats:
        """That a person plays each copy of a drafted pool."""
        return self._chances([pool], [np.ones(len(pool), bool)])[0]

    def persons_build(self, pool: Indices, chances: Floats) -> list[int]:
        """The likeliest cards, short of the basics."""
        plan = self._natural_plan(pool, chances)
        return self._chosen(plan, self._lands_for(plan), pool[:0])

    def build_all(self, pools: Sequence[Indices]) -> list[Deck]:
        """As bots build: the network's first proposal, with no regard to the evaluator."""
        decks: list[Deck] = []
        for start in range(0, len(pools), _DECKS_AT_ONCE):
            chunk = pools[start : start + _DECKS_AT_ONCE]
            decks += self._bots_decks(
                [np.sort(pool[~np.isin(pool, self._basics)]) for pool in chunk]
            )
        return decks

    def _bots_decks(self, pools: Sequence[Indices]) -> list[Deck]:
        views = [self._first_view(pool) for pool in pools]
        lists = []
        for pool, chances in zip(pools, self._chances(pools, views), strict=True):
            lists.append(self.persons_build(pool, chances))
        counts = with_basics(self._mana, self._counted(lists, np.arange(len(self._cards))))
        return [
            self._deck(chosen, basics).from_pool([self._cards[at] for at in pool])
            for pool, chosen, basics in zip(pools, lists, counts[:, self._basics], strict=True)
        ]

    def _plans(self, pool: Indices, options: BuildOptions) -> Iterator[_Plan]:
        """A build is planned alike whether its colours were asked for or not."""
        if options.colors is not None:
            colors = [options.main_and_splash]
        else:
            (chances,) = self._chances([pool], [self._first_view(pool)])
            yield (natural := self._natural_plan(pool, chances))
            colors = self._likely_colors(pool, self._main_colors(pool, chances), natural)
        views = [self._view(pool, main, splash) for main, splash in colors]
        for own, chances in zip(colors, self._chances([pool] * len(views), views), strict=True):
            yield self._plan(pool, chances, *own, must_splash=True)

    def _likely_colors(self, pool: Indices, first: str, natural: _Plan) -> list[tuple[str, str]]:
        """Main colours, each alone and with its most promising splashes."""
        found = []
        for main in dict.fromkeys([first, *self._deep_colors(pool)]):
            if self._castable(main)[pool].sum() >= FEWEST_SPELLS:
                found.append((main, ""))
            splashes = (len(main) == 2) + (is_sealed(pool) or (main == first and len(main) == 2))
            found += [(main, color) for color in self._splashes(pool, main)[:splashes]]
        played = natural.spells[:USUAL_SPELLS]
        splashed = played[~self._castable(first)[played]]
        found += [
            (first, color) for color in COLORS if self._castable(first, color)[splashed].any()
        ]
        return [*dict.fromkeys(found)]

    def _first_view(self, pool: Indices) -> Mask:
        """A sealed pool is cut to what a drafter of its deepest colours would hold."""
        if not is_sealed(pool):
            return np.ones(len(pool), bool)
        return self._view(pool, self._by_depth(pool, COLOR_PAIRS)[0], extras=4)

    def _view(self, pool: Indices, main: str, splash: str = "", extras: int = 0) -> Mask:
        """The copies that the network is shown."""
        supplied = self._supplies[pool] @ _color_mask(main + splash)
        lands = self._is_land[pool] & (
            (supplied >= 2) | (supplied == self._supplies[pool].sum(axis=1))
        )
        fits = self._castable(main, splash)[pool] | lands
        order = np.argsort(-(self._strengths[pool] + 99 * fits), kind="stable")
        return np.asarray(order.argsort() < min(fits.sum() + extras, _DRAFTED_POOL))

    def _chances(self, pools: Sequence[Indices], views: Sequence[Mask]) -> list[Floats]:
        """That a person plays each copy. Those that were not shown follow, below 0, by strength."""
        shown = [pool[view] for pool, view in zip(pools, views, strict=True)]
        found = []
        for pool, view, chances in zip(
            pools, views, self._model.chances(self._encoder, shown), strict=True
        ):
            found.append(np.tanh(self._strengths[pool] / 4) - 1)
            found[-1][view] = chances
        return found

    def _by_depth(self, pool: Indices, choices: Sequence[str]) -> list[str]:
        castable = np.array([self._castable(colors)[pool] for colors in choices])
        depth = np.sort(np.maximum(self._strengths[pool] + 2.5, 0.1) * castable)[:, -USUAL_SPELLS:]
        return [choices[at] for at in np.argsort(-depth.sum(axis=1), kind="stable")]

    def _deep_colors(self, pool: Indices) -> list[str]:
        def deep(choices: Sequence[str], most: int) -> list[str]:
            best = self._by_depth(pool, choices)[:most]
            return [
                colors for colors in best if self._castable(colors)[pool].sum() >= _ENOUGH_SPELLS
            ]

        pairs = deep(COLOR_PAIRS, _PAIRS_TRIED)
        return (
            pairs + deep(COLOR_TRIPLES, _TRIPLES_TRIED)
            if self._is_three_color_set or is_sealed(pool) or not pairs
            else pairs
        )

    def _main_colors(self, pool: Indices, chances: Floats) -> str:
        """The pair that the network plays most of, and any colour that is more than a splash."""
        played = np.maximum(chances, 0)
        main = max(COLOR_PAIRS, key=lambda pair: played @ self._castable(pair)[pool])
        while len(main) < len(COLORS):
            wider = [in_color_order(main + color) for color in COLORS if color not in main]
            best = max(wider, key=lambda colors: (played + 1e-3) @ self._castable(colors)[pool])
            added = (played > 0.5) @ (self._castable(best) & ~self._castable(main))[pool].astype(
                int
            )
            playable = (self._castable(main) | self._splashable(main))[pool].sum()
            if added <= MOST_SPLASHED and playable >= min(
                FEWEST_SPELLS, (~self._is_land[pool]).sum()
            ):
                break
            main = best
        return main

    def _natural_plan(self, pool: Indices, chances: Floats) -> _Plan:
        return self._plan(pool, chances, self._main_colors(pool, chances), COLORS)

    def _plan(
        self, pool: Indices, chances: Floats, main: str, splash: str = "", must_splash: bool = False
    ) -> _Plan:
        in_main, usable = self._castable(main)[pool], self._castable(main, splash)[pool]
        # A splash has to earn its place; a filler in the main colours does not.
        priority = chances - 0.3 * (~in_main & (chances < 0.5))
        if must_splash:
            splashed = np.flatnonzero(usable & ~in_main)
            splashed = splashed[np.argsort(-chances[splashed], kind="stable")]
            priority[splashed[MOST_SPLASHED * len(splash) :]] -= 9
            for color in splash:
                without = self._castable((main + splash).replace(color, ""))
                priority[splashed[~without[pool[splashed]]][:1]] += 18
        order = np.argsort(-priority, kind="stable")
        lands = order[self._is_land[pool[order]]]
        colors = "" if splash == COLORS else main + splash.lower()
        return _Plan(colors, pool[order[usable[order]]], pool[lands], chances[lands])

    def _splashes(self, pool: Indices, main: str) -> list[str]:
        """The colours whose best cards would add to the pair, the most promising first."""
        is_main, strengths = self._castable(main)[pool], self._strengths
        wanted = pool[self._splashable(main)[pool] & ~is_main & (strengths[pool] > 0)]
        wanted = wanted[np.argsort(-strengths[wanted], kind="stable")]
        fewest = max(_ENOUGH_SPELLS - is_main.sum(), 1)
        best = {
            color: strengths[wanted[self._castable(main, color)[wanted]][:_SPLASH_SIZE]]
            for color in COLORS
            if color not in main
        }
        enough = (color for color in best if len(best[color]) >= fewest)
        return sorted(enough, key=lambda color: -best[color] @ best[color])

    def _lands_for(self, plan: _Plan) -> int:
        return lands_for_curve([self._cards[at] for at in plan.spells[:USUAL_SPELLS]])

    def _chosen(self, plan: _Plan, lands: int, pinned: Indices) -> list[int]:
        """Its spells, best first, and then its drafted lands."""
        pinned_spells, pinned_lands = (
            pinned[self._is_land[pinned] == kind].tolist() for kind in (False, True)
        )
        spells = _pinned_first(pinned_spells, plan.spells.tolist())
        spells = spells[: max(DECK_SIZE - lands, len(pinned_spells))]
        needs = self._mana.need_colors[self._mana.needs[spells].any(axis=0)]
        colors = (
            needs[needs.sum(axis=1) == 1].any(axis=0) if needs.size else np.zeros(len(COLORS), bool)
        )
        supplies = self._supplies[plan.lands]
        useful = (supplies & colors).sum(axis=1)
        is_liked = (plan.land_chances > 0.5) & ((useful > 0) | ~supplies.any(axis=1))
        is_needed = (useful >= 2) & (
            (plan.land_chances < 0) | (colors.sum() > 2) & (plan.land_chances > 0.1)
        )
        drafted = _pinned_first(pinned_lands, plan.lands[is_liked | is_needed].tolist())
        return spells + drafted[: min(_MOST_DRAFTED_LANDS, DECK_SIZE - len(spells) - 3)]

    def _counted(self, lists: Sequence[Sequence[int]], columns: Indices) -> Doubles:
        places = (np.searchsorted(columns, np.array(cards, np.int64)) for cards in lists)
        return np.array([np.bincount(cards, minlength=len(columns)) for cards in places], float)

    def _deck(self, chosen: Sequence[int], basics: Doubles) -> Deck:
        places = [*chosen, *self._basics.repeat(basics.astype(int)).tolist()]
        return Deck(tuple(self._cards[at] for at in places))

    def _find_castable(self, main: str, splash: str = "") -> Mask:
        if splash:
            return self._castable(main) | self._castable(
                in_color_order(main + splash)
            ) & self._splashable(main)
        found = np.array([is_castable(card, main) for card in self._samples], bool)
        return found.take(self._sample_of)

    def _find_splashable(self, main: str) -> Mask:
        found = np.array([is_splashable(card, main) for card in self._samples], bool)
        return found.take(self._sample_of)


def is_sealed(pool: Indices) -> bool:
    return len(pool) > _DRAFTED_POOL


def _color_mask(colors: str) -> NDArray[np.int64]:
    return np.array([color in colors for color in COLORS], np.int64)


def _pinned_first(pinned: list[int], ranked: list[int]) -> list[int]:
    waiting, rest = Counter(pinned), []
    for card in ranked:
        if waiting[card]:
            waiting[card] -= 1
        else:
            rest.append(card)
    return pinned + rest
