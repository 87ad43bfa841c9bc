"""Inputs like those in public bug reports about other draft tools, each with its right result."""

import shutil
from pathlib import Path

import polars as pl
import pytest

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    "deck",
    [
        "archidekt-boards/deck.txt",
        "cockatrice-cod/deck.cod",
        "forge-dck/deck.dck",
        "spanish-arena-export/deck.txt",
    ],
)
def test_only_the_main_deck_of_an_export_is_played(run, deck):
    played = run("evaluate", CASES / deck, "--as-built", "--games", 10, "--json").record["deck"]
    assert (sum(played.values()), played["Plains"], played["Swamp"]) == (40, 7, 7)


def test_archidekts_sideboard_is_in_the_pool_and_its_maybeboard_is_reported(run):
    built = run("build", CASES / "archidekt-boards/deck.txt", "--json").record
    pool = built["deck"].keys() | built["sideboard"].keys()
    assert ("Cheerful Osteomancer" in pool, "Stock Up" in pool) == (True, False)
    assert "left out 3 cards on the maybeboard" in built["notices"][0]


def test_part_of_a_name_on_a_packs_first_line_is_a_card(run):
    picks = run("pick", "--pack", CASES / "first-line-dropped/pack.txt", "--json").record["picks"]
    assert (len(picks), picks[0]["card"]) == (3, "Stirring Hopesinger")


def test_an_american_log_of_the_third_of_may_keeps_its_date(run):
    log = CASES / "arena-date-day-under-13/Player.log"
    imported = run("import", log, "--since", "2026-01-01", "--json").record
    assert (imported["picks"], imported["drafts"]) == (3, 1)
    assert str(pl.read_parquet(imported["tables"])["time"][0]) == "2026-05-03 18:39:11"


def test_a_seasons_code_in_an_events_name_is_not_the_set(run):
    imported = run("import", CASES / "arena-event-name/Player.log", "--json").record
    drafts = pl.read_parquet(imported["tables"]).select("set", "event").unique()
    assert drafts.rows() == [("SOS", "BotDraft")]


def watched(run, log):
    options = "--once", "--think", 0, "--games", 0, "--no-save", "--json"
    return run("watch", log, *options).records[-1]


def test_watch_says_when_it_does_not_understand_a_draft_line(run):
    (notice,) = watched(run, CASES / "arena-renamed-fields-silent/Player.log")["notices"]
    assert "line 3: a draft line that was not understood" in notice


def test_build_gives_the_deck_that_watch_gives_for_a_remix_draft(run):
    log = CASES / "remix-draft-build/Player.log"
    deck = run("build", log, "--json").record["deck"]
    assert (sum(deck.values()), deck) == (40, watched(run, log)["deck"]["cards"])
    assert len(run("pick", "--pack", log, "--json").record["picks"]) == 1


def test_a_draftmancer_log_with_one_seats_picks_gives_that_seat(run):
    built = run("build", CASES / "draftmancer-partial-log/log.json", "--json")
    assert sum(built.record["deck"].values()) == 40
    assert "holds 2 drafts" not in built.err


def test_importing_an_overwritten_file_keeps_the_drafts_that_it_has_lost(run, tmp_path):
    for edition in ("first", "second"):
        shutil.copy(CASES / f"overwritten-csv-drops-import/{edition}.csv", tmp_path / "drafts.csv")
        assert run("import", tmp_path / "drafts.csv").code == 0
    cards = run("ratings", "SOS", "--source", "picks", "--json").record["cards"]
    assert [row["times_picked"] for row in cards if row["card"] == "Stock Up"] == [4]
