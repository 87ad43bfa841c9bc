"""What to take from one pack, which is several cards in pick-two, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from draftbot.advisor.advisor import Advisor, Pick
from draftbot.advisor.lookup import Advisors
from draftbot.cards.card import Card
from draftbot.cards.lists import Entry, resolve_all
from draftbot.errors import DraftbotError, FormatError

MOST_PICKS_A_TURN = 4


@dataclass(frozen=True)
class TurnAdvice:
    advisor: Advisor
    pool: list[Card]
    picks: list[Pick]
    later: list[list[Pick]]
    """A ranking for each further card that this turn takes."""

    def record(self) -> dict[str, object]:
        advisor = self.advisor
        return {
            "set": advisor.set_code,
            "model": advisor.model_name,
            "trained_on_set": advisor.trained_on_set,
            "hints": advisor.hints,
            **advisor.basis._asdict(),
            "picks": [vars(pick) for pick in self.picks],
            "evidence": advisor.evaluator.sources,
            "imagined_drafts": sum(pick.imagined_drafts for pick in self.picks),
            "take": [ranked[0].card for ranked in (self.picks, *self.later)],
            "later_picks": [[vars(pick) for pick in ranked] for ranked in self.later],
        }


def advise_turn(
    advisors: Advisors,
    code: str | None,
    lists: Sequence[Sequence[Entry]],
    picks_a_turn: object = 1,
    think: float = 0,
    seed: int = 0,
) -> TurnAdvice:
    """`lists` are the pack, the pool, and then any packs seen earlier."""
    if not any(entry.copies for entry in lists[0]):
        raise DraftbotError("the pack is empty. Name at least one card.")
    advisor = advisors.for_entries([entry for entries in lists for entry in entries], code)
    pack, pool, *seen = resolve_all(lists, advisor.catalog)
    picks = advisor.rank(pack, pool, seen)
    if think:
        from draftbot.advisor import thinking

        turn = 2 if picks_a_turn == 2 else 1
        picks = thinking.think(advisor.playable, picks, (pack, pool, seen), think, seed, turn)
    later = later_picks(advisor, picks[0], pack, pool, seen, picks_a_turn)
    return TurnAdvice(advisor, pool, picks, later)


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
    return f"{reason}; {second.card} is close" if is_close else reason
