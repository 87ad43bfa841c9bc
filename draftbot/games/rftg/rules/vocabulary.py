"""The game's words and numbers."""

from enum import IntEnum

DESIGNS = 95
DECK_SIZE = 114
UNSEEN = DESIGNS + 1
"""In a hand: a card that is drawn but not yet dealt, or that the viewer cannot see."""
PASS = DESIGNS
"""As an option: no card."""
CARD_NUMBERS = DESIGNS + 2
CHIPS = 24
FULL_TABLEAU = 12
HAND_LIMIT = 10
LAST_ROUND = 30
ACTIONS = 7
HIGHEST_GUESS = 7


class Action(IntEnum):
    EXPLORE_FIVE = 0
    EXPLORE_KEEP = 1
    DEVELOP = 2
    SETTLE = 3
    TRADE = 4
    DOUBLE = 5
    PRODUCE = 6
    NONE = 7


class Phase(IntEnum):
    """Bits of a round's phases."""

    EXPLORE = 1
    DEVELOP = 2
    SETTLE = 4
    CONSUME = 8
    PRODUCE = 16


class Good(IntEnum):
    ANY = 0
    """Of a card: it holds no good."""
    NOVELTY = 1
    RARE = 2
    GENE = 3
    ALIEN = 4


class Step(IntEnum):
    """The parts of a round. Both players finish one before either begins the next."""

    CHOOSE = 0
    REVEAL = 1
    EXPLORE = 2
    PICK_DEVELOPMENT = 3
    SHOW_DEVELOPMENT = 4
    DEVELOP = 5
    PICK_WORLD = 6
    SHOW_WORLD = 7
    SETTLE = 8
    TRADE = 9
    GAMBLE = 10
    CONSUME = 11
    SPEND = 12
    PRODUCE = 13
    COMPARE = 14
    LIMIT = 15
    END = 16


class Decision(IntEnum):
    """An option is a card's design or `PASS`, except where stated."""

    NONE = 0
    ACTION = 1
    """An `Action`."""
    START = 2
    """A card to discard from the opening hand."""
    EXPLORE = 3
    """A drawn card to keep. The rest are discarded."""
    PLACE = 4
    PAY = 5
    SETTLE = 6
    """The card whose power places the world, or `PASS` to pay or conquer as usual."""
    TRADE = 7
    LUCKY = 8
    """The number to name."""
    CONSUME = 9
    """The card whose consume power is used next."""
    GOOD = 10
    SPEND = 11
    """A card to discard for a chip."""
    WINDFALL = 12
    """The world that a power for one kind of windfall fills."""
    PRODUCE = 13
    """The world that the Produce bonus, or a power for any windfall, fills."""
    DISCARD = 14


class Use(IntEnum):
    """How a consume power takes goods."""

    NONE = 0
    EACH = 1
    PAIR = 2
    THREE_KINDS = 3
    ALL = 4
    SELL = 5
    SELL_PLAIN = 6


class Power(IntEnum):
    """Powers that add up over a tableau. Add a `Good` to one of the first five for that kind's."""

    DISCOUNT = 0
    MILITARY = 5
    PRICE = 10
    WINDFALL = 15
    DRAW_PER = 20
    EXPLORE_DRAW = 25
    EXPLORE_KEEP = 26
    DRAW_BEFORE_DEVELOPING = 27
    DEVELOP_DISCOUNT = 28
    DRAW_AFTER_DEVELOPING = 29
    MILITARY_AGAINST_REBELS = 30
    TACTICS = 31
    """Discard the card from the tableau for this much military."""
    FREE_WORLD = 32
    """Discard the card from the tableau to pay nothing for a world."""
    DIPLOMACY = 33
    """May pay for a military world, at this much less than its defense."""
    DRAW_AFTER_SETTLING = 34
    PRICE_HERE = 35
    CONSUME_DRAW = 36
    GAMBLE = 37
    CARDS_FOR_CHIPS = 38
    PRODUCE_DRAW = 39
    DRAW_ON_PRODUCING = 40
    DRAW_PER_GENE_WORLD = 41
    DRAW_PER_KIND = 42
    DRAW_FOR_MOST_RARE = 43
    POINTS_PER_THREE_CHIPS = 44
    POINTS_PER_MILITARY = 45


POWERS = 48
