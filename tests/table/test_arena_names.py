"""A set whose cards Arena shows by other names than those on paper."""

import gzip
import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from draftbot.arena.card_database import ArenaDatabase
from draftbot.cards.arena_names import as_in_arena, note_arena_names, own_arena_names
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.sources import from_mtgjson, from_scryfall
from draftbot.cards.store import CatalogStore
from draftbot.datasets.formats.draft_log import write_log
from tests import invented
from tests.table.arena import DRAFT, up_to_pack, write_database

PAPER = re.compile("Gleaming|Misty|Murky|Blazing|Mossy|Quiet")
PAGE = {"x_draftbot_page": "none"}
PACK = ["Mossy Pup", "Misty Heron", "Murky Colossus"]


def in_arena(name):
    return PAPER.sub(lambda word: f"Omen{word[0][::-1].lower()}", name)


@pytest.fixture(scope="module")
def card_file(tmp_path_factory):
    cards = [card | {"printed_name": in_arena(card["name"])} for card in invented.set_cards()]
    path = tmp_path_factory.mktemp("omen") / "cards.json"
    path.write_text(json.dumps(cards))
    return path


@pytest.mark.parametrize(
    ("more", "name"),
    [
        ({"printed_name": "Omen Cat", "games": ["arena"]}, "Omen Cat"),
        ({"printed_name": "Omen Cat", "games": ["paper"]}, ""),
        ({"printed_name": "Blechkatze", "lang": "de"}, ""),
        ({"printed_name": "Tin Cat"}, ""),
        ({"flavor_name": "Hero's Cat"}, ""),
    ],
)
def test_only_a_digital_english_name_is_arenas(more, name):
    assert from_scryfall(invented.scryfall_card("Tin Cat") | more).arena_name == name


def test_two_faces_go_by_the_front():
    faces = [{"name": name, "printed_name": f"Omen {name}"} for name in ("Day", "Night")]
    card = {"name": "Day // Night", "layout": "transform"}
    assert from_scryfall(card | {"card_faces": faces}).arena_name == "Omen Day"
    entry = card | {"printedName": "Omen Day // Omen Night", "availability": ["arena"]}
    assert next(from_mtgjson({"cards": [entry]})).arena_name == "Omen Day"


def test_only_whole_names_change_and_only_once():
    cards = [Card("Web", (), arena_name="Big Web"), Card.named("Web Shot")]
    with own_arena_names():
        note_arena_names(Catalog("ZZZ", cards))
        shown = as_in_arena("Web's rival, Web Shot, Webs; Web.")
        assert shown == as_in_arena(shown) == "Big Web's rival, Web Shot, Webs; Big Web."
    with own_arena_names():
        assert as_in_arena("Web") == "Web"


def test_a_pick_is_shown_as_in_arena_and_keeps_its_paper_name_for_programs(run, card_file):
    typed = ["omenyssom pu", in_arena(PACK[1]), PACK[2], "--cards", card_file]
    shown = run("pick", *typed, "--pool", "Mossy Scout; Mossy Colossus", "-v")
    assert all(in_arena(name) in shown.out for name in PACK)
    assert not PAPER.search(shown.out + shown.err)
    answer = run("pick", *typed, "--json").record
    assert {p["card"]: p["arena_name"] for p in answer["picks"]} == {n: in_arena(n) for n in PACK}
    assert not PAPER.search(" ".join([answer["reason"], *answer["notices"]]))


@pytest.fixture
def draft(tmp_path):
    write_log(tmp_path / "draft.jsonl", [DRAFT])
    return tmp_path / "draft.jsonl"


@pytest.mark.parametrize("words", [["build"], ["review", "--games", 0], ["history"]])
def test_no_paper_name_reaches_the_terminal(run, card_file, draft, words):
    for _ in range(2):  # The second time, the history is read from its cache.
        shown = run(*words, draft, "--cards", card_file)
        assert shown.code == 0, shown.err
        assert "Omen" in shown.out
        assert not PAPER.search(shown.out + shown.err)


def test_nor_a_saved_page_or_an_export(run, card_file, draft, tmp_path):
    run("review", draft, "--games", 0, "--cards", card_file, "--html", page := tmp_path / "r.html")
    text = page.read_text("utf-8")
    assert ("Omen" in text, PAPER.search(text), "&lt;" in text) == (True, None, False)
    built = run("build", draft, "--cards", card_file, "--json").record
    assert not PAPER.search(built["arena"])
    assert run("build", built["arena"], "--cards", card_file, "--json").code == 0


def test_the_page_gets_and_may_send_arenas_names(site, log):
    asked = {"pack": "; ".join(PACK)}
    shown = site.ask("/api/pick", asked, **PAGE)
    assert not PAPER.search(shown.text)
    answer = site.ask("/api/pick", asked).json
    assert answer["title"] == f"Take {in_arena(answer['take'][0])}" == shown.json["title"]
    state = {"set": "ZZZ", "seed": 1}
    first = site.ask("/api/practice", state, **PAGE).json["pack"][0]
    later = site.ask("/api/practice", state | {"picks": [first], "advised": [first]}, **PAGE)
    assert (list(later.json["pool"]["cards"]), PAPER.search(later.text)) == ([first], None)
    assert not PAPER.search(site.ask("/api/pick", {"pack": "omenyssom"}, **PAGE).text)


def test_the_live_table(run, serve, page, log, card_file):
    log.write_text(up_to_pack(4))
    shown = run("watch", "--once", log, "--think", 0, "--cards", card_file).out
    assert ("Take Omen" in shown, PAPER.search(shown)) == (True, None)
    page.goto(serve().address)
    expect(page.locator(".headline h1")).to_contain_text("Take Omen")
    assert not PAPER.search(page.locator("#live-view").inner_text())


def test_a_table_of_the_set_from_an_earlier_release_gains_them(run, home, tmp_path):
    cards = [c | {"set": "om1", "printed_name": in_arena(c["name"])} for c in invented.set_cards()]
    (tmp_path / "om1.json").write_text(json.dumps(cards))
    run("fetch", "OM1", "--cards", tmp_path / "om1.json", "--no-simulate")
    assert CatalogStore().catalog("OM1").get(PACK[0]).arena_name == in_arena(PACK[0])
    table = json.loads(gzip.decompress((path := home / "cards/OM1.json.gz").read_bytes()))
    for card in table["cards"]:
        card.pop("arena_name", None)
    path.write_bytes(gzip.compress(json.dumps(table | {"version": 2}).encode()))
    assert CatalogStore().catalog("OM1").get(PACK[0]).arena_name == in_arena(PACK[0])


def test_arenas_database_finds_a_card_by_its_twins_name(tmp_path):
    rows = [(1, "ZOM", "Omen Cat", "o1", "Creature", ""), (2, "ZPA", "Cat", "o1", "Creature", "")]
    with closing(sqlite3.connect(path := write_database(tmp_path / "c.mtga", rows))) as database:
        database.executescript(
            "ALTER TABLE Cards ADD InterchangeableTitleId INT;"
            "UPDATE Cards SET InterchangeableTitleId = 9 - TitleId"
        )
    assert Catalog("ZOM", ArenaDatabase(path).cards_of("ZOM")).get("Cat").name == "Omen Cat"
