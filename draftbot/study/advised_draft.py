"""The pool that following the advice would have made of a player's own packs."""

from collections import Counter
from itertools import groupby

from draftbot.advisor.draft import Draft
from draftbot.advisor.ranking import Situation
from draftbot.advisor.recommendation import Options
from draftbot.cards.card import Card
from draftbot.drafting.pods import PodRules


def advised_pool(draft: Draft, first: tuple[int, int]) -> list[Card]:
    """`first` is the pack and pick, from 0, at which the player first left the advice.

    A card that the advice took is gone when its pack comes back. The card that the player took
    in its place may not have come back, so it is not counted on.
    """
    made = [choice for choice in draft.choices if choice.taken]
    seats = PodRules.for_picks_a_turn(draft.picks_a_turn).seats
    pool = draft.known((Counter(draft.log.pool) - Counter(c.taken or "" for c in made)).elements())
    seen: list[list[Card]] = []
    gone: dict[tuple[int, int], Counter[Card]] = {}
    for (pack_number, pick_number), group in groupby(made, lambda choice: choice.turn[:2]):
        choices = list(group)
        theirs = draft.known(sorted(choice.taken or "" for choice in choices))
        lost = gone.setdefault((pack_number, pick_number % seats), Counter())
        pack = list((Counter(draft.known(choices[0].pack)) - lost).elements())
        is_same = (pack_number, pick_number) < first
        is_unknown = draft.unknown(choices[0].pack) and draft.pack_at(choices[0]).why_no_advice
        if is_same or not choices[0].pack or is_unknown:
            ours = theirs
        elif len(pack) <= len(choices):
            ours = pack
        else:
            options = Options(draft.context, Situation(pack, pool, seen), len(choices))
            ours = list(map(draft.context.catalog.find, options.best))
        lost.update(Counter(ours) - Counter(theirs))
        for card in sorted(ours, key=lambda card: card.name):
            seen, pool = [*seen, pack] if card in pack else [], [*pool, card]
            pack = list((Counter(pack) - Counter([card])).elements())
    return pool
