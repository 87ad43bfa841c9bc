"""Which colours look open: good cards that arrive later than they usually last."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from draftbot.cards.mana import COLORS
from draftbot.datasets.logged import Turn
from draftbot.drafting.pods import DIRECTIONS
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.ratings import how_often_opened

_OTHER_DIRECTION = 0.35
_EXAMPLES = 2


@dataclass(frozen=True)
class Signal:
    color: str
    score: float
    """Against the other colours, in rough standard deviations."""
    verdict: Literal["open", "unclear", "cut"]
    late_cards: list[str]
    """Those that count most."""


@once_per_set
def _usual_places(context: SetContext) -> dict[str, tuple[float, str]]:
    """For each coloured card, the share of an average pack that is better, and its colours."""
    strengths = context.scorer.first_pick_logits.tolist()
    ranked = sorted(zip(strengths, context.catalog, strict=True), key=lambda item: -item[0])
    weights = [how_often_opened(card) * card.in_boosters for _, card in ranked]
    places, better, total = {}, 0.0, sum(weights) or 1
    for (_, card), weight in zip(ranked, weights, strict=True):
        if card.colors:
            places[card.name] = (better / total, card.colors)
        better += weight
    return places


@once_per_set
def _names(context: SetContext) -> frozenset[str]:
    return frozenset(card.name for card in context.catalog)


def signals_of(context: SetContext, turns: Sequence[Turn], picks_a_turn: int = 1) -> list[Signal]:
    """In colour order; none before a passed pack has been seen.

    A pack that is mostly unknown is left out: its few known cards would speak for all of it.
    """
    names = _names(context)
    passed = [
        turn
        for turn in turns
        if turn.pick_number and 2 * sum(map(names.__contains__, turn.pack)) >= len(turn.pack) > 0
    ]
    if not passed:
        return []
    places, size = _usual_places(context), context.catalog.pack_size
    still_to_pass = DIRECTIONS[min(turns[-1].pack_number, len(DIRECTIONS) - 1) :]
    evidence = {color: Counter[str]() for color in COLORS}
    for turn in passed:
        # Neighbours who will pass no more packs matter less.
        matters = DIRECTIONS[turn.pack_number % len(DIRECTIONS)] in still_to_pass
        for name in filter(places.__contains__, turn.pack):
            place, colors = places[name]
            # Nobody fights over a weak card, so its lateness says little.
            late = max(turn.pick_number * picks_a_turn - place * size, 0) * (1 - place) ** 2
            for color in colors:
                hundredths = 100 * late * (1 if matters else _OTHER_DIRECTION) / len(colors)
                evidence[color][name] += round(hundredths)
    mean = sum(sightings.total() for sightings in evidence.values()) / 100 / len(COLORS)
    signals = []
    for color, cards in evidence.items():
        score = round((cards.total() / 100 - mean) / (2 * mean + 1) ** 0.5, 2)
        late_cards = [name for name, amount in cards.most_common(_EXAMPLES) if amount]
        verdict: Literal["open", "unclear", "cut"] = (
            "open" if score >= 1 else "cut" if score <= -1 else "unclear"
        )
        signals.append(Signal(color, score, verdict, late_cards))
    return signals
