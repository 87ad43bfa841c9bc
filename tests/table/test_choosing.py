"""Choosing Arena's log and card database while the app runs."""

import pytest

from draftbot.arena.choosing import database_at, log_at
from draftbot.arena.paths import find_database, find_log
from draftbot.arena.settings import Settings, change_settings, settings
from draftbot.core.errors import FormatError
from tests.table.arena import append, write_database
from tests.table.browser import expect, needs_chromium
from tests.table.test_setup import fresh, start_arena, states, until  # noqa: F401
from tests.table.test_watch import pack_line

# The fixture is an argument of most tests.
# ruff: noqa: F811

RAW = "Spiele/MTGA/MTGA_Data/Downloads/Raw"


@pytest.fixture
def elsewhere(tmp_path):
    """An Arena that no search finds: its log and its database."""
    (log := tmp_path / "Zoë's logs/Player.log").parent.mkdir()
    log.write_text("DETAILED LOGS: ENABLED\n")
    rows = [(at, "QQQ", f"Newt {at}", "o1oG", "Creature", "") for at in range(1, 111)]
    return log, write_database(tmp_path / RAW / "Raw_CardDatabase_a.mtga", rows)


@pytest.mark.parametrize("typed", ["{}", ' "{}" ', "'{}'\n", "“{}”"])
def test_a_path_is_read_as_it_is_pasted(elsewhere, tmp_path, typed):
    log, database = elsewhere
    assert log_at(typed.format(log)) == log_at(typed.format(log.parent)) == log
    (program := tmp_path / "Spiele/MTGA/MTGA.exe").touch()
    for path in (database, *database.parents[:5], program):
        assert database_at(typed.format(path)) == database


def test_a_wrong_path_is_refused_with_its_cause_and_changes_nothing(fresh, elsewhere, tmp_path):
    log, database = elsewhere
    log.with_name("Player-prev.log").write_text(log.read_text())
    for name, path, cause in [
        ("log", "Player.log", "not a whole path"),
        ("log", tmp_path / "typo", "no file or folder"),
        ("log", tmp_path / ("long" * 200), "no file or folder"),
        ("log", f"{log}\0", "no file or folder"),
        ("log", tmp_path, "has no Player.log"),
        ("log", log.with_name("Player-prev.log"), "last run"),
        ("log", database, "does not look like Arena's log"),
        ("database", log, "not a card database"),
        ("database", log.parent, "not Arena's folder"),
    ]:
        assert fresh.ask("/api/setup/file", {"name": name, "path": str(path)}).refused(422, cause)
    assert settings() == Settings()


def test_the_choice_outlasts_the_app_and_an_update_of_arena(elsewhere, tmp_path, run):
    log, database = elsewhere
    start_arena(tmp_path, "", [(1, "ZZZ", "Newt", "oG", "Creature", "")])
    change_settings(log=str(log), database=str(database))
    renamed = database.rename(database.with_name("Raw_CardDatabase_b.mtga"))
    assert (find_log(), find_database(None)) == (log, renamed)
    append(log, pack_line(1, 2))
    assert run("watch", "--once", "--json", "--think", 0).records[-1]["set"] == "QQQ"
    log.unlink()
    with pytest.raises(FormatError, match="which you chose"):
        find_log()


def test_a_server_that_others_can_reach_takes_no_path(serve, log):
    site, bearer = serve(token="a-long-secret"), {"Authorization": "Bearer a-long-secret"}
    assert site.ask("/api/setup/file", {"name": "log", "path": str(log)}, **bearer).status == 403
    assert site.ask("/api/setup", **bearer).json["can_choose_files"] is False


@needs_chromium
def test_the_first_screen_takes_both_files_and_can_go_back_to_searching(fresh, elsewhere, page):
    log, database = elsewhere

    def choose(view, name, path):
        view.get_by_label(f"The path of the {name}").fill(str(path))
        page.keyboard.press("Enter")

    page.goto(fresh.address)
    view = page.locator("#live-view")
    view.get_by_text("Choose the log").click()
    choose(view, "log", database)
    expect(view.locator(".chooser").get_by_role("alert")).to_contain_text("does not look like")
    choose(view, "log", log.parent)
    view.get_by_text("Choose the database").click()
    choose(view, "database", database.parents[3])
    expect(view.get_by_role("heading", name="Ready for a draft")).to_be_visible()
    append(log, pack_line(1, 2))
    expect(view.locator(".pack .name")).to_have_count(2)

    page.get_by_role("link", name="Setup").click()
    page.locator("#setup-view").get_by_text("Choose the log again").click()
    page.get_by_role("button", name="Search for it instead").click()
    until(lambda: states(fresh), ["problem", "unknown", "ok"].__eq__)
    assert (fresh.ask("/api/live").json["state"], settings().log) == ("idle", "")
