"""Whether a list is a pool or a deck, for real ones."""

import gzip
import json
from collections import Counter
from itertools import islice

import pytest

from draftbot.cards.catalog import with_basic_lands
from draftbot.cards.store import CatalogStore
from draftbot.decks.deck import is_a_deck


@pytest.fixture(scope="module")
def drafts(real_data):
    """The pool and the deck of each."""
    catalog = with_basic_lands(CatalogStore().catalog("SOS"))
    with gzip.open(real_data / "decks" / "built.SOS.jsonl.gz") as lines:
        rows = [*map(json.loads, islice(lines, 1000))]
    return [
        [[*map(catalog.find, Counter(row[part]).elements())] for part in ("pool", "deck")]
        for row in rows
    ]


def test_no_deck_is_taken_for_a_pool_even_with_a_card_more_or_fewer(drafts):
    for pool, deck in drafts:
        assert all(map(is_a_deck, (deck, deck[1:], [*deck, pool[0]])))


def test_no_pool_is_taken_for_a_deck(drafts):
    assert not any(is_a_deck(pool) or is_a_deck(pool[:35]) for pool, _ in drafts)


def test_hardly_a_pool_with_its_decks_basic_lands_is(drafts):
    lists = ([*pool, *(card for card in deck if card.is_basic_land)] for pool, deck in drafts)
    assert sum(map(is_a_deck, lists)) <= 3
