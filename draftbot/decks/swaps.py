"""Changing a deck one card at a time: the swaps that would gain most, and the deck they lead to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.core.arrays import Doubles, Indices
from draftbot.decks.build_options import BuildOptions, is_castable
from draftbot.decks.deck import DECK_SIZE, Deck, as_built
from draftbot.decks.mana_base import LAND_COUNTS
from draftbot.models.evaluator.model import Estimate, Evaluator, differences_from_first

_CUTS_SHOWN = 5
# In log odds: a tenth of a point, and three tenths.
_LEAST_GAIN_SHOWN, _LEAST_GAIN_TAKEN = 0.004, 0.012


@dataclass(frozen=True)
class Swap:
    out: Card | None
    """None in a deck of under 40 cards."""
    into: Card | None
    """None in a deck of over 40 cards, which needs nothing in its place."""
    gain: Estimate


class _Workbench:
    """Decks of one pool, as counts over its cards and the basic lands."""

    def __init__(self, evaluator: Evaluator, pool: Sequence[Card]) -> None:
        basics = [Card.basic_land(color) for color in COLORS]
        self._evaluator, self._columns = evaluator, np.unique(evaluator.places_of([*pool, *basics]))
        self.cards = [evaluator.cards[at] for at in self._columns]
        self.deck_scorer = evaluator.deck_scorer.among(self._columns)
        self._mana = self.deck_scorer.shape.mana
        self.stock = self.counts([*pool, *basics * DECK_SIZE])

    def counts(self, cards: Sequence[Card]) -> Doubles:
        return np.asarray(self._evaluator.counted([cards])[0, self._columns])

    def swaps(self, deck: Doubles) -> tuple[Indices, Indices, Doubles]:
        """Each card out, card in and resulting deck, with -1 for no card. No swap harms the mana."""
        is_needed = self._mana.basic_type @ self._mana.need_colors.T @ (deck @ self._mana.needs) > 0
        ins = np.flatnonzero((deck < self.stock) & (is_needed | ~self._mana.basic_type.any(axis=1)))
        ins = ins[self._is_supplied(deck)[ins]]
        if deck.sum() > DECK_SIZE:
            ins = np.array([-1])
        outs = np.flatnonzero(deck) if deck.sum() >= DECK_SIZE else np.array([-1])
        outs, ins = (grid.ravel() for grid in np.meshgrid(outs, ins))
        change = np.eye(len(deck) + 1, len(deck))
        decks = deck - change[outs] + change[ins]
        shortfalls = self._mana.shortfall(np.vstack([deck, decks])).sum(axis=1)
        is_sound = (shortfalls[1:] <= shortfalls[0]) & (outs != ins)
        return outs[is_sound], ins[is_sound], decks[is_sound]

    def _is_supplied(self, deck: Doubles) -> NDArray[np.bool_]:
        sources = self._mana.land_sources(deck[None], self._mana.need_colors)[0]
        return np.array(self._mana.needs @ (sources < self._mana.need_sources) == 0, bool)


def best_swaps(evaluator: Evaluator, deck: Deck) -> list[Swap]:
    """Best first, with no card twice. Each gain is for that swap alone."""
    bench = _Workbench(evaluator, [*deck.main, *deck.spare])
    counts = bench.counts(deck.main)
    outs, ins, decks = bench.swaps(counts)
    logits = bench.deck_scorer.logits(np.vstack([counts, decks]))
    gains, chosen, used = logits[1:] - logits[0], list[int](), set[int]()
    for at in np.argsort(-gains, kind="stable").tolist():
        if (gains[at] < _LEAST_GAIN_SHOWN and len(deck.main) == DECK_SIZE) or len(
            chosen
        ) == _CUTS_SHOWN:
            break
        if used.isdisjoint(cards := {int(outs[at]), int(ins[at])} - {-1}):
            chosen.append(at)
            used |= cards
    logits, errors = bench.deck_scorer.logits_and_errors(np.vstack([counts, decks[chosen]]))
    differences = differences_from_first(logits, errors)
    cards_or_none = [*bench.cards, None]
    return [
        Swap(cards_or_none[outs[at]], cards_or_none[ins[at]], gain)
        for at, gain in zip(chosen, differences[1:], strict=True)
    ]


def of_deck_size(evaluator: Evaluator, deck: Deck) -> Deck:
    """After the best cuts or additions that bring it to 40 cards, as far as there are any."""
    pool = [card for card in (*deck.main, *deck.spare) if not card.is_basic_land]
    while len(deck.main) != DECK_SIZE and (swaps := best_swaps(evaluator, deck)):
        main = Counter([*deck.main, swaps[0].into]) - Counter([swaps[0].out])
        deck = as_built([card for card in main.elements() if card]).from_pool(pool)
    return deck


def optimized(evaluator: Evaluator, built: Deck, options: BuildOptions = BuildOptions()) -> Deck:
    """The best deck that swaps lead to from any of the builder's. It is never rated below those."""
    pool = [card for card in (*built.main, *built.spare) if not card.is_basic_land]
    bench = _Workbench(evaluator, options.allowed(pool))
    starts = [built, *built.alternatives.values()]
    ends = np.array([_climbed(bench, bench.counts(deck.main), options) for deck in starts])
    best = ends[bench.deck_scorer.logits(ends).argmax()]
    if (best == bench.counts(built.main)).all():
        return built
    main = [
        card for card, copies in zip(bench.cards, best, strict=True) for _ in range(int(copies))
    ]
    deck = Deck(tuple(sorted(main, key=lambda card: card.is_land))).from_pool(pool)
    return replace(deck, is_built=True, alternatives=built.with_alternatives())


def _climbed(bench: _Workbench, deck: Doubles, options: BuildOptions) -> Doubles:
    pinned, is_land = bench.counts(options.pinned), bench.deck_scorer.shape.mana.is_land
    start = round(float(deck @ is_land))
    land_counts = [start] if options.lands else [start, *LAND_COUNTS]
    fewest, most = min(land_counts), max(land_counts)
    is_allowed, splashes = np.ones(len(deck), bool), np.zeros((len(deck), 0))
    if options.colors is not None:
        main, splash = options.main_and_splash
        is_allowed = np.array(
            [card.is_land or is_castable(card, main, splash) for card in bench.cards]
        )
        others = [(main + splash).replace(color, "") for color in splash]
        splashes = np.array(
            [
                [not (card.is_land or card.playable_in(colors)) for colors in others]
                for card in bench.cards
            ]
        )
    while True:
        _, ins, decks = bench.swaps(deck)
        lands = decks @ is_land
        is_legal = (
            is_allowed[ins] & (decks >= pinned).all(axis=1) & (fewest <= lands) & (lands <= most)
        )
        decks = np.vstack([deck, decks[is_legal & (decks @ splashes > 0).all(axis=1)]])
        logits = bench.deck_scorer.logits(decks)
        if logits.max() < logits[0] + _LEAST_GAIN_TAKEN:
            return deck
        deck = decks[logits.argmax()]
