"""Playing one deck against the field from given opening hands, on shared shuffles."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from draftbot.cards.smoothing import SHUFFLES, hand_weights
from draftbot.core.arrays import Doubles, Indices
from draftbot.core.intervals import mean_interval
from draftbot.decks.deck import Deck
from draftbot.drafting.bottoming import HandValues, ways_to_keep
from draftbot.drafting.limit import Limit
from draftbot.drafting.matches import field_opponents
from draftbot.drafting.pilot_bias import PilotBias
from draftbot.drafting.simulation import SimulationConfig, laid_out
from draftbot.games.magic.pilot.simulator import Results, fixtures_for
from draftbot.games.magic.state import HAND_SIZE
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.evaluator.deck_scorer import win_chance

MULLIGAN_TOLL = 0.15
"""In log odds: what each mulligan costs in real games, beyond what it costs in ours."""
_DECKS_KEPT = 8
# Each later mulligan is several times rarer than the one before, and so needs fewer games.
_FEWER_GAMES, _FEWEST_GAMES = 8, 20
_MOST_BOTTOMS_TRIED, _BOTTOM_SHARE, _PLAUSIBLE_GAP = 3, 0.2, 0.03
# How far the gap between two bottoms may be from what `HandValues` expects, and from what games show.
_EXPECTED_ERROR, _PILOT_ERROR = 0.015, 0.02
_DRAWS_WORTH_A_WARNING = 0.01
_SLOPE_OF_AN_EVEN_GAME = 0.25
# Each use has shuffles of its own, and so has each later mulligan within it.
_JUDGING, _CHOOSING, _USUAL_ON_PLAY, _USUAL_ON_DRAW = range(0, 40, 10)


class NewSevens(NamedTuple):
    """A row for each game. A score is 1 for a win, and a half for a draw."""

    sevens: Indices
    if_kept: Doubles
    scores: Doubles
    """With the next mulligan taken, and its toll paid, where that is better."""


class Outcome(NamedTuple):
    """Games as they bear on real ones."""

    scores: Doubles
    """Their mean is the real win rate to expect, and their spread gives its error."""
    slope: float
    """Of that rate against the pilot's bias."""
    hand: Indices | None = None

    @property
    def win_rate(self) -> float:
        return round(float(self.scores.mean()), 6)


class Openings:
    """A seven is places in `deck.main`, with any cards for the bottom last.

    The games of one row meet the same opponent with the same cards, whatever our hand.
    """

    def __init__(self, context: SetContext, deck: Deck, limit: Limit, is_sealed: bool) -> None:
        self._simulation = SimulationConfig.within(limit)
        self._field = field_opponents(context, is_sealed).expecting([deck])
        self._deck, self._ours = deck, laid_out(context, [deck])
        self._values = HandValues(context.evaluator, deck)
        self._is_land = np.array([card.is_land for card in deck.main])
        self.mulligan_to = cache(self._mulligan_to)

        usual = (
            self.new_sevens(0, on_draw, limit.games, stream, limit.smooths_hands)
            for on_draw, stream in ((False, _USUAL_ON_PLAY), (True, _USUAL_ON_DRAW))
        )
        self.usual = NewSevens(*map(np.concatenate, zip(*usual, strict=True)))
        self._bias = PilotBias(context.evaluator, deck, self.usual.sevens, self.usual.if_kept)
        self.expected = context.evaluator.estimate(deck.main).value
        # The pilot plays some decks better than others, which says nothing of any one hand.
        self._shift = np.log(self.expected / (1 - self.expected)) - _log_odds(self.usual.scores)

    def kept(self, seven: Indices, mulligans: int, on_draw: bool) -> Outcome:
        scores = self._kept(seven, mulligans, on_draw, self._simulation.games, _JUDGING)
        return self.outcome(scores, mulligans, seven[: HAND_SIZE - mulligans])

    def _mulligan_to(self, size: int, on_draw: bool) -> Outcome:
        games = self.new_sevens(HAND_SIZE - size, on_draw, self._simulation.games, _JUDGING)
        return self.outcome(games.scores, HAND_SIZE - size)

    def outcome(self, scores: Doubles, mulligans: int, hand: Indices | None = None) -> Outcome:
        """On the scale of the deck's expected win rate. `hand` is what every game began with."""
        bias = 0 if hand is None else self._bias.of(hand) / _SLOPE_OF_AN_EVEN_GAME
        shift = self._shift - bias - MULLIGAN_TOLL * mulligans
        rates = win_chance(_log_odds(scores) + np.array([0, shift]))
        before, after = rates * (1 - rates)
        moved = rates[1] + (scores - scores.mean()) * after / before
        return Outcome(moved, after / _SLOPE_OF_AN_EVEN_GAME, hand)

    def lead(self, kept: Outcome, other: Outcome) -> tuple[float, tuple[float, float]]:
        """With its 95% interval."""
        gaps = kept.scores - other.scores
        bias = (
            0 if kept.hand is None else kept.slope**2 * self._bias.variance(kept.hand, other.hand)
        )
        error = (gaps.var(ddof=1) / len(gaps) + bias) ** 0.5
        low, high = mean_interval(float(gaps.mean()), float(error), 1)
        return round(float(gaps.mean()), 6), (round(low, 6), round(high, 6))

    def best_bottom(self, seven: Indices, mulligans: int, on_draw: bool) -> Indices:
        """The likeliest few are tried on shuffles of their own, so that a lucky one does not then
        flatter the hand. So few games only correct what was expected.
        """
        size, cards = HAND_SIZE - mulligans, self._deck.main
        ways = seven[ways_to_keep(mulligans)]
        ways = np.array([*{tuple(cards[at] for at in way[size:]): way for way in ways}.values()])
        expected = self._values(ways[:, :size])
        tried = np.argsort(-expected, kind="stable")[:_MOST_BOTTOMS_TRIED]
        tried = tried[expected[tried] >= expected.max() - _PLAUSIBLE_GAP]
        ways, expected = ways[tried], expected[tried] - expected.max()
        games, best = int(self._simulation.games * _BOTTOM_SHARE), 0
        if len(ways) > 1 and games >= _FEWEST_GAMES:
            scores = np.array(
                [
                    self._kept(way, mulligans, on_draw, games, _CHOOSING)
                    - self._bias.of(way[:size])
                    for way in ways
                ]
            )
            gaps = scores - scores[0]
            noise = gaps.var(axis=1) / games + _PILOT_ERROR**2
            trust = _EXPECTED_ERROR**2 / (_EXPECTED_ERROR**2 + noise)
            best = int((expected + trust * (gaps.mean(axis=1) - expected)).argmax())
        return np.asarray(ways[best])

    def _kept(
        self, seven: Indices, mulligans: int, on_draw: bool, games: int, stream: int
    ) -> Doubles:
        shuffles = self._shuffles(games, stream)
        libraries = shuffles[~np.isin(shuffles, seven)].reshape(games, -1)
        results = self._play(np.tile(seven, (games, 1)), libraries, mulligans, on_draw, stream)
        if stream == _JUDGING and results.abandoned > _DRAWS_WORTH_A_WARNING * games:
            results.warn_of_draws()
        return results.scores

    def new_sevens(
        self, mulligans: int, on_draw: bool, games: int, stream: int, is_smoothed: bool = False
    ) -> NewSevens:
        """One is thrown back too if hands with as many lands win less than the next mulligan does."""
        # From the far end, so that the draws are much the same as those of a hand that was kept.
        shuffles = self._shuffles(games, stream, is_smoothed)
        sevens = self._values.best(shuffles[:, -HAND_SIZE:], mulligans)
        if_kept = self._play(sevens, shuffles[:, :-HAND_SIZE], mulligans, on_draw, stream).scores
        scores = if_kept.copy()
        if mulligans < HAND_SIZE and (fewer := games // _FEWER_GAMES) >= _FEWEST_GAMES:
            later = self.new_sevens(mulligans + 1, on_draw, fewer, stream + 1).scores
            later = later * np.exp(-MULLIGAN_TOLL * (1 - later.mean()))
            lands = self._is_land[sevens].sum(axis=1)
            rates = np.bincount(lands, scores) / np.maximum(np.bincount(lands), 1)
            is_thrown_back = rates[lands] < later.mean()
            scores[is_thrown_back] = np.resize(later, is_thrown_back.sum())
        return NewSevens(sevens, if_kept, scores)

    def _shuffles(self, games: int, stream: int, is_smoothed: bool = False) -> Indices:
        random, count = (
            np.random.default_rng([self._simulation.seed, stream]),
            SHUFFLES if is_smoothed else 1,
        )
        shuffles = random.random((games, count, len(self._deck.main))).argsort(axis=2)
        lands = self._is_land[shuffles[:, :, -HAND_SIZE:]].sum(axis=2)
        weights = hand_weights(lands, HAND_SIZE * self._is_land.mean()).cumsum(axis=1)
        chosen = (weights < random.random((games, 1)) * weights[:, -1:]).sum(axis=1)
        return np.asarray(shuffles[np.arange(games), chosen])

    def _play(
        self, sevens: Indices, libraries: Indices, mulligans: int, on_draw: bool, stream: int
    ) -> Results:
        games, size, field = len(sevens), HAND_SIZE - mulligans, self._field
        simulation = replace(
            self._simulation, games=games, seed=self._simulation.seed * 100 + stream
        )
        theirs = field.decks[simulation.opponents(len(field.decks))]
        seats = np.full(games, int(on_draw))
        fixtures = fixtures_for(self._ours, theirs, simulation.seed, simulation.smooth_hands, seats)
        ours = np.asarray(fixtures["seats"])[:, int(on_draw)]
        # With no card to keep, the pilot is dealt seven and puts them all back.
        ours["kept"], ours["mulligans"] = size or HAND_SIZE, mulligans
        order = np.hstack([sevens[:, :size], libraries, sevens[:, size:]])
        ours["order"][:, : order.shape[1]] = order
        played = field.simulator.played(fixtures, [simulation.pilot] * 2, simulation.workers)
        return Results(played, seats)


def _log_odds(scores: Doubles) -> float:
    """So many games never show that a hand always wins, or never does."""
    rate = np.clip(scores.mean(), 0.5 / len(scores), 1 - 0.5 / len(scores))
    return float(np.log(rate / (1 - rate)))


@once_per_set
def _recent(context: SetContext) -> Callable[[Deck, Limit, bool], Openings]:
    return lru_cache(_DECKS_KEPT)(partial(Openings, context))


def openings_of(context: SetContext, deck: Deck, limit: Limit, is_sealed: bool) -> Openings:
    """What its hands share is played once, since practice asks about one after another."""
    return _recent(context)(deck, limit, is_sealed)
