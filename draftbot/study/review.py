"""A finished draft, pick by pick beside the advice, and the player's deck beside ours."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from draftbot.advisor import jobs
from draftbot.advisor.seats import Seat, label_of
from draftbot.advisor.views import CardView, DeckView, card_views, deck_view, notices_of
from draftbot.cards.lists import how_to_add, some_of
from draftbot.cards.store import NO_SET
from draftbot.core.errors import DraftbotError, UnknownCardError
from draftbot.decks.deck import DECK_SIZE, Deck
from draftbot.study.pick_review import Disagreement, ReviewedPick, look_ahead, priced, review_turn

Progress = Callable[[int, int, str], object]
"""Called with the steps done, the steps in all, and the step that begins."""
Runner = Callable[..., Any]
"""Calls a job with the seat's advisor and these arguments, maybe in another process."""

_COSTLY = ("costly", "probably costly")


@dataclass(frozen=True)
class DeckDifference:
    """From the player's deck to the suggested one."""

    added: dict[str, int]
    removed: dict[str, int]
    your_win_rate: float
    suggested_win_rate: float
    gain: float
    interval: tuple[float, float]

    @property
    def words(self) -> str:
        if not (self.added or self.removed):
            return "You built the same deck."
        low, high = self.interval
        changes = sum(self.added.values())
        start = f"The suggested deck changes {changes} of your cards and"
        if low <= 0 <= high:
            return f"{start} is too close to yours to call ({100 * self.gain:+z.1f} points)."
        more = "more" if self.gain > 0 else "less"
        return f"{start} is predicted to win {abs(100 * self.gain):.1f} points {more}."


@dataclass(frozen=True)
class Review:
    set: str
    model: str
    rests_on: str
    event: str
    time: str | None
    wins: int | None
    losses: int | None
    picks: list[ReviewedPick]
    """In the order made. Those whose pack the log lacks are in `taken_unseen`."""
    taken_unseen: list[str]
    costliest: list[int]
    """Places in `picks` of the disagreements, by their expected cost."""
    agreement: float | None
    """Among the picks that had a choice."""
    deck: DeckView | None
    """The suggested one."""
    your_deck: DeckView | None
    deck_difference: DeckDifference | None
    notices: list[str]
    cards: dict[str, CardView]
    summary: str = ""

    @property
    def disagreements(self) -> list[ReviewedPick]:
        return [self.picks[at] for at in self.costliest]

    @property
    def costly(self) -> list[ReviewedPick]:
        return [pick for pick in self.disagreements if pick.verdict in _COSTLY]

    @property
    def cost(self) -> float:
        """Of all the disagreements, those in the player's favour included."""
        return sum(pick.cost or 0 for pick in self.picks)

    @property
    def title(self) -> str:
        record = None if self.wins is None else f"won {self.wins}, lost {self.losses}"
        parts = f"{self.set} {self.event}".strip(), self.time and self.time[:10], record
        return ", ".join(filter(None, parts))


class FirstPass(NamedTuple):
    """All that is known without looking ahead or playing a game."""

    review: Review
    disagreements: dict[int, Disagreement]
    """By their places in the review's `picks`."""
    deck: Deck | None


def first_pass(seat: Seat) -> FirstPass:
    """Raises DraftbotError if the draft shows no card, or too few that are known."""
    advisor, draft = seat.advisor, seat.draft
    if not draft.pool:
        raise DraftbotError("that draft has no picks yet, so there is nothing to review.")
    if len(unknown := seat.unknown(draft.pool)) > len(draft.pool) / 2:
        logged = "" if draft.set_code == NO_SET else draft.set_code
        raise UnknownCardError(
            f"{len(unknown)} of the {len(draft.pool)} cards taken are in no set on hand "
            f"({some_of(unknown)}). {how_to_add(logged)}"
        )
    made = [choice for choice in seat.choices if choice.taken]
    turns = groupby((choice for choice in made if choice.pack), lambda choice: choice.turn[:2])
    rows = [row for _, choices in turns for row in review_turn(seat, list(choices))]
    shown = [name for turn in draft.turns for name in turn.pack]
    notices, deck = notices_of(seat), None
    if passed := [name for name in seat.unknown(shown) if name not in draft.pool]:
        notices.append(f"Unknown cards in the packs: {some_of(passed)}.")
    if not any(card.gih_games for card in advisor.evaluator.evidence.statistics.values()):
        notices.append(f"No real results of {advisor.set_code} are on hand, so costs are rough.")
    yours = _players_deck(seat, notices)
    try:
        deck = advisor.playable.builder.build(seat.known(draft.pool))
    except DraftbotError as error:
        notices.append(f"No deck: {error}")
    in_decks = [card for built in (deck, yours) if built for card in built.main]
    review = Review(
        set=advisor.set_code,
        model=advisor.model_name,
        rests_on=advisor.basis.rests_on,
        event=draft.event,
        time=draft.time.isoformat(timespec="minutes") if draft.time else None,
        wins=draft.wins,
        losses=draft.losses,
        picks=[],
        taken_unseen=[label_of(choice.taken or "") for choice in made if not choice.pack],
        costliest=[],
        agreement=None,
        deck=deck_view(deck) if deck else None,
        your_deck=deck_view(yours) if yours else None,
        deck_difference=_difference(seat, yours, deck) if yours and deck else None,
        notices=notices,
        cards=card_views([*seat.known([*shown, *draft.pool]), *in_decks]),
    )
    disagreements = {at: found for at, (_, found) in enumerate(rows) if found}
    return FirstPass(_with_picks(review, [row for row, _ in rows]), disagreements, deck)


def review(
    seat: Seat,
    effort: jobs.Effort,
    progress: Progress = lambda *_: None,
    runners: tuple[Runner, Runner] | None = None,
) -> Review:
    """`runners` are for looking ahead and for playing. Raises as `first_pass` does."""

    def here(job: Callable[..., Any], *arguments: Any) -> Any:
        return job(seat.advisor, *arguments)

    think_with, play_with = runners or (here, here)
    found, disagreements, deck = first_pass(seat)
    picks = list(found.picks)
    places = [at for at in disagreements if effort.think and disagreements[at].can_look_ahead]
    steps = len(places) + bool(deck and effort.games)
    for done, at in enumerate(places):
        row, disagreement = picks[at], disagreements[at]
        progress(done, steps, f"Looking ahead from {row.place}")
        settings = effort.think, effort.seed, seat.picks_a_turn
        cost, margin, is_advised = think_with(look_ahead, disagreement, *settings)
        if is_advised and not row.is_recorded:
            picks[at] = _agreed(row)
        else:
            picks[at] = priced(row, disagreement, cost, margin)
    if deck and effort.games:
        progress(steps - 1, steps, "Playing the deck out")
        try:
            simulation = play_with(jobs.simulate, deck, effort, seat.draft.deck)
            found = replace(found, deck=deck_view(deck, simulation))
        except DraftbotError as error:
            found = replace(found, notices=[*found.notices, f"No simulation: {error}"])
    return _with_picks(found, picks)


def _agreed(row: ReviewedPick) -> ReviewedPick:
    return replace(
        row,
        pack=sorted(row.pack, key=lambda name: name != row.taken),
        advised=row.taken,
        advised_probability=row.taken_probability,
        verdict="agreed",
        cost=None,
        margin=None,
        explanation="",
    )


def _players_deck(seat: Seat, notices: list[str]) -> Deck | None:
    names, catalog = seat.draft.deck, seat.advisor.playable.catalog
    if unknown := [name for name in names if not catalog.get(name)]:
        notices.append(f"Your deck has unknown cards, so it is not judged: {some_of(unknown)}.")
    elif 0 < len(names) < DECK_SIZE:
        notices.append(f"The log shows only {len(names)} cards of your deck, so it is not judged.")
    elif names:
        spare = (Counter(seat.draft.pool) - Counter(names)).elements()
        sideboard = [card for card in seat.known(spare) if not card.is_basic_land]
        return Deck(tuple(map(catalog.find, names)), tuple(sideboard))
    return None


def _difference(seat: Seat, yours: Deck, ours: Deck) -> DeckDifference:
    evaluator = seat.advisor.evaluator
    gain = evaluator.difference(yours.main, ours.main)
    return DeckDifference(
        dict(Counter(ours.cards) - Counter(yours.cards)),
        dict(Counter(yours.cards) - Counter(ours.cards)),
        evaluator.estimate(yours.main).value,
        evaluator.estimate(ours.main).value,
        gain.value,
        gain.interval,
    )


def _with_picks(review: Review, picks: list[ReviewedPick]) -> Review:
    costliest = sorted(
        (at for at, pick in enumerate(picks) if pick.verdict != "agreed"),
        key=lambda at: (picks[at].cost is None, -(picks[at].cost or 0)),
    )
    cards_a_turn = Counter(pick.place for pick in picks)
    chosen = [
        pick.verdict == "agreed"
        for pick in picks
        if len(set(pick.pack)) > 1
        and len(pick.pack) > cards_a_turn[pick.place]
        and pick.taken_probability is not None
    ]
    agreement = sum(chosen) / len(chosen) if chosen else None
    review = replace(review, picks=picks, costliest=costliest, agreement=agreement)
    return replace(review, summary=_summary(review))


def _summary(review: Review) -> str:
    if review.agreement is None:
        return "The log shows no pack with a choice in it."
    text = f"You and the advice agreed on {review.agreement:.0%} of the picks that had a choice."
    if review.costly:
        worst, cost = review.costly[0], sum(pick.cost or 0 for pick in review.costly)
        text += (
            f" {len(review.costly)} of the {len(review.costliest)} others probably cost you, about "
            f"{100 * cost:.1f} points of win rate in all. The costliest was {worst.taken} over "
            f"{worst.advised} at {worst.place}."
        )
    elif review.costliest:
        text += " None of the others is likely to have cost you much."
    if review.taken_unseen:
        text += f" The log lacks the pack for {some_of(review.taken_unseen)}."
    return text
