import pytest

from draftbot.games.snap.rules.cards import read_cards
from draftbot.games.snap.rules.game import Snap
from tests.card_tables import write_table


def entry(name, *abilities, **numbers):
    """An ability is written `when: do; key=value; ...`."""
    parsed = []
    for text in abilities:
        when, (do, *pairs) = text.split(": ")[0], text.split(": ")[1].split("; ")
        fields = dict(pair.split("=") for pair in pairs)
        fields = {
            key: int(value) if value[-1].isdigit() and " " not in value else value
            for key, value in fields.items()
        }
        parsed.append({"when": when, "do": do, **fields})
    return {"name": name, **numbers, "abilities": parsed}


def card(name, power, *abilities, cost=0):
    return entry(name, *abilities, cost=cost, power=power)


CARDS = [
    *(card(f"Extra{cost}{letter}", cost, cost=cost) for cost in range(1, 7) for letter in "ab"),
    card("Brute", 3),
    card("Giant", 20, cost=2),
    card("Grower", 1, "reveal: double_power; cards=self"),
    card("Echo", 0, "ongoing: double_reveals; to=here"),
    card("Amplifier", 0, "ongoing: double_ongoing; to=here"),
    card("Doubler", 0, "ongoing: double_location_power; to=here"),
    card("Beacon", 0, "ongoing: add_location_power; to=left right; amount=2"),
    card("Captain", 0, "ongoing: add_power; cards=other own; amount=1"),
    card("Crowd", 0, "ongoing: add_power; cards=self; amount=5; if=side_full"),
    card("Stoic", 0, "ongoing: ignore_reductions; cards=own"),
    card("Shield", 0, "ongoing: block_destroy; to=own enemy here"),
    card("Gate", 0, "ongoing: block_play; to=here", "planning: unplayable; if=at_right"),
    card("Fumes", 0, "reveal: add_power; cards=other own enemy; amount=-1"),
    card("Rival", 0, "reveal: add_power; cards=self; amount=4; if=enemy_played_here"),
    card("Sniper", 0, "reveal: destroy; cards=random enemy here"),
    card("Egg", 1, "self_destroyed: create; card=Chick; to=here"),
    card(
        "Walker", 1, "planning: movable; if=never_moved", "self_moved: copy; cards=self; to=origin"
    ),
    card("Host", 0, "reveal: invite; to=here", "moved_here: add_power; cards=self; amount=2"),
    card("Magnet", 0, "reveal: move; cards=strongest other own; to=here"),
    card("Shover", 0, "next_friend_revealed: move; cards=that; to=left"),
    card("Patient", 0, "end_of_next_turn: add_power; cards=self; amount=3; if=played_here"),
    card("Fan", 0, "friend_revealed_here: add_power; cards=self; amount=1"),
    card("Graft", 2, "reveal: merge; cards=random other own here"),
    card("Traitor", -3, "reveal: put; cards=self; to=enemy here"),
    card("Dropper", 0, "reveal: discard; cards=random dearest own hand"),
    card("Raiser", 0, "reveal: put; cards=own discarded; to=here"),
    card("Phoenix", 0, "self_discarded: copy; cards=self; to=hand; count=2; cost=0", cost=7),
    card("Mimic", 0, "reveal: copy; cards=random enemy just_played here; to=hand"),
    card("Thief", 0, "reveal: put; cards=last enemy deck; to=hand"),
    card("Smith", 0, "reveal: create; to=hand; cost=7; count=9"),
    card("Mirror", 0, "reveal: swap_cost_and_power; cards=own hand"),
    card("Pack", 0, "reveal: add_power; cards=self; amount=2; per=other own here"),
]
LOCATIONS = [
    entry("Field"),
    entry("Bog", "ongoing: add_power; cards=own enemy here; amount=-2"),
    entry("Pit", "revealed_here: destroy; cards=that"),
    entry("Mill", "revealed_here: copy; cards=that; to=enemy hand"),
    entry(
        "Spring", "end_of_turn: add_power; cards=own enemy here; amount=1; if=after_turn; turn=1"
    ),
    entry("Roost", "reveal: create; card=Chick; to=own enemy elsewhere"),
]
LISTS = {"cards": CARDS, "tokens": [card("Chick", 6)], "locations": LOCATIONS}


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("snap"), "snap", **LISTS)


@pytest.fixture(scope="session")
def game(table):
    return Snap(read_cards(table))
