"""Taking several cards from one pack, as in pick-two."""

from collections.abc import Sequence

from draftbot.advice.advisor import Advisor, Pick
from draftbot.cards.card import Card
from draftbot.errors import FormatError

MOST_PICKS_A_TURN = 4


def later_picks(
    advisor: Advisor,
    first: Pick,
    pack: Sequence[Card],
    pool: Sequence[Card],
    seen: Sequence[Sequence[Card]],
    picks_a_turn: object,
) -> list[list[Pick]]:
    """A ranking for each pick after the first, each with the best card before it in the pool."""
    if type(picks_a_turn) is not int or not 1 <= picks_a_turn <= MOST_PICKS_A_TURN:
        raise FormatError(f"take: give a whole number from 1 to {MOST_PICKS_A_TURN}.")
    rankings, best = [], first
    for _ in range(min(picks_a_turn, len(pack)) - 1):
        at = [card.name for card in pack].index(best.card)
        seen, pool = [*seen, pack] if seen else [], [*pool, pack[at]]
        pack = [*pack[:at], *pack[at + 1 :]]
        rankings.append(advisor.rank(pack, pool, seen))
        best = rankings[-1][0]
    return rankings
