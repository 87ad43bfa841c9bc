"""What a whole draft cost, and the one verdict of a pick-two turn."""

import re

import pytest

from draftbot import Advisor
from draftbot.advisor.draft import Draft
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.study.advised_draft import advised_pools
from tests.datasets import logs
from tests.table.results import store_results


@pytest.fixture
def ask(run, card_file, tmp_path):
    store_results()

    def answer(command, draft):
        write_log(path := tmp_path / "draft.jsonl", [draft])
        games = ["--games", 0] * (command == "review")
        return run(command, path, "--cards", card_file, *games, "--json").record

    return answer


def test_the_total_is_one_decks_lead_over_another_and_the_history_agrees(ask):
    draft = logs.pod(seed=1, size=14)[0]
    review, (row,) = ask("review", draft), ask("history", draft)["by_draft"]
    low, high = review["total_interval"]
    assert 0 < low < review["total_cost"] < high < 0.6
    assert row["total_cost"] == review["total_cost"]
    assert [slip["verdict"] for slip in row["disagreements"]] == [
        review["picks"][at]["verdict"] for at in review["costliest"]
    ]
    assert not review["is_provisional"]


def test_a_draft_that_is_not_over_has_no_total_and_says_so(ask):
    draft = logs.pod(seed=1, size=14)[0]
    del draft.turns[30:]
    for found in (ask("review", draft), *ask("history", draft)["by_draft"]):
        assert (found["total_cost"], found["is_provisional"]) == (None, True)
        assert "provisional" in found["summary"]


def test_the_advice_cannot_take_a_card_again_when_its_pack_comes_back(card_file):
    store_results()
    pack = ("Misty Verdict", "Misty Charm", "Murky Charm")
    forced = [Turn(0, at, ("Misty Pup",), ("Misty Pup",)) for at in range(1, 8)]
    turns = [Turn(0, 0, pack, pack[2:]), *forced, Turn(0, 8, pack[:2], pack[:1])]
    draft = Draft(Advisor.for_set("ZZZ", cards=card_file).context, LoggedDraft(turns, "ZZZ"))
    first, *_, last = advised_pools([(draft, (0, 0))])[0]
    assert (first.name, last.name) == ("Misty Verdict", "Misty Charm")


def test_a_pick_two_turn_has_one_verdict_whichever_card_was_clicked_first(ask):
    draft = logs.pod(seed=2, size=14, takes=2)[0]
    ours = ask("review", draft)
    draft.turns[:] = [turn._replace(taken=turn.taken[::-1]) for turn in draft.turns]
    theirs = ask("review", draft)
    for at in range(0, len(ours["picks"]), 2):
        one, other = (
            sorted((p["taken"], p["advised"], p["verdict"]) for p in review["picks"][at : at + 2])
            for review in (ours, theirs)
        )
        assert one == other
        assert len({verdict for *_, verdict in one} - {"agreed"}) <= 1
    assert ours["total_cost"] == theirs["total_cost"]


def test_a_pick_two_row_words_its_own_share_of_the_cost_and_its_own_cards(ask):
    picks = ask("review", logs.pod(seed=2, size=14, takes=2)[0])["picks"]
    shared = [
        p for p in picks if "each bears half" in p["explanation"] and "costly" in p["verdict"]
    ]
    assert shared
    for pick in shared:
        (said,) = re.findall(r"about ([\d.]+) points", pick["explanation"])
        assert float(said) == pytest.approx(100 * pick["cost"], abs=0.051)
        named = {name for name in pick["pack"] if name in pick["explanation"]}
        assert named <= {pick["taken"], pick["advised"]}


@pytest.mark.parametrize("seed", range(3))
def test_the_suggested_deck_never_rates_below_the_players(ask, card_file, seed):
    draft, advisor = logs.pod(seed=seed, size=14)[0], Advisor.for_set("ZZZ", cards=card_file)
    for played in advisor.build(list(draft.pool)).alternatives.values():
        draft.deck = tuple(card.name for card in played.main)
        assert ask("review", draft)["deck_difference"]["gain"] >= 0
