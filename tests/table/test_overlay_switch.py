"""The page's switch for the overlay, on a computer that cannot show one."""

from draftbot.overlay import launching
from draftbot.overlay.settings import stored_settings
from tests.table.arena import append, up_to_pack
from tests.table.browser import expect, fits_a_phone, needs_chromium


def test_a_plain_server_has_no_overlay_to_switch(site):
    assert site.ask("/api/setup").json["overlay"] is None
    assert site.ask("/api/overlay/switch", {"is_on": True}).refused(422, "only the app")


@needs_chromium
def test_the_page_says_why_there_is_none_goes_on_and_remembers_the_switch(
    site, page, log, monkeypatch
):
    monkeypatch.setattr(launching, "_LIBRARIES", ["no_such_qt"])
    site.server_state.overlay = launching.OverlayProcess(site.port)
    site.server_state.overlay.start()
    page.goto(site.address)
    view = page.locator("#live-view")
    expect(view).to_contain_text("The overlay needs Qt, which is not installed.")
    append(log, up_to_pack(1))
    expect(view).to_contain_text("Take ")
    assert fits_a_phone(page)
    view.get_by_label("Draw the advice on Arena's cards").uncheck()
    expect(view).not_to_contain_text("needs Qt")
    assert not stored_settings().is_on
    (next_run := launching.OverlayProcess(site.port)).start()
    assert next_run.status.state == "off"
