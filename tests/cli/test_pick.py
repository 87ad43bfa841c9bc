import json
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import draftbot
from draftbot.cards.store import CatalogStore, bundled_sets_with
from tests.invented import NAMES, scryfall_card


@pytest.fixture(scope="module")
def advisor(card_file):
    return draftbot.Advisor.for_set("ZZZ", cards=card_file)


def some_cards(code):
    return [card.name for card in CatalogStore().catalog(code).cards[20:26]]


@pytest.mark.parametrize(
    ("code", "model"), [("SOS", "bundled SOS"), ("DSK", "bundled DSK"), ("TDM", "generalist")]
)
def test_the_set_is_inferred_and_the_model_named(run, code, model):
    record = run("pick", *some_cards(code), "--json").record
    assert (record["set"], record["model"]) == (code, model)
    assert sum(pick["probability"] for pick in record["picks"]) == pytest.approx(1)
    shown = run("pick", *some_cards(code), "--pool", "; ".join(some_cards(code))).out
    assert "Model" not in shown
    assert f"Model: {model}" in run("pick", *some_cards(code), "--verbose").out
    assert "Curve" in shown
    assert (f"drafts of {code} and about" in shown) == (model != "generalist")


def test_on_unseen_cards_a_bomb_beats_a_trick_and_colour_breaks_a_tie(advisor):
    assert advisor.pick(["Misty Charm", "Misty Colossus", "Forest"])[0].card == "Misty Colossus"
    for color in ("Misty", "Mossy"):
        best, other = advisor.pick(
            ["Misty Heron", "Mossy Heron"], {f"{color} Verdict": 3, f"{color} Scout": 5}
        )
        assert best.card == f"{color} Heron"
        assert best.fit > 0 > other.fit


@given(st.lists(st.sampled_from(NAMES), min_size=1, max_size=15), st.lists(st.sampled_from(NAMES)))
def test_the_order_of_pack_and_pool_never_matters(advisor, pack, pool):
    picks = advisor.pick(pack, pool)
    assert picks == advisor.pick(pack[::-1], sorted(pool))
    assert sorted(pick.card for pick in picks) == sorted(set(pack))
    assert sum(pick.probability for pick in picks) == pytest.approx(1)


def test_a_batch_answers_every_line_in_order_even_a_bad_one(run, tmp_path, card_file):
    lines = [
        {"pack": ["Misty Pup"], "pool": {"Mossy Pup": 2}, "seen": [["Mossy Pup", "Ebb"]]},
        {"pack": ["Misty Pop"]},
        {"pack": {"Flood": 2}},
    ]
    (tmp_path / "batch").write_text("\n".join([*map(json.dumps, lines), "{oops"]))
    ran = run("pick", "--batch", tmp_path / "batch", "--cards", card_file)
    answers = [record["picks"][0]["card"] if "picks" in record else None for record in ran.records]
    assert answers == ["Misty Pup", None, "Ebb // Flood", None]
    assert ran.refused("line 2", '"Misty Pup"', "line 4")


def test_a_batch_gives_each_line_the_answer_and_the_notices_that_it_gets_alone(run, tmp_path):
    chance, lines = random.Random(0), []
    for number in range(12):
        code = ("DSK", "BLB")[number % 2]
        names = [card.name for card in CatalogStore().catalog(code)]
        pool = chance.sample(names, number)
        seen = [[name, *chance.sample(names, 3)] for name in pool[: number % 3]]
        lines.append({"pack": chance.sample(names, 5), "pool": pool, "seen": seen, "set": code})
    lines[3]["pack"][0] = lines[3]["pack"][0][:-1]
    lines[4]["seen"] = [lines[4]["pack"]] * 9
    lines[5]["take"] = 2

    def answers(some):
        (tmp_path / "batch").write_text("\n".join(map(json.dumps, some)))
        return run("pick", "--batch", tmp_path / "batch").records

    together = answers(lines)
    assert ["notices" in answer for answer in together] == [at == 3 for at in range(12)]
    assert "9 packs were seen" in together.pop(4)["error"]
    for line, answer in zip(lines[:4] + lines[5:], together, strict=True):
        (alone,) = answers([line])
        for key in ("take", "reason", "notices", "archetypes"):
            assert answer.get(key) == alone.get(key)
        for ours, theirs in zip(answer["picks"], alone["picks"], strict=True):
            assert (ours["card"], ours["reasons"]) == (theirs["card"], theirs["reasons"])
            for key in ("probability", "predicted_win_rate"):
                assert ours[key] == pytest.approx(theirs[key], abs=1e-5)


def test_a_program_gets_each_answer_before_it_sends_the_next_line():
    command = [sys.executable, "-m", "draftbot", "pick", "--batch", "-", "--set", "DSK"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bot:
        for name in some_cards("DSK")[:2]:
            print(json.dumps({"pack": [name]}), file=bot.stdin, flush=True)
            assert json.loads(bot.stdout.readline())["take"] == [name]


def test_bad_requests_say_what_to_do(run, tmp_path):
    name = some_cards("DSK")[0]
    assert run("pick").refused("empty")
    assert run("pick", name + "x").refused(f'Did you mean "{name}"')
    assert run("pick", "Qqqq Wwww").refused("--set")
    assert run("pick", name, "--set", "NOPE").refused("draftbot fetch NOPE")
    assert run("pick", name, "--model", tmp_path).refused("not a model")


@pytest.mark.parametrize(
    "typed",
    [
        ["Misty", "Heron", "Zörba,", "the", "Tinker's", "Aunt", "Forest"],
        ["misty", "heron,", "zorba", "the", "tinkers", "aunt,", "forest"],
        ["Misty Heron, Zörba, the Tinker's Aunt, Forest,"],
        ["pack.txt"],
    ],
)
def test_a_pack_may_lack_quotes_have_commas_or_be_a_file(
    run, card_file, tmp_path, monkeypatch, typed
):
    names = ["Misty Heron", "Zörba, the Tinker's Aunt", "Forest"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pack.txt").write_text("\n".join(names), "utf-8")
    expected = run("pick", *names, "--cards", card_file, "--json").record
    assert run("pick", *typed, "--cards", card_file, "--json").record == expected


def test_a_wrong_name_is_explained(run):
    first, second, *_ = (name for name in some_cards("DSK") if "," not in name)
    stranger = next(name for name in some_cards("TDM") if bundled_sets_with(name) == ["TDM"])
    assert run("build", f"{first}, {second}") == run("build", f"{first}; {second}")
    assert run("pick", first, "--pool", f"{first}, zzz, {second}").refused('no card "zzz"')
    assert run("pick", first, second, stranger).refused("a card of TDM")
    assert run("pick", first, "zzz").refused("No name is like it")
    assert run("pick", first, "--set", "Some Long Name").refused("its code")


def test_a_mistyped_name_settles_the_set_of_a_basic_land(run):
    ran = run("pick", "Forest", max(some_cards("TDM"), key=len) + "x")
    assert ran.refused("in TDM. Did you mean")
    assert "Warning" not in ran.err


def test_a_name_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps([scryfall_card("[red]Imp\x1b[2J")]))
    shown = run("pick", "red imp 2j", "--cards", tmp_path / "c.json").out
    assert shown.count("[red]Imp?[2J") == 2


def test_pick_imports_nothing_heavy():
    script = (
        "import atexit, sys; from draftbot.cli.app import main;"
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    command = [sys.executable, "-c", script, "pick", *some_cards("SOS")]
    loaded = set(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split())
    assert "onnxruntime" in loaded
    assert loaded.isdisjoint({"torch", "polars", "pandas", "pyarrow", "requests", "numba"})


@pytest.mark.parametrize("options", [(), ("--set", "DSK"), ("--set", "CUSTOM")])
def test_thousands_of_unknown_names_are_refused_unsearched(run, tmp_path, monkeypatch, options):
    monkeypatch.delattr("draftbot.cards.catalog.Catalog.fitting")
    monkeypatch.delattr("draftbot.cards.catalog.Catalog.near")
    (pool := tmp_path / "pool.txt").write_text("".join(f"Qq{n}x\n" for n in range(15_000)), "utf-8")
    assert run("build", pool, *options).refused("over 300 names", "Qq0x")


def test_a_cube_or_a_log_of_too_many_names_is_refused(run, tmp_path):
    names = [f"Qq{n}x\n" for n in range(15_000)]
    (cube := tmp_path / "cube.txt").write_text("".join(names), "utf-8")
    assert run("fetch", "attic", "--list", cube).refused("15,000 different cards", "10,000")
    packs = (f"Pack 1 pick {n + 1}:\n--> {''.join(names[n::160])}" for n in range(50))
    (log := tmp_path / "log.txt").write_text("".join(packs), "utf-8")
    assert run("build", log).refused("different cards, where the limit is 3,000")
