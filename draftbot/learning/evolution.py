"""Breeding decks. A deck is a count of each card, and its fitness is the games that it wins."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.core.errors import DraftbotError
from draftbot.engine_kit.interface import Ints

log = logging.getLogger(__name__)

Weights = NDArray[np.float64]
Fitness = Callable[[Ints, int, int], NDArray[np.float64]]
"""From [deck, card], a number of games and a seed, to [deck, game] scores. Decks share shuffles."""

_TOURNAMENT = 3
_FINALISTS = 5


@dataclass(frozen=True)
class DeckSpace:
    size: int
    stock: Ints
    """The most copies of each card. A banned card has none."""
    pinned: Ints
    appeal: Callable[[Ints], Weights] | None = None
    """For a deck with gaps, how likely each card is to be tried. By default all are alike."""

    def __post_init__(self) -> None:
        if (self.pinned > self.stock).any():
            raise DraftbotError("a pinned card is banned, or has too few copies on hand.")
        if not self.pinned.sum() <= self.size <= self.stock.sum():
            raise DraftbotError(
                f"a deck needs {self.size} cards, but {self.pinned.sum()} are pinned and "
                f"{self.stock.sum()} are left to choose from."
            )

    def mended(self, deck: Ints, random: np.random.Generator, among: Ints | None = None) -> Ints:
        """Made legal, and filled first from `among`."""
        deck = np.clip(deck, self.pinned, self.stock)
        while deck.sum() > self.size:
            deck[_one_of(deck - self.pinned, random)] -= 1
        while deck.sum() < self.size:
            if among is not None and (among > deck).any():
                weights = (among > deck).astype(float)
            else:
                weights = (deck < self.stock) * (self.appeal(deck) + 1e-9 if self.appeal else 1.0)
            deck[_one_of(weights, random)] += 1
        return deck


def _one_of(weights: Ints | Weights, random: np.random.Generator) -> int:
    return int(random.choice(len(weights), p=weights / weights.sum()))


@dataclass(frozen=True)
class Breeding:
    population: int = 24
    generations: int = 12
    games: int = 300
    """For each deck in each generation."""
    elites: int = 3
    mutations: float = 1.5
    """Cards swapped in a child, on average."""


@dataclass(frozen=True)
class Evolved:
    deck: Ints
    shares: NDArray[np.float64]
    """[generation, card]: the share of decks that held it."""
    games: int


def _child(parents: Ints, space: DeckSpace, mutations: float, random: np.random.Generator) -> Ints:
    """It has what both parents have, and the rest from either."""
    deck = space.mended(parents.min(axis=0), random, among=parents.max(axis=0))
    for _ in range(min(random.poisson(mutations), space.size - space.pinned.sum())):
        deck[_one_of(deck - space.pinned, random)] -= 1
    return space.mended(deck, random)


def evolve(
    space: DeckSpace, fitness: Fitness, breeding: Breeding, seed: int, starters: Sequence[Ints] = ()
) -> Evolved:
    """The first starter, made legal, is given up only for a deck that clearly beats it."""
    random = np.random.default_rng(seed)
    founders = [space.mended(deck, random) for deck in starters][: breeding.population]
    decks = np.array(
        founders
        + [
            _child(np.array([founders[at % len(founders)]]), space, 2 * breeding.mutations, random)
            if founders
            else space.mended(space.pinned, random)
            for at in range(breeding.population - len(founders))
        ]
    )
    records: dict[bytes, list[float]] = {}
    shares = []
    for generation in range(breeding.generations):
        rates = fitness(decks, breeding.games, int(random.integers(2**62))).mean(axis=1)
        for key, rate in dict(zip(map(np.ndarray.tobytes, decks), rates, strict=True)).items():
            records.setdefault(key, []).append(rate)
        # One lucky round counts for less than several good ones.
        merit = [np.mean([rates.mean(), *records[deck.tobytes()]]) for deck in decks]
        decks = decks[np.argsort(-np.array(merit), kind="stable")]
        shares.append((decks > 0).mean(axis=0))
        log.info(
            "Generation %d: the decks win %.1f%% on average.", generation + 1, 100 * rates.mean()
        )
        if generation + 1 < breeding.generations:
            elites = min(breeding.elites, len(decks) - 1)
            pairs = random.integers(len(decks), size=(len(decks) - elites, 2, _TOURNAMENT)).min(
                axis=2
            )
            children = [_child(decks[pair], space, breeding.mutations, random) for pair in pairs]
            decks = np.array([*decks[:elites], *children])
    distinct = {deck.tobytes(): deck for deck in (*founders[:1], *decks)}
    finalists = np.array(list(distinct.values())[:_FINALISTS])
    scores = fitness(finalists, 10 * breeding.games, int(random.integers(2**62)))
    gaps = scores - scores[0]
    doubt = gaps.std(axis=1) / np.sqrt(scores.shape[1]) if founders else 0.0
    played = breeding.population * breeding.generations * breeding.games + scores.size
    return Evolved(finalists[np.argmax(gaps.mean(axis=1) - doubt)], np.array(shares), played)
