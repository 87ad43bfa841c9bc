import random

import pytest

from draftbot.cards.lookup import CardLookup
from draftbot.cards.set_finder import SetFinder
from draftbot.cards.set_names import NO_SET
from draftbot.cards.store import CatalogStore, bundled_keys


@pytest.fixture(scope="module")
def finder():
    return SetFinder()


def names_of(finder, code, count):
    names = [card.name for card in finder.store.catalog(code) if not card.is_land]
    return random.Random(code).sample(names, count)


def longest_word(name):
    return max(name.replace(",", "").split(), key=len).lower()


def test_parts_of_names_tell_each_bundled_set_in_spite_of_a_stray(finder):
    codes = list(bundled_keys())
    for code, other in zip(codes, [*codes[1:], codes[0]], strict=True):
        typed = [*names_of(finder, other, 1), *map(longest_word, names_of(finder, code, 8))]
        assert finder.likeliest(typed) == [code]


def test_cards_of_many_sets_are_of_no_set(finder):
    names = [name for code in ("BLB", "KTK", "LTR", "SOS") for name in names_of(finder, code, 3)]
    assert finder.likeliest(names) == [NO_SET]


def test_unknown_names_are_not_of_the_set_of_their_one_reprint(finder):
    assert finder.likeliest(["Stock Up", *(f"Qqq{at}x Xxx" for at in range(12))]) == []


def test_a_cube_is_no_set_even_if_all_its_cards_are(finder):
    assert finder.cube_of(names_of(finder, "BLB", 15)) == NO_SET


def test_names_that_start_with_a_part_come_before_those_that_only_hold_it():
    keys = CardLookup(CatalogStore(), lambda: None).keys_with("storm")
    starts = [key.startswith("storm") for key in keys]
    assert starts == sorted(starts, reverse=True)
    assert set(starts) == {True, False}
