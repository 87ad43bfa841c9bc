"""What to take from one pack, which is several cards in pick-two, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from draftbot.advisor.advisor import Advisor, Pick
from draftbot.advisor.lookup import Advisors
from draftbot.advisor.recommendation import Lists, is_basic, recommend
from draftbot.cards.card import Card
from draftbot.cards.lists import Entry, resolve_all
from draftbot.core.errors import DraftbotError, FormatError

MOST_PICKS_A_TURN = 4


@dataclass(frozen=True)
class TurnAdvice:
    advisor: Advisor
    pool: list[Card]
    picks: list[Pick]
    later: list[list[Pick]]
    """A ranking for each further card that this turn takes."""

    @property
    def take(self) -> list[str]:
        return [ranked[0].card for ranked in (self.picks, *self.later)]

    @property
    def reason(self) -> str:
        return advice_for([self.picks, *self.later])[1]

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
            "take": self.take,
            "reason": self.reason,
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
    picks = recommend(advisor, (pack, pool, seen), think, seed, 2 if picks_a_turn == 2 else 1)
    later = later_picks(advisor, picks[0], (pack, pool, seen), picks_a_turn)
    return TurnAdvice(advisor, pool, picks, later)


def after_taking(name: str, lists: Lists) -> Lists:
    """The same pack, with this card moved to the pool."""
    pack, pool, seen = lists
    at = [card.name for card in pack].index(name)
    return [*pack[:at], *pack[at + 1 :]], [*pool, pack[at]], [*seen, pack] if seen else []


def later_picks(
    advisor: Advisor, first: Pick, lists: Lists, picks_a_turn: object
) -> list[list[Pick]]:
    """A ranking for each pick after the first, each with the cards before it in the pool."""
    if type(picks_a_turn) is not int or not 1 <= picks_a_turn <= MOST_PICKS_A_TURN:
        raise FormatError(f"take: give a whole number from 1 to {MOST_PICKS_A_TURN}.")
    rankings, best = [], first
    for _ in range(min(picks_a_turn, len(lists[0])) - 1):
        lists = after_taking(best.card, lists)
        rankings.append(recommend(advisor, lists))
        best = rankings[-1][0]
    return rankings


def advice_for(
    rankings: Sequence[Sequence[Pick]], unknown: Sequence[str] = (), picks_a_turn: int = 0
) -> tuple[list[str], str]:
    """The cards to take and why, given a ranking for each, and the pack's cards that are not known."""
    worth_taking = [ranked for ranked in rankings if not is_basic(ranked[0])]
    advice = [(ranked[0].card, reason_for(ranked)) for ranked in worth_taking]
    if unknown:
        advice = [(card, f"the best of the cards that are known; {why}") for card, why in advice]
    advice += [(name, "it may be playable, and basic lands are free") for name in unknown]
    advice += [
        (ranked[0].card, "only basic lands are left") for ranked in rankings[len(worth_taking) :]
    ]
    advice = advice[: picks_a_turn or len(rankings)]
    reason = (
        advice[0][1] if len(advice) == 1 else ". ".join(f"{card}: {why}" for card, why in advice)
    )
    return [card for card, _ in advice], reason


def reason_for(picks: Sequence[Pick]) -> str:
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
