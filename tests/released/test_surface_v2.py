"""What the second release's docs added to the command line and the Python API is still there.

`test_surface.py` checks the older commands, and all signatures, against every release.
"""

import io
import json
import logging
import os
import re
import shlex
import tomllib
from pathlib import Path

import pytest

import draftbot
from tests.released.recorded import V2, frozen, keys_in, lost
from tests.released.serving import SERVICES, stand_in

DECK = {
    "Misty Verdict": 4, "Misty Heron": 4, "Misty Charm": 3, "Mossy Verdict": 4, "Mossy Pup": 4,
    "Mossy Colossus": 4, "Island": 9, "Forest": 8,
}  # fmt: skip
OTHER_DECK = DECK | {"Mossy Colossus": 1, "Mossy Heron": 3}
ARENA_DRAFT = "home/drafts/2026-03-14-ZZZ-93653725.jsonl"
RARE_DRAFTS = [f"home/drafts/{path.name}" for path in V2.glob("home/drafts/2026-03-0*")]
"""Their drafter takes rares over better cards, so they show a leak."""
FEW = "--games 10"
JSON_COMMANDS = {
    "pick --verbose": "pick 'Misty Pup' 'Murky Verdict' --pool 'Misty Heron' --set ZZZ --verbose",
    "watch a finished draft": f"watch inputs/Player.log --once --no-save --think 0 {FEW}",
    "build with options": "build out/bots.jsonl --colors UR --lands 16 --pin 'Misty Heron' "
    "--ban 'Misty Charm'",
    "evaluate --as-built": f"evaluate {ARENA_DRAFT} --as-built --drafted --smooth-hands {FEW}",
    "evaluate --sealed": f"evaluate out/bots.jsonl --sealed --against {ARENA_DRAFT} {FEW}",
    "compare": f"compare out/bots.jsonl {ARENA_DRAFT} {FEW}",
    "guide": "guide ZZZ",
    "guide --source forecast": "guide ZZZ --source forecast --colors U --rarity common "
    "--type creature",
    "guide --card": "guide ZZZ --card 'Misty Heron'",
    "review a saved draft": f"review {ARENA_DRAFT} --think 0 {FEW}",
    "history": "history",
    "history of logs": f"history {' '.join(RARE_DRAFTS)}",
    "ratings with colour pairs": "ratings ZZZ --source games",
    "ratings forecast": "ratings ZZZ --source forecast",
    "score with a notice": "score inputs/picks.csv.gz --model models/linear",
    "score --against": "score inputs/picks.csv.gz --model models/linear --against models/mlp",
    "fetch --cards": "fetch ZZZ --cards inputs/cards.json --statistics inputs/rates.csv "
    "--pack-size 14 --no-simulate",
    "lab match of searches": "lab match titans montecarlo:2 minimax:1 --games 2",
    "lab match of locm's players": "lab match locm max-attack greedy --rules 1.0 --games 2 "
    "--drafters learned,ranking:ranking.json:mine",
    "lab match of snap's players": "lab match snap montecarlo:2:all heuristic --games 2 "
    "--blank-locations",
}


@pytest.fixture(autouse=True)
def _own_home(home_v2):
    Path("ranking.json").write_text('{"mine": [68, [7, 65], 49]}')


@pytest.mark.parametrize("name", JSON_COMMANDS)
def test_a_command_keeps_its_json_keys(run, name):
    ran = run(*shlex.split(JSON_COMMANDS[name]), "--json")
    assert ran.code == 0, ran.err
    assert lost(f"{name} --json", keys_in(ran.records[-1])) == []


@pytest.mark.parametrize(
    "command", ["guide ZZZ", f"review {ARENA_DRAFT} --think 0 --games 0", "history"]
)
def test_a_study_is_still_saved_as_a_page(run, tmp_path, command):
    assert run(*command.split(), "--html", tmp_path / "page.html").code == 0
    assert re.search(r"<html.*ZZZ", (tmp_path / "page.html").read_text("utf-8"), re.S)


def test_the_words_that_programs_compare_are_the_same(run, tmp_path):
    def view(log, *options):
        at_once = "--once", "--think", 0, "--games", 0, "--json"
        return run("watch", log, *at_once, *options).records[-1]

    def field(*options):
        return run("evaluate", "out/bots.jsonl", "--games", 2, *options, "--json").record["field"]

    waiting = Path("inputs/waiting.log").read_text()
    (tmp_path / "idle.log").write_text(waiting.partition("==>")[0])
    (tmp_path / "new.log").write_text(waiting.replace("3/15", "3/16"))
    logs = "inputs/waiting.log", tmp_path / "new.log", tmp_path / "idle.log", "inputs/Player.log"
    views = [*map(view, logs)]
    assert [shown["state"] for shown in views] == ["picking", "waiting", "idle", "finished"]
    lines = Path("inputs/Player.log").read_text().splitlines(keepends=True)
    (tmp_path / "midway.log").write_text("".join(lines[:30]))
    signals = {
        signal["verdict"] for signal in view(tmp_path / "midway.log", "--no-save")["signals"]
    }
    assert set() < signals <= {"open", "unclear", "cut"}

    assert [field(), field("--sealed"), field("--against", ARENA_DRAFT)] == [
        "draft",
        "sealed",
        "deck",
    ]

    verdicts = {pick.verdict for pick in RESULTS["Review"]().picks}
    others = {"yours looks better", "probably costly", "no real cost", "too close to call"}
    assert verdicts - others == {"agreed", "costly"}


def batch(run, monkeypatch, command, request, *options):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(request).encode())))
    return run(command, "--batch", "-", *options).record


def test_batch_lines_keep_their_optional_fields(run, monkeypatch):
    assert batch(run, monkeypatch, "pick", {"pack": ["Misty Pup"], "set": "ZZM"})["set"] == "ZZM"

    pool = DECK | {"Mossy Heron": 6, "Murky Verdict": 4}
    request = {"colors": "UG", "lands": 16, "pin": ["Mossy Colossus"], "ban": ["Misty Heron"]}
    deck = batch(run, monkeypatch, "build", {"pool": pool, **request}, "--set", "ZZZ")["deck"]
    assert deck["Island"] + deck["Forest"] == 16
    assert deck.keys() & {"Mossy Colossus", "Misty Heron", "Murky Verdict"} == {"Mossy Colossus"}

    request = {"deck": DECK, "sideboard": {"Mossy Heron": 2}}
    report = batch(run, monkeypatch, "evaluate", request, "--set", "ZZZ", "--games", 10)
    assert {key: report[key] for key in request} == request


def test_practice_keeps_its_keys(run, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n1\nu\np\nh\na\nq\n"))
    log = tmp_path / "practice.jsonl"
    assert run("draft", "ZZM", "--seed", 3, "--think", 0, "--out", log).code == 0
    header, first, second, waiting = map(json.loads, log.read_text("utf-8").splitlines())
    assert header["event"] == "Practice"
    assert (first["taken"], second["taken"]) == (first["pack"][:1], second["advised"])
    assert "taken" not in waiting


@pytest.mark.parametrize(
    "command",
    ["pick Nothingness --set ZZZ", "guide NOSUCHSET", "review missing.jsonl", "history --set ZZZ -x",
     "compare out/bots.jsonl", "build out/bots.jsonl --lands 21"],
)  # fmt: skip
def test_bad_input_keeps_its_exit_code(run, command):
    ran = run(*command.split(), "--json")
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.strip()


def test_the_version_is_one_and_the_same(run):
    assert run("--version").out.split() == ["draftbot", draftbot.__version__]


def test_the_package_keeps_its_extras_and_commands():
    project = Path(__file__).parents[2].joinpath("pyproject.toml").read_text("utf-8")
    project = tomllib.loads(project)["project"]
    assert lost("extras", project["optional-dependencies"]) == []
    assert lost("programs", project["scripts"] | project["gui-scripts"]) == []


def test_the_services_keep_their_variables_and_offline_forbids_them(run, monkeypatch):
    with stand_in() as sites:
        for name, value in sites.variables.items():
            monkeypatch.setenv(name, value or "1")
        assert run("fetch", "ZZY").code == 2
        assert sites.asked == []
        monkeypatch.delenv("DRAFTBOT_OFFLINE")
        assert run("fetch", "ZZY").code == 2
        assert {request.split("/")[1] for request in sites.asked} == set(SERVICES)


def test_compiled_engines_keep_their_variable(run, home_v2):
    assert run("lab", "match", "titans", "random", "random", "--games", 2).code == 0
    assert any(Path(os.environ["NUMBA_CACHE_DIR"]).rglob("*.nbi"))
    assert not any(home_v2.rglob("*.nbi"))


def test_warnings_go_to_the_logger_and_are_collected(caplog):
    with caplog.at_level(logging.WARNING, "draftbot"), draftbot.collect_notices() as notices:
        draftbot.score("inputs/picks.csv.gz", model="models/linear")
    logged = [row.getMessage() for row in caplog.records if row.name.split(".")[0] == "draftbot"]
    assert notices == logged != []


def test_each_study_becomes_a_page():
    for name in ("Guide", "Review", "History"):
        assert re.search(r"<html.*ZZZ", draftbot.to_html(RESULTS[name]()), re.S)


def answers_as_a_row(row, key):
    return key in row and key in row.keys() and dict(row)[key] == row[key]  # noqa: SIM118


def reaches(value, path):
    """Whether a path such as `.cuts[]["gain"]` leads anywhere. `[]` is any item or any value."""
    if not path:
        return True
    step = re.match(r'\.(\w+)|\["(\w+)"\]|\[\]', path)
    attribute, key, rest = step[1], step[2], path[step.end() :]
    if attribute:
        return hasattr(value, attribute) and reaches(getattr(value, attribute), rest)
    if key:
        return hasattr(value, "keys") and answers_as_a_row(value, key) and reaches(value[key], rest)
    items = dict(value).values() if hasattr(value, "keys") else value or ()
    return any(reaches(item, rest) for item in items)


def lost_paths(name, result):
    part = f"{name} in Python"
    return lost(part, (path for path in frozen(part) if reaches(result, path)))


def advisor():
    return draftbot.Advisor.for_set("ZZZ")


def built():
    return advisor().build(DECK | {"Murky Verdict": 4, "Mossy Heron": 2}, pin=["Mossy Colossus"])


RESULTS = {
    "Advisor": advisor,
    "Pick": lambda: advisor().pick(["Misty Pup", "Murky Verdict"], ["Misty Heron"])[0],
    "Deck": built,
    "Assessment": lambda: advisor().assess(built()),
    "Report": lambda: advisor().evaluate(built(), games=10, workers=1),
    "Comparison": lambda: advisor().compare([DECK, OTHER_DECK], games=10, workers=1),
    "Forecast": lambda: advisor().forecast(),
    "Guide": lambda: draftbot.set_guide("ZZZ"),
    "Review": lambda: draftbot.review_draft(ARENA_DRAFT, think=0, games=0),
    "History": lambda: draftbot.draft_history(*RARE_DRAFTS),
    "Score": lambda: draftbot.score(
        "inputs/picks.csv.gz", model="models/linear", against="models/mlp"
    ),
    "PickVectors": lambda: draftbot.pick_vectors("inputs/picks.csv.gz")["ZZZ"],
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_keeps_its_attributes_and_its_rows_their_keys(name):
    result = RESULTS[name]()
    assert isinstance(result, getattr(draftbot, name))
    assert lost_paths(name, result) == []


def test_a_guide_is_still_narrowed_and_asked_for_a_card():
    guide = draftbot.set_guide("ZZZ")
    assert [tier.card for tier in guide.only("G", "rare", "creature").tiers] == ["Mossy Colossus"]
    assert lost_paths("Guide.card()", guide.card("Misty Heron")) == []


def test_a_report_is_still_an_assessment():
    assert issubclass(draftbot.Report, draftbot.Assessment)


def test_training_goes_on_from_a_model_and_its_checkpoint_and_keeps_its_attributes():
    """A later release may start the run again, but must not trip over the checkpoint."""
    pytest.importorskip("torch")
    out = Path("models/unfinished/model")
    training = draftbot.train("inputs/picks.csv.gz", out=out, base="models/fine-tuned", epochs=2)
    assert isinstance(training, draftbot.Training)
    assert lost_paths("Training", training) == []
    # Two epochs from random weights reach about a quarter.
    assert training.score.top1 > 0.6
    assert list(out.parent.iterdir()) == [out]
