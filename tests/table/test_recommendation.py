from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import Advisor
from draftbot.advisor.ranking import Situation
from draftbot.advisor.recommendation import Options
from draftbot.models.evaluator.picks import believed_gains
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.picks.model import Scores
from draftbot.study.saved_drafts import saved_drafts
from tests.datasets import logs
from tests.invented import NAMES
from tests.table.arena import OPENING, append, until
from tests.table.results import store_results
from tests.table.test_watch import pack_line
from tools.fit_evaluator import without_results

CARDS = st.lists(
    st.tuples(st.floats(0, 0.05), st.floats(-0.1, 0.1), st.floats(0, 1)), min_size=1, max_size=8
)
PACKS = st.lists(st.sampled_from(NAMES), min_size=3, max_size=9)
POOLS = st.lists(st.sampled_from(NAMES[:-1]), max_size=38)


def believed(*cards):
    gains, surprises, chances = np.array(cards).T
    return believed_gains(gains, chances, surprises, 0.8)


@pytest.fixture
def advisor(card_file):
    store_results()
    return Advisor.for_set("ZZZ", cards=card_file)


@given(CARDS)
def test_passing_a_card_costs_no_more_than_the_best_card_adds(cards):
    gains = believed(*cards)
    assert gains.min() >= 0
    assert gains.max() <= max(*(real for real, _, _ in cards), 0.0002) + 1e-12


@given(CARDS)
def test_a_further_card_never_lowers_a_packs_best_figure(cards):
    assert believed(*cards).max() >= believed(*cards[: len(cards) // 2 + 1]).max() - 1e-12


def test_a_bomb_that_counts_colours_adds_as_much_as_a_bomb():
    bomb, good, poor = "Together as One", "Stock Up", "Biblioplex Tomekeeper"
    advisor = Advisor.for_set("SOS")
    gains = {pick.card: pick.gain for pick in advisor.pick([bomb, good, poor])}
    assert gains[bomb] > advisor.pick([good, poor])[0].gain + 0.005
    assert gains[bomb] > gains[poor] + 0.015


def test_a_card_that_few_take_needs_better_results():
    usual = (0.01, 0, 0.5)
    assert [believed(usual, (0.02, 0.04, few)).argmax() for few in (0.3, 0.01)] == [1, 0]


@pytest.mark.parametrize("think", [0, 0.1])
def test_a_rare_that_loses_is_not_advised_however_many_take_it(monkeypatch, advisor, think):
    chances = np.full((1, len(advisor.context.catalog)), 1e-9)
    pack = map(advisor.context.catalog.find, ["Misty Colossus", "Misty Heron"])
    chances[0, advisor.context.evaluator.places_of(pack)] = 0.94, 0.06
    monkeypatch.setattr(Scores, "probabilities", chances)
    best, usual = advisor.pick(["Misty Colossus", "Misty Heron"], ["Misty Pup"] * 12, think=think)
    assert (best.card, usual.card, usual.probability) == ("Misty Heron", "Misty Colossus", 0.94)
    assert best.predicted_win_rate > usual.predicted_win_rate


@given(PACKS, POOLS, st.sampled_from([1, 2]))
def test_no_card_has_a_higher_deck_figure_than_an_advised_one(advisor, pack, pool, take):
    find = advisor.context.catalog.find
    options = Options(advisor.context, Situation([*map(find, pack)], [*map(find, pool)]), take)
    rates = {pick.card: pick.predicted_win_rate for pick in options.rankings()[0]}
    assert options.best.count("Forest") == max(take - len(pack) + pack.count("Forest"), 0)
    assert {rates[name] for name in options.best} == {max(rates.values())}
    assert options.gain(options.best) >= max(map(options.gain, combinations(pack, take))) - 1e-12


def test_a_basic_land_is_never_advised_over_another_card(card_file, watch):
    advisor = Advisor.for_set("ZZZ", cards=card_file)
    for card in advisor.context.catalog:
        if not card.is_basic_land:
            assert advisor.pick(["Forest", card], ["Mossy Pup"] * 40)[0].card == card.name
    assert watch(pack_line(logs.IDS["Forest"], 7)).view.take == ["Unknown card (Arena id 7)"]


def test_whoever_follows_the_live_advice_is_told_of_no_disagreement(watch, log, run, card_file):
    store_results()
    live, pool = watch(OPENING, think=0.02), []
    for turn in logs.pod(seed=5, size=14)[0].turns[:8]:
        append(log, logs.people_lines(turn)[0])
        number = turn.pick_number + 1
        view = until(
            live, lambda v, number=number: v.pick_number == number and v.take and not v.is_working
        )
        append(log, logs.people_lines(turn._replace(taken=tuple(view.take)))[1])
        pool += view.take
    until(live, lambda view: view.pick_number == 9)
    live.close()
    for source in (log, *saved_drafts()):
        review = run("review", source, "--cards", card_file, "--json").record
        assert [(pick["advised"], pick["is_recorded"]) for pick in review["picks"]] == [
            (card, True) for card in pool
        ]
        assert review["costliest"] == []


def test_on_a_first_day_a_first_pick_all_but_never_goes_against_a_clear_forecast():
    context, random = without_results("EOE"), Random(0)
    rates = {name: estimate.win_rate for name, estimate in forecast_for("EOE").cards.items()}
    pairs = (sorted(random.sample([*rates], 2), key=rates.get) for _ in range(1500))
    clear = [(worse, better) for worse, better in pairs if rates[better] - rates[worse] > 0.03]
    situations = [Situation([*map(context.catalog.find, pair)], []) for pair in clear]
    taken = [Options(context, situation).best[0] for situation in situations]
    assert len(clear) > 300
    assert np.mean([card != pair[1] for card, pair in zip(taken, clear, strict=True)]) < 0.02
