"""That every command and route is in this suite, and that the suite can fail."""

import pytest

from draftbot.cli.app import application
from draftbot.core.messages import Action, Message
from tests.doors.doors import KEYS, Http, check_same

ASKED = {
    "pick": ["pick", "POST /api/pick", "POST /api/live/pack"],
    "pick_from_log": ["watch", "GET /api/live"],
    "build": ["build", "POST /api/build"],
    "assess": ["POST /api/assess"],
    "evaluate": ["evaluate", "POST /api/evaluate"],
    "compare": ["compare", "POST /api/compare"],
    "mulligan": ["mulligan", "POST /api/mulligan"],
    "deal": ["POST /api/mulligan/deal"],
    "guide": ["guide", "GET /api/guide/{code}"],
    "review": ["review", "GET /api/reviews/{draft_id}"],
    "history": ["history", "GET /api/history"],
    "games": ["games", "GET /api/games", "GET /api/games/{game_id}"],
    "overlay": ["overlay", "GET /api/overlay"],
    "sets": ["sets", "GET /api/about"],
    "forecast": ["ratings", "GET /api/forecast"],
    "cards": ["cards", "GET /api/cards", "POST /api/mechanics"],
}
"""The commands and routes of each question in `doors.KEYS`."""
COMPARED_APART = ["draft", "POST /api/practice"]
"""In `test_table.py`, since practice is a conversation."""
ONE_DOOR = {
    "They start or steer a door.": [
        "app", "serve", "GET /api/setup", "POST /api/settings", "POST /api/app/closed",
        "POST /api/app/quit", "GET /api/progress/{name}", "POST /api/setup/file",
        "POST /api/overlay/switch",
    ],
    "They make or store data and models, and answer no question about a draft.": [
        "train", "score", "import", "grades", "collect", "install", "uninstall", "lab",
    ],
    "The page's fetch is a job that runs the command's function; both need a service.": [
        "fetch", "GET /api/fetch", "POST /api/fetch", "POST /api/fetch/check",
        "POST /api/fetch/cancel",
    ],
    "It stores a table by the functions of `fetch --statistics`.": ["POST /api/statistics"],
    "They lay out, or take a part of, an answer that is compared as JSON.": [
        "GET /api/guide/{code}/card", "GET /api/guide/{code}/search",
        "GET /api/guide/{code}/page", "GET /api/history/page",
        "GET /api/reviews/{draft_id}/page", "GET /api/live/review", "GET /api/practice/review",
        "GET /api/overlay/content", "GET /api/games/page", "GET /api/games/{game_id}/page",
    ],
    "The terminal saves practice as it goes.": ["GET /api/practice/log", "POST /api/practice/save"],
    "Draftmancer's own protocol.": ["GET /version", "POST /draft"],
}  # fmt: skip


def test_every_command_and_route_is_in_the_suite_or_has_one_door(house):
    app = application()
    commands = [command.name for command in [*app.registered_commands, *app.registered_groups]]
    paths = house.site(False).ask("/openapi.json").json["paths"]
    routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
    placed = [
        name for names in (*ASKED.values(), COMPARED_APART, *ONE_DOOR.values()) for name in names
    ]
    assert sorted([*commands, *routes]) == sorted(placed)
    assert ASKED.keys() == KEYS.keys()


def test_a_door_that_reads_a_name_differently_is_caught(ask, monkeypatch):
    send = Http.pick
    monkeypatch.setattr(Http, "pick", lambda door, **body: send(door, **body | {"pack": ["Hop"]}))
    with pytest.raises(AssertionError, match="Http differs in its refusal"):
        ask("pick", pack=["Opt"], set="SOS")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"rate": 0.500001}, "differs in its rate"),
        ({"notices": []}, "differs in its notices"),
        ({"notices": ["Two sets fit."]}, "differs in its notices"),
        ({"notices": ["Two sets fit. Give --set."]}, "differs in its notices"),
        ({"refusal": "no."}, "differs in its refusal"),
    ],
)
def test_any_difference_but_a_doors_own_words_is_caught(house, change, complaint):
    expected = {"rate": 0.5, "notices": [Message("a.txt line 2: Two sets fit.", Action.NAME_SET())]}
    answer = {"rate": 0.5, "notices": ['pack line 2: Two sets fit. Give "set".']}
    check_same(expected, answer, Http(house), {"rate"})
    with pytest.raises(AssertionError, match=complaint):
        check_same(expected, answer | change, Http(house), {"rate"})
