import pytest

from draftbot.games.locm.rules.cards import read_cards
from draftbot.games.locm.rules.game import Locm
from tests.card_tables import write_table


def creature(name, attack, defense, keywords="", cost=0, **more):
    sizes = {"cost": cost, "attack": attack, "defense": defense}
    return {"name": name, "kind": "creature", "keywords": keywords, **sizes, **more}


CARDS = [
    creature("Anvil", 1, 1, cost=12),
    creature("Pup", 2, 2),
    creature("Ox", 3, 4, cost=2),
    creature("Wall", 0, 4, "guard"),
    creature("Ram", 7, 1, "breakthrough charge drain"),
    creature("Asp", 1, 1, "lethal"),
    creature("Monk", 1, 1, "ward"),
    creature("Martyr", 1, 1, own_health=-30, enemy_health=-30),
    {"name": "Spur", "kind": "green", "cost": 0, "attack": 1, "keywords": "charge"},
    {"name": "Dart", "kind": "red", "cost": 0, "attack": -5, "defense": -1},
    {"name": "Hex", "kind": "red", "cost": 0, "defense": -1, "keywords": "ward"},
    {"name": "Bolt", "kind": "blue", "cost": 0, "defense": -9, "enemy_health": -2, "draws": 1},
]


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("locm"), "locm", cards=CARDS)


@pytest.fixture(scope="session")
def game(table):
    return Locm(read_cards(table))
