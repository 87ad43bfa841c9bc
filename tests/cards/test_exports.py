"""One pool as each deck builder exports it: two Herons in the deck, a Pup beside it, Ebb outside."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import AmbiguousCardError, FormatError, UnknownCardError, collect_notices
from draftbot.cards.cubes import read_cube
from draftbot.cards.lists import Matcher, entries_of, main_deck, parse_list, resolve
from draftbot.cards.names import arena_name
from draftbot.cards.sources import from_scryfall
from draftbot.cards.store import CatalogStore
from draftbot.drafting.boosters import boosters_for
from tests.invented import scryfall_card, two_faced
from tests.mangling import mangled


def held(name, count=1, **more):
    return {"quantity": count, "card": {"name": name, "oracleCard": {"name": name}}, **more}


def moxfield_board(*card):
    return {"id": {"quantity": held(*card)["quantity"], "card": {"name": card[0]}}}


MOXFIELD_BOARDS = {
    "mainboard": moxfield_board("Misty Heron", 2),
    "sideboard": moxfield_board("Mossy Pup"),
    "maybeboard": moxfield_board("Ebb"),
}
WITH_MAYBEBOARD = {
    "archidekt": "1x Mossy Pup (zzz) 3 [Sideboard,Dogs] ^Have,#37d67a^\n"
    "2x Misty Heron (zzz) 12 *F* [Tokens]\n1x Ebb (zzz) 1 [Maybeboard{noDeck}{noPrice},Draw]",
    "archidekt's own category": "2x Misty Heron [Birds{top}]\n1x Ebb [Cut{noDeck}]\n"
    "1x Mossy Pup [Sideboard{noDeck}]",
    "archidekt headings": "Maybeboard\n1x Ebb\n\nSideboard\n1x Mossy Pup\n\nWings\n2x Misty Heron\n",
    "archidekt csv": "Quantity,Name,Category\n2,Misty Heron,Birds\n1,Mossy Pup,Sideboard\n"
    "1,Ebb,Maybeboard\n",
    "archidekt bare csv": '2,"Misty Heron",zzz,Birds\n1,Mossy Pup,zzz,Sideboard\n1,Ebb,zzz,Maybeboard',
    "archidekt json": json.dumps(
        {
            "categories": [{"name": "Cut", "includedInDeck": False}],
            "cards": [
                held("Misty Heron", 2, categories=["Birds"]),
                held("Mossy Pup", categories=["Sideboard"]),
                held("Ebb", categories=["Cut"]),
            ],
        }
    ),
    "moxfield": "2 Misty Heron (ZZZ) 12 *F* #2-drop #!Mine\n\nSIDEBOARD:\n1 Mossy Pup (PLST) ZZZ-3\n"
    "\nCONSIDERING:\n1 Ebb / Flood (ZZZ) 1",
    "moxfield json": json.dumps(
        {"boards": {name: {"cards": cards} for name, cards in MOXFIELD_BOARDS.items()}}
    ),
    "older moxfield json": json.dumps({"main": {"name": "Ebb"}, **MOXFIELD_BOARDS}),
    "forge": "[metadata]\nName=Ebb\n[Avatar]\n\n[Main]\n1 Misty Heron+|ZZZ|1\n"
    "1 Misty Heron|ZZZ|[12]\n[Sideboard]\n1 Mossy Pup|ZZZ\n[Conspiracy]\n1 Ebb|ZZZ\n[Planes]\n",
    "cockatrice": '<?xml version="1.0"?>\n<cockatrice_deck version="1"><deckname>A</deckname>'
    '<zone name="side"><card number="1" name="Mossy Pup"/></zone>'
    '<zone name="main"><card number="2" name="Misty Heron"/></zone>'
    '<zone name="tokens"><card number="1" name="Ebb"/></zone></cockatrice_deck>',
    "cockatrice text": "// Birds\n\n// 2 Maindeck\n// 2 Creature\n2 Misty Heron\n\n\n// 1 Sideboard\n"
    "// 1 Creature\nSB: 1 Mossy Pup\n\n// 1 Tokens\n1 Ebb\n",
    "deckstats": "//Main\n2 [ZZZ#12] Misty Heron\n\n//Sideboard\n1 Mossy Pup\n\n//Maybeboard\n1 Ebb",
    "groups inside boards": "Sideboard (1)\nCreatures\n1 Mossy Pup\n\nMaybeboard: 1\n\nSpells\n1 Ebb\n"
    "\nMain deck\n\nCreatures (2)\n2 Misty Heron",
    "groups beside boards": "Maybeboard\n1 Ebb\n\nSideboard\n1 Mossy Pup\n\nCreature\n2 Misty Heron",
}
EXPORTS = WITH_MAYBEBOARD | {
    "xmage": "NAME:Birds\nAUTHOR:\n2 [ZZZ:12*] Misty Heron\nSB: 1 [ZZZ:3a] Mossy Pup\n"
    "LAYOUT MAIN:(1,1)(NONE,false,50)|([ZZZ:12],[ZZZ:12])\nLAYOUT SIDEBOARD:(0,0)(NONE,false,50)|",
    "sealeddeck": '{"poolId": "a", "sideboard": [], "hidden": [{"name": "Mossy Pup", "count": 1}], '
    '"deck": [{"name": "Misty Heron", "count": 2}]}',
    "fenced json": "```json\n// mine\n"
    '{"deck": {"Misty Heron": 2}, "sideboard": ["Mossy Pup"]}\n```',
    "arena companion": "Companion\n1 Mossy Pup\n\nDeck\n2 Misty Heron\n\nSideboard\n1 Mossy Pup",
    "french arena": "Deck\n2 Héron brumeux (ZZZ) 12\n\nRéserve\n1 Chiot moussu (ZZZ) 3",
    "japanese arena": "デッキ\n2 霧のサギ (ZZZ) 12\n\nサイドボード\n1 苔の子犬 (ZZZ) 003",
}


@pytest.fixture
def numbered(catalog):
    numbers = {"Misty Heron": "ZZZ 12", "Mossy Pup": "ZZZ 3"}
    return catalog.with_cards(
        replace(catalog.find(name), printings=(number,)) for name, number in numbers.items()
    )


def names(entries, catalog):
    return Counter(card.name for card in resolve(entries, catalog))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("form", EXPORTS)
def test_boards_mean_what_they_mean_at_their_source(numbered, tmp_path, form, ending):
    text = EXPORTS[form].replace("\n", ending)
    with collect_notices() as notices:
        entries = parse_list(text, "list")
    assert names(main_deck(entries), numbered) == {"Misty Heron": 2}
    assert names(entries, numbered) == {"Misty Heron": 2, "Mossy Pup": 1}
    assert ["Ebb" in notice for notice in notices] == [True] * (form in WITH_MAYBEBOARD)
    (tmp_path / "cube").write_bytes(text.encode())
    cube = read_cube(tmp_path / "cube").cards
    assert names([card.entry for card in cube], numbered) == {"Misty Heron": 2}


@given(st.sampled_from(list(EXPORTS.values())).flatmap(mangled))
def test_a_mangled_export_gives_entries_or_our_error(content):
    try:
        entries = parse_list(content.decode(errors="replace"), "list")
    except FormatError:
        entries = []
    assert all(entry.copies >= 0 for entry in entries)


def test_the_text_of_an_export_means_the_same_when_a_program_passes_it(catalog):
    entries = entries_of(EXPORTS["archidekt"], "deck")
    assert names(main_deck(entries), catalog) == {"Misty Heron": 2}


def test_only_archidekts_first_category_takes_a_card_out_of_the_deck():
    with collect_notices() as notices:
        assert main_deck(parse_list("1x Ebb (zzz) 1 [Draw,Sideboard]", "list"))
    assert 'its first category is "Draw"' in notices[0]


def test_another_language_is_named_as_the_cause_where_numbers_do_not_help(numbered):
    entries = parse_list("Mazo\n7 Bosque (ANB) 112\n1 Garza (ZZZ) 12\n1 Mosto Pop (ZZZ) 99", "deck")
    assert names(entries[:2], numbered) == {"Forest": 7, "Misty Heron": 1}
    with pytest.raises(UnknownCardError, match=r"(?s)line 4: .*another language") as refusal:
        resolve(entries, numbered)
    assert "Did you mean" not in str(refusal.value)


def test_a_number_does_not_overrule_the_english_name_of_another_card(numbered):
    with pytest.raises(UnknownCardError, match="That is a card of"):
        resolve(parse_list("1 Stock Up (ZZZ) 12", "deck"), numbered)


def test_a_foreign_export_tells_its_set_by_its_codes(run, tmp_path):
    (tmp_path / "pack").write_text("1 Uno (SOS) 72\n1 Dos (SOS) 135\n", encoding="utf-8")
    advice = run("pick", tmp_path / "pack", "--json").record
    assert {pick["card"] for pick in advice["picks"]} == {"Adventurous Eater", "Tome Blast"}
    (tmp_path / "pack").write_text("Mazo\n1 Uno\n1 Dos\n", encoding="utf-8")
    assert run("pick", tmp_path / "pack").refused("another language")


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    "first",
    ["Misty Herom", "Herom", "Stock Up", "Heron", "Pack Leader", "Pick 1: Misty Heron, foil"],
)
def test_a_first_line_that_could_be_a_card_is_never_dropped(catalog, first, gap):
    catalog = catalog.with_cards([replace(catalog.find("Misty Pup"), name="Pack Leaper")])
    with pytest.raises((UnknownCardError, AmbiguousCardError), match="line 1"):
        resolve(parse_list(f"{first}\n{gap}1 Mossy Pup (ZZZ) 3\n1 Ebb", "pack"), catalog)


def test_a_card_of_no_set_on_hand_is_no_title_of_a_pack(catalog):
    with pytest.raises(UnknownCardError, match="line 1"):
        resolve(parse_list("Myr Nonesuch\n1 Mossy Pup\n1 Ebb", "pack"), catalog)


@pytest.mark.parametrize("text", ["My pack 2\n1 Ebb", "Friday\n\nEbb", "Friday\n40 Ebb"])
def test_a_title_is_passed_over_with_a_notice(catalog, text):
    with collect_notices() as notices:
        assert set(names(parse_list(text, "list"), catalog)) == {"Ebb // Flood"}
    assert "taken for a title" in notices[0]


def test_a_refusal_names_every_bad_line_of_every_list(catalog):
    pack, pool = parse_list("Nonesuch\nEbb\nStock Up", "pack"), parse_list("Ebb\nHeron", "pool")
    with (
        pytest.raises(UnknownCardError, match=r"(?s)3 lines.*pack line 1.*line 3.*pool line 2"),
        Matcher(catalog) as matcher,
    ):
        list(map(matcher.cards, [pack, pool]))
    with pytest.raises(FormatError, match=r"(?s)line 1: .*line 3: "):
        parse_list("999 Ebb\n1 Ebb\n-1 Ebb", "pool")


@pytest.mark.parametrize(
    ("typed", "near"),
    [("Llanura", []), ("Garza brumosa", []), ("Msity Heron", ["Misty Heron"]), ("Tinkr's", None)],
)
def test_a_name_is_suggested_only_when_it_is_near(catalog, typed, near):
    assert catalog.near(typed) == (["Zörba, the Tinker's Aunt"] if near is None else near)


def test_a_chaos_pool_is_built_when_that_is_asked_for(run):
    store = CatalogStore()
    pool = [card.name for code in ("SOS", "DSK", "BLB") for card in store.catalog(code).cards[:15]]
    assert run("build", "; ".join(pool)).refused("Remove the cards of other sets", "CUSTOM")
    built = run("build", "; ".join(pool), "--set", "CUSTOM", "--json").record
    assert sum(built["deck"].values()) == 40


@pytest.mark.parametrize(
    ("keywords", "written"), [([], "Ebb // Flood"), (["Aftermath"], "Ebb /// Flood")]
)
def test_split_cards_are_exported_as_arena_spells_them(keywords, written):
    card = two_faced(scryfall_card("Ebb"), scryfall_card("Flood"), "split", keywords=keywords)
    assert arena_name(from_scryfall(card)) == written


COMMONS = "Misty Heron\n3 Mossy Pup (ZZZ) 3\n"
CUSTOM = '[CustomCards]\n[\n{"name": "Home Brew", "mana_cost": "2B", "type": "Creature"}\n]\n'
SLOTS = [{"name": "Common", "count": 4}, {"name": "R", "count": 1, "sheets": [{"name": "Rare"}]}]
UNCOUNTED = f"[Common]\n{COMMONS}\n# gold\n[Rare]\nHome Brew\n"
SHEETED = {
    "counts": f"{CUSTOM}[Common(4)]\n{COMMONS}[Rare(1)]\nHome Brew\n",
    "older layouts": f"{CUSTOM}[Layouts]\n- Usual (1)\n  4 Common\n  1 Rare\n{UNCOUNTED}",
    **{
        form: f"[Settings]\n{json.dumps({'layouts': {'Usual': {'weight': 1, 'slots': slots}}})}\n"
        + CUSTOM
        + UNCOUNTED
        for form, slots in (("layouts", {"Common": 4, "Rare": 1}), ("slots with sheets", SLOTS))
    },
}


@pytest.mark.parametrize("form", SHEETED)
def test_a_draftmancer_cube_is_dealt_by_its_sheets(run, tmp_path, card_file, form):
    (tmp_path / "cube.txt").write_text(SHEETED[form])
    stored = run("fetch", "mine", "--list", tmp_path / "cube.txt", "--cards", card_file, "--json")
    assert (stored.record["cards"], stored.record["custom"]) == (3, ["Home Brew"])
    cube = CatalogStore().catalog("MINE")
    packs = boosters_for(cube).deal(cube, 20, 1, cube.pack_size, np.random.default_rng(0))
    dealt = {tuple(sorted(cube.cards[at].name for at in pack)) for (pack,) in packs}
    assert dealt == {("Home Brew", "Misty Heron", *["Mossy Pup"] * 3)}


@given(st.sampled_from(list(SHEETED.values())).flatmap(mangled))
def test_a_mangled_cube_gives_cards_or_our_error(tmp_path, content):
    (tmp_path / "cube").write_bytes(content)
    try:
        layouts = read_cube(tmp_path / "cube").layouts
    except FormatError:
        layouts = []
    assert all(weight > 0 for weight, _ in layouts)
