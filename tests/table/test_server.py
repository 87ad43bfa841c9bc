import json
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import Advisor
from draftbot.web.state import MOST_WAITING
from tests.datasets import logs
from tests.invented import NAMES
from tests.table.arena import DRAFT, OPENING, append, up_to_pack

PICK = {"pack": NAMES[:6], "pool": {"Mossy Pup": 2}}
TOKEN = "a-secret-of-this-test"


def test_a_pick_is_the_command_lines(site, run, card_file):
    command = ("pick", *NAMES[:6], "--pool", "2 Mossy Pup", "--cards", card_file, "--json")
    assert site.ask("/api/pick", PICK).json["picks"] == run(*command).record["picks"]
    as_text = {"pack": "\r\n".join(NAMES[:6]), "pool": "Deck\n2 Mossy Pup (ZZZ) 1"}
    assert site.ask("/api/pick", as_text).json == site.ask("/api/pick", PICK).json
    assert site.ask("/api/pick", PICK | {"think": 0.1}).json["imagined_drafts"] > 0


def test_a_pool_is_built_and_played_and_a_deck_of_lands_loses_to_it(site):
    built = site.ask("/api/build", {"pool": DRAFT.pool}).json
    played = site.ask("/api/evaluate", {"pool": DRAFT.pool, "games": 100}).json
    assert (played["deck"], played["games"]) == (built["deck"], 100)
    lands = {"deck": {"Forest": 40}, "against": built["arena"], "games": 50}
    assert site.ask("/api/evaluate", lands).json["win_rate"] < 0.1 < played["win_rate"]


def test_a_packs_first_line_is_a_card_or_is_reported_as_a_title(site):
    part = site.ask("/api/pick", {"pack": "Tinker's Aunt\n1 Mossy Pup (ZZZ) 1\n1 Ebb (ZZZ) 2"}).json
    titled = site.ask("/api/pick", {"pack": "My pack\n1 Mossy Pup\nMaybeboard\n1 Ebb"}).json
    assert (len(part["picks"]), len(titled["picks"])) == (3, 1)
    assert ("maybeboard" in titled["notices"][0], "title" in titled["notices"][1]) == (True, True)


def test_the_live_route_waits_for_the_next_pack(site, log):
    version = site.ask("/api/live").headers["x-version"]
    with ThreadPoolExecutor() as pool:
        coming = pool.submit(site.ask, f"/api/live?after={version}")
        with pytest.raises(TimeoutError):
            coming.result(0.3)
        append(log, up_to_pack(0))
        assert coming.result().json["pack"] == list(DRAFT.turns[0].pack)


def test_practice_goes_on_from_its_picks_and_gives_a_log(site):
    start = {"set": "ZZZ", "seed": 4}
    pack = site.ask("/api/practice", start).json["pack"]
    state = start | {"picks": pack[:1]}
    plain, hinted = (
        site.ask("/api/practice", state | {"hint": hint}).json for hint in (False, True)
    )
    assert (plain["pick_number"], plain["picks"], bool(hinted["picks"])) == (2, [], True)
    (draft,), _ = logs.read(site.ask(f"/api/practice/log?{urlencode(state, doseq=True)}").text)
    assert (draft.turns[0].pack, draft.pool) == (tuple(pack), (pack[0],))
    absent = next(name for name in NAMES if name not in pack)
    assert site.ask("/api/practice", start | {"picks": [absent]}).refused(422, "not in that pack")


def test_draftmancer_gets_a_score_for_each_card_in_order(serve, card_file):
    site = serve(TOKEN)
    assert "zzz" in site.ask("//version").json["models"]
    first, pack = NAMES[:8], ["Mossy Pup", "Mossy Colossus", "Mossy Pup"]
    ids = [f"o-{name}" for name in pack] + ["unheard-of"]
    seen = [{"packNum": 0, "pickNum": 0, "numPicks": 8, "pack": [f"o-{name}" for name in first]}]
    seen.append({"packNum": 0, "pickNum": 1, "numPicks": 8, "pack": ids})
    state = {"cardsInPack": ids, "picked": [f"o-{first[0]}"], "seen": seen, "seed": 1}
    body = {"drafterState": state | {"packNum": 0, "numPacks": 3, "pickNum": 1, "numPicks": 8}}
    best, other = Advisor.for_set("ZZZ", cards=card_file).pick(pack, first[:1], [first])
    scores = [10 * pick.probability for pick in (other, best, other)] + [0]
    for model in ("ZZZ", "prod"):
        answer = site.ask(f"//draft?auth_token={TOKEN}&model_type={model}", body).json
        assert answer == {"success": True, "scores": pytest.approx(scores)}
    assert site.ask("/draft?model_type=ZZZ", body).refused(401, "token")


def test_openapi_describes_every_route(site):
    described = site.ask("/openapi.json").json
    assert {"/api/pick", "/api/evaluate", "/api/live", "/draft"} <= set(described["paths"])
    view = described["components"]["schemas"]["TableView"]["properties"]
    assert set(view) == set(site.ask("/api/pick", PICK).json)


def test_bad_requests_name_their_cause_and_the_server_goes_on(site, card_file):
    for path, body, status, cause in [
        ("/api/pick", '{"pack": [', 400, "not JSON"),
        ("/api/pick", "[" * 5000, 400, "nested"),
        ("/api/pick", " " * 300_000, 413, "256 KB"),
        ("/api/pick", iter([b" " * 100_000] * 3), 413, "256 KB"),
        ("/api/pick", {}, 422, "pack: Field required"),
        ("/api/pick", {"pack": []}, 422, "empty"),
        ("/api/pick", {"pack": [[1]]}, 422, "list of card names"),
        ("/api/pick", {"pack": ["Mossy Pupp"]}, 422, 'Did you mean "Mossy Pup"'),
        ("/api/pick", {"pack": ["\ud800"]}, 422, "no card"),
        ("/api/pick", {"pack": [12]}, 422, "Arena id 12"),
        ("/api/pick", {"pack": {"Mossy Pup": 200}}, 422, "the limit is 100"),
        ("/api/pick", PICK | {"think": 600}, 422, "think"),
        ("/api/pick", PICK | {"think": float("nan")}, 422, "think"),
        ("/api/pick", PICK | {"set": "NONE"}, 422, "On hand"),
        ("/api/evaluate", {"pool": NAMES, "games": 10**6}, 422, "games"),
        ("/api/evaluate", {"pool": NAMES, "deck": NAMES}, 422, "either"),
        ("/api/evaluate", {"deck": NAMES[:29]}, 422, "Give 30"),
        ("/api/live/pack", {"cards": "Mossy Pup"}, 422, "no draft"),
        ("/api/live/review", None, 422, "no draft"),
        ("/api/pick", None, 405, "GET /api/pick"),
        # No request names a file.
        ("/api/pick", PICK | {"model": str(card_file.parent)}, 422, "model"),
        ("/api/pick", PICK | {"set": "../cards"}, 422, "not a set code"),
        ("/api/build", {"pool": str(card_file)}, 422, "no card"),
        ("/static/..%2Fserver.py", None, 404, "Not Found"),
    ]:
        answer = site.ask(path, body)
        assert answer.refused(status, cause), (body, answer)
    assert site.ask("/api/pick", PICK).json["take"]


CARDS = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(NAMES),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(
    st.fixed_dictionaries(
        {"pack": CARDS}, optional=dict.fromkeys(["pool", "seen", "set", "take"], CARDS)
    )
)
def test_no_body_is_a_server_error(site, body):
    answer = site.ask("/api/pick", body)
    assert answer.status == 200 or answer.refused(422), answer


def test_slow_requests_beyond_the_queue_are_refused_while_picks_go_on(site, monkeypatch):
    thinker, release = site.server_state.background.thinker, threading.Event()
    work = thinker.call
    monkeypatch.setattr(thinker, "call", lambda *job: release.wait(60) and work(*job))
    with ThreadPoolExecutor(MOST_WAITING + 1) as pool:
        asked = [
            pool.submit(site.ask, "/api/pick", PICK | {"think": 0.01})
            for _ in range(MOST_WAITING + 1)
        ]
        first, quick = next(as_completed(asked)).result(), site.ask("/api/pick", PICK)
        release.set()
    assert first.refused(429, "waiting")
    assert quick.json["take"]
    assert Counter(future.result().status for future in asked) == {200: MOST_WAITING, 429: 1}


def test_foreign_hosts_and_origins_are_refused(site):
    for host in ("other.test", f"localhost.other.test:{site.port}", "other.test@localhost", "["):
        assert site.ask("/", host=host).refused(403, "Host")
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{site.port + 1}"):
        assert site.ask("/api/pick", PICK, origin=origin).refused(403, "Origin")
    assert site.ask("/api/live", sec_fetch_site="cross-site").refused(403, "another site")
    assert site.ask("/api/pick", PICK, origin=site.address).status == 200
    assert site.ask("/", host=f"localhost:{site.port}").status == 200


def test_a_token_is_taken_from_a_header_the_address_or_its_cookie(serve, log):
    log.write_text(OPENING)
    site = serve(TOKEN)
    for path in ("/", "/api/live", "/api/live?token=wr%C3%B6ng"):
        assert site.ask(path).refused(401, "token")
    cookie = site.ask(f"/?token={TOKEN}").headers["set-cookie"].partition(";")[0]
    for proof in ({"cookie": cookie}, {"authorization": f"Bearer {TOKEN}"}):
        assert json.loads(site.ask("/api/live", **proof).text)["set"] == "ZZZ"
    assert TOKEN not in cookie


def test_serve_refuses_to_be_reachable_without_a_good_token(run, site, monkeypatch):
    monkeypatch.delenv("DRAFTBOT_TOKEN", raising=False)
    assert run("serve", "--port", site.port).refused("cannot serve", "--port")
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it tried to listen"))
    assert run("serve", "--host", "0.0.0.0").refused("needs a token")
    assert run("serve", "--allow-host", "other.test").refused("needs a token")
    assert run("serve", "--token", "short").refused("too short")


def test_a_forecast_is_the_command_lines(site, run, card_file):
    command = (
        "ratings",
        "ZZZ",
        "--source",
        "forecast",
        "--games",
        0,
        "--cards",
        card_file,
        "--json",
    )
    assert site.ask("/api/forecast?set=ZZZ&games=0").json["cards"] == run(*command).record["cards"]
    assert site.ask("/api/forecast?set=ZZZ&games=-1").refused(422, "games")


def test_every_route_is_on_the_page_of_routes(site):
    listed = (Path(__file__).parents[2] / "docs/routes.md").read_text("utf-8")
    paths = [path.removesuffix("/page") for path in site.ask("/openapi.json").json["paths"]]
    patterns = [re.sub(r"\{\w+\}", "[A-Z]+", path) + "`" for path in paths]
    assert [pattern for pattern in patterns if not re.search(pattern, listed)] == []
