"""A finished draft, pick by pick beside the advice, and the player's deck beside ours."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import ClassVar

from draftbot.advisor.draft import Choice, Draft, label_of
from draftbot.advisor.evaluation import Evaluation, Report, play, report_of
from draftbot.advisor.views import CardView, DeckView, card_views, deck_view
from draftbot.cards.card import Card
from draftbot.cards.lists import some_of
from draftbot.cards.set_names import draft_name
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import framed
from draftbot.core.progress import Steps
from draftbot.core.records import shown
from draftbot.core.words import counted, points, points_span
from draftbot.decks.build_options import can_build
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import DECK_SIZE, Deck
from draftbot.drafting.limit import Limit
from draftbot.drafting.results import Played
from draftbot.models.evaluator.model import Estimate
from draftbot.study import review_cache
from draftbot.study.advised_draft import advised_pools
from draftbot.study.pick_review import (
    Disagreement,
    Outlook,
    ReviewedPick,
    explained,
    look_ahead,
    review_turns,
)

Runner = Callable[[Callable[[], Played]], Played]
"""Calls a job, maybe in another process."""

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

    @shown
    def words(self) -> str:
        if not (self.added or self.removed):
            return "You built the same deck."
        low, high = self.interval
        changes = sum(self.added.values())
        start = f"The suggested deck changes {changes} of your cards and"
        if low <= 0 <= high:
            return f"{start} is too close to yours to call ({points(self.gain)} points)."
        more = "more" if self.gain > 0 else "less"
        return f"{start} is predicted to win {abs(100 * self.gain):.1f} points {more}."


@displayed(
    "set event wins losses picks agreement total_cost total_interval",
    "picks",
    "taken advised verdict cost",
)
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
    total_cost: float | None
    """The expected win rate of the deck that the advice would have reached, less the player's."""
    total_interval: tuple[float, float] | None
    is_provisional: bool
    """The draft is not over."""
    notices: list[str]
    cards: dict[str, CardView]
    summary: str = ""
    labels: ClassVar = {
        "disagreements": "Disagreements, costliest first",
        "cost": "A pick's cost is the points of win rate that your final deck is expected to lose "
        "by it, with a 95% margin. Costs overlap, so they do not add up.",
        "picks": "Every pick",
        "colors": "Colours over time",
        "difference": "From your deck to the suggested one",
        "deck": "The suggested deck",
    }

    @property
    def disagreements(self) -> list[ReviewedPick]:
        return [self.picks[at] for at in self.costliest]

    @property
    def costly(self) -> list[ReviewedPick]:
        return [pick for pick in self.disagreements if pick.verdict in _COSTLY]

    @shown
    def title(self) -> str:
        record = None if self.wins is None else f"won {self.wins}, lost {self.losses}"
        parts = draft_name(self.set, self.event), self.time and self.time[:10], record
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class _LookedAhead:
    think: float
    seed: int
    outlooks: dict[int, Outlook]


@dataclass(frozen=True)
class JudgedDraft:
    draft: Draft
    picks: list[ReviewedPick]
    disagreements: dict[int, Disagreement]
    """By their places in `picks`."""


def review(
    draft: Draft, limit: Limit, progress: Steps = lambda *_: None, run: Runner = operator.call
) -> Review:
    """Raises DraftbotError if the draft shows no pick, or too few cards that are known."""
    found = judged(draft, limit, progress)
    picks = [*found.picks]
    for at, disagreement in found.disagreements.items():
        picks[at] = explained(draft.context, picks[at], disagreement)
    (pool,) = pools_by_the_advice([found])
    return review_of(draft, picks, pool, limit, progress, run)


def judged(draft: Draft, limit: Limit, progress: Steps = lambda *_: None) -> JudgedDraft:
    """Raises DraftbotError as `review` does."""
    if not draft.log.pool:
        raise DraftbotError("that draft has no picks yet, so there is nothing to review.")
    draft.check()
    made = [choice for choice in draft.choices if choice.taken]
    with_packs = (choice for choice in made if choice.pack)
    turns = [list(choices) for _, choices in groupby(with_packs, lambda choice: choice.turn[:2])]
    by_turn = review_turns(draft, turns)
    disputed = {at: turns[at] for at, rows in enumerate(by_turn) if any(found for _, found in rows)}
    if outlooks := _outlooks(draft, disputed, limit, progress):
        by_turn = review_turns(draft, turns, [*map(outlooks.get, range(len(turns)))])
    rows = [row for found in by_turn for row in found]
    disagreements = {at: found for at, (_, found) in enumerate(rows) if found}
    return JudgedDraft(draft, [row for row, _ in rows], disagreements)


def pools_by_the_advice(drafts: Sequence[JudgedDraft]) -> list[list[Card] | None]:
    """None for a draft that is not over, or that followed the advice throughout."""
    starts = {}
    for at, found in enumerate(drafts):
        first = next((pick for pick in found.picks if pick.verdict != "agreed"), None)
        if first and found.draft.is_finished:
            starts[at] = found.draft, (first.pack_number - 1, first.pick_number - 1)
    pools = dict(zip(starts, advised_pools([*starts.values()]), strict=True))
    return [*map(pools.get, range(len(drafts)))]


def review_of(
    draft: Draft,
    picks: list[ReviewedPick],
    advised_pool: list[Card] | None,
    limit: Limit,
    progress: Steps = lambda *_: None,
    run: Runner = operator.call,
) -> Review:
    context, log = draft.context, draft.log
    seen, notices = [name for turn in log.turns for name in turn.pack], draft.notices()
    if passed := [name for name in draft.unknown(seen) if name not in log.pool]:
        notices.append(f"Unknown cards in the packs: {some_of(passed)}.")
    if not any(card.gih_games for card in context.statistics.values()):
        notices.append("No real results of these cards are on hand, so costs are rough.")
    yours, deck, report = _players_deck(draft, notices), None, None
    try:
        deck = draft.deck
        report = _report(draft, limit, progress, run) if limit.games else None
    except DraftbotError as error:
        notices.append(framed("No simulation: " if deck else "No deck: ", error.message))
    total = _total(draft, advised_pool, yours or deck) if deck and draft.is_finished else None
    in_decks = [card for built in (deck, yours) if built for card in built.main]
    found = Review(
        set=context.code,
        model=context.model.name,
        rests_on=context.basis.rests_on,
        event=log.event,
        time=log.time.isoformat(timespec="minutes") if log.time else None,
        wins=log.wins,
        losses=log.losses,
        picks=[],
        taken_unseen=[*map(label_of, draft.taken_unseen)],
        costliest=[],
        agreement=None,
        deck=deck_view(deck, report) if deck else None,
        your_deck=deck_view(yours) if yours else None,
        deck_difference=_difference(draft, yours, deck) if yours and deck else None,
        total_cost=total.value if total else None,
        total_interval=total.interval if total else None,
        is_provisional=not draft.is_finished,
        notices=notices,
        cards=card_views([*draft.known([*seen, *log.pool]), *in_decks]),
    )
    return _with_picks(found, picks)


def outlooks_path(draft: Draft) -> Path:
    return review_cache.path_for(draft, "turns")


def _outlooks(
    draft: Draft, turns: dict[int, list[Choice]], limit: Limit, progress: Steps
) -> dict[int, Outlook]:
    """Once a review has looked ahead, every later one and the history give its costs."""
    kept = review_cache.kept(path := outlooks_path(draft), _LookedAhead)
    if not limit.think or (kept and (kept.think, kept.seed) == (limit.think, limit.seed)):
        return {at: kept.outlooks[at] for at in turns if kept and at in kept.outlooks}
    outlooks = {}
    for done, (at, choices) in enumerate(turns.items()):
        progress(done, len(turns), f"Looking ahead from {choices[0].turn.label}")
        if outlook := look_ahead(draft, choices, limit):
            outlooks[at] = outlook
    review_cache.keep(path, _LookedAhead(limit.think, limit.seed, outlooks))
    return outlooks


def _total(draft: Draft, pool: list[Card] | None, yours: Deck) -> Estimate | None:
    """Costs of single picks do not add up, since a deck has room for only so many cards."""
    if pool is not None and not can_build(pool):
        return None
    ours = builder_of(draft.context).build(pool) if pool else draft.deck
    return draft.context.evaluator.difference(yours.main, ours.main)


def _games_path(draft: Draft, limit: Limit) -> Path:
    smooths = limit.at(draft.log.event).smooths_hands
    return review_cache.path_for(draft, "games", limit.games, limit.seed, smooths)


def has_kept_games(draft: Draft, limit: Limit) -> bool:
    return _games_path(draft, limit).exists()


def _report(draft: Draft, limit: Limit, progress: Steps, run: Runner) -> Report:
    asked = Evaluation(draft.deck, played=draft.log.deck, event=draft.log.event)
    if not (played := review_cache.kept(path := _games_path(draft, limit), Played)):
        progress(0, 1, "Playing simulated games with the suggested deck")
        review_cache.keep(path, played := run(partial(play, draft.context, asked, limit)))
    return report_of(draft.context, asked, played)


def _players_deck(draft: Draft, notices: list[str]) -> Deck | None:
    names, catalog = draft.log.deck, draft.context.deck_cards
    if unknown := [name for name in names if not catalog.get(name)]:
        notices.append(f"Your deck has unknown cards, so it is not judged: {some_of(unknown)}.")
    elif 0 < len(names) < DECK_SIZE:
        notices.append(
            f"The log shows only {counted(len(names), 'card')} of your deck, so it is not judged."
        )
    elif names:
        spare = (Counter(draft.log.pool) - Counter(names)).elements()
        sideboard = [card for card in draft.known(spare) if not card.is_basic_land]
        return Deck(tuple(map(catalog.find, names)), tuple(sideboard))
    return None


def _difference(draft: Draft, yours: Deck, ours: Deck) -> DeckDifference:
    evaluator = draft.context.evaluator
    gain = evaluator.difference(yours.main, ours.main)
    rates = (evaluator.estimate(deck.main).value for deck in (yours, ours))
    (added, removed), (before, after) = ours.changes_from(yours).values(), rates
    return DeckDifference(added, removed, before, after, gain.value, gain.interval)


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
        worst = review.costly[0]
        text += (
            f" {len(review.costly)} of the {len(review.costliest)} others probably cost you. The "
            f"costliest was {worst.taken} over {worst.advised} at {worst.place}."
        )
    elif review.costliest:
        text += " No single one of the others is likely to have cost you much."
    if review.is_provisional:
        text += " The draft is not over, so this review is provisional."
    elif review.total_cost and review.total_interval:
        total = Estimate(review.total_cost, review.total_interval)
        than = "your deck" if review.your_deck else "the best deck of your pool"
        size = f"{abs(100 * total.value):.1f} points {'more' if total.value > 0 else 'less'}"
        text += (
            " Following the advice throughout, in one replay of these packs, led to a deck that "
            f"wins {size} than {than} ({points_span(total.interval)})"
            + ("; that is too close to call." if total.verdict == "too close to call" else ".")
        )
    if review.taken_unseen:
        text += f" The log lacks the pack for {some_of(review.taken_unseen)}."
    return text
