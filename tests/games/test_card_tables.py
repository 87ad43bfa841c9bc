import json

import pytest

from draftbot.core.errors import FormatError
from draftbot.games.locm.rules.cards import read_cards
from tests.card_tables import write_table


def read(folder, first=(), **head):
    cards = [{"name": name, "kind": "creature", "cost": 1, "defense": 1} for name in "ABC"]
    cards[0].update(first)
    return read_cards(write_table(folder, "locm", cards=cards, **head))


def test_what_spreadsheets_and_web_pages_leave_behind_is_read(tmp_path):
    cards = read(tmp_path, {"name": " Old\xa0 Ram", "cost": 2.0, "kind": "Creature "}, version=1.0)
    assert (cards.names[0], cards.stats[0].cost) == ("Old Ram", 2)


@pytest.mark.parametrize(
    ("key", "value"),
    [("cost", "2"), ("cost", None), ("kind", "creature."), ("keywords", "gaurd"), ("name", "A\0")],
)
def test_a_refusal_quotes_the_value(tmp_path, key, value):
    with pytest.raises(FormatError, match=f'entry 1.*"{key}" must be') as refusal:
        read(tmp_path, {key: value})
    assert str(refusal.value).endswith(f"not {json.dumps(value)}.")


@pytest.mark.parametrize(
    ("head", "words"),
    [
        ({"version": "1"}, '"version" must be a whole number'),
        ({"version": 2}, "Upgrade"),
        ({"format": "draftbot.snap-cards"}, '"format" must be "draftbot.locm-cards"'),
    ],
)
def test_a_wrong_head_is_refused_with_its_fix(tmp_path, head, words):
    with pytest.raises(FormatError, match=words):
        read(tmp_path, **head)
