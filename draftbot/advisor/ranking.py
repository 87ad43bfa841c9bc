"""A pack's cards by the chance that a person takes them, with all that is known of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from draftbot.advisor.reasons import Explainer
from draftbot.cards.card import Card
from draftbot.cards.statistics import CardStatistics
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.core.errors import DraftbotError
from draftbot.decks.build_options import can_build
from draftbot.decks.builder import builder_of
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.evaluator.deck_scorer import win_chance
from draftbot.models.picks.inputs import add_history, situations_of

_UNKNOWN = CardStatistics()


class Situation(NamedTuple):
    pack: Sequence[Card]
    pool: Sequence[Card] = ()
    seen: Sequence[Sequence[Card]] = ()
    """The packs of the picks just before, oldest first."""

    def after_taking(self, name: str) -> "Situation":
        """The same pack, with this card moved to the pool."""
        pack, pool, seen = self
        at = [card.name for card in pack].index(name)
        left = [*pack[:at], *pack[at + 1 :]]
        return Situation(left, [*pool, pack[at]], [*seen, pack] if seen else [])


@dataclass(frozen=True)
class Pick:
    """One card of a pack, as ranked. A figure that is not known is None."""

    card: str
    probability: float
    """That a person takes it."""
    strength: float
    """Log odds of being taken as a first pick, against the set's median card."""
    fit: float
    """What this pool and draft add to those odds, against the pack's other cards."""
    maindeck_probability: float | None
    """That it makes the deck if taken."""
    predicted_win_rate: float
    """Of the deck that this draft ends in, if it is taken."""
    gih_win_rate: float | None
    gih_games: int
    average_last_seen: float | None
    times_seen: int
    colors: str
    mana_cost: str
    rarity: str
    copies: int
    comes_back: float | None = None
    """This and the next three come from looking ahead. That it is still there when the pack returns."""
    interval: tuple[float, float] | None = None
    """95%, of `predicted_win_rate`. Only plausible cards are tried."""
    lead_margin: float | None = None
    """95%, of that rate's distance from the likeliest pick's, which is known far better."""
    imagined_drafts: int = 0
    reasons: tuple[str, ...] = ()
    """Why it ranks where it does, the weightiest first."""
    average_pick: float | None = None
    arena_name: str | None = None
    """Where Arena shows another name than `card`."""


def rank(context: SetContext, situation: Situation) -> list[Pick]:
    (pack, pool, seen), scorer, evaluator = situation, context.scorer, context.evaluator
    if not pack:
        raise DraftbotError("the pack is empty. Name at least one card.")
    if len(seen) > len(pool):
        raise DraftbotError(
            f"{len(seen)} packs were seen earlier but the pool has {len(pool)} cards. "
            "Give the whole pool, and leave the current pack out of those seen."
        )
    offered, pack_size = _vectors(context, [pack]), context.catalog.pack_size
    held = _vectors(context, [pool])
    inputs = situations_of(offered, held, pack_size)
    if seen:
        made = np.arange(len(pool) - len(seen), len(pool) + 1)
        recent = evaluator.places_of([*pool[-len(seen) :], pack[0]])
        packs = _vectors(context, [*seen, pack])
        in_order = packs[np.arange(len(packs)), recent].all()
        add_history(inputs, made, packs, recent if in_order else None, pack_size)
    scores = scorer.score(inputs)
    places = np.flatnonzero(offered[0])
    fit = scores.logits[0, places] - scorer.first_pick_logits[places]
    chances = scores.probabilities[0, places].astype(np.float64)
    knows_maindeck = context.model.manifest.training.get("learned_maindeck")
    rates = win_chance(evaluator.logits_after(held, 0 * places, places))
    if len(pool) + 1 >= evaluator.picks:
        rates = _final_win_rates(context, pool, places, rates)
    columns = (
        places,
        chances / chances.sum(),
        scorer.first_pick_logits[places].astype(np.float64).round(3),
        (fit - fit.mean()).astype(np.float64).round(3),
        scores.maindeck[0, places].astype(np.float64).round(4),
        rates.round(4),
    )
    reasons = iter(_explainer(context).reasons(places, scores.outputs, held[0]))
    picks = []
    for at, chance, strength, edge, maindeck, rate in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        card = context.catalog.cards[at]
        real = context.statistics.get(card.name, _UNKNOWN)
        picks.append(
            Pick(
                card=card.name,
                probability=chance,
                strength=strength,
                fit=edge,
                maindeck_probability=maindeck if knows_maindeck else None,
                predicted_win_rate=rate,
                gih_win_rate=real.gih_win_rate,
                gih_games=real.gih_games,
                average_last_seen=real.average_last_seen,
                times_seen=real.times_seen,
                colors=card.colors,
                mana_cost=card.mana_cost,
                rarity=card.rarity,
                copies=int(offered[0, at]),
                reasons=next(reasons),
                average_pick=real.average_pick,
                arena_name=card.arena_name or None,
            )
        )
    return sorted(picks, key=lambda pick: -pick.probability)


def _final_win_rates(
    context: SetContext, pool: Sequence[Card], offered: Indices, otherwise: Doubles
) -> Doubles:
    """At the last pick there is nothing left to estimate: each card gets the rate of its built deck."""
    rates = otherwise.copy()
    for at, place in enumerate(offered):
        if can_build(whole := [*pool, context.evaluator.cards[place]]):
            rates[at] = context.evaluator.estimate(builder_of(context).build(whole).main).value
    return rates


@once_per_set
def _explainer(context: SetContext) -> Explainer:
    return Explainer(context.scorer)


def _vectors(context: SetContext, lists: Sequence[Sequence[Card]]) -> Floats:
    return context.evaluator.counted(lists)[:, : len(context.catalog)].astype(np.float32)
