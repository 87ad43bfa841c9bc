"""Saved games, their list, and what the history makes of them."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from draftbot.advisor.resolver import Resolver
from draftbot.arena.card_database import ArenaDatabase
from draftbot.datasets.arena_games.reader import read_games
from draftbot.study.game_history import game_history
from draftbot.study.games import games, open_game, save_games_in
from draftbot.study.history import save_drafts_in
from draftbot.study.saved_drafts import saved_drafts
from draftbot.study.saved_games import games_folder, save_game
from tests import invented
from tests.datasets import logs
from tests.datasets.game_logs import DECK, EVENT, Match, short_game
from tests.table.arena import write_database
from tests.table.browser import fits_a_phone, needs_chromium


@pytest.fixture
def resolver(card_file):
    return Resolver(ArenaDatabase.find, card_files=[card_file])


@pytest.fixture
def write(tmp_path):
    def written(*texts, name="Player.log"):
        (tmp_path / name).write_text(logs.ARENA_START + "".join(texts))
        return tmp_path / name

    return written


@pytest.fixture
def command(run, card_file):
    return lambda *words: run(*words, "--cards", card_file)


def test_games_lists_a_logs_limited_games_and_opens_one_by_its_id_alone(command, write):
    ladder = short_game(match="m2", event="Ladder")
    log = write(short_game(won=False, on_play=False, mulligans=1).text, ladder.text)
    (game,) = command("games", log, "--json").record["games"]
    told = [game[key] for key in ("set", "event", "won", "on_play", "turns", "mulligans")]
    assert told == [invented.SET, "PremierDraft", False, False, 3, 1]
    assert (game["opening_hand"], game["is_complete"]) == (DECK[7:13], True)
    assert (game["opponent_cards"], game["opponent_colors"]) == (
        {"Blazing Pup": 1, "Murky Scout": 1},
        "BR",
    )
    assert len(command("games", log, "--all-formats", "--json").record["games"]) == 2
    assert game["id"] in command("games", log).out
    assert "Murky Scout" in command("games", "--show", game["id"]).out
    assert command("games", "--json").record["games"] == []


def test_a_game_whose_start_is_not_in_the_log_has_the_set_of_the_cards_in_it(resolver, write):
    match = Match(best_of=3).start().keep()
    match.written()
    match.play(DECK[0])
    match.they_play("Blazing Pup")
    (game,) = games(resolver, [write(match.next_turn().end(True).text)]).games
    assert (game.set, game.deck, game.is_complete) == (invented.SET, {}, False)


def test_what_cannot_be_listed_or_opened_is_refused(command, write, tmp_path):
    (tmp_path / "deck.txt").write_text("1 Forest")
    assert command("games", tmp_path / "deck.txt").refused("is not Arena's")
    assert command("games", tmp_path / "gone.log").refused("no such file")
    assert command("games", "--show", "../drafts").refused("no saved game has the id")
    assert command("games", "--draft", "none").refused("no saved draft")
    assert command("games", "--save").refused("needs logs")
    assert command("games", write(), "--html", tmp_path / "deck.txt").refused("would be lost")


def test_a_game_is_saved_once_by_whoever_reads_it_and_a_part_gives_way_to_the_whole(
    resolver, write
):
    text = short_game().text
    part, whole = write(text[: len(text) // 2], name="part.log"), write(text)
    assert save_games_in([part], resolver) == 1
    assert not games(resolver).games[0].is_complete
    (game,) = read_games(whole)
    with ThreadPoolExecutor(4) as workers:
        assert not any(workers.map(save_game, [resolver] * 4, [game] * 4))
    assert save_games_in([part, write(text, name="Player-prev.log"), whole], resolver) == 0
    assert [listed.is_complete for listed in games(resolver).games] == [True]
    assert open_game(resolver, game.id).game == game
    assert games(resolver, [part, whole, part]).games == games(resolver).games


@pytest.mark.parametrize("order", [1, -1])
def test_a_game_in_two_logs_is_joined(resolver, write, order):
    match = Match().start().mulligan().keep()
    first = write(match.written(), name="a.log")
    second = write(match.reconnect().next_turn().end(won=True).text, name="b.log")
    for log in [first, second][::order]:
        save_games_in([log], resolver)
    for found in (games(resolver), games(resolver, [first, second][::order])):
        (game,) = found.games
        assert (game.is_complete, game.won, game.turns, len(game.opening_hand)) == (
            True,
            True,
            2,
            6,
        )


def test_a_damaged_game_is_reported_and_then_mended_from_its_log(resolver, write):
    save_games_in([log := write(short_game().text, short_game(match="m2").text)], resolver)
    next(games_folder().iterdir()).write_bytes(gzip.compress(b"{}"))
    found = games(resolver)
    assert len(found.games) == 1
    assert "One game is left out" in found.notices[0]
    save_games_in([log], resolver)
    assert (len(games(resolver).games), games(resolver).notices) == (2, [])


def test_a_game_belongs_to_the_draft_whose_pool_it_was_played_from(resolver, write):
    names, sealed = invented.NAMES[:30], "Sealed_ZZZ_20260301"
    entries = [(names[:15] * 3, EVENT), (names[10:25] * 3, EVENT), (names[::2] * 6, sealed)]
    never_saved = names[5:20] * 3, EVENT
    played = ""
    for at, (pool, event) in enumerate([*entries, never_saved]):
        deck = pool[:23] + ["Forest"] * 17
        match = Match(deck, f"m{at}", event=event, sideboard=pool[23:])
        match.minute = at
        played += match.start().keep().end(won=True).text
    save_games_in([write(played, name="games.log")], resolver)
    for at, (pool, event) in enumerate(entries):
        save_drafts_in([write(logs.course(pool, event, CourseId=f"c{at}"))], resolver)
    ids = [path.stem for path in saved_drafts()]
    assert [game.draft for game in games(resolver).games] == [*ids, ""]
    assert [game.draft for game in games(resolver, draft=ids[1]).games] == [ids[1]]


def test_a_set_with_no_table_is_named_from_arenas_database_and_stays_named(run, write, tmp_path):
    rows = [(800_000 + at, "NEW", f"Novel Thing {at}", "oG", "Creature", "") for at in range(120)]
    database = write_database(tmp_path / "cards.mtga", rows)
    deck = [row[0] for row in rows[:40]]
    log = write(short_game(deck=deck, theirs=[800_100], event="PremierDraft_NEW_20260901").text)
    unnamed = run("games", log, "--json").record
    assert unnamed["games"][0]["opponent_cards"] == {"Unknown card (Arena id 800100)": 1}
    assert "in no table" in unnamed["notices"][0]
    run("games", log, "--save", "--database", database)
    (game,) = run("games", "--json").record["games"]
    assert (game["set"], game["opponent_cards"]) == ("NEW", {"Novel Thing 100": 1})


def test_the_history_counts_starts_mulligans_opponents_and_cards(command, write):
    log = write(
        short_game(match="a").text,
        short_game(match="b", won=False, on_play=False, mulligans=1, theirs=["Island"]).text,
        short_game(match="c", won=False).text,
        Match(match="never ends").start().keep().text,
    )
    of_log = command("history", log, "--json").record["games"]
    told = command("history", log, "--save")
    assert "4 new games" in told.err
    assert "On the draw" in told.out
    assert command("history", "--json").record["games"] == of_log
    assert command("history", log, "--json").record["games"] == of_log
    records = {
        row["name"]: row["record"]
        for key in of_log
        if key in ("by_start", "by_mulligans", "by_opponent")
        for row in of_log[key]
    }
    assert records == {
        "On the play": "1-1", "On the draw": "0-1", "No mulligan": "1-1", "1 mulligan": "0-1",
        "BR": "1-1", "unknown": "0-1",
    }  # fmt: skip
    uses = {
        row["card"]: [row[key] for key in ("in_deck", "drawn", "cast", "left_in_hand")]
        for row in of_log["by_card"]
    }
    assert (uses[DECK[0]], uses[DECK[5]]) == ([3, 3, 2, 1], [3, 2, 0, 2])
    assert "Forest" not in uses
    assert command("history", "--set", "SOS", "--json").record["games"]["games"] == 0


def test_the_history_claims_a_gap_only_when_chance_cannot_explain_it(resolver, write):
    (game,) = games(resolver, [write(short_game().text)]).games

    def told(each):
        return game_history([game, replace(game, won=False, on_play=False)] * each)

    assert "chance could explain" in told(9).summary
    assert told(9).by_start[0].rate == "too few games"
    assert "on the play (10-0) beats on the draw (0-10)" in told(10).summary
    assert told(10).by_start[0].rate == "100% (72% to 100%)"


@needs_chromium
def test_the_page_lists_the_games_and_the_history_leads_to_them(site, page, write, resolver):
    save_games_in([write(short_game(mulligans=1).text)], resolver)
    page.goto(f"{site.address}/#history")
    expect(page.locator("#history-view")).to_contain_text("After mulligans")
    assert fits_a_phone(page)
    page.get_by_role("link", name="See each game").click()
    row = page.locator("#games-view details")
    expect(row).to_contain_text("on the play, 1 mulligan")
    expect(row.get_by_role("link")).to_have_attribute(
        "href", f"#replay/{games(resolver).games[0].id}"
    )
    assert fits_a_phone(page)
