import json

import pytest

import draftbot
from draftbot.core.errors import FormatError
from draftbot.games.magic.defined_mechanics import mechanics_path
from draftbot.sets import forecasting
from draftbot.sets.mechanics_file import definitions_in

FLOURISH = {"Flourish N": "You gain N life, then draw a card."}


@pytest.fixture
def cards(run, tmp_path):
    """Runs the command on a set whose keyword no reminder explains."""
    rows = [
        {
            "name": f"Ode {name}",
            "set": "zzz",
            "type_line": "Sorcery",
            "mana_cost": "{G}",
            "rarity": "common",
        }
        | {"oracle_text": f"Flourish {number}."}
        for number, name in enumerate(("One", "Two", "Three"), 1)
    ]
    (path := tmp_path / "cards.json").write_text(json.dumps(rows))

    def ask(*words, text=None):
        if text is not None:
            (tmp_path / "mechanics.txt").write_text(text)
            words += ("--mechanics", tmp_path / "mechanics.txt")
        return run("cards", "ZZZ", "--cards", path, "--json", *words)

    ask.path = path
    return ask


def test_a_definition_is_kept_until_it_is_forgotten(cards):
    (before,) = cards().record["mechanics"]
    assert (before["name"], len(before["cards"]), before["support"]) == (
        "flourish",
        3,
        "approximate",
    )
    assert before["lacks"] == "no reminder text explains it"
    assert cards(text="Flourish N: You gain N life.").record["mechanics"][0]["exact_cards"] == 3
    assert cards().record["mechanics"][0]["definition"] == "You gain N life."
    assert cards("--forget", "flourish").record["mechanics"] == [before]
    assert not mechanics_path("ZZZ").exists()


def test_a_definition_that_does_not_compile_changes_nothing(cards):
    kept = cards(text="Flourish N: You gain N life.").record
    assert cards(text="Flourish N: Scry N. Befuddle the moon.").refused('"Befuddle the moon"')
    assert cards(text="Flourish N: Scry N.\nHum: Scry 1.").refused('no card of ZZZ has "hum"')
    assert cards("--forget", "hum").refused('not defined "hum"')
    assert cards().record == kept


def test_an_advisor_and_a_stored_forecast_take_a_definition_up(cards):
    advisor = draftbot.Advisor.for_set("ZZZ", cards=cards.path)
    key, before = forecasting._key_of(advisor.context.catalog), advisor.card_support().exact
    assert advisor.card_support(mechanics="Flourish N: Scry N.").exact == before + 3
    assert forecasting._key_of(advisor.context.catalog) != key


def test_a_set_without_rules_text_says_how_to_get_it(run, tmp_path):
    (tmp_path / "m.txt").write_text("Hum: Scry 1.")
    assert run("cards", "FDN", "--mechanics", tmp_path / "m.txt").refused("rules text is not here")


@pytest.mark.parametrize(
    "text",
    [
        "Flourish N: You gain N life, then draw a card.",
        "# Mine\n\n- Flourish N — You gain N life,\n  then draw a card.\r\n",
        "Flourish N (You gain N life, then draw a card.)",
        'Flourish N = "You gain N life, then draw a card."',
        "Flourish N:\n    You gain N life, then draw a card.",
        "To Flourish N, You gain N life, then draw a card.",
        json.dumps(FLOURISH),
    ],
)
def test_a_definition_may_be_typed_in_several_ways(text):
    assert definitions_in(text, "m.txt") == FLOURISH


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "defines no mechanic"),
        ("Just some words", "line 1: is not a definition"),
        ("Hum:", "has no text"),
        ("Hum: Scry 1.\nHum: Scry 2.", "line 2: .* twice"),
        ("Hum: " + "Scry 1. " * 200, "characters at most"),
        ('{"Hum": 1}', "one object"),
        ("{", "not valid JSON"),
    ],
)
def test_a_file_that_is_not_definitions_is_refused(text, problem):
    with pytest.raises(FormatError, match=problem):
        definitions_in(text, "m.txt")
