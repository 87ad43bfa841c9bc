"""What to take from one pack, which is several cards in pick-two, and why."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from draftbot.advisor.likely_archetypes import LikelyArchetype, likely_archetypes
from draftbot.advisor.ranking import Figures, Pick, Situation, figures_for, why_not_scored
from draftbot.advisor.recommendation import Options, is_basic
from draftbot.advisor.sentence import grounds_for, over, with_a_reason
from draftbot.cards.mana import BASIC_LANDS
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

    @property
    def why_no_advice(self) -> str:
        """Empty unless too few cards are known for the best of them to mean much."""
        pack, unknown = self.situation.pack, len(self.unknown)
        known = sum(not card.is_basic_land for card in pack) if unknown else 0
        has_choice = known + unknown > self.take
        if not unknown or (pack and not has_choice) or known >= max(unknown, self.take + 1):
            return ""
        if not pack:
            return "no card in this pack is known"
        verb = "is" if unknown == 1 else "are"
        return f"{unknown} of the {unknown + len(pack)} cards in this pack {verb} unknown"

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
    """Empty, like `picks`, if there is no advice."""
    reason: str
    """Why those beat the best card left, or why there is no advice."""
    picks: list[Pick]
    """The advised card, and then the others by the chance that a person takes them."""
    later_picks: list[list[Pick]]
    """A ranking for each further card that this turn takes."""
    imagined_drafts: int
    archetypes: list[LikelyArchetype]
    """Where the pool is heading, before this pick."""


def figures_of_packs(packs: Sequence[tuple[SetContext, Pack]]) -> list[Figures | None]:
    """Each set's are scored together. A pack that gets no advice, or is refused, has none."""
    by_set = defaultdict[SetContext, dict[int, Situation]](dict)
    for at, (context, pack) in enumerate(packs):
        if not (pack.why_no_advice or why_not_scored(pack.situation)):
            by_set[context][at] = pack.situation
    found: dict[int, Figures] = {}
    for context, situations in by_set.items():
        found |= zip(situations, figures_for(context, [*situations.values()]), strict=True)
    return [*map(found.get, range(len(packs)))]


def advise(
    context: SetContext, pack: Pack, limit: Limit = Limit(), figures: Figures | None = None
) -> Advice:
    if why := pack.why_no_advice:
        return _advice(context, pack, [[]], [], why)
    situation, think = (
        pack.situation,
        limit.think if limit.think and pack.can_look_ahead(context) else 0,
    )
    if limit.think and not think and len(set(situation.pack)) > 1:
        lacking = "pack or the pool" if context.spec.is_whole_set else "set"
        log.warning("There is no looking ahead, since not all of the %s is known.", lacking)
    options = Options(context, situation, pack.take, figures)
    if think:
        options.look_ahead(think, limit.seed, pack.picks_a_turn)
    rankings = list(map(with_a_reason, options.rankings()))
    return _advice(context, pack, rankings, *_take_and_reason(context, pack, rankings))


def _advice(
    context: SetContext, pack: Pack, rankings: list[list[Pick]], take: list[str], reason: str
) -> Advice:
    return Advice(
        context.code,
        context.model.name,
        context.trained_on_set,
        [*context.scorer.hints_used],
        *context.basis,
        context.evaluator.sources,
        take=take,
        reason=reason,
        picks=rankings[0],
        later_picks=rankings[1:],
        imagined_drafts=sum(pick.imagined_drafts for pick in rankings[0]),
        archetypes=likely_archetypes(context, pack.situation.pool),
    )


def cards_to_take(pack: Pack, best: Sequence[str]) -> list[str]:
    """From the best of its known cards. One that is unknown is still worth more than a basic land."""
    basics = [name for name in best if name in BASIC_LANDS.values()]
    return [*(name for name in best if name not in basics), *pack.unknown, *basics][: pack.take]


def _take_and_reason(
    context: SetContext, pack: Pack, rankings: Sequence[Sequence[Pick]]
) -> tuple[list[str], str]:
    take = cards_to_take(pack, [ranked[0].card for ranked in rankings])
    known = [ranked[0].card for ranked in rankings if not is_basic(ranked[0])]
    left = [pick for pick in rankings[-1][1:] if not is_basic(pick) and pick.card not in take]
    if known and left:
        rival = max(left, key=lambda pick: pick.predicted_win_rate)
        among = ", of the known cards" if pack.unknown else ""
        grounds = grounds_for(context, pack.situation.pool, rankings[: len(known)], rival.card)
        return take, over(rival.card, grounds, among)
    if len(take) > len(known) and pack.unknown:
        return take, "an unknown card may be playable, and basic lands are free"
    if not known:
        return take, "only basic lands are left"
    if any(map(is_basic, rankings[-1])):
        return take, "the rest are basic lands"
    return take, "it is the only choice" if len(take) == 1 else "there is no other choice"
