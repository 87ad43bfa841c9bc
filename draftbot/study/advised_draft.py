"""The pool that following the advice would have made of a player's own packs."""

from collections import Counter, defaultdict
from collections.abc import Generator, Sequence
from itertools import groupby

import numpy as np

from draftbot.advisor.draft import Draft
from draftbot.advisor.ranking import Figures, Situation, figures_at
from draftbot.advisor.recommendation import Options
from draftbot.cards.card import Card
from draftbot.core.arrays import Indices
from draftbot.drafting.pods import PodRules
from draftbot.models.context import SetContext

_Places = tuple[Indices, Indices, list[Indices]]
"""Of a pack, a pool and the packs seen."""
_Drafting = Generator[_Places, Figures, list[Card]]


def advised_pools(drafts: Sequence[tuple[Draft, tuple[int, int]]]) -> list[list[Card]]:
    """Each draft comes with the pack and pick, from 0, at which the player first left the advice.

    They are drafted in step, so that one call of the model serves a pick of each.
    """
    drafting = [_drafted(draft, first) for draft, first in drafts]
    pools: list[list[Card]] = [[] for _ in drafts]
    answers: dict[int, Figures | None] = dict.fromkeys(range(len(drafts)))
    while answers:
        asked = defaultdict[SetContext, dict[int, _Places]](dict)
        for at, figures in answers.items():
            try:
                places = drafting[at].send(figures) if figures else next(drafting[at])
                asked[drafts[at][0].context][at] = places
            except StopIteration as end:
                pools[at] = end.value
        answers = {}
        for context, each in asked.items():
            found = figures_at(context, *zip(*each.values(), strict=True))
            answers |= zip(each, found, strict=True)
    return pools


def _drafted(draft: Draft, first: tuple[int, int]) -> _Drafting:
    """It yields each pack that it needs the figures of.

    A card that the advice took is gone when its pack comes back. The card that the player took
    in its place may not have come back, so it is not counted on.
    """
    context, made = draft.context, [choice for choice in draft.choices if choice.taken]
    seats, places_of = (
        PodRules.for_picks_a_turn(draft.picks_a_turn).seats,
        context.evaluator.places_of,
    )
    pool = draft.known((Counter(draft.log.pool) - Counter(c.taken or "" for c in made)).elements())
    held = places_of(pool).tolist()
    seen: list[list[Card]] = []
    seen_places: list[Indices] = []
    gone = defaultdict[tuple[int, int], list[str]](list)
    for (pack_number, pick_number), group in groupby(made, lambda choice: choice.turn[:2]):
        choices = list(group)
        theirs = sorted(choice.taken or "" for choice in choices)
        lost = gone[pack_number, pick_number % seats]
        left = _without(choices[0].pack, lost)
        pack = draft.known(left)
        is_same = (pack_number, pick_number) < first
        is_unknown = draft.unknown(choices[0].pack) and draft.pack_at(choices[0]).why_no_advice
        if is_same or not choices[0].pack or is_unknown:
            ours = theirs
        elif len(pack) <= len(choices):
            ours = [card.name for card in pack]
        else:
            figures = yield places_of(pack), np.array(held, np.int64), seen_places
            ours = [*Options(context, Situation(pack, pool, seen), len(choices), figures).best]
        lost += _without(ours, theirs)
        for card in draft.known(sorted(ours)):
            if card.name in left:
                seen, seen_places = [*seen, pack], [*seen_places, places_of(pack)]
                left.remove(card.name)
            else:
                seen, seen_places = [], []
            pool, pack = [*pool, card], draft.known(left)
            held += places_of([card]).tolist()
    return pool


def _without(names: Sequence[str], others: Sequence[str]) -> list[str]:
    left = list(names)
    for name in others:
        if name in left:
            left.remove(name)
    return left
