"""Remedies in the words of the page, of a report in a file, and of the HTTP API."""

from collections.abc import Collection
from functools import partial

from draftbot.core.messages import Action, Remedy, Wording, plainly

# Only the terminal that started the server can do these.
_OUT_OF_REACH = dict.fromkeys(
    (Action.GIVE, Action.SET_TO, Action.LEAVE_OUT, Action.GIVE_CARDS, Action.FETCH_CUBE,
     Action.NAME_LOG, Action.CHANGE, Action.RAISE, Action.FETCH_GAMES, Action.IMPORT_LOGS,
     Action.STORE_GRADES, Action.LOAD_EFFECTS, Action.FORECAST, Action.RUN_LOOP, Action.NAME_MODEL,
     Action.INSTALL_MODEL, Action.UNINSTALL_MODEL, Action.INSTALL_EXTRA, Action.NAME_NETWORK,
     Action.TRAIN_NETWORK, Action.TRAIN_DRAFTER, Action.DRAFT_WITH, Action.PLAY_MATCH,
     Action.START_AFRESH),
    "",
)  # fmt: skip
_IN_THE_API = _OUT_OF_REACH | {
    Action.NAME_SET: 'give "set"',
    Action.OTHER_SET: 'give another "set"',
    Action.MIX_SETS: 'for a chaos draft or a cube, give "set": "CUSTOM"',
    Action.FETCH: "fetch {} with POST /api/fetch",
    Action.FETCH_ANY: "if a set is missing, fetch it with POST /api/fetch",
    Action.ASK_FOR_A_PICK: "send any pack to /api/pick",
    Action.KEEP_DECK: 'give "keep_deck" to have it rated as it is',
    Action.BUILD_DECK: 'for a new deck from its cards, give "optimize" or "colors"',
    Action.FETCH_AGAIN: "delete it, then fetch {} again with POST /api/fetch",
    Action.FETCH_PUBLIC_DATA: "for its public data sets, fetch the set with POST /api/fetch",
}
_ON_THE_PAGE = _OUT_OF_REACH | {
    Action.NAME_SET: "choose the set in the Set menu",
    Action.OTHER_SET: "choose another set in the Set menu",
    Action.MIX_SETS: "for a chaos draft or a cube, choose Any set",
    Action.FETCH: "fetch {} under Setup",
    Action.FETCH_ANY: "if a set is missing, fetch it under Setup",
    Action.ASK_FOR_A_PICK: "type any pack under Pick",
    Action.KEEP_DECK: "",
    Action.BUILD_DECK: "",
    Action.FOLLOW_DRAFT: "draft in Arena while draftbot is open",
    Action.FETCH_AGAIN: "delete it, then fetch {} again under Setup",
    Action.FETCH_PUBLIC_DATA: "for its public data sets, fetch the set under Setup",
    Action.MOVE_HOME: "let draftbot write to that folder",
}
# A file has no views or menus, and may be read where draftbot is not.
_IN_A_FILE = _ON_THE_PAGE | {
    **dict.fromkeys((Action.NAME_SET, Action.MIX_SETS, Action.ASK_FOR_A_PICK), ""),
    Action.FETCH: "fetch {} in draftbot",
    Action.FETCH_ANY: "if a set is missing, fetch it in draftbot",
    Action.FETCH_AGAIN: "delete it, then fetch {} again in draftbot",
    Action.FETCH_PUBLIC_DATA: "for its public data sets, fetch the set in draftbot",
}
_CONTROLS_NEEDED = dict.fromkeys((Action.NAME_SET, Action.OTHER_SET, Action.MIX_SETS), "set-menu")


def in_the_api(remedy: Remedy) -> str:
    return _from(_IN_THE_API, remedy)


def in_a_file(remedy: Remedy) -> str:
    return _from(_IN_A_FILE, remedy)


def on_the_page(controls: Collection[str] = ()) -> Wording:
    """For a view that has these controls."""
    return partial(_on_the_page, {"", *controls})


def _on_the_page(controls: Collection[str], remedy: Remedy) -> str:
    if remedy.action is Action.FETCH and "fetch-offer" in controls:
        return ""  # The view shows the button, or that a fetch is under way or done.
    is_at_hand = _CONTROLS_NEEDED.get(remedy.action, "") in controls
    return _from(_ON_THE_PAGE, remedy) if is_at_hand else ""


def _from(words: dict[Action, str], remedy: Remedy) -> str:
    if remedy.action not in words:
        return plainly(remedy)
    return words[remedy.action].format(*remedy.subjects)
