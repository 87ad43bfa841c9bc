import pytest

from tests.card_tables import write_table
from tests.games.snap.conftest import CARDS, LISTS, card

DECK = [card["name"] for card in CARDS[:12]]


def test_every_player_beats_random(run):
    for player in ("heuristic", "montecarlo:10", "montecarlo:10:all", "learned"):
        match = run("lab", "match", "snap", player, "random", "--games", 60, "--json").record
        assert match["win_rate"] > 0.75


def test_a_given_deck_follows_its_player_from_seat_to_seat(run, table):
    decks = "--deck", ";".join(["Giant", *DECK[1:]]), "--against", ";".join(DECK)
    options = "--cards", table, "--blank-locations", "--games", 400, "--json"
    assert (
        run("lab", "match", "snap", *["heuristic"] * 2, *decks, *options).record["win_rate"] > 0.6
    )


@pytest.mark.parametrize(
    ("deck", "words"),
    [
        (DECK[1:], "11 cards, but a deck has 12"),
        ([DECK[1], *DECK[1:]], "2 copies of Extra1b"),
        (["Gaint", *DECK[1:]], 'Did you mean "Giant"'),
        (["Chick", *DECK[1:]], 'no card "Chick"'),
    ],
)
def test_an_illegal_deck_is_refused(run, table, deck, words):
    options = "--cards", table, "--deck", ";".join(deck)
    assert run("lab", "match", "snap", "random", "random", *options).refused(words)


def test_evolution_finds_the_strong_card_and_keeps_to_pins_and_bans(run, table, tmp_path):
    options = "--pilot", "heuristic", "--population", 12, "--generations", 6, "--games", 50
    limits = "--pin", "gate", "--ban", "Brute", "--chart", tmp_path / "shares.svg"
    bred = run("lab", "evolve", "snap", "--cards", table, *options, *limits, "--json").record
    assert list(bred["deck"].values()) == [1] * 12
    assert {"Giant", "Gate", "Brute"} & set(bred["deck"]) == {"Giant", "Gate"}
    assert bred["win_rate"] > 0.65
    assert (bred["shares"]["Gate"], bred["shares"]["Brute"]) == ([1] * 6, [0] * 6)
    assert "Giant" in (tmp_path / "shares.svg").read_text()


def test_a_game_is_told_turn_by_turn(run, table):
    told = run("lab", "show", "snap", "heuristic", "random", "--cards", table).out
    assert [told.count(f"Turn {number}.") for number in range(1, 8)] == [1] * 6 + [0]
    assert told.count("hidden") == 3


@pytest.mark.parametrize(
    ("ability", "words"),
    [
        ("reveal: explode", '"do" must be'),
        ("ongoing: destroy; cards=self", '"do" must be'),
        ("reveal: move; cards=self", '"to" must be given'),
        ("reveal: add_power; cards=self", '"amount"'),
        ("reveal: create; card=Chik; to=here", 'Did you mean "Chick"'),
        ("reveal: create; cost=9; to=hand", "no card costs 9"),
    ],
)
def test_a_bad_ability_is_named(run, tmp_path, ability, words):
    table = write_table(tmp_path, "snap", **LISTS | {"cards": [*CARDS, card("Odd", 1, ability)]})
    assert run("lab", "match", "snap", "random", "random", "--cards", table).refused("Odd", words)


def test_a_pin_that_cannot_be_kept_is_named(run):
    assert run("lab", "evolve", "snap", "--pin", "wong", "--ban", "Wong").refused("1 of Wong")
