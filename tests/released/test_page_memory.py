"""What the second release's page kept in Chromium's localStorage is all shown again."""

import json

import pytest
from playwright.sync_api import expect

from tests.released.recorded import V2
from tests.released.serving import HOST, served, stand_in
from tests.table.browser import browser, needs_chromium, page  # noqa: F401

pytestmark = needs_chromium

STORED = json.loads((V2 / "browser.json").read_text("utf-8"))
BASICS = ("Plains", "Island", "Swamp", "Mountain", "Forest")


def kept(name):
    return json.loads(STORED[name])


@pytest.fixture(scope="module")
def server(unpacked_v2):
    command = "serve", "--log", unpacked_v2 / "inputs/waiting.log"
    with stand_in() as sites:
        # Only a server that may use the network offers pictures.
        online = sites.variables | {"DRAFTBOT_SCRYFALL_URL": f"http://{HOST}:{sites.server_port}"}
        with served(unpacked_v2 / "home", *command, **online) as running:
            yield running


@pytest.fixture
def visit(server, page):  # noqa: F811
    """Opens a view in a browser that holds what the release left there."""

    def view(name):
        page.goto(f"{server.address}/api/about")
        page.evaluate("(stored) => Object.assign(localStorage, stored)", STORED)
        page.goto(f"{server.address}/#{name}")
        return page.locator(f"#{name}-view")

    return view


def copied(button):
    """The main deck and the sideboard that this button puts on the clipboard."""
    button.page.evaluate("navigator.clipboard.writeText('')")
    button.click()
    while not (text := button.page.evaluate("navigator.clipboard.readText()")):
        expect(button.page.get_by_text("Copied").first).to_be_visible()
    return [
        {name: int(copies) for copies, _, name in (line.partition(" ") for line in lines) if name}
        for lines in (board.splitlines() for board in text.split("Sideboard"))
    ]


def shows(view, deck):
    for side, other in (("deck", "sideboard"), ("sideboard", "deck")):
        spells = {name: copies for name, copies in deck[side].items() if name not in BASICS}
        for name, copies in spells.items():
            label = f"{copies} {name}: move one to the {other}"
            expect(view.get_by_role("button", name=label)).to_be_visible()
        expect(view.get_by_role("button", name=f"move one to the {other}")).to_have_count(
            len(spells)
        )


def test_the_editor_has_its_deck_pins_and_bans(visit):
    view, deck = visit("evaluate"), kept("editor-deck")
    shows(view, deck)
    copy = view.get_by_role("button", name="Copy for Arena").first
    assert copied(copy) == [deck["deck"], deck["sideboard"]]
    expect(view.get_by_role("button", pressed=True)).to_have_count(2)
    for label in ("Pin Mossy Colossus", "Ban Murky Charm"):
        expect(view.get_by_role("button", name=label, pressed=True)).to_be_visible()


def test_the_editor_has_its_versions(visit):
    view, versions = visit("evaluate"), kept("editor-versions")
    assert [version["name"] for version in versions] == ["Giants", "Zörba's pups"]
    for version in versions:
        opener = view.get_by_role("button", name=f"Open {version['name']}")
        copy = opener.locator("..").get_by_role("button", name="Cop")
        assert copied(copy) == [version["deck"], version["sideboard"]]
        opener.click()
        shows(view, version)


def test_the_pick_view_has_its_form_and_ranks_it_again(visit):
    view, form = visit("pick"), kept("pick")
    expect(view.get_by_label("The pack").first).to_have_value(form["pack"])
    expect(view.get_by_label("Your picks so far")).to_have_value(form["pool"])
    expect(view.get_by_role("combobox", name="Set")).to_have_value("ZZZ")
    expect(view.get_by_role("combobox", name="Take")).to_have_value("2")
    ranked = view.get_by_role("list", name="The pack")
    for name in form["pack"].splitlines():
        expect(ranked).to_contain_text(name)


def goes_on(view, draft):
    """The draft is at its next pick, with the earlier ones, their pod and their hints."""
    expect(view).to_contain_text(f"pack 1, pick {len(draft['picks']) + 1}")
    for name in draft["picks"]:
        expect(view.get_by_role("complementary")).to_contain_text(name)
    with view.page.expect_request(lambda request: request.url.endswith("/api/practice")) as asked:
        view.get_by_role("button", name="Hint").click()
    assert {key: asked.value.post_data_json[key] for key in draft} == draft


def test_the_practice_draft_goes_on(visit):
    goes_on(visit("practice"), kept("practice"))


def test_a_practice_draft_that_was_put_aside_goes_on(visit):
    view, (draft,) = visit("practice"), kept("practice-aside")
    expect(view).to_contain_text("pack 1, pick 4")
    view.get_by_role("button", name="Resume ZZM, 2 picks").click()
    goes_on(view, draft)


def test_the_guide_opens_on_its_set(visit):
    view = visit("guide")
    expect(view.get_by_role("combobox", name="Set")).to_have_value("ZZZ")
    expect(view).to_contain_text("Misty Heron")


def test_pictures_stay_off(visit, page):  # noqa: F811
    visit("live")
    switch = page.get_by_label("Card pictures")
    expect(switch).to_be_visible()
    expect(switch).not_to_be_checked()
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(switch).to_be_checked()
