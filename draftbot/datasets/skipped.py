"""A tally of the rows that could not be used."""

from dataclasses import dataclass, field

_REASONS_KEPT = 5


@dataclass
class Skipped:
    count: int = 0
    reasons: list[str] = field(default_factory=list)
    """The first few, each naming its line."""

    def add(self, reason: str) -> None:
        self.count += 1
        if len(self.reasons) < _REASONS_KEPT:
            self.reasons.append(reason)
