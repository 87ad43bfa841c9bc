"""A tally of the rows or files that could not be used."""

import logging
from dataclasses import dataclass, field

from draftbot.core.messages import combined, framed

log = logging.getLogger(__name__)

_REASONS_KEPT = 5


@dataclass
class Skipped:
    count: int = 0
    reasons: list[str] = field(default_factory=list)
    """The first few, each naming its place."""
    first_damage: tuple[int, int] | None = None
    """In a saved draft: how many picks come before it, and its line."""

    def add(self, reason: str) -> None:
        self.extend(Skipped(1, [reason]))

    def extend(self, other: "Skipped", prefix: str = "") -> None:
        self.count += other.count
        room = max(_REASONS_KEPT - len(self.reasons), 0)
        self.reasons += [framed(prefix, reason) for reason in other.reasons[:room]]

    def report(self, title: str) -> None:
        if self.count:
            lines = [*dict.fromkeys(self.reasons), *["..."] * (self.count > len(self.reasons))]
            log.warning(combined("\n  ", [f"{title}: {self.count}.", *lines]))
