import json

import pytest

from tests.card_tables import write_table
from tests.games.locm.conftest import CARDS


@pytest.fixture
def match(run):
    def win_rate(*arguments, games=600):
        return run("lab", "match", "locm", *arguments, "--games", games, "--json").record[
            "win_rate"
        ]

    return win_rate


def test_the_pilots_stand_in_order(match):
    assert match("max-attack", "random") > 0.85
    assert match("greedy", "max-attack") > 0.6
    assert match("heuristic", "greedy", "--rules", "1.0") > 0.55
    assert match("learned", "greedy", games=40) > 0.6


def test_the_bundled_drafter_beats_random_picks(match):
    assert match("max-attack", "max-attack", "--drafters", "learned,random") > 0.8


def test_a_ranking_drafts_and_a_bad_one_is_refused(run, match, table, tmp_path):
    path = tmp_path / "my, rankings.json"
    path.write_text(json.dumps({"cheap": [5, [2, 3, 6, 7]], "odd": [[13]], "twice": [1, 1]}))
    common = "max-attack", "max-attack", "--cards", table, "--drafters"
    assert match(*common, f"ranking:{path}:cheap,random") > 0.55
    for drafters, words in (
        (f"random,ranking:{path}:dear", "cheap, odd"),
        (f"random,ranking:{path}:odd", "13, which is no card"),
        (f"random,ranking:{path}:twice", "twice"),
        ("random,me", 'no drafter "me"'),
        ("random", "two drafters"),
    ):
        assert run("lab", "match", "locm", *common, drafters).refused(words)


def test_a_drafter_learns_from_who_won(run, match, table, tmp_path):
    pytest.importorskip("torch")
    options = "--drafter", "--pilot", "max-attack", "--games", 1500, "--generations", 1
    out = tmp_path / "drafter"
    trained = run("lab", "train", "locm", *options, "--cards", table, "--out", out, "--json").record
    assert (trained["games"], trained["win_rate_vs_random"] > 0.65) == (1500, True)
    assert (
        match(*["max-attack"] * 2, "--cards", table, "--drafters", f"learned:{out},random") > 0.65
    )
    assert run("lab", "match", "locm", f"learned:{out}", "random").refused("locm-draft")


def test_discovery_puts_the_winning_card_first(run, table):
    rows = run("lab", "discover", "locm", "--cards", table, "--games", 200, "--json").record[
        "cards"
    ]
    assert rows[0]["card"] == "Martyr"


def test_a_game_is_told_from_the_first_pick_to_the_winner(run, table):
    told = run("lab", "show", "locm", "greedy", "random", "--cards", table).out.splitlines()
    assert told[0].startswith("Pick 1: A takes")
    assert told[60] == "Turn 1. Health: A 30, B 30."
    assert told[-1].endswith("wins.")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"cost": 13}, '"cost" must be'),
        ({"keywords": "flying"}, "breakthrough, charge"),
        ({"atack": 1}, '"atack" means nothing'),
        ({"name": "PUP"}, "unlike every other"),
    ],
)
def test_a_bad_card_is_named(run, tmp_path, change, words):
    table = write_table(tmp_path, "locm", cards=[*CARDS, CARDS[0] | {"name": "Odd"} | change])
    assert run("lab", "match", "locm", "random", "random", "--cards", table).refused("13", words)
