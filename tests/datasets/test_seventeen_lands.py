import csv
import gzip
import json
import random
from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import FormatError
from draftbot.datasets import streams
from draftbot.datasets.importing import import_file, imported_tables
from draftbot.datasets.single import every_draft
from tests.datasets.logs import pod, tarred
from tests.invented import NAMES, as_csv, draft_rows, write_csv

ROWS = list(draft_rows(2))


def read(tmp_path, content):
    (tmp_path / "dump.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    (table,) = import_file(tmp_path / "dump.csv").tables
    return pl.read_parquet(table.path), table.skipped


def counts(row, prefix):
    return +Counter({key[len(prefix) :]: int(row[key]) for key in row if key.startswith(prefix)})


def assert_holds(table, rows):
    assert table["pick"].to_list() == [row["pick"] for row in rows]
    for column, prefix in (("pack", "pack_card_"), ("pool", "pool_")):
        assert list(map(Counter, table[column].to_list())) == [counts(row, prefix) for row in rows]


def respelled(change):
    return [{key: change(key, value) for key, value in row.items()} for row in ROWS]


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(as_csv(ROWS).encode()),
        tarred({"dump.csv": as_csv(ROWS)}),
        as_csv(ROWS).encode("utf-16"),
        as_csv(ROWS).encode("utf-8-sig"),
        as_csv(ROWS).encode("cp1252"),
        as_csv(ROWS).rstrip(),
        as_csv(ROWS, lineterminator="\r\n"),
        as_csv(ROWS, quoting=csv.QUOTE_ALL),
        "My drafts\n\n" + as_csv(ROWS) + "\n,,,\n",
        as_csv(respelled(lambda _, value: float(value) if isinstance(value, int) else value)),
        as_csv(respelled(lambda _, value: str(value).replace(".", ",")), delimiter=";"),
    ],
    ids=[
        "gzip",
        "tar",
        "utf16",
        "bom",
        "cp1252",
        "no-newline",
        "crlf",
        "quoted",
        "title",
        "0.0",
        "eu",
    ],
)
def test_every_packaging_gives_the_same_table(tmp_path, content):
    plain, _ = read(tmp_path, as_csv(ROWS))
    assert_holds(plain, ROWS)
    table, skipped = read(tmp_path, content)
    assert table.equals(plain)
    assert skipped.count == 0


def test_lines_split_across_blocks_are_rejoined(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 2500)
    monkeypatch.setattr(streams, "_PIECE_BYTES", 7)
    assert_holds(read(tmp_path, as_csv(ROWS, lineterminator="\r\n"))[0], ROWS)


def test_a_header_in_words_grouped_thousands_and_an_unreadable_cell(tmp_path, caplog):
    rows = [row | {"user_n_games_bucket": "1.000", "event_match_wins": "#REF!"} for row in ROWS]
    table, _ = read(
        tmp_path, as_csv({k.replace("_", " "): v for k, v in row.items()} for row in rows)
    )
    assert_holds(table, ROWS)
    assert table.select("user_games", "wins").row(0) == (1000, None)
    assert 'line 2: the wins "#REF!" is unreadable' in caplog.text


def test_the_2021_header(tmp_path):
    first = {"user_match_win_rate_bucket": 0.6, "user_n_matches_bucket": 50, "user_rank": "Gold"}
    rows = [
        first | {k: v for k, v in row.items() if not k.startswith(("user", "rank"))} for row in ROWS
    ]
    table, _ = read(tmp_path, as_csv(rows))
    assert_holds(table, ROWS)
    assert table.select("rank", "user_games", "user_win_rate").row(0) == (
        "gold",
        50,
        pytest.approx(0.6),
    )


@pytest.mark.parametrize(("event", "picks"), [("PickTwoDraft", 2), ("PremierDraft", 1)])
def test_a_second_pick_counts_only_in_pick_two(tmp_path, event, picks):
    row = ROWS[0]
    rest = counts(row, "pack_card_") - Counter([row["pick"]])
    table, _ = read(tmp_path, as_csv([{"pick_2": min(rest)} | row | {"event_type": event}]))
    assert table["pick"].to_list() == [row["pick"], min(rest)][:picks]
    assert list(map(Counter, table["pack"].to_list()))[1:] == [rest][: picks - 1]
    assert table["pool"].to_list()[1:] == [[row["pick"]]][: picks - 1]


def test_bad_rows_are_skipped_and_named(tmp_path):
    rows = [dict(row) for row in ROWS]
    rows[1]["pick"] = next(name for name in NAMES if not rows[1][f"pack_card_{name}"])
    rows[2]["pool_Misty Pup"] = "x"
    rows[3]["pick_number"] = ""
    lines = as_csv(rows).splitlines()
    lines[5] = lines[5][:90]
    table, skipped = read(tmp_path, "\n".join(lines))
    assert_holds(table, rows[:1] + rows[5:])
    assert sorted(reason[:6] for reason in skipped.reasons) == [f"line {at}" for at in range(3, 7)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(as_csv(draft_rows(30)).encode())[:-900], r"line \d{3}: the file is cut off"),
        (as_csv(ROWS)[:-50], "line 37: the file is cut off"),
        ("name,grade\nMisty Pup,3\n", "not a draft log. Tried: 17Lands CSV, .*MTGO"),
        ("", "empty"),
        ("pick,pack_card_A\nA,1\n", "no column draft_id"),
        (as_csv(ROWS).splitlines()[0] + "\n", "no usable rows"),
    ],
    ids=["gzip", "plain", "other", "empty", "columns", "header"],
)
def test_a_cut_off_or_wrong_file_is_refused_and_leaves_no_table(tmp_path, home, content, message):
    with pytest.raises(FormatError, match=rf"dump\.csv.*{message}"):
        read(tmp_path, content)
    assert not list(home.glob("tables/*"))


def test_a_file_is_converted_once_and_again_when_it_changes(tmp_path, home):
    first = import_file(write_csv(tmp_path / "dump.csv", ROWS)).tables[0].path
    written = first.stat().st_mtime_ns
    assert import_file(tmp_path / "dump.csv").tables[0].path.stat().st_mtime_ns == written
    second = import_file(write_csv(tmp_path / "dump.csv", ROWS[:20])).tables[0].path
    assert len(pl.read_parquet(second)) == 20
    assert set(home.glob("tables/*.parquet")) == {first, second}
    longer = [*ROWS, ROWS[0] | {"draft_id": "another"}]
    third = import_file(write_csv(tmp_path / "dump.csv", longer)).tables[0].path
    assert list(home.glob("tables/*.parquet")) == [third]


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from(NAMES), st.integers(0, 40))))
def test_counts_of_any_width_read_back(tmp_path, changes):
    rows = [dict(row) for row in ROWS[:6]]
    for at, name, count in changes:
        rows[at][f"pool_{name}"] = count
    assert_holds(read(tmp_path, as_csv(rows))[0], rows)


@given(
    st.integers(0, 2600),
    st.integers(0, 3),
    st.binary(max_size=3) | st.sampled_from([b'"', b",", b"\n"]),
)
def test_a_mangled_file_gives_sound_picks_or_our_error(tmp_path, at, removed, noise):
    content = as_csv(ROWS[:6]).encode()
    try:
        table, _ = read(tmp_path, content[:at] + noise + content[at + removed :])
    except FormatError:
        return
    assert all(pick in pack for pick, pack in table.select("pick", "pack").iter_rows())


@pytest.mark.parametrize(("name", "picks"), [("draft.MH3.csv.gz", 999), ("draft.BLB.csv.gz", 117)])
def test_real_samples_agree_with_a_plain_csv_reader(real_data, name, picks):
    path = real_data / "formats" / "17lands" / name
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == picks
    assert_holds(pl.read_parquet(import_file(path).tables[0].path), rows)


PICK_TWO = pod(size=6, takes=2)[:3]


def pick_two_rows(counted=1):
    """The pool columns hold `counted` of each turn's cards."""
    for number, seat in enumerate(PICK_TWO):
        for at, turn in enumerate(seat.turns):
            held = [card for earlier in seat.turns[:at] for card in earlier.taken[:counted]]
            row = {"event_type": "PickTwoDraft", "draft_id": f"d{number}"}
            row |= {"pack_number": turn.pack_number, "pick_number": turn.pick_number}
            row |= {"pick": turn.taken[0], "pick_2": turn.taken[1]}
            row |= {f"pack_card_{name}": turn.pack.count(name) for name in NAMES}
            yield row | {f"pool_{name}": held.count(name) for name in NAMES}


@pytest.mark.parametrize("counted", [1, 2])
@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_pick_two_pool_has_both_cards_of_each_turn(
    tmp_path, monkeypatch, caplog, counted, is_shuffled
):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 2500)
    monkeypatch.setattr(streams, "_PIECE_BYTES", 100)
    rows = list(pick_two_rows(counted))
    if is_shuffled:
        random.Random(0).shuffle(rows)
    table, _ = read(tmp_path, as_csv(rows))
    table = table.sort("draft_id", "pack_number", "pick_number", "take")
    pools = [sorted(seat.pool[:made]) for seat in PICK_TWO for made in range(18)]
    assert [*map(sorted, table["pool"].to_list())] == pools
    drafts = sorted(every_draft(tmp_path / "dump.csv"), key=lambda draft: draft.draft_id)
    assert [sorted(draft.pool) for draft in drafts] == [sorted(seat.pool) for seat in PICK_TWO]
    assert "lacks" not in caplog.text


def test_a_second_pick_that_the_file_lacks_is_reported(tmp_path, caplog):
    table, _ = read(tmp_path, as_csv(list(pick_two_rows())[1:9]))
    assert table["pool"].list.len().max() == 16
    assert "in 1 draft the file lacks a turn's second pick" in caplog.text


def test_a_pick_two_table_of_half_pools_is_converted_again(tmp_path, home):
    whole, _ = read(tmp_path, as_csv(pick_two_rows()))
    (receipt,) = (home / "imports").glob("*.json")
    receipt.write_text(json.dumps(json.loads(receipt.read_bytes()) | {"version": 2}), "utf-8")
    assert read(tmp_path, as_csv(pick_two_rows()))[0].equals(whole)
    assert json.loads(receipt.read_bytes())["version"] > 2


@pytest.mark.parametrize("is_gone", [False, True])
def test_so_it_is_when_its_set_is_named(tmp_path, home, caplog, is_gone):
    read(tmp_path, as_csv(pick_two_rows()))
    (receipt,) = (home / "imports").glob("*.json")
    receipt.write_text(json.dumps(json.loads(receipt.read_bytes()) | {"version": 2}), "utf-8")
    if is_gone:
        (tmp_path / "dump.csv").unlink()
    assert len(list(imported_tables())) == 1
    assert (json.loads(receipt.read_bytes())["version"] == 2) == is_gone
    assert ("lack each turn's second pick" in caplog.text) == is_gone
