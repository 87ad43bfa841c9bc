"""The set that is on Arena today: what its services have so far, and how that grows."""

import gzip
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from draftbot.cards.statistics import CardStatistics, remember_statistics, statistics_for
from draftbot.cards.store import CatalogStore
from draftbot.core.errors import NetworkError
from draftbot.core.progress import reporting_to
from draftbot.datasets import dump_counts, streams
from draftbot.datasets.game_counts import GameCounts
from draftbot.scrapers import downloads
from draftbot.scrapers.client import Client
from draftbot.sets import first_day, forecasting
from draftbot.sets.fetch_records import ago, record_of, sources_of
from draftbot.sets.fetching import changed_dumps
from draftbot.sets.updating import update_set
from tests.invented import NAMES, as_csv, game_row, scryfall_card, set_cards, two_faced
from tests.scrapers.test_fetch import DUMP, GAMES, SEARCH, picks_counted, publish, service  # noqa: F401

# The fixture is an argument of most tests.
# ruff: noqa: F811


@pytest.fixture(autouse=True)
def forecasts(monkeypatch):
    """Whether each forecast that was asked for would have played games. None is made."""
    played = []
    monkeypatch.setattr(first_day, "_is_worth_playing", lambda catalog: True)
    monkeypatch.setattr(forecasting, "forecast", lambda _, games, seed: played.append(games != 0))
    return played


def publish_games(site, results):
    rows = (game_row(number, won, [NAMES[0]]) for number, won in enumerate(results))
    site.pages[GAMES] = gzip.compress(as_csv(rows).encode(), mtime=0)


def win_rate():
    return statistics_for("ZZZ").get(NAMES[0], CardStatistics()).gih_win_rate


def sources():
    return " ".join(sources_of("ZZZ", record_of("ZZZ")))


def test_the_first_days_are_used_at_once_and_the_whole_dump_follows(service, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(streams, "_PIECE_BYTES", 20_000)
    monkeypatch.setitem(dump_counts._ENOUGH, GameCounts, (10**6, 10))
    results = [True] * 10 + [False] * 1000 + [True] * 990
    publish_games(service, results)
    seen = []
    with reporting_to(lambda _: seen.append((win_rate(), "first days" in sources()))):
        update_set("ZZZ")
    early = pytest.approx(0.06, abs=0.05)
    assert [*dict.fromkeys(seen)] == [(None, False), (early, True), (0.5, False)]
    assert (win_rate(), record_of("ZZZ").is_unfinished) == (0.5, False)
    assert "Game results: all of 17Lands' Premier Draft data" in sources()

    publish_games(service, results + [True] * 6000)
    update_set("ZZZ")
    assert win_rate() == 0.875


def test_a_pass_that_finds_nothing_new_downloads_and_rewrites_nothing(service, home):
    def dates():
        return [path.stat().st_mtime_ns for path in sorted(home.glob("*/ZZZ.json.gz"))]

    publish_games(service, [True])
    update_set("ZZZ")
    before = dates()
    service.requests.clear()
    update_set("ZZZ")
    assert dates() == before != []
    assert [path for path, headers in service.requests if "If-None-Match" not in headers] == [
        "/api/public_datasets"
    ]


def test_a_fetch_that_stops_after_the_cards_keeps_what_a_dump_showed_of_the_packs(service):
    service.pages["/more"]["data"].append(scryfall_card("Starter Deck Newt"))
    update_set("ZZZ")
    update_set("ZZZ", cards_only=True)
    assert not CatalogStore().catalog("ZZZ").find("Starter Deck Newt").in_boosters


def test_a_new_edition_does_not_replace_a_larger_table_that_the_player_gave(service):
    publish_games(service, [False] * 10)
    update_set("ZZZ")
    remember_statistics("ZZZ", {NAMES[0]: CardStatistics(0.6, 100)}, is_given=True)
    publish_games(service, [False] * 20)
    update_set("ZZZ")
    assert win_rate() == 0.6


def test_picks_without_games_are_simulated_and_claim_no_results(run, service, forecasts):
    update_set("ZZZ")
    assert forecasts == [False, True]
    assert "Picks: all of" in sources()
    assert "17Lands has published no game results for ZZZ yet." in sources()
    run("fetch", "ZZZ")
    publish_games(service, [True])
    run("fetch", "ZZZ")
    assert forecasts[2:] == [True, False]
    assert "published no" not in sources()


def test_a_set_is_simulated_also_when_17lands_cannot_be_read(service, forecasts):
    service.refused = ("/api/", "/analysis_data/", DUMP)
    with pytest.raises(NetworkError, match="refuses every request"):
        update_set("ZZZ")
    assert (forecasts[-1], record_of("ZZZ").is_unfinished, sources()) == (True, True, "")


@pytest.mark.parametrize("is_listed", [True, False])
def test_another_formats_dump_is_taken_until_premier_drafts_appears(run, service, is_listed):
    service.pages["/api/public_datasets"][0]["event_type"] = "PickTwoDraft"
    if not is_listed:
        usual = "/analysis_data/draft_data/draft_data_public.ZZZ.PickTwoDraft.csv.gz"
        service.pages |= {"/api/public_datasets": None, usual: service.pages[DUMP]}
    asked = run("fetch", "ZZZ", "--format", "PremierDraft", "--json").record
    assert (asked["unpublished"], sources()) == (["draft", "game"], "")
    assert changed_dumps(Client(), "ZZZ") == ["draft"]
    assert "The draft dump is of PickTwoDraft" in run("fetch", "ZZZ").out
    assert (picks_counted(), changed_dumps(Client(), "ZZZ")) == (12 * 18, [])
    assert "Pick Two Draft data" in sources()
    publish(service, 15, "tuesday")
    assert run("fetch", "ZZZ", "--json").record["formats"] == {"draft": "PremierDraft"}
    assert picks_counted() == 15 * 18


def test_the_age_is_that_of_the_data_and_not_of_the_download(service):
    publish(service, 12, time.strftime("%Y-%m-%d %H:%M", time.localtime(time.time() - 80 * 3600)))
    update_set("ZZZ")
    assert "published 3 days ago." in sources()
    assert sources().endswith("Checked just now.")
    ages = [ago(time.time() - seconds) for seconds in (-5, 61, 7300)]
    assert ages == ["just now", "1 minute ago", "2 hours ago"]


def test_a_403_from_scryfall_is_a_refusal_that_is_not_asked_again(run, service):
    service.refused = ("/cards/", "/sets")
    ran = run("fetch", "ZZZ")
    assert ran.refused("the cards of ZZZ could not be fetched: Scryfall is refusing", "403")
    assert "Scryfall has no set" not in ran.err
    assert sum(path.startswith(service.refused) for path, _ in service.requests) == 1
    assert picks_counted() == 12 * 18


def test_a_403_for_the_bonus_sheets_keeps_the_sets_own_cards_and_says_so(run, service):
    service.refused = ("/sets",)
    assert "bonus sheets of ZZZ could not be fetched" in run("fetch", "ZZZ", "--no-picks").err
    assert len(CatalogStore().catalog("ZZZ")) == len(set_cards()) - 2


def test_a_card_keeps_the_picture_of_its_plainest_printing(run, site):
    def pictured(name, **more):
        return scryfall_card("Tin Cat", image_uris={"normal": name}, **more)

    cards = [pictured("showcase", collector_number="301"), pictured("plain", collector_number="45")]
    cards.append(two_faced(pictured("front") | {"name": "Sun"}, scryfall_card("Moon"), "transform"))
    site.pages[SEARCH.format("zzz")] = {"data": cards}
    run("fetch", "ZZZ", "--no-picks", "--no-games")
    assert [card.picture for card in CatalogStore().catalog("ZZZ")] == ["front", "plain"]


def test_two_fetches_of_one_file_take_turns(service, home):
    is_reading, may_go_on = threading.Event(), threading.Event()

    def slowly(download):
        download.read(10)
        is_reading.set()
        may_go_on.wait(60)
        download.finish()
        download.keep()
        return "downloaded"

    def fetch():
        return downloads.stream(Client(), service.url + DUMP, home / "dump.gz", slowly)

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(fetch)
        is_reading.wait(60)
        second = pool.submit(fetch)
        time.sleep(0.2)
        may_go_on.set()
    assert (first.result(), second.result()) == ("downloaded", None)
    assert (home / "dump.gz").read_bytes() == service.pages[DUMP]
