"""Predictions, comparisons of several models, and frames."""

import csv

import numpy as np
import pandas as pd
import polars as pl
import pytest

import draftbot
from draftbot import DraftbotError
from tests.invented import NAMES, draft_rows, game_row, write_csv

PUP, SCOUT = NAMES[:2]


@pytest.fixture(scope="module")
def rows():
    return list(draft_rows(6))


@pytest.fixture(scope="module")
def log(tmp_path_factory, rows):
    return write_csv(tmp_path_factory.mktemp("logs") / "picks.csv", rows)


def later_kinds(pack, pool):
    return [NAMES.index(name) % 6 for name in pack]


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_predictions_have_a_row_a_pick_and_add_up_to_the_score(
    run, log, rows, card_file, tmp_path, name
):
    asked = "score", log, "--cards", card_file, "--predictions", tmp_path / name, "--json"
    record = run(*asked).record
    frame = (pl.read_csv if name.endswith("csv") else pl.read_parquet)(tmp_path / name)
    columns = "draft_id", "pack_number", "pick_number", "pick", "rank"
    assert frame.select(columns).rows() == [tuple(map(row.get, columns)) for row in rows]
    assert (frame["pick"] == frame["predicted"]).mean() == frame["is_correct"].mean()
    found = frame["is_correct"].mean(), (frame["pick_place"] <= 3).mean(), frame["loss"].mean()
    assert found == pytest.approx((record["top1"], record["top3"], record["nll"]))
    in_python = draftbot.score(log, cards=card_file).predictions
    assert list(in_python.columns) == frame.columns
    assert list(in_python["pick_probability"]) == pytest.approx(list(frame["pick_probability"]))
    assert run(*asked).code == 0


def test_predictions_replace_no_other_file(run, log, tmp_path):
    before = log.read_bytes()
    assert run("score", log, "--predictions", log).refused("would be lost")
    assert run("score", log, "--predictions", tmp_path / "out.xlsx").refused(".parquet or .csv")
    assert log.read_bytes() == before


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    pack = ["+2 Spoon", "Zörba"]
    place = {"pack_number": [0], "pick_number": [0]}
    frame = pl.DataFrame({"draft_id": ["=1+1"], **place, "pick": pack[:1], "pack": [pack]})
    against = {"@mine": lambda pack, pool: "Zörba"}
    draftbot.score(frame, against=against, predictions=(path := tmp_path / "out.csv"))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["draft_id"], row["pick"], row["pack"]) == ("'=1+1", "'+2 Spoon", "'+2 Spoon; Zörba")
    assert row["'@mine:predicted"] == "Zörba"


def test_any_number_of_models_are_compared_pick_by_pick(log, card_file):
    def by_name(pack, pool):
        return pd.Series(later_kinds(pack, pool), pack).sort_values()

    def as_chances(pack, pool):
        return (odds := np.exp(later_kinds(pack, pool))) / odds.sum()

    def as_a_choice(pack, pool):
        return pack[np.argmax(later_kinds(pack, pool))]

    against = [by_name, as_chances, as_a_choice, "generalist", "default"]
    result = draftbot.score(log, model=later_kinds, against=against, cards=card_file)
    table = result.table
    assert list(table.index[-3:]) == ["as_a_choice", "generalist", "generalist (6)"]
    assert list(table["difference"][1:4]) == [0, 0, 0]
    assert list(table["nll_difference"][1:3]) == pytest.approx([0, 0], abs=1e-6)
    alone = draftbot.score(log, model=later_kinds, against="generalist", cards=card_file)
    assert result.comparisons[3] == alone.comparisons[0]
    assert alone.interval[0] < alone.top1 - alone.against.top1 < alone.interval[1]
    assert result.predictions["generalist:is_correct"].mean() == alone.against.top1


def test_the_command_compares_several_models(run, log, card_file):
    asked = "score", log, "--cards", card_file, "--against", "generalist", "--against", "default"
    record = run(*asked, "--json").record
    assert [each["interval"] for each in record["comparisons"]] == [[0, 0], [0, 0]]
    assert record["against"]["model"] == "generalist"
    assert run(*asked).out.count("top-1 points +0.0 (95%: +0.0 to +0.0)") == 2


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda pack: "Nobody", 'gave "Nobody"'),
        (lambda pack: [1.0] * 40, r"shape \(40,\)"),
        (lambda pack: None, r"shape \(\)"),
        (lambda pack: [np.nan] * len(pack), "gave nan"),
        (lambda pack: {pack[0]: 1}, "gave nothing for"),
    ],
)
def test_a_functions_bad_answer_is_named(log, answer, words):
    with pytest.raises(DraftbotError, match=f"lambda: .*{words}"):
        draftbot.score(log, model=lambda pack, pool: answer(pack))


def test_games_and_card_statistics_are_frames(log, tmp_path, card_file):
    played = [game_row(1, True, [PUP]), game_row(2, False, [], [PUP, SCOUT]), game_row(3, True)]
    games = write_csv(tmp_path / "games.csv", played)
    table = draftbot.import_games(games, games)
    assert (table.games, list(table.to_pandas()["won"])) == (3, [True, False, True])
    assert table.to_polars()["drawn"].to_list() == [[], [PUP, SCOUT], []]
    pup = draftbot.card_statistics("zzz", log, games, cards=card_file).loc[PUP]
    assert (pup["gih_win_rate"], pup["gih_games"], pup["colors"]) == (0.5, 2, "W")
    assert 1 <= pup["average_pick"] <= 6
    with pytest.raises(DraftbotError, match="holds no games"):
        draftbot.import_games(log)
    with pytest.raises(DraftbotError, match="nothing of YYY"):
        draftbot.card_statistics("YYY", log, games)


def test_the_stored_statistics_are_those_that_a_pick_shows():
    (pick,) = draftbot.Advisor.for_set("BLB").pick(["Agate Assault"])
    assert draftbot.card_statistics("BLB").loc[pick.card, "gih_win_rate"] == pick.gih_win_rate
    by_pair = draftbot.card_statistics("BLB", by_colors=True).loc[pick.card]
    assert 0 < by_pair.loc["RG", "gih_games"] < pick.gih_games
    assert "average_pick" not in by_pair
