"""A built deck."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS, in_color_order
from draftbot.cards.names import arena_name
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.core.words import counted
from draftbot.models.evaluator.mana import MOST_SPLASHED, color_needs, is_counterspell

if TYPE_CHECKING:
    from draftbot.decks.build_options import BuildOptions

DECK_SIZE = 40
SMALLEST_DECK = 30
LARGEST_DECK = 60
"""The most that the engine has room for."""
CURVE_TOP = 6
BUILDERS_DECK = "the builder's deck"
BASICS_OF_A_DECK = 8
"""A pool may list the basic lands that came in its packs, but never this many."""
_LANDS_OF_A_DECK = 13
_A_FEW_CARDS_OVER = 45
_SMALLEST_DRAFTED_POOL = 37
"""Without the basic lands that came in its packs."""
_MOST_BASICS_OF_A_POOL = 21
"""Those, and its deck's."""
_LARGEST_DRAFTED_POOL = 60


def _in_order(cards: Iterable[Card]) -> list[Card]:
    return sorted(
        cards, key=lambda card: (card.is_land, card.is_basic_land, card.mana_value, card.name)
    )


def _counted(cards: Iterable[Card]) -> dict[str, int]:
    return dict(Counter(card.name for card in _in_order(cards)))


def curve_of(cards: Iterable[Card]) -> dict[int, int]:
    """Spells by mana value, with 0 counted as 1 and anything over 6 as 6."""
    counts = Counter(min(max(card.mana_value, 1), CURVE_TOP) for card in cards if not card.is_land)
    return {value: counts[value] for value in range(1, CURVE_TOP + 1)}


@lru_cache(maxsize=4096)
def _pairs_that_cast(card: Card) -> tuple[bool, ...]:
    return tuple(not card.is_land and card.playable_in(pair) for pair in COLOR_PAIRS)


def is_splashable(card: Card, main: str) -> bool:
    """A few lands will do for one pip, on a spell that is still good late."""
    pips = [count for colors, count in color_needs(card).items() if not set(colors) & set(main)]
    return not card.is_land and set(pips) == {1} and not is_counterspell(card)


def main_pair(cards: Sequence[Card]) -> str:
    counts = [*map(sum, zip(*map(_pairs_that_cast, cards), strict=True))] or [0]
    return COLOR_PAIRS[counts.index(max(counts))]


@displayed("colors sideboard", "cards", most=40)
@dataclass(frozen=True, repr=False)
class Deck:
    main: tuple[Card, ...]
    spare: tuple[Card, ...] = ()
    is_built: bool = field(default=False, compare=False)
    """By the builder, and not by a person."""
    alternatives: Mapping[str, "Deck"] = field(default_factory=dict, compare=False)
    """The builds that it was chosen over, by what sets each apart."""
    options: "BuildOptions | None" = field(default=None, compare=False)
    """What was asked of it, which its swaps and other builds keep to."""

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
    def lands(self) -> int:
        return sum(card.is_land for card in self.main)

    @property
    def is_sealed(self) -> bool:
        """Whether its pool is larger than a draft's."""
        drafted = sum(not card.is_basic_land for card in (*self.main, *self.spare))
        return drafted > _LARGEST_DRAFTED_POOL

    @cached_property
    def colors(self) -> str:
        """Main colours in capitals, then splashes in lower case: `WBr`."""
        pair, needed = main_pair(self.main), Counter[str]()
        place = COLOR_PAIRS.index(pair)
        for card in self.main:
            if _pairs_that_cast(card)[place]:
                needed.update(color for color in card.colors if color in pair)
            elif not card.is_land:
                # A hybrid or a split card counts only for the colours that the lands make.
                made = "".join(land.color_identity for land in self.main if land.is_land)
                colors = [c for c in card.colors if c in made or not card.playable_in(made)]
                needed.update(colors * (1 if is_splashable(card, pair) else MOST_SPLASHED + 1))
        main = in_color_order(
            color for color, count in needed.items() if color in pair or count > MOST_SPLASHED
        )
        return main + in_color_order(set(needed) - set(main)).lower()

    @property
    def main_colors(self) -> str:
        return self.colors.rstrip("wubrg")

    @property
    def splash(self) -> str:
        """Its splashed colours, in capitals."""
        return self.colors[len(self.main_colors) :].upper()

    def from_pool(self, pool: Iterable[Card]) -> "Deck":
        """With the rest of that pool as its sideboard."""
        return Deck(self.main, tuple((Counter(pool) - Counter(self.main)).elements()))

    def with_alternatives(self) -> dict[str, "Deck"]:
        """This build and its alternatives in other colours, as the alternatives of another deck."""
        others = {label: deck for label, deck in self.alternatives.items() if label == deck.colors}
        return {BUILDERS_DECK: Deck(self.main, self.spare)} | others

    def in_order(self) -> "Deck":
        """However its cards were listed, so that the same cards always play the same games."""
        return Deck(tuple(_in_order(self.main)))

    def changes_from(self, other: "Deck") -> dict[str, dict[str, int]]:
        ours, theirs = Counter(self.cards), Counter(other.cards)
        return {"added": dict(ours - theirs), "removed": dict(theirs - ours)}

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


def is_a_deck(cards: Sequence[Card]) -> bool:
    """Whether a list is a deck of about the right size, and not a pool."""
    size, lands = len(cards), sum(card.is_land for card in cards)
    basics = sum(card.is_basic_land for card in cards)
    has_mana = basics >= BASICS_OF_A_DECK or (
        lands >= _LANDS_OF_A_DECK and size - lands <= DECK_SIZE - _LANDS_OF_A_DECK
    )
    # A whole pool may be listed with the basic lands of its deck.
    is_pool = size - basics >= _SMALLEST_DRAFTED_POOL and basics <= _MOST_BASICS_OF_A_POOL
    is_pool = is_pool and size > _A_FEW_CARDS_OVER
    return SMALLEST_DECK <= size <= LARGEST_DECK and has_mana and not is_pool


def as_built(cards: Sequence[Card], sideboard: Sequence[Card] = ()) -> Deck:
    return Deck(tuple(_in_order(cards)), tuple(c for c in sideboard if not c.is_basic_land))


def check_size(deck: Deck) -> Deck:
    """Raises DraftbotError if it is too small or too large to play."""
    if not SMALLEST_DECK <= len(deck.main) <= LARGEST_DECK:
        raise DraftbotError(
            f"the deck has {counted(len(deck.main), 'card')}. Give {SMALLEST_DECK} to {LARGEST_DECK}, "
            "basic lands included."
        )
    return deck
