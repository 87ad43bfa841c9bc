"""The records of a game. A card is the number of its design; a slot is its place in a tableau."""

from typing import Annotated

from draftbot.engine_kit.randomness import Dice
from draftbot.engine_kit.records import Byte, Int, Record, Short
from draftbot.games.rftg.rules.vocabulary import CARD_NUMBERS, DECK_SIZE, POWERS

SLOTS = 14
NOBODY = 2


class Card(Record):
    powers: Annotated[list[Short], POWERS]
    cost: Short
    points: Short
    copies: Byte
    is_start: Byte
    is_world: Byte
    is_development: Byte
    is_military: Byte
    is_rebel: Byte
    is_windfall: Byte
    good: Byte
    good_number: Byte
    """Its place among the designs that hold goods."""
    use: Byte
    use_good: Byte
    use_times: Short
    use_chips: Short
    use_cards: Short
    bonus: Annotated[list[Byte], CARD_NUMBERS]
    """What each card of the tableau scores through this one."""


class Table(Record):
    cards: Annotated[list[Card], CARD_NUMBERS]
    """Those of `PASS` and `UNSEEN` are blank."""


class Empire(Record):
    """All that is one player's. Its rules touch nothing else, so a plan can try it out alone."""

    powers: Annotated[list[Short], POWERS]
    tableau: Annotated[list[Byte], SLOTS]
    placed: Short
    points: Short
    """Printed, and from bonuses for cards."""
    chips: Short
    # Sets of slots, a bit for each.
    worlds_of: Annotated[list[Short], 5]
    """By kind of good; at `Good.ANY`, all that can hold one."""
    windfalls: Short
    consumers: Short
    goods: Short
    produced: Short
    used: Short
    allowed: Short
    """Those that the decision is among."""

    hand: Annotated[list[Byte], DECK_SIZE]
    """Oldest first."""
    hand_size: Short
    offered: Short
    """How many of the hand's last cards were explored and are not yet kept."""
    spent: Annotated[list[Byte], 16]
    """On their way to the discard pile."""
    spent_count: Short
    drawn: Short
    """Since actions were last revealed."""
    skipped_develop: Byte
    skipped_settle: Byte

    action: Byte
    """The last to be revealed."""
    phases: Byte
    step: Byte
    decision: Byte
    left: Short
    """How many times more the decision is asked."""
    chosen: Byte
    """An action or a card to place, secret until the step that shows it."""
    source: Byte
    """The card whose consume power is in use, or `PASS` for the Trade bonus."""
    next_good: Byte
    guess: Byte
    rival_rares: Short
    """Rare goods that the opponent produced in this phase."""


class Options(Record):
    count: Byte
    items: Annotated[list[Byte], CARD_NUMBERS]


class Pile(Record):
    count: Short
    cards: Annotated[list[Byte], DECK_SIZE]


class Hidden(Record):
    """The cards that a seat cannot see."""

    counts: Annotated[list[Short], CARD_NUMBERS]
    pile: Pile


class Galaxy(Record):
    """Its fields leave no padding, so equal games are equal byte for byte."""

    dice: Dice
    standings: Annotated[list[Int], 2]
    """A thousand for each point, and one for each card in hand and good."""
    empires: Annotated[list[Empire], 2]
    deck: Pile
    discards: Pile
    discarded_by: Annotated[list[Byte], DECK_SIZE]
    """The seat that saw each discard, or `NOBODY`."""
    goods: Pile
    """Nobody sees these cards, so it does not matter which lies on which world."""
    options: Options
    round_number: Short
    """0 while the opening hands are chosen."""
    mover: Short
