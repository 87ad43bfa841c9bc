"""How like people's a deck is: the chance that a person plays each of its cards beside the rest.

It depends on the deck alone, so the same 40 cards are judged alike whatever pool they came from.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.core.files.storage import BUNDLED, expecting_shape, read_document
from draftbot.models.evaluator.mana import USUAL_LANDS
from draftbot.models.evaluator.shape import Shape
from draftbot.models.picks.card_inputs import CardInputs, InputNames, StatisticArrays
from draftbot.models.picks.model import SetScorer
from draftbot.models.picks.results import results_of
from draftbot.models.picks.saved import learned_ids
from draftbot.models.runtime import open_graph

KIND = "people-model"
VERSION = 1
FOLDER = BUNDLED / "models" / "people"
MANIFEST = "manifest.json"
GRAPH = "people.onnx"
_MINOR_COLOR = 0.2
"""Of a deck's pips."""
_WELL_PLAYED, _SHUNNED = -2.0, 1.5


class CardArrays(NamedTuple):
    """[card, ...]"""

    ids: Indices
    facts: Floats
    features: Floats
    roles: Floats
    by_pairs: Floats
    wants: Floats
    gives: Floats
    is_drafted: Floats

    @classmethod
    def of(
        cls, inputs: CardInputs, ids: Indices, statistics: StatisticArrays, size: int
    ) -> "CardArrays":
        """With blank rows up to `size`, for the basic lands that the set's table lacks."""
        fixed = inputs.fixed
        # A theme that half the set supplies says little about any two cards.
        rarity = np.clip(-np.log(fixed.theme_rates[1] + 0.01) / 3, 0.2, 1)
        arrays = (
            ids,
            np.column_stack([statistics.estimate, statistics.statistics]),
            fixed.features,
            fixed.roles,
            statistics.card_pair_statistics,
            (fixed.wants * rarity).astype(np.float32),
            fixed.gives,
            (~inputs.cards.is_basic).astype(np.float32),
        )
        rows = np.minimum(np.arange(size), len(ids))
        return cls._make(np.concatenate([array, 0 * array[:1]])[rows] for array in arrays)

    def among(self, cards: Indices) -> "CardArrays":
        return CardArrays._make([array[cards] for array in self])


class DeckArrays(NamedTuple):
    """[deck, ...]"""

    decks: Floats
    fits: Floats
    """[deck, fit, card]: how the card sits in that deck's mana, whether or not it is there."""
    pairs: Floats
    totals: Floats

    @classmethod
    def of(cls, shape: Shape, playable: Doubles, decks: Doubles, castable: Doubles) -> "DeckArrays":
        mana, in_pairs = shape.mana, decks @ playable
        odds = np.exp(in_pairs - in_pairs.max(axis=1, keepdims=True))
        pairs = odds / odds.sum(axis=1, keepdims=True)
        pips = decks @ mana.pips
        shares, is_needed = (
            pips / (pips.sum(axis=1, keepdims=True) + 1e-6),
            np.minimum(pips, 1) ** 2,
        )
        supplies = np.maximum(mana.makes, mana.fetches).T
        fits = np.empty((len(decks), 7, decks.shape[1]), np.float32)
        fits[:, 0], fits[:, 1] = castable - 1
        fits[:, 2] = np.log(np.maximum(decks, 1))
        fits[:, 3] = 1 - mana.is_land - pairs @ playable.T
        fits[:, 4] = shares @ supplies
        fits[:, 5] = np.clip(is_needed @ supplies - 1, 0, 1)
        fits[:, 6] = np.minimum((is_needed * (shares < _MINOR_COLOR)) @ supplies, 1)
        _, spells, costs, creatures, _ = (decks @ shape.facts).T
        totals = (
            np.clip(decks @ mana.is_land - USUAL_LANDS, -4, 4) / 2,
            np.clip(costs / np.maximum(spells, 1) - 3, -1.5, 1.5) * 2,
            np.clip(creatures - 14, -10, 6) / 4,
            np.clip(is_needed.sum(axis=1) - 2, -1, 3),
            np.log1p(np.maximum(spells - in_pairs.max(axis=1), 0)),
            np.minimum(decks @ ((1 - mana.is_land) * supplies.any(axis=0)), 6) / 2,
        )
        arrays = decks, fits, pairs, np.column_stack(totals)
        return cls(*(array.astype(np.float32, copy=False) for array in arrays))


class PeopleModel:
    def __init__(self, folder: Path) -> None:
        manifest = read_document(folder / MANIFEST, KIND, VERSION)
        with expecting_shape(folder / MANIFEST, KIND):
            self.names, self.vocabulary = InputNames(**manifest["inputs"]), manifest["vocabulary"]
        self.session = open_graph(folder / GRAPH)


@cache
def bundled_people_model() -> PeopleModel:
    return PeopleModel(FOLDER)


class Likeness(NamedTuple):
    """In log odds of a person's choice among the builds of one pool."""

    chances: Doubles
    """[deck, card]: the log odds that a person plays that copy there."""
    cards: Doubles
    """[deck, card]: what a copy costs. It is near 0 for any card that everyone plays."""
    build: Doubles
    """[deck]: for its numbers of lands, creatures and colours."""


@dataclass(frozen=True)
class People:
    model: PeopleModel
    cards: CardArrays
    knows_set: bool
    doubted: Doubles
    """[card]: the log odds of being played in a deck at which its results count half there."""

    @classmethod
    def of(cls, scorer: SetScorer, size: int, model: PeopleModel | None = None) -> "People":
        """It knows as much of the set as the scorer does, and no more."""
        model = model or bundled_people_model()
        is_shared = model.names == scorer.model.manifest.inputs
        inputs = scorer.inputs if is_shared else CardInputs(scorer.catalog, model.names)
        ids = learned_ids(model.vocabulary, scorer.catalog) * scorer.knows_set
        statistics = inputs.statistics(scorer.evidence, scorer.strength)
        results = results_of(inputs.cards, scorer.evidence)
        # A card that is much played has won in all kinds of deck; a shunned one only in special ones.
        doubted = np.clip(_WELL_PLAYED - 2 * results.popularity, _WELL_PLAYED, _SHUNNED)
        doubted = np.where(ids > 0, doubted.clip(0), doubted)
        cards = CardArrays.of(inputs, ids, statistics, size)
        return cls(model, cards, bool(ids.any()), np.pad(doubted, (0, size - len(ids))))

    def among(self, cards: Indices) -> "People":
        return replace(self, cards=self.cards.among(cards), doubted=self.doubted[cards])

    def likeness(self, decks: DeckArrays) -> Likeness:
        given = {**self.cards._asdict(), **decks._asdict()}
        (found,) = self.model.session.run(None, {name: given[name][None] for name in given})
        found, size = found[0].astype(float), len(self.cards.ids)
        return Likeness(found[:, :size], found[:, size:-1], found[:, -1])
