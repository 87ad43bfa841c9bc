import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import FormatError
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.statistics import (
    ASSUMED_SAMPLE,
    PAIRS,
    POSITIONS,
    RATES,
    CardStatistics,
    merge,
    read_statistics,
    write_statistics,
)
from draftbot.cards.statistics_arrays import arrays_of
from draftbot.cards.statistics_files import StatisticsSheet, statistics_in
from tests.mangling import mangled

CATALOG = Catalog("ZZZ", map(Card.named, ["Tin Cat", "Tin Dog", "Ada, the Bold"]))
CLEAN = 'name,gih_win_rate,gih_games\nTin Cat,0.572,4000\n"Ada, the Bold",0.5,1200\n'
FIGURES = {"Tin Cat": CardStatistics(0.572, 4000), "Ada, the Bold": CardStatistics(0.5, 1200)}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "s.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return statistics_in([StatisticsSheet.from_file(tmp_path / "s.csv")], CATALOG)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("0.572", "57.2%").replace("0.5,", "50%,"),
        CLEAN.replace("0.572", "57.2").replace("0.5,", "50,"),
        CLEAN.replace("0.572", "57.2"),
        "My rates\n\nGIH Games;Name;GIH Win Rate\n4.000;tin cat;0,572\n;;\n1 200;Ada, the Bold;0,5",
    ],
    ids=["clean", "signs", "percent", "mixed", "spreadsheet"],
)
def test_any_unambiguous_spelling_gives_the_same_figures(read, text):
    assert read(text) == FIGURES


@pytest.mark.parametrize(
    ("row", "figures", "report"),
    [
        ("Tin Elk,0.5,900", None, "not cards of ZZZ, ignored: Tin Elk"),
        ("Tin Dog,5.7,900", CardStatistics(None, 900), 'line 4 gih_win_rate "5.7"'),
        ("Tin Dog,570,900", CardStatistics(None, 900), 'line 4 gih_win_rate "570"'),
        ("Tin Dog,0.6,-3", CardStatistics(0.6), 'line 4 gih_games "-3"'),
        ("Tin Dog,0.6", CardStatistics(0.6), "no gih_games, so weighed as 2,000 games: Tin Dog"),
        ("Tin Dog,1.0,3", CardStatistics(1.0, 3), "under 200 games"),
        ("Tin Dog,0,0", None, ""),
        ("Tin Cat,0.4,10", None, "given twice"),
    ],
)
def test_a_doubtful_row_is_reported_and_the_rest_is_read(read, caplog, row, figures, report):
    assert read(CLEAN + row) == FIGURES | ({"Tin Dog": figures} if figures else {})
    assert report in caplog.text


def test_positions_from_zero_and_colours_that_are_no_pair_are_left_out(read, caplog):
    text = "name,colors,average_pick,games_played\nTin Cat,gb,0.4,50\nTin Cat,WUB,3,9\n"
    assert read(text) == {
        "Tin Cat": CardStatistics(by_colors={"BG": CardStatistics(games_played=50)})
    }
    assert "do not count from 1" in caplog.text
    assert "not a pair, ignored: WUB" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gih_win_rate,gih_games\n0.5,100", 'header needs "name"'),
        ("name,gih_win_rate\nElk,0.5\nOwl,0.5\nTin Cat,0.5", "2 of its cards are not in ZZZ"),
        ("name,gih_win_rate\nTin Cat,", "no usable figures"),
    ],
)
def test_a_file_of_no_use_is_refused(read, text, message):
    with pytest.raises(FormatError, match=message):
        read(text)


@given(data=st.data())
def test_a_mangled_file_gives_sound_figures_or_our_error(read, data):
    try:
        statistics = read(data.draw(mangled(CLEAN)))
    except FormatError:
        return
    assert all(0 <= (card.gih_win_rate or 0) <= 1 for card in statistics.values())


def test_each_group_comes_from_the_source_with_more_data():
    published = {"Tin Cat": CardStatistics(0.55, 9000, average_pick=4.0)}
    own = {"Tin Cat": CardStatistics(0.6, 20_000, 9.0, 3), "Tin Dog": CardStatistics(0.5, 10)}
    assert merge(published, own) == own | {"Tin Cat": CardStatistics(0.6, 20_000, 4.0)}
    assert merge(own, published) == merge(published, own)


def test_figures_are_stored_whole_and_line_up_with_any_cards(tmp_path):
    cat = CardStatistics(0.0, 7, 2.5, by_colors={"UB": CardStatistics(0.6, 5, games_played=9)})
    write_statistics(tmp_path / "s.json.gz", {"Tin Cat": cat})
    assert read_statistics(tmp_path / "s.json.gz") == {"Tin Cat": cat}
    arrays = arrays_of({"Tin Cat": cat}, CATALOG)
    np.testing.assert_array_equal(arrays.overall["gih_win_rate"], [np.nan, 0, np.nan])
    assert arrays.overall.sample("average_pick").tolist() == [0, ASSUMED_SAMPLE, 0]
    assert np.argwhere(arrays.by_colors["games_played"] > 0).tolist() == [[PAIRS.index("UB"), 1]]
    assert not any(map(CardStatistics().sample, (*RATES, *POSITIONS)))
