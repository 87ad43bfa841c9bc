from datetime import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot.core.files.dates import moment_in
from draftbot.core.files.spreadsheets import whole_number_in
from draftbot.datasets.cells import Calendar

EVENING = datetime(2026, 3, 14, 20, 5)
SPELLINGS = ["2026-03-14 20:05:00", "3/14/2026 8:05:00 PM", "14/03/26 20:05", "14.03.2026 20:05"]


@pytest.mark.parametrize(
    "text",
    [*SPELLINGS, "2026/3/14 下午 08:05:00", "2026. 3. 14. 오후 8:05:00", "14.3.2026 20.05.00"],
)
def test_a_logs_time_in_any_countrys_spelling(text):
    assert moment_in(text) == EVENING


@pytest.mark.parametrize(
    "text", [*SPELLINGS, "2026-03-14T20:05:00Z", "14-Mar-26 20:05", "46095,836806"]
)
def test_a_columns_time_in_any_spreadsheets_spelling(text):
    assert Calendar().times(pl.Series([text, None])).to_list() == [EVENING, None]


def test_day_and_month_are_never_guessed_but_other_rows_can_settle_them():
    assert moment_in("3/4/2026 8:05 PM") is None
    assert Calendar().times(pl.Series(["03/04/26"])).to_list() == [None]
    assert Calendar().times(pl.Series(["03/04/26", "14/04/26"]))[0] == datetime(2026, 4, 3)
    assert Calendar().times(pl.Series(["03/04/26", "04/14/26"]))[0] == datetime(2026, 3, 4)


@given(st.integers(0, 10**8), st.sampled_from(["{}", "{}.0", "{},00", "{:,}", " {} "]))
def test_a_whole_number_reads_back(number, spelling):
    assert whole_number_in(spelling.format(number)) == number
