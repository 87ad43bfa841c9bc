import pytest

from draftbot import Advisor


@pytest.fixture(scope="session")
def playable(card_file):
    """The invented set, drafted by the generalist."""
    return Advisor.for_set("ZZZ", cards=card_file).playable


@pytest.fixture(scope="session")
def bundled():
    return Advisor.for_set("SOS").playable
