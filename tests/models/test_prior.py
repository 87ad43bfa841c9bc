from dataclasses import replace

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.models.picks.card_inputs import CardInputs, InputNames
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.training.prior import fit_prior


def test_a_sets_estimate_owes_nothing_to_its_own_picks(catalog):
    """People here take removal early, except in the last set."""
    is_removal = np.array(["removal" in card.features for card in catalog])

    def example(code, removal_at):
        picks = np.where(is_removal, removal_at, 8).astype(np.float32)
        columns = {
            "average_pick": picks,
            "gih_win_rate": 0.6 - picks / 100,
            "gih_games": 900 * picks,
        }
        return Catalog(code, map(replace, catalog)), Evidence(len(catalog), columns)

    def estimates(last_removal_at, code):
        prior = fit_prior([example("AAA", 2), example("BBB", 2), example("CCC", last_removal_at)])
        inputs = CardInputs(Catalog(code, catalog), InputNames(), prior)
        return inputs.strength(Evidence(len(catalog))).mean

    left_out = estimates(13, "CCC")
    np.testing.assert_allclose(left_out, estimates(2, "CCC"), atol=1e-4)
    assert left_out[is_removal].min() > left_out[~is_removal].max()
    assert estimates(13, "NEW")[is_removal].mean() < left_out[is_removal].mean() - 0.3
