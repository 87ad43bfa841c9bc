"""The deck editor with a slow server, a hasty hand, a phone, a keyboard and many versions."""

import json

import pytest

from tests.table.browser import PHONE, expect, needs_chromium
from tests.table.test_deck_editor import DECK, SIDEBOARD, SPELLS, as_text, opened, settled

LIST = f"Deck\n{as_text(DECK)}\n\nSideboard\n{as_text(SIDEBOARD)}"
WORSE = SPELLS | {"Forest": 17}
OTHER_POOL = {name.replace("Mossy", "Blazing"): copies for name, copies in SPELLS.items()}


@pytest.fixture
def view(site, page):
    editor = opened(site, page, LIST)
    settled(editor).wait_for()
    return editor


def press(view, name, **how):
    view.get_by_role("button", name=name, exact=True).click(**how)


def card(view, label):
    return view.get_by_role("button", name=f"{label}: move")


def save(view, name):
    view.get_by_label("Name of the version").fill(name)
    press(view, "Save version")


def hold_back(page):
    """The server answers nothing until the function that this returns is called."""
    held, is_held = [], [True]
    page.route("**/api/assess", lambda route: held.append(route) if is_held else route.continue_())

    def release():
        is_held.clear()
        held[-1].continue_()

    return release


def test_a_copy_of_a_deck_is_no_rival_to_it(site):
    def compared(*decks):
        request = {"decks": decks, "names": [*"abc"][: len(decks)], "games": 0}
        found = site.ask("/api/compare", request).json
        return found["best"], found["summary"]

    assert compared(DECK, WORSE, DECK) == (0, "The best is a (the same cards as c).")
    assert compared(WORSE, DECK, WORSE) == (1, "The best is b.")
    assert compared(DECK, DECK) == (None, "These are the same cards.")
    assert compared(*[WORSE] * 20, DECK)[0] == 20
    assert site.ask("/api/compare", {"decks": [DECK] * 13}).refused(422, "without games")


@needs_chromium
def test_copy_and_the_gain_do_not_wait_for_a_slow_server(site, page, view):
    card(view, "1 Murky Colossus").click()
    card(view, "1 Mossy Pup").click()
    expect(view.locator(".estimate:not(.stale) .size")).to_have_text("40 cards, 17 lands")
    release = hold_back(page)
    card(view, "2 Misty Pup").click()
    card(view, "1 Quiet Miller").click()
    card(view, "1 Murky Colossus").click()
    card(view, "1 Mossy Pup").click()
    press(view, "Copy for Arena")
    swapped = DECK | {"Misty Pup": 1, "Quiet Miller": 1}
    spare = {"Misty Pup": 1, "Murky Colossus": 1}
    now = site.ask("/api/assess", {"deck": swapped, "sideboard": spare}).json
    expect(view.locator(".estimate.stale")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == now["arena"]

    release()
    last_whole = {name: n for name, n in swapped.items() if name != "Mossy Pup"}
    before = site.ask("/api/assess", {"deck": last_whole | {"Murky Colossus": 1}}).json
    gain = now["predicted_win_rate"] - before["predicted_win_rate"]
    assert gain > 0.002
    expect(view.locator(".gain")).to_have_text(f"{100 * gain:+.1f}")


@needs_chromium
def test_a_double_click_moves_one_card_and_the_keyboard_reads_one(page, view):
    card(view, "2 Mossy Heron").dblclick()
    expect(view.locator(".estimate:not(.stale) .size")).to_have_text("39 cards, 17 lands")
    card(view, "2 Misty Verdict").press("t")
    expect(view.locator(".card-text")).to_contain_text("Destroy target creature")
    for key in ("ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(view.locator(".card-text")).to_contain_text("Flying")


@needs_chromium
def test_a_finger_reads_a_card_and_no_name_is_broken(site, browser):
    with browser.new_context(has_touch=True, viewport=PHONE) as context:
        page = context.new_page()
        view = opened(site, page, f"{LIST}\n1 Zörba, the Tinker's Aunt")
        view.get_by_role("button", name="Text of Mossy Colossus").tap()
        expect(view.locator(".card-text")).to_contain_text("draw three cards")
        expect(view.locator(".estimate:not(.stale) .size")).to_have_text("40 cards, 17 lands")
        lines = """(names) => Math.max(...names.map((name) => {
            const range = new Range();
            range.selectNodeContents(name);
            return range.getClientRects().length;
        }))"""
        for width in (360, 740, 1120):
            page.set_viewport_size({"width": width, "height": 800})
            assert view.locator(".boards .name").evaluate_all(lines) == 1


@needs_chromium
def test_versions_keep_their_pool_and_pins_and_can_be_undeleted(page, view):
    press(view, "Pin Mossy Heron")
    save(view, "first")
    card(view, "2 Mossy Heron").click()
    card(view, "1 Quiet Miller").click()
    press(view, "Delete first", click_count=2)
    page.reload()
    view.get_by_text("Deleted (1)").click()
    press(view, "Undelete first")
    expect(view.locator("[data-key=Versions]").get_by_text("In: Mossy Heron")).to_be_visible()

    page.get_by_label("A draft pool").fill(as_text(OTHER_POOL | {"Mountain": 8, "Island": 9}))
    press(view, "Evaluate")
    view.get_by_text("Of other pools (1)").click()
    expect(settled(view)).to_be_visible()
    assert view.locator(".verdict").count() == 0
    press(view, "Open first")
    expect(view.get_by_text("These are the same cards.")).to_be_visible()
    expect(view.get_by_role("button", name="Pin Mossy Heron", pressed=True)).to_be_visible()


@needs_chromium
def test_the_first_format_is_migrated_whole_and_there_is_room_for_more(page, view):
    spare, locks = SIDEBOARD, {"Misty Pup": "deck"}
    old = [
        {"set": "ZZZ", "deck": WORSE, "sideboard": spare, "locks": locks, "name": f"v{at}", "arena": "x"}
        for at in range(11)
    ]  # fmt: skip
    old.append(old[0] | {"set": "OLD"})
    page.evaluate("(old) => localStorage.setItem('editor-versions', old)", json.dumps(old))
    page.reload()
    save(view, "mine")
    expect(view.locator(".verdict")).to_have_text("The best is this deck (the same cards as mine).")
    expect(view.locator(".comparison .note")).to_have_text([*["worse"] * 11, "same cards"])
    kept = json.loads(page.evaluate("localStorage.getItem('deck-versions')"))
    assert kept["version"] == 2
    assert [{key: row[key] for key in old[0]} for row in kept["versions"][:-1]] == old

    newer = json.dumps({"version": 3})
    page.evaluate("(newer) => localStorage.setItem('deck-versions', newer)", newer)
    save(view, "lost")
    expect(view.get_by_text("from a newer draftbot")).to_be_visible()
    assert page.evaluate("localStorage.getItem('deck-versions')") == newer


@needs_chromium
def test_a_refusal_starts_with_a_capital(view):
    view.get_by_label("Lands").fill("30")
    press(view, "Rebuild")
    expect(view.get_by_text("nearest possible is 20")).to_contain_text("A deck of 40")
