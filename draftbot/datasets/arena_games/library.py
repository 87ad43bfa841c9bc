"""What is left in the player's library, and what the next card may be."""

from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from draftbot.datasets.arena_games.game import Cards
from draftbot.datasets.arena_games.states import GameState, Zone

_NOT_OUT = (Zone.LIBRARY, Zone.SIDEBOARD, Zone.REVEALED)


@dataclass(frozen=True)
class Library:
    cards: Counter[int]
    """The deck, less the player's cards that can be seen elsewhere."""
    size: int
    """By Arena's own count."""
    is_certain: bool
    chances: dict[int, float]
    """Of each card being the next one drawn."""
    top: Cards
    """The known cards there, from the top down. So is `bottom`, where their order is known."""
    bottom: Cards


def library_of(deck: Cards, seat: int, state: GameState) -> Library:
    ids = state.ids_in(Zone.LIBRARY, seat)
    cards = Counter(deck)
    for (zone, _), listed in state.zones.items():
        if zone not in _NOT_OUT:
            found = filter(None, map(state.objects.get, listed))
            cards.subtract(it.printed for it in found if it.owner == seat and it.is_of_deck)
    is_certain = (
        bool(deck)
        and cards.total() == len(ids)
        and min(cards.values()) >= 0
        and (Zone.LIBRARY, seat) not in state.stale
    )
    cards = +cards
    known = {id: card for group in state.known for id, card in zip(*group, strict=True)}
    if not is_certain or not Counter(known.values()) <= cards:
        known = {}
    top = tuple(known[id] for id in takewhile(known.__contains__, ids))
    bottom = [known[id] for id in takewhile(known.__contains__, reversed(ids[len(top) :]))]
    possible = Counter(top[:1]) or cards - Counter(known.values())
    chances = {card: possible[card] / (possible.total() or 1) for card in cards}
    return Library(cards, len(ids), is_certain, chances, top, tuple(reversed(bottom)))
