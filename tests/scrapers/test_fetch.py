import gzip
import hashlib
import json
from pathlib import Path

import pytest

from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore
from draftbot.core.errors import NetworkError
from draftbot.datasets import dump_counts, streams
from draftbot.datasets.pick_counts import PickCounts, pick_statistics
from draftbot.datasets.selection import Filters
from draftbot.scrapers.client import Client
from draftbot.sets.fetching import changed_dumps
from draftbot.sets.logs import read_drafts
from tests.invented import NAMES, as_csv, draft_rows, game_row, set_cards

SEARCH = "/cards/search?q=e:{}&unique=prints"
DUMP = "/moved/draft.csv.gz"
GAMES = "/analysis_data/game_data/game_data_public.ZZZ.PremierDraft.csv.gz"


def publish(site, drafts, edition):
    site.pages[DUMP] = gzip.compress(as_csv(draft_rows(drafts)).encode())
    listed = {"expansion": "ZZZ", "event_type": "PremierDraft", "last_updated": edition}
    site.pages["/api/public_datasets"] = [listed | {"urls": {"draft": site.url + DUMP}}]


@pytest.fixture
def service(site):
    guest, bonus, *main_set = set_cards()
    guest["image_uris"] = {"normal": f"{site.url}/guest.jpg"}
    site.pages |= {
        SEARCH.format("zzz"): {
            "data": main_set[:9],
            "has_more": True,
            "next_page": f"{site.url}/more",
        },
        "/more": {"data": main_set[9:], "has_more": False},
        "/sets": {"data": [{"code": "zzb", "parent_set_code": "zzz", "set_type": "masterpiece"}]},
        SEARCH.format("zzb"): {"data": [bonus]},
        "/cards/collection": lambda asked: {
            "data": [guest] * (asked["identifiers"] == [{"name": guest["name"]}])
        },
        "/analysis_data/cards/cards.csv": b"id,expansion,name,rarity\n12,OLD,Misty Pup,common\n",
    }
    publish(site, 12, "monday")
    return site


def downloads(site):
    return [headers for path, headers in site.requests if path == DUMP]


def picks_counted(code="ZZZ"):
    return sum(card.times_picked for card in statistics_for(code).values())


def stored_picks(run):
    return run("import", "ZZZ", "--json").record["picks"]


def test_fetch_then_train_needs_no_other_step(run, service, tmp_path):
    assert len(run("fetch", "zzz", "--json").record["files"]) == 4
    catalog = CatalogStore().catalog("ZZZ")
    assert {card.name for card in catalog} == set(NAMES)
    assert [catalog.find(name).rarity for name in NAMES[:3]] == ["special", "special", "common"]
    assert catalog.find("12").name == "Misty Pup"
    assert all(headers["User-Agent"].startswith("draftbot/") for _, headers in service.requests)
    assert max(service.pauses) == pytest.approx(0.5, abs=0.2)
    trained = run(
        "train", "ZZZ", "--out", tmp_path / "m", "--arch", "linear", "--epochs", 1, "--json"
    )
    assert trained.record["picks"] == 36
    assert "no card data" not in trained.err


def test_a_new_set_without_a_dump_is_a_success_that_says_so(run, service):
    service.pages["/api/public_datasets"] = []
    ran = run("fetch", "ZZZ")
    assert ran.code == 0
    assert "no PremierDraft draft dump for ZZZ yet" in ran.out
    assert run("pick", "Misty Pup", "--json").record["model"] == "generalist"


def test_only_a_changed_dump_is_fetched_again(run, service):
    run("fetch", "ZZZ")
    run("fetch", "ZZZ")
    assert ["If-None-Match" in headers for headers in downloads(service)] == [False, True]
    assert sum(path == "/more" for path, _ in service.requests) == 1
    publish(service, 15, "monday")  # The listing's date lags.
    run("fetch", "ZZZ")
    assert stored_picks(run) == picks_counted() == 15 * 18


def test_an_unlisted_game_dump_is_found_at_the_usual_address(run, service):
    service.pages[GAMES] = gzip.compress(as_csv([game_row(1, True, [NAMES[0]])]).encode())
    assert run("fetch", "ZZZ", "--games").code == 0
    assert run("pick", NAMES[0], "--json").record["picks"][0]["gih_win_rate"] == 1
    assert "game dump has not changed" in run("fetch", "ZZZ", "--games").err


def test_errors_are_retried_and_a_rate_limit_waited_out(run, service):
    service.mishaps = {"/more": [503, 429], DUMP: [500, "cut", "cut"]}
    assert run("fetch", "ZZZ").code == 0
    assert 30 in service.pauses
    assert downloads(service)[2]["Range"] == f"bytes={len(service.pages[DUMP]) // 2}-"
    assert stored_picks(run) == picks_counted() == 12 * 18


@pytest.mark.parametrize("drafts_later", [15, 20])
def test_a_broken_download_keeps_the_old_dump_and_a_later_run_finishes(run, service, drafts_later):
    run("fetch", "ZZZ")
    publish(service, 15, "tuesday")
    service.mishaps[DUMP] = ["cut"] * 5
    assert run("fetch", "ZZZ").refused("resume")
    assert stored_picks(run) == picks_counted() == 12 * 18
    if drafts_later != 15:
        publish(service, drafts_later, "wednesday")
    assert run("fetch", "ZZZ").code == 0
    assert "Range" in downloads(service)[-1]
    assert stored_picks(run) == drafts_later * 18


def test_a_page_that_is_no_dump_does_not_replace_one(run, service):
    run("fetch", "ZZZ")
    publish(service, 15, "tuesday")
    service.pages[DUMP] = b"<html>Sign in to this network</html>"
    assert run("fetch", "ZZZ").refused("not kept")
    assert stored_picks(run) == picks_counted() == 12 * 18


@pytest.mark.parametrize("sound", [True, False])
def test_mtgjson_stands_in_for_scryfall_if_its_checksum_holds(run, site, sound):
    cards = [{"name": "Tin Cat", "type": "Artifact Creature — Cat", "manaCost": "{2}"}]
    content = gzip.compress(json.dumps({"data": {"code": "ZZZ", "cards": cards}}).encode())
    checksum = hashlib.sha256(content * sound).hexdigest().encode()
    site.pages |= {"/ZZZ.json.gz": content, "/ZZZ.json.gz.sha256": checksum}
    ran = run("fetch", "ZZZ", "--json")
    assert ran.record["cards"] == 1 if sound else ran.refused("checksum")


def test_an_unknown_set_and_offline_mode_are_refused(run, site, monkeypatch):
    assert run("fetch", "NOPE").refused("Check the code")
    site.requests.clear()
    monkeypatch.setenv("DRAFTBOT_OFFLINE", "1")
    assert run("fetch", "ZZZ").refused("DRAFTBOT_OFFLINE")
    assert not site.requests


def test_fetch_alone_counts_both_dumps_as_their_tables_would(run, service, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(streams, "_PIECE_BYTES", 20_000)
    service.pages[GAMES] = gzip.compress(as_csv([game_row(1, True, [NAMES[0]])]).encode())
    record = run("fetch", "ZZZ", "--json").record
    assert (record["picks"], record["games"], record["unpublished"]) == (12 * 18, 1, [])
    fetched = statistics_for("ZZZ")
    assert fetched[NAMES[0]].gih_games == 1
    (drafts,) = read_drafts([Path("ZZZ")], Filters(), ())
    for name, figures in pick_statistics(drafts).items():
        assert fetched[name][2:8] == figures[2:8]
    assert CatalogStore().catalog("ZZZ").pack_size == 6


@pytest.mark.parametrize("cut", [-4, -300], ids=["checksum", "rows"])
def test_a_dump_published_cut_off_leaves_the_statistics_alone(run, service, cut):
    run("fetch", "ZZZ")
    before = statistics_for("ZZZ")
    publish(service, 30, "tuesday")
    service.pages[DUMP] = service.pages[DUMP][:cut]
    assert run("fetch", "ZZZ").refused("not kept", "cut off")
    assert statistics_for("ZZZ") == before


def test_the_quick_mode_stops_early_and_a_later_fetch_reads_the_rest(run, service, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(streams, "_PIECE_BYTES", 20_000)
    monkeypatch.setitem(dump_counts._ENOUGH, PickCounts, (1, 10**6))
    publish(service, 20, "monday")
    record = run("fetch", "ZZZ", "--quick", "--json").record
    assert record["sampled"] == ["draft"]
    assert 0 < record["picks"] == picks_counted() < 20 * 18
    assert changed_dumps(Client(), "ZZZ") == ["draft"]
    assert run("fetch", "ZZZ", "--json").record["sampled"] == []
    assert "Range" in downloads(service)[-1]
    assert stored_picks(run) == picks_counted() == 20 * 18


def test_an_unchanged_dump_is_counted_again_if_its_statistics_are_gone(run, service, home):
    run("fetch", "ZZZ")
    (home / "statistics" / "ZZZ.json.gz").unlink()
    assert "has not changed" in run("fetch", "ZZZ").err
    assert picks_counted() == 12 * 18


def test_a_dump_that_has_appeared_or_changed_is_noticed(run, service):
    assert changed_dumps(Client(), "ZZZ") == ["draft"]
    run("fetch", "ZZZ")
    assert changed_dumps(Client(), "ZZZ") == []
    publish(service, 15, "monday")
    service.pages[GAMES] = b"new"
    assert changed_dumps(Client(), "ZZZ") == ["draft", "game"]
    assert picks_counted() == 12 * 18


def test_being_refused_everything_is_an_error_and_not_a_missing_dump(run, service):
    service.refused = ("/api/", "/analysis_data/", DUMP)
    ran = run("fetch", "ZZZ")
    assert ran.refused("refuses every request", "403")
    assert "published no" not in ran.out
    assert CatalogStore().get("ZZZ")
    with pytest.raises(NetworkError):
        changed_dumps(Client(), "ZZZ")


def test_a_403_means_no_dump_while_other_files_are_served(run, service):
    service.refused = ("/api/",)
    assert run("fetch", "ZZZ", "--json").record["unpublished"] == ["draft", "game"]


def test_a_dead_listed_address_falls_back_on_the_usual_one(run, service):
    service.refused = (DUMP,)
    assert run("fetch", "ZZZ").refused("403")
    service.pages[GAMES.replace("game", "draft")] = service.pages[DUMP]
    assert run("fetch", "ZZZ", "--json").record["picks"] == 12 * 18


@pytest.mark.parametrize(
    ("name", "typed"), [("Powered Cube", '"POWERED CUBE"'), ("Cube_-_Powered", "CUBE_-_POWERED")]
)
def test_the_powered_cube_by_either_name(run, site, name, typed):
    address = "/analysis_data/draft_data/draft_data_public.Cube_-_Powered.PremierDraft.csv.gz"
    site.pages[address] = gzip.compress(as_csv(draft_rows(3, expansion="Cube - Powered")).encode())
    site.pages |= {"/api/public_datasets": [], "/cards/collection": {"data": set_cards()}}
    assert f"draftbot train {typed} --out" in run("fetch", name).out
    (drafts,) = read_drafts([Path(name)], Filters(), ())
    assert drafts.catalog.code == name.upper()
    assert all(card.features for card in drafts.catalog)
    assert picks_counted(name.upper()) == 3 * 18


def test_bonus_sheets_of_every_kind_are_requested_before_any_dump(run, service):
    def sheet(code, name, released_at="2026-05-01", **about):
        card = {"name": name, "type_line": "Artifact", "rarity": "rare", "released_at": released_at}
        service.pages.setdefault(SEARCH.format(code), {"data": []})["data"].append(card)
        return {"code": code, "released_at": "2025-09-01", **about}

    sheet("mar", "Last Year's Relic", "2025-09-01")
    service.pages["/sets"]["data"] += [
        {"code": "zzz", "released_at": "2026-05-01"},
        sheet("zze", "Old Relic", set_type="eternal", parent_set_code="zzz"),
        sheet("big", "Big Relic", set_type="expansion", parent_set_code="zzz"),
        sheet("zzc", "Commander's Relic", set_type="commander", parent_set_code="zzz"),
        sheet("mar", "Shared Relic", set_type="masterpiece"),
        sheet("omb", "Digital Relic", set_type="expansion", parent_set_code="mar"),
    ]
    run("fetch", "ZZZ", "--no-picks", "--no-games")
    relics = {c.name: c.rarity for c in CatalogStore().catalog("ZZZ") if "Relic" in c.name}
    assert relics == {f"{kind} Relic": "special" for kind in ("Old", "Big", "Shared", "Digital")}
