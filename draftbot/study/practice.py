"""A practice draft against bots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from operator import contains

from draftbot.advisor.draft import Draft
from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import TableView
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import find_card
from draftbot.core.errors import DraftbotError
from draftbot.datasets.logged import LoggedDraft, Names, Turn
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import Deck
from draftbot.drafting.pods import PodRules
from draftbot.drafting.practice import bots_turns, persons_deal, persons_turns
from draftbot.models.context import SetContext, context_of
from draftbot.study.practice_deals import Deals

EVENT, BOTS_EVENT = "Practice", "Bots"


@dataclass(frozen=True)
class Practice:
    context: SetContext
    seed: int
    rules: PodRules
    deals: Deals | None = None
    """Needed where the context may change before the draft ends."""

    def after(self, picks: Sequence[Card], hints: Sequence[Names] = ()) -> Draft:
        """`hints` are the advice shown before each pick, if any.

        Raises DraftbotError if a pick was not in its pack.
        """
        code, names = self.context.code, [card.name for card in picks]
        earlier = self.deals.nearest(code, self.seed, names) if self.deals else None
        deal = persons_deal(self.context, self.seed, self.rules, picks, earlier)
        if self.deals:
            self.deals.keep(code, self.seed, deal)
        turns = _with_hints(persons_turns(self.context, deal, self.rules.picks_a_turn), hints)
        last, left = turns[-1], list(turns[-1].pack)
        for card in last.taken:
            left.remove(card)
        if left and last.taken:
            turns.append(last._replace(pack=tuple(left), taken=(), advised=()))
        draft = LoggedDraft(turns, self.context.code, EVENT, datetime.now())
        if not left:
            draft.stated_pool = draft.pool
        return Draft(self.context, draft, self.rules.picks_a_turn)


def resumed(resolver: Resolver, code: str, seed: int, deals: Deals) -> Practice:
    """A card that was dealt stays in the draft, even if it has left the set or cube since."""
    context = resolver.whole_set(code)
    if deal := deals.nearest(context.code, seed, ()):
        gone = sorted({n for seat in deal.seats for n in seat if not context.catalog.get(n)})
        found = resolver.lookup.printings(gone)
        cards = (found[name].card if name in found else Card.named(name) for name in gone)
        added = (*context.spec.added, *(replace(card, in_boosters=False) for card in cards))
        context = context_of(replace(context.spec, added=added))
    return Practice(context, seed, PodRules(), deals)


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
    context: SetContext, pods: int, seed: int, rules: PodRules, looks_ahead: bool
) -> list[tuple[LoggedDraft, Deck]]:
    """For each pod, the draft and the deck of a bot that follows the advice."""
    drafted = []
    for turns in bots_turns(context, pods, seed, rules, looks_ahead):
        draft = LoggedDraft(turns, context.code, BOTS_EVENT)
        deck = builder_of(context).build(list(map(context.catalog.find, draft.pool)))
        drafted.append((replace(draft, deck=tuple(card.name for card in deck.main)), deck))
    return drafted


def as_logged(draft: Draft) -> LoggedDraft:
    """With one line for each turn, also where half of a pick-two has been made."""
    turns = {turn[:2]: turn for turn in reversed(draft.log.turns)}
    return replace(draft.log, turns=sorted(turns.values()))


def without_hints(view: TableView) -> TableView:
    return replace(view, picks=[], take=[], reason="", signals=[])


def chosen_card(answer: str, pack: list[Card]) -> Card:
    """The card that a typed number, or part of a name, stands for. Raises DraftbotError."""
    if answer.isdecimal() and len(answer) < 4:
        if not 1 <= int(answer) <= len(pack):
            raise DraftbotError(f"This pack's cards go from 1 to {len(pack)}.")
        return pack[int(answer) - 1]
    return find_card(answer, Catalog("this pack", pack))
