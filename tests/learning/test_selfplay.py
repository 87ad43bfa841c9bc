import json
import logging

import numpy as np
import pytest

from draftbot.core.errors import FormatError
from draftbot.learning import game_network
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.environment import Layout
from draftbot.learning.experience import Experience
from draftbot.learning.game_network import GameNetwork, Purpose
from draftbot.learning.naming import player_named
from draftbot.learning.workers import Workers
from tests.learning.nim import NimEnvironment, stones_left_by

torch = pytest.importorskip("torch")
from draftbot.learning.training.network import SlotNetwork, graph_of  # noqa: E402
from draftbot.learning.training.selfplay import SelfPlay  # noqa: E402

SMALL = {"games": 6000, "generations": 6, "batch_size": 64, "match_games": 200, "patience": 6}
CONFIGS = {
    "value": SelfPlayConfig(**SMALL, exploration=(0.4, 0.1)),
    "policy": SelfPlayConfig(**SMALL, exploration=(2.0, 0.5), purpose=Purpose.POLICY, passes=2),
}


@pytest.mark.parametrize("learner", CONFIGS)
def test_self_play_finds_the_best_play_of_a_solved_game(learner, tmp_path):
    summary = SelfPlay(NimEnvironment(), CONFIGS[learner], tmp_path / "net", Workers()).run()
    assert (
        stones_left_by(player_named(f"learned:{tmp_path / 'net'}", NimEnvironment())) % 4 == 0
    ).all()
    assert summary["games"] == 6000
    assert summary["win_rate_vs_random"] > 0.85
    assert all(
        generation["promoted"] == (generation["win_rate_vs_best"] > 0.5)
        for generation in summary["generations"]
    )
    assert (tmp_path / "net/training.png").read_bytes().startswith(b"\x89PNG")
    assert sorted(path.name for path in tmp_path.glob("net*")) == ["net"]


def test_an_interrupted_run_resumes_to_the_same_network(tmp_path, monkeypatch, caplog):
    config, learn = SelfPlayConfig(games=400, generations=4, match_games=20), SelfPlay._learn
    SelfPlay(NimEnvironment(), config, tmp_path / "whole", Workers()).run()

    def stop_in_the_third(self, experience, generation):
        if generation == 2:
            raise KeyboardInterrupt
        return learn(self, experience, generation)

    with monkeypatch.context() as patch:
        patch.setattr(SelfPlay, "_learn", stop_in_the_third)
        with pytest.raises(KeyboardInterrupt):
            SelfPlay(NimEnvironment(), config, tmp_path / "cut", Workers()).run()
    assert not (tmp_path / "cut").exists()
    with caplog.at_level(logging.INFO, "draftbot"):
        SelfPlay(NimEnvironment(), config, tmp_path / "cut", Workers(1)).run()
    assert "Resuming after generation 2" in caplog.text
    whole, cut = (
        (tmp_path / name / "weights.safetensors").read_bytes() for name in ("whole", "cut")
    )
    assert whole == cut


def test_patience_ends_a_run_and_damaged_networks_are_refused(tmp_path):
    config = SelfPlayConfig(games=400, generations=20, learning_rate=0, patience=2, match_games=20)
    summary = SelfPlay(NimEnvironment(), config, tmp_path / "net", Workers()).run()
    assert summary["games"] < 400
    assert [generation["promoted"] for generation in summary["generations"][-2:]] == [False, False]
    manifest = tmp_path / "net/manifest.json"
    stored = json.loads(manifest.read_text())
    for change, words in (
        ({"version": game_network.VERSION + 1}, "newer"),
        ({"inputs": 3}, "damaged"),
        ({"game": "go"}, "for go"),
    ):
        manifest.write_text(json.dumps(stored | change))
        with pytest.raises(FormatError, match=words):
            player_named(f"learned:{tmp_path / 'net'}", NimEnvironment())


def test_a_folder_of_other_files_is_not_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(FormatError, match=r"notes\.txt"):
        SelfPlay(NimEnvironment(), SelfPlayConfig(games=10), tmp_path, Workers())


def test_returns_blend_later_estimates_with_the_result():
    game = Experience(
        np.zeros((4, 1)), np.zeros(4), np.float32([1, 1, 1, 0]), np.array([2, 1, 0, 0])
    )
    estimates = np.float32([0.9, 0.2, 0.6, 0.5])
    assert game.returns(estimates, 0) == pytest.approx([0.2, 0.6, 1, 0])
    assert game.returns(estimates, 0.5) == pytest.approx([0.5, 0.8, 1, 0])


def test_the_exported_network_equals_torch_and_ignores_the_order_of_slots():
    network = SlotNetwork(Layout(2, ((3, 4),)), 1)
    exported = GameNetwork("any", Purpose.VALUE, 14, graph_of(network), network.arrays())
    features = np.random.default_rng(0).random((9, 14), np.float32)
    wanted = network(torch.from_numpy(features)).detach().numpy()
    assert exported(features) == pytest.approx(wanted, abs=1e-5)
    assert exported(features[:, [0, 1, *range(6, 14), *range(2, 6)]]) == pytest.approx(
        wanted, abs=1e-5
    )


def test_a_finished_network_is_replaced_only_for_its_own_game_and_when_asked(tmp_path, caplog):
    manifest, config = tmp_path / "manifest.json", SelfPlayConfig(games=10)
    about = {"format": "draftbot.game-network", "version": 1}
    manifest.write_text(json.dumps(about | {"game": "chess"}))
    with pytest.raises(FormatError, match="for chess, which would be lost"):
        SelfPlay(NimEnvironment(), config, tmp_path, Workers())
    manifest.write_text(json.dumps(about | {"game": NimEnvironment.name}))
    with pytest.raises(FormatError, match="finished network, which would be lost"):
        SelfPlay(NimEnvironment(), config, tmp_path, Workers())
    SelfPlay(NimEnvironment(), config, tmp_path, Workers(), may_replace=True)
    assert "which this run replaces" in caplog.text
