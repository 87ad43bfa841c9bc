import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import Advisor, DraftbotError
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import LARGEST_DECK
from draftbot.decks.mana_base import lands_for_curve
from draftbot.games.magic import state
from tests.invented import NAMES, scryfall_card, set_cards

FETCH = "{T}, Sacrifice this land: Search your library for a basic %s card, then shuffle."
EXTRAS = [
    scryfall_card(
        "Twin Comet",
        "{3}{R}{R}",
        "Creature — Dragon",
        "Flying",
        rarity="mythic",
        power="7",
        toughness="7",
    ),
    scryfall_card("Polite Refusal", "{1}{U}", "Instant", "Counter target spell."),
    scryfall_card("Open Road", "", "Land", FETCH % "land"),
    scryfall_card("Damp Road", "", "Land", FETCH % "Island or Swamp"),
    scryfall_card("Hot Spring", "", "Land", "{T}: Add {U} or {R}."),
]
CARDS = [*NAMES[:-1], *(card["name"] for card in EXTRAS)]


def of_color(*adjectives):
    return [name for name in NAMES if name.startswith(adjectives)]


POOL = (
    of_color("Mossy", "Gleaming") * 2
    + of_color("Misty", "Blazing")
    + ["Twin Comet", "Polite Refusal"]
)


@pytest.fixture(scope="module")
def advisor(tmp_path_factory):
    path = tmp_path_factory.mktemp("cards") / "cards.json"
    path.write_text(json.dumps(set_cards() + EXTRAS))
    return Advisor.for_set("ZZZ", cards=path)


def made_by_lands(deck):
    return "".join(card.color_identity for card in deck.main if card.is_land)


@given(
    st.lists(st.sampled_from(CARDS[:-3]), min_size=20, max_size=100),
    st.lists(st.sampled_from(CARDS[-3:]), max_size=8),
)
def test_any_pool_gives_forty_castable_cards_and_no_better_alternative(advisor, spells, lands):
    deck = advisor.build(spells + lands)
    (bots,) = builder_of(advisor.context).build_all(
        [advisor.context.evaluator.places_of([*deck.spare, *deck.main])]
    )
    for build in (deck, bots, *deck.alternatives.values()):
        drafted = Counter(
            card.name for card in (*build.main, *build.spare) if not card.is_basic_land
        )
        assert (len(build.main), drafted) == (40, Counter(spells + lands))
        assert all(
            card.playable_in(made_by_lands(build)) for card in build.main if not card.is_land
        )
    for other in deck.alternatives.values():
        gap = advisor.context.evaluator.difference(deck.main, other.main)
        # Only a tie with harder mana may rate higher: more colours, or a splash made a main one.
        ours, theirs = ((len(each.colors), len(each.main_colors)) for each in (deck, other))
        is_harder = len(other.colors) > 2 and theirs > ours
        assert gap.value <= 0 or (is_harder and gap.verdict == "too close to call")
        assert Counter(other.aligned_with(deck).cards) == Counter(other.cards)


def test_the_deep_colours_are_played_and_the_lands_follow_the_costs(advisor):
    deck = advisor.build(of_color("Mossy") * 3 + of_color("Misty") + ["Murky Pup", "Blazing Charm"])
    assert deck.colors == "UG"
    assert deck.cards["Forest"] > deck.cards["Island"] >= 4
    assert deck.to_arena().startswith("Deck\n")
    assert "Murky Pup" in deck.to_arena().split("Sideboard")[1]


def test_a_cheap_curve_gets_fewer_lands(advisor):
    cheap, costly = (
        lands_for_curve([advisor.context.catalog.find(name)] * 23)
        for name in ("Mossy Scout", "Mossy Colossus")
    )
    assert (cheap, costly) == (16, 18)


def test_a_splash_takes_neither_a_double_pip_nor_a_counterspell(advisor):
    deck = advisor.build(POOL, colors="WGur")
    assert deck.colors == "WGur"
    assert not {"Twin Comet", "Polite Refusal"} & deck.cards.keys()


def test_a_pinned_double_pip_gets_the_lands_it_needs(advisor):
    deck = advisor.build(POOL, pin=["Twin Comet"])
    assert "Twin Comet" in deck.cards
    assert advisor.assess(deck).sources_by_color["R"] >= 5


def test_fetch_lands_come_with_a_basic_to_find(advisor):
    deck = advisor.build(POOL + ["Open Road"] * 4, colors="WGr", pin={"Open Road": 4})
    assert deck.cards["Mountain"] >= 1
    assert advisor.assess(deck).sources_by_color["R"] == 4 + deck.cards["Mountain"]


def test_a_fetch_land_is_a_source_only_of_what_it_can_find(advisor):
    deck = {
        "Mossy Pup": 20,
        "Blazing Pup": 2,
        "Misty Pup": 1,
        "Damp Road": 3,
        "Forest": 13,
        "Mountain": 1,
    }
    found = advisor.assess(deck)
    assert found.sources_by_color == {"U": 0, "R": 1, "G": 13}
    assert any("No land makes blue" in notice for notice in found.notices)


@pytest.mark.parametrize("optimize", [False, True])
def test_every_option_is_met(advisor, optimize):
    options = {"colors": "WGr", "lands": 15, "pin": {"Mossy Charm": 2}, "ban": ["Mossy Colossus"]}
    deck = advisor.build(POOL, optimize=optimize, **options)
    assert (deck.colors, deck.lands, deck.cards["Mossy Charm"]) == ("WGr", 15, 2)
    assert deck.sideboard["Mossy Colossus"] == 2


def test_three_main_colours_each_get_lands(advisor):
    deck = advisor.build(
        of_color("Mossy", "Misty", "Blazing") + of_color("Mossy") + ["Hot Spring"] * 2, colors="URG"
    )
    assert deck.cards["Hot Spring"] == 2
    assert min(advisor.assess(deck).sources_by_color.values()) >= 4


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"colors": "UB"}, r"has 7 spells for UB.*nearest colours with enough: W"),
        ({"colors": "WGb"}, "no black spell to splash.*nearest is WG"),
        ({"colors": "purple"}, "not understood"),
        ({"colors": ""}, "not understood"),
        ({"colors": "WG", "pin": ["Twin Comet"]}, "nearest that can is WGr"),
        ({"colors": "WG", "lands": 13}, "nearest possible is 16 lands"),
        ({"lands": 30}, "nearest possible is 20"),
        ({"lands": 0}, "nearest possible is 12"),
        ({"pin": ["Murky Pup"]}, "not in the pool.*nearest name there is M"),
        ({"pin": {"Twin Comet": 2}}, "pinned 2 times, but the pool has 1"),
        ({"pin": ["Mossy Pup"], "ban": ["Mossy Pup"]}, "both pinned and banned"),
        ({"ban": ["Forest"]}, "basic lands follow the spells"),
        ({"ban": of_color("Mossy", "Gleaming")}, "Ban fewer cards"),
        ({"pin": POOL[:30]}, "30 spells are pinned, and there is room for 25"),
    ],
)
def test_an_impossible_request_says_why_and_what_is_nearest(advisor, options, words):
    with pytest.raises(DraftbotError, match=words):
        advisor.build(POOL, **options)


@pytest.mark.parametrize(("size", "words"), [(19, "at least 20"), (151, "150 is the most")])
def test_a_pool_too_small_or_too_large_is_refused(advisor, size, words):
    with pytest.raises(DraftbotError, match=words):
        advisor.build((NAMES[:-1] * 9)[:size])


def test_the_largest_deck_fits_the_engine():
    assert LARGEST_DECK <= state.LARGEST_DECK


@pytest.mark.parametrize("colors", ["WG", "WGr", "WGur"])
def test_a_main_colour_keeps_seven_sources_however_few_its_spells(advisor, colors):
    few = [name for name in of_color("Gleaming") if "Colossus" not in name][:5]
    pool = of_color("Mossy") * 3 + few + of_color("Misty", "Blazing")
    splashed = ["Blazing Heron", "Blazing Verdict"] * ("r" in colors)
    found = advisor.assess(advisor.build(pool, colors=colors, pin=few + splashed))
    assert min(found.sources_by_color[color] for color in "WG") >= 7
