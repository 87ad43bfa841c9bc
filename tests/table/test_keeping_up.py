"""Keeping sets up to date without a click."""

import gzip
import json
import sqlite3
import time
from contextlib import closing

import pytest

from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import TableView
from draftbot.arena import updates
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.settings import Settings, change_settings, settings
from draftbot.arena.updates import SetUpdates
from draftbot.sets.fetch_records import changing_record
from draftbot.web.server import STATIC
from tests import invented
from tests.scrapers.conftest import site as services  # noqa: F401
from tests.table.arena import append, write_database
from tests.table.browser import expect, fits_a_phone, needs_chromium
from tests.table.test_setup import DUMP, fresh, start_arena, until  # noqa: F401
from tests.table.test_watch import pack_line

# The fixtures are arguments of most tests.
# ruff: noqa: F811

HOUR = 3600


def rows_of(code, first_id):
    return [(first_id + at, code, f"{code} Newt {at}", "o1oG", "Creature", "") for at in range(110)]


@pytest.fixture
def keeper(fresh, monkeypatch):
    """Each call looks once, some hours later, and gives the sets whose fetch it started."""
    fresh.server_state.updates.close()
    monkeypatch.delenv("DRAFTBOT_OFFLINE")
    started, clock = [], [time.time()]
    monkeypatch.setattr(time, "time", lambda: clock[0])
    monkeypatch.setattr(updates.Job, "start", lambda job, work, step: started.append(work.args[0]))
    watched = SetUpdates(fresh.server_state.live, fresh.server_state.background.fetcher)

    def look(hours=0):
        clock[0] += hours * HOUR
        started.clear()
        watched.fetch_what_is_due()
        return [*started]

    return look


def test_a_set_is_checked_twice_a_day_until_its_data_has_long_stopped_growing(keeper):
    def checked():
        with changing_record("ZZZ") as record:
            record.checked = time.time()

    checked()
    assert keeper(13) == []
    change_settings(check_for_new_data=True)
    assert keeper() == []
    change_settings(keep_sets_up_to_date=True)
    assert keeper() == ["ZZZ"]
    checked()
    assert [keeper(11), keeper(2), keeper(61 * 24)] == [[], ["ZZZ"], []]


def test_an_unfinished_fetch_goes_on_and_is_retried_ever_more_rarely(keeper, monkeypatch):
    with changing_record("ZZZ") as record:
        record.checked, record.is_unfinished = time.time(), True
    change_settings(keep_sets_up_to_date=True)
    assert [quarter for quarter in range(16) if keeper(0.2501)] == [0, 1, 3, 7, 15]
    monkeypatch.setenv("DRAFTBOT_OFFLINE", "1")
    assert keeper(24) == []


def test_the_current_sets_are_the_drafted_one_and_arenas_newest_in_boosters(fresh, tmp_path):
    def current():
        return fresh.ask("/api/setup").json["sets"]

    codes = ("OLD", "NEW", "CMD", "Y27")
    rows = [row for age, code in enumerate(codes, 1) for row in rows_of(code, 1000 * age)]
    path = write_database(tmp_path / "Arena/MTGA_Data/Downloads/Raw/Raw_CardDatabase_a.mtga", rows)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("ALTER TABLE Cards ADD DraftContent INT")
        database.execute("UPDATE Cards SET DraftContent = ExpansionCode != 'CMD'")
    log = start_arena(tmp_path, "")
    assert until(current, bool) == ["NEW"]
    append(log, pack_line(1001, 1002))
    assert until(current, ["NEW"].__ne__) == ["OLD", "NEW"]


@pytest.mark.parametrize(("code", "is_fetched"), [("SOS", False), ("TDM", True)])
def test_a_bundled_set_is_fetched_only_if_it_lacks_figures(keeper, fresh, code, is_fetched):
    fresh.server_state.live.close()
    fresh.server_state.live.view = TableView(set=code)
    change_settings(keep_sets_up_to_date=True)
    assert keeper() == [code] * is_fetched


def test_a_setting_changes_alone_and_an_older_file_leaves_the_question_open(fresh, home):
    home.mkdir(exist_ok=True)
    old = {"format": "draftbot.settings", "version": 1, "check_for_new_data": True}
    (path := home / "settings.json").write_text(json.dumps(old))
    assert settings() == Settings(keep_sets_up_to_date=None, check_for_new_data=True)
    fresh.ask("/api/settings", {"keep_sets_up_to_date": False})
    assert settings() == Settings(keep_sets_up_to_date=False, check_for_new_data=True)
    path.write_text(json.dumps(old | {"log": 7}))
    assert settings() == Settings()
    path.write_text(newer := json.dumps(old | {"version": 99}))
    assert fresh.ask("/api/settings", {"keep_sets_up_to_date": True}).refused(422, "Upgrade")
    assert path.read_text() == newer


@needs_chromium
def test_after_one_answer_a_new_set_arrives_and_a_cancelled_fetch_resumes(
    services, fresh, page, tmp_path, home
):
    cards = [card | {"arena_id": None} for card in invented.set_cards()]
    # Enough bytes that half of them reach the disk.
    dump = gzip.compress(invented.as_csv(invented.draft_rows(30)).encode(), compresslevel=0)
    services.pages |= {
        "/cards/search?q=e:zzz&unique=prints": {"data": cards},
        "/api/public_datasets": [],
        DUMP: dump,
    }
    services.mishaps[DUMP] = ["stall"]
    rows = [(1, "ZZZ", "Mossy Pup", "oG", "Creature", ""), *rows_of("ZZZ", 2)]
    log = start_arena(tmp_path, "DETAILED LOGS: ENABLED\n", rows)
    page.goto(fresh.address)
    view = page.locator("#live-view")
    listed = view.locator(".current-sets")
    expect(listed).to_contain_text("Based on the cards' text alone.")
    assert (services.requests, fits_a_phone(page)) == ([], True)

    view.get_by_role("button", name="Yes, keep them up to date").click()
    expect(listed).to_contain_text("Fetching the picks of ZZZ: ")
    expect(listed).to_contain_text("a forecast of their win rates")
    partial = home / "dumps/ZZZ/.draft_data.ZZZ.PremierDraft.csv.gz.part"
    until(lambda: partial.exists() and partial.stat().st_size, bool)
    listed.get_by_role("button", name="Cancel").click()
    expect(listed).to_contain_text("cancelled. What has arrived is kept.")
    had = partial.stat().st_size
    fresh.server_state.updates.fetch_what_is_due()
    assert fresh.ask("/api/fetch?set=ZZZ").json["fetch"]["state"] == "cancelled"

    listed.get_by_role("button", name="Go on fetching").click()
    append(log, pack_line(1, 2))
    offer = view.locator("> fetch-offer")
    expect(offer).to_contain_text("ZZZ is up to date.")
    expect(offer).to_contain_text("Picks: all of 17Lands' Premier Draft data, fetched")
    expect(offer).to_contain_text("17Lands has published no game results for ZZZ yet.")
    expect(view.locator(".table")).to_contain_text("the picks of a few drafts")
    assert "under Setup" not in view.inner_text()
    ranges = [headers["Range"] for path, headers in services.requests if path == DUMP]
    assert ranges == [None, f"bytes={had}-"]
    assert partial.with_name("draft_data.ZZZ.PremierDraft.csv.gz").read_bytes() == dump

    page.goto(f"{fresh.address}/#setup")
    page.reload()
    switch = page.get_by_role("checkbox", name="Keep sets up to date")
    expect(switch).to_be_checked()
    switch.click()
    until(settings, lambda chosen: chosen.keep_sets_up_to_date is False)
    assert page.get_by_text("Keep sets up to date?").count() == 0


@needs_chromium
def test_pictures_come_from_their_addresses_and_only_from_scryfall(
    services, serve, page, log, tmp_path
):
    cards = invented.set_cards()[:14]
    addresses = [f"{services.url}/{at}.svg" for at in range(13)] + ["http://elsewhere.test/a.svg"]
    for card, address in zip(cards, addresses, strict=True):
        card["image_uris"] = {"normal": address}
    (tmp_path / "cards.json").write_text(json.dumps(cards))
    looked_up = [f"/cards/arena/{c['arena_id']}?format=image&version=normal" for c in cards[12:]]
    for path in (*(f"/{at}.svg" for at in range(12)), *looked_up):
        services.pages[path] = (STATIC / "icon.svg").read_bytes()
    log.write_text(pack_line(*(card["arena_id"] for card in cards)))
    resolver = Resolver(ArenaDatabase.find, card_files=[tmp_path / "cards.json"])
    page.goto(serve(resolver=resolver).address)
    expect(page.locator("#live-view .face img")).to_have_count(14)
    assert {path for path, _ in services.requests if path.startswith("/cards/")} == {*looked_up}
