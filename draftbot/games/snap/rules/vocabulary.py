"""The words that Snap's abilities are written in. docs/snap.md says what each means."""

from enum import IntEnum


class When(IntEnum):
    REVEAL = 0
    ONGOING = 1
    PLANNING = 2
    SELF_MOVED = 3
    SELF_DESTROYED = 4
    SELF_DISCARDED = 5
    MOVED_HERE = 6
    REVEALED_HERE = 7
    FRIEND_REVEALED = 8
    FRIEND_REVEALED_HERE = 9
    END_OF_TURN = 10
    NEXT_FRIEND_REVEALED = 11
    END_OF_NEXT_TURN = 12


class Do(IntEnum):
    ADD_POWER = 0
    DOUBLE_POWER = 1
    SWAP_COST_AND_POWER = 2
    DESTROY = 3
    DISCARD = 4
    MOVE = 5
    PUT = 6
    COPY = 7
    MERGE = 8
    CREATE = 9
    INVITE = 10
    # These hold while their source is face up.
    ADD_LOCATION_POWER = 11
    DOUBLE_LOCATION_POWER = 12
    DOUBLE_REVEALS = 13
    DOUBLE_ONGOING = 14
    BLOCK_PLAY = 15
    BLOCK_DESTROY = 16
    IGNORE_REDUCTIONS = 17
    # These shape a player's choices.
    UNPLAYABLE = 18
    MOVABLE = 19


class Which(IntEnum):
    """Cards. With no zone named, the face-up ones in play; with no side, the owner's."""

    SELF = 1
    THAT = 1 << 1
    OWN = 1 << 2
    ENEMY = 1 << 3
    HAND = 1 << 4
    DECK = 1 << 5
    DISCARDED = 1 << 6
    JUST_PLAYED = 1 << 7
    HERE = 1 << 8
    OTHER = 1 << 9
    COST_1 = 1 << 10
    ONGOING = 1 << 11
    CHEAPEST = 1 << 12
    DEAREST = 1 << 13
    STRONGEST = 1 << 14
    RANDOM = 1 << 15
    LAST = 1 << 16


class To(IntEnum):
    """Places. With no side named, the owner's."""

    OWN = 1
    ENEMY = 1 << 1
    HAND = 1 << 2
    HERE = 1 << 3
    LEFT = 1 << 4
    RIGHT = 1 << 5
    ELSEWHERE = 1 << 6
    RIGHTMOST = 1 << 7
    ORIGIN = 1 << 8
    RANDOM = 1 << 9


class If(IntEnum):
    ALWAYS = 0
    SIDE_FULL = 1
    AT_MIDDLE = 2
    AT_RIGHT = 3
    ENEMY_PLAYED_HERE = 4
    PLAYED_HERE = 5
    NOT_PLAYED_HERE = 6
    NEVER_MOVED = 7
    ON_TURN = 8
    AFTER_TURN = 9
