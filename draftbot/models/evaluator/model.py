"""The deck evaluator: the expected real win rate of a deck or a part-drafted pool. It plays no game."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLOR_PAIRS
from draftbot.cards.statistics import CardStatistics, without_skill
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.models.card_roles import SetRoles, bundled_roles
from draftbot.models.evaluator.calibration import Calibration, bundled_calibration
from draftbot.models.evaluator.card_values import CardValues, values_for
from draftbot.models.evaluator.corrections import Corrections
from draftbot.models.evaluator.deck_scorer import DeckScorer, win_chance
from draftbot.models.evaluator.gaps import gaps_of
from draftbot.models.evaluator.picks import USUAL_PLAY_CHANCE, believed_gains, surprises_of
from draftbot.models.evaluator.prospects import Prospects, share_left
from draftbot.models.evaluator.quality import Quality
from draftbot.models.evaluator.set_fit import SetFit
from draftbot.models.evaluator.shape import Shape
from draftbot.models.forecast.stored import Forecast, forecast_for
from draftbot.models.people.model import People, PeopleModel
from draftbot.models.picks.inputs import PACKS
from draftbot.models.picks.model import SetScorer
from draftbot.models.ratings import CardRatings, Evidence

_Z = 1.96
# Of the cards' edges. Below it they give no scale to keep to.
_LEAST_SPREAD = 0.01


@dataclass(frozen=True)
class Estimate:
    """A win rate or a difference of two. The 95% interval covers the evaluator's own doubt."""

    value: float
    interval: tuple[float, float]

    @property
    def error(self) -> float:
        return (self.interval[1] - self.interval[0]) / (2 * _Z)

    @property
    def verdict(self) -> str:
        """Of a difference."""
        low, high = self.interval
        return "better" if low > 0 else "worse" if high < 0 else "too close to call"


def win_rate_estimate(logit: float, errors: Doubles) -> Estimate:
    """`errors` are the standard errors of independent causes, in log odds."""
    error = np.linalg.norm(errors)
    low, rate, high = win_chance(logit + _Z * error * np.arange(-1.0, 2)).round(6).tolist()
    return Estimate(rate, (low, high))


def differences_from_first(logits: Doubles, errors: Doubles) -> list[Estimate]:
    """From `DeckScorer.logits_and_errors`. The doubt that two decks share cancels."""
    rates = win_chance(logits).round(6)
    middle = win_chance((logits + logits[0]) / 2)
    margins = _Z * middle * (1 - middle) * np.linalg.norm(errors - errors[0], axis=1)
    gaps = rates - rates[0]
    rows = np.column_stack([gaps, gaps - margins, gaps + margins]).round(6).tolist()
    return [Estimate(gap, (low, high)) for gap, low, high in rows]


class Evaluator:
    """Its cards are the scorer's, in order, and then any basic lands that those lack."""

    def __init__(
        self,
        scorer: SetScorer,
        statistics: Mapping[str, CardStatistics],
        values: CardValues | None = None,
        forecast: Forecast | None = None,
        calibration: Calibration | None = None,
        people: PeopleModel | None = None,
        roles: SetRoles | None = None,
        fit: SetFit | None = None,
    ) -> None:
        basics = [
            Card.basic_land(c) for c, name in BASIC_LANDS.items() if not scorer.catalog.get(name)
        ]
        self.cards = [*scorer.catalog.cards, *basics]
        self._places = {card.name: at for at, card in enumerate(self.cards)}
        self.picks = PACKS * scorer.catalog.pack_size
        pick_scores = np.pad(scorer.first_pick_logits.astype(float), (0, len(basics)))
        self.evidence = Evidence(
            self.cards, pick_scores, without_skill(statistics), forecast, values
        )
        self._people = People.of(scorer, len(self.cards), people)
        self.calibration = calibration or bundled_calibration()
        if self._people.knows_set:
            self.calibration = self.calibration.for_known_set()
        playable = np.array(
            [[c.playable_in(pair) for pair in COLOR_PAIRS] for c in self.cards], float
        )
        prior = self.calibration.priors[", ".join(self.evidence.prior_sources)]
        self.ratings = CardRatings.of(self.evidence, prior)
        gaps = gaps_of(self.evidence, self.ratings, self.calibration.gaps)
        self.quality = Quality.of(self.evidence, playable, self.ratings, gaps)
        self.fit = fit
        self.corrections: Corrections | None = None
        self.fitted_edges: Doubles = np.zeros(len(self.cards))
        """What the fit adds to each card's rating."""
        if fit:
            self._correct(fit)
        self.doubt: Doubles = self.quality.errors * self.calibration.deck["cards"]
        """The standard error of what a copy adds to a deck's log odds."""
        self._scorer, self._roles = scorer, roles
        self._is_basic = np.array([card.is_basic_land for card in self.cards], float)

    def _correct(self, fit: SetFit) -> None:
        """The ratings follow the corrections, so that picks and the guide agree with decks."""
        weight, quality, ratings = self.calibration.deck["cards"], self.quality, self.ratings
        self.corrections = found = Corrections.of(fit, self.evidence, quality, self.calibration)
        errors = quality.errors + found.shares * (found.errors / weight - quality.errors)
        self.quality = replace(quality, errors=errors)
        gains = found.at_home(quality) / weight
        shares, is_spell = self.evidence.play_shares, self.evidence.is_spell
        gains -= is_spell * (shares @ gains)
        # That cards matter more than the prior's weight says changes no card's win rate.
        usual = is_spell * (ratings.edges - shares @ ratings.edges)
        stretch = max(float(shares @ (usual * gains) / (shares @ usual**2 + _LEAST_SPREAD**2)), 0.0)
        self.fitted_edges = (gains - stretch * usual) / (1 + stretch)
        # A correction brings the fit's doubt with it, however many games the statistics have.
        added = np.minimum(np.abs(self.fitted_edges), found.errors / weight)
        own = np.hypot(ratings.errors, added)
        self.ratings = replace(
            ratings,
            edges=ratings.edges + self.fitted_edges,
            errors=own + found.shares * (errors - own),
        )

    @classmethod
    def for_scorer(
        cls,
        scorer: SetScorer,
        statistics: Mapping[str, CardStatistics],
        roles: SetRoles,
        fit: SetFit | None = None,
    ) -> "Evaluator":
        """With the set's forecast, and any card values that the user installed."""
        code = scorer.catalog.code
        return cls(scorer, statistics, values_for(code), forecast_for(code), roles=roles, fit=fit)

    @cached_property
    def shape(self) -> Shape:
        roles = self._roles or SetRoles(self.cards, bundled_roles(self._scorer.catalog))
        each = roles.over(self.cards).each
        return Shape.of(self.cards, each, self.quality.usual_decks, self.quality.pair_shares)

    @cached_property
    def deck_scorer(self) -> DeckScorer:
        known = self.quality, self.shape, self._people
        return DeckScorer(*known, self.calibration, self.corrections)

    @cached_property
    def surprises(self) -> Doubles:
        return surprises_of(self.evidence, self.ratings)

    @cached_property
    def _is_first_day(self) -> bool:
        is_known = self.evidence.statistics or self._scorer.ids.any()
        return bool(self.evidence.forecast) and not is_known

    @cached_property
    def prospects(self) -> Prospects:
        return Prospects(self.cards, self.deck_scorer)

    @cached_property
    def sources(self) -> list[str]:
        """The evidence that it has for this set, the weightiest first."""
        games = self.evidence.results[1]
        has = {
            "win rates": games[:, 0].any(),
            "win rates by colour pair": games[:, 1:].any(),
            "decks' results": self.fit,
        }
        return [*(name for name in has if has[name]), *self.evidence.prior_sources]

    def places_of(self, cards: Iterable[Card]) -> Indices:
        return np.array([self._places[card.name] for card in cards], np.int64)

    def counted(self, lists: Sequence[Iterable[Card]]) -> Doubles:
        size = len(self.cards)
        return np.array(
            [np.bincount(self.places_of(cards), minlength=size) for cards in lists], float
        )

    def judged(self, decks: Sequence[Iterable[Card]]) -> tuple[Doubles, Doubles]:
        """See `DeckScorer.logits_and_errors`."""
        counts = self.counted(decks)
        used = np.flatnonzero(counts.any(axis=0))
        return self.deck_scorer.among(used).logits_and_errors(counts[:, used])

    def estimate(self, deck: Iterable[Card]) -> Estimate:
        """Its expected real win rate."""
        (logit,), (errors,) = self.judged([deck])
        return win_rate_estimate(logit, errors)

    def difference(self, first: Iterable[Card], second: Iterable[Card]) -> Estimate:
        """The second deck's expected real win rate less the first's."""
        return differences_from_first(*self.judged([first, second]))[1]

    def logits_after(self, pools: Floats, rows: Indices, cards: Indices) -> Doubles:
        """For the deck that each of these rows of [pool, card] counts ends in, if it takes that card."""
        totals = self.prospects.totals(pools.astype(float))[rows] + self.prospects.excess[cards]
        return self.prospects.logits(totals, share_left(pools.sum(axis=1)[rows] + 1, self.picks))

    def gains(self, pools: Floats, rows: Indices, cards: Indices) -> tuple[Doubles, Doubles]:
        """The win rate that each pool ends in after a wasted pick, and what each card adds to it."""
        wasted = self.prospects.totals(pools.astype(float))
        left = share_left(pools.sum(axis=1) + 1, self.picks)
        added = self.prospects.excess_beside(pools, left, rows, cards)
        totals = np.concatenate([wasted, wasted[rows] + added])
        rates = win_chance(self.prospects.logits(totals, np.concatenate([left, left[rows]])))
        return rates[: len(pools)], rates[len(pools) :] - rates[rows]

    def believed(
        self,
        cards: Indices,
        gains: Doubles,
        probabilities: Doubles,
        played: Doubles | float = USUAL_PLAY_CHANCE,
        packs: Indices | None = None,
    ) -> Doubles:
        """See `believed_gains`. A basic land is free, so any other card is worth more."""
        wanted = (probabilities + 1e-9) * (1 - self._is_basic[cards])
        return believed_gains(
            gains, wanted, self.surprises[cards], played, packs, self._is_first_day
        )
