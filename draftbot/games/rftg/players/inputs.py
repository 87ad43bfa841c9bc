"""The two networks' inputs by name, in the order in which encoding.py writes them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from draftbot.engine_kit.interface import Ints
from draftbot.games.rftg.rules.cards import designs
from draftbot.games.rftg.rules.vocabulary import ACTIONS, Action, Good

HIDDEN = 50
EVAL_INPUTS = 704
ROLE_INPUTS = 605
# The published networks have inputs for cards that are never dealt, ahead of the others.
PROMOS = 6
PROMOS_WITH_GOODS = 2
WORLDS_WITH_GOODS = 46

Run = tuple[str, int]
"""A name and a length. Of a run's inputs, as many are +1 as the number that it stands for."""


@dataclass(frozen=True)
class Shape:
    name: str
    runs: tuple[Run, ...]
    outputs: int

    @property
    def names(self) -> list[str]:
        return [f"{name} > {i}" if n > 1 else name for name, n in self.runs for i in range(n)]

    @property
    def run_starts(self) -> Ints:
        """For each input, the first of its run."""
        lengths = np.array([length for _, length in self.runs])
        return np.repeat(lengths.cumsum() - lengths, lengths)

    @property
    def sizes(self) -> tuple[int, int, int]:
        return sum(length for _, length in self.runs), HIDDEN, self.outputs


def _flags(*names: str) -> list[Run]:
    return [(name, 1) for name in names]


def _cards(place: str) -> list[Run]:
    return _flags(*["unused"] * PROMOS, *(f"{place}: {card.name}" for card in designs()))


def _both(block: list[Run]) -> list[Run]:
    return [(f"{whose} {name}", length) for whose in ("own", "rival") for name, length in block]


@cache
def shapes() -> tuple[Shape, Shape]:
    """Of the eval network and of the role network."""
    holdings = [
        *_flags(*["unused"] * PROMOS_WITH_GOODS),
        *_flags(*(f"good: {card.name}" for card in designs() if card.good)),
        ("goods", 6),
        *_flags(*(f"holds {good.name.lower()}" for good in Good if good)),
        ("hand size", 12),
        ("cards drawn", 15),
    ]
    kinds = [("developments", 10), ("worlds", 10)]
    prospects = [
        *_flags("skipped develop", "skipped settle", "unused"),
        ("chips after producing", 6),
        ("chips now", 6),
    ]
    clock = [("pairs of chips left", 12), ("largest tableau", 12), ("rounds left", 12)]
    gaps = (("score", 20), ("tableau", 5), ("hand", 10), ("goods", 5))
    behind = [run for name, length in gaps for run in _both([(f"behind in {name}", length)])]
    military = [("six-cost developments", 5), ("military", 10), ("mixed military", 1)]
    judged = [*_cards("tableau"), *holdings, *kinds, *military, *prospects, ("winner", 1)]
    hand = [*_cards("hand"), ("affordable developments", 5), ("affordable worlds", 5)]
    last_action = _flags(*(f"last action's code is {code}" for code in range(10)))
    predicted = [*_cards("tableau"), *kinds, *holdings, ("military", 10), *prospects, *last_action]
    appeal = _flags(*(f"appeal of {action.name.lower()}" for action in list(Action)[:ACTIONS]))
    return (
        Shape("eval", (("game over", 1), *clock, *hand, *_both(judged), *behind), 2),
        Shape("role", (*_both(predicted), *behind, *clock, *appeal), ACTIONS),
    )
