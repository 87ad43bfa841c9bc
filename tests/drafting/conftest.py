import pytest

from draftbot import Advisor


@pytest.fixture(scope="session")
def context(card_file):
    """The invented set, drafted by the generalist."""
    return Advisor.for_set("ZZZ", cards=card_file).context


@pytest.fixture(scope="session")
def bundled():
    return Advisor.for_set("SOS").context
