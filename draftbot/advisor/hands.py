"""An opening hand of a deck: one that a person typed, or one that is dealt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from draftbot.advisor.resolver import Resolver
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import Entry, Matcher
from draftbot.cards.lists.commas import parts_of
from draftbot.core.errors import DraftbotError
from draftbot.core.words import counted, named
from draftbot.decks.deck import Deck, check_size
from draftbot.models.context import SetContext

HAND_SIZE = 7
MOST_MULLIGANS = HAND_SIZE - 1


@dataclass(frozen=True)
class Hand:
    """Seven cards, before any go to the bottom. Raises DraftbotError if the deck cannot deal them."""

    deck: Deck
    cards: Sequence[Card]
    on_draw: bool = False
    mulligans: int = 0
    """Those already taken."""
    bottom: Sequence[Card] = ()
    """What the player would put there, to have that judged too."""

    def __post_init__(self) -> None:
        check_size(self.deck)
        check_mulligans(self.mulligans)
        problems = [*_lacking(self.cards, self.deck.main, "deck", self.deck.spare), *self._size()]
        problems = problems or _lacking(self.bottom, self.cards, "hand")
        if not problems and len(self.bottom) not in (0, self.mulligans):
            problems = [
                f"after {counted(self.mulligans, 'mulligan')} the bottom takes "
                f"{counted(self.mulligans, 'card')}, and not {len(self.bottom)}."
            ]
        if problems:
            raise DraftbotError("\n".join(problems))

    def _size(self) -> list[str]:
        if (size := len(self.cards)) == HAND_SIZE:
            return []
        listed = f" ({named(Counter(card.name for card in self.cards))})" * bool(size)
        after = " After a mulligan, give all seven that you drew, and the number of mulligans."
        is_small = 0 < size < HAND_SIZE
        return [f"the hand has {counted(size, 'card')}{listed}, and needs 7.{after * is_small}"]


def check_mulligans(mulligans: int) -> None:
    if type(mulligans) is not int or not 0 <= mulligans <= MOST_MULLIGANS:
        raise DraftbotError(f"mulligans: give a whole number from 0 to {MOST_MULLIGANS}.")


def _lacking(
    wanted: Sequence[Card], held: Sequence[Card], place: str, spare: Sequence[Card] = ()
) -> list[str]:
    def problem(card: Card) -> str:
        if copies := held.count(card):
            return f"{card.name} is named {wanted.count(card)} times, but the {place} has only {copies}."
        return f"{card.name} is {'in the sideboard, and ' * (card in spare)}not in the {place}."

    return [*map(problem, Counter(wanted) - Counter(held))]


def cards_among(
    resolver: Resolver, context: SetContext, entries: Sequence[Entry], likely: Sequence[Card]
) -> list[Card]:
    """Part of a name need only tell the `likely` cards apart. Any other card of the set is found too,
    and one of another set by its full name, so that it is refused for not being there.
    """
    near, whole_set = Catalog(context.code, likely), context.deck_cards

    def fits(name: str) -> bool:
        return bool(whole_set.fitting(name)[1])

    others: list[Card] = []
    for entry in entries:
        for part in (
            parts_of(entry, fits) if "," in entry.name and not fits(entry.name) else [entry]
        ):
            if whole_set.get(part.name) or not near.fitting(part.name)[1]:
                others += whole_set.fitting(part.name)[1]
                if not fits(part.name) and resolver.knows(part.name):
                    others.append(Card.named(part.name))
    with Matcher(near.with_cards(others), resolver.store) as matcher:
        return matcher.cards(entries)


def read_hand(
    resolver: Resolver,
    context: SetContext,
    deck: Deck,
    cards: Sequence[Entry],
    on_draw: bool = False,
    mulligans: int = 0,
    bottom: Sequence[Entry] = (),
) -> Hand:
    seven = cards_among(resolver, context, cards, deck.main)
    return Hand(deck, seven, on_draw, mulligans, cards_among(resolver, context, bottom, seven))


def dealt_hand(deck: Deck, seed: int, mulligans: int = 0) -> Hand:
    """From a plain shuffle, since smoothed hands are nearly all easy keeps. The seed says who starts."""
    check_mulligans(mulligans)
    cards = check_size(deck).in_order().main
    places = np.random.default_rng([seed, 1, mulligans]).permutation(len(cards))[:HAND_SIZE]
    on_draw = bool(np.random.default_rng([seed, 0]).integers(2))
    return Hand(deck, [cards[at] for at in sorted(places)], on_draw, mulligans)
