from dataclasses import replace

import numpy as np
import pytest

from draftbot import Advisor, DraftbotError, Forecast
from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.cards.statistics import CardStatistics, remember_statistics
from draftbot.cards.store import CatalogStore, sets_under, table_path
from draftbot.cards.table import without_rules_text, write_table
from draftbot.core.files.storage import BUNDLED
from draftbot.core.messages import Action, Message
from draftbot.core.notices import message_of
from draftbot.models.forecast.model import load_model
from draftbot.models.forecast.stored import GRADES, Estimate, forecast_for, forecast_path
from draftbot.sets import first_day, forecasting
from tests.invented import NAMES

RATINGS = ("ratings", "ZZZ", "--source", "forecast")


@pytest.fixture
def fetched(catalog, home, monkeypatch):
    write_table(table_path(home, "ZZZ"), catalog)
    monkeypatch.setattr(forecasting, "USUAL_GAMES", 300)


@pytest.mark.parametrize("games", [0, 2000])
def test_a_giant_that_draws_cards_is_forecast_above_a_small_trick(run, fetched, games):
    record = run(*RATINGS, "--games", games, "--json").record
    rows = {row["card"]: row for row in record["cards"]}
    giant, trick = rows["Misty Colossus"], rows["Misty Charm"]
    assert (record["games"], set(rows)) == (games, set(NAMES) - {"Forest"})
    assert giant["forecast"] > trick["forecast"] + 0.03
    assert GRADES.index(giant["grade"]) > GRADES.index("C") > GRADES.index(trick["grade"])
    assert 0.4 < trick["interval"][0] < trick["forecast"] < trick["interval"][1] < 0.7
    assert sorted(row["colors"] for row in record["pairs"]) == sorted(COLOR_PAIRS)


def test_the_command_and_the_library_share_one_stored_forecast(run, fetched):
    assert forecast_for("ZZZ") is None
    best = run(*RATINGS, "--json").record["cards"][0]
    made = Advisor.for_set("ZZZ").forecast()
    assert (made, made.games) == (forecast_for("ZZZ"), 300)
    assert made.cards[best["card"]].win_rate == best["forecast"]
    assert best["card"] in run(*RATINGS).out.splitlines()[1]
    assert run(*RATINGS, "--games", 50, "--json").record["games"] == 50
    assert forecast_for("ZZZ") == made


def test_a_forecast_from_other_games_is_kept_only_by_installing_it(run, fetched):
    assert run(*RATINGS, "--games", 0).code == 0
    assert forecast_for("ZZZ") is None
    assert run(*RATINGS, "--games", 0, "--install").code == 0
    assert forecast_for("ZZZ").games == 0
    assert run("uninstall", "ZZZ").code == 0
    assert forecast_for("ZZZ") is None
    assert run("ratings", "SOS", "--source", "forecast", "--install").refused("bundled")


def test_real_results_of_the_set_change_nothing(fetched):
    before = Advisor.for_set("ZZZ").forecast(games=300)
    remember_statistics("ZZZ", {"Misty Charm": CardStatistics(0.8, 100_000)})
    assert Advisor.for_set("ZZZ").forecast(games=300) == before


def test_it_is_made_again_when_the_cards_change_or_the_file_is_damaged(
    fetched, catalog, home, caplog
):
    forecasting.forecast(catalog)
    fewer = Catalog("ZZZ", (card for card in catalog if card.name != "Misty Pup"))
    assert "Misty Pup" not in forecasting.forecast(fewer).cards
    forecast_path(home, "ZZZ").write_bytes(b"\x1f\x8b cut")
    assert forecast_for("ZZZ") is None
    messages = [Message(message_of(record)) for record in caplog.records]
    assert any(Action.FORECAST("ZZZ") in message.remedies for message in messages)
    assert forecasting.forecast(catalog) == forecast_for("ZZZ")


def test_fetch_plays_only_a_set_that_is_large_enough(fetched, monkeypatch, caplog):
    assert first_day.play_new_set("ZZZ").exists()
    assert (forecast_for("ZZZ").games, "without self-play" in caplog.text) == (0, True)
    monkeypatch.setattr(first_day, "_FEWEST_SPELLS", 20)
    first_day.play_new_set("ZZZ", simulate=False)
    assert forecast_for("ZZZ").games == 0
    first_day.play_new_set("ZZZ")
    assert forecast_for("ZZZ").games == 300
    assert first_day.play_new_set("SOS") is None


def test_what_cannot_be_forecast_is_refused_with_the_reason(run, fetched, catalog):
    with pytest.raises(DraftbotError, match="0 of its 33 cards have rules text"):
        forecasting.forecast(without_rules_text(catalog))
    with pytest.raises(DraftbotError, match="hold 0 known spells"):
        forecasting.forecast(Catalog("ZZZ", (replace(card, in_boosters=False) for card in catalog)))
    assert run(*RATINGS, "--pilot", "random").refused("--source simulation")
    assert run("ratings", "ZZZ", "--source", "simulation", "--games", 0).refused("from 1")


def test_grades_run_from_f_to_a_plus_around_c():
    rates = [0.40, *[0.55] * 20, 0.70]
    made = Forecast({str(at): Estimate(rate, 0.02) for at, rate in enumerate(rates)}, {})
    assert [made.grade(name) for name in ("0", "1", "21")] == ["F", "C", "A+"]


def test_every_bundled_or_fitted_set_ships_a_forecast_of_its_cards():
    for code in {*sets_under(BUNDLED), *load_model().sets}:
        cards = forecasting.rated_cards(CatalogStore().catalog(code))
        assert set(forecast_for(code).cards) == {card.name for card in cards}, code


def test_a_bundled_set_can_be_played_again_without_its_rules_text(home):
    advisor = Advisor.for_set("TMT")
    shipped, again = advisor.forecast(), advisor.forecast(games=500)
    rates = [
        made.columns(forecasting.rated_cards(advisor.context.catalog))[0]
        for made in (shipped, again)
    ]
    assert again.games == 500
    assert 0.7 < np.corrcoef(*rates)[0, 1] < 0.999
    assert not forecast_path(home, "TMT").exists()


def test_a_card_that_is_not_simulated_in_full_is_marked(run):
    command = ("ratings", "BLB", "--source", "forecast")
    inexact = {
        row["card"] for row in run(*command, "--json").record["cards"] if not row["is_exact"]
    }
    support = run("cards", "BLB", "--json").record["cards"]
    assert inexact == {row["card"] for row in support if row["support"] != "exact"}
    assert run(*command).out.count("*") == len(inexact) + 1 > 1
