import shutil
from dataclasses import replace

import pytest

import draftbot
from draftbot.study.saved_drafts import saved_drafts
from tests.doors.doors import Terminal
from tests.doors.worlds import ARENA_CUBE, ARENA_SET, BUNDLED, DATABASE, OLD, WORLDS, arena_log


@pytest.fixture
def drafted(house):
    """Writes the log of a whole draft, and saves it if asked to."""

    def draft(world, seed=0, save=True):
        log = house.write(arena_log(world, world.turns(seed), draft=f"d{seed}"))
        if not save:
            return log
        Terminal(house).run("history", log, save=True, files=world.has_files)
        return saved_drafts()[-1]

    return draft


def verdicts_agree(ask, log, logs=(), files=False):
    """Gives the review's costs."""
    rows = ask("history", logs=logs, files=files)["by_draft"]
    (row,) = (row for row in rows if row["log"] == str(log))
    review = ask("review", log=log, files=files)
    told = [
        [
            (pick["pack_number"], pick["pick_number"], pick["verdict"], pick["cost"])
            for pick in picks
        ]
        for picks in (row["disagreements"], [review["picks"][at] for at in review["costliest"]])
    ]
    assert told[0] == told[1] != []
    assert row["summary"] == review["summary"]
    return told[1]


def test_history_and_review_agree_on_a_saved_draft(ask, drafted, world):
    log = drafted(world)
    assert verdicts_agree(ask, log, files=world.has_files)
    assert world.code in log.name


@pytest.mark.parametrize("save", [True, False], ids=["saved", "raw"])
def test_they_still_agree_after_a_review_that_looks_ahead(ask, house, save):
    log = house.write(arena_log(BUNDLED, BUNDLED.turns()[:5]))
    if save:
        Terminal(house).run("history", log, save=True)
    log, logs = (saved_drafts()[-1], []) if save else (log, [log])
    before = verdicts_agree(ask, log, logs)
    Terminal(house).run("review", log, "--games", 0, think=0.05)
    assert verdicts_agree(ask, log, logs) != before


def test_they_still_agree_once_the_advice_has_learned_from_another_draft(ask, drafted):
    log = drafted(ARENA_SET)
    before = verdicts_agree(ask, log)
    drafted(ARENA_SET, seed=1)
    assert verdicts_agree(ask, log) != before


def test_a_draft_is_reviewed_once_arenas_database_is_there(drafted, folder):
    log, database = drafted(ARENA_SET, save=False), folder / "user" / DATABASE
    hidden = database.rename(database.with_suffix(".hidden"))
    try:
        assert not draftbot.draft_history(log).by_draft[0].is_reviewed
    finally:
        hidden.rename(database)
    assert draftbot.draft_history(log).by_draft[0].is_reviewed


def test_a_log_without_picks_is_refused_alike(ask, house):
    log = house.write(arena_log(BUNDLED, waiting=BUNDLED.turns()[0]))
    assert ask("review", log=log)["refusal"].startswith("that draft has no picks yet")


def test_a_damaged_saved_draft_is_reported_alike(ask, drafted):
    log = drafted(BUNDLED)
    log.write_bytes(log.read_bytes()[:-200])
    assert ask("review", log=log)["notices"]
    assert ask("history")["notices"]


@pytest.fixture
def forgets_forecasts(house, home):
    """A stored one would change the advice in other tests."""
    yield
    shutil.rmtree(home / "forecasts", ignore_errors=True)
    house.site(False).server_state.live.refresh()


@pytest.mark.parametrize("kind", ["bundled", "card files", "arena set"])
def test_a_guide_and_a_forecast_are_of_their_set(ask, kind, forgets_forecasts):
    world = WORLDS[kind]
    forecast, guide = ask("forecast", **world.asked), ask("guide", **world.asked)
    assert forecast["set"] == guide["set"] == world.code
    assert {row["card"] for row in forecast["cards"]} & {*world.names}
    assert {*world.names} <= {*guide["cards"]}


def test_a_cube_without_rules_text_has_a_guide_but_no_forecast(ask):
    assert ask("guide", set="ATTIC")["source"] == "none"
    assert ask("forecast", set="ATTIC")["refusal"].startswith("ATTIC cannot be forecast")


@pytest.mark.parametrize("question", ["guide", "forecast"])
@pytest.mark.parametrize(
    ("code", "problem"),
    [(ARENA_CUBE.code, "the list of the cards in CUSTOM"), ("QQQ", "no cards for set QQQ.")],
)
def test_a_set_whose_list_is_not_on_hand_has_neither(ask, question, code, problem):
    assert ask(question, set=code)["refusal"].startswith(problem)


def test_a_sets_support_is_listed_and_a_definition_refused_alike(ask):
    world = WORLDS["card files"]
    assert ask("cards", **world.asked)["set"] == world.code
    assert "no card of" in ask("cards", mechanics="Flourish: Scry 1.", **world.asked)["refusal"]


def test_the_sets_are_listed_alike(ask):
    sources = {row["set"]: row["source"] for row in ask("sets")["sets"]}
    assert (sources["NEW"], sources["ATTIC"], sources["SOS"]) == ("arena", "yours", "bundled")


def test_an_older_set_of_arenas_is_listed_once_it_is_drafted(ask, drafted):
    ids = {name: id for id, code, name, *_ in OLD if code == "QQ0"}
    assert "QQ0" not in [row["set"] for row in ask("sets")["sets"]]
    drafted(replace(ARENA_SET, code="QQ0", event="PremierDraft_QQ0_20260101", ids=ids))
    assert "QQ0" in [row["set"] for row in ask("sets")["sets"]]
