import numpy as np
import pytest

from draftbot.datasets.pick_counts import pick_statistics
from draftbot.datasets.selection import Filters
from draftbot.models.picks.training.preparation import split_for_validation
from draftbot.sets.logs import read_drafts
from tests.invented import PACK_SIZE, draft_rows, write_csv


@pytest.fixture
def load(tmp_path, card_file):
    return lambda rows: read_drafts([write_csv(tmp_path / "d.csv", rows)], Filters(), [card_file])


def test_shuffled_rows_are_put_back_in_draft_order(load):
    rows = list(draft_rows(3))
    (drafts,) = load(rows[::-1])
    its_rows = drafts.rows[drafts.ids.index("d0-1")]
    assert [drafts.catalog.cards[at].name for at in drafts.taken[its_rows]] == [
        r["pick"] for r in rows[18:36]
    ]
    assert drafts.catalog.pack_size == PACK_SIZE


def test_better_drafters_weigh_more(load):
    (drafts,) = load(draft_rows(2))
    weaker, stronger = (drafts.weight[rows[0]] for rows in drafts.rows)
    assert weaker < 1 < stronger


def test_results_give_the_weight_where_skill_is_unknown(load):
    rows = [*draft_rows(1, 0, event_match_wins=0), *draft_rows(1, 1, event_match_wins=7)]
    (drafts,) = load(row | {"user_game_win_rate_bucket": ""} for row in rows)
    assert drafts.weight[0] < 1 < drafts.weight[-1]


def test_a_draft_is_wholly_on_one_side_and_stays_there_as_the_dump_grows(load):
    (drafts,) = load(
        row for row in draft_rows(900) if row["pack_number"] == row["pick_number"] == 0
    )
    training, validation = split_for_validation(drafts)
    assert sorted([*training.ids, *validation.ids]) == sorted(drafts.ids)
    assert set(split_for_validation(drafts.subset(range(800)))[1].ids) <= set(validation.ids)


def test_a_card_that_comes_back_is_last_seen_on_its_second_lap(load):
    def row(number):
        others = {"pack_card_Mossy Pup": 9 - number, "pool_Mossy Pup": number}
        about = {"expansion": "ZZZ", "draft_id": "d", "pack_number": 0, "pick_number": number}
        extra = {
            "pack_card_Misty Pup": int(number in (0, 8)),
            "pack_card_Ebb": int(number not in (0, 8)),
        }
        return about | {"pick": "Mossy Pup"} | others | extra

    figures = pick_statistics(load(map(row, range(9)))[0])
    assert (figures["Misty Pup"].average_last_seen, figures["Misty Pup"].times_seen) == (9, 1)
    assert figures["Mossy Pup"].average_pick == np.mean(range(1, 10))
