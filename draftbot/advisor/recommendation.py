"""Which card to take. `pick`, `watch`, the page, practice and `review` all ask here."""

import math
from collections.abc import Sequence
from dataclasses import replace

from draftbot.advisor.ranking import Pick, Situation, rank
from draftbot.cards.mana import BASIC_LANDS
from draftbot.cards.statistics import ASSUMED_SAMPLE
from draftbot.drafting.choice import choose
from draftbot.models.context import SetContext

_Z = 1.96
_WIN_RATE_A_LOGIT = 0.25
_USUAL_MAINDECK_RATE = 0.6
# Estimates are rounded, and a lead this small is worth no one's attention.
_LEAST_MARGIN = 0.001
# Real win rates closer than this may differ only by the decks and players that use the cards.
_LEAST_GIH_GAP = 0.03


def is_basic(pick: Pick) -> bool:
    return pick.card in BASIC_LANDS.values()


def recommend(
    context: SetContext,
    situation: Situation,
    think: float = 0,
    seed: int = 0,
    picks_a_turn: int = 1,
) -> list[Pick]:
    """The card to take, and then the others by the chance that a person takes them."""
    ranked = rank(context, situation)
    usual, *others = [pick for pick in ranked if not is_basic(pick)] or ranked
    rivals = [pick for pick in others if _has_better_results(pick, usual)]
    margins = [lead_margin(context, usual, pick) for pick in rivals]
    advised = _chosen(usual, rivals, margins)
    if think:
        from draftbot.advisor import thinking  # noqa: PLC0415 (start-up time)

        found = thinking.think(
            context, ranked, situation, think, seed, picks_a_turn, [usual.card, advised.card]
        )
        ranked = sorted(found, key=lambda pick: -pick.probability)
        advised = after_looking_ahead(ranked, advised)
    return [advised, *(pick for pick in ranked if pick.card != advised.card)]


def after_looking_ahead(ranked: Sequence[Pick], advised: Pick) -> Pick:
    """`ranked` have the look-ahead's figures, likeliest first. `advised` is the advice before it."""
    same = next(pick for pick in ranked if pick.card == advised.card)
    usual = ranked[0]
    if is_basic(usual):
        return same
    rivals = [
        pick
        for pick in ranked[1:]
        if pick.lead_margin is not None
        and not is_basic(pick)
        and (usual.gih_win_rate is None or _has_better_results(pick, usual))
    ]
    chosen = _chosen(usual, rivals, [max(pick.lead_margin or 0, _LEAST_MARGIN) for pick in rivals])
    # A few hundred drafts are noisy: they undo a clear lead only by showing that there is none.
    if chosen is usual and same.predicted_win_rate > usual.predicted_win_rate:
        return replace(advised, comes_back=same.comes_back, imagined_drafts=same.imagined_drafts)
    return chosen


def lead_margin(context: SetContext, first: Pick, second: Pick) -> float:
    """95%, of the difference between two cards' predicted win rates, without looking ahead."""
    evaluator = context.evaluator
    doubts = evaluator.doubt[
        evaluator.places_of(map(context.catalog.find, (first.card, second.card)))
    ]
    # Doubt about a card matters only as far as the card gets played.
    errors = (
        doubt
        * (_USUAL_MAINDECK_RATE if pick.maindeck_probability is None else pick.maindeck_probability)
        for doubt, pick in zip(doubts.tolist(), (first, second), strict=True)
    )
    return max(round(_Z * _WIN_RATE_A_LOGIT * math.hypot(*errors), 4), _LEAST_MARGIN)


def _has_better_results(pick: Pick, usual: Pick) -> bool:
    """People judge colours, curve and mana well. What they misjudge is how much a card wins."""
    if pick.gih_win_rate is None or usual.gih_win_rate is None:
        return False
    chance = math.sqrt(sum(0.25 / (card.gih_games or ASSUMED_SAMPLE) for card in (pick, usual)))
    return pick.gih_win_rate - usual.gih_win_rate > math.hypot(_LEAST_GIH_GAP, _Z * chance)


def _chosen(usual: Pick, rivals: Sequence[Pick], margins: Sequence[float]) -> Pick:
    picks = [usual, *rivals]
    leads = [pick.predicted_win_rate - usual.predicted_win_rate for pick in picks]
    at = choose([pick.probability for pick in picks], leads, [0, *margins])
    return replace(picks[at], lead_margin=margins[at - 1]) if at else usual
