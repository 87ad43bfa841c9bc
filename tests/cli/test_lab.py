from pathlib import Path

import pytest

from draftbot.drafting.simulation import simulator_of
from tests.cli.test_decks import POOL


@pytest.fixture
def lab(run, card_file):
    return lambda *arguments: run("lab", *arguments, "--cards", card_file)


def test_a_match_is_told_from_the_first_players_side(lab):
    match = lab("match", "magic", "random", "heuristic", "--games", 200, "--json").record
    assert match["games"] == 200
    assert match["interval"][0] <= match["win_rate"] < match["interval"][1] < 0.2
    assert lab("match", "magic", "random", "random", "--drafters", "me").refused("--drafters")


def test_a_trained_pilot_can_be_played(lab, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from dataclasses import replace

    from draftbot.lab.magic import MagicLab

    monkeypatch.setattr(MagicLab, "config", replace(MagicLab.config, match_games=40))
    out = tmp_path / "pilot"
    trained = lab(
        "train", "magic", "--out", out, "--games", 600, "--generations", 2, "--json"
    ).record
    assert (trained["games"], trained["win_rate_vs_random"] > 0.8) == (600, True)
    match = lab("match", "magic", f"learned:{out}", "random", "--games", 40, "--json").record
    assert match["win_rate"] > 0.8
    assert lab("match", "magic", f"learned:{tmp_path}", "random").refused("no network")


def test_evolution_keeps_to_the_pool_the_pins_and_the_bans(lab, tmp_path):
    options = ("--population", 6, "--generations", 3, "--games", 40, "--json")
    limits = ("--pin", "Murky Pup", "--ban", "Mossy Colossus", "--chart", tmp_path / "shares.png")
    bred = lab("evolve", "magic", "--pool", ";".join(POOL), *limits, *options).record
    assert sum(bred["deck"].values()) == 40
    assert {"Murky Pup", "Mossy Colossus"} & set(bred["deck"]) == {"Murky Pup"}
    assert bred["gain_interval"][0] <= bred["gain"] <= bred["gain_interval"][1]
    assert (tmp_path / "shares.png").exists()
    assert lab("evolve", "magic", *options).record["win_rate"] > 0.3
    assert lab("evolve", "magic", "--chart", "shares.txt").refused(".png")


def test_discovery_puts_a_strong_card_above_a_weak_one(lab):
    rows = lab("discover", "magic", "--games", 400, "--json").record["cards"]
    places = {row["card"]: at for at, row in enumerate(rows)}
    assert places["Mossy Colossus"] < places["Mossy Charm"]
    assert rows[0]["interval"][0] > 0


def test_the_loop_reports_each_generation_and_installs_what_it_learned(
    lab, run, card_file, monkeypatch
):
    monkeypatch.setattr("draftbot.lab.loop.can_retrain", lambda: False)
    pick = ("pick", "Mossy Pup", "--cards", card_file, "--json")
    assert run(*pick).record["evidence"] == ["picks"]
    rounds = lab("loop", "ZZZ", "--generations", 2, "--games", 3000, "--install", "--json").records
    assert [generation["training_games"] for generation in rounds] == [3000, 6000]
    assert all(
        generation["interval"][0] < generation["win_rate"] < generation["interval"][1]
        for generation in rounds
    )
    assert run(*pick).record["evidence"] == ["self-play", "picks"]
    assert run("uninstall", "ZZZ").code == 0
    assert run(*pick).record["evidence"] == ["picks"]


def test_the_loop_retrains_the_pilot_which_then_plays_that_set(lab, run, card_file, monkeypatch):
    pytest.importorskip("torch")
    from draftbot import Advisor
    from draftbot.games.magic.pilot.retraining import Retrained
    from draftbot.learning.game_network import GameNetwork

    def weights():
        simulator = simulator_of(Advisor.for_set("ZZZ", cards=[card_file]).context)
        return GameNetwork.load(simulator.network_folder).weights["value.weight"]

    monkeypatch.setattr(Retrained, "is_kept", True)
    before = weights()
    (line,) = lab("loop", "ZZZ", "--generations", 1, "--games", 400, "--install", "--json").records
    assert 0.2 < line["pilot"]["win_rate"] < 0.8
    assert 0 < abs(weights() - before).max() < 0.1


def test_a_chart_that_cannot_be_written_is_refused_before_any_game(lab, tmp_path):
    pytest.importorskip("matplotlib")
    (tmp_path / "file").touch()
    (tmp_path / "folder.png").mkdir()
    for chart in ("file/deeper/cards.png", "folder.png"):
        assert lab("discover", "magic", "--chart", tmp_path / chart).refused("cannot be written")


def test_a_game_that_cannot_be_told_is_refused_before_it_is_set_up(run):
    refusal = run("lab", "show", "magic", "random", "random", "--cards", "missing.json")
    assert refusal.refused("not available for magic", "locm, snap or titans")


@pytest.mark.parametrize(
    "players",
    [
        ("learned:~/absent", "random"),
        ("random", "random", "--drafters", "learned:~/absent,random"),
        ("random", "random", "--drafters", "ranking:~/absent:best,random"),
    ],
)
def test_a_tilde_after_a_colon_is_the_home_folder(run, players):
    assert run("lab", "match", "locm", *players).refused(str(Path.home() / "absent"))
