import numpy as np
import pytest

from draftbot.models.picks.scoring import Outcomes


def test_the_figures_of_four_known_picks():
    rank, chance, confidence = [0, 0, 1, 3], [0.9, 0.9, 0.1, 0.05], [0.9, 0.9, 0.9, 0.5]
    outcomes = Outcomes(*map(np.array, (rank, chance, confidence, [0, 1, 0, 1], [2, 2])))
    expected = {"picks": 4, "drafts": 2, "top1": 0.5, "top3": 0.75, "ece": (0.7 + 0.5) / 4}
    assert outcomes.summary() == pytest.approx(expected | {"nll": -np.log(chance).mean()})


def test_a_difference_is_paired_by_draft():
    def outcomes(rank):
        return Outcomes(np.array(rank), *np.ones((3, 6)), np.array([2, 2, 2]))

    difference, interval = outcomes([0, 0, 0, 1, 0, 1]).against(outcomes([0, 1, 1, 1, 1, 1]))
    assert (difference, *interval) == pytest.approx((0.5, 0.5, 0.5))
