"""Remedies in the terminal's words: its commands and options."""

from draftbot.core.messages import Action, Remedy, plainly

_COMMANDS = {
    Action.NAME_SET: "give --set",
    Action.OTHER_SET: "choose another set with --set",
    Action.MIX_SETS: "for a chaos draft or a cube, give --set CUSTOM",
    Action.GIVE_CARDS: "give --cards FILE",
    Action.FETCH: "run `draftbot fetch {}`",
    Action.FETCH_ANY: "if a set is missing, run `draftbot fetch SET`",
    Action.FETCH_CUBE: "for a cube, run `draftbot fetch NAME --list FILE`",
    Action.ASK_FOR_A_PICK: "run `draftbot pick`, which takes any pack",
    Action.KEEP_DECK: "run `draftbot evaluate`, which rates it as it is",
    Action.BUILD_DECK: "for a new deck from its cards, run `draftbot build` with --optimize",
    Action.EVALUATE: "run `draftbot evaluate`",
    Action.FOLLOW_DRAFT: "run `draftbot watch` as you draft",
    Action.REPLACE: "to replace {}, give --replace",
    Action.UPDATE_GRADES: "to change only these cards' grades, give --update",
    Action.FETCH_AGAIN: "delete it, then run `draftbot fetch {}` again",
    Action.FETCH_GAMES: "run `draftbot fetch {} --games`",
    Action.FETCH_PUBLIC_DATA: "for its public data sets, run `draftbot fetch SET`",
    Action.IMPORT_LOGS: "run `draftbot import` on its logs",
    Action.STORE_GRADES: "store grades with `draftbot grades FILE --set {}`",
    Action.LOAD_EFFECTS: "replace it with `draftbot cards {} --load FILE`",
    Action.FORECAST: "run `draftbot ratings {} --source forecast` to make it again",
    Action.RUN_LOOP: "run `draftbot lab loop {} --install` again",
    Action.NAME_MODEL: "give a folder that `draftbot train` wrote",
    Action.START_AFRESH: "to start afresh, give --from-scratch",
    Action.INSIST_ON_MODEL: "to use it all the same, run `draftbot install {} --force`",
    Action.COMPARE_MODEL: "to compare them, run `draftbot score LOG --against {}` on new drafts",
    Action.UNINSTALL_MODEL: "run `draftbot uninstall {}`",
    Action.INSTALL_EXTRA: (
        'in your copy of draftbot\'s source, run `pip install ".[{0}]"`, '
        "or the installer with --extra {0}"
    ),
    Action.NAME_NETWORK: "give a folder that `draftbot lab train` wrote",
    Action.TRAIN_NETWORK: "run `draftbot lab train {} --cards FILE` to make one for yours",
    Action.TRAIN_DRAFTER: "run `draftbot lab train {} --drafter` to make one",
    Action.DRAFT_WITH: "draft with it by --drafters {},random",
    Action.PLAY_MATCH: "to see why, run `draftbot lab match {}`",
}
_ABOUT_AN_OPTION = {
    Action.GIVE: "give {}",
    Action.SET_TO: "try {} {}",
    Action.LEAVE_OUT: "leave {} out",
    Action.CHANGE: "change {}",
    Action.RAISE: "raise {}",
}
_FLAGS = {
    "base": "from",
    "base_url": "base",
    "card_files": "cards",
    "enemy_deck": "against",
    "purpose": "learner",
    "pinned": "pin",
    "banned": "ban",
    "set_code": "set",
    "trains_drafter": "drafter",
}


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
