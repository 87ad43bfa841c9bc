import gzip
import json

import pytest

from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore
from tests.invented import NAMES, draft_rows, game_row, write_csv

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
