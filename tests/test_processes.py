"""Work that is shared among processes comes out as it does in one."""

import json
import logging
import multiprocessing
import os
import time
from functools import partial

import pytest

from draftbot.core.errors import DraftbotError
from draftbot.core.notices import collect_notices
from draftbot.core.processes import shared_out
from draftbot.datasets.formats.draft_log import write_log
from tests.datasets import logs
from tests.table.results import store_results


def after_a_helper(flag, work, job):
    """The parent would otherwise finish a test's few jobs before a helper has started."""
    if multiprocessing.parent_process():
        flag.touch()
    deadline = time.monotonic() + 60
    while not flag.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert flag.exists()
    return work(job)


def doubled(number):
    logging.getLogger("draftbot").warning("Job %d.", number)
    return 2 * number, os.getpid()


def dying(number):
    if multiprocessing.parent_process():
        os._exit(1)


@pytest.fixture
def share(tmp_path):
    flag = tmp_path / "flag"
    return lambda work, jobs, _: shared_out(partial(after_a_helper, flag, work), jobs, 2)


def test_results_keep_their_order_and_no_warning_is_lost(share):
    others = set(multiprocessing.active_children())
    with collect_notices() as notices:
        numbers, processes = zip(*share(doubled, range(40), 2), strict=True)
    assert numbers == tuple(range(0, 80, 2))
    assert len(set(processes)) == 2
    assert set(notices) == {f"Job {number}." for number in range(40)}
    assert set(multiprocessing.active_children()) <= others


def test_a_helper_that_dies_is_an_error(share):
    with pytest.raises(DraftbotError, match="was stopped"):
        list(share(dying, range(3), 2))


def test_a_shared_batch_gives_the_same_answers_notices_and_errors(
    run, share, monkeypatch, tmp_path, card_file
):
    packs = [["Misty Pup", "Ebb"], ["Misty Pop"], ["Mossy Pu", "Ebb"]] * 4
    (path := tmp_path / "batch").write_text("\n".join(json.dumps({"pack": p}) for p in packs))
    monkeypatch.setattr("draftbot.cli.batch._LINES_AT_ONCE", 3)
    alone = run("pick", "--batch", path, "--cards", card_file)
    monkeypatch.setattr("draftbot.cli.batch.processes_for", lambda _: 2)
    monkeypatch.setattr("draftbot.cli.batch.shared_out", share)
    shared = run("pick", "--batch", path, "--cards", card_file)
    assert (shared.code, shared.out, shared.err) == (2, alone.out, alone.err)
    assert ["notices" in answer for answer in shared.records] == [False, False, True] * 4


def test_a_shared_history_gives_each_draft_the_figures_of_its_own_review(
    run, share, monkeypatch, tmp_path, card_file
):
    store_results()
    drafts = [logs.pod(seed=seed, size=14, takes=1 + (seed == 3))[0] for seed in range(4)]
    paths = [tmp_path / f"{at}.jsonl" for at in range(4)]
    for path, draft in zip(paths, drafts, strict=True):
        write_log(path, [draft])
    monkeypatch.setattr("draftbot.study.history_files._DRAFTS_AT_ONCE", 2)
    monkeypatch.setattr("draftbot.study.history_files.shared_out", share)
    rows = run("history", *paths, "--cards", card_file, "--json").record["by_draft"]
    assert len(rows) == 4
    for row in rows:
        review = run("review", row["log"], "--cards", card_file, "--games", 0, "--json").record
        assert (row["summary"], row["deck"]) == (review["summary"], review["deck"]["cards"])
        assert row["total_cost"] == pytest.approx(review["total_cost"], abs=1e-5)
        costs = [review["picks"][at]["cost"] for at in review["costliest"]]
        assert [slip["cost"] for slip in row["disagreements"]] == pytest.approx(costs, abs=2e-5)
