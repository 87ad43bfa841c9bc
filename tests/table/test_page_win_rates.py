import pytest
from playwright.sync_api import expect

from tests.invented import card_table
from tests.table.arena import up_to_pack


@pytest.mark.parametrize("encoding", [None, "utf-8-sig", "utf-16"])
def test_a_pasted_or_chosen_table_reaches_the_waiting_pack(serve, page, log, tmp_path, encoding):
    log.write_text(up_to_pack(2))
    page.goto(f"{serve().address}/#setup")
    if encoding:
        (tmp_path / "table.csv").write_text(card_table(), encoding)
        page.get_by_label("or choose its file").set_input_files(tmp_path / "table.csv")
    else:
        page.locator("#win-rates").fill(card_table("\t"))
        page.get_by_role("button", name="Use these win rates").click()
    expect(page.locator("#setup-view p.good")).to_contain_text("cards of ZZZ: win rates")
    page.get_by_role("link", name="Live draft").click()
    expect(page.locator("#live-view .facts").first).to_contain_text("58")


def test_a_wrong_table_stores_nothing(site, home):
    assert site.ask("/api/statistics", {"table": "Mossy Pup"}).refused(422, "card table")
    other = {"table": "Name,GIH WR\nTin Cat,55%", "set": "ZZZ"}
    assert site.ask("/api/statistics", other).refused(422, "not in ZZZ")
    assert not (home / "statistics").exists()
