"""One turn of a draft beside the advice, and what a disagreement cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from draftbot.advisor import thinking
from draftbot.advisor.advice import advise
from draftbot.advisor.draft import Choice, Draft, label_of
from draftbot.advisor.figures import pool_view
from draftbot.advisor.ranking import Pick, Situation, rank
from draftbot.advisor.reasons import for_and_against
from draftbot.advisor.recommendation import lead_margin
from draftbot.core.records import shown
from draftbot.core.words import points
from draftbot.drafting.limit import Limit

Verdict = Literal[
    "agreed", "costly", "probably costly", "too close to call", "no real cost",
    "yours looks better", "not judged",
]  # fmt: skip

LEAST_COST = 0.001
"""One game in a thousand."""
# A cost of this share of its 95% margin is real four times in five.
_PROBABLE = 0.43


@dataclass(frozen=True)
class Placed:
    pack_number: int
    pick_number: int

    @shown
    def place(self) -> str:
        return f"P{self.pack_number}p{self.pick_number}"


@dataclass(frozen=True)
class ReviewedPick(Placed):
    pack: list[str]
    """Best first, with a name for each copy; unknown cards come last."""
    taken: str
    advised: str | None
    taken_probability: float | None
    advised_probability: float | None
    verdict: Verdict
    cost: float | None
    """The final deck's predicted win rate with the advised card, less that with the one taken."""
    margin: float | None
    """95%, of `cost`."""
    colors: dict[str, int]
    """Of the pool after this pick."""
    explanation: str = ""
    is_recorded: bool = False
    """The advice is what the player was shown at the time."""

    @property
    def price(self) -> str:
        """The cost and its margin, in points."""
        return "" if self.cost is None else f"{points(self.cost)} ±{100 * (self.margin or 0):.1f}"


@dataclass(frozen=True)
class Disagreement:
    """Two cards, as ranked for one pack and pool."""

    situation: Situation
    advised: Pick
    taken: Pick
    can_look_ahead: bool


def review_turn(
    draft: Draft, choices: Sequence[Choice]
) -> list[tuple[ReviewedPick, Disagreement | None]]:
    """A row for each card taken from one pack. Their order is no choice, so they are judged as a set."""
    context, first, turn = draft.context, choices[0], choices[0].turn
    offered, unknown = draft.pack_at(first), draft.unknown(first.pack)
    advice = advise(context, offered) if offered.situation.pack else None
    ranked, names = advice.picks if advice else [], {label_of(name): name for name in first.pack}
    is_recorded = bool(turn.advised) and Counter(turn.advised) <= Counter(first.pack)
    advised = (
        list(turn.advised)
        if is_recorded
        else [*map(names.__getitem__, advice.take if advice else ())]
    )
    taken = [choice.taken or "" for choice in choices]
    matched = _matched(taken, advised)
    by_name, copies = {pick.card: pick for pick in ranked}, Counter(first.pack)
    order = sorted(
        by_name, key=lambda name: advised.index(name) if name in advised else len(advised)
    )
    known = [name for name in order for _ in range(copies[name])]
    pack = [*(known or (card.name for card in offered.situation.pack)), *map(label_of, unknown)]
    rows: list[tuple[ReviewedPick, Disagreement | None]] = []
    for at, (choice, name, other) in enumerate(zip(choices, taken, matched, strict=True)):
        row = ReviewedPick(
            turn.pack_number + 1,
            turn.pick_number + 1,
            pack,
            label_of(name),
            other and label_of(other),
            by_name[name].probability if name in by_name else None,
            by_name[other].probability if other in by_name else None,
            "agreed" if name == other else "not judged",
            None,
            None,
            pool_view(draft.known([*choice.pool, name])).colors,
            is_recorded=is_recorded,
        )
        if name == other or name not in by_name or other not in by_name:
            why = "" if name == other else "One of the two cards is not known."
            if offered.why_no_advice and name != other:
                why = f"No advice: {offered.why_no_advice}."
            rows.append((replace(row, explanation=why), None))
            continue
        # One card is swapped at a time, so the costs add up to that of the whole turn.
        situation, picks = offered.situation, by_name
        if held := [card for card in (*matched[:at], *taken[at + 1 :]) if card in by_name]:
            for card in held:
                situation = situation.after_taking(card)
            picks = {pick.card: pick for pick in rank(context, situation)}
        found = Disagreement(situation, picks[other], picks[name], offered.can_look_ahead(context))
        cost = found.advised.predicted_win_rate - found.taken.predicted_win_rate
        rows.append(
            (priced(row, found, cost, lead_margin(context, found.advised, found.taken)), found)
        )
    return rows


def _matched(taken: Sequence[str], advised: Sequence[str]) -> list[str | None]:
    """For each card taken: itself if it was advised, or else an advised card that was passed."""
    shared = Counter(taken) & Counter(advised)
    passed = (Counter(advised) - shared).elements()
    matched: list[str | None] = []
    for name in taken:
        matched.append(name if shared[name] > 0 else next(passed, None))
        shared[name] -= 1
    return matched


@dataclass(frozen=True)
class Outlook:
    cost: float
    margin: float
    is_advised: bool
    """Whether the advice turns to the card taken once it looks ahead."""


def look_ahead(draft: Draft, found: Disagreement, limit: Limit) -> Outlook:
    rivals = sorted((found.advised, found.taken), key=lambda pick: -pick.probability)
    names = [pick.card for pick in rivals]
    thought = thinking.think(
        draft.context, rivals, found.situation, limit.think, limit.seed, draft.picks_a_turn, names
    )
    picks = {pick.card: pick for pick in thought}
    cost = picks[found.advised.card].predicted_win_rate - picks[found.taken.card].predicted_win_rate
    advised = after_looking_ahead([picks[name] for name in names], found.advised)
    return Outlook(cost, picks[names[1]].lead_margin or 0, advised.card == found.taken.card)


def priced(row: ReviewedPick, found: Disagreement, cost: float, margin: float) -> ReviewedPick:
    verdict: Verdict
    size = (
        f"{abs(100 * cost):.1f} points of win rate, or one game in {1 / max(abs(cost), 1e-9):,.0f}"
    )
    if abs(cost) < LEAST_COST:
        verdict, words = "no real cost", "Your deck comes out the same either way."
    elif cost > margin:
        verdict, words = "costly", f"It cost about {size}."
    elif cost > _PROBABLE * margin:
        verdict, words = "probably costly", f"It probably cost about {size}."
    elif -cost > margin:
        verdict, words = "yours looks better", f"Yours gains about {size}."
    else:
        side = "the advised card" if cost > 0 else "yours"
        verdict, words = "too close to call", f"A slight edge for {side}, well within the doubt."
    explanation = " ".join([words, *filter(None, map(_about, (found.advised, found.taken)))])
    return replace(
        row, verdict=verdict, cost=round(cost, 5), margin=round(margin, 5), explanation=explanation
    )


def _about(pick: Pick) -> str:
    """A cost comes mostly from results, so those are always given."""
    words = for_and_against(pick.reasons[:2], pick.drawbacks)
    is_untold = pick.gih_win_rate is not None and "wins" not in words
    name = f"{pick.card} wins {pick.gih_win_rate:.0%}" if is_untold else pick.card
    return f"{name}: {words}." if words else f"{name}." * is_untold
