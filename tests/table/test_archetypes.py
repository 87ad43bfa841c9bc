"""A set's own archetypes, and those that a pool is heading for."""

import json

import pytest

import draftbot
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.models.archetypes import archetypes_of
from tests.invented import NAMES, scryfall_card, set_cards
from tests.table.browser import expect, fits_a_phone, needs_chromium
from tests.table.results import store_results

HOUSES = {"WUB": "Velm", "UBR": "Orsk", "BRG": "Tharn", "WRG": "Quill", "WUG": "Ysolt"}
SCHOOLS = {"WB": "Inkwell", "WR": "Relic", "UR": "Spark", "UG": "Spiral", "BG": "Mulch"}


def gold(name, colors, rarity="uncommon"):
    return scryfall_card(name, "".join(f"{{{color}}}" for color in colors), rarity=rarity)


def factions(names):
    kinds = {"Envoy": "common", "Captain": "uncommon", "Elder": "uncommon"}
    return [gold(f"{names[c]} {kind}", c, kinds[kind]) for c in names for kind in kinds]


@pytest.fixture
def with_cards(tmp_path):
    def write(more):
        (tmp_path / "more.json").write_text(json.dumps([*set_cards(), *more]))
        return tmp_path / "more.json"

    return write


@pytest.fixture
def found(with_cards):
    def find(more):
        context = draftbot.Advisor.for_set("ZZZ", cards=[with_cards(more)]).context
        return {archetype.colors: archetype.name for archetype in archetypes_of(context)}

    return find


def test_a_set_of_five_pairs_has_those_alone_under_its_own_names(found):
    assert found([*factions(SCHOOLS), gold("Stray Sphinx", "WU", "rare")]) == SCHOOLS


def test_three_colour_factions_come_first(found):
    assert dict([*found(factions(HOUSES)).items()][:5]) == HOUSES


def test_a_few_gold_cards_make_no_archetype_and_a_cycle_no_name(found):
    rares = [gold(f"{name} Dragon", colors, "rare") for colors, name in HOUSES.items()]
    cycle = [gold(f"{name} Bridge", colors) for colors, name in SCHOOLS.items()]
    archetypes = found([*rares, *cycle])
    assert (tuple(archetypes), archetypes["WB"]) == (COLOR_PAIRS, "White-black")


def test_a_pair_that_people_play_is_an_archetype_without_gold_cards(found):
    store_results()
    assert tuple(found(factions(SCHOOLS))) == COLOR_PAIRS


def test_the_likely_archetypes_follow_the_pool(run, with_cards):
    def pick(pool, *options):
        cards = with_cards(factions(HOUSES))
        return run("pick", "Mossy Pup", "--pool", "; ".join(pool), "--cards", cards, *options)

    def likely(pool):
        return {row["colors"]: row["chance"] for row in pick(pool, "--json").record["archetypes"]}

    pair = [name for name in NAMES if name.startswith(("Misty", "Murky"))]
    house = [*pair, *["Velm Envoy", "Velm Elder", "Gleaming Verdict", "Gleaming Heron"] * 3]
    assert likely([]) == {}
    assert all("U" in colors and chance < 0.5 for colors, chance in likely(pair[:1]).items())
    assert likely(pair)["UB"] > 0.6
    assert likely(house)["WUB"] > 0.6
    assert likely(house) == likely(house[::-1])
    assert "Likely Velm (WUB)" in pick(house).out


@needs_chromium
def test_the_page_shows_them(site, page):
    page.goto(f"{site.address}/#pick")
    page.get_by_label("The pack").fill("Mossy Pup")
    page.get_by_label("Your picks so far").fill("3 Misty Heron\n3 Murky Verdict")
    page.get_by_role("button", name="Rank the pack").click()
    panel = page.locator('[data-key="Where your pool is heading"]')
    expect(panel).to_contain_text("Blue-black")
    assert fits_a_phone(page)
