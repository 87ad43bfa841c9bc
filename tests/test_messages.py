"""The library says what would help, as data, and only a front end words it."""

import ast
import pickle
import re
from functools import cache
from pathlib import Path

import pytest
from typer.main import get_command

import draftbot
from draftbot.cli.app import application
from draftbot.cli.wording import in_the_terminal
from draftbot.core.errors import FormatError
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import read_document
from draftbot.core.messages import Action, Message, combined, framed, plainly, worded
from draftbot.core.notices import collect_notices
from draftbot.web.wording import in_the_api, on_the_page

SOURCE = Path(draftbot.__file__).parent
NO_TEXT = Message("No text.", Action.FETCH("MY CUBE"), Action.GIVE_CARDS())
FRONT_ENDS = {
    "plain": plainly,
    "terminal": in_the_terminal,
    "api": in_the_api,
    "page": on_the_page(),
    "page with a set menu": on_the_page(["set-menu"]),
}


@cache
def commands():
    found = {"draftbot": get_command(application())}
    for group in ("draftbot", "draftbot lab"):
        found |= {f"{group} {name}": command for name, command in found[group].commands.items()}
    return found


@cache
def flags():
    options = [option for command in commands().values() for option in command.params]
    names = {name for option in options for name in (*option.opts, *option.secondary_opts)}
    return {name for name in names if name.startswith("--")}


@cache
def terminal_words():
    """Not a Markdown fence, nor a lone flag that is not ours and so is for another program."""
    known = "|".join([*flags(), *(name for name in commands() if " " in name)])
    return re.compile(rf"(?<!`)`(?!`)|\w --[a-z]|(?<![\w-])(?:{known})(?![\w-])")


def remedy_of(action):
    return action(*["games"] * action.value.count("{}"))


def test_each_front_end_words_the_same_message():
    assert NO_TEXT == "No text. Fetch the set MY CUBE, or give a file of the cards."
    assert worded(NO_TEXT, in_the_terminal) == (
        'No text. Run `draftbot fetch "MY CUBE"`, or give --cards FILE.'
    )
    assert worded(NO_TEXT, on_the_page()) == "No text. Fetch MY CUBE under Setup."


def test_remedies_survive_pickling():
    error = pickle.loads(pickle.dumps(FormatError(NO_TEXT)))
    for copy in (pickle.loads(pickle.dumps(NO_TEXT)), error.message):
        assert (copy, copy.problem, copy.remedies) == (NO_TEXT, "No text.", NO_TEXT.remedies)


def test_remedies_follow_a_frame():
    message = framed("deck: ", NO_TEXT, " Going on.")
    assert (message.problem, message.remedies) == ("deck: No text. Going on.", NO_TEXT.remedies)
    assert framed("deck: ", "plain", ".") == "deck: plain."


def test_combined_messages_give_each_remedy_once():
    message = combined(" ", [NO_TEXT, "Plain.", NO_TEXT])
    assert (message.problem, message.remedies) == ("No text. Plain. No text.", NO_TEXT.remedies)


def test_a_damaged_file_that_is_passed_over_keeps_its_remedy(home):
    with collect_notices() as notices:
        unless_damaged(lambda: read_document(home / "statistics" / "ZZZ.json.gz", "thing", 1))
    assert [notice.remedies for notice in notices] == [(Action.FETCH_AGAIN("ZZZ"),)]


@pytest.mark.parametrize("front_end", FRONT_ENDS)
def test_every_action_has_sound_words(front_end):
    for action in Action:
        words = FRONT_ENDS[front_end](remedy_of(action))
        assert words or front_end not in ("plain", "terminal"), action
        assert re.fullmatch(r"(?:[a-z][^{}\n]*[^. ])?", words), action
        assert front_end == "terminal" or not terminal_words().search(words), action


def test_the_terminal_names_only_commands_and_flags_that_exist():
    for action in set(Action) - {Action.INSTALL_EXTRA}:
        words = in_the_terminal(remedy_of(action))
        assert set(re.findall(r"--[\w-]+", words)) <= flags(), action
        assert set(re.findall(r"`(draftbot (?:lab )?[a-z]+)", words)) <= set(commands()), action


def parsed_source():
    for path in sorted(SOURCE.rglob("*.py")):
        yield path.relative_to(SOURCE).as_posix(), ast.parse(path.read_bytes())


def test_every_option_that_a_remedy_names_is_a_flag():
    about_an_option = re.compile(r"Action\.(GIVE|SET_TO|LEAVE_OUT|CHANGE|RAISE)\(\s*\"(\w+)\"")
    text = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    named = {in_the_terminal(Action.GIVE(name)) for _, name in about_an_option.findall(text)}
    assert "give --device" in named
    assert {words.removeprefix("give ") for words in named} <= flags()


def literals_in(node):
    """Apart from docstrings, regular expressions and a game's declarations of its options."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Call) and ast.unparse(node.func) in ("re.compile", "GameOption"):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    for child in ast.iter_child_nodes(node):
        yield from literals_in(child)


def test_only_the_terminal_names_a_flag_or_a_command():
    found = [
        f"{name}:{literal.lineno}: {literal.value}"
        for name, tree in parsed_source()
        if not name.startswith("cli/") and name != "web/wording.py"
        for literal in literals_in(tree)
        if terminal_words().search(literal.value)
    ]
    assert not found, "\n".join(found)
