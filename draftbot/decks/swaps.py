"""Changing a deck by one card: the swaps that would gain most."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from draftbot.cards.card import Card
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.deck import DECK_SIZE, Deck, as_built
from draftbot.decks.search import Workbench
from draftbot.models.evaluator.model import Estimate, Evaluator, differences_from_first

_CUTS_SHOWN = 5
# In log odds: a tenth of a point, the least that shows, and a point.
_LEAST_GAIN_SHOWN, _CLOSE = 0.004, 0.04


@dataclass(frozen=True)
class Swap:
    out: Card | None
    """None in a deck of under 40 cards."""
    into: Card | None
    """None in a deck of over 40 cards, which needs nothing in its place."""
    gain: Estimate


def best_swaps(evaluator: Evaluator, deck: Deck) -> list[Swap]:
    """Best first, with no card twice. Each gain is for that swap alone.

    Where none gains, it is the closest call, with a card of the sideboard if one is close.
    """
    bench = Workbench(evaluator, [*deck.main, *deck.spare])
    counts = bench.counts(deck.main)
    outs, ins, decks = bench.swaps(counts, bench.rules(deck.options or BuildOptions()))
    logits = bench.scorer.logits(np.vstack([counts, decks]))
    gains, chosen, used = logits[1:] - logits[0], list[int](), set[int]()
    least = _LEAST_GAIN_SHOWN if len(deck.main) == DECK_SIZE else -np.inf
    for at in np.argsort(-gains, kind="stable").tolist():
        if gains[at] < least or len(chosen) == _CUTS_SHOWN:
            break
        if used.isdisjoint(cards := {int(outs[at]), int(ins[at])} - {-1}):
            chosen.append(at)
            used |= cards
    can_work = np.flatnonzero(bench.scorer.shape.idle(counts[None])[0, ins] < 1)
    if not chosen and can_work.size:
        is_close = (gains > -_CLOSE) & (bench.mana.basic_type[ins].sum(axis=1) == 0)
        chosen = [int(can_work[np.lexsort((gains[can_work], is_close[can_work]))[-1]])]
    logits, errors = bench.scorer.logits_and_errors(np.vstack([counts, decks[chosen]]))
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
