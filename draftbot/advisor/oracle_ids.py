"""Advice on cards that are named by Scryfall's oracle ids, as Draftmancer names them."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from draftbot.advisor.advisor import Advisor
from draftbot.cards.card import Card
from draftbot.core.errors import UnknownSetError

Ids = Sequence[str | None]


@lru_cache(maxsize=64)
def _cards_by_id(advisor: Advisor) -> dict[str | None, Card]:
    return {card.oracle_id: card for card in advisor.catalog if card.oracle_id}


def advisor_for_ids(
    asked: str, ids: Ids, codes: Sequence[str], advisor_for: Callable[[str], Advisor]
) -> Advisor:
    """Of the set that was asked for if it is among `codes`, else of the one with most of the cards."""
    if asked.upper() in codes:
        return advisor_for(asked.upper())
    matches = {
        advisor: sum(oracle_id in _cards_by_id(advisor) for oracle_id in ids)
        for advisor in map(advisor_for, codes)
    }
    if not any(matches.values()):
        raise UnknownSetError(
            f'model_type "{asked[:40]}" is none of {", ".join(codes)}, and none of those has '
            "these cards. `draftbot fetch SET` brings a set's oracle ids."
        )
    return max(matches, key=matches.__getitem__)


def pick_probabilities(
    advisor: Advisor, pack: Ids, picked: Ids, earlier_packs: Sequence[Ids]
) -> list[float | None]:
    """In the pack's order, with None for a card that the set lacks."""
    cards = _cards_by_id(advisor)

    def known(ids: Ids) -> list[Card]:
        return [cards[oracle_id] for oracle_id in ids if oracle_id in cards]

    if not known(pack):
        return [None] * len(pack)
    # Counted from the latest, each pack goes with a pick; an unknown pick takes its pack with it.
    paired = zip(reversed(earlier_packs), reversed(picked), strict=False)
    seen = [known(offered) for offered, taken in paired if taken in cards][::-1]
    picks = advisor.rank(known(pack), known(picked), seen)
    chances = {pick.card: pick.probability for pick in picks}
    return [chances[cards[oracle_id].name] if oracle_id in cards else None for oracle_id in pack]
