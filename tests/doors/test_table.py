"""What only the live table and practice do, for sets that are not bundled."""

import io
import random
import time

import pytest

import draftbot
from draftbot.arena.card_database import ArenaDatabase
from draftbot.datasets.logged import Turn
from draftbot.study.saved_drafts import saved_drafts
from tests.doors import worlds
from tests.doors.doors import Http, Terminal
from tests.doors.worlds import ARENA_CUBE, ARENA_SET, BONUS, BUNDLED, FETCHED_CUBE, arena_log
from tests.table.arena import until


def test_a_cubes_typed_first_pack_outlasts_its_pick_and_a_restart(house, follow):
    pack, following = ARENA_CUBE.draw(14), ARENA_CUBE.draw(13, seed=1)
    log = house.write(arena_log(ARENA_CUBE))
    site = follow(log)
    typed = site.ask("/api/live/pack", {"cards": "; ".join(name[:-1] for name in pack)}).json
    assert (typed["set"], typed["pack"], len(typed["picks"])) == ("CUSTOM", pack, 14)
    site.server_state.live.close()

    live = follow(log).server_state.live
    assert (live.view.pack, live.view.take) == (pack, typed["take"])
    picked = [Turn(0, 0, (), (pack[3],))]
    log.write_text(arena_log(ARENA_CUBE, picked, Turn(0, 1, tuple(following))), newline="")
    until(live, lambda view: view.pack == following and view.saved_as, 20)
    live.close()

    assert follow(log).server_state.live.draft.log.turns[0].pack == tuple(pack)
    (reviewed,) = draftbot.review_draft(saved_drafts()[-1], games=0).picks
    assert (reviewed.taken, reviewed.advised) == (pack[3], typed["take"][0])


@pytest.mark.parametrize("world", [BUNDLED, ARENA_SET], ids=["bundled", "arena set"])
def test_a_cube_is_not_taken_for_the_set_of_most_of_its_cards(ask, house, world):
    cube = worlds.World("CUSTOM", ARENA_CUBE.event, world.ids)
    log = house.write(arena_log(cube, waiting=Turn(0, 0, tuple(world.draw(14)))))
    assert ask("pick_from_log", log=log)["set"] == "CUSTOM"


@pytest.mark.parametrize("world", [BUNDLED, FETCHED_CUBE, ARENA_SET], ids=lambda w: w.code)
def test_practice_deals_the_same_packs_in_the_terminal_and_on_the_page(house, monkeypatch, world):
    asked = {"set": world.code, "seed": 5}
    pick = house.site(False).ask("/api/practice", asked).json["pack"][0]
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{pick}\nq\n"))
    shown = Terminal(house).run("draft", world.code, seed=5)
    on_the_page = house.site(False).ask("/api/practice", asked | {"picks": [pick]}).json
    assert shown["pool"]["cards"] == {pick: 1}
    assert (shown["set"], shown["pack"]) == (world.code, on_the_page["pack"])


def test_a_guest_card_can_be_typed_once_a_log_has_shown_it(ask, follow):
    guest, turns = BONUS[0][2], ARENA_SET.turns()
    pack = [guest, *ARENA_SET.draw(3)]
    assert ask("pick", pack=pack, set="NEW")["refusal"].startswith(f'no card "{guest}" in NEW.')
    follow(arena_log(ARENA_SET, [turns[0]._replace(pack=(guest, *turns[0].taken))], turns[1]))
    for typed in (guest, guest[:-2]):
        picks = ask("pick", pack=[typed, *pack[1:]], set="NEW")["picks"]
        assert {pick["card"] for pick in picks} == {*pack}


def test_a_server_answers_alike_whatever_it_was_asked_before(house, follow):
    """The live draft is a cube's, and there are more requests than the server keeps contexts for."""
    site = follow(arena_log(ARENA_CUBE, ARENA_CUBE.turns()[:9], ARENA_CUBE.turns()[9]))
    http = Http(type("OneServer", (), {"site": lambda files: site}))
    sets = (BUNDLED, FETCHED_CUBE, ARENA_CUBE, ARENA_SET)
    requests = [
        *(("pick", {"pack": w.draw(12, n), "set": w.code}) for w in sets for n in range(2)),
        *(("pick", {"pack": [name[:-1] for name in w.draw(11)]}) for w in sets),
        *(("pick", {"pack": ARENA_CUBE.draw(3, n), "set": "CUSTOM"}) for n in range(14)),
        *(("build", {"pool": w.draw(42)}) for w in sets),
        ("pick", {"pack": ["Opt"], "set": "SOS"}),
        ("guide", {"set": "NEW"}),
        ("history", {}),
        ("sets", {}),
    ]
    first = [http.ask(*request) for request in requests]
    site.ask("/api/setup")
    for at in random.Random(0).sample(range(len(requests)), len(requests)):
        assert http.ask(*requests[at]) == first[at], requests[at]


def test_whole_names_of_a_bundled_set_never_open_arenas_database(ask, monkeypatch):
    monkeypatch.setattr(ArenaDatabase, "_opened", lambda _: pytest.fail("it was opened"))
    for code in ("SOS", None):
        assert ask("pick", pack=BUNDLED.draw(14), set=code)["set"] == "SOS"
        assert ask("build", pool=[*BUNDLED.draw(42), "Island"], set=code)["set"] == "SOS"


def test_a_database_of_arenas_real_size_slows_no_answer_much(house, tmp_path, monkeypatch):
    more = (worlds.arena_cards(f"R{at:02}", 200_000 + 1000 * at, 410) for at in range(60))
    worlds.install_arena(tmp_path, [row for rows in more for row in rows])
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    for world in (BUNDLED, ARENA_SET, ARENA_CUBE):
        for cut, code in ((0, None), (1, None), (1, world.code)):
            pack = [name[: len(name) - cut] for name in world.draw(14)]
            start = time.process_time()
            answer = Terminal(house).ask("pick", {"pack": pack, "set": code})
            is_untold = world is ARENA_CUBE and not code
            assert answer.get("set") == (None if is_untold else world.code)
            assert time.process_time() - start < 3
