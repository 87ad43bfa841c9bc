"""Typed packs, practice, redraws and superseded requests, in the browser."""

import threading
from functools import partial

import pytest

from draftbot.drafting.limit import Limit
from tests.datasets import logs
from tests.table.arena import DRAFT, LINES, OPENING, append, up_to_pack
from tests.table.browser import PHONE, expect, needs_chromium, smallest_text

pytestmark = needs_chromium


def test_a_typed_pack_can_be_corrected_and_outlasts_a_restart(serve, page, log):
    log.write_text(OPENING)
    site, title = serve(), page.locator("#live-view h1")
    page.goto(site.address)
    box = page.locator("#typed")
    for text, advice in (("mossy pup", "Mossy Pup"), ("murky colos; mossy pup", "Murky Colossus")):
        box.fill(text)
        box.press("Enter")
        expect(title).to_have_text(f"Take {advice}")
    box.fill("col")
    box.press("Enter")
    expect(page.locator("#live-view").get_by_role("alert")).to_contain_text("could be")
    expect(title).to_have_text("Take Murky Colossus")
    site.server_state.live.close()
    page.goto(serve().address)
    expect(title).to_have_text("Take Murky Colossus")
    expect(box).to_have_value("Murky Colossus; Mossy Pup")


def test_a_pack_may_be_pasted_as_lines(serve, page, log):
    log.write_text(OPENING)
    page.goto(serve().address)
    (box := page.locator("#typed")).click()
    box.evaluate("""(box) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", "Mossy Pup\\r\\nMurky Colossus, Misty Heron\\n");
        box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }""")
    box.press("Enter")
    expect(page.locator(".pack .name")).to_have_count(3)


def test_typing_one_card_of_a_late_pack_does_not_end_the_draft(serve, page, log):
    log.write_text(OPENING + "".join(LINES[:68]))
    page.goto(serve().address)
    page.locator("#typed").fill(DRAFT.turns[34].taken[0])
    page.keyboard.press("Enter")
    expect(page.locator(".pack .name")).to_have_count(1)
    append(log, LINES[69])
    expect(page.get_by_text("pack 3, pick 8")).to_be_visible()


def test_pick_is_remembered_and_a_refusal_clears_it_in_the_pages_words(site, page):
    page.goto(f"{site.address}/#pick")
    pack, view = page.get_by_role("textbox", name="The pack"), page.locator("#pick-view")
    pack.fill("mossy pup; mossy colos")
    page.get_by_label("Your picks").fill("Mossy Heron")
    page.keyboard.press("Control+Enter")
    expect(view.locator("h1")).to_have_text("Take Mossy Colossus")
    page.reload()
    expect(view.locator("h1")).to_have_text("Take Mossy Colossus")
    expect(page.get_by_label("Your picks")).to_have_value("Mossy Heron")
    pack.fill("Mossy Pup; Mossy Scout; Stock Up")
    pack.press("Control+Enter")
    expect(view.get_by_role("alert")).to_contain_text("the Set menu")
    assert "--" not in view.get_by_role("alert").inner_text()
    assert view.locator(".tile").count() == 0


def test_superseded_requests_give_up_their_places(site, page, monkeypatch):
    thinker, release, jobs = site.server_state.background.thinker, threading.Event(), []
    work = thinker.call

    def call(job):
        jobs.append(job)
        return release.wait(60) and work(partial(job.func, *job.args[:2], Limit(0.01)))

    monkeypatch.setattr(thinker, "call", call)
    page.goto(f"{site.address}/#pick")
    view = page.locator("#pick-view")
    for color in ("Misty", "Murky", "Blazing", "Gleaming", "Mossy", "Misty"):
        view.get_by_role("textbox", name="The pack").fill(f"{color} Pup; {color} Colossus")
        with page.expect_request(lambda request: "think" in (request.post_data or "")):
            page.keyboard.press("Control+Enter")
    release.set()
    expect(view.get_by_text("±: the 95% margin")).to_be_visible()
    assert len(jobs) <= 3


@pytest.fixture
def practice(site, page):
    page.goto(f"{site.address}/#practice")
    page.get_by_role("button", name="New draft").click()
    return page.locator("#practice-view")


def take(view, number):
    view.locator("button.tile").first.click()
    expect(view.get_by_text(f"pack 1, pick {number + 1}")).to_be_visible()


def test_a_double_click_takes_one_card_and_a_new_draft_can_be_taken_back(practice, page):
    tile = practice.locator("button.tile").first
    tile.click(trial=True)
    tile.dblclick(delay=100)
    expect(tile).to_be_enabled()
    expect(practice.get_by_text("pack 1, pick 2")).to_be_visible()
    names = practice.locator(".tile .name").all_inner_texts()
    page.get_by_role("button", name="New draft").click()
    expect(practice.get_by_text("pack 1, pick 1")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Resume ZZZ, 1 pick").click()
    expect(practice.locator(".tile .name")).to_have_text(names)


def test_an_older_tab_follows_the_draft_and_never_rolls_it_back(practice, page):
    take(practice, 1)
    follower, asleep = page.context.new_page(), page.context.new_page()
    asleep.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    for tab in (follower, asleep):
        tab.goto(page.url)
        expect(tab.get_by_text("pack 1, pick 2")).to_be_visible()
    take(practice, 2)
    take(practice, 3)
    expect(follower.get_by_text("pack 1, pick 4")).to_be_visible()
    asleep.locator("button.tile").first.click()
    expect(asleep.get_by_text("in another tab")).to_be_visible()
    assert page.evaluate("JSON.parse(localStorage.practice).picks.length") == 3


def test_undo_and_a_hint_leave_the_focus_where_it_is(practice, page):
    take(practice, 1)
    undo = page.get_by_role("button", name="Undo")
    undo.press("Enter")
    expect(practice.get_by_text("No picks yet")).to_be_visible()
    expect(undo).to_be_focused()
    last = practice.locator("button.tile").last
    last.focus()
    name = last.locator(".name").inner_text()
    page.keyboard.press("h")
    expect(practice.locator(".best").first).to_be_visible()
    assert page.locator(":focus .name").inner_text() == name


def test_a_redraw_keeps_the_list_that_is_being_copied(serve, page, log):
    log.write_text(OPENING + "".join(LINES))
    page.goto(serve().address)
    page.get_by_text("The list for Arena, as text").click()
    listed = page.get_by_role("textbox", name="The list for Arena")
    listed.select_text()
    deck = {"MainDeck": [{"cardId": card, "quantity": 1} for card in logs.ids(DRAFT.pool)]}
    append(log, logs.course(DRAFT.pool, CourseDeck=deck, CurrentWins=2, CurrentLosses=1))
    expect(page.get_by_text("won 2, lost 1")).to_be_visible()
    expect(listed).to_be_focused()
    assert listed.evaluate("box => box.selectionEnd - box.selectionStart") > 100


def test_on_a_phone_the_next_advice_comes_into_view_and_no_text_is_tiny(serve, page, log):
    log.write_text(up_to_pack(14))
    page.set_viewport_size(PHONE)
    page.goto(serve().address)
    page.locator(".curve").scroll_into_view_if_needed()
    expect(page.locator("#live-view h1")).not_to_be_in_viewport()
    append(log, "".join(LINES[29:31]))
    expect(page.get_by_text("pack 2, pick 2")).to_be_in_viewport()
    assert smallest_text(page) >= 12
