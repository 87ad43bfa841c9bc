"""Games as frames, both ways."""

from datetime import UTC, date, datetime

import pandas as pd
import polars as pl
import pytest

import draftbot
from tests.invented_games import WINNER, played, write_games

DRAFTS = 20


@pytest.fixture
def dump(tmp_path):
    return write_games(tmp_path / "games.csv.gz", played(DRAFTS))


def test_every_form_of_a_dump_gives_the_same_games_and_statistics(dump):
    table, counted = draftbot.import_games(dump), draftbot.card_statistics("ZZZ", dump)
    frames = table.to_polars(), table.to_polars().lazy(), table.to_pandas(), pd.read_csv(dump)
    for frame in frames:
        assert draftbot.import_games(frame).to_polars().equals(table.to_polars())
    for given in (*frames, table, [dump]):
        assert draftbot.card_statistics("ZZZ", given).equals(counted)


def test_a_frame_needs_only_drafts_results_and_decks():
    rows = {"draft_id": ["a"] * 3, "won": [True, True, None], "deck": [[WINNER]] * 3}
    table = draftbot.import_games(pl.DataFrame(rows))
    assert (table.drafts, table.games, table.skipped) == (1, 2, 1)
    assert "row 2" in table.reasons[0]
    for change, reason in (({"deck": WINNER}, "lists of names"), ({"won": "maybe"}, "wrong type")):
        with pytest.raises(draftbot.FormatError, match=reason):
            draftbot.import_games(pl.DataFrame(rows | change))
    with pytest.raises(draftbot.FormatError, match="no column deck"):
        draftbot.import_games(pl.DataFrame(rows).drop("deck"))


def test_rows_are_one_game_only_if_they_agree(dump, tmp_path):
    """The oldest dumps call every game of best-of-one the first, and date none."""
    rows = pl.read_csv(dump)
    variants = (
        rows.drop("match_number").with_columns(game_number=1),
        rows.with_columns(draft_id=None).select(pl.exclude("^(opening_hand|drawn)_.*$")),
        pl.concat([rows, rows]),
    )
    for variant in variants:
        variant.write_csv(path := tmp_path / "variant.csv")
        assert draftbot.import_games(path).games == len(rows)


def test_a_date_to_filter_by_may_be_text_a_day_or_a_moment(dump):
    games = draftbot.import_games(dump).to_polars()
    dated = games.with_columns(time=pl.datetime(2026, 5, 1 + pl.col("won").cast(pl.Int32)))
    for since in ("2026-05-02", date(2026, 5, 2), datetime(2026, 5, 1, 12, tzinfo=UTC)):
        assert draftbot.card_statistics("ZZZ", dated, since=since)["gih_win_rate"].min() == 1
    with pytest.raises(draftbot.DraftbotError, match="not a date"):
        draftbot.card_statistics("ZZZ", dated, since="1/2/26")
