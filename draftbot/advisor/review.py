"""A finished draft, pick by pick beside the advice."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from draftbot.advisor import jobs, thinking
from draftbot.advisor.advisor import Advisor, Pick
from draftbot.advisor.seats import AdvisorSpec, Choice, Seat, label_of
from draftbot.advisor.views import CardView, DeckView, card_views, deck_view, notices_of, pool_view
from draftbot.cards.lists import how_to_add, some_of
from draftbot.cards.store import NO_SET
from draftbot.datasets.logged import LoggedDraft
from draftbot.errors import DraftbotError, UnknownCardError

Verdict = Literal["agreed", "costly", "too close to call", "yours looks better", "not judged"]

_PLAUSIBLE_ENOUGH = 0.1


@dataclass(frozen=True)
class ReviewedPick:
    pack_number: int
    pick_number: int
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

    @property
    def price(self) -> str:
        """The cost and its margin, in points."""
        return (
            "" if self.cost is None else f"{100 * self.cost:+z.1f} ±{100 * (self.margin or 0):.1f}"
        )


@dataclass(frozen=True)
class Review:
    set: str
    model: str
    event: str
    time: str | None
    wins: int | None
    losses: int | None
    picks: list[ReviewedPick]
    """In the order made. Those whose pack the log lacks are in `taken_unseen`."""
    taken_unseen: list[str]
    costliest: list[int]
    """Places in `picks` of the disagreements: clear ones first, each kind by its cost."""
    agreement: float | None
    """Among the picks that had a choice."""
    deck: DeckView | None
    notices: list[str]
    cards: dict[str, CardView]

    @property
    def disagreements(self) -> list[ReviewedPick]:
        return [self.picks[at] for at in self.costliest]

    @property
    def title(self) -> str:
        record = None if self.wins is None else f"won {self.wins}, lost {self.losses}"
        parts = f"{self.set} {self.event}".strip(), self.time and self.time[:10], record
        return ", ".join(filter(None, parts))

    @property
    def summary(self) -> str:
        if self.agreement is None:
            return "The log shows no pack with a choice in it."
        counts = Counter(pick.verdict for pick in self.disagreements)
        kinds = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        text = f"You and the advice agreed on {self.agreement:.0%} of the picks that had a choice."
        if kinds:
            text += f" Of the others: {kinds}."
        if self.taken_unseen:
            text += f" The log lacks the pack for {some_of(self.taken_unseen)}."
        return text


def review(advisor: Advisor, spec: AdvisorSpec, draft: LoggedDraft, effort: jobs.Effort) -> Review:
    """`draft` is a seat's, with its cards named. Raises DraftbotError if it shows no card."""
    seat = Seat(spec, advisor, draft, draft.picks_a_turn)
    made = [choice for choice in seat.choices if choice.taken]
    if not draft.pool:
        raise DraftbotError("that draft has no picks yet, so there is nothing to review.")
    if len(unknown := seat.unknown(draft.pool)) > len(draft.pool) / 2:
        logged = "" if draft.set_code == NO_SET else draft.set_code
        raise UnknownCardError(
            f"{len(unknown)} of the {len(draft.pool)} cards taken are in no set on hand "
            f"({some_of(unknown)}). {how_to_add(logged)}"
        )
    picks = [_reviewed(seat, choice, effort) for choice in made if choice.pack]
    order = ["costly", "too close to call", "not judged", "yours looks better"]
    costliest = sorted(
        (at for at, pick in enumerate(picks) if pick.verdict != "agreed"),
        key=lambda at: (order.index(picks[at].verdict), -(picks[at].cost or 0)),
    )
    chosen = [
        pick.verdict == "agreed"
        for pick in picks
        if len(set(pick.pack)) > 1 and pick.taken_probability is not None
    ]
    shown = [name for turn in draft.turns for name in turn.pack]
    notices, cards, built = notices_of(seat), seat.known([*shown, *draft.pool]), None
    if passed := [name for name in seat.unknown(shown) if name not in draft.pool]:
        notices.append(f"Unknown cards in the packs: {some_of(passed)}.")
    if not advisor.trained_on_set:
        notices.append(
            f"The model has seen no {advisor.set_code} picks, so its advice is less sure."
        )
    try:
        deck = advisor.playable.builder.build(seat.known(draft.pool))
        cards, built = [*cards, *deck.main], deck_view(deck)
        if effort.games:
            built = deck_view(deck, jobs.simulate(advisor, deck, effort, draft.deck))
    except DraftbotError as error:
        notices.append(f"No {'simulation' if built else 'deck'}: {error}")
    return Review(
        advisor.set_code,
        advisor.model_name,
        draft.event,
        draft.time.isoformat(timespec="minutes") if draft.time else None,
        draft.wins,
        draft.losses,
        picks,
        [label_of(choice.taken or "") for choice in made if not choice.pack],
        costliest,
        sum(chosen) / len(chosen) if chosen else None,
        built,
        notices,
        card_views(cards),
    )


def _reviewed(seat: Seat, choice: Choice, effort: jobs.Effort) -> ReviewedPick:
    lists, name = seat.lists(choice), choice.taken or ""
    ranked = seat.advisor.rank(*lists) if lists[0] else []
    best = next(iter(ranked), None)
    # In pick-two the order of a turn's two cards is no choice.
    rest_of_turn = choice.turn.taken[len(choice.turn.pack) - len(choice.pack) :]
    taken = next((pick for pick in ranked if pick.card == name), None)
    if best and taken and best.card in rest_of_turn:
        best = taken
    cost = margin = None
    verdict: Verdict = "agreed" if best and best is taken else "not judged"
    if best and taken and best is not taken and effort.think and seat.can_look_ahead(choice):
        cost, margin = _cost(seat, choice, best, taken, effort)
        verdict = "costly" if cost > 0 else "yours looks better"
        verdict = verdict if abs(cost) > margin else "too close to call"
    copies = Counter(choice.pack)
    return ReviewedPick(
        choice.turn.pack_number + 1,
        choice.turn.pick_number + 1,
        [pick.card for pick in ranked for _ in range(copies[pick.card])]
        + [label_of(name) for name in seat.unknown(choice.pack)],
        label_of(name),
        best.card if best else None,
        taken.probability if taken else None,
        best.probability if best else None,
        verdict,
        cost,
        margin,
        pool_view(seat.known([*choice.pool, name])).colors,
    )


def _cost(
    seat: Seat, choice: Choice, best: Pick, taken: Pick, effort: jobs.Effort
) -> tuple[float, float]:
    # Looking ahead tries only plausible cards, and the one taken must be tried however odd it is.
    rivals = [replace(best, probability=1), replace(taken, probability=_PLAUSIBLE_ENOUGH)]
    thought = thinking.think(
        seat.advisor.playable,
        rivals,
        seat.lists(choice),
        effort.think,
        effort.seed,
        seat.picks_a_turn,
    )
    advised, actual = sorted(thought, key=lambda pick: pick.card == taken.card)
    return advised.predicted_win_rate - actual.predicted_win_rate, actual.lead_margin or 0
