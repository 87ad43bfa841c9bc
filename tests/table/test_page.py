"""The page's main paths, in the browser."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from draftbot.advisor.resolver import Resolver
from draftbot.arena.card_database import ArenaDatabase
from draftbot.web.server import STATIC
from tests.datasets.logs import IDS
from tests.table.arena import DRAFT, LINES, OPENING, append, up_to_pack
from tests.table.browser import PHONE, expect, fits_a_phone, needs_chromium, smallest_text
from tests.table.conftest import HOST, MARKUP
from tests.table.results import save_rare_drafts, store_results

pytestmark = needs_chromium


def test_a_live_draft_from_a_typed_pack_to_its_review(serve, page, log):
    site = serve(token := "a-secret-of-this-test", think=0.1, games=200)
    page.goto(f"{site.address}/?token={token}")
    title = page.locator("#live-view h1")
    expect(title).to_have_text("Waiting for a draft")
    assert token not in page.url
    append(log, OPENING)
    page.locator("#live-view").get_by_label("type it").fill("mossy colossus; mossy pup")
    page.keyboard.press("Enter")
    expect(title).to_have_text("Take Mossy Colossus")
    append(log, "".join(LINES[1:31]))
    expect(page.locator(".pack .name")).to_have_count(len(set(DRAFT.turns[15].pack)))
    expect(page.get_by_text("±: the 95% margin")).to_be_visible()
    expect(page.locator(".best .rank")).to_have_text("Take")
    assert fits_a_phone(page)
    append(log, "".join(LINES[31:]))
    expect(page.get_by_text("in 200 games")).to_be_visible()
    assert fits_a_phone(page)
    page.get_by_role("button", name="Copy for Arena").click()
    assert page.evaluate("navigator.clipboard.readText()") == site.server_state.live.view.deck.arena
    page.get_by_role("link", name="Review the draft").click()
    for part in ("Disagreements", "Colours over time", "in simulated games", "Every pick"):
        expect(page.locator("#review-view").get_by_role("heading", name=part)).to_be_visible()
    assert fits_a_phone(page)
    assert smallest_text(page) >= 12
    for label in page.locator(".lines .end").all():
        box = label.bounding_box()
        assert box["x"] + box["width"] <= PHONE["width"]


def test_the_history_leads_from_a_leak_to_its_pick(serve, page):
    page.goto(f"{serve().address}/#history")
    expect(page.get_by_text("No draft has been saved yet")).to_be_visible()
    save_rare_drafts(6)
    page.reload()
    expect(page.get_by_role("heading", name="Taking rares over better cards")).to_be_visible()
    assert fits_a_phone(page)
    page.locator(".leak a").first.click()
    expect(page.locator("details[data-place][open] summary")).to_contain_text("Blazing Colossus")


def test_the_guide_filters_and_looks_up_cards(site, page):
    store_results()
    page.goto(f"{site.address}/#guide/ZZZ")
    rows = page.locator(".tiers > details:visible .name")
    for choice in ("Green", "Common", "Creature"):
        page.get_by_label(choice, exact=True).check()
    expect(rows).to_contain_text(["Mossy Heron", "Mossy Scout", "Mossy Pup"])
    assert rows.count() == 3
    page.get_by_label("Look up a card").fill("isty hero")
    expect(rows).to_have_count(1)
    expect(page.locator(".tiers details[open] .text")).to_have_text("Flying")
    assert fits_a_phone(page)
    assert smallest_text(page) >= 12
    page.get_by_label("Look up a card").fill("mosy colosus")
    expect(rows).to_contain_text(["Mossy Colossus"])
    page.get_by_label("Look up a card").fill("qqqq")
    expect(page.get_by_text('No card of ZZZ fits "qqqq".')).to_be_visible()
    assert rows.count() == 0


def test_the_guides_address_follows_its_set_and_missing_text_is_offered(serve, page):
    site = serve(resolver=Resolver(ArenaDatabase.find))
    page.goto(f"{site.address}/#guide/TMT")
    view = page.locator("#guide-view")
    expect(view.locator("h1")).to_have_text("TMT")
    view.get_by_role("combobox", name="Set").select_option("HOB")
    expect(view.locator(".tiers")).to_contain_text("The rules text of HOB is not on this computer")
    assert page.url.endswith("#guide/HOB")
    page.go_back()
    expect(view.locator("h1")).to_have_text("TMT")
    expect(view.locator(".tiers fetch-offer")).to_contain_text("rules text of TMT")


def test_names_stay_text_in_a_pick_and_in_an_error(site, page):
    page.goto(f"{site.address}/#pick")
    pack, view = page.get_by_role("textbox", name="The pack"), page.locator("#pick-view")
    pack.fill(f"Mossy Pup\n{MARKUP}")
    page.keyboard.press("Control+Enter")
    expect(view.locator(".pack").get_by_text(MARKUP)).to_be_visible()
    pack.fill("Mossy Pup\n<i>Nothing</i>")
    page.keyboard.press("Control+Enter")
    expect(view.get_by_role("alert")).to_contain_text('line 2: no card "<i>Nothing</i>"')
    assert view.locator("img").count() == 0


def test_practice_by_keyboard_survives_a_reload(site, page):
    page.goto(f"{site.address}/#practice")
    tiles, view = page.locator("button.tile"), page.locator("#practice-view")
    page.get_by_role("button", name="New draft").press("Enter")
    expect(tiles.first).to_be_focused()
    names = tiles.locator(".name").all_inner_texts()
    expect(tiles.first).to_be_enabled()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(view.locator(".list .name")).to_have_text(names[1])
    page.reload()
    expect(view.get_by_text("pick 2")).to_be_visible()
    assert view.locator(".best").count() == 0
    page.keyboard.press("h")
    expect(view.locator(".best").first).to_be_visible()
    page.keyboard.press("u")
    expect(tiles.locator(".name")).to_have_text(names)


def test_pictures_come_by_arena_id_or_by_name_and_can_be_turned_off(serve, page, log, monkeypatch):
    by_name, missing, *others = dict.fromkeys(DRAFT.turns[9].pack)

    class Pictures(BaseHTTPRequestHandler):
        def do_GET(self):
            lacking = str(IDS[by_name]), str(IDS[missing]), missing.replace(" ", "%20")
            if any(part in self.path for part in lacking):
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("content-type", "image/svg+xml")
            self.end_headers()
            self.wfile.write((STATIC / "icon.svg").read_bytes())

    with ThreadingHTTPServer((HOST, 0), Pictures) as pictures:
        threading.Thread(target=pictures.serve_forever, daemon=True).start()
        monkeypatch.setenv("DRAFTBOT_SCRYFALL_URL", f"http://{HOST}:{pictures.server_port}")
        monkeypatch.delenv("DRAFTBOT_OFFLINE")
        log.write_text(up_to_pack(9))
        page.goto(serve().address)
        expect(page.locator(".face img")).to_have_count(len(others) + 1)
        expect(page.locator(".face:not(:has(img)) .name")).to_have_text(missing)
        page.get_by_label("Card pictures").uncheck()
        expect(page.locator(".face img")).to_have_count(0)
        pictures.shutdown()
