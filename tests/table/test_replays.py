"""A game as steps: its words, and the viewer in a file and on the page."""

import re
from itertools import pairwise

import pytest

from draftbot.advisor.resolver import Resolver
from draftbot.datasets.arena_games.reader import read_games
from draftbot.games.magic.replay import Replay
from draftbot.study.game_review.review import quick_review
from draftbot.study.games import opened as opened_game
from tests.datasets.game_logs import OPPONENT, SPELLS, Match
from tests.table.browser import PHONE, expect, fits_a_phone, needs_chromium, smallest_text
from tests.table.conftest import MARKUP
from tests.table.played import Played, reviewed, write_cards
from tests.table.test_deck_editor import DECK, as_text, opened, settled

ZORBA = "Zörba, the Tinker's Aunt"


def a_game(**options):
    match = Played(["Forest", "Forest", ZORBA, *["Mossy Colossus"] * 4], **options)
    match.begin(["Forest", "Mossy Scout", "Mossy Heron"], ["Island", "Blazing Pup"], their_hand=3)
    match.play(ZORBA)
    match.attack("Mossy Scout", "Mossy Heron").block("Blazing Pup", "Mossy Scout")
    match.hit("Mossy Heron", 3).move(match.placed["Blazing Pup"], "Graveyard", "SBA_Damage")
    match.marks = {}
    match.state([("Battlefield", 0)])
    return match.pass_turn(lands=["Forest"]).pass_turn().end(True, "Concede")


def test_a_played_game_in_words(tmp_path):
    lines = reviewed(a_game(), tmp_path).replay.lines
    assert [line for line in lines if line and "[" not in line] == [
        f"  You draw seven cards: 2 Forest; {ZORBA}; 4 Mossy Colossus. You play first.",
        "  You keep 7 cards. Opponent keeps 7 cards.",
        "Turn 1: You",
        "  Your turn begins.",
        f"You cast {ZORBA}.",
        f"  Your {ZORBA} enters.",
        "You attack with Mossy Scout; Mossy Heron.",
        "Opponent blocks Mossy Scout with Blazing Pup.",
        "  Opponent loses 3 life.",
        "  Their Blazing Pup dies.",
        "Turn 2: Opponent",
        "  Opponent draws 1 card.",
        "Turn 3: You",
        "  You draw Mossy Scout.",
        "Winner: You (by concession).",
    ]
    assert (
        f"  [You: 20 life | lands: Forest (green) | in play: Mossy Scout 2/2; Mossy Heron 3/3; {ZORBA} "
        "2/2 | hand: 2 Forest; 4 Mossy Colossus]"
    ) in lines
    assert (
        "  [Opponent: 17 life | lands: Island (blue) | in play: none | hand: 4 unseen cards]"
        in lines
    )


def test_a_replay_names_each_seven_and_where_a_card_came_from_and_a_gap_once(tmp_path):
    match = Match().start().mulligan().keep()
    top = match.zones["Library", match.seat][0]
    match.move(match.move(top, "Graveyard", "Surveil"), "Battlefield", "Return")
    match.loses_next = True
    match.next_turn().next_turn().end(True)
    text, card = "\n".join(reviewed(match, tmp_path).replay.lines), (SPELLS * 2)[14]
    assert f"You take a mulligan. You draw seven cards: {'; '.join((SPELLS * 2)[7:14])}." in text
    assert f"Your {card} goes to the graveyard from the library." in text
    assert f"Your {card} enters from the graveyard." in text
    assert text.count("leaves out a part") == 1


def test_the_terminal_shows_the_turns_and_then_the_review(run, tmp_path):
    game = reviewed(a_game(), tmp_path).game
    asked = ["games", tmp_path / "game.log", "--cards", tmp_path / "cards.json", "--quick"]
    shown = run(*asked, "--show", game.id).out
    assert shown.index("Turn 3: You") < shown.index("* A missed land drop.")
    record = run(*asked, "--show", game.id, "--json").record
    assert [(t["turn"], t["opponent_life"]) for t in record["timeline"]] == [
        (0, 20),
        (1, 17),
        (2, 17),
        (3, 17),
    ]
    assert (record["turns"], record["is_whole"]) == (3, False)


@pytest.mark.slow
def test_a_simulated_games_steps_add_up_and_need_only_the_pilots_code(monkeypatch):
    from tests.games.magic.menagerie import simulator
    from tests.games.magic.test_playing import fixtures

    monkeypatch.delattr("draftbot.games.magic.game._drive")
    steps = simulator().transcript(fixtures(1, 1))
    for before, step in pairwise(steps):
        changes = re.findall(r"You (gain|lose) (\d+) life", step.text)
        change = sum(int(life) * (1 if way == "gain" else -1) for way, life in changes)
        assert step.you.life - before.you.life == change
        if cast := re.match(r"You cast (\w+)", step.text):
            assert step.stack[-1].name == cast[1]
        if "attack with" in step.text:
            assert any(one.is_attacking for one in step.you.battlefield)
        for side in (step.you, step.opponent):
            cards = [
                *side.hand,
                *side.graveyard,
                *side.exile,
                *(p for p in side.battlefield if not p.is_token),
            ]
            assert 40 - len(step.stack) <= side.library + len(cards) <= 40
    assert not any("," in line for line in Replay("", steps).lines)


def test_real_games_tell_every_change_of_life_and_accuse_nobody(real_data):
    resolver = Resolver(lambda log: None)
    games = list(read_games(real_data / "formats/arena/premier.ECL.Player.log.gz"))
    assert len(games) == 4
    for game in games:
        found = quick_review(resolver, opened_game(resolver, game))
        changes = re.findall(r"You (gain|lose) (\d+) life", "\n".join(found.replay.lines))
        change = sum(int(life) * (1 if way == "gain" else -1) for way, life in changes)
        assert 20 + change == game.state.players[game.seat].life
        assert [(remark.kind, remark.is_fault) for remark in found.remarks] == [("lands", False)]


@pytest.fixture
def file_page(browser, run, tmp_path):
    """The file of two games, in a browser with a touch screen. It may load nothing."""
    (tmp_path / "game.log").write_text(a_game().text + a_game(match="m2").text)
    cards, html, problems = write_cards(tmp_path / "cards.json"), tmp_path / "games.html", []
    cards.write_text(cards.read_text().replace("Blazing Pup", f"</script>{MARKUP}"))
    run("games", tmp_path / "game.log", "--cards", cards, "--html", html)
    assert OPPONENT not in html.read_text("utf-8")
    with browser.new_context(has_touch=True) as context:
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("console", lambda message: problems.append(message.text))
        context.on(
            "request", lambda sent: sent.url.startswith("file:") or problems.append(sent.url)
        )
        page = context.new_page()
        page.goto(html.as_uri())
        yield page
    assert problems == []


@needs_chromium
def test_a_file_is_stepped_through_by_mouse_keyboard_and_touch(file_page):
    page, caption = file_page, file_page.locator(".caption")
    page.get_by_role("link", name="Replay").last.click()
    expect(caption).to_contain_text("You draw seven cards: ")
    page.get_by_role("button", name="Next turn").click()
    page.get_by_role("button", name="Next step").click()
    expect(page.locator(".on-stack")).to_contain_text(ZORBA)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".you .state")).to_have_text(["Attacks 1", "Attacks"])
    expect(page.locator(".opponent .in-play li")).to_have_text([f"</script>{MARKUP}1/1Blocks 1"])
    page.keyboard.press("Shift+ArrowRight")
    expect(caption).to_contain_text("Turn 2, theirs")
    expect(page.locator(".opponent .life")).to_have_text("17")
    page.get_by_role("button", name="Graveyard 1").click()
    expect(page.locator(".close-up")).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    page.keyboard.press("End")
    expect(caption).to_contain_text("Winner: You")

    assert fits_a_phone(page)
    assert smallest_text(page) >= 12
    page.get_by_role("button", name="Show").tap()
    expect(page.locator(".table-top .notice")).to_contain_text("you played no land")
    screen, y = page.context.new_cdp_session(page), PHONE["height"] / 2
    for kind, x in (
        ("touchStart", 300),
        ("touchMove", 200),
        ("touchMove", 100),
        ("touchEnd", None),
    ):
        screen.send(
            "Input.dispatchTouchEvent",
            {"type": kind, "touchPoints": [{"x": x, "y": y}] if x else []},
        )
    expect(caption).to_contain_text("Turn 2, theirs")
    page.get_by_role("link", name="All the games").click()
    expect(page.get_by_role("link", name="Replay")).to_have_count(2)


@needs_chromium
def test_the_page_replays_a_saved_game_and_plays_by_itself(run, site, page, tmp_path, card_file):
    (tmp_path / "game.log").write_text(a_game().text)
    run("games", tmp_path / "game.log", "--cards", card_file, "--save")
    page.clock.install()
    page.goto(f"{site.address}/#games")
    page.get_by_role("link", name="Replay").click()
    view = page.locator("#replay-view")
    expect(view.locator(".remarks")).to_contain_text("A missed land drop")
    view.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(30_000)
    expect(view.locator(".caption")).to_contain_text("Winner: You")
    expect(view.locator(".remarks")).to_contain_text("Your keep")
    expect(view.locator(".caption")).to_contain_text("Winner: You")
    saved = site.ask(view.get_by_role("link", name="Save as a file").get_attribute("href"))
    assert re.search(r"script-src 'sha256-\S+'$", saved.headers["content-security-policy"])


@needs_chromium
def test_the_deck_editor_shows_a_simulated_game_and_another(site, page):
    view = opened(site, page, as_text(DECK))
    expect(settled(view)).to_be_visible()
    view.get_by_role("button", name="Watch a game").click()
    expect(view.locator(".caption")).to_contain_text("Each player draws seven cards.")
    first = view.locator(".moves").text_content()
    page.keyboard.press("End")
    expect(view.locator(".caption")).to_contain_text("Winner")
    assert fits_a_phone(page)
    view.get_by_role("button", name="Another game").click()
    expect(view.locator(".caption")).to_contain_text("Each player draws seven cards.")
    assert view.locator(".moves").text_content() != first
