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
# Of swaps of a spell for a spell, a land for a spell, a spell for a land, and a land for a land.
_MOST_TRIED = (24, 12, 12, 40)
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
        self._decks: dict[bytes, Deck] = {}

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
            main = order.repeat(counts[order].astype(int)).tolist()
            self._decks[key] = Deck(tuple(self.cards[at] for at in main)).from_pool(self.pool)
        return self._decks[key]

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
        outs, ins, decks = self._neighbours(deck)
        faults = self.faults(np.vstack([deck, decks]), rules)
        kept = faults[1:] <= faults[0]
        return outs[kept], ins[kept], decks[kept]

    def _neighbours(self, deck: Doubles) -> tuple[Indices, Indices, Doubles]:
        outs, ins = self._swaps(deck)
        return outs, ins, deck - self._change[outs] + self._change[ins]

    def _swaps(self, deck: Doubles) -> tuple[Indices, Indices]:
        mana, size = self.mana, deck.sum()
        is_needed = mana.basic_type @ mana.need_colors.T @ (deck @ mana.needs) > 0
        is_supplied = mana.needs @ (mana.need_lands(deck[None])[0] < mana.need_sources) == 0
        ins = np.flatnonzero((deck < self._stock) & is_supplied & (is_needed | ~self._is_basic))
        outs = np.flatnonzero(deck)
        ins, outs = (
            (_NO_CARD if size > DECK_SIZE else ins),
            (_NO_CARD if size < DECK_SIZE else outs),
        )
        outs, ins = np.tile(outs, len(ins)), np.repeat(ins, len(outs))
        return outs[outs != ins], ins[outs != ins]

    def scores(self, decks: Doubles, rules: Rules) -> Doubles:
        return self.scorer.logits(decks) - _FAULT * self.faults(decks, rules)

    def climbed(self, deck: Doubles, rules: Rules) -> Doubles:
        """After the best swap for as long as one gains."""
        while True:
            rows = _as_allowed(deck, self._neighbours(deck)[2], rules)
            scores = self.scores(rows, rules)
            if scores.max() <= scores[0] + LEAST_GAIN:
                return deck
            deck = rows[scores.argmax()]

    def improved(self, decks: Doubles, rules: Sequence[Rules]) -> Doubles:
        """Quicker than a climb: it tries only promising swaps, and makes several at once."""
        best, tried = decks.copy(), dict(enumerate(decks))
        highest = np.full(len(decks), -np.inf)
        while tried:
            values = self.scorer.card_values(np.array([*tried.values()]))
            nearby = [
                _as_allowed(deck, self._promising(deck, worth), rules[at])
                for (at, deck), worth in zip(tried.items(), values, strict=True)
            ]
            logits = self.scorer.logits(np.vstack(nearby))
            by_deck = np.split(logits, np.cumsum([len(rows) for rows in nearby])[:-1])
            for at, rows, found in zip(list(tried), nearby, by_deck, strict=True):
                scores = found - _FAULT * self.faults(rows, rules[at])
                top = scores.argmax() if scores.max() > scores[0] + LEAST_GAIN else 0
                is_higher = scores[top] > highest[at] + LEAST_GAIN / 2
                if is_higher:
                    best[at], highest[at] = rows[top], scores[top]
                if is_higher and top:
                    tried[at] = self._together(rows, scores)
                elif (best[at] != rows[0]).any():
                    # The swaps got in each other's way, so it goes on from the best of them.
                    tried[at] = best[at].copy()
                else:
                    del tried[at]
        return best

    def _promising(self, deck: Doubles, values: Doubles) -> Doubles:
        """Lands for lands, the likeliest spells for spells, and a land more or fewer."""
        outs, ins = self._swaps(deck)
        if deck.sum() == DECK_SIZE:
            is_land = self.mana.is_land > 0
            worth = np.where(is_land, 0, values)
            order = np.argsort(worth[outs] - worth[ins], kind="stable")
            kinds = is_land[outs[order]] + 2 * is_land[ins[order]]
            kept = [order[kinds == kind][:most] for kind, most in enumerate(_MOST_TRIED)]
            outs, ins = (side[np.concatenate(kept)] for side in (outs, ins))
        return np.asarray(deck - self._change[outs] + self._change[ins])

    def _together(self, rows: Doubles, scores: Doubles) -> Doubles:
        """The first row after its best swap, and then each swap of other spells that gains."""
        start, deck = rows[0], rows[scores.argmax()].copy()
        for at in np.argsort(-scores, kind="stable")[1:]:
            if scores[at] <= scores[0] + LEAST_GAIN:
                break
            change = rows[at] - start
            is_changed = change != 0
            if change.any() and not ((deck != start) | (self.mana.is_land > 0))[is_changed].any():
                deck += change
        return np.asarray(deck if deck.sum() == DECK_SIZE else rows[scores.argmax()])


def _as_allowed(deck: Doubles, others: Doubles, rules: Rules) -> Doubles:
    """The deck, and then those of the others that keep to the request as well as it does."""
    rows = np.vstack([deck, others])
    faults = rules.faults(rows)
    return np.asarray(rows[faults <= faults[0]])
