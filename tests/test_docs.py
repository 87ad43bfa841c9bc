"""The manual's examples run, its links lead somewhere, and its options exist."""

import re
from pathlib import Path

import pytest
import typer

from draftbot.cli.app import application

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    broken = []
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_every_option_beside_a_command_is_one_of_that_commands():
    commands = typer.main.get_command(application()).commands
    commands |= {f"lab {name}": command for name, command in commands["lab"].commands.items()}
    # The changelog names options that are gone.
    text = "\n".join(page.read_text("utf-8") for page in PAGES if page.name != "CHANGELOG.md")
    uses = re.findall(
        r"(?:`(?:draftbot )?|^draftbot )((?:lab )?\w+) ([^`#\n]*)", text, re.MULTILINE
    )
    named = {
        (name, option)
        for name, rest in uses
        if name in commands
        for option in re.findall(r"--[a-z-]+", rest)
    }
    real = {
        (name, option)
        for name, command in commands.items()
        for parameter in command.params
        for option in parameter.opts + parameter.secondary_opts
    }
    assert ("lab match", "--drafters") in named
    assert named - real == set()


def examples_of(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


@pytest.mark.slow
def test_the_example_of_a_position_finds_the_win_and_plays_it():
    exec(examples_of("api.md")[1], names := {})
    assert (names["best"].option.name, names["position"].winner) == ("Tome Blast", 0)


@pytest.mark.slow
def test_the_worked_example_of_the_python_api_does_what_its_comments_say(capsys):
    exec(examples_of("api.md")[0], names := {})
    assert (names["best"].card, names["notices"]) == (
        "Stock Up",
        ['"tome bl" is read as Tome Blast.'],
    )
    assert sum(names["deck"].cards.values()) == 40
    assert "39 cards" in names["short"].notices[0]
    assert names["short"].cuts[0]["out"] is None
    assert (names["report"].games, names["comparison"].decks[1]["colors"]) == (200, "UG")
    assert "2 lines cannot be used" in capsys.readouterr().out
