"""LOCM's cards. Free of Numba, which a bot has no time to load before its first pick."""

from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from draftbot.engine_kit.card_tables import Fields, read_table

MOST_CARDS = 1000
PICKS = 30
OFFERED = 3
HAND_LIMIT = 8
BOARD_LIMIT = 6


class Kind(IntEnum):
    CREATURE = 0
    GREEN = 1
    RED = 2
    BLUE = 3


class Keyword(IntEnum):
    BREAKTHROUGH = 1
    CHARGE = 2
    DRAIN = 4
    GUARD = 8
    LETHAL = 16
    WARD = 32


class Stats(NamedTuple):
    """In the order of the protocol's card lines."""

    kind: int
    cost: int
    attack: int
    defense: int
    keywords: int
    own_health: int
    enemy_health: int
    draws: int


class Cards(NamedTuple):
    """A card's number is its place here, counted from 1."""

    names: tuple[str, ...]
    stats: tuple[Stats, ...]


def _card(fields: Fields) -> tuple[str, Stats]:
    kind = fields.word("kind", Kind)
    least, most = (-99, 0) if kind >= Kind.RED else (0, 99)
    return fields.text("name"), Stats(
        kind,
        fields.number("cost", 0, 12),
        fields.number("attack", least, most, 0),
        fields.number("defense", 1 if kind == Kind.CREATURE else least, most, 0),
        sum(set(fields.words("keywords", Keyword))),
        fields.number("own_health", -99, 99, 0),
        fields.number("enemy_health", -99, 99, 0),
        fields.number("draws", 0, 8, 0),
    )


def read_cards(path: Path | None = None) -> Cards:
    return Cards(
        *zip(*read_table("locm", path).each("cards", _card, OFFERED, MOST_CARDS), strict=True)
    )
