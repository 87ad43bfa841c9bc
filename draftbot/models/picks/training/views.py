"""What the network is shown of a set in training: some of its evidence, hidden or blurred at random.

One model so learns to serve a set with everything, with win rates alone, with grades, with a few
drafts and with nothing, and how sure to be in each case.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Floats, Indices
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.card_inputs import CardInputs, StatisticArrays
from draftbot.models.picks.evidence import GROUPS, Evidence
from draftbot.models.picks.strength import Strength, measured

_RESULTS = ("self-play", "win rates")
_STATE_SHARES = {
    tuple(GROUPS): 0.4,
    (*_RESULTS, "play rates", "pick positions"): 0.07,
    (*_RESULTS, "play rates", "color pairs"): 0.04,
    (*_RESULTS, "pick positions"): 0.03,
    ("self-play", "pick positions"): 0.05,
    _RESULTS: 0.16,
    ("self-play",): 0.15,
    (): 0.1,
}
_BLURRED_SHARE = 0.4
"""Of the views without pick positions: with grades or a few drafts instead."""
_BLUR_RANGE = (0.25, 1.2)
_THIN_SHARE, _UNCOUNTED_SHARE = 0.08, 0.03
_THINNING_RANGE = (0.002, 0.1)
# Without this a card is known by the digits of its statistics, and learned by heart.
_JITTER = 0.1


class CardView(NamedTuple):
    ids: Indices
    statistics: StatisticArrays


@dataclass
class TrainingSet:
    """One set's drafts, and what is known of its cards."""

    training: Drafts
    validation: Drafts
    ids: Indices
    inputs: CardInputs
    evidence: Evidence
    _strengths: dict[tuple[str, ...], Strength] = field(default_factory=dict)

    @cached_property
    def as_saved(self) -> CardView:
        return CardView(self.ids, self.inputs.statistics(self.evidence))

    @cached_property
    def as_unseen(self) -> CardView:
        return CardView(0 * self.ids, self.as_saved.statistics)

    def at_random(self, random: np.random.Generator, unseen_share: float) -> CardView:
        if self.ids.any() and random.random() >= unseen_share:
            return self.as_saved
        states = list(_STATE_SHARES)
        groups = states[random.choice(len(states), p=list(_STATE_SHARES.values()))]
        evidence, lot = self.evidence.only(*groups), random.random()
        if lot < _THIN_SHARE + _UNCOUNTED_SHARE:
            evidence = _thinned(evidence, random) if lot < _THIN_SHARE else _uncounted(evidence)
            strength = self.inputs.strength(evidence)
        else:
            if groups not in self._strengths:
                self._strengths[groups] = self.inputs.strength(evidence)
            strength = self._strengths[groups]

        def noise(like: Floats) -> Floats:
            return random.standard_normal(like.shape, np.float32)

        if "pick positions" not in groups and random.random() < _BLURRED_SHARE:
            truth = self.as_saved.statistics.estimate
            blur = np.exp(random.uniform(*np.log(_BLUR_RANGE)) + 0.3 * noise(truth))
            strength = measured(strength, np.asarray(truth + blur * noise(truth)), blur**2)
        estimate, *others = self.inputs.statistics(evidence, strength)
        jittered = (array + _JITTER * noise(array) * (array != 0) for array in others)
        return CardView(0 * self.ids, StatisticArrays(estimate, *jittered))


def _uncounted(evidence: Evidence) -> Evidence:
    """As from a file that gives rates but no sample sizes."""
    columns = {name: values for name, values in evidence.columns.items() if "games" not in name}
    return Evidence(evidence.size, columns)


def _thinned(evidence: Evidence, random: np.random.Generator) -> Evidence:
    """As if from a small share of the games."""
    share = np.exp(random.uniform(*np.log(_THINNING_RANGE)))
    columns = dict(evidence.columns)
    for name, values in evidence.columns.items():
        if "games" in name:
            columns[name] = (random.poisson(np.nan_to_num(values) * share) + 0 * values).astype(
                np.float32
            )
    for name, values in evidence.columns.items():
        counted = "pair_gih_games" if name.startswith("pair_") else "gih_games"
        if name.endswith("win_rate") and counted in columns:
            games = np.where(columns[counted] > 0, columns[counted], np.nan)
            error = 0.5 / np.sqrt(games) * random.standard_normal(values.shape)
            columns[name] = np.clip(values + error, 0, 1).astype(np.float32)
    return Evidence(evidence.size, columns)
