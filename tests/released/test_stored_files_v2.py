"""Every format that is new or changed in the second release still opens, with all its values."""

import csv
import gzip
import io
import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest
from filelock import FileLock

import draftbot
from tests.released.reading import by_card, only, rows_of, table_with
from tests.released.recorded import V2, released
from tests.released.serving import served, stand_in
from tests.test_installer import Player

pytestmark = pytest.mark.usefixtures("home_v2")

PACK = ["Misty Colossus", "Murky Verdict", "Mossy Heron", "Gleaming Pup", "Blazing Charm"]
POOL = ["Mossy Colossus", "Mossy Verdict", "Murky Heron"]
SEEN = [[taken, "Blazing Pup", "Misty Charm", "Gleaming Verdict"] for taken in POOL]
MODELS = ["context", "mlp", "linear", "fine-tuned"]
GAME_FIGURES = [
    "gih_win_rate", "gih_games", "games_played", "opening_hand_win_rate", "drawn_win_rate",
    "not_seen_win_rate", "not_seen_games",
]  # fmt: skip
PICK_FIGURES = [
    "average_pick", "times_picked", "average_last_seen", "times_seen", "average_seen", "sightings",
]  # fmt: skip
ARENA_DRAFT, PRACTICE_DRAFT = "2026-03-14-ZZZ-93653725", "2026-12-31-ZZM-c684f2d8"
LOGS = {
    "arena": f"home/drafts/{ARENA_DRAFT}.jsonl",
    "practice on the page": f"home/drafts/{PRACTICE_DRAFT}.jsonl",
    "practice in the terminal": "out/practice.jsonl",
    "bots": "out/bots.jsonl",
}
AT_ONCE = "--think", 0, "--games", 0, "--json"


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def without(home, *folders):
    for folder in folders:
        shutil.rmtree(home / folder)


def test_the_sets_are_listed_with_what_is_stored_of_them(run):
    facts = "cards", "model", "has_win_rates", "has_self_play", "has_oracle_ids"
    listed = {row["set"]: only(row, *facts) for row in run("sets", "--json").record["sets"]}
    assert only(listed, "ZZZ", "ZZM", "AUX", "ZZE", "ZZF") == released("sets", V2)


def test_a_card_table_keeps_its_facts_ids_and_collector_numbers(run, tmp_path):
    def facts(*pack):
        picks = run("pick", *pack, "--set", "ZZZ", "--json").record["picks"]
        return by_card(picks, "colors", "mana_cost", "rarity")

    (exported := tmp_path / "exported.txt").write_text(
        "".join(f"1 Carta Desconocida {number} (ZZZ) {number}\n" for number in range(101, 135))
    )
    assert facts(*range(900_000, 900_034)) == released("card facts", V2)
    assert facts("--pack", exported) == released("card facts", V2)
    assert list(facts(910_012)) == ["Misty Pup"]


def test_a_card_table_keeps_its_rules_text():
    guide = draftbot.set_guide("ZZZ")
    given = {card["name"]: card for card in json.loads(Path("inputs/cards.json").read_bytes())}
    texts = {name: card["oracle_text"] for name, card in given.items() if card.get("oracle_text")}
    assert len(texts) == 20
    assert {name: guide.card(name)["text"] for name in texts} == texts


def ratings(run, source):
    rows = run("ratings", "ZZZ", "--source", source, "--json").record["cards"]
    return {
        row["card"]: [row[key] for key in GAME_FIGURES + PICK_FIGURES]
        + [{pair: [*map(own.get, GAME_FIGURES)] for pair, own in row["by_colors"].items()}]
        for row in rows
    }


def test_a_pick_table_keeps_its_rows(home_v2):
    table = draftbot.import_picks(table_with(home_v2, "pack"))
    found = {"drafts": table.drafts, "picks": table.picks, "rows": rows_of(table)[::67]}
    assert found == released("pick table", V2)


@pytest.mark.parametrize("source", ["picks", "games"])
@pytest.mark.parametrize("kept", ["tables", "dumps"])
def test_imported_tables_and_fetched_dumps_give_the_same_ratings(run, home_v2, kept, source):
    without(home_v2, *{"statistics", "tables", "dumps"} - {kept})
    assert ratings(run, source) == released(f"ratings from {source}", V2)


@pytest.mark.parametrize("source", ["picks", "games"])
def test_statistics_keep_every_figure_and_colour_pair(run, home_v2, source):
    without(home_v2, "tables", "dumps")
    found = ratings(run, source)
    assert found == released(f"statistics of {source}", V2)
    with Path("inputs/pairs.csv").open() as file:
        for row in csv.DictReader(file):
            given = [float(row["gih_win_rate"]), int(row["gih_games"])]
            assert found[row["name"]][-1][row["colors"]][:2] == pytest.approx(given)


def test_a_receipt_spares_a_second_conversion(run, home_v2):
    before = {path.name: path.stat().st_mtime_ns for path in home_v2.glob("tables/[!.]*")}
    record = run("import", "inputs/picks.csv.gz", "inputs/games.csv.gz", "--json").record
    assert only(record, "drafts", "picks", "games") == {"drafts": 8, "picks": 336, "games": 240}
    assert {Path(name).name: Path(name).stat().st_mtime_ns for name in record["tables"]} == before


def test_a_receipt_names_the_dump_that_mends_its_table(run, home_v2):
    without(home_v2, "statistics", "dumps")
    table_with(home_v2, "pack").write_bytes(b"PAR1")
    assert ratings(run, "picks") == released("ratings from picks", V2)


def test_a_checksum_still_tells_a_changed_file(run, home_v2):
    pick = "pick", *PACK, "--set", "ZZM", "--json"
    assert run(*pick).record["model"] == "installed ZZM"
    # The last bytes are a figure, so only the checksum can tell.
    path = home_v2 / "models/ZZM/statistics.safetensors"
    path.write_bytes(path.read_bytes()[:-1] + b"\x01")
    assert "checksum" in run(*pick).err


def test_a_cube_with_sheets_and_a_reserved_name_deals_the_same_packs(run, tmp_path, monkeypatch):
    def first_pack(seed):
        monkeypatch.setattr("sys.stdin", io.StringIO("1\nq\n"))
        log = tmp_path / f"{seed}.jsonl"
        assert run("draft", "AUX", "--seed", seed, "--think", 0, "--out", log).code == 0
        return sorted(lines_of(log)[1]["pack"])

    opened = [*map(first_pack, range(8))]
    assert opened == released("first packs of AUX", V2)
    rares = {sum("Colossus" in card or card == "Home Brew" for card in pack) for pack in opened}
    assert rares == {1, 2}


def test_grades_under_a_reserved_name_are_the_same(run):
    with Path("inputs/grades.csv").open() as file:
        given = {row["Name"]: [float(row["Grade"])] for row in csv.DictReader(file)}
    assert by_card(run("grades", "AUX", "--json").record["cards"], "grade") == given


def test_a_forecast_is_used_as_it_was_stored():
    stored = json.loads(gzip.decompress((V2 / "home/forecasts/ZZZ.json.gz").read_bytes()))
    forecast = draftbot.Advisor.for_set("ZZZ").forecast()
    assert forecast.games == stored["games"] == 300
    for part in ("cards", "pairs"):
        found = [(name, [own.win_rate, own.error]) for name, own in getattr(forecast, part).items()]
        assert found == list(stored[part].items())


def test_card_values_move_the_predicted_win_rates(run, home_v2):
    def predicted():
        picks = run("pick", *PACK, "--set", "ZZZ", "--json").record["picks"]
        return by_card(picks, "predicted_win_rate")

    without(home_v2, "statistics", "forecasts")
    with_values = predicted()
    without(home_v2, "values")
    assert predicted() != with_values


def test_a_retrained_pilot_is_the_learned_one_of_its_set(home_v2):
    def played(pilot):
        deck = json.loads(Path("out/built.json").read_bytes())["deck"]
        advisor = draftbot.Advisor.for_set("ZZZ")
        report = advisor.evaluate(deck, against=deck, games=200, pilot=pilot, workers=1)
        return report.win_rate, report.mean_turns, list(report.cards["gih_win_rate"].fillna(0))

    installed = played("learned")
    without(home_v2, "pilots")
    assert played("learned:home/pilots/ZZZ") == installed != played("learned")


def values_in(stored):
    """Its numbers, and how many words it has: a word or a key may be renamed, but not dropped."""
    if isinstance(stored, dict | list):
        inner = stored.values() if isinstance(stored, dict) else stored
        return sum(map(values_in, inner), Counter())
    return Counter(["a word" if isinstance(stored, str) else stored])


@pytest.mark.parametrize("code", ["ZZE", "ZZF"])
def test_an_effect_table_loses_nothing_on_its_way_in_and_out(run, home_v2, tmp_path, code):
    def cards_in(path):
        return json.loads(gzip.decompress(Path(path).read_bytes()))["cards"]

    without(home_v2, "effects")
    given, exported = f"home/effects/{code}.json.gz", tmp_path / "exported.json.gz"
    assert run("cards", code, "--load", given, "--export", exported).code == 0
    before, after = cards_in(given), cards_in(exported)
    assert {name: values_in(card) - values_in(after[name]) for name, card in before.items()} == {
        name: Counter() for name in before
    }


def test_the_newer_effects_are_exact_and_play(run):
    cards = run("cards", "ZZF", "--json").record["cards"]
    assert [row["support"] for row in cards] == ["exact"] * 20
    deck = {row["card"]: 1 for row in cards}
    deck |= dict.fromkeys(["Plains", "Island", "Swamp", "Mountain", "Forest"], 4)
    report = draftbot.Advisor.for_set("ZZF").evaluate(deck, against=deck, games=100, workers=1)
    assert report.abandoned_games < 10
    assert report.mean_turns < 40


def probabilities(advisor):
    return [
        {pick.card: [pick.probability, pick.maindeck_probability] for pick in advisor.pick(*lists)}
        for lists in ([PACK], [PACK, POOL], [PACK[:3], POOL, SEEN])
    ]


@pytest.mark.parametrize("name", MODELS)
def test_a_pick_model_gives_the_same_probabilities(home_v2, name):
    shutil.rmtree(home_v2)
    advisor = draftbot.Advisor.for_set("ZZZ", model=f"models/{name}")
    assert probabilities(advisor) == released(f"{name} model's picks", V2)


@pytest.mark.parametrize("name", MODELS)
def test_a_pick_model_scores_the_same_and_knows_its_drafts(run, home_v2, name):
    # The release ignored these for such a model, and they count now.
    without(home_v2, "statistics", "grades")
    record = run("score", "inputs/picks.csv.gz", "--model", f"models/{name}", "--json").record
    found = only(record, "picks", "nll", "drafts_trained_on")
    assert found == released(f"{name} model's score", V2)


def test_an_installed_model_gives_the_same_probabilities():
    advisor = draftbot.Advisor.for_set("ZZM")
    assert (advisor.model_name, advisor.trained_on_set) == ("installed ZZM", True)
    assert probabilities(advisor) == released("installed model's picks", V2)


@pytest.mark.parametrize("name", LOGS)
def test_a_draft_log_keeps_its_packs_picks_and_advice(run, name):
    turns = [turn for turn in lines_of(LOGS[name])[1:] if "taken" in turn]
    picks = run("review", LOGS[name], *AT_ONCE).record["picks"]
    assert [
        (pick["pack_number"], pick["pick_number"], sorted(pick["pack"]), [pick["taken"]])
        for pick in picks
    ] == [
        (turn["pack_number"], turn["pick_number"], sorted(turn["pack"]), turn["taken"])
        for turn in turns
    ]
    recorded = [[pick["advised"]] if pick["is_recorded"] else None for pick in picks]
    assert recorded == [turn.get("advised") for turn in turns]


def test_a_saved_draft_keeps_its_deck_and_record(run):
    header = lines_of(LOGS["arena"])[0]
    review = run("review", LOGS["arena"], *AT_ONCE).record
    assert (review["event"], review["wins"], review["losses"]) == ("PremierDraft", 5, 3)
    assert review["your_deck"]["cards"] == Counter(header["deck"])
    assert review["your_deck"]["sideboard"] == Counter(header["sideboard"])


def test_a_saved_draft_loses_no_field_when_it_is_saved_again(run, home_v2):
    without(home_v2, "drafts")
    assert run("history", LOGS["arena"], "--save").code == 0
    (saved,) = home_v2.glob("drafts/*.jsonl")
    before = lines_of(LOGS["arena"])
    assert before[1]["typed"]
    del before[0]["version"]
    assert [only(new, *old) for old, new in zip(before, lines_of(saved), strict=True)] == before


def test_the_history_has_every_saved_draft_whatever_its_caches_hold(run):
    facts = "id", "set", "event", "time", "picks", "wins", "losses"
    drafts = run("history", "--json").record["by_draft"]
    assert [only(draft, *facts) for draft in drafts] == released("history", V2)


def test_table_notes_keep_a_typed_pack(run):
    view = run("watch", "inputs/waiting.log", "--once", *AT_ONCE).records[-1]
    assert sorted(view["pack"]) == ["Blazing Pup", "Misty Heron", "Mossy Charm", "Murky Verdict"]


def test_table_notes_keep_the_advice_that_was_shown(run, home_v2, tmp_path):
    made = {"DraftId": "d2", "GrpIds": [900_018], "Pack": 1, "Pick": 1}
    request = json.dumps({"id": "r", "request": json.dumps(made)})
    (log := tmp_path / "Player.log").write_text(
        f"{Path('inputs/waiting.log').read_text()}[UnityCrossThreadLogger]==> MakePick {request}\n"
    )
    assert run("watch", log, "--once", *AT_ONCE).code == 0
    (saved,) = home_v2.glob("drafts/2026-03-15-*.jsonl")
    (pick,) = run("review", saved, *AT_ONCE).record["picks"]
    assert only(pick, "taken", "advised", "is_recorded") == {
        "taken": "Blazing Pup",
        "advised": "Murky Verdict",
        "is_recorded": True,
    }


@pytest.mark.parametrize("name", ["built", "drafted"])
def test_a_printed_line_is_still_a_deck(run, name):
    printed, path = json.loads(Path(f"out/{name}.json").read_bytes()), f"out/{name}.json"
    decks = run("compare", path, path, "--set", "ZZZ", "--games", 0, "--json").record["decks"]
    assert decks[0]["deck"] == printed["deck"]


def test_the_settings_are_kept(home_v2):
    with served(home_v2, "serve", "--log", Path("inputs/waiting.log").absolute()) as server:
        assert server.ask("GET /api/fetch?set=ZZZ").json["checks_automatically"] is True
        (home_v2 / "settings.json").unlink()
        assert server.ask("GET /api/fetch?set=ZZZ").json["checks_automatically"] is False


def test_a_running_app_of_the_release_is_found_and_stopped(run, home_v2):
    """As an update must do. Only the port is changed, to that of the app's stand-in."""
    lock = FileLock(home_v2 / "app.lock", thread_local=False)
    with stand_in() as app, lock:
        app.pages["/api/app/quit"] = lambda: lock.release() or b'{"success": true}'
        record = json.loads(Path("app.json").read_bytes()) | {"port": app.server_port}
        (home_v2 / "app.json").write_text(json.dumps(record))
        assert run("app", "--quit").code == 0
        assert app.asked == ["POST /api/app/quit"]


@pytest.mark.skipif(sys.platform != "linux", reason="`tools.windows` has Windows' turn")
def test_an_update_keeps_the_extras_that_the_release_noted(tmp_path):
    player = Player(tmp_path)
    assert player.install().returncode == 0
    shutil.copy("installed.json", *player.versions)
    assert player.install(release="2").returncode == 0
    assert player.running == "draftbot .[overlay,cluster,train] 2"
