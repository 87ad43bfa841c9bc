import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from draftbot.core.errors import FormatError
from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import copies
from draftbot.games.rftg.players.inputs import EVAL_INPUTS, ROLE_INPUTS, shapes
from draftbot.games.rftg.rules.vocabulary import PASS, Action, Decision
from draftbot.lab.registry import lab_for
from draftbot.learning.forecasting import ForecastingRollouts
from draftbot.learning.lab import Request
from draftbot.learning.matches import alternating, play_out
from draftbot.learning.naming import network_for
from draftbot.players.rftg.nets import Net, read_folder, read_net, write_net
from tests.games.rftg.galaxies import NUMBERS, position, recorded

LAB = lab_for("rftg", Request())
ENVIRONMENT = LAB.environment()
GAME = ENVIRONMENT.game
EVAL, ROLE = shapes()


@pytest.fixture(scope="module")
def learned():
    return LAB.player("learned", ENVIRONMENT)


@pytest.fixture(scope="module")
def decisions(learned):
    seeds, seen = game_seeds(4, 6), []
    players = [learned, LAB.player("random", ENVIRONMENT)]
    games = ENVIRONMENT.deal(seeds)
    play_out(
        GAME, games, players, alternating(6), seeds, lambda batch, _: seen.append(batch.copy())
    )
    games = np.concatenate(seen)
    return copies(games, np.flatnonzero(GAME.to_move(games) != OVER))


@pytest.fixture(scope="module")
def net_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("nets") / "role.net"
    write_net(path, LAB.nets("learned")[1])
    return path


def test_no_player_or_input_depends_on_a_hidden_card_or_secret_choice(learned, decisions):
    seats, seeds, other = GAME.to_move(decisions), game_seeds(1, len(decisions)), decisions.copy()
    GAME.resample(other, seats, game_seeds(2, len(other)))
    for player in (learned, LAB.player("heuristic", ENVIRONMENT)):
        assert (player.choose(other, seeds) == player.choose(decisions, seeds)).all()
    assert (learned.study(other, seats, seeds) == learned.study(decisions, seats, seeds)).all()


def test_a_choice_does_not_depend_on_the_rest_of_the_batch(learned, decisions):
    seeds, backwards = game_seeds(1, len(decisions)), np.arange(len(decisions))[::-1]
    reversed_choices = learned.choose(copies(decisions, backwards), seeds[backwards])
    assert (reversed_choices[backwards] == learned.choose(decisions, seeds)).all()


def test_the_planner_the_nets_and_the_saved_graph_agree(learned, decisions):
    games = decisions[GAME.decision_kinds(decisions) == Decision.ACTION]
    games = games[GAME.turns(games) < 20]
    seats, seeds = GAME.to_move(games), game_seeds(1, len(games))
    features, (judge, predictor) = learned.study(games, seats, seeds), LAB.nets("learned")
    chances, odds = learned.forecast(games, seats, seeds)
    assert chances == pytest.approx(judge(features[:, :EVAL_INPUTS])[:, 0], abs=1e-3)
    assert odds == pytest.approx(predictor(features[:, EVAL_INPUTS:]), abs=1e-3)
    logits = torch.from_numpy(network_for(ENVIRONMENT, None)(features))
    assert chances == pytest.approx(logits[:, 0].sigmoid().numpy(), abs=1e-3)
    assert odds == pytest.approx(logits[:, 1:].softmax(1).numpy(), abs=1e-3)


def test_the_planner_empties_the_pool_for_a_sure_win(learned):
    goods = ["Gem World", "Comet Zone"]
    ours = {"tableau": [*goods, "Tourist World", "Rebel Homeworld"], "goods": goods, "chips": 7}
    games = position(ours, {"tableau": ["Old Earth"], "chips": 11}, 9)
    assert learned.choose(games, np.array([1]))[0] == Action.DOUBLE


@pytest.mark.parametrize(("rivals_chips", "choice"), [(20, PASS), (0, NUMBERS["Export Duties"])])
def test_the_planner_ends_the_game_only_to_win_it(learned, rivals_chips, choice):
    tableau = [*NUMBERS][:11]
    games = position({"tableau": tableau, "hand": ["Export Duties"]}, {"chips": rivals_chips}, 9)
    for _ in range(2):
        GAME.step(games, np.array([Action.DEVELOP]))
    assert learned.choose(games, np.array([1]))[0] == choice


def test_practice_keeps_each_round_with_the_action_that_the_rival_then_chose(learned):
    practice = ForecastingRollouts(
        environment=ENVIRONMENT,
        purpose=None,
        learner=learned,
        opponents=[],
        straying=0,
        student=learned,
    )
    kept = practice.play((game_seeds(0, 3), False))
    ends, going = np.flatnonzero(kept.rows_left == 0), np.flatnonzero(kept.rows_left > 0)
    assert kept.scores[ends[::2]] + kept.scores[ends[1::2]] == pytest.approx([1, 1, 1])
    first = EVAL_INPUTS + ROLE.names.index("own last action's code is 0")
    shown_next_round = kept.features[going + 1, first : first + 10].argmax(axis=1)
    assert (shown_next_round == np.array([1, 2, 3, 5, 7, 8, 9])[kept.heads[going]]).all()


def test_a_units_bias_follows_its_weights(tmp_path):
    layers = [[1, 2], [4, 5]], [3, 6], [[7, 8], [0, 0]], [9, 0]
    net = Net(*(np.array(layer, float) for layer in layers), ("a b", "c"), 12)
    write_net(tmp_path / "tiny.net", net)
    lines = (tmp_path / "tiny.net").read_text().splitlines()
    assert lines[:4] == ["2 2 2", "12", "a b", "c"]
    assert [*map(float, lines[4:])] == [*range(1, 10), 0, 0, 0]
    assert net([1, -1])[1] == pytest.approx(1 / (1 + np.exp(7 * np.tanh(2) + 8 * np.tanh(5) + 9)))


def test_a_net_goes_to_torch_and_back_unchanged(net_file, tmp_path):
    net, inputs = read_net(net_file, ROLE), np.random.default_rng(0).choice([-1.0, 1], ROLE_INPUTS)
    module = net.to_torch()
    assert module(torch.tensor(inputs)).softmax(0).tolist() == pytest.approx(net(inputs), abs=1e-12)
    write_net(tmp_path / "again.net", Net.from_torch(module, net.names, net.games))
    assert (tmp_path / "again.net").read_bytes() == net_file.read_bytes()


@settings(max_examples=25)
@given(st.floats(0, 1) | st.floats(0, 0.03) | st.floats(0.99996, 1))
def test_a_file_cut_anywhere_is_refused_with_its_line_and_shape(net_file, share):
    whole, cut = net_file.read_text().rstrip(), net_file.with_name("cut.net")
    cut.write_text(text := whole[: int(share * (len(whole) - 1))])
    line = max(len(text.splitlines()), 1)
    with pytest.raises(FormatError, match=f"line {line}: .*605 inputs, 50 hidden units and 7 out"):
        read_net(cut, ROLE)


@pytest.mark.parametrize(
    ("line", "text", "problem"),
    [
        (1, "704 50 2", 'its shape is "704 50 2"'),
        (2, "many", "no count"),
        (9, "Us active Some Other World", "should be about Old Earth"),
        (700, "0,5", "no weight"),
        (700, "nan", "no weight"),
        (31265, "1.0", "goes on"),
    ],
)
def test_a_mismatched_file_is_refused_at_its_line(net_file, tmp_path, line, text, problem):
    lines = net_file.read_text().splitlines()
    lines[line - 1 : line] = [text]
    (tmp_path / "bad.net").write_text("\n".join(lines) + "\n")
    with pytest.raises(FormatError, match=f"bad.net line {line}: .*{problem}"):
        read_net(tmp_path / "bad.net", ROLE)


def test_a_file_saved_on_windows_reads_alike(net_file, tmp_path):
    (tmp_path / "saved.net").write_text(net_file.read_text() + "\n", "utf-16", newline="\r\n")
    saved, usual = (read_net(path, ROLE) for path in (tmp_path / "saved.net", net_file))
    assert all(map(np.array_equal, saved.layers, usual.layers))


def test_a_planner_needs_a_sample(learned):
    with pytest.raises(ValueError, match="samples"):
        replace(learned, samples=0)


@pytest.fixture(scope="module")
def references(real_data):
    return json.loads((real_data / "games/rftg/reference_vectors.json").read_text())


def test_the_published_nets_give_the_reference_outputs(real_data, references):
    cases = references["synthetic"] + references["positions"]
    for name, net in zip(("eval", "role"), read_folder(real_data / "games/rftg"), strict=True):
        inputs, outputs = (
            np.array([case[name][key] for case in cases if name in case], float)
            for key in ("input", "output")
        )
        by_torch = net.to_torch()(torch.tensor(inputs)).softmax(1).detach().numpy()
        assert len(inputs) >= 44
        assert np.abs([net(inputs) - outputs, by_torch - outputs]).max() < 1e-6


def test_each_reference_position_encodes_to_its_inputs(references):
    assert len(references["positions"]) == 43
    for case in references["positions"]:
        ours, rivals = ENVIRONMENT.encode(recorded(case["state"]).repeat(2), np.arange(2))
        assert ours[:EVAL_INPUTS].tolist() == case["eval"]["input"]
        if "role" in case:
            assert rivals[EVAL_INPUTS:-7].tolist() == case["role"]["input"][:-7]


def test_the_manuals_python_example_writes_a_playable_folder(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs/rftg.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    LAB.export("learned", Path("nets"))
    exec(manual.split("```python")[1].split("```")[0], {})
    for before, after in zip(read_folder("nets"), LAB.nets("keldon:tuned"), strict=True):
        assert all(map(np.array_equal, before.layers, after.layers))
