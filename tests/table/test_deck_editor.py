"""The deck editor in the browser, and its routes."""

import re

from tests.invented import NAMES
from tests.table.browser import PHONE, expect, fits_a_phone, needs_chromium, smallest_text

SPELLS = {name: 2 for name in NAMES if name.startswith(("Mossy", "Misty"))} | {"Mossy Pup": 1}
DECK = SPELLS | {"Forest": 8, "Island": 9}
SIDEBOARD = {"Quiet Miller": 1, "Murky Colossus": 1}


def as_text(cards):
    return "\n".join(f"{copies} {name}" for name, copies in cards.items())


def opened(site, page, text):
    page.goto(f"{site.address}/#evaluate")
    page.get_by_label("A draft pool").fill(text)
    page.get_by_role("button", name="Evaluate").click()
    return page.locator("#evaluate-view")


def settled(view):
    return view.locator(".estimate:not(.stale) strong")


def test_the_routes_agree_and_pass_on_warnings(site):
    built = site.ask(
        "/api/build", {"pool": SPELLS | SIDEBOARD, "lands": 18, "ban": ["Quiet Miller"]}
    ).json
    assert built["deck"]["Forest"] + built["deck"]["Island"] == 18
    assessed = site.ask("/api/assess", {"deck": built["arena"]}).json
    assert assessed["predicted_win_rate"] == built["predicted_win_rate"]
    assert assessed["sideboard"] == built["sideboard"]
    compared = site.ask(
        "/api/compare", {"decks": [built["deck"], SPELLS | {"Forest": 17}], "games": 0}
    ).json
    assert (compared["best"], compared["decks"][0]["predicted_win_rate"]) == (
        0,
        built["predicted_win_rate"],
    )
    assert "Deck 2: No land makes blue" in compared["notices"][0]
    assert (
        "was rebuilt"
        in site.ask("/api/build", {"pool": SPELLS | {"Plains": 17}}).json["notices"][0]
    )
    assert "nearest possible is 20" in site.ask("/api/build", {"pool": SPELLS, "lands": 30}).text
    assert site.ask("/api/assess", {"deck": {}, "sideboard": SPELLS}).json["deck"] == {}


@needs_chromium
def test_a_pasted_deck_is_edited_compared_copied_and_kept(site, page):
    view = opened(site, page, f"Deck\n{as_text(DECK)}\n\nSideboard\n{as_text(SIDEBOARD)}")
    expect(view.get_by_text("is left as it is")).to_be_visible()
    first = settled(view).inner_text()
    view.get_by_label("Name of the version").fill("<b>first</b>")
    view.get_by_role("button", name="Save version").click()
    expect(view.get_by_text("These are the same cards.")).to_be_visible()

    view.get_by_role("button", name="1 Mossy Pup: move").press("Enter")
    expect(view.get_by_text("The deck has 39 cards")).to_be_visible()
    expect(view.get_by_label("Deck", exact=True).locator(":focus")).to_have_count(1)
    view.get_by_role("button", name="1 Murky Colossus: move").drag_to(
        view.get_by_label("Deck", exact=True)
    )
    expect(view.get_by_text("No land makes black mana")).to_be_visible()
    second = settled(view).inner_text()
    assert float(second[:-1]) < float(first[:-1])

    page.reload()
    expect(settled(view)).to_have_text(second)
    versions = view.locator("[data-key=Versions]")
    expect(versions.get_by_text("In: Mossy Pup")).to_be_visible()
    versions.get_by_role("button", name="Copy").click()
    assert re.search(r"Sideboard\s+1 Quiet Miller", page.evaluate("navigator.clipboard.readText()"))
    view.get_by_role("button", name="Open <b>first</b>").click()
    expect(settled(view)).to_have_text(first)
    page.keyboard.press("u")
    expect(settled(view)).to_have_text(second)
    assert fits_a_phone(page)
    assert smallest_text(page) >= 12
    expect(view.locator("button.swap").first).to_contain_text("Cut Murky Colossus")
    expect(view.locator(".ranges .note").first).to_be_visible()


@needs_chromium
def test_a_pool_is_built_rebuilt_and_played_and_a_refusal_clears_it(site, page):
    view = opened(site, page, as_text(SPELLS | SIDEBOARD))
    expect(view.get_by_text("Built from your pool")).to_be_visible()
    view.get_by_role("button", name="Ban Murky Colossus").click()
    for lands, answer in (("30", "nearest possible is 20"), ("18", "40 cards, 18 lands")):
        view.get_by_label("Lands").fill(lands)
        view.get_by_role("button", name="Rebuild").click()
        expect(view.get_by_text(answer).first).to_be_visible()
    view.get_by_role("button", name="Play 5,000 games").click()
    expect(view.get_by_text("in 5,000 games")).to_be_visible()
    page.get_by_label("A draft pool").fill("Mossy Pup\nNo Such Card")
    page.get_by_role("button", name="Evaluate").click()
    expect(view.get_by_role("alert")).to_contain_text("No Such Card")
    expect(view.locator(".estimate")).to_have_count(0)
    view.get_by_role("button", name="Back to the last deck").click()
    expect(view.get_by_text("40 cards, 18 lands")).to_be_visible()


@needs_chromium
def test_a_tap_moves_a_card_while_the_estimate_stays_in_sight(site, browser):
    with browser.new_context(has_touch=True, viewport=PHONE) as context:
        view = opened(site, context.new_page(), as_text(DECK))
        view.get_by_role("button", name="Add a Swamp").tap()
        view.get_by_role("button", name="2 Mossy Colossus: move").tap()
        expect(view.get_by_text("40 cards, 18 lands")).to_be_in_viewport()
