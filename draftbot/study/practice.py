"""A practice draft against bots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from operator import contains

from draftbot.advisor import jobs
from draftbot.advisor.advisor import Advisor
from draftbot.advisor.recommendation import recommend
from draftbot.advisor.seats import AdvisorSpec, Seat
from draftbot.advisor.shorthand import in_full
from draftbot.advisor.views import TableView, seat_view
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.core.errors import DraftbotError
from draftbot.datasets.logged import LoggedDraft, Names, Turn
from draftbot.decks.deck import Deck
from draftbot.drafting.pods import PodRules
from draftbot.drafting.practice import bots_turns, persons_turns

EVENT, BOTS_EVENT = "Practice", "Bots"


@dataclass(frozen=True)
class Practice:
    """The seed and the picks made so far are its whole state."""

    spec: AdvisorSpec
    advisor: Advisor
    seed: int
    rules: PodRules

    def seat(self, picks: Sequence[Card], hints: Sequence[Names] = ()) -> Seat:
        """`hints` are the advice shown before each pick, if any.

        Raises DraftbotError if a pick was not in its pack.
        """
        turns = _with_hints(
            persons_turns(self.advisor.playable, self.seed, self.rules, picks), hints
        )
        last, left = turns[-1], list(turns[-1].pack)
        for card in last.taken:
            left.remove(card)
        if left and last.taken:
            turns.append(last._replace(pack=tuple(left), taken=(), advised=()))
        draft = LoggedDraft(turns, self.advisor.set_code, EVENT, datetime.now())
        if not left:
            draft.stated_pool = draft.pool
        return Seat(self.spec, self.advisor, draft, self.rules.picks_a_turn)


def _with_hints(turns: Sequence[Turn], hints: Sequence[Names]) -> list[Turn]:
    hinted, made = [], 0
    for turn in turns:
        shown = [hint for hint in hints[made : made + len(turn.taken)] if hint]
        made += len(turn.taken)
        # In pick-two the advice for the second card is worked out afresh.
        followed = len(shown) == len(turn.taken) and all(map(contains, shown, turn.taken))
        advised = turn.taken if followed else next(iter(shown), ())
        is_whole = len(advised) == len(turn.taken) and set(advised) <= set(turn.pack)
        hinted.append(turn._replace(advised=advised) if is_whole else turn)
    return hinted


def bots_drafts(
    advisor: Advisor, pods: int, seed: int, rules: PodRules, looks_ahead: bool
) -> list[tuple[LoggedDraft, Deck]]:
    """For each pod, the draft and the deck of a bot that follows the advice."""
    drafted = []
    for turns in bots_turns(advisor.playable, pods, seed, rules, looks_ahead):
        draft = LoggedDraft(turns, advisor.set_code, BOTS_EVENT)
        deck = advisor.playable.builder.build(list(map(advisor.catalog.find, draft.pool)))
        drafted.append((replace(draft, deck=tuple(card.name for card in deck.main)), deck))
    return drafted


def as_logged(seat: Seat) -> LoggedDraft:
    """With one line for each turn, also where half of a pick-two has been made."""
    turns = {turn[:2]: turn for turn in reversed(seat.draft.turns)}
    return replace(seat.draft, turns=sorted(turns.values()))


def without_hints(view: TableView) -> TableView:
    return replace(view, picks=[], take=[], reason="", signals=[])


def hinted_view(seat: Seat, effort: jobs.Effort) -> TableView:
    """The waiting pack with its advice, after looking ahead where that is possible."""
    if not (effort.think and seat.waiting and seat.can_look_ahead(seat.waiting)):
        return seat_view(seat)
    lists = seat.lists(seat.waiting)
    picks = recommend(seat.advisor, lists, effort.think, effort.seed, seat.picks_a_turn)
    return seat_view(seat, picks)


def simulated_view(seat: Seat, effort: jobs.Effort) -> TableView:
    """A finished draft with the results of playing its deck."""
    deck = seat.advisor.playable.builder.build(seat.known(seat.draft.pool))
    return seat_view(seat, simulation=jobs.simulate(seat.advisor, deck, effort))


def chosen_card(answer: str, pack: list[Card]) -> Card:
    """The card that a typed number, or part of a name, stands for. Raises DraftbotError."""
    if answer.isdecimal() and len(answer) < 4:
        if not 1 <= int(answer) <= len(pack):
            raise DraftbotError(f"This pack's cards go from 1 to {len(pack)}.")
        return pack[int(answer) - 1]
    offered = Catalog("this pack", pack)
    return offered.find(in_full(answer, offered))
