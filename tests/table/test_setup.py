"""The first screen, and fetching a set from the page."""

import gzip
import time
from contextlib import closing

import pytest

from draftbot.advisor.resolver import Resolver
from draftbot.arena import live
from draftbot.arena.background import Background
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.engine import prepare_engine
from draftbot.cards import lookup
from draftbot.cards.store import table_path
from draftbot.cards.table import write_table
from draftbot.drafting.limit import Limit
from draftbot.web.state import ServerState
from tests import invented
from tests.scrapers.conftest import site as services  # noqa: F401
from tests.table.arena import append, write_database
from tests.table.browser import expect, fits_a_phone, needs_chromium
from tests.table.conftest import serving
from tests.table.test_watch import WINDOWS_LOG, pack_line

DUMP = "/analysis_data/draft_data/draft_data_public.ZZZ.PremierDraft.csv.gz"


@pytest.fixture
def fresh(monkeypatch):
    """A server that has to find Arena by itself. Its workers start late, so see a test's variables."""
    monkeypatch.setattr(live, "_SEARCH_SECONDS", 0.02)
    monkeypatch.setattr(lookup, "_SECONDS_BETWEEN_SEARCHES", 0)
    resolver = Resolver(ArenaDatabase.find)
    with closing(Background()) as background:
        draft = live.LiveDraft(None, resolver, background, Limit(0, 0), None)
        draft.start()
        with serving(ServerState(draft, background, pictures=False)) as site:
            yield site


def start_arena(tmp_path, text, cards=()):
    (log := tmp_path / "user" / WINDOWS_LOG).parent.mkdir(parents=True, exist_ok=True)
    data = tmp_path / "Arena/MTGA_Data"
    if cards:
        write_database(data / "Downloads/Raw/Raw_CardDatabase_a.mtga", cards)
    log.write_text(f"Mono path[0] = '{data.as_posix()}/Managed'\n{text}", "utf-8")
    return log


def until(ask, condition):
    deadline = time.monotonic() + 120
    while not condition(answer := ask()):
        assert time.monotonic() < deadline, answer
        time.sleep(0.02)
    return answer


def states(site):
    return [check["state"] for check in site.ask("/api/setup").json["checks"]]


def test_each_check_turns_as_the_player_mends_it(fresh, tmp_path):
    assert states(fresh) == ["problem", "unknown", "problem"]
    assert all(check["remedy"] for check in fresh.ask("/api/setup").json["checks"])
    assert "badges" in fresh.ask("/api/setup").json["checks"][2]["detail"]
    log = start_arena(tmp_path, "DETAILED LOGS: DISABLED\n")
    until(lambda: states(fresh), ["ok", "problem", "problem"].__eq__)
    database = tmp_path / "Arena/MTGA_Data/Downloads/Raw/Raw_CardDatabase_a.mtga"
    write_database(database, [(1, "ZZZ", "Newt", "oG", "Creature", "")])
    append(log, "DETAILED LOGS: ENABLED\n")
    until(lambda: states(fresh), ["ok", "ok", "ok"].__eq__)
    database.write_text("half an update")
    assert "not a card database" in fresh.ask("/api/setup").json["checks"][2]["detail"]


def test_a_set_fetched_by_another_process_needs_no_restart(fresh, home, catalog):
    request = {"pack": ["Mossy Pup"], "set": "ZZZ"}
    assert fresh.ask("/api/pick", request).refused(422, "ZZZ")
    write_table(table_path(home, "ZZZ"), catalog)
    assert fresh.ask("/api/pick", request).json["take"] == ["Mossy Pup"]


def test_offline_forbids_a_fetch_and_a_check(fresh):
    for path in ("/api/fetch", "/api/fetch/check"):
        assert fresh.ask(path, {"set": "ZZZ"}).refused(422, "DRAFTBOT_OFFLINE")
    assert fresh.ask("/api/fetch", {"set": "../x"}).refused(422, "not a set code")


def test_the_engine_is_prepared_in_the_background(background):
    reports = []
    prepare_engine(background.player, reports.append)
    assert reports[0].title == "Compiling the game engine"
    assert reports[0].total is None  # LLVM takes most of the time, and reports nothing.


@needs_chromium
def test_a_new_set_is_advised_at_once_then_fetched_and_refreshed_by_a_click(
    services,  # noqa: F811
    fresh,
    page,
    tmp_path,
):
    def publish(drafts):
        dump = invented.as_csv(invented.draft_rows(drafts))
        services.pages[DUMP] = gzip.compress(dump.encode())

    services.pages |= {
        "/cards/search?q=e:zzz&unique=prints": {"data": invented.set_cards(), "has_more": False},
        "/sets": {"data": []},
        "/api/public_datasets": [],
        "/analysis_data/cards/cards.csv": b"id,expansion,name,rarity\n900,OLD,Misty Pup,common\n",
    }
    publish(6)
    page.goto(fresh.address)
    view = page.locator("#live-view")
    expect(view.get_by_text('Tick "Detailed Logs')).to_be_visible()
    assert fits_a_phone(page)

    names = ["Mossy Colossus", "Mossy Pup", *(f"Newt {number}" for number in range(110))]
    rows = [(at, "ZZZ", name, "o1oG", "Creature", "") for at, name in enumerate(names, 1)]
    start_arena(tmp_path, pack_line(1, 2), rows)
    expect(view.locator(".pack .name")).to_have_count(2)
    expect(view.get_by_role("button", name="Fetch ZZZ")).to_be_visible()
    assert services.requests == []
    assert not any(pick["times_seen"] for pick in fresh.ask("/api/live").json["picks"])

    view.get_by_role("button", name="Fetch ZZZ").click()
    offer = view.locator("> fetch-offer")
    expect(offer).to_contain_text("ZZZ is up to date.")
    assert all(pick["times_seen"] for pick in fresh.ask("/api/live").json["picks"])
    expect(page.locator("#pick-view option", has_text="ZZZ")).to_have_count(1)

    view.get_by_role("button", name="Check 17Lands").click()
    expect(offer).to_contain_text("nothing new for ZZZ")
    publish(9)
    view.get_by_role("button", name="Check 17Lands").click()
    expect(view.get_by_role("button", name="Refresh ZZZ")).to_be_visible()


def test_checks_are_automatic_only_once_asked_for(services, fresh):  # noqa: F811
    services.pages |= {"/api/public_datasets": [], DUMP.replace("ZZZ", "SOS"): b"new"}

    def offer():
        return fresh.ask("/api/fetch?set=sos").json

    assert (offer()["check"]["state"], services.requests) == ("idle", [])
    assert fresh.ask("/api/settings", {"check_for_new_data": True}).status == 200
    checked = until(offer, lambda found: found["check"]["state"] != "running")
    assert checked["new_dumps"] == ["draft"], checked
    asked = len(services.requests)
    assert (offer()["check"]["state"], len(services.requests)) == ("done", asked)
