"""What a release offered and was then taken away on purpose. Stored files are never on this list."""

from typing import NamedTuple


class Removal(NamedTuple):
    """For example `Removal("--seed", "draftbot build", ["--seed VALUE"])`."""

    name: str
    """The option, key or name. CHANGELOG.md must have it in backticks, and each entry must too."""
    part: str
    """A key of `surface.json`."""
    entries: list[str]
    """As that part lists them, and as a failing test prints them."""


_WITHOUT_CHANCE = ("build", "cards", "collect", "grades", "guide", "history", "import", "score")
REMOVALS = [
    Removal("web", "extras", ["web"]),
    *(Removal("--seed", f"draftbot {command}", ["--seed VALUE"]) for command in _WITHOUT_CHANCE),
    Removal("--workers", "draftbot build", ["--workers VALUE", "--ray VALUE"]),
    Removal(
        "breeding_games",
        "build --optimize --json",
        ["breeding_games", "games", "interval", "win_rate"],
    ),
]
