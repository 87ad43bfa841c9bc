import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import AmbiguousCardError, DraftbotError, UnknownCardError
from draftbot.cards.lists import entries_of, parse_list, resolve
from draftbot.cards.set_finder import SetFinder
from draftbot.cards.store import CatalogStore

AUNT = "Zörba, the Tinker's Aunt"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  misty   HERON ", "Misty Heron"),
        ("zorba the tinker’s aunt", AUNT),
        (AUNT.encode().decode("latin-1"), AUNT),
        ("Z?rba, the Tinker's Aunt", AUNT),
        ("Zorba", AUNT),
        ("Ebb/Flood", "Ebb // Flood"),
        ("Ebb /// Flood", "Ebb // Flood"),
        ("Flood", "Ebb // Flood"),
        ("Quiet Miller // Loud Beast", "Quiet Miller"),
        ("Loud Beast", "Quiet Miller"),
        ("A-Misty Heron", "Misty Heron"),
        ("900000", "Gleaming Pup"),
    ],
)
def test_a_card_is_found_by_any_spelling(catalog, typed, meant):
    assert catalog.find(typed).name == meant


def test_a_name_with_words_left_out_is_the_first_suggestion(catalog):
    assert catalog.near("Zörba Aunt") == [AUNT]


def test_an_unknown_name_gets_the_nearest(catalog):
    with pytest.raises(UnknownCardError, match='Did you mean "Misty Heron"'):
        catalog.find("Misty Herron")


def test_an_ambiguous_name_gets_the_candidates(catalog):
    with pytest.raises(AmbiguousCardError, match=r"Misty Charm.*Misty Verdict"):
        catalog.find("Misty")


@given(st.text())
def test_any_text_gives_a_card_or_our_error(catalog, text):
    try:
        card = catalog.find(text)
    except DraftbotError:
        card = None
    assert card is None or card in catalog.cards


def test_every_bundled_card_has_features_and_ids_but_no_rules_text():
    finder = SetFinder()
    store = finder.store
    assert len(store.sets()) == 28
    for code in store.sets():
        catalog = store.catalog(code)
        for card in catalog:
            assert card.features
            assert card.arena_ids
            assert not any(face.text for face in card.faces)
            assert catalog.find(card.name) is card
        assert finder.likeliest(card.name for card in catalog) == [code]


def test_a_cards_own_name_beats_another_cards_second_face(run):
    names = ["Lightning Bolt", "Swords to Plowshares", "Brainstorm", "Emeritus of Conflict"]
    for pack in (names, names[::-1]):
        picks = run("pick", *pack, "--set", "CUSTOM", "--json").record["picks"]
        assert sorted(pick["card"] for pick in picks) == sorted(names)
    bolt = CatalogStore().catalog("STX").find("Lightning Bolt").arena_ids[0]
    assert run("pick", bolt, "--set", "CUSTOM", "--json").record["take"] == ["Lightning Bolt"]
    assert run("pick", "Ancestral Recall", "--set", "CUSTOM").refused("no card", "in any set")


def test_a_second_face_is_read_as_its_card_with_a_notice(run, card_file):
    record = run("pick", "Loud Beast", "--cards", card_file, "--json").record
    assert record["notices"] == ['"Loud Beast" is read as Quiet Miller.']


@pytest.mark.parametrize(
    ("line", "copies"), [("12,000 Odd Leagues", 1), ("2 12,000 Odd Leagues", 2)]
)
def test_a_name_that_opens_with_thousands_has_no_count_in_it(line, copies):
    _, entry = parse_list(f"Mossy Pup\n{line}", "pack")
    assert (entry.name, entry.copies) == ("12,000 Odd Leagues", copies)


@pytest.mark.parametrize("separator", ["\n", "; "])
def test_a_colour_word_is_a_name_whatever_separates_it(catalog, separator):
    with pytest.raises(UnknownCardError, match='no card "black"'):
        resolve(entries_of(separator.join(["Mossy Pup", "black", "Misty Pup"])), catalog)


@pytest.mark.parametrize(
    ("pack", "stray"), [(["stock", "tome bl"], "Curiosity"), (["shopkeeper", "maelstro"], "Opt")]
)
def test_a_whole_name_does_not_outweigh_a_part_in_a_short_pack(run, pack, stray):
    assert run("pick", *pack, stray).refused(f'no card "{stray}" in SOS')


def test_a_cubes_packs_have_15_cards(run):
    pool = {"Stock Up": 14}
    shown = run("pick", "Opt", "--pool", json.dumps(pool), "--set", "CUSTOM").out
    assert shown.startswith("Any set: pack 1, pick 15.")
