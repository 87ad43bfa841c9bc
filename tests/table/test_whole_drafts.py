"""A draft is whole in every command, wherever its parts are, and damage to one harms no other."""

from collections import Counter
from dataclasses import replace

import pytest

from draftbot import Advisor
from draftbot.advisor.draft import Draft
from draftbot.advisor.recommendation import recommend
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.datasets.saved_file import read_saved
from draftbot.study.saved_drafts import saved_drafts
from tests.datasets import logs
from tests.table.arena import DRAFT, LINES, OPENING, append, until, up_to_pack

AT_ONCE = "--think", 0, "--games", 0


@pytest.fixture
def ask(run, card_file):
    return lambda *arguments: run(*arguments, "--cards", card_file, "--json").record


@pytest.mark.parametrize("names", [("Player-prev.log", "Player.log"), ("tue.log", "mon.log")])
def test_a_draft_in_two_logs_is_whole(ask, tmp_path, names):
    (folder := tmp_path / "logs").mkdir()
    parts = OPENING + "".join(LINES[:41]), logs.ARENA_START + "".join(LINES[41:])
    for name, text in zip(names, parts, strict=True):
        (folder / name).write_text(text)
    (archive := tmp_path / "logs.zip").write_bytes(
        logs.zipped(dict(zip(names, parts, strict=True)))
    )
    for given in (folder, archive, *folder.glob("Player.log")):
        assert [draft["picks"] for draft in ask("history", given)["by_draft"]] == [42]
        assert [pick["taken"] for pick in ask("review", given, *AT_ONCE)["picks"]] == [*DRAFT.pool]


def test_a_pool_that_arena_finished_alone_joins_the_saved_half(watch, ask):
    watch(up_to_pack(12)).close()
    watch(logs.ARENA_START + logs.course(DRAFT.pool)).close()
    assert len(saved_drafts()) == 1
    found = ask("review", *AT_ONCE)
    assert (len(found["picks"]), Counter(found["taken_unseen"])) == (12, Counter(DRAFT.pool[12:]))


def test_a_resumed_draft_waits_for_its_next_pack_which_can_be_typed(watch):
    live = watch(logs.ARENA_START + logs.course(DRAFT.pool[:20], CurrentModule="PlayerDraft"))
    assert (live.view.state, live.view.pack_number, live.view.pick_number) == ("waiting", 2, 7)
    live.type_pack("; ".join(DRAFT.turns[20].pack))
    assert (live.view.state, live.view.pool.cards) == ("picking", Counter(DRAFT.pool[:20]))


def test_a_refused_pick_leaves_the_saved_draft_too(watch, log):
    live = watch(up_to_pack(3) + LINES[7])
    append(log, logs.answer(False))
    assert until(live, lambda view: view.picks).pack == [*DRAFT.turns[3].pack]
    live.close()
    assert read_saved(*saved_drafts()).draft.pool == DRAFT.pool[:3]


def test_pick_sees_the_typed_pack_and_the_saved_picks(watch, log, ask):
    live = watch(OPENING)
    live.type_pack("mossy pup; mossy colossus")
    assert ask("pick", "--pack", log)["take"] == live.view.take == ["Mossy Colossus"]
    append(log, "".join(LINES[1:36]))
    live.close()
    watch().close()
    view = watch(logs.ARENA_START + "".join(LINES[36:41])).view
    for given in (["--pack", log], [log]):
        found = ask("pick", *given)
        assert [(row["card"], row["probability"]) for row in found["picks"]] == [
            (pick.card, pytest.approx(pick.probability, abs=1e-3)) for pick in view.picks
        ]
        assert not found.get("notices")


@pytest.mark.parametrize("lands", [[7] * 9 + [8] * 8, ["Forest"] * 9 + [8] * 8, [7] * 8 + [8] * 9])
def test_a_deck_with_basic_lands_in_unknown_art_is_still_the_players(ask, log, lands):
    spells = ["Mossy Pup"] * 13 + ["Misty Pup"] * 10
    log.write_text(
        logs.course([*spells, *DRAFT.pool[:19]], CourseDeck=logs.deck_of(spells + lands))
    )
    (draft,) = (found := ask("history", log))["by_draft"]
    assert draft["deck"] == Counter(spells) + Counter(Forest=9, Island=8)
    assert "8 Island" in found["notices"][0]


def test_jump_in_that_an_earlier_release_saved_is_not_counted(ask, home):
    jump_in = LoggedDraft([], "ZZZ", "JumpIn", stated_pool=DRAFT.pool, wins=5, losses=2)
    write_log(home / "drafts" / "2026-03-14-ZZZ-0123abcd.jsonl", [jump_in])
    assert ask("history")["drafts"] == 0


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:-30], "What is left: 41 picks"),
        (lambda text: b"\0" * 40 + text[40:], "What is left: 42 picks"),
        (lambda text: text[:20] + text[25:], "What is left: 42 picks"),
        (lambda text: b"", "no pick is left"),
    ],
)
def test_a_damaged_draft_is_named_in_the_history_and_in_no_other_review(
    watch, ask, log, damage, words
):
    whole = OPENING + "".join(LINES)
    watch(whole).close()
    (path,) = saved_drafts()
    path.write_bytes(damage(path.read_bytes()))
    log.write_text(logs.arena_people(logs.pod(seed=4, size=14), draft="d2"))
    assert not [text for text in ask("review", log, *AT_ONCE)["notices"] if "damaged" in text]
    (notice,) = [text for text in ask("history")["notices"] if path.name in text]
    assert words in notice
    watch(whole).close()
    assert [draft["picks"] for draft in ask("history")["by_draft"]] == [42]


@pytest.mark.parametrize("seed", range(3))
def test_a_log_that_lists_each_pool_in_another_order_gets_the_same_advice(card_file, seed):
    context, plain = Advisor.for_set("ZZZ", cards=card_file).context, logs.pod(seed=seed)[0]
    turns = [turn._replace(pool=tuple(sorted(pool))) for turn, pool in plain.with_pools()]
    drafts = [Draft(context, log) for log in (plain, replace(plain, turns=turns))]
    ours, theirs = ([recommend(context, d.pack_at(c).situation) for c in d.choices] for d in drafts)
    assert ours == theirs


def test_a_listed_pool_has_the_cards_that_no_turn_took_first():
    turns = [Turn(0, 0, taken=("C",)), Turn(0, 1, taken=("A",)), Turn(0, 3, pool=("A", "B", "C"))]
    assert [*LoggedDraft(turns).with_pools()][-1][1] == ("B", "C", "A")
