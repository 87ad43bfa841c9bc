import json
import re
from collections import Counter

import pytest

import draftbot
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.cards.statistics import CardStatistics, remember_statistics, statistics_for
from draftbot.web.report import to_html
from tests.invented import scryfall_card, set_cards, two_faced
from tests.table.conftest import MARKUP
from tests.table.results import COLORS, KINDS, store_results
from tests.table.test_archetypes import HOUSES, factions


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
    assert (best["source"], best["better_here"]) == ("card results", [])
    assert "estimated from their" in " ".join(guide().out.split())


def test_archetypes_are_ranked_only_as_far_as_they_can_be_told_apart(guide):
    store_results(by_pair=False)
    rows = guide("--json").record["archetypes"]
    assert [(row["colors"], row["ranks"]) for row in rows] == [(p, None) for p in COLOR_PAIRS]
    assert "too close to rank" in guide().out
    store_results()
    first, *others = guide("--json").record["archetypes"]
    assert (first["colors"], first["rank"]) == ("UG", "1")
    assert {row["rank"] for row in others if row["colors"] != "UR"} <= {"2 to 10", "3 to 10"}


def test_without_picks_nothing_is_said_of_what_people_take(guide):
    rates = {f"{color} {kind}": KINDS[kind][0] for color in COLORS for kind in KINDS}
    remember_statistics("ZZZ", {name: CardStatistics(rate, 40_000) for name, rate in rates.items()})
    found = guide("--json").record
    assert (found["source"], found["too_early"], found["too_late"]) == ("results", [], [])
    assert "people" not in guide().out.lower()


def test_a_factions_cards_are_key_in_it_alone_and_its_deck_plays_them(run, tmp_path):
    ability = "{W}{U}{B}, {T}: Draw a card."
    more = [
        scryfall_card("Velm Idol", "{2}", "Artifact", ability, rarity="uncommon"),
        scryfall_card("Velm Usher", "{2/W}{2/U}{2/B}"),
        scryfall_card("Plain Idol", "{2}", "Artifact"),
    ]
    cards = [*set_cards(), *factions(HOUSES), *more]
    (tmp_path / "cards.json").write_text(json.dumps(cards))
    rates = {card["name"]: 0.55 for card in cards} | {card["name"]: 0.7 for card in more}
    remember_statistics("ZZZ", {name: CardStatistics(rate, 40_000) for name, rate in rates.items()})
    found = draftbot.set_guide("ZZZ", cards=[tmp_path / "cards.json"])
    assert [found.card(card["name"]).key_in for card in more] == [["WUB"], ["WUB"], []]
    velm = next(row for row in found.archetypes if row.name == "Velm")
    assert (sum(velm.deck.values()), velm.signposts[0] in velm.deck) == (40, True)


def test_a_plan_names_what_the_gold_cards_reward_or_else_their_keyword(tmp_path):
    payoff = "Whenever you gain life, put a +1/+1 counter on this creature."
    more = [
        *(scryfall_card(f"Leech {at}", "{W}{B}", text=payoff) for at in "AB"),
        *(scryfall_card(f"Medic {at}", "{W}", text="Lifelink") for at in "ABC"),
        *(scryfall_card(f"Bard {at}", "{U}{R}", keywords=["Encore"]) for at in "ABCDE"),
    ]
    (tmp_path / "cards.json").write_text(json.dumps([*set_cards(), *more]))
    found = draftbot.set_guide("ZZZ", cards=[tmp_path / "cards.json"])
    plans = {row.colors: row.plan for row in found.archetypes}
    assert re.match("Gain life for payoffs such as Leech . and Leech .", plans.pop("WB"))
    assert plans.pop("UR").startswith("Build around Encore cards such as Bard")
    assert all(plan.startswith("Play its best cards") for plan in plans.values())


def test_a_spell_that_cannot_be_cast_from_hand_is_no_trick(run, tmp_path):
    def creature(name, layout, spell_type):
        spell = scryfall_card(f"{name}'s Jolt", "{R}", spell_type)
        return two_faced(scryfall_card(name, "{3}{R}"), spell, layout)

    more = [
        creature("Pupil", "prepare", "Instant"),
        creature("Rover", "adventure", "Instant — Adventure"),
    ]
    (tmp_path / "cards.json").write_text(json.dumps([*set_cards(), *more]))
    tricks = run("guide", "ZZZ", "--cards", tmp_path / "cards.json", "--json").record["tricks"]
    costs = {trick["card"]: trick["mana_cost"] for trick in tricks}
    assert (costs["Rover"], "Pupil" in costs) == ("{R}", False)


@pytest.mark.parametrize("narrowing", [("U",), ("M", "mythic"), ("", "", "instant")])
def test_a_narrowed_guide_is_still_a_page_and_knows_every_card(card_file, narrowing):
    store_results()
    narrowed = draftbot.set_guide("ZZZ", cards=[card_file]).only(*narrowing)
    assert to_html(narrowed).count("when in hand, from") == sum(t.games > 0 for t in narrowed.tiers)
    assert narrowed.card("Mossy Heron").games == 40_000


def test_search_goes_by_name_then_text_then_forgives_a_typo(site, guide):
    def found(text):
        return site.ask(f"/api/guide/ZZZ/search?text={text}").json

    assert found("zorba") == {"cards": ["Zörba, the Tinker's Aunt"], "note": ""}
    assert {name.split()[1] for name in found("draw+three")["cards"]} == {"Colossus"}
    assert len(found("%2B1/%2B2")["cards"]) == 5
    assert found("mosy+heorn")["cards"] == ["Mossy Heron"]
    assert found("qqqq") == {"cards": [], "note": 'No card of ZZZ fits "qqqq".'}
    assert guide("--card", "mosy heorn", "--json").record["card"] == "Mossy Heron"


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
    warned = {tier.card for tier in forecast.tiers if "Not all of its text" in tier.summary}
    assert 0 < len(warned) < len(forecast.tiers) / 5
    assert warned == {tier.card for tier in forecast.tiers if not tier.is_exact}
    assert not any("Not all" in tier.summary for tier in real.tiers if tier.source == "results")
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
        assert (sum(pair.deck.values()), 22 <= spells.total() <= 24) == (40, True)
        assert set(pair.colors) <= set("".join(real.cards[name].colors for name in spells))
        assert (
            sum(n for name, n in spells.items() if "Creature" in real.cards[name].type_line) >= 12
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


@pytest.mark.parametrize("source", [None, "forecast"])
def test_a_plan_names_its_own_mechanic_and_not_one_of_the_whole_set(source):
    plans = {row.colors: row.plan for row in draftbot.set_guide("SOS", source=source).archetypes}
    assert "repartee" in plans["WB"]
    assert "opus" in plans["UR"]


def test_a_card_that_counts_colours_is_key_in_no_pair_and_a_pair_is_warned_of_it(tmp_path):
    omen = scryfall_card("Wide Omen", "{3}{G}", keywords=["Converge"])
    more = [omen, scryfall_card("Plain Omen", "{3}{G}")]
    (path := tmp_path / "cards.json").write_text(json.dumps(cards := [*set_cards(), *more]))
    rates = {card["name"]: 0.55 for card in cards} | {card["name"]: 0.7 for card in more}
    remember_statistics("ZZZ", {name: CardStatistics(rate, 40_000) for name, rate in rates.items()})
    found = draftbot.set_guide("ZZZ", cards=[path])
    assert [len(found.card(card["name"]).key_in) for card in more] == [0, 4]
    assert not any("Wide Omen" in row.deck for row in found.archetypes)
    pool = ["Mossy Heron", "Misty Heron"] * 5
    picks = draftbot.Advisor.for_set("ZZZ", cards=path).pick(["Wide Omen", "Plain Omen"], pool)
    assert {pick.card: pick.drawbacks for pick in picks} == {
        "Wide Omen": ("wants three or more colours, and you are in two",),
        "Plain Omen": (),
    }


def test_no_key_card_is_said_to_do_worse_there():
    rows = draftbot.set_guide("DSK").archetypes
    assert any(row.worse_here for row in rows)
    assert not any(mover.card in row.key_cards for row in rows for mover in row.worse_here)


def test_a_cards_entry_gives_the_rate_that_a_pack_shows():
    found, advisor = draftbot.set_guide("DSK"), draftbot.Advisor.for_set("DSK")
    for pick in advisor.pick([tier.card for tier in found.tiers[:15] if tier.games]):
        assert f"It won {pick.gih_win_rate:.1%} when in hand" in found.card(pick.card).summary


def test_a_forecast_has_the_figures_and_marks_that_ratings_prints(run):
    listed = run("ratings", "HOB", "--source", "forecast").out
    printed = run("guide", "HOB", "--source", "forecast", "--colors", "WUBRGMC").out
    tiers = draftbot.set_guide("HOB", source="forecast").tiers
    assert any(tier.mark for tier in tiers)
    for tier in tiers:
        row = rf"{re.escape(tier.card + tier.mark)} .* {tier.win_rate:.1%}"
        assert re.search(row, listed)
        assert re.search(row, printed)
    assert "* Not all of its text" in printed


def test_the_costs_of_a_cards_halves_are_kept_apart_on_the_page(tmp_path):
    halves = (scryfall_card(name, "{1}{U}", "Sorcery") for name in ("Hither", "Yon"))
    cards = [*set_cards(), two_faced(*halves, "split")]
    (path := tmp_path / "cards.json").write_text(json.dumps(cards))
    assert re.search(r">U</span>/<span[^>]*>1<", to_html(draftbot.set_guide("ZZZ", cards=[path])))
