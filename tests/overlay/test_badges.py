"""The badges as data, which needs neither Qt nor a display."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import draftbot
from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import TableView
from draftbot.arena.background import Background
from draftbot.arena.live import LiveDraft
from draftbot.cards.arena_names import forget_arena_names
from draftbot.core.errors import FormatError, NewerFormatError
from draftbot.core.messages import plainly
from draftbot.core.notices import collect_notices
from draftbot.datasets.formats.arena import ArenaLog
from draftbot.datasets.logged import Turn
from draftbot.drafting.limit import Limit
from draftbot.overlay.badges import overlay_of
from draftbot.overlay.content import content_of
from draftbot.overlay.feeds import AppFeed, LiveFeed
from draftbot.overlay.grid import VIEWS, Nudge, Size, badge_places, outlines
from draftbot.overlay.languages import sort_key
from draftbot.overlay.order import DoubtError
from draftbot.overlay.settings import Settings, store_settings, stored_settings
from draftbot.web.state import ServerState
from tests import invented
from tests.datasets import logs
from tests.overlay.conftest import IN_THE_LOG, ON_SCREEN, change, pack_lines, scene
from tests.table.arena import LINES, OPENING, append
from tests.table.conftest import serving
from tools.stand_in import card_place


@pytest.fixture
def drawn(log, database, card_file):
    def draw(size="1920x1080", **chosen):
        return draftbot.draft_overlay(size, log, cards=card_file, **{"database": database} | chosen)

    return draw


def cards_of(overlay):
    return [badge.card for badge in overlay.badges]


def rename(database, name, title):
    change(
        database,
        ["UPDATE Localizations_enUS SET Loc = ? WHERE LocId = ?", title, 3 * logs.IDS[name]],
    )


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1200), (3440, 1440), (3840, 2160)])
def test_each_badge_lies_within_its_card_and_names_it(drawn, size):
    overlay = drawn(size)
    assert cards_of(overlay) == ON_SCREEN
    for at, badge in enumerate(overlay.badges):
        x, y, width, height = card_place(at, *size)
        assert x <= badge.x < badge.x + badge.width <= x + width
        assert y + height / 9 <= badge.y < badge.y + badge.height <= y + height
        assert badge.card in badge.text


def test_a_script_without_a_main_guard_runs_once(log, database, card_file, tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import sys, draftbot\n"
        "print('started', flush=True)\n"
        "log, database, cards = sys.argv[1:]\n"
        "drawn = draftbot.draft_overlay('1920x1080', log, database=database, cards=cards, think=0.1)\n"
        "print(len(drawn.badges), drawn.content.notices)\n"
    )
    ran = subprocess.run(
        [sys.executable, script, log, database, card_file],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    assert ran.stdout.count("started") == 1
    assert ran.stdout.splitlines()[1].startswith(f"{len(ON_SCREEN)} ")
    assert "Could not finish" not in ran.stdout


def test_the_grid_is_where_arena_was_measured():
    cards = outlines(Size(1920, 1080), "list", Nudge())
    assert [card.x for card in cards[:5]] == [281, 477, 673, 869, 1065]
    assert [card[1:] for card in cards[::5]] == [(top, 170, 232) for top in (187, 455, 723)]


@given(st.integers(1, 8000), st.integers(1, 5000), st.sampled_from([*VIEWS]), st.integers(1, 17))
def test_badges_are_inside_the_window_and_apart_or_there_are_none(width, height, view, count):
    try:
        places = badge_places(count, Size(width, height), view, Nudge())
    except DoubtError:
        assert count > 15 or height < 400 or width < 1.27 * height
        return
    assert len(places) == count
    assert all(0 <= x <= width - w and 0 <= y <= height - h for x, y, w, h in places)
    assert all(a.x + a.width <= b.x or a.y + a.height <= b.y for a, b in combinations(places, 2))


def test_the_badges_say_what_the_table_view_says(run, options, log):
    badges = run("overlay", *options, "--size", "1920x1080", "--once", "--json").record["badges"]
    view = run("watch", log, *options[2:], "--once", "--json").record
    rates = {pick["card"]: pick["predicted_win_rate"] for pick in view["picks"]}
    best = min(badges, key=lambda badge: badge["rank"])
    assert [badge["card"] for badge in badges if badge["is_advised"]] == view["take"]
    assert best["text"] == f"TAKE 1 {rates[view['take'][0]]:.1%} {view['take'][0]}"
    assert sorted({(badge["rank"], badge["card"]) for badge in badges}) == [*enumerate(rates, 1)]


def test_the_ranks_are_the_pages_and_a_second_card_to_take_has_no_number(card_file, database):
    ranked = draftbot.Advisor.for_set("ZZZ", cards=card_file).pick(ON_SCREEN[:4])
    rates = zip(ranked, (0.6, 0.57, 0.58, 0.6), strict=True)
    picks = [replace(pick, predicted_win_rate=rate) for pick, rate in rates]
    names = [pick.card for pick in picks]
    ids = [logs.IDS[name] for name in names]
    view = TableView("picking", pack=names, arena_ids=ids, picks=picks, take=names[::3])
    badges = overlay_of(content_of(view, database), Size(1920, 1080), Settings()).badges
    texts = {badge.card: badge.text.partition("%")[0] for badge in badges}
    assert [texts[name] for name in names] == ["TAKE 1 60.0", "2 57.0", "3 58.0", "TAKE 60.0"]


def test_the_panel_explains_a_first_pack_that_the_log_leaves_out(drawn, log):
    log.write_text(OPENING)
    assert "leaves out the first pack" in drawn().content.reason
    append(log, "".join(pack_lines()))
    assert (drawn().content.state, drawn().content.reason) == ("waiting", "")


def test_the_panel_has_the_drawback_of_the_advised_card_only(card_file):
    best, other = draftbot.Advisor.for_set("ZZZ", cards=card_file).pick(ON_SCREEN[:2])
    picks = [replace(best, drawbacks=("too slow", "ugly")), replace(other, drawbacks=("weak",))]
    view = TableView("picking", pack=ON_SCREEN[:2], picks=picks, take=[best.card])
    assert content_of(view, None).lines == {"Drawback": "too slow"}


def test_a_pack_without_advice_has_no_badges_and_the_panel_says_why(drawn, log):
    append(log, pack_lines()[1] + pack_lines(ON_SCREEN[:1], 1)[0].replace('"9', '"77771,77772,9'))
    overlay = drawn()
    assert (overlay.badges, overlay.content.title) == ([], "No advice")
    assert overlay.content.reason


def test_looking_ahead_marks_the_cards_that_come_back(drawn):
    badges = drawn(think=0.1).badges
    marked = [badge for badge in badges if badge.comes_back]
    assert 0 < len(marked) < len(badges)
    assert all(badge.text.endswith("↺") and not badge.is_advised for badge in marked)


def test_of_two_copies_one_is_advised_unless_two_cards_are_taken(drawn, log):
    pack = pack_lines(["Mossy Colossus", "Forest", "Mossy Colossus"])[0]
    log.write_text(OPENING + pack)
    assert [badge.is_advised for badge in drawn().badges] == [True, False, False]
    log.write_text(logs.ARENA_START + logs.joined("PickTwoDraft_ZZZ_20260301") + pack)
    assert [badge.is_advised for badge in drawn().badges] == [True, True, False]


def test_a_pick_clears_the_badges_and_a_later_pack_fills_the_first_places(drawn, log):
    first = drawn().badges
    append(log, pack_lines()[1])
    assert (drawn().badges, drawn().doubt) == ([], "")
    append(log, pack_lines(["Forest", "Murky Pup"], 1)[0])
    assert [(b.card, b.x) for b in drawn().badges] == [
        ("Murky Pup", first[0].x),
        ("Forest", first[1].x),
    ]


def test_a_draft_against_bots_has_badges_too(drawn, log):
    seat = logs.pod()[0]
    seat.turns = [Turn(0, 0, tuple(IN_THE_LOG), ("Forest",))]
    log.write_text("".join(logs.arena_bots([seat]).splitlines(keepends=True)[:-1]))
    assert cards_of(drawn()) == ON_SCREEN


def test_the_place_goes_by_the_printing_in_the_pack(drawn, database, log):
    change(
        database,
        ["INSERT INTO Cards SELECT * FROM Cards WHERE GrpId = ?", logs.IDS["Murky Pup"]],
        [
            "UPDATE Cards SET GrpId = 987654, Order_MythicToCommon = 0 WHERE rowid = last_insert_rowid()"
        ],
        ["UPDATE Cards SET Order_LandLast = 1 WHERE GrpId = ?", logs.IDS["Gleaming Verdict"]],
    )
    log.write_text(log.read_text().replace(str(logs.IDS["Murky Pup"]), "987654"))
    assert cards_of(drawn())[:5] == [
        "Murky Pup",
        *ON_SCREEN[:2],
        "Blazing Verdict",
        "Gleaming Verdict",
    ]


def test_the_order_and_the_names_are_those_of_arenas_language(drawn):
    white = drawn(language="de").badges[4:7]
    assert [badge.name for badge in white] == ["Äffchen", "Reiher", "Zauber"]
    assert [badge.card for badge in white] == ["Gleaming Pup", "Gleaming Heron", "Gleaming Charm"]
    store_settings(language="deDE")
    assert drawn().badges[4:7] == white


def test_on_a_german_computer_the_player_is_asked_when_the_language_matters(
    drawn, log, monkeypatch
):
    monkeypatch.setattr("draftbot.overlay.order.system_language", lambda: "deDE")
    assert (drawn().badges, drawn().needs_language) == ([], True)
    assert cards_of(drawn(language="en")) == ON_SCREEN
    log.write_text(OPENING + pack_lines(ON_SCREEN[3::-1])[0])
    assert cards_of(drawn()) == ON_SCREEN[:4]


@pytest.mark.parametrize(
    ("language", "titles"),
    [
        ("enUS", ["Æther Gnat", "Ant", "Éclat", "edge", "Sea Snail", "Sea, the Deep", "Seal"]),
        ("deDE", ["Ära", "Arm", "Maße", "Mast", "Öl", "Ort"]),
        ("esES", ["Cana", "Canto", "Caña", "Cao"]),
        ("frFR", ["Cote", "Côte", "Coteau", "Œil", "Or"]),
        ("jaJP", ["あお", "カード", "がい", "カエル", "きつね", "キッパ", "愛", "火"]),
        ("koKR", ["가지", "각", "나무", "하늘"]),
    ],
)
def test_titles_sort_as_their_language_has_it(language, titles):
    keys = [sort_key(title, language, True) for title in titles]
    assert all(first < second for first, second in pairwise(keys))


@pytest.mark.slow
def test_both_feeds_give_the_panel_arenas_names(log, tmp_path):
    cards = [card | {"printed_name": f"Omen {card['arena_id']}"} for card in invented.set_cards()]
    (tmp_path / "omens.json").write_text(json.dumps(cards))
    resolver = Resolver(lambda _: None, card_files=[tmp_path / "omens.json"])
    live = LiveDraft(log, resolver, background := Background(), Limit(0, 0), None)
    live.start()
    with serving(ServerState(live, background)) as site:
        ours, the_apps = (
            feed.after(0)[1] for feed in (LiveFeed(live, plainly), AppFeed(site.port))
        )
    forget_arena_names()
    assert (ours.title, ours.ratings) == (the_apps.title, the_apps.ratings)
    assert ours.title.startswith("Take Omen 9")
    assert ours.ratings[0].card == f"Omen {logs.IDS[IN_THE_LOG[0]]}"


def test_a_long_name_is_cut_and_has_no_markup(drawn, database):
    rename(database, "Misty Colossus", "<i>Misty</i> Colossus of the Upper Air")
    assert drawn().badges[0].name == "Misty Colossus…"


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        ("ALTER TABLE Cards DROP Order_LandLast", "does not give the order"),
        ("UPDATE Cards SET Order_ColorOrder = 'blue'", "does not give the order"),
        ("UPDATE Cards SET Order_ColorOrder = NULL WHERE GrpId = 900000", "every card"),
        ("DELETE FROM Cards WHERE GrpId = 900000", "every card"),
    ],
)
def test_one_missing_key_leaves_the_panel_alone_with_the_reason(drawn, database, damage, reason):
    change(database, [damage])
    overlay = drawn()
    assert (overlay.badges, reason in overlay.doubt) == ([], True)
    assert overlay.content.title.startswith("Take ")


def test_so_does_any_other_doubt(drawn, database):
    assert "was not found" in drawn(database=None).doubt
    assert "of this shape" in drawn("1280x1024").doubt
    assert "no names in Français" in drawn(language="fr-FR").doubt
    rename(database, "Murky Heron", "Sky-Warden")
    rename(database, "Murky Pup", "Skyline Bat")
    assert drawn().doubt == "No badges: Arena may put either Skyline Bat or Sky-Warden first."


def test_sixteen_cards_fit_only_the_column_view(drawn, log):
    log.write_text(OPENING + pack_lines([*IN_THE_LOG, "Forest", "Forest"])[0])
    assert "16 cards" in drawn().doubt
    badges = drawn(view="columns").badges
    assert (len({badge.x for badge in badges}), len({badge.y for badge in badges})) == (8, 2)


def test_nothing_shows_once_the_player_has_left_the_draft_or_its_deck(drawn, log):
    append(log, scene("Draft", "Home"))
    assert (drawn().badges, drawn().content.is_on_screen) == ([], False)
    append(log, scene("EventLanding", "Draft"))
    assert cards_of(drawn()) == ON_SCREEN
    log.write_text(OPENING + "".join(LINES) + scene("Draft", "DeckBuilder"))
    content = drawn().content
    assert (content.is_on_screen, sum(content.deck.values())) == (True, 40)
    for elsewhere in (scene("DeckBuilder", "EventLanding"), scene("Home", "DeckBuilder")):
        append(log, elsewhere)
        assert not drawn().content.is_on_screen


def test_after_a_restart_the_old_pack_is_not_on_screen_until_it_is_logged_again():
    log, pack = ArenaLog(), pack_lines()[0].encode()
    log.feed(pack)
    log.start_file()
    assert log.screen == "elsewhere"
    log.feed(scene("None", "Home").encode() + pack)
    assert log.screen == "draft"
    assert log.feed(scene("Draft", "Home").encode())


def test_a_nudge_holds_for_its_view_and_shape_of_window(drawn):
    before, wide = drawn().badges[0], drawn("3440x1440").badges
    store_settings(nudges={"list 1.8": Nudge(x=0.01, y=-0.02)})
    after = drawn().badges[0]
    assert (after.x - before.x, after.y - before.y) == pytest.approx((10.8, -21.6), abs=1)
    assert drawn("3440x1440").badges == wide


@pytest.mark.parametrize(
    "damage", [{"view": "fan"}, {"panel": {"list": [1]}}, {"nudges": {"list 1.8": {"x": "a"}}}]
)
def test_damaged_settings_are_reported_and_newer_ones_are_kept(home, damage):
    store_settings(is_on=False)
    stored = json.loads((home / "overlay.json").read_text())
    (home / "overlay.json").write_text(json.dumps(stored | damage))
    with collect_notices() as notices:
        assert stored_settings() == Settings()
    assert "overlay.json" in notices[0]
    (home / "overlay.json").write_text(json.dumps(stored | {"version": 2}))
    with pytest.raises(NewerFormatError):
        store_settings(is_on=True)


@pytest.mark.parametrize("size", ["1920", "0x720", "1920x-1", "99999x720", (1920.5, 1080)])
def test_a_bad_size_is_refused(drawn, size):
    with pytest.raises(FormatError, match="such as 1920x1080"):
        drawn(size)


def test_the_terminal_refuses_what_it_cannot_do(run, options):
    assert run("overlay", *options, "--once").refused("--size")
    assert run("overlay", *options, "--json").refused("--once")
    assert run("overlay", *options, "--language", "Klingon").refused("en, de")
    assert run("overlay", *options, "--view", "fan").refused("list, columns")


@pytest.mark.slow
def test_without_qt_the_badges_print_and_the_window_gets_one_sentence(options):
    def without_qt(*more):
        program = "import sys; sys.modules['PySide6'] = None; import draftbot.__main__"
        command = [
            sys.executable,
            "-X",
            "utf8",
            "-c",
            program,
            "overlay",
            *map(str, options),
            *more,
        ]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    printed = without_qt("--size", "1280x720", "--once", "--language", "en")
    assert (printed.stdout.count("TAKE 1 "), printed.stdout.count("Blazing Pup") >= 2) == (1, True)
    assert (ran := without_qt()).returncode == 2
    assert ran.stderr.startswith("Error: the overlay needs Qt, which is not installed.")
    assert ran.stderr.count("\n") == 1
