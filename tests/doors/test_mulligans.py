from collections import Counter

import pytest

from tests.doors.worlds import FILES


@pytest.fixture
def deck(house):
    built = house.library.ask("build", {"pool": FILES.draw(42), **FILES.asked})
    return [*Counter(built["deck"]).elements()]


def test_a_dealt_hand_is_the_same_and_is_judged_alike(ask, deck):
    hand = ask("deal", deck=deck, seed=5, **FILES.asked)["hand"]
    asked = {"on_draw": True, "mulligans": 1, "bottom": hand[:1], **FILES.asked}
    answer = ask("mulligan", deck=deck, hand=[name.lower() for name in hand], **asked)
    assert (answer["hand"], len(answer["bottom"])) == (hand, 1)


def test_a_short_hand_is_refused_alike(ask, deck):
    assert "6 cards" in ask("mulligan", deck=deck, hand=deck[:6], **FILES.asked)["refusal"]
