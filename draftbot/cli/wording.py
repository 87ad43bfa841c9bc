"""Remedies in the terminal's words: its commands and options."""

from draftbot.core.messages import Action, Remedy, plainly

_COMMANDS = {
    Action.NAME_SET: "give --set",
    Action.MIX_SETS: "for a chaos draft or a cube, give --set CUSTOM",
    Action.GIVE_CARDS: "give --cards FILE",
    Action.FETCH: "run `draftbot fetch {}`",
    Action.FETCH_ANY: "run `draftbot fetch SET`",
    Action.FETCH_CUBE: "for a cube, run `draftbot fetch NAME --list FILE`",
    Action.ASK_FOR_A_PICK: "run `draftbot pick`, which takes any pack",
    Action.KEEP_DECK: "run `draftbot evaluate`, which rates it as it is",
    Action.BUILD_DECK: "for a new deck from its cards, run `draftbot build` with --optimize",
    Action.EVALUATE: "run `draftbot evaluate`",
    Action.FOLLOW_DRAFT: "run `draftbot watch` as you draft",
}
_ABOUT_AN_OPTION = {
    Action.GIVE: "give {}",
    Action.SET_TO: "try {} {}",
    Action.LEAVE_OUT: "leave {} out",
}
_FLAGS = {"base": "from"}


def in_the_terminal(remedy: Remedy) -> str:
    action, subjects = remedy
    if action in _ABOUT_AN_OPTION:
        option, *values = subjects
        flag = f"--{_FLAGS.get(option, option).replace('_', '-')}"
        return _ABOUT_AN_OPTION[action].format(flag, *values)
    if action not in _COMMANDS:
        return plainly(remedy)
    # Double quotes work in every shell, on Windows too.
    return _COMMANDS[action].format(*(f'"{text}"' if " " in text else text for text in subjects))
