"""All that is known of a set's cards beyond their text, as arrays in the catalog's order."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Floats

GROUPS = {
    "pick positions": ("average_pick", "times_picked", "average_seen", "sightings"),
    "win rates": ("gih_win_rate", "gih_games"),
    "play rates": (
        "games_played", "opening_hand_win_rate", "drawn_win_rate", "not_seen_win_rate",
        "not_seen_games",
    ),
    "color pairs": ("pair_gih_win_rate", "pair_gih_games", "pair_games_played"),
    "grades": ("grade",),
    "self-play": ("forecast",),
}  # fmt: skip
"""Columns that come and go together. Those named `pair_` have a value for each colour pair."""
_FEWEST_CARDS = 10
_ENOUGH_SIGHTINGS = 100_000
"""About 300 drafts."""


@dataclass(frozen=True)
class Evidence:
    size: int
    columns: Mapping[str, Floats] = field(default_factory=dict)
    own_drafts: int = 0
    """How many of the player's own drafts the pick positions come from."""

    def __getitem__(self, name: str) -> Floats:
        """NaN where it is not known."""
        if name in self.columns:
            return self.columns[name]
        shape = (self.size, len(COLOR_PAIRS)) if name.startswith("pair_") else (self.size,)
        return np.full(shape, np.nan, np.float32)

    def with_columns(self, **columns: Floats) -> "Evidence":
        return Evidence(self.size, {**self.columns, **columns}, self.own_drafts)

    def only(self, *groups: str) -> "Evidence":
        kept = {name for group in groups for name in GROUPS[group]}
        return Evidence(self.size, {k: v for k, v in self.columns.items() if k in kept})

    def without(self, *groups: str) -> "Evidence":
        return self.only(*(GROUPS.keys() - groups))

    @cached_property
    def lacks_positions(self) -> bool:
        """Whether a few more drafts would still tell something of where cards go."""
        # Positions that come with no count of sightings are from a whole dump.
        counted = 0 < np.nansum(self["sightings"]) < _ENOUGH_SIGHTINGS
        return bool(counted) or "pick positions" not in self.groups

    @property
    def groups(self) -> list[str]:
        """Those that cover more than a few cards."""
        fewest = min(_FEWEST_CARDS, self.size)
        return [
            group
            for group, names in GROUPS.items()
            if any(
                np.isfinite(self[name]).sum() >= fewest
                for name in names
                if not name.endswith(("games", "times_picked", "sightings"))
            )
        ]
