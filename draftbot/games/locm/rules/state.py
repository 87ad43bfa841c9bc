"""The record of one game of LOCM, and the numbering of its actions."""

from enum import IntEnum
from typing import Annotated

from draftbot.engine_kit.compiled import Tiny
from draftbot.engine_kit.randomness import Dice
from draftbot.engine_kit.records import Long, Record, Short
from draftbot.games.locm.rules.cards import BOARD_LIMIT, HAND_LIMIT, MOST_CARDS, OFFERED, PICKS

POOL = 60

# In the draft an action is a place in the offer. In the duel it is PASS, or else
# 1 + AIMS * source + aim. The sources are the hand's places and then the board's. The aim is a
# lane, the place of a creature, or FACE.
PASS = 0
FACE = BOARD_LIMIT
AIMS = BOARD_LIMIT + 1
ACTIONS = 1 + AIMS * (HAND_LIMIT + BOARD_LIMIT)


class Decision(IntEnum):
    PICK = 0
    DUEL = 1


class Rules(IntEnum):
    TWO_LANES = 0
    """Version 1.2."""
    CONTEST = 1
    """Version 1.0: one lane, and no extra mana for the second player."""


class Card(Record):
    number: Short
    instance: Short
    attack: Short
    defense: Short
    kind: Tiny
    cost: Tiny
    keywords: Tiny
    own_health: Tiny
    enemy_health: Tiny
    draws: Tiny
    pick: Tiny
    """The round of the draft that it came from."""
    lane: Tiny
    is_ready: Tiny
    has_attacked: Tiny


class Side(Record):
    health: Short
    rune: Short
    """The highest that is left, or 0."""
    base_mana: Short
    bonus_mana: Short
    mana: Short
    pending_draws: Short
    last_draws: Short
    turns: Short
    hand_size: Short
    board_size: Short
    hand: Annotated[list[Card], HAND_LIMIT]
    board: Annotated[list[Card], BOARD_LIMIT]
    """In the order of summoning, across lanes."""


class Duel(Record):
    """All that an action can change, kept small so that a pilot can try each on a copy."""

    lanes: Short
    sides: Annotated[list[Side], 2]


class Deck(Record):
    picks: Annotated[list[Short], PICKS]
    """Card numbers by round."""
    order: Annotated[list[Tiny], PICKS]
    """Rounds, with the next card to be drawn at `left - 1`."""
    left: Short


class Game(Record):
    dice: Dice
    mover: Short
    decision: Short
    turn: Short
    """The whole draft is turn 0."""
    half_points: Short
    pick: Short
    was_drafted: Short
    offers: Annotated[list[Short], PICKS * OFFERED]
    decks: Annotated[list[Deck], 2]
    duel: Duel


class Table(Record):
    card_count: Long
    cards: Annotated[list[Card], MOST_CARDS + 1]


class Scratch(Record):
    """Working space, kept out of the game so that copies stay small."""

    option_count: Long
    options: Annotated[list[Tiny], ACTIONS]
    pool: Annotated[list[Short], POOL]
    in_pool: Annotated[list[Tiny], MOST_CARDS + 1]
    trial: Annotated[list[Duel], 1]
