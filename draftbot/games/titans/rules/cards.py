"""The 20 cards of Titans of Eden. Energy is the only ability that does anything."""

from pathlib import Path
from typing import NamedTuple

from draftbot.engine_kit.card_tables import Fields, read_table

CARDS = 20
HAND_SIZE = 6
AGES = 3


class Card(NamedTuple):
    name: str
    cost: int
    power: int
    energy: int
    starting: int
    """Copies in each starting deck."""
    pile: int


def _card(fields: Fields) -> Card:
    return Card(
        fields.text("name"),
        fields.number("cost", 0, 99),
        fields.number("power", -999, 999),
        *(fields.number(key, 0, 99, 0) for key in ("energy", "starting", "pile")),
    )


def read_cards(path: Path | None = None) -> tuple[Card, ...]:
    table = read_table("titans", path)
    cards = table.each("cards", _card, CARDS, CARDS)
    if sum(card.starting for card in cards) < HAND_SIZE + AGES:
        raise table.refuse("starting", f"at least {HAND_SIZE + AGES} over all the cards")
    return tuple(cards)
