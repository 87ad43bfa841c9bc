"""Refining a ranked pack by looking ahead."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from draftbot.advisor.ranking import Figures, Pick, Situation
from draftbot.core.errors import DraftbotError
from draftbot.drafting.field import look_ahead_of
from draftbot.drafting.lookahead import DRAFTS_A_SECOND, Outlook
from draftbot.drafting.pods import PodRules
from draftbot.drafting.rollout import Moment
from draftbot.models.context import SetContext
from draftbot.models.picks.inputs import PACKS

MOST_SECONDS = 600


def think(
    context: SetContext,
    situation: Situation,
    figures: Figures,
    seconds: float,
    seed: int = 0,
    picks_a_turn: int = 1,
    also: Sequence[str] = (),
) -> Outlook:
    """The cards named in `also` are tried however seldom people take them."""
    if not 0 < seconds <= MOST_SECONDS:
        raise DraftbotError(f"think for more than 0 and at most {MOST_SECONDS} seconds.")
    (pack, pool, seen), catalog = situation, context.catalog
    if len(pool) >= PACKS * max(catalog.pack_size, len(pack)) + PACKS:
        raise DraftbotError(f"a pool of {len(pool)} cards leaves no draft to look ahead in.")
    places_of = context.evaluator.places_of
    passed = {
        made: places_of((Counter(earlier) - Counter([pool[made]])).elements())
        for made, earlier in enumerate(seen, len(pool) - len(seen))
    }
    moment, places = Moment(places_of(pack), places_of(pool), passed), figures.places
    wanted = places.searchsorted(places_of(map(catalog.find, also))).tolist()
    look_ahead = look_ahead_of(context, PodRules.for_picks_a_turn(picks_a_turn))
    drafts = round(DRAFTS_A_SECOND * seconds)
    return look_ahead.outlook(
        moment, figures.probabilities, drafts, seed, seconds, wanted, figures.played
    )


def with_outlook(picks: Sequence[Pick], names: Sequence[str], outlook: Outlook) -> list[Pick]:
    """`names` are in the outlook's order."""

    def refined(pick: Pick) -> Pick:
        at, rate = names.index(pick.card), pick.predicted_win_rate
        pick = replace(pick, comes_back=float(outlook.comes_back[at]))
        if not outlook.is_tried[at]:
            return pick
        error, margin = float(outlook.errors[at]), float(outlook.margins[at])
        interval = rate - error, rate + error
        return replace(pick, interval=interval, lead_margin=margin, imagined_drafts=outlook.drafts)

    return [*map(refined, picks)]
