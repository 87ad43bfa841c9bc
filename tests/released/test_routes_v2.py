"""The routes and fields that the second release's docs added. `test_routes.py` has the older ones."""

import json
import shlex
import sys
import time
from pathlib import Path

import pytest

from tests.released.recorded import V2, keys_in, lost
from tests.released.serving import served, stand_in

DRAFT_ID = "2026-03-14-ZZZ-93653725"
DECK = {
    "Misty Verdict": 4, "Misty Heron": 4, "Misty Charm": 3, "Mossy Verdict": 4, "Mossy Pup": 4,
    "Mossy Colossus": 4, "Island": 9, "Forest": 8,
}  # fmt: skip
SIDEBOARD = {"Mossy Heron": 3, "Murky Verdict": 4}
BUILDING = {
    "pool": DECK | SIDEBOARD,
    "set": "ZZZ",
    "colors": "UG",
    "lands": 17,
    "pin": ["Mossy Colossus"],
    "ban": ["Murky Verdict"],
    "optimize": False,
}
PLAYING = {"set": "ZZZ", "sealed": False, "games": 10, "seed": 1}
TURNS = [
    json.loads(line)
    for line in (V2 / "home/drafts/2026-12-31-ZZM-c684f2d8.jsonl").read_text().splitlines()[1:]
]
PRACTICE = {
    "set": "ZZM",
    "seed": 7,
    "picks": [turn["taken"][0] for turn in TURNS],
    "advised": [turn["advised"][0] for turn in TURNS],
}
# Words after the path only name the case.
REQUESTS = {
    "GET /api/forecast?set=ZZZ&seed=0": None,
    "POST /api/build with options": BUILDING | {"keep_deck": False},
    "POST /api/assess": {"deck": DECK, "sideboard": SIDEBOARD, "set": "ZZZ"},
    "POST /api/evaluate a pool": BUILDING | PLAYING,
    "POST /api/evaluate a deck": {"deck": DECK, "sideboard": SIDEBOARD} | PLAYING,
    "POST /api/compare": {"decks": [DECK, DECK | {"Island": 8, "Mossy Heron": 1}]} | PLAYING,
    "POST /api/practice to its end": PRACTICE,
    "POST /api/practice/save": PRACTICE,
    "GET /api/guide/ZZZ": None,
    "GET /api/guide/ZZZ?source=forecast&colors=U&rarity=common&type=creature": None,
    "GET /api/guide/ZZZ/card?name=Misty+Heron&source=results": None,
    "GET /api/history?set=ZZZ": None,
    f"GET /api/reviews/{DRAFT_ID}?quick=true": None,
    f"GET /api/progress/{DRAFT_ID}": None,
    "GET /api/progress/history": None,
    "GET /api/setup": None,
    "GET /api/fetch?set=ZZZ": None,
    "POST /api/fetch": {"set": "ZZY", "cards_only": True},
    "POST /api/fetch/check": {"set": "ZZY"},
    "POST /api/settings": {"check_for_new_data": False},
    "POST /api/app/closed": {"window": "first"},
}
TOKEN = "a-long-secret"


@pytest.fixture(scope="module")
def server(unpacked_v2):
    command = "serve", "--log", unpacked_v2 / "inputs/waiting.log"
    with (
        stand_in() as sites,
        served(unpacked_v2 / "home", *command, DRAFTBOT_TOKEN=TOKEN, **sites.variables) as running,
    ):
        yield running


@pytest.fixture
def ask(server):
    def with_token(route, body=None, **headers):
        return server.ask(route, body, {"Authorization": f"Bearer {TOKEN}"} | headers)

    return with_token


@pytest.mark.parametrize("case", REQUESTS)
def test_a_route_keeps_its_keys(ask, case):
    route = " ".join(case.split()[:2])
    assert lost(case, keys_in(ask(route, REQUESTS[case]).json)) == []


@pytest.mark.parametrize(
    "path", ["guide/ZZZ/page", "history/page", f"reviews/{DRAFT_ID}/page?quick=true"]
)
def test_a_study_keeps_its_page(ask, path):
    reply = ask(f"GET /api/{path}")
    assert (reply.status, reply.headers.get_content_type()) == (200, "text/html")
    assert "ZZZ" in reply.text


def test_a_task_keeps_its_states(ask):
    def state():
        return ask("GET /api/fetch?set=ZZX").json["fetch"]["state"]

    assert state() == "idle"
    assert ask("POST /api/fetch", {"set": "ZZX", "cards_only": True}).status == 200
    deadline = time.monotonic() + 120
    while state() == "running" and time.monotonic() < deadline:
        time.sleep(0.05)
    assert state() == "failed"


def test_a_practice_draft_is_saved_in_the_place_that_the_release_gave_it(ask):
    assert ask("POST /api/practice/save", PRACTICE).json["id"] == "2026-12-31-ZZM-c684f2d8"


def test_a_stored_oracle_id_still_answers_draftmancer(ask):
    assert "zzz" in ask("GET /version").json["models"]
    pack = [f"00000000-0000-4000-8000-{number:012}" for number in (0, 4, 999)]
    state = {"drafterState": {"cardsInPack": pack, "picked": [], "seen": []}}
    *known, unknown = ask("POST /draft?model_type=zzz", state).json["scores"]
    assert (sum(known), unknown) == (pytest.approx(10, abs=0.01), 0)
    assert min(known) > 0


def test_the_token_is_taken_in_each_way(server):
    assert server.ask("GET /api/about").status == 401
    assert server.ask("GET /version").status == 200
    assert server.ask(f"GET /api/about?auth_token={TOKEN}").status == 200
    cookie = server.ask(f"GET /?token={TOKEN}").headers["Set-Cookie"].partition(";")[0]
    assert server.ask("GET /api/about", headers={"Cookie": cookie}).status == 200


@pytest.mark.parametrize(
    ("status", "body", "headers"),
    [
        (400, "{", {}),
        (401, {"pack": ["Misty Pup"]}, {"Authorization": "Bearer another-secret"}),
        (403, {"pack": ["Misty Pup"]}, {"Origin": "http://elsewhere.invalid"}),
        (413, {"pack": "x" * 257 * 1024}, {}),
        (422, {"pack": ["Misty Pup"], "colour": "U"}, {}),
        (422, {"pack": ["Misty Pup"], "set": "NOSUCHSET"}, {}),
    ],
)
def test_each_refusal_keeps_its_status(ask, status, body, headers):
    reply = ask("POST /api/pick", body, **headers)
    refusal = json.loads(reply.text)
    assert (reply.status, refusal["success"]) == (status, False)
    assert refusal["error"].strip()


def test_the_app_opens_the_chosen_browser_and_quits_when_asked(home_v2, tmp_path):
    opened, script = tmp_path / "opened.txt", tmp_path / "browser.py"
    script.write_text("import pathlib, sys; pathlib.Path(sys.argv[1]).write_text(sys.argv[2])")
    browser = f"{shlex.join(map(str, (sys.executable, script, opened)))} %s"
    log = Path("inputs/waiting.log").absolute()
    with served(home_v2, "app", "--log", log, BROWSER=browser) as app:
        assert app.ask("GET /api/setup").json["is_app"] is True
        deadline = time.monotonic() + 60
        while not (opened.exists() and opened.read_text()) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert opened.read_text().rstrip("/") == app.address
        assert app.ask("POST /api/app/quit").json["success"] is True
        assert app.process.wait(120) == 0
