"""What a player reads: each thing is worded once, and in a player's words."""

import re

import pytest

from draftbot import to_html
from draftbot.cards.statistics import CardStatistics
from draftbot.core.words import event_name, points_span, rarity_mark, rarity_name
from draftbot.models.picks.basis import basis_of_decks
from draftbot.study.guide.set_guide import guide
from draftbot.study.saved_drafts import saved_drafts
from draftbot.web.server import STATIC
from tests.invented import NAMES
from tests.table.arena import LINES, OPENING, up_to_pack
from tests.table.results import save_rare_drafts
from tests.table.test_deck_editor import DECK, SIDEBOARD, SPELLS, as_text

COMMAND = re.compile(
    r"draftbot [a-z]+ [\"{$]|`draftbot |<code>|(?<![\w(-])--[a-z]+ [A-Z]|DRAFTBOT_"
)


@pytest.fixture
def ask(run, card_file):
    return lambda *arguments: run(*arguments, "--cards", card_file)


def on_one_line(text):
    return " ".join(text.split())


def test_games_are_counted_once_and_not_once_for_each_card():
    results = dict.fromkeys(NAMES[:30], CardStatistics(0.55, 93_100))
    assert basis_of_decks(results) == "Based on about 310,000 real games."
    assert basis_of_decks(results, own_drafts=2).endswith(
        "and what was passed in 2 of your drafts."
    )
    with_basics = results | {"Forest": CardStatistics(0.55, 250_000)}
    assert basis_of_decks(with_basics) == "Based on about 310,000 real games."


def test_no_number_of_games_is_made_up():
    assert basis_of_decks({"Mossy Pup": CardStatistics(0.55)}) == "Based on real win rates."
    assert "no real games" in basis_of_decks({"Mossy Pup": CardStatistics(average_pick=3)})


def test_events_and_rarities_have_their_usual_names():
    assert [*map(event_name, ("PremierDraft", "TradDraft"))] == [
        "Premier Draft",
        "Traditional Draft",
    ]
    assert (rarity_name("special"), rarity_mark("special")) == ("bonus sheet", "bonus")


def test_the_terminal_shows_the_words_of_the_view(ask, log):
    log.write_text(up_to_pack(17))
    command = "watch", log, "--once", "--think", 0, "--games", 0
    view, shown = ask(*command, "--json").record, on_one_line(ask(*command).out)
    assert view["heading"] == "ZZZ Premier Draft: pack 2, pick 4"
    for key in ("heading", "title", "legend", "signal_summary", "rests_on"):
        assert view[key] in shown
    assert view["pool"]["title"] in shown
    assert view["model"] not in shown


def test_a_report_names_no_model_pilot_or_source(ask):
    command = "evaluate", "; ".join(as_text(DECK).splitlines()), "--games", 100
    report, shown = ask(*command, "--json").record, on_one_line(ask(*command).out)
    for key in ("title", "contents", "headline", "rests_on", "games_summary", "support_summary"):
        assert report[key] in shown
    assert "a colour missing on turn 5" in shown
    assert not re.search("generalist|heuristic|forecast|[Pp]ilot", shown)


def test_a_pool_of_one_has_one_card(ask):
    assert "1 card, 1 creature." in ask("pick", *NAMES[:3], "--pool", "Mossy Pup").out


@pytest.mark.parametrize(("held", "can_return"), [(0, True), (9, False)])
def test_the_chance_of_coming_back_shows_only_for_a_pack_that_can(ask, held, can_return):
    pack, pool = NAMES[: 14 - held], "; ".join(NAMES[:held])
    assert ("Back" in ask("pick", *pack, "--pool", pool, "--think", 0.1).out) == can_return


@pytest.mark.parametrize("command", [["build"], ["evaluate", "--games", 50]])
@pytest.mark.parametrize(("forests", "verb"), [(7, "Add"), (9, "Cut")])
def test_a_deck_of_the_wrong_size_is_told_what_to_add_or_cut(ask, tmp_path, command, forests, verb):
    deck = as_text(DECK | {"Forest": forests})
    (tmp_path / "deck.txt").write_text(f"Deck\n{deck}\n\nSideboard\n{as_text(SIDEBOARD)}")
    ran = ask(*command, tmp_path / "deck.txt")
    shown = ran.err + ran.out
    assert shown.count(f"{verb} 1 card") == 1
    assert shown.count(f"{32 + forests} cards") == 1
    assert re.search(rf"^  {verb} [\w ]+: [+-]\d", shown, re.MULTILINE)
    assert "nothing" not in shown


def test_a_comparison_calls_the_decks_by_the_names_given(site):
    request = {"decks": [SPELLS | {"Plains": 17}, DECK], "games": 0}
    assert site.ask("/api/compare", request).json["summary"] == "The best is deck 2."
    named = site.ask("/api/compare", request | {"names": ["white", "blue"]}).json
    assert named["summary"] == "The best is blue."


def test_a_damaged_saved_draft_says_where_and_is_mended_as_it_says(ask, watch):
    watch(OPENING + "".join(LINES)).close()
    (path,) = saved_drafts()
    whole = path.read_text().splitlines(keepends=True)
    path.write_text("".join(whole[:21]) + whole[21][:30])
    for command in (["history"], ["review", "--games", 0]):
        notice = ask(*command, "--json").record["notices"][0]
        assert "is damaged after pick 20. To mend it, open draftbot while" in notice
    watch().close()
    assert len(path.read_text().splitlines()) == len(whole)


def test_only_a_saved_draft_that_is_beyond_use_is_to_be_deleted(ask):
    save_rare_drafts(2)
    newer, garbled = saved_drafts()
    newer.write_text(newer.read_text().replace('"version": 1', '"version": 9'))
    garbled.write_bytes(b"\0garbled")
    first, second = ask("history", "--json").record["notices"]
    assert ("Upgrade draftbot" in first, "Delete" in first) == (True, False)
    assert f"{garbled} is too damaged to read. Delete that file" in second
    assert ask("review").refused("too damaged to read")


def test_a_report_in_a_file_points_to_no_view_or_command(site, ask, tmp_path, monkeypatch):
    monkeypatch.setattr("draftbot.study.guide.set_guide._forecast", lambda *_, **__: None)
    assert "Fetch ZZZ under Setup" in site.ask("/api/guide/ZZZ/page?part=true").text
    assert ask("guide", "ZZZ", "--html", tmp_path / "guide.html").code == 0
    resolver = site.server_state.resolver
    for page in (
        site.ask("/api/guide/ZZZ/page").text,
        (tmp_path / "guide.html").read_text("utf-8"),
        to_html(guide(resolver, "ZZZ")),
    ):
        assert "Fetch ZZZ in draftbot." in page
        assert "Setup" not in page


def test_no_script_or_template_names_a_command():
    files = [*STATIC.glob("*.js"), *(STATIC.parent / "templates").iterdir()]
    assert len(files) > 20
    assert [file.name for file in files if COMMAND.search(file.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("interval", "words"),
    [
        ((-0.026, -0.0002), "-2.6 to -0.1"),
        ((-0.0002, 0.022), "-0.1 to +2.2"),
        ((0.0001, 0.022), "+0.1 to +2.2"),
        ((0, 0), "+0.0 to +0.0"),
    ],
)
def test_the_ends_of_an_interval_keep_the_signs_that_its_verdict_goes_by(interval, words):
    assert points_span(interval) == words
