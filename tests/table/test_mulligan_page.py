import re

from playwright.sync_api import expect

from tests.drafting.test_mulligans import GOOD, LISTED
from tests.table.browser import fits_a_phone, needs_chromium


@needs_chromium
def test_hands_are_dealt_and_judged_by_key_and_by_touch(page, site):
    def with_few_games(route):
        route.continue_(post_data=route.request.post_data_json | {"games": 40})

    page.route("**/api/mulligan", with_few_games)
    page.goto(f"{site.address}/#mulligan")
    view = page.locator("#mulligan-view")
    view.get_by_role("button", name="Deal a hand").click()
    expect(view.get_by_role("alert")).to_contain_text("No finished draft")
    view.get_by_text("Another deck").click()
    view.get_by_label("The deck").fill(LISTED)
    view.get_by_role("button", name="Deal a hand").click()
    expect(view.locator(".hand .tile")).to_have_count(7)
    page.keyboard.press("m")
    expect(view.locator(".hand-answer")).to_contain_text("a mulligan to 6")
    page.keyboard.press("n")
    expect(view.locator("h1")).to_contain_text("after 1 mulligan")

    assert fits_a_phone(page)
    view.get_by_role("button", name="Keep").click()
    expect(view.get_by_role("button", name="Keep the rest")).to_be_disabled()
    page.keyboard.press("1")
    view.locator(".hand button").nth(6).click()
    expect(view.locator('.hand [aria-pressed="true"]')).to_have_attribute("aria-keyshortcuts", "7")
    view.get_by_role("button", name="Keep the rest").click()
    expect(view.locator("h2")).to_have_text(re.compile(r"\d right of 2"))

    view.get_by_label("Your seven cards").fill(f"{GOOD}; Forest")
    view.get_by_role("button", name="Judge this hand").click()
    expect(view.get_by_role("alert")).to_contain_text("8 cards")
    view.get_by_label("Your seven cards").fill(GOOD)
    view.get_by_role("button", name="Judge this hand").click()
    expect(view.locator(".hand-answer")).to_contain_text("On the play, keeping wins")
