"""The records of Snap's card table and of one game, and the numbering of its actions."""

from enum import IntEnum
from typing import Annotated

from draftbot.engine_kit.compiled import Tiny
from draftbot.engine_kit.randomness import Dice
from draftbot.engine_kit.records import Int, Long, Record, Short

DECK_SIZE = 12
HAND_LIMIT = 7
PLACES = 3
SLOTS = 4
ROUNDS = 6
EVERYWHERE = (1 << PLACES) - 1
NONE = -1

MOST_FACES = 500
MOST_ABILITIES = 3
MOST_CARDS = 112
MOST_EVENTS = 128
MOST_WATCHES = 24
MOST_STEPS = PLACES * SLOTS + HAND_LIMIT

# An action is DONE, or else 1 + PLACES * source + destination. The sources are the places in the
# hand, for a play, and then the seat's slots from left to right, for a move.
DONE = 0
ACTIONS = 1 + PLACES * (HAND_LIMIT + PLACES * SLOTS)


class Zone(IntEnum):
    GONE = 0
    DECK = 1
    HAND = 2
    FACE_DOWN = 3
    FACE_UP = 4
    DISCARDED = 5


class Happening(IntEnum):
    REVEALED = 0
    MOVED = 1
    DESTROYED = 2
    DISCARDED = 3
    END_OF_TURN = 4


class Ability(Record):
    when: Int
    do: Int
    cards: Int
    to: Int
    per: Int
    condition: Int
    turn: Int
    amount: Int
    count: Int
    face: Int
    """What it creates, or NONE for a random card."""
    cost: Int
    """Of a random card or a copy, or NONE for any or the same."""


class Face(Record):
    """A card as printed, or a location."""

    cost: Int
    power: Int
    whens: Int
    """A bit for the `When` of each ability."""
    ability_count: Int
    abilities: Annotated[list[Ability], MOST_ABILITIES]


class Table(Record):
    """Faces run: deck cards, tokens, locations."""

    deck_cards: Long
    first_location: Long
    location_count: Long
    faces: Annotated[list[Face], MOST_FACES]


class Card(Record):
    gained: Int
    lost: Int
    """Kept apart from gains, since a card may come to ignore its reductions."""
    power: Int
    """With ongoing changes, as of the last scoring."""
    face: Short
    printed_power: Tiny
    cost: Tiny
    zone: Tiny
    seat: Tiny
    place: Tiny
    has_moved: Tiny
    is_public: Tiny
    is_swapped: Tiny
    ignores_reductions: Tiny


class Side(Record):
    """One seat's half of a location."""

    power: Long
    count: Tiny
    cards: Annotated[list[Tiny], SLOTS]
    planned: Tiny
    """The cards that it will gain, net, from this turn's plan."""
    was_played_at: Tiny
    is_blocked: Tiny
    is_protected: Tiny
    reveal_doublings: Short
    ongoing_factor: Short


class Step(Record):
    card: Tiny
    place: Tiny
    action: Tiny


class Player(Record):
    energy: Short
    hand_size: Short
    deck_size: Short
    step_count: Short
    planned_sources: Int
    """A bit for each source that the plan has used."""
    hand: Annotated[list[Tiny], HAND_LIMIT]
    deck: Annotated[list[Tiny], DECK_SIZE]
    """The top card comes last."""
    steps: Annotated[list[Step], MOST_STEPS]
    sides: Annotated[list[Side], PLACES]


class Watch(Record):
    """A delayed ability."""

    card: Tiny
    ability: Tiny
    seat: Tiny
    place: Tiny
    due: Tiny


class Game(Record):
    """Cards are known by their place in `cards`. The first 24 are the two decks."""

    dice: Dice
    mover: Short
    decision: Short
    turn: Short
    """Each seat's planning counts as a turn, so a round has two."""
    half_points: Short
    round_number: Short
    priority: Short
    invited: Short
    """A bit for each location that any card may move to this round."""
    listening: Short
    """The `whens` of all that has been face up, which spares most events a search."""
    card_count: Short
    watch_count: Short
    locations: Annotated[list[Short], PLACES]
    players: Annotated[list[Player], 2]
    watches: Annotated[list[Watch], MOST_WATCHES]
    cards: Annotated[list[Card], MOST_CARDS]


class Event(Record):
    happening: Tiny
    card: Tiny
    seat: Tiny
    place: Tiny
    origin: Tiny


class Scratch(Record):
    """Working space that is empty between decisions, kept out of the game so copies stay small."""

    source: Long
    """The card whose ability is resolving, or NONE for a location's."""
    seat: Long
    here: Long
    event: Event
    revealed: Long
    """The card that counts as revealed, which a merge changes."""
    lasting_count: Long
    lasting: Annotated[list[Tiny], 2 * PLACES * SLOTS]
    """The face-up cards with ongoing abilities."""
    chosen_count: Long
    chosen: Annotated[list[Tiny], MOST_CARDS]
    event_count: Long
    events: Annotated[list[Event], MOST_EVENTS]
    allowed: Annotated[list[Tiny], HAND_LIMIT]
    places: Annotated[list[Tiny], HAND_LIMIT]
    taken: Annotated[list[Tiny], MOST_FACES]
