"""Decks of one pool as rows of counts, and climbing from any of them to the best nearby."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.core.arrays import Doubles, Indices, Mask
from draftbot.decks.build_options import BuildOptions, is_castable
from draftbot.decks.deck import DECK_SIZE, Deck
from draftbot.decks.mana_base import with_basics
from draftbot.models.evaluator.mana import MOST_SPLASHED
from draftbot.models.evaluator.model import Estimate, Evaluator, differences_from_first

# In log odds. A fault outweighs any gain, and a smaller gain than this is rounding.
_FAULT, LEAST_GAIN = 10.0, 1e-4
# Of swaps of a spell for a spell, a land for a spell, a spell for a land, and a land for a land.
_MOST_TRIED = np.array([24, 12, 12, 40])
_NO_CARD = np.array([-1])
_BASICS = [Card.basic_land(color) for color in COLORS]


@dataclass(frozen=True)
class Rules:
    """A request as bounds on sums of a deck's counts."""

    sums: Doubles
    """[card, bound]"""
    fewest: Doubles
    most: Doubles

    def faults(self, decks: Doubles) -> Doubles:
        sums = decks @ self.sums
        beyond = np.maximum(np.maximum(self.fewest - sums, sums - self.most), 0)
        return np.asarray(beyond @ np.ones(len(self.most)))


class _Swap(NamedTuple):
    out: int
    into: int
    score: float


class Workbench:
    """Its columns are the pool's cards and the basic lands. It rates no deck twice."""

    def __init__(self, evaluator: Evaluator, pool: Sequence[Card]) -> None:
        drafted = evaluator.places_of(card for card in pool if not card.is_basic_land)
        basics = evaluator.places_of(_BASICS)
        self._evaluator, self._columns = evaluator, np.union1d(drafted, basics)
        self.cards = [evaluator.cards[at] for at in self._columns.tolist()]
        self.scorer = evaluator.deck_scorer.among(self._columns)
        self.mana = self.scorer.shape.mana
        self._drafted = self._counted(drafted)
        self.stock = tuple(sorted(drafted.tolist()))
        """The places of the pool's cards in the set."""
        self._most = self._drafted + DECK_SIZE * self._counted(basics)
        self._is_basic = self.mana.basic_type.any(axis=1)
        self._basics_needed = self.mana.needs @ self.mana.need_colors @ self.mana.basic_type.T
        self._change = np.eye(len(self.cards) + 1, len(self.cards))
        self._decks: dict[bytes, Deck] = {}
        self._rules: dict[BuildOptions, Rules] = {}
        self._logits: dict[bytes, float] = {}
        self._card_values: dict[bytes, Doubles] = {}

    def counts(self, cards: Sequence[Card]) -> Doubles:
        return self._counted(self._evaluator.places_of(cards))

    def _counted(self, places: Indices | Sequence[int]) -> Doubles:
        return np.bincount(self._columns.searchsorted(places), minlength=len(self.cards)).astype(
            float
        )

    def filled(self, lists: Sequence[Sequence[int]]) -> Doubles:
        """From the places of their cards in the set, with basic lands added."""
        return with_basics(self.mana, np.array([self._counted(places) for places in lists]))

    def deck(self, counts: Doubles) -> Deck:
        if (key := counts.tobytes()) not in self._decks:
            order = np.argsort(self.mana.is_land, kind="stable")
            spare = np.maximum(self._drafted - counts, 0)
            lists = (order.repeat(each[order].astype(int)).tolist() for each in (counts, spare))
            cards = [tuple([self.cards[at] for at in places]) for places in lists]
            self._decks[key] = Deck(cards[0], cards[1])
        return self._decks[key]

    def logits(self, decks: Doubles) -> Doubles:
        keys = _keys(decks)
        if new := {key: at for at, key in enumerate(keys) if key not in self._logits}:
            read = self.scorer.read(decks[[*new.values()]])
            self._card_values.update(zip(new, self.scorer.card_values_of(read), strict=True))
            self._logits.update(zip(new, self.scorer.logits_of(read).tolist(), strict=True))
        return np.array([self._logits[key] for key in keys])

    def differences(self, decks: Sequence[Deck]) -> list[Estimate]:
        """Of each of the others from the first."""
        rows = np.array([self.counts(deck.main) for deck in decks])
        return differences_from_first(*self.scorer.logits_and_errors(rows))[1:]

    def rules(self, options: BuildOptions) -> Rules:
        if options not in self._rules:
            self._rules[options] = self._rules_of(options)
        return self._rules[options]

    def _rules_of(self, options: BuildOptions) -> Rules:
        def where(wanted: Sequence[bool]) -> Doubles:
            return np.array(wanted, float)

        pinned, eye = self.counts(options.pinned), self._change
        bounds = [(eye[at], pinned[at], np.inf) for at in np.flatnonzero(pinned)]
        bounds.append((where([card in options.banned for card in self.cards]), 0, 0))
        if options.lands:
            bounds.append((self.mana.is_land, options.lands, options.lands))
        if options.colors:
            main, splash = options.main_and_splash
            fits = where([is_castable(card, main, splash) for card in self.cards])
            bounds.append(((1 - self.mana.is_land - fits) * (pinned == 0), 0, 0))
            for color in main + splash:
                others = (main + splash).replace(color, "")
                needs = fits * where([not is_castable(card, others) for card in self.cards])
                most = max(MOST_SPLASHED, float(needs @ pinned)) if color in splash else np.inf
                bounds.append((needs, needs.any(), most))
        sums, fewest, most = zip(*bounds, strict=True)
        return Rules(np.column_stack(sums), np.array(fewest, float), np.array(most, float))

    def faults(self, decks: Doubles, rules: Rules) -> Doubles:
        """Against the request, and spells with too few lands to be worth playing."""
        return np.asarray(rules.faults(decks) * _FAULT + self.mana.faults(decks))

    def swaps(self, deck: Doubles, rules: Rules) -> tuple[Indices, Indices, Doubles]:
        """Each card out, card in and resulting deck, with -1 for no card. None adds a fault."""
        outs, ins, decks = self._neighbours(deck)
        faults = self.faults(np.vstack([deck, decks]), rules)
        kept = faults[1:] <= faults[0]
        return outs[kept], ins[kept], decks[kept]

    def _neighbours(self, deck: Doubles) -> tuple[Indices, Indices, Doubles]:
        size = deck.sum()
        ins = _NO_CARD if size > DECK_SIZE else np.flatnonzero(self._can_add(deck[None]))
        outs = _NO_CARD if size < DECK_SIZE else np.flatnonzero(deck)
        added, removed = np.nonzero(ins[:, None] != outs)
        outs, ins = outs[removed], ins[added]
        return outs, ins, deck - self._change[outs] + self._change[ins]

    def _can_add(self, decks: Doubles) -> Mask:
        """[deck, card]: the spare spells that its lands can cast, and the lands of any use."""
        mana = self.mana
        is_supplied = (mana.need_lands(decks) < mana.need_sources) @ mana.needs.T == 0
        is_needed = (decks @ self._basics_needed > 0) | ~self._is_basic
        return np.asarray((decks < self._most) & is_supplied & is_needed)

    def scores(self, decks: Doubles, rules: Rules) -> Doubles:
        return self.logits(decks) - _FAULT * self.faults(decks, rules)

    def climbed(self, deck: Doubles, rules: Rules) -> Doubles:
        """After the best swap for as long as one gains."""
        while True:
            rows = np.vstack([deck, self._neighbours(deck)[2]])
            faults = self.faults(rows, rules)
            # No gain is worth a further fault.
            rows, faults = rows[faults <= faults[0]], faults[faults <= faults[0]]
            scores = self.logits(rows) - _FAULT * faults
            if scores.max() <= scores[0] + LEAST_GAIN:
                return deck
            deck = rows[scores.argmax()]

    def improved(self, decks: Doubles, rules: Sequence[Rules]) -> Doubles:
        """Quicker than a climb: it tries only promising swaps, and makes several at once.

        The decks have 40 cards. They go in step, since a call of the scorer costs as much as
        a hundred more rows in it.
        """
        best, tried = decks.copy(), dict(enumerate(decks))
        highest = np.full(len(decks), -np.inf)
        self.logits(decks)
        while tried:
            values = np.array([self._card_values[key] for key in _keys(best[[*tried]])])
            nearby = self._nearby(np.array([*tried.values()]), values, [rules[at] for at in tried])
            for (at, deck), (score, swaps) in zip([*tried.items()], nearby, strict=True):
                top = swaps[0].score if swaps else score
                is_higher = top > highest[at] + LEAST_GAIN / 2
                if is_higher:
                    best[at], highest[at] = self._after(deck, swaps[:1]), top
                if is_higher and swaps:
                    tried[at] = self._after(deck, swaps)
                elif (best[at] != deck).any():
                    # The swaps got in each other's way, so it goes on from the best of them.
                    tried[at] = best[at].copy()
                else:
                    del tried[at]
        return best

    def _nearby(
        self, decks: Doubles, values: Doubles, rules: Sequence[Rules]
    ) -> Iterator[tuple[float, list[_Swap]]]:
        """Each deck's score, and those of its promising swaps that gain, best first."""
        owners, outs, ins = self._promising(decks, values)
        rows = decks[owners] - self._change[outs] + self._change[ins]
        starts = owners.searchsorted(np.arange(len(decks) + 1))
        parts = zip(rules, pairwise(starts.tolist()), strict=True)
        faults = np.concatenate([own.faults(rows[start:end]) for own, (start, end) in parts])
        faults = faults * _FAULT + self.mana.faults(rows)
        kept, scores = faults <= faults[starts[owners]], np.full(len(rows), -np.inf)
        scores[kept] = self.logits(rows[kept]) - _FAULT * faults[kept]
        gaining = np.flatnonzero(scores > scores[starts[owners]] + LEAST_GAIN)
        gaining = gaining[np.argsort(-scores[gaining], kind="stable")]
        swaps: list[list[_Swap]] = [[] for _ in rules]
        columns = (column[gaining].tolist() for column in (owners, outs, ins, scores))
        for owner, *swap in zip(*columns, strict=True):
            swaps[owner].append(_Swap(*swap))
        return zip(scores[starts[:-1]].tolist(), swaps, strict=True)

    def _promising(self, decks: Doubles, values: Doubles) -> tuple[Indices, Indices, Indices]:
        """The deck, the card out and the card in. For each deck in turn: no change, the likeliest
        spells for spells, a land more or fewer, and lands for lands.
        """
        is_swap = (decks > 0)[:, :, None] & self._can_add(decks)[:, None] & (self._change[:-1] == 0)
        is_swap[:, 0, 0] = True
        owners, cells = np.divmod(np.flatnonzero(is_swap), len(self.cards) ** 2)
        outs, ins = np.divmod(cells, len(self.cards))
        is_land = self.mana.is_land > 0
        worth = np.where(is_land, 0, values)
        losses = np.where(cells, worth[owners, outs] - worth[owners, ins], -np.inf)
        kinds = (is_land[outs] + 2 * is_land[ins]) * (cells > 0)
        order = np.lexsort((losses, groups := owners * len(_MOST_TRIED) + kinds))
        ranks = np.arange(len(order)) - groups[order].searchsorted(groups[order])
        kept = order[ranks < _MOST_TRIED[kinds[order]]]
        return owners[kept], outs[kept], ins[kept]

    def _after(self, deck: Doubles, swaps: Sequence[_Swap]) -> Doubles:
        """Each in turn, unless its card has moved already. All lands count as one card."""
        deck, moved, is_land = deck.copy(), set[int](), self.mana.is_land
        for out, into, _ in swaps:
            if moved.isdisjoint(cards := [-1 if is_land[at] else at for at in (out, into)]):
                moved.update(cards)
                deck[out] -= 1
                deck[into] += 1
        return deck


def _keys(decks: Doubles) -> list[bytes]:
    counts = decks.astype(np.uint16, order="C")
    keys: list[bytes] = counts.view(f"V{counts.itemsize * counts.shape[1]}").ravel().tolist()
    return keys
