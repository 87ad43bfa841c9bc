"""From decks, as rows of counts, to their log odds of winning a real game."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Doubles, Indices
from draftbot.models.evaluator.calibration import Calibration
from draftbot.models.evaluator.corrections import Corrections
from draftbot.models.evaluator.gaps import FIGURES
from draftbot.models.evaluator.mana import PAIR_COLORS, USUAL_LANDS
from draftbot.models.evaluator.quality import Quality
from draftbot.models.evaluator.shape import USUAL_SPELLS, Shape
from draftbot.models.people.model import DeckArrays, Likeness, People

PEOPLE_TERMS = ("people", "known_people")
FITTED_TERMS = {
    "fitted_mana": ("colors", "splash", "splashed"),
    "fitted_curve": ("land_balance", "curve", "support", "lands", "lands_squared"),
}
"""The `DeckScorer.build_terms` in each part that a set's own games add."""
_DECK_SIZE = 40
# The pilot is fonder of lands than real results are, so the simulation's plain `lands` term is left
# out. It tells only what straying costs, and how the curve moves the best count.
_SIMULATED_TERMS = {
    "colors": ("late_on_curve", "stuck_in_hand", "color_count"),
    "land_balance": ("lands_squared", "lands_by_cost"),
    "curve": ("cost_squared", "creatures_squared", "support"),
}
# More or fewer lands than these were too rare in real decks to learn from.
_KNOWN_LANDS = (-1.5, 1.5)
_FITTED_LANDS, _FITTED_SPLASH = 2, 6
# The standard error of each term's weight, as a share of it.
_TERM_ERRORS = {
    "cards": 0.12,
    "pair": 0.3,
    "colors": 0.3,
    "land_balance": 0.3,
    "curve": 0.4,
    "lands": 0.5,
}
# The same for what people's choice of one card costs, which grows as they shun it.
_PEOPLE_ERROR = 0.25
_FITTED_ERROR = 0.4
# The edges of a card that people leave out, of one that does nothing, and of such a land.
_FILLER, _BLANK, _BLANK_LAND = -0.04, -0.1, -0.03
_ON_TIME = 0.85
# In log odds: what no term sees, and which is alike for the builds of one pool.
_UNSEEN_ERROR = 0.06


def win_chance(logits: Doubles) -> Doubles:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


class Reading(NamedTuple):
    """Decks as the terms need them."""

    decks: Doubles
    castable: Doubles
    pairs: Doubles
    likeness: Likeness
    edges: Doubles
    """[deck, card]: what its results say of it there."""
    reach: Doubles | None
    """[deck, card]: how far its results speak for it there, from 0 to 1. Only corrections ask."""


@dataclass(frozen=True)
class DeckScorer:
    quality: Quality
    shape: Shape
    people: People
    calibration: Calibration
    corrections: Corrections | None = None

    @property
    def usual_decks(self) -> Doubles:
        """[pair, card]: a little of each card that the pair plays, and its basic lands."""
        basics = PAIR_COLORS.T @ self.shape.mana.basic_type.T
        return np.asarray(USUAL_SPELLS * self.quality.usual_decks.T + USUAL_LANDS / 2 * basics)

    @property
    def _people(self) -> str:
        """Their choices say more where they were learned from the set's own decks."""
        return "known_people" if self.people.knows_set else "people"

    def among(self, cards: Indices) -> "DeckScorer":
        """The same for decks that have columns for these cards only, which is much quicker."""
        by_card = ("playable", "edges", "gaps", "errors", "pair_shares", "usual_decks")
        quality = replace(self.quality, **{n: getattr(self.quality, n)[cards] for n in by_card})
        shape, people = self.shape.among(cards), self.people.among(cards)
        corrections = self.corrections and self.corrections.among(cards)
        return DeckScorer(quality, shape, people, self.calibration, corrections)

    def pairs(self, decks: Doubles) -> Doubles:
        """[deck, pair]: nearly 1 for the pair that casts most of its spells."""
        castable = decks @ self.quality.playable
        odds = np.exp(castable - castable.max(axis=1, keepdims=True)) * self.quality.popularity**0.3
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def read(self, decks: Doubles) -> Reading:
        decks = _scaled(decks)
        castable, pairs = self.shape.mana.castable(decks), self.pairs(decks)
        arrays = DeckArrays.of(self.shape, self.quality.playable, decks, castable)
        likeness, edges = self.people.likeness(arrays), pairs @ self.quality.edges.T
        # A card's results come from the decks that people put it in. Elsewhere it is a filler.
        unlike = win_chance(self.people.doubted - likeness.chances)
        # So is a cheap creature of a third colour, as far as it comes late.
        is_late = np.clip((_ON_TIME - castable[0]) / (1 - _ON_TIME), 0, 1) * self.shape.is_early
        unlike = np.maximum(unlike, is_late * (1 - pairs @ self.quality.playable.T))
        edges = edges - unlike * np.maximum(edges - _FILLER * (1 - self.shape.mana.is_land), 0)
        # And one that cannot be cast.
        edges -= (1 - castable[1]) * np.maximum(edges - _FILLER, 0)
        # Squared, since its results already hold a small chance of that.
        idle = self.shape.idle(decks) ** 2
        edges -= idle * np.maximum(
            edges - np.where(self.shape.mana.is_land, _BLANK_LAND, _BLANK), 0
        )
        reach = (1 - unlike) * castable[1] * (1 - idle) if self.corrections else None
        return Reading(decks, castable, pairs, likeness, edges, reach)

    def card_values(self, decks: Doubles) -> Doubles:
        """[deck, card]: about what a copy adds to its log odds, over a usual spell."""
        return self.card_values_of(self.read(decks))

    def card_values_of(self, read: Reading) -> Doubles:
        weights = self.calibration.deck
        likeness = read.likeness.cards - self.calibration.usual[self._people] / USUAL_SPELLS
        values = weights["cards"] * read.edges + weights[self._people] * likeness
        if self.corrections and read.reach is not None:
            values += self.corrections.card_values(read.decks, read.pairs, read.reach)
        return np.asarray(values + self.quality.gaps @ [weights[name] for name in FIGURES])

    def terms(self, decks: Doubles) -> dict[str, Doubles]:
        """Those that the calibration weighs."""
        read = self.read(decks)
        return self._terms(read, self.shape.terms(read.decks, read.castable))

    def _terms(self, read: Reading, shape: dict[str, Doubles]) -> dict[str, Doubles]:
        decks, _, pairs, likeness, edges, _ = read
        simulated = {
            term: np.asarray(sum(self.calibration.shape[name] * shape[name] for name in names))
            for term, names in _SIMULATED_TERMS.items()
        }
        people = np.einsum("dc,dc->d", decks, likeness.cards) + likeness.build
        return {
            "cards": np.einsum("dc,dc->d", decks, edges),
            **dict.fromkeys(PEOPLE_TERMS, 0 * people),
            self._people: people - self.calibration.usual[self._people],
            **dict(zip(FIGURES, (decks @ self.quality.gaps).T, strict=True)),
            "pair": pairs @ self.quality.pair_edges,
            **simulated,
            "lands": np.clip(shape["lands"], *_KNOWN_LANDS),
            "base": np.ones(len(decks)),
        }

    def counted_terms(self, decks: Doubles) -> dict[str, Doubles]:
        """The `build_terms` that take no reading. Each stops where real decks do."""
        is_land = self.shape.mana.is_land
        lands = np.clip(decks @ is_land - USUAL_LANDS, -_FITTED_LANDS, _FITTED_LANDS)
        splashed = decks @ (1 - is_land) - (decks @ self.quality.playable).max(axis=1)
        return {
            "lands": lands,
            "lands_squared": lands**2,
            "splash": np.minimum(splashed, 1),
            "splashed": np.minimum(splashed, _FITTED_SPLASH),
        }

    def parts_and_build_terms(self, read: Reading) -> tuple[dict[str, Doubles], dict[str, Doubles]]:
        """What each term adds to each deck's log odds, and the terms that corrections weigh."""
        shape = self.shape.terms(read.decks, read.castable)
        terms, fitted = self._terms(read, shape), self.corrections
        parts = {name: self.calibration.deck[name] * term for name, term in terms.items()}
        if not fitted or read.reach is None:
            return parts, {}
        build = {name: parts[name] for name in _SIMULATED_TERMS} | self.counted_terms(read.decks)
        build["support"] = shape["support"]
        for part, names in FITTED_TERMS.items():
            parts[part] = np.asarray(sum(fitted.build.get(name, 0) * build[name] for name in names))
        parts["fitted_pair"] = read.pairs @ fitted.pairs
        parts["fitted_cards"], parts["fitted_synergy"] = fitted.totals(
            read.decks, read.pairs, read.reach
        )
        return parts, build

    def parts(self, decks: Doubles) -> dict[str, Doubles]:
        """What each term adds to each deck's log odds."""
        return self.parts_and_build_terms(self.read(decks))[0]

    def logits(self, decks: Doubles) -> Doubles:
        return self.logits_of(self.read(decks))

    def logits_of(self, read: Reading) -> Doubles:
        return np.asarray(sum(self.parts_and_build_terms(read)[0].values()))

    def logits_and_errors(self, decks: Doubles) -> tuple[Doubles, Doubles]:
        """The errors are [deck, independent cause]. A row's length is that deck's standard error,
        and the distance between two rows is that of their difference.
        """
        read, weights = self.read(decks), self.calibration.deck
        parts = self.parts_and_build_terms(read)[0]
        thin = (*FITTED_TERMS, "fitted_synergy") if self.corrections else ()
        errors = [
            read.decks * self.quality.errors * weights["cards"],
            read.decks * read.likeness.cards * weights[self._people] * _PEOPLE_ERROR,
            read.pairs * self.quality.pair_errors * weights["pair"],
            *(share * parts[name] for name, share in _TERM_ERRORS.items()),
            *(_FITTED_ERROR * parts[name] for name in thin),
            np.full(len(decks), _UNSEEN_ERROR),
        ]
        return np.asarray(sum(parts.values())), np.column_stack(errors)


def _scaled(decks: Doubles) -> Doubles:
    """A larger deck draws each of its cards less often."""
    sizes = np.maximum(decks.sum(axis=1, keepdims=True), _DECK_SIZE)
    return np.asarray(decks * (_DECK_SIZE / sizes))
