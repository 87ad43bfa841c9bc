"""The evaluator, and the swaps that follow it."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from draftbot import Advisor
from draftbot.cards.card import Card
from draftbot.cards.statistics import CardStatistics, remember_statistics
from draftbot.decks.assessment import assess
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import Deck
from draftbot.drafting.field import boosters_of, drafted_decks
from draftbot.drafting.pods import draft_pods
from draftbot.models.context import SetContext
from draftbot.models.evaluator import training
from draftbot.models.evaluator.calibration import bundled_calibration
from draftbot.models.evaluator.card_values import CardValues
from draftbot.models.evaluator.deck_scorer import win_chance
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.prospects import share_left
from draftbot.models.forecast.stored import Estimate, Forecast
from tests.invented import NAMES

SPELLS = {name: 2 for name in NAMES if name.startswith(("Mossy", "Misty"))} | {"Mossy Pup": 1}
DECK = Counter(SPELLS | {"Forest": 8, "Island": 9})


@pytest.fixture(scope="module")
def context(card_file):
    return Advisor.for_set("ZZZ", cards=card_file).context


@pytest.fixture
def cards(context):
    return lambda counts: tuple(map(context.deck_cards.find, Counter(counts).elements()))


def rated_by(context, evaluator):
    other = SetContext(context.spec, context.scorer)
    other.evaluator = evaluator
    return other


def with_rates(context, games=50_000, **changed):
    rates = {name: CardStatistics(0.55, games) for name in NAMES}
    return Evaluator(
        context.scorer, rates | {name.replace("_", " "): row for name, row in changed.items()}
    )


def swapped(out, into):
    return DECK - Counter([out]) + Counter([into])


def test_real_results_outweigh_the_forecast_only_when_there_are_enough(context, cards):
    forecast = Forecast(
        {name: Estimate(0.62 if name == "Quiet Miller" else 0.55, 0.02) for name in NAMES}, {}
    )

    def gain(games):
        rates = {
            name: CardStatistics(0.48 if name == "Quiet Miller" else 0.55, games) for name in NAMES
        }
        evaluator = Evaluator(context.scorer, rates, None, forecast)
        return evaluator.difference(cards(DECK), cards(swapped("Mossy Scout", "Quiet Miller")))

    assert gain(10).value > 0 > gain(50_000).interval[1]
    assert gain(10).error > 2 * gain(50_000).error


def test_a_card_is_judged_by_its_results_in_the_decks_own_pair(context, cards):
    def in_pairs(blue, red):
        return CardStatistics(
            0.55,
            40_000,
            by_colors={"UG": CardStatistics(blue, 20_000), "RG": CardStatistics(red, 20_000)},
        )

    rates = dict.fromkeys(NAMES, in_pairs(0.55, 0.55)) | {"Quiet Miller": in_pairs(0.6, 0.5)}
    evaluator, deck = Evaluator(context.scorer, rates), swapped("Mossy Scout", "Quiet Miller")
    red = {
        name.replace("Misty", "Blazing").replace("Island", "Mountain"): n
        for name, n in deck.items()
    }
    blue_value, red_value = (
        assess(rated_by(context, evaluator), Deck(cards(each))).card_values["Quiet Miller"]
        for each in (deck, red)
    )
    assert blue_value > 0.01 > -0.01 > red_value


def test_installed_card_values_are_used(context, cards):
    liked, disliked = (
        Evaluator(context.scorer, {}, CardValues(1, {"Mossy Scout": value}, {}))
        for value in (0.2, -0.2)
    )
    assert liked.sources == ["self-play", "picks"]
    decks = cards(swapped("Mossy Scout", "Quiet Miller")), cards(DECK)
    gain, loss = (evaluator.difference(*decks).value for evaluator in (liked, disliked))
    assert gain > 0 > loss
    assert gain - loss > 0.02


def test_each_early_source_of_a_colour_helps(context, cards):
    spells = {"Mossy Scout": 10, "Mossy Heron": 10, "Misty Heron": 3}
    rates = [
        with_rates(context)
        .estimate(cards(spells | {"Forest": 17 - islands, "Island": islands}))
        .value
        for islands in range(4)
    ]
    assert (np.diff(rates) > 0.005).all()


@pytest.mark.parametrize(
    "broken",
    [
        SPELLS | {"Forest": 17},
        SPELLS | {"Forest": 4, "Island": 5, "Mossy Heron": 10},
        SPELLS | {"Forest": 18, "Island": 19},
    ],
    ids=["a colour missing", "nine lands", "flooded"],
)
def test_broken_mana_costs_ten_points(context, cards, broken):
    assert with_rates(context).difference(cards(DECK), cards(broken)).value < -0.1


def test_a_deck_of_lands_or_of_spells_alone_gets_a_finite_low_rate(context, cards):
    for deck in ({"Forest": 40}, {"Mossy Pup": 40}, {"Forest": 1}):
        assert 0 <= with_rates(context).estimate(cards(deck)).value < 0.3


def test_the_best_cut_gains_what_it_says(context, cards):
    evaluator = with_rates(
        context,
        Mossy_Pup=CardStatistics(0.48, 50_000),
        Quiet_Miller=CardStatistics(0.61, 50_000),
        Murky_Colossus=CardStatistics(0.7, 50_000),
    )
    best, *others = assess(
        rated_by(context, evaluator), Deck(cards(DECK), cards(["Quiet Miller", "Murky Colossus"]))
    ).cuts
    after = evaluator.difference(cards(DECK), cards(swapped("Mossy Pup", "Quiet Miller")))
    assert (best["out"], best["in"], best["verdict"]) == ("Mossy Pup", "Quiet Miller", "better")
    assert (best["gain"], *best["interval"]) == pytest.approx(
        (after.value, *after.interval), abs=1e-5
    )
    assert "Murky Colossus" not in [cut["in"] for cut in others]


def test_without_a_sideboard_it_says_that_only_lands_were_tried(context, cards):
    built = builder_of(context).build(cards(SPELLS))
    assert "only basic lands were tried" in assess(context, Deck(built.main)).cuts_note


def test_a_deck_of_41_cards_is_told_what_to_drop(context, cards):
    evaluator = with_rates(context, Quiet_Miller=CardStatistics(0.45, 50_000))
    best, *_ = assess(
        rated_by(context, evaluator), Deck(cards(DECK + Counter(["Quiet Miller"])))
    ).cuts
    assert (best["out"], best["in"]) == ("Quiet Miller", None)


def test_the_results_of_a_card_that_people_shun_are_doubted(card_file, cards):
    def gain(games):
        rates = {name: CardStatistics(0.55, 50_000 + at) for at, name in enumerate(NAMES)}
        remember_statistics("ZZZ", rates | {"Mossy Charm": CardStatistics(0.6, games)})
        evaluator = Advisor.for_set("ZZZ", cards=card_file).context.evaluator
        without = DECK - Counter({"Mossy Charm": 2}) + Counter({"Mossy Scout": 2})
        return evaluator.difference(cards(without), cards(DECK))

    shunned, played = gain(5000), gain(50_000)
    assert shunned.value < played.value - 0.01
    assert shunned.error > played.error


def test_a_card_that_wins_from_the_opening_hand_is_worth_more(context, cards):
    def rate(opening_hand):
        rows = {name: CardStatistics(0.55, 50_000, opening_hand_win_rate=0.55) for name in NAMES}
        rows["Mossy Heron"] = rows["Mossy Heron"]._replace(opening_hand_win_rate=opening_hand)
        return Evaluator(context.scorer, rows).estimate(cards(DECK)).value

    assert rate(0.59) > rate(0.55) > rate(0.51)


def test_a_pool_gains_from_a_strong_card_only_if_it_can_be_played(context, cards):
    strong = CardStatistics(0.68, 50_000)
    evaluator = with_rates(context, Quiet_Miller=strong, Murky_Colossus=strong)
    pool = [*cards(SPELLS), *[Card.basic_land("G")] * 12]
    plain, green, black = (
        win_chance(
            evaluator.logits_after(
                evaluator.counted([pool]), [0], evaluator.places_of(cards([name]))
            )
        )[0]
        for name in ("Murky Pup", "Quiet Miller", "Murky Colossus")
    )
    assert green > plain + 0.03
    assert 0 <= black - plain < (green - plain) / 5  # It might be splashed.


def test_the_cost_of_a_shape_is_recovered_beside_the_cards_own_values():
    random = np.random.default_rng(0)
    decks, values = random.poisson(1, (400, 20)).astype(float), random.normal(0, 0.06, 20)
    crowding = (decks[:, :5].sum(axis=1) - 5) ** 2
    logits, pairs = decks @ values - 0.05 * crowding, random.integers(400, size=(2, 20_000))
    scores = 1.0 * (random.logistic(size=20_000) < logits[pairs[0]] - logits[pairs[1]])
    assert training.fit_shape({"crowding": crowding}, decks, pairs, scores) == {
        "crowding": pytest.approx(-0.05, abs=0.006)
    }


@pytest.mark.parametrize("picks", [39, 42, 45])
def test_a_packs_first_picks_bring_most_of_what_is_to_come(picks):
    left = share_left(np.arange(picks + 2), picks)
    assert left[[0, picks // 3, picks, picks + 1]] == pytest.approx([1, 2 / 3, 0, 0])
    brought = -np.diff(left[: picks + 1]).reshape(3, -1)
    assert (np.diff(brought) < 0).all()
    assert brought[0] == pytest.approx(brought[2])


@pytest.mark.parametrize("code", ["SOS", "BLB"])
def test_a_drafts_figure_stays_level_through_each_pack_and_ends_at_a_usual_decks(code):
    context = Advisor.for_set(code).context
    evaluator, figures = context.evaluator, []

    def watch(packs, pools, logits):
        seats = np.arange(len(packs))
        figures.append(evaluator.logits_after(pools, seats, logits.argmax(axis=1)).mean())

    draft_pods(context.scorer, boosters_of(context), 8, 0, adjustment=watch)
    for pack in win_chance(np.array(figures)).reshape(3, -1):
        assert np.abs(pack - np.linspace(pack[0], pack[-1], len(pack))).max() < 0.01
    rates = win_chance(evaluator.judged([deck.main for deck in drafted_decks(context, 8, 0)])[0])
    assert rates.mean() == pytest.approx(0.55, abs=0.03)
    assert rates.std() < 0.07


def test_a_known_sets_figures_are_rescaled_and_keep_their_order():
    context = Advisor.for_set("SOS").context
    scorer, plain = context.evaluator.deck_scorer, bundled_calibration()
    decks = context.evaluator.counted([deck.main for deck in drafted_decks(context, 1, 0)])
    before = replace(scorer, calibration=plain).logits(decks) - plain.deck["base"]
    wanted = plain.known_set["scale"] * before + plain.known_set["lift"] + plain.deck["base"]
    assert scorer.logits(decks) == pytest.approx(wanted)
