"""A set's first day: what stands in for picks."""

import numpy as np
import pytest

from draftbot import Advisor
from draftbot.cards.grades import remember_grades
from draftbot.cards.store import CatalogStore
from draftbot.models.evaluator.card_values import EFFECT_COUNT, CardValues
from draftbot.models.picks.hints import Hints
from draftbot.models.picks.model import GENERALIST, PickModel, SetScorer
from tests.invented import NAMES

PACK = ["Mossy Pup", "Mossy Colossus"]


def test_without_hints_the_generalist_keeps_its_order_and_is_less_sure(catalog):
    scorer = SetScorer(PickModel(GENERALIST), catalog)
    plain, wary = scorer.first_pick_logits, scorer.helped_by(Hints()).first_pick_logits
    assert np.corrcoef(plain, wary)[0, 1] == pytest.approx(1)
    assert wary.std() < 0.9 * plain.std()


def test_a_set_with_picks_needs_no_hints():
    scorer = SetScorer(PickModel.for_set("SOS"), CatalogStore().catalog("SOS"))
    assert scorer.helped_by(Hints.for_set("SOS")) is scorer


@pytest.mark.parametrize("scale", [1, 100])
def test_grades_on_any_scale_sway_the_pick(card_file, scale):
    def chance_of_the_pup():
        advisor = Advisor.for_set("ZZZ", cards=card_file)
        return advisor.hints, next(
            ranked.probability for ranked in advisor.pick(PACK) if ranked.card == PACK[0]
        )

    before = chance_of_the_pup()
    remember_grades(
        "ZZZ",
        {name: scale * (2 + ("Pup" in name) - ("Colossus" in name)) for name in NAMES},
        "test",
    )
    after = chance_of_the_pup()
    assert (before[0], after[0]) == ([], ["grades"])
    assert before[1] < 0.2 < after[1]


def test_a_card_that_wins_in_self_play_is_liked_more(catalog):
    scorer, effects = (
        SetScorer(PickModel(GENERALIST), catalog),
        dict.fromkeys(NAMES, (0,) * EFFECT_COUNT),
    )
    place = [card.name for card in catalog].index(PACK[0])
    weak, strong = (
        scorer.helped_by(
            Hints(CardValues(1, dict.fromkeys(NAMES, 0) | {PACK[0]: value}, {}, effects))
        )
        for value in (-1, 1)
    )
    assert strong.first_pick_logits[place] > weak.first_pick_logits[place] + 0.5
    assert not np.any(strong.unaided.offsets)
