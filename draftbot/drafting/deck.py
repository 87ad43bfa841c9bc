"""A built deck."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS, in_color_order
from draftbot.cards.names import arena_name
from draftbot.errors import DraftbotError

log = logging.getLogger(__name__)

DECK_SIZE = 40
LARGEST_DECK = 60
"""The most that the engine has room for."""
CURVE_TOP = 6
_MAIN_COLOR_CARDS = 4
_FEWEST_LANDS = 10


def _counted(cards: Iterable[Card]) -> dict[str, int]:
    order = sorted(
        cards, key=lambda card: (card.is_land, card.is_basic_land, card.mana_value, card.name)
    )
    return dict(Counter(card.name for card in order))


def curve_of(cards: Iterable[Card]) -> dict[int, int]:
    """Spells by mana value, with 0 counted as 1 and anything over 6 as 6."""
    counts = Counter(min(max(card.mana_value, 1), CURVE_TOP) for card in cards if not card.is_land)
    return {value: counts[value] for value in range(1, CURVE_TOP + 1)}


def main_pair(cards: Sequence[Card]) -> str:
    spells = [card for card in cards if not card.is_land]
    return max(COLOR_PAIRS, key=lambda pair: sum(card.playable_in(pair) for card in spells))


@dataclass(frozen=True, repr=False)
class Deck:
    main: tuple[Card, ...]
    spare: tuple[Card, ...] = ()

    @property
    def cards(self) -> dict[str, int]:
        """`{name: count}`, basic lands included, cheapest first."""
        return _counted(self.main)

    @property
    def sideboard(self) -> dict[str, int]:
        return _counted(self.spare)

    @property
    def curve(self) -> dict[int, int]:
        return curve_of(self.main)

    @property
    def colors(self) -> str:
        """Main colours in capitals, then splashes in lower case: `WBr`."""
        spells = [card for card in self.main if not card.is_land]
        pair = main_pair(spells)
        needed = Counter(
            color
            for card in spells
            for color in card.colors
            if color in pair or not card.playable_in(pair)
        )
        main = in_color_order(
            color for color, count in needed.items() if color in pair or count > _MAIN_COLOR_CARDS
        )
        return main + in_color_order(set(needed) - set(main)).lower()

    def with_last_spell(self, card: Card) -> "Deck":
        """The builder lists its spells best first, so this replaces the least wanted."""
        last = sum(not card.is_land for card in self.main) - 1
        return Deck((*self.main[:last], card, *self.main[last + 1 :]))

    def aligned_with(self, other: "Deck") -> "Deck":
        """With shared cards in the same places, so that one shuffle deals both decks alike."""
        shared = Counter(card.name for card in self.main) & Counter(
            card.name for card in other.main
        )
        unplaced, new = shared.copy(), []
        for card in sorted(self.main, key=lambda card: card.is_land):
            unplaced[card.name] -= 1
            if unplaced[card.name] < 0:
                new.append(card)
        main = []
        for card in other.main:
            shared[card.name] -= 1
            main.append(card if shared[card.name] >= 0 else new.pop(-1 if card.is_land else 0))
        return Deck(tuple(main))

    def to_arena(self) -> str:
        """The list that Arena imports."""
        names = {card.name: arena_name(card) for card in (*self.main, *self.spare)}
        parts = [("Deck", self.cards), ("Sideboard", self.sideboard)]
        return "\n\n".join(
            "\n".join([title, *(f"{count} {names[name]}" for name, count in cards.items())])
            for title, cards in parts
            if cards
        )

    def __repr__(self) -> str:
        return f"<Deck {self.colors}: {len(self.main)} cards>"


def as_built(cards: Sequence[Card]) -> Deck:
    """A finished deck, unchanged. Raises DraftbotError if it is too small or too large to play."""
    if not DECK_SIZE <= len(cards) <= LARGEST_DECK:
        raise DraftbotError(
            f"the deck has {len(cards)} cards. Give {DECK_SIZE} to {LARGEST_DECK}, basic lands included."
        )
    if (lands := sum(card.is_land for card in cards)) < _FEWEST_LANDS:
        log.warning(
            "Only %d of the deck's %d cards are lands. If it is a pool, have it built first.",
            *(lands, len(cards)),
        )
    return Deck(tuple(sorted(cards, key=lambda card: card.name)))
