"""Mana costs."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from typing import NamedTuple

COLORS = "WUBRG"
COLOR_NAMES = dict(zip(COLORS, ("White", "Blue", "Black", "Red", "Green"), strict=True))
COLOR_PAIRS = tuple("".join(pair) for pair in combinations(COLORS, 2))
COLOR_TRIPLES = tuple(map("".join, combinations(COLORS, 3)))
BASIC_LANDS = {"W": "Plains", "U": "Island", "B": "Swamp", "R": "Mountain", "G": "Forest"}


def in_color_order(letters: Iterable[str]) -> str:
    present = set(letters)
    return "".join(color for color in COLORS if color in present)


def colors_name(colors: str) -> str:
    return "-".join(COLOR_NAMES[color] for color in colors).capitalize() or "Colourless"


class ManaCost(NamedTuple):
    value: int
    pips: tuple[str, ...]
    """One entry for each symbol that needs coloured mana: the colours that can pay it."""
    colors: str
    x_count: int

    def payable_with(self, colors: str) -> bool:
        return _all_payable(self.pips, colors)


@cache
def _all_payable(pips: tuple[str, ...], colors: str) -> bool:
    return all(any(color in colors for color in pip) for pip in pips)


@cache
def parse_cost(text: str) -> ManaCost:
    """Read a cost such as `{2}{W/U}{B}`. `{2/W}` and `{W/P}` need no colour, so give no pip."""
    value = x_count = 0
    pips = []
    for symbol in re.findall(r"\{([^}]+)\}", text.upper()):
        halves = symbol.split("/")
        if symbol in ("X", "Y", "Z"):
            x_count += 1
        elif halves[0].isdecimal():
            value += int(halves[0])
        else:
            value += 1
            if all(half in COLORS for half in halves):
                pips.append(in_color_order(halves))
    return ManaCost(value, tuple(pips), in_color_order(text.upper()), x_count)


def assumed_cost(mana_value: float, colors: str) -> str:
    """For a table that gives colours and mana value but no cost: one pip a colour."""
    generic = int(mana_value) - len(colors)
    pips = "".join(f"{{{color}}}" for color in colors)
    return f"{{{generic}}}{pips}" if generic > 0 else pips


def without_basics(names: Iterable[str]) -> Counter[str]:
    """Of names, or of `{name: count}`."""
    counts = Counter(names).items()
    return Counter({name: n for name, n in counts if name not in BASIC_LANDS.values()})
