from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import DraftbotError
from draftbot.cards.lists import entries_of, resolve
from draftbot.drafting.deck import LARGEST_DECK
from draftbot.games.magic import state
from tests.invented import NAMES

SPELLS = NAMES[:-1]


def cards(playable, names):
    return resolve(entries_of(names), playable.catalog)


@given(st.lists(st.sampled_from(SPELLS), min_size=20, max_size=120))
def test_any_pool_gives_forty_legal_cards(playable, names):
    deck = playable.builder.build(cards(playable, names))
    drafted = Counter(card.name for card in (*deck.main, *deck.spare) if not card.is_basic_land)
    assert (len(deck.main), drafted) == (40, Counter(names))
    lands = {card.color_identity for card in deck.main if card.is_land}
    assert all(card.playable_in("".join(lands)) for card in deck.main if not card.is_land)
    for other in playable.builder.alternatives(cards(playable, names), deck).values():
        assert Counter(other.aligned_with(deck).cards) == Counter(other.cards)


def test_the_deep_colours_are_played_and_the_lands_follow_the_costs(playable):
    names = [n for n in SPELLS if n.startswith("Mossy")] * 3 + [n for n in SPELLS if "Misty" in n]
    deck = playable.builder.build(cards(playable, [*names, "Murky Pup", "Blazing Charm"]))
    assert deck.colors == "UG"
    assert deck.cards["Forest"] > deck.cards["Island"] >= 4
    assert deck.to_arena().startswith("Deck\n")
    assert "Murky Pup" in deck.to_arena().split("Sideboard")[1]


@pytest.mark.parametrize(("size", "words"), [(19, "at least 20"), (151, "150 is the most")])
def test_a_pool_too_small_or_too_large_is_refused(playable, size, words):
    with pytest.raises(DraftbotError, match=words):
        playable.builder.build(cards(playable, (SPELLS * 9)[:size]))


def test_the_largest_deck_fits_the_engine():
    assert LARGEST_DECK <= state.LARGEST_DECK
