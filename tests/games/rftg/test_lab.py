import io

import pytest

from draftbot.games.rftg.rules.cards import designs
from draftbot.games.rftg.rules.description import card_text


@pytest.fixture
def play(run, monkeypatch):
    def play_with(typed, *more):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return run("lab", "play", "rftg", "--seed", 4, *more)

    return play_with


def match(run, first, second, games, *more):
    return run("lab", "match", "rftg", first, second, "--games", games, "--json", *more)


def test_the_bundled_player_beats_random_and_the_heuristic(run):
    assert match(run, "learned", "random", 40).record["win_rate"] >= 0.95
    assert match(run, "learned", "heuristic", 60).record["interval"][0] > 0.6


@pytest.mark.parametrize("player", ["heuristic", "montecarlo:6", "minimax:1"])
def test_the_shared_players_beat_random(run, player):
    assert match(run, player, "random", 6).record["win_rate"] > 0.8


def test_exported_nets_play_as_keldon_and_are_never_replaced(run, tmp_path):
    export = ("lab", "export", "rftg", "--out", tmp_path / "network", "--json")
    assert len(run(*export).record["files"]) == 2
    as_keldon = match(run, f"keldon:{tmp_path}", "heuristic", 8, "--workers", 1).record
    assert as_keldon == match(run, "learned", "heuristic", 8).record
    assert run(*export).refused("exists already")


def test_a_bad_player_is_refused(run, tmp_path):
    assert match(run, "keldon", "random", 2).refused("keldon:")
    assert match(run, "kelden", "random", 2).refused("keldon:DIR")
    assert match(run, f"keldon:{tmp_path}", "random", 2).refused("rftg.eval.0.2.net")
    assert match(run, f"learned:{tmp_path}", "random", 2).refused("no network")
    for name in ("eval", "role"):
        (tmp_path / f"rftg.{name}.0.2.net").write_text("704 50 2\n30000\n")
    assert match(run, f"keldon:{tmp_path}", "random", 2).refused("line 2", "cut off", "704 inputs")


def test_training_from_scratch_lowers_the_loss_and_saves_a_player(run, tmp_path):
    out = tmp_path / "mine"
    trained = run("lab", "train", "rftg", "--out", out, "--games", 90, "--generations", 2, "--json")
    first, second = trained.record["generations"]
    assert trained.record["games"] == 90
    assert second["loss"] < first["loss"]
    assert match(run, f"learned:{out}", "random", 10).record["win_rate"] > 0.7


def test_a_person_plays_a_whole_game(play):
    *asked, ending = play("2\n" * 500, "--json").records
    assert {"start", "action", "explore", "place", "pay"} <= {
        question["decision"] for question in asked
    }
    assert ending["scores"][0] < ending["scores"][1]
    assert ending["result"] == 0
    assert play("2\n" * 500).out.endswith("You lose.\n")


def test_a_bad_answer_is_asked_again_and_changes_nothing(play):
    clean = play("1 3\nsettle\n", "--json")
    clumsy = play("\n0\n99\n1 2 3\n1 1\n²\nhint\nboard\n1, 3\nexplore\n SETTLE \nquit\n", "--json")
    assert [question["decision"] for question in clean.records][:2] == ["start", "action"]
    assert (clumsy.code, clumsy.records) == (0, clean.records)
    for message in ("at most 2", "cannot be chosen together", "from 1 to 7", "learned would take"):
        assert message in clumsy.err


def test_every_card_is_described():
    texts = [*map(card_text, range(len(designs())))]
    assert texts[2] == (
        "Alpha Centauri (rare windfall world, cost 2, 0 VP; rare worlds cost 1 less; +1 rare military)"
    )
    for design, text in zip(designs(), texts, strict=True):
        assert text.count(";") == len(design.powers) + bool(design.consume) + bool(design.bonus)
