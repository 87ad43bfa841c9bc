"""The live tracker, and the draft's table around it."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from draftbot.arena import live_games
from draftbot.study.saved_games import games_folder, saved_games
from tests.datasets import logs
from tests.datasets.game_logs import DECK, IDS, SPELLS, Match, short_game
from tests.table.arena import LINES, OPENING, append, until, up_to_pack, write_database
from tests.table.browser import fits_a_phone, needs_chromium
from tests.table.conftest import MARKUP

DRAFTED = OPENING + "".join(LINES)


@pytest.fixture
def once(run, log, card_file):
    def watched(text, *options):
        log.write_text(text)
        return run(
            "watch", log, "--once", "--games", 0, "--think", 0, "--cards", card_file, *options
        )

    return watched


def test_the_tracker_follows_a_game_and_then_the_table_goes_back_to_the_deck(watch, log):
    live, match = watch(DRAFTED), Match(best_of=3).start().keep()
    deck = live.view.deck
    append(log, match.written())
    game = until(live, lambda view: view.game and view.game.turn).game
    assert (game.library, game.is_certain) == (Counter(DECK[7:]), True)
    assert (game.land_chance, game.chances[SPELLS[-1]]) == (16 / 33, 2 / 33)
    assert (game.opponent_cards, game.instants, live.view.title) == ({}, [], "Land next: 48%")
    match.they_play("Blazing Pup")
    lands = [match.they_play(name) for name in ("Island", "Island")]
    append(log, match.mark(lands[0], isTapped=True).scry(to_bottom=False).written())
    game = until(live, lambda view: view.game.top).game
    assert (game.opponent_cards, game.opponent_colors) == ({"Blazing Pup": 1, "Island": 2}, "UR")
    assert [(instant.card, instant.is_in_reach) for instant in game.instants] == [
        ("Ebb // Flood", True), ("Blazing Charm", False), ("Misty Charm", False),
    ]  # fmt: skip
    assert (game.top, game.land_chance, game.chances[DECK[7]]) == ([DECK[7]], 0, 1)
    append(log, match.mark(lands[0], isTapped=False).written())
    instants = until(live, lambda view: view.game.opponent_untapped_lands == 2).game.instants
    assert [instant.card for instant in instants if not instant.is_in_reach] == ["Blazing Charm"]
    append(log, match.end(won=True).written())
    view = until(live, lambda view: view.last_game)
    assert (view.game, view.deck, view.title, view.last_game) == (None, deck, deck.title, game.id)
    append(log, match.side(DECK[:-1]).start().written())
    assert until(live, lambda view: view.game and view.game.library_size == 32).game.lands == 15


def test_watch_shows_the_tracker_and_says_when_its_count_disagrees(once):
    match = Match().start().keep()
    match.they_play("Murky Heron")
    shown = once(DRAFTED + match.text).out
    assert all(
        words in shown for words in ("turn 1", "Land next: 48%", "Murky Heron", "Murky Charm")
    )
    assert len(shown.splitlines()) < 24
    match.zones["Library", 1].append(5000)
    game = once(match.state([("Library", 1)]).text, "--json").record["game"]
    assert (sum(game["library"].values()), game["is_certain"]) == (33, False)
    assert "33 cards, but Arena counts 34" in once(match.text).out


def test_what_the_opponent_showed_is_remembered_through_a_match_and_no_longer(once):
    match = Match(best_of=3).start().keep()
    for card in ("Blazing Pup", "Blazing Pup", "Murky Heron", "Island"):
        match.they_play(card)
    assert "They showed: 2 Blazing Pup; Murky Heron." in once(match.end(False).side().text).out
    match.start().keep().they_play("Blazing Pup")
    game = once(match.text, "--json").record["game"]
    assert (game["opponent_cards"], game["opponent_colors"]) == ({"Blazing Pup": 1}, "URb")
    assert game["earlier_cards"] == {"Blazing Pup": 1, "Murky Heron": 1, "Island": 1}
    assert "Murky Charm" in [instant["card"] for instant in game["instants"]]
    assert "Earlier Blazing Pup; Murky Heron" in once(match.text).out
    later = match.end(False).text + Match(match="m2").start().keep().text
    game = once(later, "--json").record["game"]
    assert (game["earlier_cards"], game["opponent_colors"]) == ({}, "")


def test_a_log_without_the_deck_says_so_and_lists_nothing(once):
    match = Match()
    match.written()
    game = once(match.start().keep().text, "--json").record["game"]
    assert (game["library"], game["is_certain"], game["library_size"]) == ({}, False, 33)
    assert "does not show your deck" in game["doubt"]


def test_basic_lands_in_new_art_count_as_lands_before_one_is_seen(once):
    match = Match([*SPELLS, *["Island"] * 11, 777_777]).start().keep()
    game = once(match.text, "--json").record["game"]
    assert (game["land_chance"], game["title"]) == (11 / 17, "Land next: at least 65%")
    assert game["library"][f"Basic land (Arena id {IDS['Island']})"] == 11


def test_a_set_with_no_table_is_tracked_from_arenas_database(run, log, tmp_path):
    kinds = ("Creature", "Instant", "Land")
    rows = [(800_000 + at, "NEW", f"Novel {at}", "oG", kinds[at % 3], "") for at in range(120)]
    match = Match([row[0] for row in rows[:40]], event="PremierDraft_NEW_20260901").start().keep()
    match.they_play("Forest")
    log.write_text(match.text)
    database = write_database(tmp_path / "cards.mtga", rows)
    game = run("watch", log, "--once", "--json", "--database", database).record["game"]
    assert (game["set"], game["library"]["Novel 9"], game["lands"]) == ("NEW", 1, 11)
    assert [instant["is_in_reach"] for instant in game["instants"]] == [True] * 40


@pytest.mark.parametrize(
    "junk", ['{"greToClientEvent": {"greToClientMessages": [{"gameStateM', "[Message summarized"]
)
def test_a_game_that_cannot_be_followed_leaves_the_next_drafts_advice_alone(once, junk):
    plain = once(up_to_pack(2), "--json", "--no-save").record
    broken = f"{Match().start().keep().text}{junk}\n"
    assert once(broken + up_to_pack(2), "--json", "--no-save").record == plain
    assert not games_folder().exists()
    assert once(broken + up_to_pack(2), "--json").record["notices"] == plain["notices"]
    assert [facts.game.is_complete for facts in saved_games()] == [False]


def test_a_fault_in_the_tracker_or_a_full_disk_is_a_notice_and_the_draft_goes_on(
    watch, log, monkeypatch
):
    def fail(*_):
        raise OSError(28, "No space left on device")

    for name in ("track", "save_game"):
        monkeypatch.setattr(live_games, name, fail)
    live = watch(short_game().text + Match(match="m2").start().text)
    until(live, lambda view: sum("No space" in notice for notice in view.notices) == 2)
    append(log, up_to_pack(1))
    assert until(live, lambda view: view.take and len(view.notices) == 1).game is None


def test_each_limited_game_is_saved_once_across_restarts_and_two_watchers(watch, log):
    match = Match(match="m2").start().keep()
    text = logs.ARENA_START + short_game().text + short_game(match="c", event="Ladder").text
    first, second = watch(text + match.written()), watch()
    for live in (first, second):
        until(live, lambda view: view.game and view.game.turn)
    log.rename(log.with_name("Player-prev.log"))
    log.write_text(logs.ARENA_START)
    until(first, lambda view: view.game is None)
    append(log, match.reconnect().written())
    assert until(first, lambda view: view.game).game.is_certain
    append(log, match.end(won=False).written())
    until(
        second,
        lambda view: (
            view.game is None
            and all(f.game.is_over for f in saved_games())
            and len([*saved_games()]) == 2
        ),
    )
    for live in (first, second):
        live.close()
    assert sorted((f.game.won, f.game.is_complete) for f in saved_games()) == [
        (False, True),
        (True, True),
    ]


@needs_chromium
def test_the_page_shows_the_tracker_and_then_a_way_to_the_replay(serve, page, log):
    match = Match([*DECK, MARKUP], ids=IDS | {MARKUP: 900_900}).start().keep()
    site = serve(text=DRAFTED + match.written())
    page.goto(site.address)
    expect(page.locator("#live-view h1:visible")).to_have_text("Land next: 47%")
    expect(page.locator(".tracker li", has_text=MARKUP)).to_contain_text("3%")
    match.they_play("Murky Heron")
    append(log, match.written())
    expect(page.locator(".tracker")).to_contain_text("Murky Charm")
    assert fits_a_phone(page)
    append(log, match.end(won=True).written())
    expect(page.get_by_role("link", name="Replay your last game")).to_be_visible()
    expect(page.locator(".tracker")).to_have_count(0)
