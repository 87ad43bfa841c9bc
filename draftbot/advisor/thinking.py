"""Refining a ranked pack by looking ahead."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from draftbot.advisor.ranking import Pick, Situation
from draftbot.core.errors import DraftbotError
from draftbot.drafting.field import look_ahead_of
from draftbot.drafting.lookahead import DRAFTS_A_SECOND
from draftbot.drafting.pods import PodRules
from draftbot.drafting.rollout import Moment
from draftbot.models.context import SetContext
from draftbot.models.picks.inputs import PACKS

MOST_SECONDS = 600


def think(
    context: SetContext,
    picks: Sequence[Pick],
    situation: Situation,
    seconds: float,
    seed: int = 0,
    picks_a_turn: int = 1,
    also: Sequence[str] = (),
) -> list[Pick]:
    """The choice comes first.

    The cards named in `also` are tried however seldom people take them.
    """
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
    offered = places_of(catalog.find(pick.card) for pick in picks)
    probabilities = np.zeros(len(catalog), np.float32)
    probabilities[offered] = [pick.probability for pick in picks]
    moment = Moment(places_of(pack), places_of(pool), passed)
    rules = PodRules.for_picks_a_turn(picks_a_turn)
    drafts = round(DRAFTS_A_SECOND * seconds)
    wanted = places_of(map(catalog.find, also)).tolist()
    outlook = look_ahead_of(context, rules).outlook(
        moment, probabilities, drafts, seed, seconds, wanted
    )
    comes_back = dict(zip(moment.pack.tolist(), outlook.comes_back.tolist(), strict=True))
    # Imagined decks are built roughly, so only their differences are taken, from the likeliest pick.
    shift = picks[0].predicted_win_rate - float(outlook.win_rates[0])
    refined = []
    for pick, place in zip(picks, offered.tolist(), strict=True):
        found: dict[str, Any] = {}
        for at in np.flatnonzero(outlook.candidates == place):
            rate, error = float(outlook.win_rates[at]) + shift, float(outlook.errors[at])
            found = {
                "predicted_win_rate": rate,
                "interval": (rate - error, rate + error),
                "lead_margin": float(outlook.margins[at]),
                "imagined_drafts": outlook.drafts // len(outlook.candidates),
            }
        refined.append(replace(pick, comes_back=comes_back[place], **found))
    chosen = catalog.cards[outlook.candidates[outlook.choice]].name
    return sorted(refined, key=lambda pick: pick.card != chosen)
