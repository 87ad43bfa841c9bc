"""What self-play has shown of each card of a set."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from draftbot.storage import BUNDLED, expecting_shape, home, read_document, write_document

KIND = "card-values"
VERSION = 1


@dataclass(frozen=True)
class CardValues:
    games: int
    values: Mapping[str, float]
    """What a copy adds to a deck's log odds in simulation, beyond what its colours do."""
    played: Mapping[str, float]
    """Copies in the average deck."""


def values_path(root: Path, code: str) -> Path:
    return root / "values" / f"{code}.json.gz"


def write_values(path: Path, values: CardValues) -> None:
    write_document(path, KIND, VERSION, asdict(values))


def values_for(code: str) -> CardValues | None:
    """The user's own, else the bundled ones."""
    for path in (values_path(root, code) for root in (home(), BUNDLED)):
        if path.exists():
            with expecting_shape(path, KIND):
                stored = read_document(path, KIND, VERSION)
                values, played = (
                    {name: float(own) for name, own in stored[key].items()}
                    for key in ("values", "played")
                )
                return CardValues(int(stored["games"]), values, played)
    return None
