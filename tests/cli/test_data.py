import pytest

from tests.invented import NAMES, draft_rows, game_row, write_csv

PUP, SCOUT = NAMES[:2]


def test_import_counts_a_draft_once_and_passes_over_a_bad_file(run, tmp_path):
    (logs := tmp_path / "logs").mkdir()
    write_csv(logs / "a.csv", draft_rows(2))
    write_csv(logs / "b.csv", draft_rows(3))
    (logs / "notes.txt").write_text("hello")
    ran = run("import", logs, "--json")
    assert (
        ran.record.items() >= {"drafts": 3, "picks": 54, "skipped": 1, "skipped_files": 1}.items()
    )
    assert "notes.txt" in ran.err


@pytest.mark.parametrize(
    ("option", "value", "drafts"),
    [("--since", "2026-03-04", 1), ("--min-win-rate", 0.62, 2), ("--event", "premier", 4)],
)
def test_filters(run, tmp_path, option, value, drafts):
    log = write_csv(tmp_path / "a.csv", draft_rows(4))
    assert run("import", log, option, value, "--json").record["drafts"] == drafts


def test_a_filter_that_cannot_work_says_so(run, tmp_path):
    log = write_csv(tmp_path / "a.csv", draft_rows(1, draft_time="01/02/2026"))
    assert run("import", log, "--since", "2026-01-01").refused("a.csv", "ambiguous")
    assert run("import", log, "--event", "Trad").refused("no rows", "are PremierDraft")


def test_gih_counts_a_game_once_and_reaches_pick_when_it_is_fetched(run, tmp_path, card_file):
    games = [
        game_row(1, True, [PUP], [PUP]),
        game_row(2, False, [], [PUP, SCOUT]),
        game_row(3, True),
    ]
    assert run("import", write_csv(tmp_path / "g.csv", games), "--json").record["games"] == 3
    rated = run("ratings", "zzz", "--source", "games", "--json").record["cards"]
    assert [(c["card"], c["gih_win_rate"], c["gih_games"]) for c in rated] == [
        (PUP, 0.5, 2),
        (SCOUT, 0, 1),
    ]
    pick = "pick", PUP, "--cards", card_file, "--json"
    assert run(*pick).record["picks"][0]["gih_win_rate"] is None
    run("fetch", "ZZZ", "--cards", card_file, "--statistics", tmp_path / "g.csv", "--no-simulate")
    assert run(*pick).record["picks"][0]["gih_win_rate"] == 0.5


def test_ratings_from_picks_put_the_early_picks_first(run, tmp_path):
    run("import", write_csv(tmp_path / "a.csv", draft_rows(40)))
    rated = run("ratings", "ZZZ", "--source", "picks", "--json").record["cards"]
    assert rated[0]["card"].endswith("Colossus")
    assert rated[0]["average_pick"] < rated[20]["average_pick"]


def test_ratings_without_a_dump(run):
    assert len(run("ratings", "BLB", "--source", "games", "--json").record["cards"]) > 250
    assert "17Lands" in run("ratings", "DSK", "--source", "picks").out
    assert run("ratings", "GRN", "--source", "games").refused("draftbot fetch GRN")


def test_a_small_real_sample_does_not_displace_the_bundled_win_rates(run, real_data):
    before = run("pick", "Agate Assault", "--json").record
    assert (
        run("import", real_data / "formats/17lands/game.BLB.csv.gz", "--json").record["games"] == 41
    )
    assert run("pick", "Agate Assault", "--json").record == before


def test_import_and_ratings_say_plainly_what_they_read(run, tmp_path):
    log = write_csv(tmp_path / "a.csv", draft_rows(1))
    assert run("import", log).out == "18 picks from 1 draft.\n"
    assert run("ratings", "ZZZ", "--source", "picks", log).out.startswith("ZZZ, from a.csv:")
    assert "from all that was fetched" in run("ratings", "ZZZ", "--source", "picks").out
