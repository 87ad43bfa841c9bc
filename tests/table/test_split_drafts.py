"""`import` agrees with the table, and a Quick Draft without an id is still one draft."""

import json

import polars as pl
import pytest

from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.saved_file import drafts_folder
from draftbot.study.saved_drafts import saved_drafts
from tests.datasets import logs
from tests.table.arena import DRAFT, LINES, OPENING, up_to_pack


@pytest.fixture
def ask(run, card_file):
    return lambda *arguments: run(*arguments, "--cards", card_file, "--json").record


def quick(draft, start=0, end=None, day=1):
    lines = [logs.ARENA_START, f"{logs.LOGGER}3/{20 + day}/2026 6:39:11 PM\n"]
    for turn, pool in [*draft.with_pools()][start:end]:
        status, pick = logs.bots_lines(turn, pool)
        lines += status.replace(str(sorted(logs.ids(pool))), str(logs.ids(pool))), pick
    return "".join(lines)


def test_import_joins_the_log_from_before_a_restart(run, tmp_path):
    (log := tmp_path / "Player.log").write_text(logs.ARENA_START + "".join(LINES[40:60]))
    assert run("import", log, "--json").record["picks"] == 10
    (tmp_path / "Player-prev.log").write_text(OPENING + "".join(LINES[:40]))
    found = run("import", log, "--json").record
    assert pl.read_parquet(found["tables"])["pool"].list.len().to_list() == [*range(30)]


def test_a_log_that_arena_has_just_emptied_still_shows_the_draft(run, ask, tmp_path):
    (log := tmp_path / "Player.log").touch()
    run("import", log).refused("empty")
    (tmp_path / "Player-prev.log").write_text(up_to_pack(5))
    assert {pick["card"] for pick in ask("pick", "--pack", log)["picks"]} == {*DRAFT.turns[5].pack}
    assert run("import", log, "--json").record["picks"] == 5


@pytest.mark.parametrize("resumed", [9, 20])
def test_a_quick_draft_goes_on_in_its_saved_copy(watch, ask, resumed):
    watch(quick(DRAFT, end=9)).close()
    watch(quick(DRAFT, resumed, 24, day=2)).close()
    assert [draft["picks"] for draft in ask("history")["by_draft"]] == [9 + 24 - resumed]


def test_the_parts_of_two_quick_drafts_each_find_their_own(ask, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    for at, draft in enumerate([DRAFT, logs.pod(seed=4, size=14)[0]]):
        (folder / f"{at}a.log").write_text(quick(draft, end=9, day=2 * at))
        (folder / f"{at}b.log").write_text(quick(draft, 9, 12, day=2 * at + 1))
    assert [draft["picks"] for draft in ask("history", folder)["by_draft"]] == [12, 12]


def test_a_quick_draft_and_its_saved_copy_count_once(watch, log, run):
    watch(quick(DRAFT, end=9) + logs.bots_lines(DRAFT.turns[9], DRAFT.pool[:9])[0]).close()
    assert len([*drafts_folder().glob("*.json")]) == 1
    found = run("import", log, drafts_folder(), "--json").record
    assert (found["drafts"], found["picks"], found["skipped"]) == (1, 9, 0)


@pytest.mark.parametrize(("line", "picks"), [(0, 42), (10, 41)])
def test_import_says_what_is_left_of_a_damaged_draft(run, line, picks):
    write_log(drafts_folder() / "2026-03-01-ZZZ-0123abcd.jsonl", [DRAFT])
    (path,) = saved_drafts()
    lines = path.read_text("utf-8").splitlines()
    lines[line] = lines[line][:45]
    path.write_text("\n".join(lines), "utf-8")
    for given in (path, drafts_folder()):
        ran = run("import", given, "--json")
        assert ran.record["picks"] == picks
        assert (f"What is left: {picks} picks" in ran.err, "JSON" in ran.err) == (True, False)


def test_a_log_in_a_code_fence_is_read(run, tmp_path):
    picks = [
        {"pack_number": a, "pick_number": b, "pick": taken[0], "available": pack}
        for a, b, pack, taken, *_ in DRAFT.turns
    ]
    write_log(path := tmp_path / "draft.md", [DRAFT])
    others = json.dumps({"picks": picks}), logs.flooey([DRAFT]), logs.mtgo([DRAFT])
    for text in (path.read_text("utf-8"), *others):
        path.write_text(f"```json \n{text}\n```\n", "utf-8")
        found = run("import", path, "--json").record
        assert (found["picks"], found["skipped"]) == (42, 0)
