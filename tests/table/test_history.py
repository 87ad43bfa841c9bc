import random
import re

import pytest

from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.study.leaks import HABITS, Slip, deck_leaks, pick_leaks
from draftbot.study.saved_drafts import saved_drafts
from tests.datasets import logs
from tests.table.arena import DRAFT, LINES, OPENING
from tests.table.results import rare_draft, save_rare_drafts, store_results


@pytest.fixture
def history(run, card_file):
    return lambda *arguments: run("history", *arguments, "--cards", card_file)


def test_records_are_totalled_and_a_leak_links_to_its_picks(history, tmp_path):
    save_rare_drafts(6)
    found = history("--json").record
    assert (found["drafts"], found["wins"], found["losses"]) == (6, 12, 18)
    (total,) = found["by_set"]
    assert (total["set"], total["interval"]) == ("ZZZ", pytest.approx([0.246, 0.577], abs=0.001))
    (leak,) = found["leaks"]
    assert (leak["leak"], leak["drafts"], leak["picks"][0]["advised"]) == (
        "rares",
        6,
        "Blazing Verdict",
    )
    assert "win rate a draft: taking rares" in history().out
    assert history("--html", tmp_path / "history.html").code == 0
    page = (tmp_path / "history.html").read_text("utf-8")
    links = set(re.findall(r'href="#([^"]*)"', page))
    assert len(links) == 8 == page.count("href=")
    assert links <= set(re.findall(r' id="([^"]*)"', page))


def test_a_draft_is_reviewed_again_only_when_it_or_the_advice_changes(history, monkeypatch):
    save_rare_drafts(2)
    first = history("--json").record
    with monkeypatch.context() as patch:
        patch.setattr("draftbot.study.history_files.summaries_of", lambda *_: pytest.fail("again"))
        assert history("--json").record == first
    write_log(saved_drafts()[0], [rare_draft(0, wins=7, losses=0)])
    assert history("--json").record["wins"] == 9
    next(saved_drafts()[0].parents[1].glob("statistics/*")).unlink()
    assert history("--json").record["by_draft"][0]["agreement"] == 1


def test_a_folder_of_old_logs_counts_each_draft_once_and_can_be_saved(history, tmp_path):
    (folder := tmp_path / "old").mkdir()
    deck = [
        {"cardId": card, "quantity": 1} for card in logs.ids([*DRAFT.pool[:23], *["Forest"] * 17])
    ]
    games = logs.course(DRAFT.pool, CourseDeck={"MainDeck": deck}, CurrentWins=5, CurrentLosses=3)
    for name in ("monday.log", "copy.log"):
        (folder / name).write_text(OPENING + "".join(LINES))
    (folder / "tuesday.log").write_text(logs.ARENA_START + games)
    (folder / "mtgo.txt").write_text(logs.mtgo(logs.pod(seed=8, size=14)))
    (folder / "notes.txt").write_text("Buy milk")
    for options in ([folder], [folder, "--save"], []):
        found = history(*options, "--json").record
        assert (found["drafts"], found["wins"]) == (2, 5)
        (played,) = (draft for draft in found["by_draft"] if draft["wins"])
        assert (played["picks"], played["is_your_deck"], played["deck"]["Forest"] >= 17) == (
            42,
            True,
            True,
        )
        assert any("notes.txt" in notice for notice in found["notices"]) == bool(options)


def test_an_empty_history_a_damaged_draft_and_an_unknown_set_each_get_a_message(history, run, home):
    assert "No draft has been saved yet" in history().out
    assert history("gone").refused("gone: no such file")
    save_rare_drafts(2)
    saved_drafts()[0].write_bytes(b"\0garbled")
    strange = LoggedDraft([Turn(0, 0, ("Odd Thing",), ("Odd Thing",))], "QQQ", wins=1, losses=0)
    write_log(home / "drafts" / "strange.jsonl", [strange])
    found = history("--json").record
    assert (found["drafts"], found["wins"]) == (2, 3)
    assert [
        "left out" in found["notices"][0],
        "Only wins and losses are counted for 1 draft." in found["notices"][1],
    ] == [True, True]
    assert "No draft is of SOS" in history("--set", "sos").out


def test_the_routes_keep_practice_and_reach_each_review(site, history):
    store_results()
    state = {"set": "ZZZ", "seed": 4}
    state["picks"] = site.ask("/api/practice", state).json["pack"][-1:]
    ids = {
        site.ask("/api/practice/save", state | {"advised": state["picks"]}).json["id"] for _ in "ab"
    }
    (draft,) = site.ask("/api/history").json["by_draft"]
    assert ids == {draft["id"]}
    assert site.ask("/api/history").json == history("--json").record
    assert site.ask(f"/api/reviews/{draft['id']}").json["agreement"] == 1
    assert site.ask("/api/reviews/other").refused(422, "no saved draft")


def slips(chance, habit=None, planted=0):
    """Twelve disagreements that lean at random, and some that lean one way and drag a second habit."""
    leans = [
        {name: chance.choice([-1, 1]) for name in chance.sample(list(HABITS), 3)} for _ in range(12)
    ]
    leans += [{habit: 1, "lands": 1 if chance.random() < 0.7 else 0} for _ in range(planted)]
    return [Slip(1, 1, "a", "b", 0.003, "costly", lean) for lean in leans]


def test_chance_is_seldom_taken_for_a_leak():
    chance = random.Random(0)
    runs = [
        {str(at): slips(chance) for at in range(drafts)}
        for drafts in (5, 10, 20)
        for _ in range(60)
    ]
    assert sum(bool(pick_leaks(drafts)) for drafts in runs) <= len(runs) / 40


@pytest.mark.parametrize("habit", ["rares", "late_colors", "two_drops", "favors_red"])
def test_a_planted_habit_is_named_and_what_it_drags_along_is_not(habit):
    chance = random.Random(1)
    drafts = {str(at): slips(chance, habit, 4) for at in range(20)}
    assert [leak.leak for leak in pick_leaks(drafts)] == [habit]
    assert pick_leaks(dict(list(drafts.items())[:4])) == []


def test_one_bad_deck_is_no_leak_but_many_are():
    assert deck_leaks([0.2, 0, 0, 0, 0, 0]) == []
    assert [leak.drafts for leak in deck_leaks([0.03, 0.04, 0.02, 0.05, 0.03])] == [5]
