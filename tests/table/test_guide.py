import re
from collections import Counter

import pytest

import draftbot
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.cards.statistics import statistics_for
from tests.table.conftest import MARKUP
from tests.table.results import store_results


@pytest.fixture
def guide(run, card_file):
    return lambda *options: run("guide", "ZZZ", "--cards", card_file, *options)


def test_pairs_tiers_and_misjudged_cards_follow_the_results(guide):
    store_results()
    found = guide("--json").record
    pairs = {pair["colors"]: pair for pair in found["archetypes"]}
    best = found["archetypes"][0]
    assert (best["colors"], best["source"], set(pairs)) == ("UG", "results", set(COLOR_PAIRS))
    assert best["win_rate"] == pytest.approx(0.59, abs=0.002)
    assert set(best["key_cards"][:2]) == {"Misty Heron", "Mossy Heron"}
    assert [row["card"] for row in pairs["UR"]["better_here"]] == ["Misty Charm"]
    assert "Misty Charm" in [row["card"] for row in pairs["UB"]["worse_here"]]
    grades = {tier["card"]: tier["grade"] for tier in found["tiers"]}
    assert (grades["Mossy Verdict"][0], grades["Murky Colossus"]) in (("A", "F"), ("B", "F"))
    assert all("Colossus" in row["card"] for row in found["too_early"][:5])
    assert all("Heron" in row["card"] for row in found["too_late"][:5])


def test_without_results_by_pair_it_says_that_pairs_are_estimated(guide):
    store_results(by_pair=False)
    best = guide("--json").record["archetypes"][0]
    assert (best["colors"], best["source"], best["better_here"]) == ("UG", "card results", [])
    assert "estimated from their" in " ".join(guide().out.split())


def test_tricks_are_listed_by_colour_with_the_cost_of_the_instant_half(guide):
    tricks = [(trick["card"], trick["mana_cost"]) for trick in guide("--json").record["tricks"]]
    assert tricks[:3] == [
        ("Gleaming Charm", "{1}{W}"),
        ("Ebb // Flood", "{U}"),
        ("Misty Charm", "{1}{U}"),
    ]
    assert len(tricks) == 6


def test_the_tiers_filter_and_a_card_is_looked_up(guide):
    store_results()
    tiers = guide("--colors", "g", "--rarity", "c", "--type", "instant", "--json").record["tiers"]
    assert [tier["card"] for tier in tiers] == ["Mossy Charm"]
    card = guide("--card", "sty cha", "--json").record
    assert (card["card"], next(iter(card["by_colors"]))) == ("Misty Charm", "UR")
    assert "until end of turn" in guide("--card", "sty cha").out
    assert guide("--card", "charm").refused("could be")
    assert guide("--colors", "Q").refused("WUBRG")
    assert guide("--type", "hat").refused("creature")


def test_the_forecast_is_used_when_asked_for_and_no_result_with_it():
    real, forecast = (draftbot.set_guide("BLB", source=source) for source in (None, "forecast"))
    assert {row.source for row in [*forecast.tiers, *forecast.archetypes]} == {"forecast"}
    assert not any(tier.games or tier.by_colors for tier in forecast.tiers)
    assert (real.source, real.archetypes[0].source, forecast.too_early) == (
        "results",
        "results",
        [],
    )
    assert real.tiers[0].win_rate == pytest.approx(
        statistics_for("BLB")[real.tiers[0].card].gih_win_rate, abs=0.01
    )
    for pair in (*real.archetypes, *forecast.archetypes):
        spells = Counter({name: n for name, n in pair.deck.items() if not real.cards[name].is_land})
        assert (sum(pair.deck.values()), spells.total()) == (40, 23)
        assert (
            sum(n for name, n in spells.items() if "Creature" in real.cards[name].type_line) >= 14
        )


def test_a_set_with_no_data_gets_a_message_and_still_its_tricks(run, monkeypatch):
    monkeypatch.setattr("draftbot.study.guide.set_guide._forecast", lambda *_, **__: None)
    ran = run("guide", "GRN")
    assert (ran.code, "Neither results nor" in ran.out, "play around" in ran.out) == (0, True, True)
    assert run("guide", "GRN", "--source", "results").refused("draftbot fetch GRN")
    assert run("guide", "NONE").refused("no cards for set NONE")


def test_its_page_stands_alone_and_keeps_names_as_text(guide, tmp_path):
    store_results()
    assert guide("--html", tmp_path / "guide.html").code == 0
    page = (tmp_path / "guide.html").read_text("utf-8")
    assert ("Colour pairs" in page, MARKUP in page, "&lt;img src=x" in page) == (True, False, True)
    assert not re.search(r"<img|<script|<link|url\(|href=", page)


def test_the_routes_give_the_same(site, guide):
    store_results()
    assert site.ask("/api/guide/ZZZ").json == guide("--json").record
    assert site.ask("/api/guide/zzz/card?name=mossy+her").json["text"] == "Flying"
    assert site.ask("/api/guide/NONE").refused(422, "On hand")
