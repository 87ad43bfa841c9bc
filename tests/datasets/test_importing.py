import bz2
import gzip
import io
import lzma
import tracemalloc

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftbot import FormatError, import_picks
from draftbot.cards.store import CatalogStore
from draftbot.datasets.importing import import_bytes
from draftbot.datasets.selection import Filters
from draftbot.sets.logs import read_drafts
from tests.datasets import logs
from tests.datasets.logs import PLAYER, pod, tarred, zipped
from tests.invented import as_csv, draft_rows, game_row
from tests.mangling import mangled

MIXED = {
    f"{PLAYER}.txt": logs.mtgo(pod(1)),
    "deep/b.json.gz": gzip.compress(logs.draftmancer(pod(2)).encode(), mtime=0),
    "dump.csv": as_csv(draft_rows(1)),
    "games.csv": as_csv([game_row(1, True)]),
    "inner.zip": zipped({"Player.log": logs.arena_people(pod(3))}),
    f"{PLAYER} notes.txt": "not a log",
    "__MACOSX/._dump.csv": "\0\5",
}


def as_folder(path):
    for name, content in MIXED.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize(
    "save",
    [
        as_folder,
        lambda path: path.write_bytes(zipped(MIXED)),
        lambda path: path.write_bytes(tarred(MIXED)),
        lambda path: path.write_bytes(bz2.compress(tarred(MIXED, ""))),
        lambda path: path.write_bytes(lzma.compress(zipped(MIXED))),
    ],
    ids=["folder", "zip", "tar.gz", "tar.bz2", "zip.xz"],
)
def test_mixed_kinds_with_a_bad_file_and_no_player_named(run, tmp_path, home, save):
    save(tmp_path / "logs")
    first, again = (run("import", tmp_path / "logs", "--json") for _ in range(2))
    assert first.record.items() >= {"drafts": 4, "picks": 54, "games": 1, "skipped": 1}.items()
    assert again.record | {"notices": []} == first.record | {"notices": []}
    assert "notes.txt: not a draft log" in first.err
    for path in filter(lambda path: path.is_file(), home.rglob("*")):
        rows = pl.read_parquet(path).write_json() if path.suffix == ".parquet" else ""
        assert PLAYER not in f"{path}{path.read_bytes()}{rows}"


def test_a_draft_counts_once_in_any_format_and_however_far_it_had_got(tmp_path):
    seats = pod()
    texts = [logs.flooey(seats), logs.mtgo(seats), logs.draftmancer(seats), logs.mtgo(pod(5))]
    texts.append(texts[1].partition("Pack 2 pick 2")[0])
    texts += [logs.arena_people(pod(6)), logs.arena_people(pod(6)).replace(logs.joined(), "")]
    for at, text in enumerate(texts):
        (tmp_path / str(at)).write_bytes(text.encode())
    table = import_picks(*tmp_path.glob("?"))
    assert (table.drafts, table.picks) == (3, 36)


def test_a_path_in_an_archive_is_never_written(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.tar").write_bytes(tarred({"../escaped.txt": logs.mtgo(pod())}))
    assert import_picks(folder / "a.tar").picks == 12
    assert not list(tmp_path.rglob("escaped.txt"))


def test_a_cut_off_archive_keeps_its_whole_files():
    content = tarred({f"{at}.txt": logs.mtgo(pod(at, 15)) for at in range(3)}, "")
    imported = import_bytes(content[: content.rindex(b"Pack 2 pick 1:")], "a.tar")
    assert len(pl.read_parquet(imported.tables[0].path)) == 90
    assert "a.tar/2.txt: the file is cut off" in imported.bad_files.reasons[0]


@pytest.mark.parametrize(
    ("start", "filler"),
    [(as_csv(draft_rows(1)), b"\n"), ('[{"Draft": {"packs": ', b" "), (logs.ARENA_START, b"a")],
    ids=["csv", "json", "arena"],
)
def test_a_file_that_unpacks_without_end_is_refused_in_little_memory(home, start, filler):
    content = gzip.compress(start.encode()) + gzip.compress(filler * (8 << 20)) * 500
    tracemalloc.start()
    with pytest.raises(FormatError, match="over 500 times its size"):
        import_bytes(content, "big.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 64 << 20
    assert not list(home.glob("tables/*"))


def test_a_zip_is_judged_by_its_stated_sizes():
    with pytest.raises(FormatError, match="over 500 times its size"):
        import_bytes(zipped({"a": logs.mtgo(pod()) + " " * (16 << 20)}), "big.zip")


def test_packing_has_a_depth_limit():
    content = logs.mtgo(pod()).encode()
    for _ in range(5):
        content = gzip.compress(content)
    with pytest.raises(FormatError, match="more than 4 layers"):
        import_bytes(content, "a.gz")


@pytest.mark.parametrize("pack", [zipped, lambda files: tarred(files, ""), tarred])
@settings(max_examples=40)
@given(data=st.data())
def test_a_mangled_archive_gives_sound_picks_or_our_error(pack, data):
    content = data.draw(mangled(pack({"a": logs.mtgo(pod()), "b": logs.flooey(pod(1))})))
    try:
        tables = import_bytes(content, "archive").tables
    except FormatError:
        return
    rows = [row for table in tables for row in pl.read_parquet(table.path).iter_rows(named=True)]
    assert all(row["pick"] in row["pack"] for row in rows)


@pytest.mark.parametrize("library", [pl, pd])
def test_a_frame_gives_what_its_file_gives(tmp_path, library):
    (tmp_path / "dump.csv").write_bytes(as_csv(draft_rows(2)).encode())
    table = import_picks(tmp_path / "dump.csv")
    wide = library.read_csv(io.BytesIO(as_csv(draft_rows(2)).encode()))
    long = table.to_polars() if library is pl else table.to_pandas()
    assert import_picks(wide).to_polars().equals(table.to_polars())
    assert import_picks(long).to_polars().equals(table.to_polars())
    assert import_picks(wide, long, tmp_path / "dump.csv").picks == 36


def test_a_frame_needs_few_columns_and_its_bad_rows_are_counted():
    rows = {"draft_id": [7] * 3, "pack_number": [0] * 3, "pick_number": [1, 0, 2]}
    rows |= {"pick": ["B", "A", "X"], "pack": [["B", "C"], ["A", "B"], ["C"]]}
    table = import_picks(pd.DataFrame(rows))
    assert table.to_polars()["pool"].to_list() == [[], ["A"]]
    assert table.reasons == ('the frame: row 2: "X" is not in the pack',)
    for wrong in (pl.DataFrame({"pick": ["A"]}), pl.DataFrame(rows | {"wins": ["?"] * 3}), 3):
        with pytest.raises(FormatError):
            import_picks(wrong)


def test_drafts_of_mixed_or_unnamed_sets_find_their_cards(tmp_path, caplog):
    dsk, blb = (
        [card.name for card in CatalogStore().catalog(code).cards[:30]] for code in ("DSK", "BLB")
    )
    text = logs.mtgo(pod(names=[*dsk, *blb, "Nonesuch"], size=15), ["DSK", "BLB", "BLB"])
    text += logs.mtgo(pod(names=dsk), [""] * 3) + logs.mtgo(
        pod(names=[blb[0], *"uvwxyz"]), [""] * 3
    )
    (tmp_path / "log").write_bytes(text.encode())
    sets = {
        drafts.catalog.code: drafts for drafts in read_drafts([tmp_path / "log"], Filters(), ())
    }
    bare = {
        code: [c.name for c in drafts.catalog if not c.features] for code, drafts in sets.items()
    }
    assert bare == {"BLB+DSK": ["Nonesuch"], "DSK": [], "CUSTOM": list("uvwxyz")}
    assert sets["CUSTOM"].catalog.find(blb[0]).features
    assert "(Nonesuch)" in caplog.text
