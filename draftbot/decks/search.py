"""Decks of one pool as rows of counts, and climbing from any of them to the best nearby."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.core.arrays import Doubles, Indices
from draftbot.decks.build_options import BuildOptions, is_castable
from draftbot.decks.deck import DECK_SIZE, MOST_SPLASHED, Deck
from draftbot.decks.mana_base import with_basics
from draftbot.models.evaluator.model import Evaluator

# In log odds. A fault outweighs any gain, and a smaller gain than this is rounding.
_FAULT, LEAST_GAIN = 10.0, 1e-4
_WEAKEST_TRIED = 7
_NO_CARD = np.array([-1])


@dataclass(frozen=True)
class Rules:
    """A request as bounds on sums of a deck's counts."""

    sums: Doubles
    """[card, bound]"""
    fewest: Doubles
    most: Doubles

    def faults(self, decks: Doubles) -> Doubles:
        sums = decks @ self.sums
        return np.asarray(np.abs(sums - np.clip(sums, self.fewest, self.most)).sum(axis=1))


class Workbench:
    """Its columns are the pool's cards and the basic lands."""

    def __init__(self, evaluator: Evaluator, pool: Sequence[Card]) -> None:
        basics = [Card.basic_land(color) for color in COLORS]
        self._evaluator, self._columns = evaluator, np.unique(evaluator.places_of([*pool, *basics]))
        self.pool = [card for card in pool if not card.is_basic_land]
        self.cards = [evaluator.cards[at] for at in self._columns]
        self.scorer = evaluator.deck_scorer.among(self._columns)
        self.mana = self.scorer.shape.mana
        self._stock = self.counts([*pool, *basics * DECK_SIZE])
        self._is_basic = self.mana.basic_type.any(axis=1)
        self._change = np.eye(len(self.cards) + 1, len(self.cards))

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
        order = np.argsort(self.mana.is_land, kind="stable")
        main = order.repeat(counts[order].astype(int))
        return Deck(tuple(self.cards[at] for at in main)).from_pool(self.pool)

    def rules(self, options: BuildOptions) -> Rules:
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
                needs = fits * where([not card.playable_in(others) for card in self.cards])
                most = max(MOST_SPLASHED, float(needs @ pinned)) if color in splash else np.inf
                bounds.append((needs, needs.any(), most))
        sums, fewest, most = zip(*bounds, strict=True)
        return Rules(np.column_stack(sums), np.array(fewest, float), np.array(most, float))

    def faults(self, decks: Doubles, rules: Rules) -> Doubles:
        """Against the request, and spells with too few lands to be worth playing."""
        return np.asarray(rules.faults(decks) * _FAULT + self.mana.shortfall(decks).sum(axis=1))

    def swaps(self, deck: Doubles, rules: Rules) -> tuple[Indices, Indices, Doubles]:
        """Each card out, card in and resulting deck, with -1 for no card. None adds a fault."""
        outs, ins, decks = self._neighbours(deck, None)
        faults = self.faults(np.vstack([deck, decks]), rules)
        kept = faults[1:] <= faults[0]
        return outs[kept], ins[kept], decks[kept]

    def _neighbours(self, deck: Doubles, cuts: Indices | None) -> tuple[Indices, Indices, Doubles]:
        mana, size = self.mana, deck.sum()
        is_needed = mana.basic_type @ mana.need_colors.T @ (deck @ mana.needs) > 0
        is_supplied = mana.needs @ (mana.need_lands(deck[None])[0] < mana.need_sources) == 0
        ins = np.flatnonzero((deck < self._stock) & is_supplied & (is_needed | ~self._is_basic))
        outs = np.flatnonzero(deck) if cuts is None else cuts
        ins, outs = (
            (_NO_CARD if size > DECK_SIZE else ins),
            (_NO_CARD if size < DECK_SIZE else outs),
        )
        outs, ins = np.tile(outs, len(ins)), np.repeat(ins, len(outs))
        outs, ins = outs[outs != ins], ins[outs != ins]
        return outs, ins, deck - self._change[outs] + self._change[ins]

    def scores(self, decks: Doubles, rules: Rules) -> Doubles:
        return self.scorer.logits(decks) - _FAULT * self.faults(decks, rules)

    def climbed(self, decks: Doubles, rules: Sequence[Rules], is_quick: bool = False) -> Doubles:
        """Each after the best swap for as long as one gains. A quick climb cuts only weak cards."""
        decks, active = decks.copy(), list(range(len(decks)))
        while active:
            outs = self._weakest(decks[active]) if is_quick else [None] * len(active)
            tried = []
            for at, cuts in zip(active, outs, strict=True):
                rows = np.vstack([decks[at], self._neighbours(decks[at], cuts)[2]])
                faults = rules[at].faults(rows)
                tried.append(rows[faults <= faults[0]])
            rows = np.vstack(tried)
            asked = np.concatenate(
                [rules[at].faults(d) for at, d in zip(active, tried, strict=True)]
            )
            faults = asked * _FAULT + self.mana.shortfall(rows).sum(axis=1)
            scores = self.scorer.logits(rows) - _FAULT * faults
            by_deck = np.split(scores, np.cumsum([len(rows) for rows in tried])[:-1])
            for at, rows, found in zip(list(active), tried, by_deck, strict=True):
                if found.max() > found[0] + LEAST_GAIN:
                    decks[at] = rows[found.argmax()]
                else:
                    active.remove(at)
        return decks

    def _weakest(self, decks: Doubles) -> list[Indices]:
        values = np.where(self.mana.is_land > 0, -np.inf, self.scorer.card_values(decks))
        orders = np.argsort(np.where(decks > 0, values, np.inf), axis=1, kind="stable")
        lands = (decks > 0) @ self.mana.is_land
        counts = np.minimum(lands + _WEAKEST_TRIED, (decks > 0).sum(axis=1)).astype(int)
        return [order[:count] for order, count in zip(orders, counts, strict=True)]
