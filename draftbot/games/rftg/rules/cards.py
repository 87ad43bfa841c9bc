"""The card table: from cards.toml to the record that the rules read."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from draftbot.engine_kit.records import Records, new_records
from draftbot.games.rftg.rules.state import Table
from draftbot.games.rftg.rules.vocabulary import DESIGNS, Good, Power, Use

_FLAGS = ("start", "world", "development", "military", "rebel", "windfall")
_CONSUME_POWERS = {"consume_draw", "gamble", "cards_for_chips"}


@dataclass(frozen=True)
class Design:
    name: str
    traits: str
    cost: int
    points: int
    copies: int = 1
    powers: Mapping[str, int] = field(default_factory=dict)
    consume: Mapping[str, Any] = field(default_factory=dict)
    bonus: Mapping[str, int] = field(default_factory=dict)

    @property
    def good(self) -> Good:
        return next((good for good in Good if good.name.lower() in self.traits.split()), Good.ANY)

    def all_traits(self) -> set[str]:
        """Those that are written, and those that follow from the cost and powers."""
        following = {
            "six-cost": self.cost == 6,
            "explore": any(power.startswith("explore") for power in self.powers),
            "trade": any(power.startswith("price") for power in self.powers),
            "consume": bool(self.consume or _CONSUME_POWERS & set(self.powers)),
        }
        return {*self.traits.split(), *(trait for trait, holds in following.items() if holds)}


@cache
def designs() -> tuple[Design, ...]:
    cards = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["cards"]
    return tuple(Design(name, **about) for name, about in cards.items())


def power_named(name: str) -> tuple[Power, Good]:
    family, _, good = name.upper().rpartition("_")
    if good in Good.__members__ and family in Power.__members__:
        return Power[family], Good[good]
    return Power[name.upper()], Good.ANY


def _bonus(scorer: Design, card: Design) -> int:
    for wanted, points in scorer.bonus.items():
        if wanted == card.name or set(wanted.split()) <= card.all_traits():
            return points
    return 0


@cache
def card_table() -> Records:
    table = new_records(Table, 1)
    for card, design in zip(table["cards"][0], designs(), strict=False):
        for name in ("cost", "points", "copies", "good"):
            card[name] = getattr(design, name)
        for flag in _FLAGS:
            card[f"is_{flag}"] = flag in design.traits.split()
        for name, amount in design.powers.items():
            card["powers"][sum(power_named(name))] = amount
        card["use"] = Use[design.consume.get("how", "none").upper()]
        card["use_good"] = Good[design.consume.get("good", "any").upper()]
        for name, usual in (("times", 1), ("chips", 0), ("cards", 0)):
            card[f"use_{name}"] = design.consume.get(name, usual)
        card["bonus"][:DESIGNS] = [_bonus(design, other) for other in designs()]
    table["cards"]["good_number"][0, 1:] = (table["cards"]["good"][0, :-1] > 0).cumsum()
    return table
