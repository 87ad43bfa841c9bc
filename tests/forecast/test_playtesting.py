from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftbot.cards.card import Card, Face
from draftbot.cards.catalog import Catalog, with_basic_lands
from draftbot.cards.features import with_features
from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.drafting.boosters import from_rarity
from draftbot.drafting.dealing import Dealer
from draftbot.drafting.playtesting import playtest
from draftbot.drafting.simulation import SimulationConfig
from draftbot.games.magic.effect_tables import effects_for
from draftbot.games.magic.pilot.simulator import Simulator


def creature(name, cost, rarity="common", size=2):
    return Card(name, (Face(name, cost, "Creature — Gnome", str(size), str(size)),), rarity)


def gnomes(*others, colors=COLORS, size=lambda color: 2):
    cards = [
        creature(f"{color} {number}", f"{{{1 + number % 3}}}{{{color}}}", size=size(color))
        for color in colors
        for number in range(16)
    ]
    return with_basic_lands(Catalog("ZZZ", with_features([*cards, *others])))


def dealt(catalog, count=400, seed=0, values=None):
    values = np.zeros(len(catalog)) if values is None else values
    dealer = Dealer(catalog, from_rarity(catalog), effects_for(catalog))
    decks = dealer.deal(count, values, np.ones(len(catalog)), np.random.default_rng(seed))
    return [[catalog.cards[at] for at in deck] for deck in decks.cards], decks.pairs


def played(catalog, games, seed=0):
    tables = effects_for(catalog), Simulator(effects_for(catalog))
    return playtest(catalog, from_rarity(catalog), *tables, SimulationConfig(games, seed))


@settings(max_examples=8)
@given(st.integers(0, 2**32), st.integers(1, 60), st.sampled_from(["WUBRG", "BG", "R"]))
def test_every_dealt_deck_has_forty_cards_and_lands_for_its_spells(seed, count, colors):
    decks, pairs = dealt(gnomes(colors=colors), count, seed)
    assert len(decks) == count
    for deck, pair in zip(decks, pairs, strict=True):
        spells = [card for card in deck if not card.is_land]
        made = {card.color_identity for card in deck if card.is_land}
        assert (len(deck), len(spells)) == (40, 23)
        assert made == {card.colors for card in spells} <= set(COLOR_PAIRS[pair])


def test_scarce_and_narrow_cards_are_dealt_nearly_as_often_as_commons():
    scarce = creature("Mythic", "{2}{W}", "mythic"), creature("Gold", "{U}{B}", "rare")
    wedge = [creature(f"Wedge {number}", "{W}{B}{G}", "rare") for number in range(4)]
    decks, _ = dealt(gnomes(*scarce, *wedge), 2000)
    held = Counter(name for deck in decks for name in {card.name for card in deck})
    assert min(held["Mythic"], held["Gold"], held["Wedge 0"]) > held["W 1"] / 3
    for deck in decks:
        if wedge[0] in deck:
            assert {card.color_identity for card in deck if card.is_land} == {"W", "B", "G"}


def spell(name, cost, text, type_line="Sorcery"):
    return Card(name, (Face(name, cost, type_line, text=text),), "common")


@pytest.mark.parametrize(
    ("cost", "text"),
    [
        (
            "{3}{G}",
            "Draw X cards, where X is the number of colors of mana spent to cast this spell.",
        ),
        ("{3}{G}", "You gain 2 life for each basic land type among lands you control."),
        ("{W}{U}{B}{R}{G}", "Draw five cards."),
    ],
)
def test_cards_that_want_many_colours_are_dealt_into_decks_that_have_them(cost, text):
    prisms = [spell(f"Prism {number}", cost, text) for number in range(8)]
    decks, _ = dealt(gnomes(*prisms), 1000)
    colors = [len({card.color_identity for card in deck if card.is_land}) for deck in decks]
    held = [sum(card in prisms for card in deck) for deck in decks]
    assert np.average(colors, weights=held) > 3.5
    assert np.mean(np.array(colors) == 2) > 0.75
    assert sum(held) > 200


@pytest.mark.parametrize(("cost", "needs"), [("{2}{R}", "WR"), ("{W}{U}{B}{R}{G}", "WUBRG")])
def test_a_card_is_mostly_dealt_into_decks_that_can_pay_for_its_ability(cost, needs):
    shrine = spell("Shrine", "{1}{W}", f"{cost}: Draw a card.", "Enchantment")
    decks, _ = dealt(gnomes(shrine), 3000)
    made = [
        {card.color_identity for card in deck if card.is_land} for deck in decks if shrine in deck
    ]
    assert np.mean([colors >= set(needs) for colors in made]) > 0.55
    assert len(made) > 50


def test_a_payoff_is_dealt_with_more_of_what_it_rewards():
    relics = [
        spell(f"Relic {number}", "{2}", "{T}: You gain 1 life.", "Artifact") for number in range(8)
    ]
    payoff = spell("Tally", "{1}{U}", "Draw a card for each artifact you control.")
    decks, _ = dealt(gnomes(payoff, *relics), 3000)
    blue = [deck for deck in decks if any(card.colors == "U" for card in deck)]
    with_it, without = (
        np.mean([sum(card in relics for card in deck) for deck in blue if (payoff in deck) == has])
        for has in (True, False)
    )
    assert with_it > without + 0.5


def test_a_weak_card_is_cut_more_often_but_still_played():
    catalog = gnomes()
    values = np.array([-1.0 * (card.name == "W 1") for card in catalog])
    held = Counter(card.name for deck in dealt(catalog, 2000, values=values)[0] for card in deck)
    assert held["W 4"] / 4 < held["W 1"] < 0.8 * held["W 4"]


def test_a_strong_colour_shows_in_its_cards_and_a_strong_card_in_its_own_rate():
    giant = creature("Giant", "{1}{U}", "rare", size=6)
    result = played(gnomes(giant, size=lambda color: 3 if color == "G" else 2), 3000)
    green = [card for name, card in result.cards.items() if name.startswith("G ")]
    assert green[0].color_edge > result.cards["W 1"].color_edge + 0.1
    assert np.mean([card.color_edge for card in green]) > 0.08
    assert np.mean([card.edge for card in green]) < np.mean([card.color_edge for card in green]) / 2
    assert max(result.cards, key=lambda name: result.cards[name].edge) == "Giant"
    assert "Forest" not in result.cards


@pytest.mark.parametrize("games", [1, 1001])
def test_it_plays_as_many_games_as_asked_and_a_seed_repeats_them(games):
    assert played(gnomes(), games).games == games
    assert played(gnomes(), games) == played(gnomes(), games) != played(gnomes(), games, seed=1)
