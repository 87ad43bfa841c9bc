"""A fetch fits the evaluator to the game dump as it arrives."""

from itertools import product

import polars as pl
import pytest

from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore
from draftbot.datasets import dump_counts, streams
from draftbot.datasets.game_counts import GameCounts
from draftbot.models.evaluator.set_fit import fit_for
from draftbot.sets import fetching, forecasting
from draftbot.sets.updating import update_set
from tests.invented_games import CARDS, played, write_games
from tests.scrapers.test_fetch import GAMES, service  # noqa: F401

# The fixture is an argument of most tests.
# ruff: noqa: F811

DRAFTS = 1500


@pytest.fixture(autouse=True)
def dump(service, tmp_path, monkeypatch):
    monkeypatch.setattr(forecasting, "forecast", lambda *_: None)
    path = write_games(tmp_path / "games.csv.gz", played(DRAFTS))
    service.pages[GAMES] = path.read_bytes()
    return path


def test_it_is_fitted_once_and_stays_away_once_uninstalled(run):
    report = run("fetch", "ZZZ", "--no-picks", "--json").record["evaluator"]
    assert report["log_loss"] < report["in_use_log_loss"]
    assert fit_for("ZZZ").games == report["games"] == 5 * DRAFTS
    assert run("uninstall", "ZZZ").code == 0
    assert run("fetch", "ZZZ", "--no-picks", "--json").record["evaluator"] is None
    assert not fit_for("ZZZ")
    assert "Advice now rests on it" in run("fetch", "ZZZ", "--no-picks", "--refresh").out


def test_the_first_days_are_fitted_and_then_the_whole_dump(run, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 200_000)
    monkeypatch.setitem(dump_counts._ENOUGH, GameCounts, (10**6, 2500))
    assert run("fetch", "ZZZ", "--no-picks", "--quick").code == 0
    assert 2500 <= fit_for("ZZZ").games < 5 * DRAFTS
    update_set("ZZZ")
    assert fit_for("ZZZ").games == 5 * DRAFTS


def test_a_fit_that_was_cut_short_is_made_by_the_next_fetch(service, monkeypatch):
    def cancel(*_, **__):
        raise KeyboardInterrupt

    service.mishaps[GAMES] = ["break"]
    monkeypatch.setitem(dump_counts._ENOUGH, GameCounts, (10**6, 10**6))
    with monkeypatch.context() as patch:
        patch.setattr(fetching, "fit_evaluator", cancel)
        with pytest.raises(KeyboardInterrupt):
            update_set("ZZZ")
    assert statistics_for("ZZZ")
    assert not fit_for("ZZZ")
    service.requests.clear()
    update_set("ZZZ")
    assert fit_for("ZZZ").games == 5 * DRAFTS
    assert all("If-None-Match" in headers for path, headers in service.requests if path == GAMES)


def test_a_bad_edition_replaces_nothing(run, service, dump, tmp_path, monkeypatch):
    assert run("fetch", "ZZZ", "--no-picks", "--no-games").code == 0
    assert run("fetch", "ZZZ", "--statistics", dump, "--json").record["evaluator"]["is_better"]
    before, few = statistics_for("ZZZ"), played(300)
    others = [card.name for card in CatalogStore().catalog("BLB")][: len(CARDS)]
    editions = {
        write_games(tmp_path / "a.gz", few, others, expansion=pl.lit("BLB")): "those of BLB",
        write_games(tmp_path / "b.gz", few, others): "those of BLB",
        write_games(tmp_path / "c.gz", few, others, expansion=None): "those of BLB",
        write_games(tmp_path / "d.gz", few, won=True): "no real results",
    }
    monkeypatch.setitem(dump_counts._ENOUGH, GameCounts, (1, 1))
    for (path, reason), options in product(editions.items(), ([], ["--quick"])):
        service.pages[GAMES] = path.read_bytes()
        ran = run("fetch", "ZZZ", "--no-picks", *options)
        assert ran.code
        assert reason in ran.err
        assert "game_data.ZZZ" in ran.err
    assert (statistics_for("ZZZ"), fit_for("ZZZ").games) == (before, 5 * DRAFTS)
