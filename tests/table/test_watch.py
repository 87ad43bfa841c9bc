import gzip
import io
import json
import os
from functools import partial
from random import Random
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import Advisor, AmbiguousCardError, DraftbotError
from draftbot.advisor.resolver import Resolver
from draftbot.advisor.signals import signals_of
from draftbot.arena.background import Worker, WorkerStoppedError
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.following import Follower
from draftbot.arena.paths import find_database, find_log
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import find_card
from draftbot.cards.set_finder import SetFinder
from draftbot.cli.live_screen import _read_typed_packs, follow
from draftbot.datasets.formats.arena import ArenaLog
from draftbot.datasets.logged import Turn
from draftbot.models.context import SetSpec, context_of
from draftbot.study.saved_drafts import saved_drafts
from tests.datasets import logs
from tests.table.arena import DRAFT, LINES, OPENING, append, until, up_to_pack, write_database

WHOLE = OPENING + "".join(LINES)
WINDOWS_LOG = "AppData/LocalLow/Wizards Of The Coast/MTGA/Player.log"


def saved():
    (path,) = saved_drafts()
    (draft,), _ = logs.read(path.read_bytes())
    return draft


def pool_size(view):
    return sum(view.pool.cards.values())


def test_a_pack_is_ranked_as_pick_would_rank_it_and_then_refined(watch, log, card_file):
    live = watch(up_to_pack(1)[:-20], think=0.1)
    assert (live.view.state, live.view.pick_number) == ("waiting", 2)
    views = []
    live.listeners.add(lambda: views.append(live.view))
    append(log, up_to_pack(1)[-20:])
    refined = until(live, lambda view: view.picks and not view.is_working)
    first, second = DRAFT.turns[:2]
    expected = Advisor.for_set("ZZZ", cards=card_file).pick(second.pack, first.taken, [first.pack])
    assert (views[0].picks, views[0].is_working) == (expected, True)
    assert refined.imagined_drafts > 0
    assert max(pick.comes_back for pick in refined.picks) > 0.2


@given(st.lists(st.tuples(st.integers(0, len(WHOLE)), st.booleans()), max_size=8))
def test_cuts_anywhere_and_restarts_between_lines_lose_no_pick(tmp_path_factory, cuts):
    log = tmp_path_factory.mktemp("arena") / "Player.log"
    log.touch()
    follower, done = Follower(log, ArenaLog()), 0
    follower.poll()
    for cut, restarts in [*sorted(cuts), (len(WHOLE), False)]:
        end = max(done, WHOLE.rfind("\n", 0, cut) + 1 if restarts else cut)
        append(log, WHOLE[done:end])
        done = end
        if restarts and WHOLE[:done].endswith("\n"):
            # What was just written has not been read yet.
            log.replace(log.with_name("Player-prev.log"))
            log.write_text(f"{logs.ARENA_START}run {cut}\n")
        follower.poll()
    assert [turn.taken for turn in follower.log.current.turns] == [
        tuple(map(str, logs.ids(turn.taken))) for turn in DRAFT.turns
    ]


def test_a_log_overwritten_in_place_with_a_longer_one_is_read_afresh(watch, log):
    live = watch(up_to_pack(1))
    log.write_text(logs.ARENA_START + "filler\n" * 500 + "".join(LINES[3:5]))
    assert pool_size(until(live, lambda view: view.pick_number == 3 and view.picks)) == 2


def test_joining_midway_says_that_the_pool_is_partial(watch):
    view = watch(logs.ARENA_START + "".join(LINES[36:41])).view
    assert (view.pack_number, view.pick_number, pool_size(view)) == (2, 7, 2)
    assert "pool is partial" in view.notices[0]
    assert view.picks


def test_a_saved_draft_fills_in_what_arena_has_overwritten(watch):
    watch(OPENING + "".join(LINES[:36])).close()
    view = watch(logs.ARENA_START + "".join(LINES[36:41])).view
    assert (pool_size(view), view.notices) == (20, [])
    assert saved().turns == DRAFT.turns[:20]


def test_the_end_shows_the_deck_and_saves_the_players_own_and_its_results(watch, log):
    live = watch(WHOLE, games=200)
    registered = [*DRAFT.pool[:23], *["Forest"] * 17]
    deck = {"MainDeck": [{"cardId": card, "quantity": 1} for card in logs.ids(registered)]}
    append(log, logs.course(DRAFT.pool, CourseDeck=deck, CurrentWins=5, CurrentLosses=3))
    view = until(live, lambda view: view.wins and view.deck.simulation)
    assert (sum(view.deck.cards.values()), view.deck.arena[:5]) == (40, "Deck\n")
    (yours,) = [row for row in view.deck.simulation["builds"] if row["build"] == "your deck"]
    assert yours["difference"] < 0
    live.close()
    watch(logs.ARENA_START + logs.course(DRAFT.pool, CourseId="another id")).close()
    assert (saved().turns, saved().deck, saved().wins) == (DRAFT.turns, tuple(registered), 5)


def test_every_draft_in_the_log_is_saved_and_a_damaged_file_is_left_alone(watch):
    watch(WHOLE).close()
    (damaged,) = saved_drafts()
    damaged.write_text('{"format": "draftbot.draft-log", "version": 99}\n')
    watch(WHOLE + logs.arena_people(logs.pod(seed=4, size=14), draft="d2")).close()
    assert len(saved_drafts()) == 3
    assert "99" in damaged.read_text()


def test_a_warning_about_a_damaged_file_reaches_the_view(watch, home):
    (home / "statistics").mkdir(parents=True)
    (home / "statistics" / "ZZZ.json.gz").write_text("cut off")
    view = watch(up_to_pack(0)).view
    assert view.picks
    assert "ZZZ.json.gz" in view.notices[0]


def test_a_draft_that_cannot_be_saved_is_still_advised(watch, home):
    home.mkdir()
    (home / "drafts").write_text("in the way")
    view = watch(up_to_pack(2)).view
    assert view.picks
    assert view.notices[0].startswith("Trouble saving")


def test_a_pack_that_the_log_left_out_can_be_typed_in_part_and_corrected(watch, log):
    live = watch(OPENING)
    with pytest.raises(AmbiguousCardError, match="Gleaming Pup"):
        live.type_pack("pup")
    live.type_pack("mossy pup")
    live.type_pack("ssy colos; zorba")
    assert live.view.take == ["Mossy Colossus"]
    append(log, "".join(LINES[1:3]))
    until(live, lambda view: view.pick_number == 2 and view.picks)
    with pytest.raises(DraftbotError, match="already shows"):
        live.type_pack("mossy pup")
    assert {"Mossy Colossus", *DRAFT.turns[0].taken} <= set(saved().turns[0].pack)


def test_a_part_that_fits_several_names_is_refused_even_if_one_begins_with_it():
    catalog = Catalog("ZZZ", map(Card.named, ["Aunt Moss", "Haunted Well", "Sea Unicorn"]))
    with pytest.raises(AmbiguousCardError, match=r'"Aunt Moss" or "Haunted Well"\.'):
        find_card("aun", catalog)
    assert [find_card(part, catalog).name for part in ("haun", "seauni")] == [
        "Haunted Well",
        "Sea Unicorn",
    ]


@pytest.mark.parametrize("code", ["SOS", "ECL", "TMT", "VOW", "BLB"])
def test_the_set_is_told_from_parts_of_names(code):
    finder, random = SetFinder(), Random(0)
    names = [card.name for card in finder.store.catalog(code) if len(card.name) > 9]
    for _ in range(6):
        assert finder.likeliest(name[2:9] for name in random.sample(names, 8)) == [code]


def test_the_advice_shown_is_saved_with_each_pick_even_over_a_restart(watch, log):
    live = watch(up_to_pack(0))
    first = live.view.take
    live.close()
    live = watch(up_to_pack(1))
    second = live.view.take
    append(log, "".join(LINES[3:7]))
    until(live, lambda view: view.pick_number == 4 and view.picks)
    live.close()
    assert [list(turn.advised) for turn in saved().turns] == [first, second, []]


def test_joining_a_constructed_event_is_not_a_draft(watch):
    assert watch(logs.ARENA_START + logs.joined("Ladder")).view.state == "idle"
    assert watch(WHOLE + logs.joined("Ladder")).view.state == "finished"


def test_a_reprint_does_not_make_a_set_that_is_not_on_hand_into_another(watch, run, log):
    reprint = Advisor.for_set("SOS").context.catalog.find("Stock Up").arena_ids[0]
    text = pack_line(reprint, 2, 3, event="PremierDraft_OLD_20200101")
    view = watch(text, resolver=Resolver(ArenaDatabase.find), think=1).view
    assert (view.set, view.take, view.is_working) == ("OLD", [], False)
    assert (list(view.cards), view.reason) == (
        ["Stock Up"],
        "2 of the 3 cards in this pack are unknown",
    )
    assert "not on hand" in view.notices[0]
    log.write_text(WHOLE)
    assert run("review", log).refused("42 of the 42 cards", "draftbot fetch ZZZ")


def test_pick_two_advises_two_cards(watch):
    turn = logs.pod(size=14, takes=2)[0].turns[0]
    event = logs.joined("PickTwoDraft_ZZZ_20260301")
    assert len(watch(logs.ARENA_START + event + logs.people_lines(turn)[0]).view.take) == 2


def pack_line(*ids, event="PremierDraft_ZZZ_20260301"):
    fields = {"draftId": "d", "SelfPick": 1, "SelfPack": 1, "PackCards": ",".join(map(str, ids))}
    return logs.ARENA_START + logs.joined(event) + f"Draft.Notify {json.dumps(fields)}\n"


def test_new_ids_are_looked_up_in_arenas_database_and_the_rest_shown_as_unknown(
    watch, tmp_path, card_file
):
    rows = [
        (1, "ZZZ", "Mossy Pup", "oG", "Creature", ""),
        (2, "NEW", "Odd Kite", "o1o(W/U)", "Creature", "Flying"),
    ]
    database = write_database(tmp_path / "a #1" / "Raw_CardDatabase_1.mtga", rows)
    before = database.read_bytes()
    view = watch(
        pack_line(1, 2, 3),
        resolver=Resolver(lambda log: ArenaDatabase(database), card_files=[card_file]),
    ).view
    assert {pick.card: pick.mana_cost for pick in view.picks} == {
        "Mossy Pup": "{G}",
        "Odd Kite": "{1}{W/U}",
    }
    assert view.unknown == ["Unknown card (Arena id 3)"]
    assert (database.read_bytes(), list(database.parent.iterdir())) == (before, [database])


def test_a_whole_new_set_comes_from_arenas_database(watch, tmp_path):
    rows = [(at, "NEW", f"Newt {at}", "o4oG", "Creature", "Defender") for at in range(1, 120)]
    rows.append((120, "NEW", "Doom Newt", "o1oB", "Instant", "Destroy target creature."))
    database = write_database(tmp_path / "cards.mtga", rows)
    text = pack_line(1, 2, 120, event="PremierDraft_NEW_20270101")
    view = watch(text, resolver=Resolver(lambda log: ArenaDatabase(database))).view
    assert (view.set, view.take, view.notices) == ("NEW", ["Doom Newt"], [])
    database.write_text("not SQLite")
    view = watch(text, resolver=Resolver(lambda log: ArenaDatabase(database))).view
    assert (view.picks, len(view.unknown)) == ([], 3)
    assert "not a card database" in view.notices[0]


@pytest.mark.parametrize(
    "place",
    [
        WINDOWS_LOG,
        "Library/Logs/Wizards Of The Coast/MTGA/Player.log",
        f".local/share/Steam/steamapps/compatdata/2141910/pfx/drive_c/users/steamuser/{WINDOWS_LOG}",
        f"Games/magic-the-gathering-arena/drive_c/users/me/{WINDOWS_LOG}",
    ],
)
def test_the_log_is_found_on_each_platform(tmp_path, place):
    (path := tmp_path / "user" / place).parent.mkdir(parents=True)
    path.touch()
    assert find_log() == path


def test_the_database_is_found_from_the_logs_first_line(tmp_path):
    drive = tmp_path / "prefix" / "drive_c"
    database = write_database(drive / "Arena/MTGA_Data/Downloads/Raw/Raw_CardDatabase_a.mtga", [])
    (log := drive / "Player.log").write_text("Mono path[0] = 'C:/Arena/MTGA_Data/Managed'\n")
    assert (find_database(log), find_database(None)) == (database, None)


def test_good_cards_that_come_late_mark_a_colour_as_open(card_file):
    advisor = Advisor.for_set("ZZZ", cards=card_file)
    pack = ("Misty Colossus", "Misty Verdict", "Mossy Charm")
    late, early = ([Turn(0, pick, pack) for pick in picks] for picks in ((6, 7, 8), (0,)))
    verdicts = {signal.color: signal.verdict for signal in signals_of(advisor.context, late)}
    assert [color for color in verdicts if verdicts[color] == "open"] == ["U"]
    assert signals_of(advisor.context, early) == []


def die():
    os._exit(1)


def test_a_background_process_that_dies_is_reported_and_replaced():
    worker = Worker()
    with pytest.raises(WorkerStoppedError):
        worker.call(die)
    with pytest.raises(DraftbotError, match="no cards for set NONE"):
        worker.call(partial(context_of, SetSpec("NONE")))
    worker.close()


def test_watch_once_prints_the_pack_and_changes_nothing_of_arenas(run, log, card_file):
    log.write_bytes(content := gzip.compress(up_to_pack(17).encode()))
    command = ("watch", log, "--once", "--think", 0, "--games", 0, "--cards", card_file)
    record, shown = run(*command, "--json").record, run(*command).out
    assert all(part in shown for part in (f"Take {record['take'][0]}", "pack 2, pick 4", "Curve"))
    assert ("Deck: the expected" in shown, "GIH:" in shown) == (True, False)
    assert {path.name for path in log.parent.iterdir()} == {"Player.log", "home"}
    assert log.read_bytes() == content


def test_a_screen_that_cannot_redraw_also_says_to_type_a_missing_pack(watch, capsys):
    waiting = watch(OPENING).view
    live = Mock(after=Mock(side_effect=[(1, waiting), KeyboardInterrupt]))
    with pytest.raises(KeyboardInterrupt):
        follow(live, as_json=False, once=False)
    assert "not here, type it" in capsys.readouterr().out


def test_watch_says_what_is_wrong_with_a_log(run, log):
    assert run("watch").refused("found no Arena log")
    assert run("watch", log.with_name("other.log")).refused("other.log: no such file")
    assert run("watch", log, "--set", "NONE").refused("draftbot fetch NONE")
    log.write_text("DETAILED LOGS: DISABLED\n")
    assert run("watch", log, "--once").refused("Detailed Logs (Plugin Support)")
    log.write_text("Dear diary\n")
    assert run("watch", log, "--once").refused("does not look like Arena's log")


@pytest.mark.parametrize(
    ("name", "code", "picks"),
    [
        ("premier.ECL.Player", "ECL", 39),
        ("pick_two.Player", "TMT", 42),
        ("quick.VOW.2021", "VOW", 42),
    ],
)
def test_real_logs_end_in_a_deck(run, real_data, name, code, picks):
    path = real_data / "formats" / "arena" / f"{name}.log.gz"
    view = run("watch", path, "--once", "--games", 0, "--no-save", "--json").record
    assert (view["set"], sum(view["pool"]["cards"].values()), view["notices"]) == (code, picks, [])
    assert (sum(view["deck"]["cards"].values()), saved_drafts()) == (40, [])


def test_pasted_lines_are_one_pack_and_a_later_line_another(monkeypatch):
    now, typed = [0], []

    class Keyboard(io.BytesIO):
        def __next__(self):
            line = super().__next__()
            now[0] += b"Ebb" in line
            return line

    monkeypatch.setattr("draftbot.cli.live_screen.time", SimpleNamespace(monotonic=lambda: now[0]))
    keyboard = Keyboard(b"Mossy Pup\nMisty Heron\nEbb\n")
    _read_typed_packs(SimpleNamespace(type_pack=typed.append), keyboard)
    assert typed[-2:] == ["Mossy Pup\nMisty Heron\n", "Ebb\n"]
