"""What self-play has shown of each card of a set."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from draftbot.core.files.recovery import first_readable
from draftbot.core.files.storage import (
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)

KIND = "card-values"
VERSION = 1
EFFECT_COUNT = 11


@dataclass(frozen=True)
class CardValues:
    games: int
    values: Mapping[str, float]
    """What a copy adds to a deck's log odds in simulation, beyond what its colours do."""
    played: Mapping[str, float]
    """Copies in the average deck."""
    effects: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """What its compiled abilities are worth to the pilot, in `EFFECT_COUNT` numbers."""


def values_path(root: Path, code: str) -> Path:
    return set_path(root / "values", code, ".json.gz")


def write_values(path: Path, values: CardValues) -> None:
    write_document(path, KIND, VERSION, asdict(values))


def read_values(path: Path) -> CardValues:
    with expecting_shape(path, KIND):
        stored = read_document(path, KIND, VERSION)
        values, played = (
            {name: float(value) for name, value in stored[key].items()}
            for key in ("values", "played")
        )
        effects = stored.get("effects", {})
        if any(len(features) != EFFECT_COUNT for features in effects.values()):
            raise ValueError("a card's effects are of the wrong length")
        return CardValues(int(stored["games"]), values, played, effects)


def values_for(code: str) -> CardValues | None:
    """Those that `lab loop --install` stored, if any."""
    return first_readable([values_path(home(), code)], read_values)
