import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import FormatError
from draftbot.cards.grades import (
    grade_value,
    grades_for,
    in_catalog,
    parse_grades,
    remember_grades,
)
from draftbot.core.files.archives import read_text
from draftbot.core.files.text import decode
from draftbot.core.messages import Action
from tests.invented import NAMES
from tests.mangling import mangled

FORMS = {
    "csv": "Name,Mana Value,Rarity,Grade\nMisty Pup,1,C,3.5\nEbb,1,U,1.0 // 3.0\n",
    "spreadsheet": "Review;;\r\n;;\r\nRATING;Card Name\r\n3,5;Misty Pup\r\n;\r\n2;Ebb\r\n",
    "letters": "card\tSomeone\nMisty Pup\tb\nEbb\tC / D\n",
    "table": "<table><tr><th>#<th>Card<th>Score<tr><td colspan=3>Blue"
    "<tr><td>1<td><a>Misty Pup</a><p>Creature</p><td>3.5/5<tr><td>2<td><img alt=Ebb><td>2</table>",
    "tiers": "<table><tr><th>Tier</th><th>Cards</th></tr><tr><td>B</td><td><a>Misty Pup</a></td></tr>"
    "<tr><td>2.0 </td><td></td></tr><tr><td>C/D</td><td><a>Ebb</a></td></tr></table>",
    "headless": "<table><tr><td>Misty Pup</td><td>B</td></tr><tr><td>Ebb</td><td>2</td></tr></table>",
    "review": "<h2>Misty Pup</h2><p><b>Limited: 3.5</b></p><p>Fine.</p><h2>Ebb</h2><p>Rating: 2/5</p>",
}


def read_grades(path, catalog):
    return in_catalog(parse_grades(read_text(path), path.name), catalog, path.name)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_grades(tmp_path, catalog, form):
    (tmp_path / "grades").write_bytes(FORMS[form].encode("utf-16"))
    assert read_grades(tmp_path / "grades", catalog) == {"Misty Pup": 3.5, "Ebb // Flood": 2}


def test_higher_is_better():
    values = [grade_value(text) for text in ("F", "D", "C−", "C", "C+", "B-", "A", "A+", "S")]
    assert values == sorted(set(values))
    by_tier = parse_grades("Name,Tier\nBest,1\nWorst,5\n", "tiers")
    assert by_tier["Best"] > by_tier["Worst"]
    assert [grade_value(text) for text in ("", "nan", "inf", "3-Jan", "TBD", "1/2/3")] == [None] * 6


def test_two_columns_of_grades_need_a_choice():
    text = "Name,First grade,Second grade\nEbb,1,2\n"
    with pytest.raises(FormatError, match="first_grade, second_grade") as raised:
        parse_grades(text, "g.csv")
    assert raised.value.message.remedies == (Action.GIVE("column"),)
    assert parse_grades(text, "g.csv", "Second Grade") == {"Ebb": 2}


def test_rows_and_cards_that_are_left_out_are_reported(tmp_path, catalog, caplog):
    (tmp_path / "g.csv").write_text("Name,Grade\nEbb,3\nMisty Pup,TBD\nNonesuch,1\n")
    assert read_grades(tmp_path / "g.csv", catalog) == {"Ebb // Flood": 3}
    assert 'line 3: "TBD"' in caplog.text
    assert "Nonesuch" in caplog.text


def test_a_saved_page_of_the_17lands_website_is_refused():
    page = f"<!-- saved from url=(0030)https://www.17lands.com/page -->{FORMS['table']}"
    with pytest.raises(FormatError, match="terms forbid"):
        parse_grades(page, "page.html")


@given(
    st.dictionaries(st.sampled_from(NAMES), st.integers(0, 50).map(lambda n: n / 10), min_size=1)
)
def test_grades_read_back_from_a_page_and_from_the_store(grades):
    rows = "".join(f"<tr><td>{name}</td><td>{grade}</td></tr>" for name, grade in grades.items())
    remember_grades("zzz", parse_grades(f"<table><tr><th>Name<th>Grade</tr>{rows}", "page"), "page")
    assert (grades_for("ZZZ"), grades_for("YYY")) == (grades, {})


@given(st.sampled_from(list(FORMS.values())).flatmap(mangled))
def test_a_mangled_table_gives_numbers_or_our_error(content):
    try:
        grades = parse_grades(decode(content), "grades")
    except FormatError:
        return
    assert all(name and isinstance(grade, float) for name, grade in grades.items())
