"""What the review of a game says."""

from dataclasses import dataclass
from enum import StrEnum

from draftbot.core.records import Row


class Kind(StrEnum):
    MULLIGAN = "mulligan"
    LANDS = "lands"
    LAND_DROP = "land_drop"
    UNCAST = "uncast"
    LETHAL = "lethal"
    BLOCK = "block"


@dataclass(frozen=True, eq=False)
class Remark(Row):
    kind: str
    title: str
    text: str
    is_fault: bool
    turn: int | None = None
    step: int | None = None
    """Its place among the steps of the replay."""


@dataclass(frozen=True)
class LastGame:
    """The review of the game that has just ended, as the live table shows it."""

    id: str
    about: str
    remarks: list[Remark]
    summary: str
    is_working: bool
    their_spells: str = ""
    """A sentence, to sideboard by."""
