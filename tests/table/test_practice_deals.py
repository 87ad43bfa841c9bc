"""A practice draft keeps its packs, whatever the bots learn meanwhile."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from draftbot.advisor.resolver import Resolver
from draftbot.cards.grades import remember_grades
from draftbot.core.errors import DraftbotError
from draftbot.study.practice import resumed
from draftbot.study.practice_deals import Deals
from tests.datasets import logs
from tests.invented import NAMES


@pytest.fixture
def reopened(card_file):
    """As by a server that has just started."""
    return lambda: resumed(Resolver(lambda _: None, card_files=[card_file]), "ZZZ", 5, Deals(True))


def drafted(practice, count):
    picks = []
    for _ in range(count):
        picks.append(practice.context.catalog.find(practice.after(picks).waiting.pack[0]))
    return picks, practice.after(picks).log.turns


def teach_the_bots():
    remember_grades("ZZZ", {name: at * 7 % 11 for at, name in enumerate(NAMES)}, "a review")


def test_the_same_packs_come_back_also_after_an_undo_or_another_pick(reopened, home):
    picks, turns = drafted(reopened(), 9)
    teach_the_bots()
    practice = reopened()
    other = next(name for name in turns[4].pack if name not in turns[4].taken)
    assert practice.after([*picks[:4], practice.context.catalog.find(other)]).waiting.pack == (
        turns[5].pack
    )
    assert practice.after(picks[:7]).waiting.pack == turns[7].pack
    assert practice.after(picks).log.turns == turns
    gone = next(card for card in practice.context.catalog if card.name not in turns[9].pack)
    with pytest.raises(DraftbotError, match="pick 10"):
        practice.after([*picks, gone])
    # Without its deal, as from an earlier release, the packs differ and the picks still stand.
    shutil.rmtree(home / "practice")
    again = reopened().after(picks).log
    assert (again.turns != turns, again.pool) == (True, tuple(card.name for card in picks))


def test_a_damaged_deal_costs_a_notice_and_no_pick(reopened, home, caplog):
    picks, turns = drafted(reopened(), 2)
    (path,) = (home / "practice").glob("*.gz")
    path.write_bytes(path.read_bytes()[:50])
    assert reopened().after(picks).log.turns == turns
    assert path.name in caplog.text


def test_the_page_keeps_every_draft_until_it_is_discarded_and_logs_the_hints(site, page):
    first = site.ask("/api/practice", {"set": "ZZZ", "seed": 0}).json["pack"]
    draft = {"set": "ZZZ", "seed": 0, "picks": first[:1], "advised": first[-1:]}
    page.goto(site.address)
    page.evaluate(
        """(draft) => {
          localStorage.practice = JSON.stringify(draft);
          const others = [...Array(8).keys()].map((at) => ({ ...draft, seed: at + 1 }));
          localStorage["practice-aside"] = JSON.stringify(others);
        }""",
        draft,
    )
    page.goto(f"{site.address}/#practice")
    page.reload()
    link = urlsplit(page.get_by_role("link", name="Save the log").get_attribute("href"))
    (logged,), _ = logs.read(site.ask(f"{link.path}?{link.query}").text)
    assert logged.turns[0].advised == (first[-1],)
    page.get_by_role("button", name="New draft").click()
    expect(aside := page.get_by_role("button", name="Resume")).to_have_count(9)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Discard").first.click()
    expect(aside).to_have_count(8)
