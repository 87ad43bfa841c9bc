"""Every release's commands, options, JSON keys and public names are all still there."""

import inspect
import io
import json
import re
import shlex
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from operator import attrgetter
from pathlib import Path

import pytest

import draftbot
from tests.released.recorded import V1, keys_in, lost

COMMANDS = [
    "", "pick", "watch", "serve", "review", "build", "evaluate", "draft", "train", "score", "fetch",
    "import", "ratings", "sets", "cards", "grades", "collect", "install", "uninstall", "lab",
    "lab match", "lab show", "lab bot", "lab train", "lab evolve", "lab discover", "lab loop",
    "lab play", "lab export", "app", "guide", "history", "compare",
]  # fmt: skip
FEW = "--population 2 --generations 1 --games 2"
JSON_COMMANDS = {
    "pick": "pick 'Misty Pup' 'Misty Colossus' 'Murky Verdict' --set ZZC --take 2 --think 0.05",
    "watch": "watch inputs/Player.log --once --think 0 --games 0",
    "review": "review logs/bots.jsonl --think 0.01 --games 10",
    "build": "build logs/bots.jsonl",
    "build --optimize": "build '23 Slow Leak' --set ZZE --optimize",
    "evaluate": "evaluate logs/bots.jsonl --games 50 --log",
    "draft": "draft ZZC --pods 1",
    "score": "score inputs/picks.csv.gz --model models/linear --no-seen",
    "fetch --list": "fetch ZZD --list inputs/cube.csv",
    "import": "import inputs/picks.csv.gz",
    "ratings picks": "ratings ZZZ --source picks",
    "ratings games": "ratings ZZZ --source games",
    "ratings simulation": "ratings ZZC --source simulation --games 20",
    "sets": "sets",
    "cards": "cards ZZE",
    "grades": "grades inputs/grades.csv --set ZZZ",
    "collect": "collect archive.html --out collected",
    "lab match": "lab match titans random random --games 2",
    "lab show": "lab show titans random random",
    "lab evolve magic": f"lab evolve magic --set ZZC --pool logs/bots.jsonl {FEW}",
    "lab evolve locm": f"lab evolve locm --pilot random {FEW}",
    "lab evolve snap": f"lab evolve snap --pilot random {FEW}",
    "lab discover": "lab discover titans --pilot random --games 2",
    "lab loop": "lab loop ZZC --generations 1 --games 100",
    "lab export": "lab export rftg --out exported",
}


@pytest.fixture(autouse=True)
def _one_home(home, unpacked, monkeypatch):
    """These tests share the released home, so each set's field is drafted once."""
    monkeypatch.setenv("DRAFTBOT_HOME", str(unpacked / "home"))
    monkeypatch.chdir(unpacked)


def offered_in(help_text):
    """Each argument with its place; each option, short form and choice; and which take a value."""
    usage = help_text.partition("\n\n")[0].partition("[OPTIONS]")[2]
    yield from (f"{at}: {name}" for at, name in enumerate(re.findall(r"[A-Z]+", usage), 1))
    for line in re.findall(r"^  (-\S+(?: \S+)*)", help_text.partition("\nOptions:")[2], re.M):
        flags = [word.rstrip(",") for word in line.split() if word.startswith("-")]
        takes_value = not line.split()[-1].startswith("-")
        yield from (flag + " VALUE" * takes_value for flag in flags)
        if choices := re.search(r"[<\[]([a-z\d.]+(?:\|[a-z\d.]+)+)[>\]]", line):
            yield from (f"{flags[-1]} {choice}" for choice in choices[1].split("|"))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_keeps_its_arguments_and_options(run, command):
    ran = run(*command.split(), "--help")
    assert ran.code == 0
    assert lost(f"draftbot {command}".strip(), offered_in(ran.out)) == []


@pytest.mark.parametrize("name", JSON_COMMANDS)
def test_a_command_keeps_its_json_keys(run, name):
    Path("archive.html").write_text('<a href="logs/bots.jsonl">A draft</a>')
    ran = run(*shlex.split(JSON_COMMANDS[name]), "--json")
    assert ran.code == 0, ran.err
    assert lost(f"{name} --json", keys_in(ran.records[-1])) == []


@pytest.mark.parametrize("command", ["pick", "build", "evaluate"])
def test_a_batch_keeps_its_keys_and_answers_a_bad_line(run, tmp_path, command):
    built = run("build", "logs/bots.jsonl", "--json").record
    lines = [{"pool": Counter(built["deck"]) + Counter(built["sideboard"])}]
    if command == "pick":
        lines = [{"pack": ["Misty Pup"], "pool": ["Mossy Pup"], "seen": [["Mossy Pup"]], "take": 1}]
    lines += [{"deck": built["deck"]}] * (command == "evaluate")
    (tmp_path / "batch").write_text("".join(f"{json.dumps(line)}\n" for line in [*lines, {}]))
    few = ["--games", 10] * (command == "evaluate")
    ran = run(command, "--batch", tmp_path / "batch", "--set", "ZZC", *few)
    assert ran.code == 2
    assert ["error" in record for record in ran.records] == [False] * len(lines) + [True]
    assert lost(f"{command} --batch", keys_in(ran.records)) == []


def test_training_goes_on_from_an_old_model_and_keeps_its_json_keys(run, tmp_path):
    pytest.importorskip("torch")
    options = "--from", "models/context", "--epochs", 1, "--out", tmp_path / "model", "--json"
    assert lost("train --json", keys_in(run("train", "inputs/picks.csv.gz", *options).record)) == []


def test_self_play_keeps_its_json_keys(run, tmp_path):
    pytest.importorskip("torch")
    options = "--games", 8, "--generations", 1, "--out", tmp_path / "network", "--json"
    assert lost("lab train --json", keys_in(run("lab", "train", "titans", *options).record)) == []


def test_playing_race_keeps_its_json_keys(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 3000))
    ran = run("lab", "play", "rftg", "--against", "random", "--seed", 1, "--json")
    assert lost("lab play --json", keys_in(ran.records)) == []


def test_an_old_model_is_installed_and_uninstalled(run):
    assert run("install", "models/linear").code == 0
    assert draftbot.Advisor.for_set("ZZZ").trained_on_set
    assert run("uninstall", "ZZZ").code == 0
    assert not draftbot.Advisor.for_set("ZZZ").trained_on_set


class OnlyCards(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith(("/cards/search", "/sets")):
            self.send_error(404)
            return
        cards = json.loads((V1 / "inputs" / "cards.json").read_bytes())
        body = json.dumps({"data": cards * ("search" in self.path), "has_more": False}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def services(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), OnlyCards) as server:
        for service in ("SCRYFALL", "MTGJSON", "17LANDS", "17LANDS_DATA"):
            monkeypatch.setenv(f"DRAFTBOT_{service}_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("DRAFTBOT_OFFLINE")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield
        server.shutdown()


def test_fetch_keeps_its_json_keys(run, services):
    record = run("fetch", "ZZZ", "--no-picks", "--no-simulate", "--json").record
    assert lost("fetch --json", keys_in(record)) == []


def ways_to_call(function):
    """Each parameter's place, name and default. One without a default may gain one."""
    for at, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind == parameter.VAR_POSITIONAL:
            yield f"any number from {at}"
            continue
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"{parameter.name} at {at}"
        if parameter.kind != parameter.POSITIONAL_ONLY:
            yield f"{parameter.name} by name"
        if parameter.default is not parameter.empty:
            yield f"{parameter.name}={parameter.default!r}"


def test_the_package_keeps_its_names():
    assert (
        lost("draftbot.__all__", (name for name in draftbot.__all__ if hasattr(draftbot, name)))
        == []
    )


@pytest.mark.parametrize(
    "name",
    ["Advisor.for_set", "Advisor.pick", "Advisor.build", "Advisor.evaluate", "Deck.to_arena",
     "import_picks", "PickTable.to_polars", "PickTable.to_pandas", "Advisor.assess", "Advisor.compare",
     "Advisor.forecast", "Forecast.grade", "Guide.only", "Guide.card", "set_guide", "review_draft",
     "draft_history", "to_html", "train", "score", "pick_vectors"],
)  # fmt: skip
def test_a_public_function_keeps_its_signature(name):
    assert lost(f"{name}()", ways_to_call(attrgetter(name)(draftbot))) == []


@pytest.mark.parametrize("name", ["read_folder", "write_net", "Net.to_torch", "Net.from_torch"])
def test_a_function_for_net_files_keeps_its_signature(name):
    import draftbot.players.rftg.nets as nets

    assert lost(f"nets.{name}()", ways_to_call(attrgetter(name)(nets))) == []


def test_a_net_keeps_its_input_names():
    from draftbot.players.rftg.nets import read_folder

    assert [len(net.names) for net in read_folder("networks/nets")] == [704, 605]


FIELDS = {
    "Advisor": "set_code model_name trained_on_set hints",
    "Pick": "card copies colors mana_cost rarity probability strength fit maindeck_probability "
    "predicted_win_rate gih_win_rate gih_games average_last_seen times_seen comes_back interval "
    "lead_margin imagined_drafts",
    "Deck": "cards sideboard colors curve",
    "Report": "deck games pilot win_rate interval on_play_win_rate on_draw_win_rate mean_turns "
    "abandoned_games mana_trouble support predicted_win_rate evidence cards matchups builds",
    "PickTable": "drafts picks skipped reasons paths",
}


def test_public_objects_keep_their_fields():
    advisor, table = draftbot.Advisor.for_set("ZZC"), draftbot.import_picks("logs/bots.jsonl")
    deck = advisor.build(list(table.to_pandas()["pick"]))
    report = advisor.evaluate(deck, games=50)
    made = advisor, advisor.pick(["Misty Pup"])[0], deck, report, table
    for (kind, fields), instance in zip(FIELDS.items(), made, strict=True):
        assert isinstance(instance, getattr(draftbot, kind))
        assert [field for field in fields.split() if not hasattr(instance, field)] == []
    for frame in ("cards", "matchups", "builds"):
        assert lost(f"Report.{frame}", getattr(report, frame).reset_index().columns) == []


@pytest.mark.parametrize(
    "name", ["UnknownCardError", "AmbiguousCardError", "UnknownSetError", "FormatError"]
)
def test_each_error_is_a_kind_of_draftbot_error(name):
    assert issubclass(getattr(draftbot, name), draftbot.DraftbotError)
