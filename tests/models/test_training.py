import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import torch

import draftbot
from draftbot import Advisor
from draftbot.datasets.selection import Filters
from draftbot.models.picks import inputs, settings
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.inputs import History, draft_situations
from draftbot.models.picks.matchup import matchups
from draftbot.models.picks.model import PickModel, SetScorer
from draftbot.models.picks.settings import Arch
from draftbot.models.picks.training import loop
from draftbot.models.picks.training.batches import make_batch
from draftbot.models.picks.training.preparation import prepare
from draftbot.models.training.checkpoint import Checkpoint
from draftbot.models.training.process_group import ProcessGroup
from draftbot.sets.logs import read_drafts
from tests.invented import NAMES, draft_rows, game_row, write_csv

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    return [
        write_csv(folder / f"{seed}.csv", draft_rows(n, seed)) for seed, n in enumerate((200, 30))
    ]


@pytest.fixture(scope="module")
def drafts(logs, card_file):
    return read_drafts(logs[:1], Filters(), [card_file])[0]


@pytest.fixture(scope="module")
def model(tmp_path_factory, logs, card_file):
    folder = tmp_path_factory.mktemp("trained") / "model"
    draftbot.train(logs[0], cards=card_file, out=folder, from_scratch=True, epochs=6)
    return folder


def test_it_learns_the_drafters_tastes_and_which_picks_are_played(run, model, logs):
    scored = run("score", logs[1], "--model", model, "--json").record
    assert (scored["picks"], scored["drafts_trained_on"]) == (540, 0)
    assert scored["top1"] > 0.82
    assert scored["ece"] < 0.06
    good, bad = Advisor.for_set("ZZZ", model=model).pick(["Misty Pup", "Misty Verdict"])
    assert good.maindeck_probability > 0.5 > bad.maindeck_probability
    assert (model / "training.png").read_bytes().startswith(b"\x89PNG")


def test_a_model_is_compared_with_the_generalist_pick_by_pick(run, model, logs):
    ours, theirs = (
        run("score", logs[1], "--model", model, "--against", "generalist", "--json").record,
        draftbot.score(logs[1], model="generalist", cards=model / "cards" / "ZZZ.json.gz"),
    )
    assert ours["against"]["model"] == theirs.model == "generalist"
    assert ours["difference"] == pytest.approx(ours["top1"] - theirs.top1)
    assert 0 < ours["interval"][0] < ours["difference"] < ours["interval"][1]


def test_what_a_model_carries_of_its_own_drafts_is_nothing_new_to_it(model, drafts):
    trained = PickModel(model)
    carried = SetScorer(trained, drafts.catalog, evidence_for(drafts.catalog, model=model))
    assert carried.hints_used == ["pick positions"]
    bare = SetScorer(trained, drafts.catalog)
    np.testing.assert_allclose(carried.first_pick_logits, bare.first_pick_logits, atol=1e-3)


def test_vectors_count_each_pack_and_pool(logs, card_file):
    rows = list(draft_rows(30, 1))
    (found,) = draftbot.pick_vectors(draftbot.import_picks(logs[1]), cards=card_file).values()
    at = np.flatnonzero(found.drafts == found.draft_ids.index(rows[7]["draft_id"]))[7]
    assert found.cards[found.picks[at]] == rows[7]["pick"]
    assert found.packs[at].tolist() == [rows[7][f"pack_card_{name}"] for name in found.cards]
    assert found.pools[at].tolist() == [rows[7][f"pool_{name}"] for name in found.cards]


def test_a_model_of_the_first_release_can_be_fine_tuned(tmp_path, logs):
    with tarfile.open(
        Path(__file__).parents[1] / "released/v1/models/fine-tuned.tar.xz"
    ) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    (old,) = (path.parent for path in (tmp_path / "old").rglob("manifest.json"))
    trained = draftbot.train(logs[1], out=tmp_path / "new", base=old, epochs=1)
    scored = draftbot.score(logs[0], model=trained.folder, against=old)
    assert trained.fine_tuned_from == str(old)
    assert scored.nll < scored.against.nll + 0.03


def test_scoring_on_training_drafts_is_flagged(run, model, logs):
    assert "trained on 170 of these drafts" in run("score", logs[0], "--model", model).err


def test_the_saved_graph_agrees_with_torch_and_with_the_advisor(model, drafts):
    saved = PickModel(model)
    prepared = prepare([drafts], Arch.CONTEXT, saved)
    one, source = drafts.subset([0]), prepared.sets[0]
    situations, rows = draft_situations(one, [History.ORDERED])
    scores = SetScorer(saved, drafts.catalog).score(situations)
    given = make_batch(source, one, [History.ORDERED], source.as_saved, CPU).inputs
    expected = prepared.network.eval()(given)[:, 0].detach() / saved.manifest.temperature
    np.testing.assert_allclose(scores.logits[situations.candidates()], expected, atol=0.02)

    names = np.array([card.name for card in drafts.catalog])
    packs = [names[drafts.packs.of(rows[at : at + 1])].tolist() for at in range(8)]
    best = Advisor.for_set("ZZZ", model=model).pick(
        packs[7], names[drafts.taken[rows[:7]]], packs[:7]
    )[0]
    assert best.probability == pytest.approx(scores.probabilities[7].max(), abs=1e-4)


def test_history_never_shows_a_later_pick(drafts):
    whole = drafts.subset([0])
    start = type(whole)(**vars(whole) | {"rows": [whole.rows[0][:9]]})
    for full, early in zip(
        *(draft_situations(d, [History.ORDERED])[0] for d in (whole, start)), strict=True
    ):
        np.testing.assert_allclose(full[:9], early, atol=1e-6)


@pytest.mark.parametrize("arch", ["linear", "mlp"])
def test_the_baselines_train_on_several_sets_without_card_data(run, tmp_path, logs, arch):
    other = write_csv(tmp_path / "other.csv", draft_rows(20, 5, expansion="YYY"))
    ran = run(
        "train", logs[0], other, "--out", tmp_path / "m", "--arch", arch, "--epochs", 4, "--json"
    )
    assert ran.record["top1"] > 0.65
    assert "no card data" in ran.err
    assert run("pick", "Ebb // Flood", "--set", "YYY", "--model", tmp_path / "m", "--json").record[
        "trained_on_set"
    ]


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.fixture
def stocked(run, home, card_file):
    """A home that has a set, and whatever a pick caches."""
    assert run("fetch", "ZZZ", "--cards", card_file, "--no-simulate").code == 0
    assert run("pick", *NAMES[:3]).code == 0
    return files_in(home)


def test_training_changes_nothing_until_its_model_is_installed(run, home, stocked, tmp_path, logs):
    pick = "pick", *NAMES[:6], "--json"
    before, ran = run(*pick).record, run("train", logs[1], "--out", tmp_path / "m", "--json")
    assert ran.record["fine_tuned_from"] == ran.record["in_use"]["model"] == "generalist"
    assert ran.record["nll"] < ran.record["in_use"]["nll"]
    assert files_in(home) == stocked

    tried = run(*pick, "--model", tmp_path / "m").record
    assert tried["picks"][0]["average_pick"] < tried["picks"][-1]["average_pick"]
    assert run("install", tmp_path / "m").code == 0
    shutil.rmtree(tmp_path / "m")
    assert run(*pick).record == tried | {"model": "installed ZZZ"}
    assert run(*pick, "--model", "generalist").record == before
    assert run("uninstall", "zzz").code == 0
    assert files_in(home) == stocked
    assert run("uninstall", "zzz").refused("nothing is installed")


def test_looking_at_logs_leaves_the_home_as_it_was(run, home, stocked, tmp_path, logs):
    games = write_csv(tmp_path / "games.csv", [game_row(1, True, NAMES[:1])])
    frame = pl.read_csv(logs[1])
    assert run("score", logs[1]).code == 0
    assert run("ratings", "ZZZ", logs[1], "--source", "picks").code == 0
    assert run("ratings", "ZZZ", games, "--source", "games").code == 0
    assert draftbot.score(frame).drafts == len(draftbot.pick_vectors(frame)["ZZZ"].draft_ids) == 30
    assert files_in(home) == stocked

    assert run("import", logs[1], games).code == 0
    assert {path.parent.name for path in files_in(home).keys() - stocked} == {"tables", "imports"}
    imported = files_in(home)
    assert run("score", "ZZZ", "--json").record["drafts"] == 30
    assert run("ratings", "ZZZ", "--source", "picks").code == 0
    assert run("ratings", "ZZZ", "--source", "games").code == 0
    assert files_in(home) == imported


def test_a_worse_model_is_installed_only_by_force(run, home, stocked, tmp_path, logs, model):
    def in_use():
        return Advisor.for_set("ZZZ").pick(NAMES[:6])

    assert draftbot.install(model) == ["ZZZ"]
    good, installed, out = in_use(), files_in(home), tmp_path / "poor"
    # Most of these drafts were learned by the model in use.
    overlapping = write_csv(tmp_path / "some.csv", draft_rows(40))
    options = "--arch", "linear", "--epochs", 1, "--out", out, "--json"
    ran = run("train", overlapping, *options, "--install")
    (record,) = ran.records
    scores = [f"{100 * each['top1']:.1f}%" for each in (record, record["in_use"])]
    assert ran.refused("not installed", "worse than installed ZZZ", "flatters", "--force", *scores)
    assert (record["installed"], list(record["objections"])) == ([], ["ZZZ"])
    assert run("install", out).refused(*scores)
    assert files_in(home) == installed

    assert run("install", out, "--force").code == 0
    assert in_use() != good
    assert run("uninstall", "ZZZ", "--last").code == 0
    assert files_in(home) == installed
    draftbot.install(out, force=True)
    assert draftbot.uninstall("ZZZ") == ["models/ZZZ"]
    assert files_in(home) == stocked


@pytest.mark.parametrize(
    ("ours", "theirs", "compared", "is_refused"),
    [
        (range(0), range(15), (15, 0, 0), False),
        (range(0), range(25), (30, 0, 25), False),
        (range(28), range(5), (7, 5, 5), False),
        (range(30), range(0), (30, 30, 0), True),
    ],
    ids=["enough are new", "too few are new", "its base knew most", "its base knew all"],
)
def test_the_drafts_of_a_comparison_never_favour_the_new_model(
    model, drafts, monkeypatch, ours, theirs, compared, is_refused
):
    def was_trained_on(self, drafts):
        return np.isin(np.arange(len(drafts)), ours if self.folder == model else theirs)

    monkeypatch.setattr(PickModel, "was_trained_on", was_trained_on)
    (found,) = matchups(PickModel(model), [drafts.subset(range(30))])
    assert (len(found.ours.draft_sizes), found.ours_trained_on, found.theirs_trained_on) == compared
    assert bool(found.objection) == is_refused


def fit(drafts, out, rate=3e-3, epochs=2):
    torch.manual_seed(0)
    prepared = prepare([drafts.subset(range(40))], Arch.CONTEXT, None)
    schedule = loop.Schedule(epochs, 8, rate, 0.1, 0.1, 0.2, seed=0)
    trainer = loop.Trainer(prepared.network, prepared.sets, schedule, CPU, ProcessGroup(CPU))
    return trainer.fit(Checkpoint(out, "key"))


def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path, drafts, monkeypatch):
    unbroken, _ = fit(drafts, tmp_path / "a")
    steps, step = [], loop.Trainer._step

    def interrupted_once(trainer, source, batch, number):
        steps.append(number)
        if steps == list(range(7)):
            raise KeyboardInterrupt
        return step(trainer, source, batch, number)

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(loop.Trainer, "_step", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        fit(drafts, tmp_path / "b")
    resumed, _ = fit(drafts, tmp_path / "b")
    assert steps == [*range(7), 6, 7]
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), rtol=0, atol=0)


def test_a_run_that_gains_nothing_stops_early(tmp_path, drafts):
    assert len(fit(drafts, tmp_path / "a", rate=0, epochs=20)[1]) == 5


def test_a_folder_of_other_files_is_never_replaced(run, tmp_path, logs):
    (tmp_path / "thesis.txt").write_text("mine")
    assert run("train", logs[1], "--out", tmp_path).refused("thesis.txt")


def test_a_newer_or_damaged_model_is_refused(run, tmp_path, model):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / "pick.onnx").write_bytes((model / "pick.onnx").read_bytes()[:999])
    assert run("pick", "Misty Pup", "--model", copy).refused("pick.onnx", "damaged")
    manifest = json.loads((copy / "manifest.json").read_text())
    (copy / "manifest.json").write_text(json.dumps(manifest | {"version": 99}))
    assert run("pick", "Misty Pup", "--model", copy).refused("version 99", "Upgrade")


def test_a_new_input_leaves_saved_models_as_they_were(model, monkeypatch):
    def chances():
        ranked = Advisor.for_set("ZZZ", model=model).pick(["Misty Pup", "Mossy Pup"], ["Misty Pup"])
        return [pick.probability for pick in ranked]

    before = chances()
    monkeypatch.setattr(inputs, "POSITION", ("moon_phase", *inputs.POSITION))
    monkeypatch.setattr(inputs, "CHANNELS", ("sideboard", *inputs.CHANNELS))
    assert chances() == pytest.approx(before)


def test_a_model_holds_no_path_of_the_machine(model):
    assert b"site-packages" not in (model / "pick.onnx").read_bytes()


def test_train_without_torch_says_how_to_get_it(run, logs, tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "find_spec", lambda name: None)
    assert run("train", logs[0], "--out", tmp_path / "m").refused("torch", "[train]")


def under_torchrun(*arguments):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launch = ("--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}")
    return subprocess.run(
        [sys.executable, "-m", "torch.distributed.run", *launch, *map(str, arguments)],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"},
        capture_output=True,
        text=True,
        timeout=400,
        check=False,
    )


JOIN_AND_LEAVE = """
import pathlib, torch
from draftbot.models.training.process_group import ProcessGroup

def has_threads():
    return any("gloo" in name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm"))

with ProcessGroup.joined(torch.device("cpu")) as group:
    torch.optim.AdamW(group.shared(torch.nn.Linear(3, 3)).parameters())
    group.leaders(0)
    assert has_threads()
assert not has_threads()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads threads' names from /proc")
def test_a_process_group_leaves_no_thread_to_abort_the_exit(tmp_path):
    (tmp_path / "group.py").write_text(JOIN_AND_LEAVE)
    ran = under_torchrun(tmp_path / "group.py")
    assert ran.returncode == 0, ran.stderr[-2000:]


def test_two_processes_under_torchrun_train_one_model(logs, card_file, tmp_path):
    options = ("--cards", card_file, "--out", tmp_path / "m", "--from-scratch", "--epochs", 6)
    ran = under_torchrun("-m", "draftbot", "train", logs[0], *options, "--json")
    assert ran.returncode == 0, ran.stderr[-2000:]
    (line,) = ran.stdout.splitlines()
    assert json.loads(line)["top1"] > 0.75
    assert ran.stderr.count("Epoch 6 of 6") == 1
