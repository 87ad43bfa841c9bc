from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import Advisor
from draftbot.advisor.ranking import rank
from draftbot.drafting.choice import choose
from draftbot.study.saved_drafts import saved_drafts
from tests.datasets import logs
from tests.table.arena import OPENING, append, until
from tests.table.results import store_results
from tests.table.test_watch import pack_line

RIVALS = st.lists(
    st.tuples(st.floats(0, 0.5), st.floats(-0.03, 0.03), st.floats(0, 0.02)), max_size=5
)


@given(RIVALS)
def test_the_usual_pick_is_left_only_for_a_lead_outside_its_margin(rivals):
    probabilities, leads, margins = zip((0.5, 0, 0), *rivals, strict=True)
    at = choose(probabilities, leads, margins)
    assert at == 0 or leads[at] > margins[at]


def test_a_card_that_few_take_needs_a_larger_lead():
    assert [choose([0.5, rival], [0, 0.005], [0, 0.003]) for rival in (0.3, 0.001)] == [1, 0]


@pytest.mark.parametrize("think", [0, 0.1])
def test_a_rare_that_loses_is_not_advised_however_many_take_it(monkeypatch, card_file, think):
    store_results()
    advisor = Advisor.for_set("ZZZ", cards=card_file)
    chances = {"Misty Colossus": 0.94, "Misty Heron": 0.06}
    monkeypatch.setattr(
        "draftbot.advisor.recommendation.rank",
        lambda *lists: sorted(
            (replace(pick, probability=chances[pick.card]) for pick in rank(*lists)),
            key=lambda pick: -pick.probability,
        ),
    )
    best, usual = advisor.pick(["Misty Colossus", "Misty Heron"], ["Misty Pup"] * 12, think=think)
    assert (best.card, usual.card) == ("Misty Heron", "Misty Colossus")
    assert best.predicted_win_rate - usual.predicted_win_rate > best.lead_margin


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
