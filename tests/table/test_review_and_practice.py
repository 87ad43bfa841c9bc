import io
import re
from collections import Counter

import pytest
import typer.main

from draftbot import Advisor
from draftbot.cli.app import application
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.drafting.pods import PodRules
from draftbot.drafting.practice import bots_turns, persons_deal, persons_turns
from draftbot.study.saved_drafts import saved_drafts
from tests.datasets import logs
from tests.table.arena import write_database
from tests.table.conftest import MARKUP


@pytest.fixture
def ask(run, card_file):
    return lambda *arguments: run(*arguments, "--cards", card_file)


@pytest.fixture
def practise(ask, monkeypatch):
    def play(typed, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed) + "\n"))
        return ask("draft", "ZZZ", "--seed", 1, "--think", 0, "--games", 0, *options)

    return play


def drafts_in(path):
    return logs.read(path.read_bytes())[0]


@pytest.mark.parametrize("rules", [PodRules(), PodRules(4, 11, 2), PodRules(3, 10, 1)])
def test_a_pack_comes_back_without_the_cards_taken_from_it(card_file, rules):
    context = Advisor.for_set("ZZZ", cards=card_file).context
    (turns,) = bots_turns(context, 1, 7, rules, looks_ahead=False)
    for turn, later in zip(turns, turns[rules.seats :], strict=False):
        if turn.pack_number == later.pack_number:
            assert Counter(later.pack) < Counter(turn.pack) - Counter(turn.taken)
    # What was shown must have been there to take, and must not depend on later picks.
    picks = [context.deck_cards.find(card) for turn in turns[:9] for card in turn.taken]

    def after(picks):
        deal = persons_deal(context, 7, rules, picks, None)
        return persons_turns(context, deal, rules.picks_a_turn)

    assert after(picks)[-1].pack == turns[9].pack
    for card in set(turns[9].pack):
        taking = after([*picks, context.deck_cards.find(card)])
        assert (taking[9].pack, taking[9].taken) == (turns[9].pack, (card,))


def test_hints_come_only_on_request_and_undo_brings_the_same_pack_back(practise):
    first, hint, second, again = practise(["99", "nonsense", "h", "2", "u", "q"], "--json").records
    assert (first["picks"], hint["take"]) == ([], [hint["picks"][0]["card"]])
    assert second["pool"]["cards"] == {first["pack"][1]: 1}
    assert again == first


def test_a_practice_whose_picks_are_all_undone_is_not_kept(practise):
    assert "Saved" not in practise(["1", "u", "q"]).err
    assert not saved_drafts()
    practise(["1", "u", "2", "q"])
    assert len(saved_drafts()) == 1


def test_a_whole_practice_is_saved_for_review_and_import(practise, ask, run):
    ran = practise(["a"] * 30, "--pack-size", 10)
    assert " lands.\nCurve" in ran.out
    (path,) = saved_drafts()
    review = ask("review", "--games", 0, "--json").record
    assert [pick["advised"] for pick in review["picks"]] == list(drafts_in(path)[0].pool)
    assert (review["agreement"], review["costliest"]) == (1, [])
    assert run("import", path, "--json").record["picks"] == 30


def test_half_a_turn_of_pick_two_is_saved_when_the_input_ends(practise, tmp_path):
    ran = practise(["1", "1", "1"], "--picks-a-turn", 2, "--out", tmp_path / "two.jsonl")
    (draft,) = drafts_in(tmp_path / "two.jsonl")
    assert (ran.code, [len(turn.taken) for turn in draft.turns]) == (0, [2, 1])
    assert practise([], "--out", tmp_path / "two.jsonl").refused("would be lost")


def test_bots_pods_are_saved_as_a_log(ask, tmp_path):
    pods = ask("draft", "ZZZ", "--pods", 2, "--out", tmp_path / "bots.jsonl", "--json").records
    assert [
        (Counter(draft.pool), Counter(draft.deck)) for draft in drafts_in(tmp_path / "bots.jsonl")
    ] == [(pod["pool"], pod["deck"]) for pod in pods]


def test_a_blunder_is_costliest_and_a_toss_up_is_not_costly(run, tmp_path):
    advisor = Advisor.for_set("SOS")
    ranked = advisor.pick([card for card in advisor.context.catalog if not card.is_land])
    best = max(ranked[:20], key=lambda pick: pick.gih_win_rate or 0).card
    weak, weaker = ranked[-2].card, ranked[-1].card
    turns = [Turn(0, 0, (best, weak), (weak,)), Turn(0, 1, (weak, weaker, "7"), (weaker,))]
    write_log(tmp_path / "log.jsonl", [LoggedDraft([*turns, Turn(0, 2, (), (weak,))], "SOS")])
    review = run("review", tmp_path / "log.jsonl", "--json").record
    blunder, toss_up = review["picks"]
    assert (blunder["advised"], blunder["verdict"], review["costliest"][0]) == (best, "costly", 0)
    assert "points of win rate" in blunder["explanation"]
    assert f"More drafters would take {best} with your pool" in blunder["explanation"]
    assert toss_up["verdict"] != "costly"
    assert (toss_up["pack"][-1], review["taken_unseen"]) == ("Unknown card (Arena id 7)", [weak])
    assert "No deck" in review["notices"][-1]


def test_a_review_shows_every_part_and_its_page_keeps_names_as_text(ask, tmp_path):
    draft = logs.pod(size=14, names=[*logs.NAMES, MARKUP])[0]
    write_log(log := tmp_path / "&amp;log.jsonl", [draft])
    shown = ask("review", log, "--think", 0, "--games", 0).out
    assert all(part in shown for part in ("costliest first", "P3p14", "Colours over time", "Deck:"))
    assert ask("review", log, "--think", 0, "--games", 0, "--html", tmp_path / "r.html").code == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    assert all(text in page for text in ("&lt;img src=x", "&amp;amp;log.jsonl", "<polyline"))
    assert not re.search(r"<img|<script|<link|url\(|href=", page)


def test_a_pair_is_judged_as_a_pair(ask, tmp_path):
    pack = ("Mossy Colossus", "Mossy Verdict", "Misty Charm", "Murky Charm")
    best = ask("pick", *pack, "--take", 2, "--json").record
    first, second = best["take"]
    worse, worst = (card for card in pack if card not in best["take"])
    assert all(card in best["reason"] for card in best["take"])
    for taken, advised in [
        ((second, first), [second, first]),
        ((worse, first), [second, first]),
        ((second, worse), [second, first]),
        ((worse, worst), [first, second]),
    ]:
        write_log(log := tmp_path / "two.jsonl", [LoggedDraft([Turn(0, 0, pack, taken)], "ZZZ")])
        picks = ask("review", log, "--think", 0, "--json").record["picks"]
        assert [pick["advised"] for pick in picks] == advised
        assert [pick["verdict"] == "agreed" for pick in picks] == [
            card in advised for card in taken
        ]


def test_a_review_goes_by_the_advice_that_was_shown(ask, tmp_path):
    turn = Turn(0, 0, ("Mossy Colossus", "Misty Charm"), ("Misty Charm",), advised=("Misty Charm",))
    write_log(log := tmp_path / "log.jsonl", [LoggedDraft([turn], "ZZZ")])
    (pick,) = ask("review", log, "--json").record["picks"]
    assert (pick["verdict"], pick["is_recorded"]) == ("agreed", True)


def test_a_review_sets_the_players_deck_beside_ours_and_is_kept(ask, tmp_path, monkeypatch, home):
    draft = logs.pod(size=14)[0]
    draft.deck = (*draft.pool[:23], *["Forest"] * 17)
    write_log(log := tmp_path / "log.jsonl", [draft])
    command = "review", log, "--think", 0.02, "--games", 0
    review = ask(*command, "--json").record
    yours, difference = Counter(review["your_deck"]["cards"]), review["deck_difference"]
    assert yours == Counter(draft.deck)
    assert (
        yours + Counter(difference["added"]) - Counter(difference["removed"])
        == review["deck"]["cards"]
    )
    assert difference["interval"][0] > 0
    costs = [review["picks"][at]["cost"] for at in review["costliest"]]
    assert costs == sorted(costs, reverse=True)
    with monkeypatch.context() as patch:
        for slow in ("look_ahead", "play"):
            patch.setattr(f"draftbot.study.review.{slow}", lambda *_: pytest.fail("it was redone"))
        assert ask(*command, "--json").record == review
        assert "From your deck to the suggested one" in ask(*command).out
    (kept,) = home.glob("reviews/*")
    kept.write_bytes(kept.read_bytes()[:50])
    assert "being rebuilt" in ask(*command).err


def test_practice_shows_the_cards_text(practise):
    ran = practise(["t", "q"])
    shown, hidden = ran.out.split("> ")[:2]
    assert ("Destroy target" in shown or "until end" in shown, "target" in hidden.lower()) == (
        True,
        False,
    )
    assert "not on hand" not in ran.err


def test_text_comes_from_arenas_database_and_else_is_offered(run, monkeypatch, tmp_path):
    def first_pack():
        monkeypatch.setattr("sys.stdin", io.StringIO("q\n"))
        return run("draft", "SOS", "--seed", 1, "--json")

    ran = first_pack()
    assert (ran.record["has_text"], "d downloads it" in ran.err) == (False, True)
    name = ran.record["pack"][0]
    folder = tmp_path / "user/Library/Application Support/com.wizards.mtga/Downloads/Raw"
    write_database(
        folder / "Raw_CardDatabase_1.mtga", [(1, "SOS", name, "oG", "Instant", "Hum a tune.")]
    )
    ran = first_pack()
    assert (ran.record["cards"][name]["text"], "downloads" in ran.err) == ("Hum a tune.", False)


def test_review_refuses_what_is_no_draft(ask, tmp_path):
    (pool := tmp_path / "pool.txt").write_text("Mossy Pup\n")
    assert ask("review").refused("no draft has been saved")
    assert ask("review", tmp_path / "gone").refused("gone: no such file")
    assert ask("review", pool).refused("pool.txt: not a draft log")
    assert ask("review", pool, "--html", pool).refused("the log itself")


def test_sets_lists_each_sets_model(run):
    models = {row["set"]: row["model"] for row in run("sets", "--json").record["sets"]}
    assert (models["SOS"], models["GRN"]) == ("bundled", "generalist")
    assert re.search(r"SOS +\d+ bundled", run("sets").out)


def test_every_help_has_an_example(run):
    def paths(command, *path):
        yield path
        for name, below in getattr(command, "commands", {}).items():
            yield from paths(below, *path, name)

    for path in paths(typer.main.get_command(application())):
        assert " ".join(["Example: draftbot", *path]) in run(*path, "--help").out


def test_the_shell_completes_commands_and_sets(run, monkeypatch):
    monkeypatch.setenv("_DRAFTBOT_COMPLETE", "complete_bash")
    for words, expected in (("draftbot wa", "watch"), ("draftbot draft SO", "SOS")):
        monkeypatch.setenv("COMP_WORDS", words)
        monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
        assert run().out.split() == [expected]
