"""Arena gives every seat of a pod the same id."""

from dataclasses import replace

import pytest

import draftbot
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.seats import seat_evidence
from draftbot.study.saved_drafts import SavedDrafts, saved_drafts
from tests.datasets import logs
from tests.table.arena import OPENING

SEATS = [replace(seat, draft_id="arena:d1") for seat in logs.pod(seed=3, size=14)]
MINE, MATE = SEATS[:2]


def log_of(seat, start=0, end=None, first_pack=True):
    lines = [line for turn in seat.turns[start:end] for line in logs.people_lines(turn)]
    return (logs.ARENA_START if start else OPENING) + "".join(lines[0 if first_pack else 1 :])


def part(seat, start, end):
    return replace(seat, turns=seat.turns[start:end])


def saved_pools():
    return sorted(logs.read(path.read_bytes())[0][0].pool for path in saved_drafts())


def written(folder, *texts):
    paths = [folder / f"{at}.log" for at in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


@pytest.mark.parametrize("end", [1, 2, 20, None])
@pytest.mark.parametrize("first_pack", [True, False])
def test_a_pod_mates_log_is_saved_beside_the_players_draft(watch, end, first_pack):
    for text in [log_of(MINE, 0, None, first_pack), log_of(MATE, 0, end, first_pack)] * 2:
        watch(text).close()
    assert saved_pools() == sorted([MINE.pool, MATE.pool[:end]])


def test_each_seat_goes_on_in_its_own_file():
    for start, end in ((0, 20), (19, 42)):
        for seat in SEATS:
            SavedDrafts().save(part(seat, start, end))
    assert saved_pools() == sorted(seat.pool for seat in SEATS)


def test_a_pod_mates_results_stay_off_the_players_draft():
    path = SavedDrafts().save(MINE)
    before = path.read_bytes()
    SavedDrafts().save(replace(MATE, turns=[], stated_pool=MATE.pool, wins=7, losses=0))
    assert (path.read_bytes(), len(saved_drafts())) == (before, 2)


def test_parts_with_no_pick_in_common_are_told_by_the_packs_passed_on():
    assert seat_evidence(part(MINE, 0, 4), part(MATE, 4, 42)) < 0
    assert seat_evidence(part(MINE, 0, 4), part(MINE, 4, 42)) == 0


def test_a_pick_made_again_is_no_other_seat():
    turn = MINE.turns[5]
    other = next(card for card in turn.pack if card not in turn.taken)
    SavedDrafts().save(replace(MINE, turns=[*MINE.turns[:5], turn._replace(taken=(other,))]))
    SavedDrafts().save(part(MINE, 5, 42))
    assert saved_pools() == [MINE.pool]


@pytest.mark.parametrize("first_pack", [True, False])
@pytest.mark.parametrize("same_first_pick", [True, False])
def test_logs_joined_end_to_end_hold_a_draft_for_each_seat(first_pack, same_first_pick):
    first = MINE.turns[0]._replace(pack=(*MINE.turns[0].taken, *MATE.turns[0].pack[1:]))
    mate = replace(MATE, turns=[first, *MATE.turns[1:]]) if same_first_pick else MATE
    drafts, _ = logs.read("".join(log_of(seat, 0, None, first_pack) for seat in (MINE, mate)))
    assert [[*map(int, draft.pool)] for draft in drafts] == [
        logs.ids(seat.pool) for seat in (MINE, mate)
    ]
    assert len(logs.read(log_of(MINE, 0, None, first_pack) * 2)[0]) == 1


def test_import_counts_each_seat_once_in_any_form(tmp_path):
    paths = written(tmp_path, *map(log_of, SEATS), log_of(MATE, 0, 9), log_of(MINE, 30))
    write_log(named := tmp_path / "saved.jsonl", [MATE])
    (archive := tmp_path / "pod.zip").write_bytes(
        logs.zipped({path.name: path.read_text() for path in paths})
    )
    for inputs in (paths, [archive], [named, archive, *paths]):
        table = draftbot.import_picks(*inputs)
        assert (table.drafts, table.picks) == (8, 8 * 42)
        assert table.to_polars()["draft_id"].value_counts()["count"].to_list() == [42] * 8
    assert draftbot.import_picks(named, paths[0]).drafts == 2
    assert draftbot.import_picks(table.to_polars(), *paths).drafts == 8


def test_history_counts_each_seat_once(run, tmp_path, card_file):
    paths = written(tmp_path, log_of(MINE), log_of(MATE), log_of(MATE, 0, 20))
    for options in (paths, [*paths, "--save"], []):
        found = run("history", *options, "--cards", card_file, "--json").record
        assert [draft["picks"] for draft in found["by_draft"]] == [42, 42]
