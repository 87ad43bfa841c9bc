import json

import pytest

from draftbot.cards.set_finder import SetFinder
from draftbot.games.magic.logged.cards import ArenaCards
from tests.referee.arena import CARDS, Arena


@pytest.fixture(scope="session")
def cards(tmp_path_factory):
    path = tmp_path_factory.mktemp("referee") / "cards.json"
    path.write_text(json.dumps([*CARDS.values()]))
    return ArenaCards(SetFinder([path]))


@pytest.fixture
def arena():
    return Arena()
