"""The released HTTP routes still take the same fields and answer with the same keys."""

import json
from urllib.parse import urlencode

import pytest

from tests.released.recorded import keys_in, lost
from tests.released.serving import served

pytest.importorskip("fastapi")

PACK = ["Misty Pup", "Misty Colossus", "Murky Verdict"]
POOL = {
    f"{color} {kind}": 4
    for color in ("Misty", "Murky")
    for kind in ("Pup", "Scout", "Heron", "Verdict")
}
DECK = POOL | {"Island": 4, "Swamp": 4}
ORACLE_IDS = [f"00000000-0000-4000-8000-{number:012}" for number in range(3)]
REQUESTS = {
    "GET /api/about": None,
    "POST /api/pick": {
        "pack": PACK,
        "pool": POOL,
        "seen": [PACK],
        "set": "ZZC",
        "take": 2,
        "think": 0,
        "seed": 1,
    },
    "POST /api/build": {"pool": POOL, "set": "ZZC"},
    "POST /api/evaluate": {"deck": DECK, "against": DECK, "set": "ZZC", "games": 10, "seed": 1},
    "GET /api/live?after=-1": None,
    "POST /api/live/pack": {"cards": ";".join(PACK)},
    "POST /api/practice": {"set": "ZZC", "seed": 1, "picks": [], "hint": True, "think": 0},
    "GET /version": None,
    "POST /draft?model_type=ZZZ": {
        "drafterState": {"cardsInPack": ORACLE_IDS, "picked": [], "seen": []}
    },
}


@pytest.fixture(scope="module")
def ask(unpacked):
    # The log stops after a pick, so the server waits for a pack.
    log = unpacked / "waiting.log"
    log.write_text((unpacked / "inputs" / "Player.log").read_text().rpartition("[Unity")[0])
    with served(unpacked / "home", "serve", "--log", log, "--no-pictures") as server:
        yield server.ask


@pytest.mark.parametrize("route", REQUESTS)
def test_a_route_keeps_its_keys(ask, route):
    assert lost(route, keys_in(ask(route, REQUESTS[route]).json)) == []


@pytest.mark.parametrize("path", ["/", "/api/live/review"])
def test_a_page_is_still_served(ask, path):
    reply = ask(f"GET {path}")
    assert reply.status == 200, reply.text
    assert reply.headers.get_content_type() == "text/html"


def test_a_practice_draft_still_has_a_log_and_a_review(ask):
    first = ask("POST /api/practice", {"set": "ZZC", "seed": 1}).json["pack"][0]
    query = urlencode({"set": "ZZC", "seed": 1, "picks": first})
    header, turn, *_ = map(json.loads, ask(f"GET /api/practice/log?{query}").text.splitlines())
    assert (header["format"], turn["taken"]) == ("draftbot.draft-log", [first])
    assert ask(f"GET /api/practice/review?{query}").headers.get_content_type() == "text/html"


def test_the_live_view_keeps_its_version_header(ask):
    assert ask("GET /api/live").headers["X-Version"].isdecimal()


def test_a_refusal_keeps_its_status_and_keys(ask):
    reply = ask("POST /api/pick", {"pack": ["No Such Card"], "set": "ZZC"})
    assert reply.status == 422
    assert lost("refusal", keys_in(json.loads(reply.text))) == []


def fields_in(schema, schemas, place):
    """By path, since the names of schemas are not public."""
    schema = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    for name, inner in schema.get("properties", {}).items():
        yield f"{place}.{name}"
        yield from fields_in(inner, schemas, f"{place}.{name}")
    for inner in (
        *schema.get("anyOf", ()),
        schema.get("items"),
        schema.get("additionalProperties"),
    ):
        if isinstance(inner, dict):
            yield from fields_in(inner, schemas, place)


def test_the_description_keeps_every_route_parameter_and_field(ask):
    described, offered = ask("GET /openapi.json").json, set()
    for path, methods in described["paths"].items():
        for method, about in methods.items():
            route = f"{method.upper()} {path}"
            offered |= {
                route,
                *(f"{route}?{given['name']}" for given in about.get("parameters", ())),
            }
            bodies = {"takes": about.get("requestBody", {}), "gives": about["responses"]["200"]}
            for verb, body in bodies.items():
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                offered.update(
                    fields_in(schema, described["components"]["schemas"], f"{route} {verb} ")
                )
    assert lost("openapi.json", offered) == []
