import gzip
import hashlib
import json

import pytest

from draftbot.cards.store import CatalogStore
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


def stored_picks(run):
    return run("import", "ZZZ", "--json").record["picks"]


def test_fetch_then_train_needs_no_other_step(run, service, tmp_path):
    assert len(run("fetch", "zzz", "--json").record["files"]) == 2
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
    assert len(downloads(service)) == 1
    assert sum(path == "/more" for path, _ in service.requests) == 1
    publish(service, 15, "tuesday")
    run("fetch", "ZZZ")
    assert stored_picks(run) == 15 * 18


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
    assert stored_picks(run) == 12 * 18


@pytest.mark.parametrize("drafts_later", [15, 20])
def test_a_broken_download_keeps_the_old_dump_and_a_later_run_finishes(run, service, drafts_later):
    run("fetch", "ZZZ")
    publish(service, 15, "tuesday")
    service.mishaps[DUMP] = ["cut"] * 5
    assert run("fetch", "ZZZ").refused("resume")
    assert stored_picks(run) == 12 * 18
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
    assert stored_picks(run) == 12 * 18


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
