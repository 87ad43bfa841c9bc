import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import FormatError
from draftbot.cards.cubes import read_cube
from draftbot.cards.store import CatalogStore
from draftbot.games.magic.effect_tables import effects_for
from tests.datasets import logs
from tests.invented import NAMES, set_cards
from tests.mangling import mangled, retyped

OWN = {
    "cmc": 3,
    "type_line": "Creature - Yeti",
    "colors": ["U", "R"],
    "custom_name": "Homemade Yeti",
}
YETI = {"name": "Homemade Yeti", "mana_cost": "{1}{U}{R}", "type": "Creature", "subtypes": ["Yeti"]}
EXPORTS = {
    "csv": "name,CMC,Type,Color,Rarity,maybeboard,Notes\n"
    + '"Misty Pup",1,"Creature - Dog",U,common,false,"two\nlines"\n' * 2
    + '"Homemade Yeti",3,"Creature - Yeti",UR,rare,false,\n"Ebb",1,Instant,U,common,true,\n',
    "json": json.dumps(
        {
            "cards": {
                "mainboard": [*[{"details": {"name": "Misty Pup"}}] * 2, OWN],
                "maybeboard": [OWN],
            }
        }
    ),
    "draftmancer": json.dumps({"carddata": {"a": {"name": "Misty Pup"}, "b": YETI}}),
    "text": "# mainboard\nMisty Pup\nMisty Pup\nHomemade Yeti\n\n# maybeboard\nEbb\n",
}


@pytest.fixture
def scryfall(site):
    def collection(body):
        wanted = {identifier["name"] for identifier in body["identifiers"]}
        return {"data": [card for card in set_cards() if card["name"].split(" // ")[0] in wanted]}

    site.pages["/cards/collection"] = collection


@pytest.mark.usefixtures("scryfall")
@pytest.mark.parametrize("form", EXPORTS)
def test_every_export_gives_the_cube_with_its_custom_card(run, tmp_path, form):
    (tmp_path / "cube").write_text(EXPORTS[form])
    record = run("fetch", "My Cube", "--list", tmp_path / "cube", "--json").record
    assert [card.name for card in CatalogStore().catalog("my cube")] == [
        "Homemade Yeti",
        "Misty Pup",
    ]
    assert record["without_features" if form == "text" else "custom"] == ["Homemade Yeti"]
    ran = run("pick", "Misty Pup", "Homemade Yeti", "--json")
    assert ("No cost, type or text" in ran.err) == (form == "text")
    best, other = ran.record["picks"]
    assert {best["mana_cost"], other["mana_cost"]} == {"{U}", "" if form == "text" else "{1}{U}{R}"}


@pytest.mark.usefixtures("scryfall")
def test_a_cubes_name_works_as_a_set_code(run, tmp_path, monkeypatch):
    (tmp_path / "cube").write_bytes("\n".join(["Cube list 2026", *NAMES]).encode())
    assert run("fetch", "toy-cube", "--list", tmp_path / "cube", "--json").record["cards"] == len(
        NAMES
    )
    pool = run("draft", "toy-cube", "--pods", 1, "--json").record["pool"]
    assert sum(pool.values()) == 45
    (tmp_path / "log").write_bytes(logs.mtgo(logs.pod(), ["C01"] * 3).encode())
    assert run("score", "toy-cube").refused("draftbot import")
    run("import", tmp_path / "log")
    assert run("score", "toy-cube", "--json").record["picks"] == 12
    rated = run("ratings", "toy-cube", "--source", "picks", "--json").record["cards"]
    assert sum(card["times_picked"] for card in rated) == 12

    monkeypatch.setenv("DRAFTBOT_OFFLINE", "1")
    assert not run("fetch", "toy-cube", "--list", tmp_path / "cube", "--json").record[
        "without_features"
    ]


def test_offline_a_cube_borrows_cards_and_their_effects_from_the_sets_on_hand(run, tmp_path):
    card = CatalogStore().catalog("DSK").cards[0]
    (tmp_path / "cube").write_text(card.name)
    assert "OFFLINE" in run("fetch", "mine", "--list", tmp_path / "cube").err
    assert CatalogStore().catalog("MINE").cards[0].features == card.features
    original = effects_for(CatalogStore().catalog("DSK"))[card.name]
    assert effects_for(CatalogStore().catalog("MINE")) == {card.name: original}


def test_a_bad_request_stores_nothing(run, tmp_path, home):
    (tmp_path / "cube").write_text("Nonesuch")
    assert run("fetch", "SOS", "--list", tmp_path / "cube").refused("another name")
    assert run("fetch", "../up", "--list", tmp_path / "cube").refused("not a set code")
    assert run("fetch", "mine", "--list", tmp_path / "cube").refused("Nonesuch", "--cards")
    assert not list(home.rglob("*.gz"))


@given(st.sampled_from(list(EXPORTS.values())).flatmap(mangled) | retyped(EXPORTS["json"]))
def test_a_mangled_export_gives_cards_or_our_error(tmp_path, content):
    (tmp_path / "cube").write_bytes(content)
    try:
        listed = read_cube(tmp_path / "cube").cards
    except FormatError:
        return
    assert all(item.entry.copies > 0 for item in listed)
