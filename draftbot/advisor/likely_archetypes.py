"""The colours that a pool will end in: a multinomial logit, fitted to the decks that people built."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS, COLOR_TRIPLES, COLORS, ManaCost, colors_name
from draftbot.cards.mana_sources import supplied_colors
from draftbot.core.arrays import Doubles
from draftbot.core.records import shown
from draftbot.models.archetypes import Archetype, archetypes_of, pair_shares
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.picks.inputs import PACKS

OUTCOMES = (*COLOR_PAIRS, *COLOR_TRIPLES)
# Of each term, at the first pick and at the last. `python -m benchmarks.archetypes` fits them.
_WEIGHTS = np.array(
    [
        [0.84, 0.56],  # It is one of the set's pairs
        [2.85, 0.4],  # It is one of the set's triples
        [-1.77, -6.93],  # It is a triple
        [0.57, 0.18],  # The log of how much people play it
        [1.35, 0.89],  # The pool's cards for its best two colours
        [0.59, 0.43],  # Their strength
        [1.11, 0.89],  # The cards that a third colour adds
        [0.41, 0.62],  # Their strength
        [1.0, 0.7],  # The lands that a third colour adds
    ]
)

_MOST_SHOWN, _LEAST_CHANCE = 3, 0.08
_IS_TRIPLE = np.array([len(colors) == 3 for colors in OUTCOMES], float)
_COLORS_OF = np.array([[color in colors for colors in OUTCOMES] for color in COLORS], float)
_PAIRS_WITHIN = np.array(
    [
        ([at for at, pair in enumerate(COLOR_PAIRS) if set(pair) <= set(colors)] * 3)[:3]
        for colors in OUTCOMES
    ]
)
_EACH = np.arange(len(OUTCOMES))


@dataclass(frozen=True)
class LikelyArchetype(Archetype):
    chance: float
    """That a person with this pool ends with these main colours."""

    @shown
    def percent(self) -> str:
        """No draft is ever certain."""
        return f"{min(self.chance, 0.99):.0%}"

    @shown
    def summary(self) -> str:
        return f"{self.label} {self.percent}"


class ArchetypeModel:
    def __init__(self, context: SetContext) -> None:
        own = {archetype.colors: archetype.name for archetype in archetypes_of(context)}
        self.names = [own.get(colors) or colors_name(colors) for colors in OUTCOMES]
        self._picks = PACKS * context.catalog.pack_size
        strengths = np.tanh(context.scorer.first_pick_logits / 4).tolist()
        self._strengths = dict(zip(context.catalog, strengths, strict=True))
        self._rows: dict[str, Doubles] = {}
        is_own = np.array([colors in own for colors in OUTCOMES], float)
        shares = pair_shares(context.statistics.values())
        even = 1 / sum(len(colors) == 2 for colors in own)
        popularity = [
            np.log(shares[colors] / even) if colors in shares and colors in own else 0
            for colors in OUTCOMES
        ]
        self._of_the_set = np.array(
            [is_own * (1 - _IS_TRIPLE), is_own * _IS_TRIPLE, _IS_TRIPLE, popularity]
        )

    def _row(self, card: Card) -> Doubles:
        """[whether it is castable, its strength if so, whether it is a land of two colours; outcome]"""
        row = self._rows[card.name] = np.zeros((3, len(OUTCOMES)))
        if card.is_land:
            row[2] = (np.maximum(*supplied_colors(card)) > 0.5) @ _COLORS_OF >= 2
        else:
            row[0] = np.max([_payable(face.cost) for face in card.castable_faces], axis=0)
            row[1] = row[0] * self._strengths.get(card, 0)
        return row

    def terms(self, pool: Sequence[Card]) -> Doubles:
        """[term, outcome]. A third colour has to earn its place beside the best two."""
        rows = self._rows
        held = np.add.reduce([rows[c.name] if c.name in rows else self._row(c) for c in pool])
        best = _PAIRS_WITHIN[_EACH, (held[0] + held[1])[_PAIRS_WITHIN].argmax(axis=1)]
        of_pair = held[:, best]
        return np.concatenate([self._of_the_set, of_pair[:2], held - of_pair])

    def progress(self, pool: Sequence[Card]) -> Doubles:
        """The shares of the first pick's weights and of the last's."""
        done = min(len(pool) / self._picks, 1)
        return np.array([1 - done, done])

    def chances(self, pool: Sequence[Card]) -> Doubles:
        logits = _WEIGHTS @ self.progress(pool) @ self.terms(pool)
        odds = np.exp(logits - logits.max())
        return np.asarray(odds / odds.sum())


@cache
def _payable(cost: ManaCost) -> list[bool]:
    return [cost.payable_with(colors) for colors in OUTCOMES]


archetype_model = once_per_set(ArchetypeModel)


def archetype_lines(archetypes: Sequence[LikelyArchetype]) -> dict[str, str]:
    """Where there is room only for text."""
    return {"Likely": "; ".join(likely.summary for likely in archetypes)} if archetypes else {}


def likely_archetypes(context: SetContext, pool: Sequence[Card]) -> list[LikelyArchetype]:
    """The likeliest few, in order. None until the pool has a card of some colour."""
    if not any(card.colors for card in pool):
        return []
    model = archetype_model(context)
    chances = model.chances(pool).tolist()
    first, *others = sorted(range(len(OUTCOMES)), key=chances.__getitem__, reverse=True)
    return [
        LikelyArchetype(OUTCOMES[at], model.names[at], round(chances[at], 3))
        for at in (first, *others[: _MOST_SHOWN - 1])
        if at == first or chances[at] >= _LEAST_CHANCE
    ]
