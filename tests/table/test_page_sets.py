"""In the browser: a set that only Arena has, a cube, and messages that suit the view that asks."""

import pytest

from tests.datasets import logs
from tests.table.arena import append
from tests.table.browser import expect, needs_chromium
from tests.table.test_deck_editor import DECK, SIDEBOARD, as_text, opened, settled
from tests.table.test_setup import fresh, start_arena  # noqa: F401
from tests.table.test_watch import pack_line

pytestmark = needs_chromium

LOGS_ON = "DETAILED LOGS: ENABLED\n"
CUBE = "CubeDraft_Powered_20260301"
ANIMALS = ("Newt", "Vole", "Stoat", "Wren")
# Four sets, so that the oldest is in no menu until a draft shows it.
ROWS = [
    (1000 * age + at, f"QQ{age}", f"{animal} {at}", f"o{at % 4}o{'GU'[at % 2]}", "Creature", "")
    for age, animal in enumerate(ANIMALS, 1)
    for at in range(110)
]


def finished(event, numbers):
    pool = ", ".join(map(str, numbers))
    return logs.course([], event).replace('"CardPool": []', f'"CardPool": [{pool}]')


@pytest.fixture
def arena(fresh, page, tmp_path):  # noqa: F811
    """The page is open before Arena starts."""
    page.goto(fresh.address)
    expect(page.locator("#live-view").get_by_text("Not found").first).to_be_visible()
    return start_arena(tmp_path, LOGS_ON, ROWS)


def test_menus_gain_arenas_sets_and_live_leads_to_its_own_guide(arena, page):
    menu = page.locator("#practice-view option")
    expect(menu.filter(has_text="QQ")).to_have_text(["QQ4", "QQ3", "QQ2"])
    append(arena, pack_line(1001, 1002))
    expect(menu.filter(has_text="QQ1")).to_have_count(1)
    page.locator("#live-view").get_by_role("link", name="Guide").click()
    expect(page.locator("#guide-view h1")).to_have_text("QQ1")


def test_the_guide_turns_to_the_set_of_a_new_draft_once(arena, page):
    view, tab = page.locator("#guide-view"), page.locator("nav").get_by_role("link", name="Guide")
    tab.click()
    view.get_by_role("combobox", name="Set").select_option("QQ2")
    expect(view.locator("h1")).to_have_text("QQ2")
    for wanted in ("QQ1", "QQ3"):
        page.get_by_role("link", name="Live draft").click()
        append(arena, pack_line(1001, 1002))
        expect(page.locator("#live-view").get_by_role("link", name="Guide")).to_be_visible()
        tab.click()
        expect(view.locator("h1")).to_have_text(wanted)
        view.get_by_role("combobox", name="Set").select_option("QQ3")
        expect(view.locator("h1")).to_have_text("QQ3")


def test_the_guide_to_an_unknown_set_is_refused_and_no_other_is_shown(site, page):
    page.goto(f"{site.address}/#guide/ZZZ")
    view = page.locator("#guide-view")
    expect(view.locator("h1")).to_have_text("ZZZ")
    page.goto(f"{site.address}/#guide/QQQ")
    expect(view.get_by_role("alert")).to_contain_text("Fetch QQQ under Setup")
    expect(view.locator("select[name=set]")).to_have_value("QQQ")
    assert view.locator("h1").count() == 0


@pytest.mark.parametrize(
    ("event", "numbers", "code"),
    [
        ("PremierDraft_QQ1_20260301", range(1000, 1042), "QQ1"),
        (CUBE, [1000 * (at % 4 + 1) + at for at in range(42)], "CUSTOM"),
    ],
)
def test_the_deck_of_a_set_that_is_not_on_hand_can_be_edited(arena, page, event, numbers, code):
    append(arena, logs.joined(event) + finished(event, numbers))
    page.get_by_role("link", name="Edit this deck").click()
    view = page.locator("#evaluate-view")
    expect(settled(view)).to_contain_text("%")
    expect(view.locator(".title h2")).to_have_text(code)
    view.locator("button.card").first.click()
    expect(view.get_by_role("heading", name="Add 1 card")).to_be_visible()


def test_a_cubes_first_pack_can_be_typed_and_has_no_guide(arena, page):
    append(arena, logs.joined(CUBE))
    view = page.locator("#live-view")
    view.get_by_label("type it").fill("Newt 11; Wren 12")
    page.keyboard.press("Enter")
    expect(view.locator(".pack .name")).to_have_count(2)
    assert view.get_by_role("link", name="Guide").count() == 0


def test_any_set_takes_a_pack_of_several_sets(arena, page):
    page.get_by_role("link", name="Pick").click()
    view = page.locator("#pick-view")
    expect(view.locator("option", has_text="QQ4")).to_have_count(1)
    view.get_by_role("textbox", name="The pack").fill("Wren 11; Wren 12; Stock Up")
    page.keyboard.press("Control+Enter")
    expect(view.get_by_role("alert")).to_contain_text("Any set")
    view.get_by_label("Set ").select_option(label="Any set")
    view.get_by_role("button", name="Rank the pack").click()
    expect(view.locator(".pack .name")).to_have_count(3)
    assert "CUSTOM under Setup" not in view.inner_text()
    assert page.locator("#evaluate-view option[value=CUSTOM]").count() == 1


def test_each_view_asks_with_its_own_controls_whichever_is_open(site, page, log):
    controls = {}
    page.on(
        "request", lambda sent: controls.update({sent.url: sent.headers.get("x-draftbot-page")})
    )
    with page.expect_response("**/api/history/page*"):
        page.goto(f"{site.address}/#history")
    page.goto(f"{site.address}/#pick")
    with page.expect_request("**/api/live?after=*"):
        append(log, logs.ARENA_START + logs.joined())
    page.get_by_role("textbox", name="The pack").fill("Mossy Pup")
    with page.expect_response("**/api/pick"):
        page.keyboard.press("Control+Enter")
    assert [url for url in controls if controls[url] == "set-menu"] == [f"{site.address}/api/pick"]


@pytest.mark.parametrize(("forests", "verb"), [(7, "Add"), (9, "Cut")])
def test_the_editor_says_what_to_add_or_cut_and_does_it(site, page, forests, verb):
    deck = as_text(DECK | {"Forest": forests})
    view = opened(site, page, f"Deck\n{deck}\n\nSideboard\n{as_text(SIDEBOARD)}")
    expect(view.get_by_role("heading", name=f"{verb} 1 card")).to_be_visible()
    expect(view.locator("button.swap").first).to_contain_text(f"{verb} ")
    view.locator("button.swap").first.click()
    expect(view.get_by_role("heading", name="Best swaps")).to_be_visible()
    expect(view.locator(".size")).to_contain_text("40 cards")
