"""What to take from one pack, which is several cards in pick-two, and why."""

from collections.abc import Sequence

from draftbot.advisor.advisor import Advisor, Pick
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


def reason_for(picks: Sequence[Pick], where: str = "here") -> str:
    if len(picks) == 1:
        return "it is the only choice"
    best, second = picks[:2]
    if second.probability > best.probability:
        lead = 100 * (best.predicted_win_rate - second.predicted_win_rate)
        return f"most take {second.card}, but this deck wins {lead:.1f} points more"
    strongest = max(picks, key=lambda pick: pick.strength)
    if best is strongest:
        reason = f"the strongest card {where}"
    elif best.strength > strongest.strength - 0.5:
        reason = f"among the strongest cards {where}"
    else:
        reason = f"{strongest.card} is stronger alone, but this fits better"
    is_close = second.probability > 0.7 * best.probability and second.card not in reason
    return reason + f"; {second.card} is close" * is_close
