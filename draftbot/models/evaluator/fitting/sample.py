"""A set's games as the fit needs them: counted, read by the prior, and in batches of like decks."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.mana import BASIC_LANDS, COLOR_PAIRS
from draftbot.core.arrays import Doubles, Floats, Indices, Mask
from draftbot.datasets.drafts import CardLists, spans
from draftbot.datasets.games import Games
from draftbot.datasets.streams import ahead
from draftbot.models.evaluator.deck_scorer import FITTED_TERMS, DeckScorer, Reading, win_chance
from draftbot.models.evaluator.fitting.players import Players

Totals = TypeVar("Totals", bound=tuple[Doubles, ...])

BUILD_TERMS = tuple(name for names in FITTED_TERMS.values() for name in names)

_DECK_SIZE, _SMALLEST_DECK, _LARGEST_DECK, _FEWEST_SPELLS = 40, 30, 60, 18
_READ_AT_ONCE, _BUILDS_AT_ONCE = 256, 400
# The prior's reading costs more than all the rest. Beyond this many decks, a linear copy stands in.
_MOST_READ = 20_000
_SELDOM_PLAYED = 0.02
# With far fewer games than these, a card gains only in decks where people are expected to play it.
_GAMES_TO_OVERRULE = 1500


class Batch(NamedTuple):
    """Some builds of one colour pair, and their games."""

    pair: int
    builds: Indices
    decks: Floats
    games: Indices
    rows: Indices
    """Each game's place among the builds."""

    def by_build(self, values: Doubles) -> Floats:
        """Sums, of a figure that every game of the sample has."""
        return np.bincount(self.rows, values[self.games], len(self.builds)).astype(np.float32)


def is_whole(games: Games) -> Mask:
    """By build: whether it lists a deck, or all of one but its basic lands."""
    sizes = np.diff(games.decks.offsets)
    has_basics = not set(games.names).isdisjoint(BASIC_LANDS.values())
    return (sizes >= (_SMALLEST_DECK if has_basics else _FEWEST_SPELLS)) & (sizes <= _LARGEST_DECK)


def counted_decks(games: Games, places: Indices, scorer: DeckScorer) -> NDArray[np.uint8]:
    """[build, card], with any basic lands that were not listed. What is no deck is left empty."""
    mana, lists = (
        scorer.shape.mana,
        CardLists(places.astype(np.int16)[games.decks.cards], games.decks.offsets),
    )
    decks = np.zeros((len(games.draft), len(mana.is_land)), np.uint8)
    for builds in _in_parts(np.flatnonzero(is_whole(games))):
        found, sizes = lists.vectors(builds, decks.shape[1]), lists.lengths(builds)
        if len(bare := np.flatnonzero(sizes < _SMALLEST_DECK)):
            pips = found[bare] @ mana.pips + 1e-6
            ends = pips.cumsum(axis=1) / pips.sum(axis=1, keepdims=True)
            ends = (ends * (_DECK_SIZE - sizes[bare, None])).round()
            found[bare] += np.diff(ends, prepend=0) @ mana.basic_type.T
        decks[builds] = found
    return decks


class Sample:
    """Arrays by build and by game also have entries for those that are left out."""

    def __init__(
        self, games: Games, places: Indices, decks: NDArray[np.uint8], prior: DeckScorer
    ) -> None:
        """`places` has the prior's number for each of the games' cards."""
        self.games, self.decks, self.prior = games, decks, prior
        self._seen = CardLists(places.astype(np.int16)[games.seen.cards], games.seen.offsets)
        self._by_build = np.argsort(games.build, kind="stable")
        self.played = np.bincount(games.build, minlength=len(decks))
        self._starts = np.cumsum(self.played) - self.played
        self.is_whole = is_whole(games)
        self.held_out = self.is_whole & games.drafts["is_held_out"].to_numpy()[games.draft]
        self.training = self.is_whole & ~self.held_out

        counted = [self._counted(builds) for builds in _in_parts(np.arange(len(decks)))]
        plain = np.concatenate([np.column_stack([*each.values()]) for each in counted])
        self.pairs = plain[:, : len(COLOR_PAIRS)]
        self.pair = self.pairs.argmax(axis=1)
        read = self._read_all(plain)
        self.logits = read[:, 0]
        """The prior's, by build."""
        self.build_terms = read[:, 1:]
        for at, name in enumerate(counted[0]):
            if name in BUILD_TERMS:
                self.build_terms[:, BUILD_TERMS.index(name)] = plain[:, len(COLOR_PAIRS) - 1 + at]

        self.players = players = Players.of(games, self.logits, self.training[games.build])
        chances = win_chance(players.logits)
        self.weights, self.surprises = chances * (1 - chances), games.won - chances
        draft = games.draft[games.build]
        known = self.logits[games.build] + players.unbiased[draft] + players.on_play * games.on_play
        self.residuals = self.surprises + self.weights * (players.logits - known)
        """By game: its weight times what the prior and the player leave of its log odds."""
        self.dispersion = self._dispersion(draft)
        self.spells = [self._spells_of(pair) for pair in range(len(COLOR_PAIRS))]
        """For each pair, those that it can cast or often splashes."""

    def _dispersion(self, draft: Indices) -> float:
        """One draft's games share a player, so they tell less than as many drafts would."""
        used = self.training[self.games.build]
        rest = (self.players.unbiased - self.players.expected)[draft]
        totals = np.bincount(draft, (self.surprises - self.weights * rest) * used)
        return max(float(totals @ totals / (self.weights @ used)), 1)

    def _spells_of(self, pair: int) -> Indices:
        decks = self.decks[self.pair == pair]
        counts = np.count_nonzero(decks, axis=0)
        is_own = (self.prior.quality.playable[:, pair] > 0) | (counts > _SELDOM_PLAYED * len(decks))
        return np.flatnonzero(is_own & (counts > 0) & (self.prior.shape.mana.is_land == 0))

    def _counted(self, builds: Indices) -> dict[str, Doubles]:
        prior, decks = self.prior, self.decks[builds].astype(float)
        decks *= _DECK_SIZE / np.maximum(decks.sum(axis=1, keepdims=True), _DECK_SIZE)
        pairs = prior.pairs(decks)
        assert prior.corrections
        worth = prior.calibration.deck["cards"] * prior.quality.edges + prior.corrections.cards
        edges = np.einsum("dp,dp->d", decks @ worth, pairs)
        return {"pairs": pairs, "edges": edges, **prior.counted_terms(decks)}

    def some_of(self, chosen: Mask, most: int = _MOST_READ) -> Indices:
        """As many of these builds as are worth reading, with like decks together."""
        builds = np.random.default_rng(0).permutation(np.flatnonzero(chosen))[:most]
        return builds[np.argsort(self.pair[builds], kind="stable")]

    def readings(self, builds: Indices) -> Iterator[tuple[Indices, Indices, DeckScorer, Reading]]:
        """Some builds at a time, their cards, and the prior and its reading for those alone."""
        for part in _in_parts(builds, _READ_AT_ONCE):
            decks = self.decks[part]
            scorer = self.prior.among(cards := np.flatnonzero(decks.any(axis=0)))
            yield part, cards, scorer, scorer.read(decks[:, cards].astype(float))

    def _read_all(self, plain: Doubles) -> Doubles:
        """[build, its log odds and then `BUILD_TERMS`]. Also notes each card's usual place."""
        found = np.zeros((len(self.decks), 1 + len(BUILD_TERMS)))
        chosen, sums = self.some_of(self.is_whole), np.zeros((3, self.decks.shape[1]))
        for builds, cards, scorer, read in ahead(self.readings(chosen)):
            parts, terms = scorer.parts_and_build_terms(read)
            found[builds, 0] = sum(parts.values())
            found[builds, 1:] = np.column_stack([terms[name] for name in BUILD_TERMS])
            assert read.reach is not None
            held = read.decks, read.decks * read.reach, read.decks * scorer.card_values_of(read)
            sums[:, cards] += np.sum(held, axis=1)
        copies = np.einsum("bc,b->c", self.decks, self.played * 1.0)
        trust = copies / (copies + _GAMES_TO_OVERRULE)
        self.reach = 1 + trust * (sums[1] / np.maximum(sums[0], 1e-9) - 1)
        self.values = sums[2] / np.maximum(sums[0], 1e-9)
        """By card: what the prior gives a copy in the decks that play it."""
        is_unread = self.is_whole.copy()
        is_unread[chosen] = False
        if is_unread.any():
            rows = np.hstack([self.decks[chosen], plain[chosen]])
            copy = np.linalg.solve(
                rows.T @ rows + 0.1 * np.eye(rows.shape[1]), rows.T @ found[chosen]
            )
            for builds in _in_parts(np.flatnonzero(is_unread)):
                found[builds] = np.hstack([self.decks[builds], plain[builds]]) @ copy
        return found

    def logits_with(self, builds: Indices, others: list[DeckScorer]) -> Doubles:
        """[scorer, build], for scorers that differ from the prior in their corrections alone."""
        found = []
        for _, cards, scorer, read in ahead(self.readings(builds)):
            fitted = (each.corrections and each.corrections.among(cards) for each in others)
            scorers = (replace(scorer, corrections=each) for each in fitted)
            found.append(
                np.array([sum(s.parts_and_build_terms(read)[0].values()) for s in scorers])
            )
        return np.hstack(found)

    def games_of(self, builds: Indices) -> tuple[Indices, Indices]:
        """Their games, and each game's place among them."""
        played = self.played[builds]
        games = self._by_build[spans(self._starts[builds], played)]
        return games, np.arange(len(builds)).repeat(played)

    def batches(self, chosen: Mask) -> Iterator[Batch]:
        for pair in range(len(COLOR_PAIRS)):
            for builds in _in_parts(np.flatnonzero(chosen & (self.pair == pair)), _BUILDS_AT_ONCE):
                decks = self.decks[builds].astype(np.float32)
                yield Batch(pair, builds, decks, *self.games_of(builds))

    def summed(self, total: Callable[[Iterator[Batch]], Totals], chosen: Mask) -> Totals:
        """Of two halves of these builds' batches, each on a core of its own."""
        is_first = np.arange(len(chosen)) < len(chosen) // 2
        halves = self.batches(chosen & is_first), self.batches(chosen & ~is_first)
        with ThreadPoolExecutor(2) as threads:
            return plus(*threads.map(total, halves))

    @property
    def has_hands(self) -> bool:
        return bool(self._seen.cards.size)

    def luck(self, batch: Batch) -> tuple[Floats, float]:
        """[game, spell of its pair]: the copies seen, less those expected among that many of the
        deck's spells. The shuffle decides that, so no skill or choice of deck can. Also the sum
        over the games of the share of their spells that were seen.
        """
        spells, size = self.spells[batch.pair], len(batch.games)
        columns = np.full(self.decks.shape[1], len(spells))
        columns[spells] = np.arange(len(spells))
        cells = (np.arange(size) * (len(spells) + 1)).repeat(self._seen.lengths(batch.games))
        seen = np.zeros((size, len(spells) + 1), np.float32)
        np.add.at(seen.ravel(), cells + columns[self._seen.of(batch.games)], np.float32(1))
        decks, ones = batch.decks[:, spells][batch.rows], np.ones(len(spells), np.float32)
        # A card can be drawn twice.
        luck = np.minimum(seen[:, :-1], decks)
        shares = luck @ ones / np.maximum(decks @ ones, 1)
        decks *= shares[:, None]
        luck -= decks
        return luck, float(shares.sum())


def plus(first: Totals, second: Totals) -> Totals:
    return type(first)(*map(np.add, first, second))


def _in_parts(builds: Indices, size: int = 2000) -> list[Indices]:
    return [builds[start : start + size] for start in range(0, len(builds), size)]
