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
    *(Removal(flag, "draftbot build", [f"{flag} VALUE"]) for flag in ("--workers", "--ray")),
    *(
        Removal(key, "build --optimize --json", [key])
        for key in ("breeding_games", "games", "interval", "win_rate")
    ),
    Removal("think=0.3", "review_draft()", ["think=0.3"]),
    *(
        Removal("smooth_hands=False", f"Advisor.{method}()", ["smooth_hands=False"])
        for method in ("evaluate", "compare")
    ),
]
