import csv
import gzip
import json

import pytest

from draftbot.cards.mana import in_color_order
from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore
from tests.invented import NAMES, draft_rows, game_row, scryfall_card, write_csv

PUP, SCOUT = NAMES[:2]


@pytest.fixture
def rates(tmp_path):
    rows = [{"name": name, "gih_win_rate": 0.55, "gih_games": 4000} for name in NAMES]
    return write_csv(tmp_path / "rates.csv", rows)


def test_a_set_from_files_works_like_any_other(run, tmp_path, card_file, rates):
    pairs = [{"name": PUP, "colors": "UW", "gih_win_rate": 0.61, "gih_games": 900}]
    files = ["--cards", card_file, "--statistics", rates, write_csv(tmp_path / "p.csv", pairs)]
    record = run("fetch", "zzz", *files, "--pack-size", 15, "--no-simulate", "--json").record
    assert (record["cards"], record["statistics"]) == (len(NAMES), ["win rates", "colour pairs"])
    assert CatalogStore().catalog("ZZZ").pack_size == 15
    assert statistics_for("ZZZ")[PUP].by_colors["WU"].gih_win_rate == 0.61
    advice = run("pick", PUP, SCOUT, "--json").record
    assert (advice["set"], advice["picks"][0]["gih_win_rate"]) == ("ZZZ", 0.55)


def test_dumps_are_counted_as_statistics(run, tmp_path, card_file):
    picks = write_csv(tmp_path / "d.csv", draft_rows(3))
    games = write_csv(tmp_path / "g.csv", [game_row(1, True, [PUP])])
    assert run("fetch", "ZZZ", "--cards", card_file, picks, games, "--no-simulate").code == 0
    assert sum(card.times_picked for card in statistics_for("ZZZ").values()) == 3 * 18
    assert statistics_for("ZZZ")[PUP].gih_win_rate == 1


def test_a_second_card_file_is_a_bonus_sheet_that_the_statistics_trim(run, tmp_path):
    def cards(code, names):
        path = tmp_path / f"{code}.json"
        about = {"set": code, "type_line": "Artifact", "rarity": "common"}
        path.write_text(json.dumps([about | {"name": name} for name in names]))
        return path

    names = [f"Relic {number}" for number in range(150)]
    files = [cards("zzz", names), cards("spg", ["Guest", "Another Set's Guest"])]
    rates = write_csv(
        tmp_path / "r.csv", [{"name": n, "gih_games": 500} for n in [*names, "Guest"]]
    )
    run("fetch", "ZZZ", "--cards", *files, "--statistics", rates, "--no-simulate")
    guests = {c.name: c.in_boosters for c in CatalogStore().catalog("ZZZ") if c.rarity == "special"}
    assert guests == {"Guest": True, "Another Set's Guest": False}


def test_a_bad_file_stores_nothing(run, tmp_path, home, card_file, rates):
    (tmp_path / "bad.csv").write_text("name,grade\nMisty Pup,3\n")
    ran = run(
        "fetch",
        "ZZZ",
        "--cards",
        card_file,
        "--statistics",
        rates,
        "--statistics",
        tmp_path / "bad.csv",
    )
    assert ran.refused("bad.csv: not a statistics file")
    assert run("fetch", "ZZZ", "--statistics", rates).refused("no cards for set ZZZ")
    assert not list(home.rglob("ZZZ*"))


@pytest.mark.parametrize(("share", "is_used"), [(0.5, True), (0.001, False)])
def test_given_figures_beat_the_bundled_unless_they_are_a_tiny_sample(
    run, tmp_path, share, is_used
):
    name, before = max(statistics_for("BLB").items(), key=lambda item: item[1].gih_games)
    row = {"name": name, "gih_win_rate": 0.7, "gih_games": int(share * before.gih_games)}
    ran = run("fetch", "BLB", "--statistics", write_csv(tmp_path / "r.csv", [row]), "--no-simulate")
    after = statistics_for("BLB")[name]
    assert after.gih_win_rate == (0.7 if is_used else before.gih_win_rate)
    assert ("far more data" in ran.err) != is_used
    assert (after.average_pick, after.by_colors) == (before.average_pick, before.by_colors)


def test_rating_a_log_leaves_the_stored_statistics_alone(run, tmp_path, card_file, rates):
    run("fetch", "ZZZ", "--cards", card_file, "--statistics", rates, "--no-simulate")
    before = statistics_for("ZZZ")
    log = write_csv(tmp_path / "d.csv", draft_rows(3))
    assert run("ratings", "ZZZ", "--source", "picks", log, "--json").record["cards"]
    assert statistics_for("ZZZ") == before


def test_sets_says_what_the_advice_rests_on_and_how_to_get_more(run, card_file, rates):
    def listed():
        return next(row for row in run("sets", "--json").record["sets"] if row["set"] == "ZZZ")

    run("fetch", "ZZZ", "--cards", card_file, "--no-simulate")
    assert "text and a forecast" in listed()["rests_on"]
    run("fetch", "ZZZ", "--statistics", rates, "--no-simulate")
    row = listed()
    assert "about 15,000 real games" in row["rests_on"]
    assert "draftbot fetch ZZZ" in row["how_to_improve"]


def test_a_table_from_the_first_release_gains_the_newer_features(run, home, card_file):
    run("fetch", "ZZZ", "--cards", card_file, "--no-simulate")
    features = [card.features for card in CatalogStore().catalog("ZZZ") if card.front.text]
    path = home / "cards" / "ZZZ.json.gz"
    document = json.loads(gzip.decompress(path.read_bytes())) | {"version": 1}
    for card in document["cards"]:
        card["features"] = {"known": 1.0}
    path.write_text(json.dumps(document))
    for _ in range(2):
        cards = [card for card in CatalogStore().catalog("ZZZ") if card.front.text]
        assert [card.features for card in cards] == features
    assert json.loads(gzip.decompress(path.read_bytes()))["version"] == 3


FIGURES = {
    "gih_win_rate": 0.55, "gih_games": 4000, "opening_hand_win_rate": 0.54, "drawn_win_rate": 0.56,
    "not_seen_win_rate": 0.52, "not_seen_games": 5000, "games_played": 9000, "average_pick": 4.5,
    "times_picked": 700, "average_seen": 3.5, "sightings": 3000, "average_last_seen": 3.25,
    "times_seen": 2500,
}  # fmt: skip


@pytest.mark.parametrize("columns", [*([column] for column in FIGURES), [*FIGURES]], ids="+".join)
def test_every_documented_column_is_stored(run, tmp_path, card_file, columns):
    figures = {column: FIGURES[column] for column in columns}
    rates = write_csv(tmp_path / "r.csv", [figures | {"name": name} for name in NAMES])
    ran = run("fetch", "ZZZ", "--cards", card_file, "--statistics", rates, "--no-simulate")
    assert ran.code == 0, ran.err
    stored = statistics_for("ZZZ")[PUP]
    assert {column: getattr(stored, column) for column in columns} == figures


@pytest.mark.parametrize(
    "text",
    [
        "name,colors,gih_win_rate,opening_hand_win_rate\n{0},,0.55,0.54\n{0},WB,0.6,0.6\n",
        "Opening hand rates, May\nCard;GIH Win Rate;Opening Hand Win Rate\n{0};55%;0,54\n",
        "name,gih_win_rate,opening_hand_win_rate,opening_hand_games\n{0},0.55,0.54,900\n",
    ],
)
def test_opening_hand_figures_are_not_taken_for_a_dump(run, tmp_path, card_file, text):
    (rates := tmp_path / "r.csv").write_text(text.format(PUP), "utf-8")
    run("fetch", "ZZZ", "--cards", card_file, "--statistics", rates, "--no-simulate")
    assert statistics_for("ZZZ")[PUP].opening_hand_win_rate == 0.54
    assert run("import", rates).code == 2


def test_every_real_statistics_file_is_stored(run, real_data):
    for path in sorted((real_data / "win_rates").rglob("*.csv")):
        ran = run("fetch", path.stem, "--statistics", path, "--no-simulate")
        assert ran.code == 0, ran.err
        rows = csv.DictReader(path.read_text("utf-8").splitlines())
        row = max(rows, key=lambda row: float(row["gih_games"] or 0))
        stored = statistics_for(path.stem)[CatalogStore().catalog(path.stem).find(row["name"]).name]
        stored = stored.by_colors[in_color_order(row["colors"])] if row.get("colors") else stored
        for column in row.keys() & {"gih_win_rate", "opening_hand_win_rate"}:
            assert getattr(stored, column) == pytest.approx(float(row[column]), abs=1e-3), path


@pytest.mark.parametrize(
    ("text", "limit"), [("z" * 201, "limit is 200"), ("Flying. " * 700, "limit is 5,000")]
)
def test_overlong_rules_text_is_refused(run, tmp_path, text, limit):
    (cards := tmp_path / "c.json").write_text(json.dumps([scryfall_card("Tin Cat", text=text)]))
    assert run("pick", "Tin Cat", "--cards", cards).refused("Tin Cat", limit)
    row = {"Name": "Tin Cat", "CMC": 1, "Type": "Creature", "Color": "W", "Oracle Text": text}
    assert run("fetch", "attic", "--list", write_csv(tmp_path / "c.csv", [row])).refused(limit)


def test_a_private_cube_is_not_sent_to_17lands(run, tmp_path, card_file):
    (tmp_path / "cube.txt").write_text("\n".join(NAMES), "utf-8")
    run("fetch", "attic", "--list", tmp_path / "cube.txt", "--cards", card_file)
    asked = ["guide", "--source", "results"], ["ratings", "--source", "games"]
    for words in (["pick", PUP, "--set"], *asked):
        ran = run(*words, "attic")
        assert "ATTIC" in ran.out + ran.err
        assert "fetch ATTIC" not in ran.out + ran.err
