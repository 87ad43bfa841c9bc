"""The built deck stands up to its own evaluation, whatever is asked of it."""

import json
from collections import Counter

import numpy as np
import pytest

from draftbot import Advisor
from draftbot.advisor.comparison import other_builds
from draftbot.cards.mana import COLOR_TRIPLES
from draftbot.cards.statistics import CardStatistics, remember_statistics
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.deck import Deck
from draftbot.drafting.field import sealed_pools
from tests.invented import NAMES, scryfall_card, set_cards

EXTRAS = [
    scryfall_card("Hot Spring", "", "Land", "{T}: Add {U} or {R}."),
    scryfall_card("Reed Bank", "", "Land", "{T}: Add {G} or {U}."),
    scryfall_card("Newt Hollow", "", "Land", "{T}: Add {C}.\n{T}: Regenerate target Newt."),
    scryfall_card("Newt Whistle", "{G}", "Instant", "Target Newt gets +3/+3 until end of turn."),
    scryfall_card("Marsh Newt", "{B}", "Creature — Newt"),
    scryfall_card("Ember Flood", "{X}{1}{R}", "Sorcery", "You gain X life."),
    scryfall_card("Ember Giant", "{3}{R}", "Creature — Giant"),
]
GREEN_BLUE = [name for name in NAMES if name.startswith(("Mossy", "Misty"))] * 2


@pytest.fixture
def advisor_with(tmp_path):
    def made(rates):
        (path := tmp_path / "cards.json").write_text(json.dumps(set_cards() + EXTRAS))
        names = [*NAMES, *(card["name"] for card in EXTRAS)]
        remember_statistics("ZZZ", {n: CardStatistics(rates.get(n, 0.55), 30_000) for n in names})
        return Advisor.for_set("ZZZ", cards=path)

    return made


@pytest.fixture(params=range(6))
def built(request, advisor_with):
    random = np.random.default_rng(request.param)
    advisor = advisor_with({name: random.normal(0.55, 0.04) for name in NAMES})
    pool = [*random.choice(NAMES[:-1], 75).tolist(), "Hot Spring", "Reed Bank"]
    return advisor, pool, advisor.build(pool)


def gain(advisor, first, second):
    return advisor.context.evaluator.difference(first.main, second.main)


def test_the_built_deck_has_no_swap_or_other_build_that_is_better(built):
    advisor, pool, deck = built
    assert "better" not in [cut.verdict for cut in advisor.assess(deck).cuts]
    pasted = Deck(deck.main, deck.spare)
    assert (others := other_builds(advisor.context, pasted))
    assert "better" not in [gain(advisor, deck, other).verdict for other in others.values()]
    assert advisor.build(pool, optimize=True).cards == deck.cards


def test_forcing_a_listed_builds_colours_or_cards_gives_no_worse_a_deck(built):
    advisor, pool, deck = built
    for label, other in deck.alternatives.items():
        if label == other.colors:
            assert gain(advisor, other, advisor.build(pool, colors=label)).value >= 0
    pinned = advisor.build(pool, pin=[deck.main[0].name])
    assert gain(advisor, deck, pinned).value >= 0


def test_swaps_and_other_builds_keep_to_what_was_asked(advisor_with):
    advisor = advisor_with({"Mossy Charm": 0.4, "Misty Heron": 0.7, "Blazing Colossus": 0.7})
    pool = [*GREEN_BLUE, "Quiet Miller", "Quiet Miller", "Blazing Colossus", "Hot Spring"]
    deck = advisor.build(pool, colors="UG", lands=17, pin=["Mossy Charm"], ban=["Misty Heron"])
    (closest,) = advisor.assess(deck).cuts
    assert closest.gain <= 0
    assert {closest.out, closest.into}.isdisjoint(
        {"Mossy Charm", "Misty Heron", "Blazing Colossus"}
    )
    assert advisor.assess(Deck(deck.main, deck.spare)).cuts[0].into == "Misty Heron"
    for each in (deck, *deck.alternatives.values()):
        assert (each.colors, each.lands, each.cards["Mossy Charm"]) == ("UG", 17, 1)
        assert "Misty Heron" not in each.cards


def test_a_card_with_nothing_to_work_on_is_left_out_whatever_its_results(advisor_with):
    useless = {"Newt Hollow": 0.62, "Newt Whistle": 0.62, "Hot Spring": 0.6}
    advisor = advisor_with(useless)
    deck = advisor.build([*GREEN_BLUE, *useless, "Reed Bank"])
    assert "Reed Bank" in deck.cards
    assert not useless.keys() & {*deck.cards, *(cut.into for cut in advisor.assess(deck).cuts)}


def test_a_splash_is_for_a_card_that_is_good_late_and_comes_with_the_plain_build(advisor_with):
    advisor = advisor_with({"Blazing Scout": 0.64, "Blazing Colossus": 0.75})
    pool = [*GREEN_BLUE, "Hot Spring"]
    assert advisor.build([*pool, *["Blazing Scout"] * 2]).colors == "UG"
    deck = advisor.build([*pool, *["Blazing Colossus"] * 2])
    assert deck.colors == "UGr"
    assert gain(advisor, deck.alternatives["UG"], deck).verdict == "better"
    (splashed,) = advisor.assess(deck).splashed
    assert (splashed.card, splashed.turn) == ("Blazing Colossus", 5)
    assert 0.5 < splashed.chance < 0.9
    assert "UG" in other_builds(advisor.context, Deck(deck.main, deck.spare))


def test_a_splashed_x_spell_names_the_turn_that_its_chance_is_for(advisor_with):
    spells = [*GREEN_BLUE[:21], "Ember Flood", "Ember Giant"]
    lands = ["Forest"] * 7 + ["Island"] * 7 + ["Mountain"] * 3
    flood, giant = advisor_with({}).assess(spells + lands).splashed
    assert (flood.turn, flood.chance) == (giant.turn, giant.chance)
    assert giant.turn == 4


def test_the_best_card_is_missed_once_a_land_takes_its_place(built):
    advisor, _, deck = built
    values = advisor.assess(deck).card_values
    best = max((card for card in deck.main if not card.is_land), key=lambda c: values[c.name])
    main = (*(Counter(deck.main) - Counter([best])).elements(), deck.main[-1])
    cut = advisor.assess(Deck(main, (*deck.spare, best))).cuts[0]
    assert (cut.into, cut.verdict) == (best.name, "better")


def test_optimising_a_worse_deck_raises_its_estimate(built):
    advisor, _, deck = built
    worst = min(deck.alternatives.values(), key=lambda other: gain(advisor, deck, other).value)
    assert gain(advisor, worst, advisor.build(worst.to_arena(), optimize=True)).value > 0


def test_a_third_colour_stays_if_the_build_in_its_place_would_lose_to_another():
    advisor = Advisor.for_set("EOE")
    for places in sealed_pools(advisor.context, 6, seed=5):
        deck = advisor.build([advisor.context.catalog.cards[at] for at in places])
        gaps = (
            advisor.context.evaluator.difference(deck.main, other.main)
            for other in deck.alternatives.values()
        )
        assert "better" not in {gap.verdict for gap in gaps}


@pytest.mark.parametrize("code", ["SOS", "TDM"])
def test_no_three_colours_make_a_better_deck_of_a_sealed_pool(code):
    advisor = Advisor.for_set(code)
    for places in sealed_pools(advisor.context, 3, seed=9):
        deck = advisor.build(pool := [advisor.context.catalog.cards[at] for at in places])
        by_lands = [other for label, other in deck.alternatives.items() if "lands" in label]
        assert all(set(other.colors) <= set(deck.colors) for other in by_lands)
        for colors in COLOR_TRIPLES:
            if BuildOptions(colors).can_be_met(pool):
                forced = advisor.build(pool, colors=colors)
                gap = advisor.context.evaluator.difference(deck.main, forced.main)
                assert gap.verdict != "better"
