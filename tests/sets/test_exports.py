"""What a player exports from 17Lands' website: the card table, and a draft."""

import json

import numpy as np
import pytest

from draftbot import FormatError
from draftbot.cards.statistics import CardStatistics, remember_statistics, statistics_for
from draftbot.datasets.selection import Filters
from draftbot.datasets.single import every_draft
from draftbot.models.picks.training.counted import evidence_beside
from draftbot.sets.logs import read_drafts
from tests.datasets.logs import pod
from tests.invented import card_table, draft_rows, write_csv

PUP = "Mossy Pup"


@pytest.fixture
def give(run, tmp_path, card_file):
    def store(text):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        files = "--cards", card_file, "--statistics", tmp_path / "table.csv"
        return run("fetch", "ZZZ", *files, "--no-simulate")

    return store


@pytest.mark.parametrize("delimiter", ",\t;")
def test_the_card_table_is_stored(give, delimiter):
    ran = give("\ufeff" + card_table(delimiter))
    assert ("ignored" in ran.err, "CC BY" in ran.out) == (False, False)
    assert statistics_for("ZZZ")[PUP] == CardStatistics(
        0.582, 1200, 7.04, 900, 4.44, 4000, None, 0, 3000, 0.565, 0.571, 0.526, 1800
    )


def test_advice_that_rests_on_it_is_not_credited_to_the_public_data(give, run):
    give(f"name,gih_win_rate,gih_games\n{PUP},0.55,900\n")
    assert "your own export" not in run("pick", PUP, "--set", "ZZZ").out
    give(card_table(","))
    credit = run("pick", PUP, "--set", "ZZZ").out
    assert ("your own export" in credit, "win rates: 17Lands public" in credit) == (True, False)
    assert "your own export" in run("ratings", "ZZZ", "--source", "games").out


def test_it_may_have_few_columns_and_blank_rates(give):
    give(f"Name,Color,# GIH,GIH WR\n{PUP},G,900,55.0%\nMisty Heron,U,12,\n")
    rates = {name: row.gih_win_rate for name, row in statistics_for("ZZZ").items()}
    assert rates == {PUP: 0.55, "Misty Heron": None}


def test_it_gives_way_to_a_newer_table_and_to_a_larger_dump(give):
    remember_statistics("ZZZ", {PUP: CardStatistics(0.5, 5000)})
    give(card_table())
    give(card_table().replace("58.2%", "60.0%"))
    assert statistics_for("ZZZ")[PUP].gih_win_rate == 0.6
    remember_statistics("ZZZ", {PUP: CardStatistics(0.4, 100)})
    assert statistics_for("ZZZ")[PUP].gih_win_rate == 0.6
    remember_statistics("ZZZ", {PUP: CardStatistics(0.51, 6000)})
    assert statistics_for("ZZZ")[PUP][:3] == (0.51, 6000, 7.04)


def test_no_model_is_trained_on_it(give, tmp_path):
    give(card_table())
    (drafts,) = read_drafts([write_csv(tmp_path / "d.csv", draft_rows(2))], Filters(), [])
    assert np.isnan(evidence_beside(drafts)["gih_win_rate"]).all()


def replay(seat, first=0):
    def cards(names):
        return [{"name": name, "image_url": ""} for name in names]

    picks = [
        {"pack_number": turn.pack_number + first, "pick_number": turn.pick_number + first}
        | {"pick": cards(turn.taken)[0], "picks": cards(turn.taken), "available": cards(turn.pack)}
        for turn in seat.turns
    ]
    return {"expansion": "ZZZ", "picks": picks}


def read(tmp_path, document):
    (tmp_path / "draft.json").write_text(json.dumps(document, indent=1), "utf-8")
    (draft,) = every_draft(tmp_path / "draft.json")
    return draft


@pytest.mark.parametrize("takes", [1, 2])
@pytest.mark.parametrize(
    "saved",
    [replay, lambda s: replay(s, 1), lambda s: {"data": replay(s)}, lambda s: replay(s)["picks"]],
)
def test_a_draft_is_read(tmp_path, saved, takes):
    seat = pod(size=6, takes=takes)[0]
    assert read(tmp_path, saved(seat)).turns == seat.turns


def test_a_pack_that_17lands_never_saw_is_no_forced_pick(tmp_path):
    document = replay(seat := pod()[0])
    document["picks"][0]["available"] = document["picks"][0].pop("picks")
    draft = read(tmp_path, document)
    assert (draft.turns[0].pack, draft.pool) == ((), seat.pool)


def test_no_model_is_trained_on_such_a_draft(tmp_path, card_file, caplog):
    read(tmp_path, replay(pod()[0]))
    logs = [tmp_path / "draft.json", write_csv(tmp_path / "d.csv", draft_rows(2))]
    assert len(read_drafts(logs, Filters(), [card_file])[0]) == 3
    assert len(read_drafts(logs, Filters(), [card_file], to_train_on=True)[0]) == 2
    assert "trains no model" in caplog.text
    with pytest.raises(FormatError, match="trains no model"):
        read_drafts(logs[:1], Filters(), [card_file], to_train_on=True)
