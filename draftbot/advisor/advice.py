"""What to take from one pack, which is several cards in pick-two, and why."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from draftbot.advisor.likely_archetypes import LikelyArchetype, likely_archetypes
from draftbot.advisor.ranking import Pick, Situation
from draftbot.advisor.recommendation import is_basic, recommend
from draftbot.core.records import HIDDEN
from draftbot.drafting.limit import Limit
from draftbot.models.context import SetContext

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pack:
    """A pick to be made. Both numbers count from 0."""

    situation: Situation
    pack_number: int
    pick_number: int
    picks_a_turn: int = 1
    take: int = 1
    """How many of those are still to be made."""
    unknown: Sequence[str] = ()
    """The labels of its cards that cannot be ranked."""
    is_partial: bool = False
    """The pack or the pool is known to lack cards."""

    def can_look_ahead(self, context: SetContext) -> bool:
        """That needs the whole set to open packs from, and a choice to be made."""
        has_choice = len(set(self.situation.pack)) > 1
        return has_choice and context.spec.is_whole_set and not self.is_partial


@dataclass(frozen=True)
class Advice:
    set: str
    model: str
    trained_on_set: bool
    hints: list[str]
    rests_on: str
    how_to_improve: str
    evidence: list[str]
    take: list[str]
    reason: str
    picks: list[Pick]
    """The advised card, and then the others by the chance that a person takes them."""
    later_picks: list[list[Pick]]
    """A ranking for each further card that this turn takes."""
    imagined_drafts: int
    archetypes: list[LikelyArchetype]
    """Where the pool is heading, before this pick."""
    reasons: list[str] = field(metadata=HIDDEN)
    """One for each card to take."""


def advise(context: SetContext, pack: Pack, limit: Limit = Limit()) -> Advice:
    situation, think = pack.situation, limit.think if pack.can_look_ahead(context) else 0
    if limit.think and not think and len(set(situation.pack)) > 1:
        lacking = "pack or the pool" if context.spec.is_whole_set else "set"
        log.warning("There is no looking ahead, since not all of the %s is known.", lacking)
    rankings = [recommend(context, situation, think, limit.seed, pack.picks_a_turn)]
    for _ in range(min(pack.take, len(situation.pack)) - 1):
        situation = situation.after_taking(rankings[-1][0].card)
        rankings.append(recommend(context, situation))
    taking = _cards_and_reasons(rankings, pack.unknown)[: pack.take]
    return Advice(
        context.code,
        context.model.name,
        context.trained_on_set,
        context.scorer.hints_used,
        *context.basis,
        context.evaluator.sources,
        take=[card for card, _ in taking],
        reason=taking[0][1] if len(taking) == 1 else ". ".join(map(": ".join, taking)),
        picks=rankings[0],
        later_picks=rankings[1:],
        imagined_drafts=sum(pick.imagined_drafts for pick in rankings[0]),
        archetypes=likely_archetypes(context, pack.situation.pool),
        reasons=[why for _, why in taking],
    )


def _cards_and_reasons(
    rankings: Sequence[Sequence[Pick]], unknown: Sequence[str]
) -> list[tuple[str, str]]:
    worth_taking = [ranked for ranked in rankings if not is_basic(ranked[0])]
    start = "the best of the cards that are known; " if unknown else ""
    return [
        *((ranked[0].card, start + _reason_for(ranked)) for ranked in worth_taking),
        *((name, "it may be playable, and basic lands are free") for name in unknown),
        *(
            (ranked[0].card, "only basic lands are left")
            for ranked in rankings[len(worth_taking) :]
        ),
    ]


def _reason_for(picks: Sequence[Pick]) -> str:
    """For taking the first of these."""
    best, *others = [pick for pick in picks if not is_basic(pick)] or picks[:1]
    if not others:
        return "it is the only choice" if len(picks) == 1 else "the rest are basic lands"
    second, reasons = others[0], list(best.reasons) or ["it is the best here"]
    if second.probability > best.probability:
        lead = 100 * (best.predicted_win_rate - second.predicted_win_rate)
        usual = f"more people take {second.card}, but this wins {lead:.1f} points more"
        return "; ".join([usual, *reasons[:1]])
    is_close = second.probability > 0.7 * best.probability
    return "; ".join([*reasons[:2], f"{second.card} is close"] if is_close else reasons)
