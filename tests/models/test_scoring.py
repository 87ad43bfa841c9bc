import numpy as np
import pytest

from draftbot.models.picks.scoring import Outcomes
from draftbot.models.picks.strength import StrengthEstimator


def test_the_figures_of_four_known_picks():
    rank, chance, confidence = [0, 0, 1, 3], [0.9, 0.9, 0.1, 0.05], [0.9, 0.9, 0.9, 0.5]
    outcomes = Outcomes(*map(np.array, (rank, chance, confidence, [0, 1, 0, 1], [2, 2])))
    expected = {"picks": 4, "drafts": 2, "top1": 0.5, "top3": 0.75, "ece": (0.7 + 0.5) / 4}
    assert outcomes.summary() == pytest.approx(expected | {"nll": -np.log(chance).mean()})


def test_a_left_out_estimate_is_what_a_fit_without_that_card_gives():
    random = np.random.default_rng(0)
    features = random.random((30, 4), np.float32)
    strengths, variances = features[:, 0] * 3, np.full(30, 0.01, np.float32)
    _, left_out = StrengthEstimator.fit(features, strengths, variances)
    without, _ = StrengthEstimator.fit(features[1:], strengths[1:], variances[1:])
    assert left_out[0] == pytest.approx(without.estimate(features[:1])[0], abs=1e-3)
