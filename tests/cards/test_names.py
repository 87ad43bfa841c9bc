import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import AmbiguousCardError, DraftbotError, UnknownCardError
from draftbot.cards.set_finder import SetFinder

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
