"""Practising mulligans: the deck to deal from, and a dealt hand as it is shown."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from draftbot.advisor.hands import HAND_SIZE, Hand
from draftbot.advisor.mulligan import TOO_CLOSE, MulliganAdvice
from draftbot.advisor.reading import CardList, Given, Role, decks_of, event_of, read_lists
from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import CardView, card_views, with_texts
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.messages import Action
from draftbot.core.records import Row, shown
from draftbot.core.words import counted
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import read_saved
from draftbot.decks.deck import Deck
from draftbot.decks.words import deck_title
from draftbot.models.context import SetContext
from draftbot.study.saved_drafts import saved_drafts

_SMALLEST_FINISHED_POOL = 39


@dataclass(frozen=True, eq=False)
class DealtHand(Row):
    set: str
    deck: dict[str, int]
    sideboard: dict[str, int]
    deck_title: str
    hand: list[str]
    on_draw: bool
    mulligans: int
    smooth_hands: bool
    """Whether the deck's event is best-of-one."""
    faces: dict[str, CardView]

    @shown
    def question(self) -> str:
        taken = f", after {counted(self.mulligans, 'mulligan')}" * bool(self.mulligans)
        size = HAND_SIZE - self.mulligans
        return (
            f"On the {'draw' if self.on_draw else 'play'}{taken}. "
            f"Keep {size}, or mulligan to {size - 1}?"
        )


def shown_hand(
    context: SetContext, hand: Hand, smooth_hands: bool, texts: Mapping[str, str]
) -> DealtHand:
    deck, faces = hand.deck, with_texts(card_views(hand.deck.main), texts)
    about = context.code, deck.cards, deck.sideboard, deck_title(deck)
    names = [card.name for card in hand.cards]
    return DealtHand(*about, names, hand.on_draw, hand.mulligans, smooth_hands, faces)


def is_right(choice: str, advice: MulliganAdvice) -> bool:
    return advice.verdict in (choice, TOO_CLOSE)


def latest_draft() -> LoggedDraft:
    """The last saved one that has a deck, or all the cards for one. Raises DraftbotError."""
    for path in reversed(saved_drafts()):
        # Damage is for the history and that draft's own review to report.
        with suppress(FormatError):
            draft, _ = read_saved(path)
            if draft.deck or len(draft.pool) >= _SMALLEST_FINISHED_POOL:
                return draft
    raise DraftbotError(
        "no finished draft has been saved yet, so give a deck.", Action.FOLLOW_DRAFT()
    )


def read_deck(
    resolver: Resolver, given: Given | None, code: str | None = None
) -> tuple[SetContext, Deck, str]:
    """By default the latest draft's. With the name of its event, if a log tells that."""
    given = latest_draft() if given is None else given
    context, read = read_lists(resolver, [CardList(given, Role.DECK, label="deck")], code)
    return context, decks_of(context, read)[0], event_of(given)
