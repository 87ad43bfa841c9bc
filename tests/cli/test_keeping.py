"""No command replaces what a user made unless they ask for that."""

import json

import pytest

from draftbot.cards.grades import grades_for, grades_path
from tests import invented

NAMES = [name for name in invented.NAMES if "/" not in name][:20]
REVIEW = dict.fromkeys(NAMES[:17], 3.0)


@pytest.fixture
def cards(tmp_path):
    (path := tmp_path / "cards.json").write_text(json.dumps(invented.set_cards()))
    return "--cards", path


@pytest.fixture
def grade(run, tmp_path, cards):
    def given(grades, *options):
        rows = "".join(f'"{name}",{value}\n' for name, value in grades.items())
        (path := tmp_path / "grades.csv").write_text(f"Name,Grade\n{rows}")
        return run("grades", path, "--set", "ZZZ", *cards, *options)

    assert given(REVIEW).code == 0
    return given


def test_grades_of_more_cards_join_the_stored_ones(grade):
    more = dict.fromkeys(NAMES[17:], 4.0)
    assert grade(more | {NAMES[0]: 3.0}).code == 0
    assert grades_for("ZZZ") == REVIEW | more


def test_stored_grades_change_only_when_asked(grade):
    three = dict.fromkeys(NAMES[:3], 1.0)
    assert grade(three).refused("3 of the 17 grades", "--update", "--replace")
    assert grade({NAMES[19]: 80}).refused("another scale")
    assert grade(three, "--update", "--replace").refused("only one")
    assert grades_for("ZZZ") == REVIEW
    assert (grade(three, "--update").code, grades_for("ZZZ")) == (0, REVIEW | three)
    assert (grade(three, "--replace").code, grades_for("ZZZ")) == (0, three)


def test_a_newer_releases_grades_are_kept_and_damaged_ones_are_not(grade):
    grades_path("ZZZ").write_text(newer := '{"format": "draftbot.grades", "version": 99}')
    assert grade(REVIEW).refused("version 99")
    assert grades_path("ZZZ").read_text() == newer
    grades_path("ZZZ").write_text("cut off")
    assert (grade(REVIEW).code, grades_for("ZZZ")) == (0, REVIEW)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "kind"),
    [
        (("train", "ZZZ"), "pick-model"),
        (("lab", "train", "titans"), "game-network"),
        (("lab", "train", "rftg"), "game-network"),
    ],
)
def test_training_keeps_a_finished_run(run, tmp_path, command, kind):
    pytest.importorskip("torch")
    manifest = json.dumps({"format": f"draftbot.{kind}", "version": 1, "game": command[-1]})
    (out := tmp_path / "out").mkdir()
    (out / "manifest.json").write_text(manifest)
    assert run(*command, "--out", out).refused("finished", "--out", "--replace")
    assert (out / "manifest.json").read_text() == manifest


def test_an_export_keeps_an_edited_table(run, tmp_path, cards):
    command = "cards", "ZZZ", *cards, "--export", (path := tmp_path / "effects.json")
    assert [run(*command).code for _ in range(2)] == [0, 0]
    fresh = path.read_text()
    path.write_text(edited := fresh.replace("Mossy", "Mousy"))
    assert (run(*command).refused("--replace"), path.read_text()) == (True, edited)
    assert (run(*command, "--replace").code, path.read_text()) == (0, fresh)


def test_a_page_replaces_only_one_that_draftbot_made(run, tmp_path):
    assert [run("history", "--html", tmp_path / "page.html").code for _ in range(2)] == [0, 0]
    (own := tmp_path / "blog.html").write_text("<p>My drafts</p>")
    assert run("history", "--html", own).refused("would be lost")
    assert own.read_text() == "<p>My drafts</p>"
