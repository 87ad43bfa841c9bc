import gzip

import pytest

from draftbot import import_picks
from draftbot.cards.grades import parse_grades
from draftbot.core.files.archives import read_text
from draftbot.datasets.formats.arena import ArenaLog
from tests.datasets.logs import read


@pytest.mark.parametrize(
    ("name", "drafts", "taken", "with_pack"),
    [
        ("flooey/GRN.json", 10, 450, 450),
        ("flooey/export.txt", 1, 45, 45),
        ("draftmancer/cube.json.gz", 2, 90, 90),
        ("arena/premier.ECL.Player.log.gz", 1, 39, 38),
        ("arena/pick_two.Player.log.gz", 1, 42, 40),
        ("arena/premier.VOW.2021.log.gz", 1, 42, 41),
        ("arena/quick.VOW.2021.log.gz", 1, 42, 42),
    ],
)
def test_counts(real_data, name, drafts, taken, with_pack):
    path = real_data / "formats" / name
    table = import_picks(path)
    assert (table.drafts, table.picks, table.skipped) == (drafts, with_pack, taken - with_pack)
    assert sum(len(draft.pool) for draft in read(path.read_bytes())[0]) == taken


def test_mtgo_has_a_pick_for_every_arrow_but_the_players(real_data):
    paths = list((real_data / "formats/mtgo").iterdir())
    arrows = sum(path.read_bytes().count(b"\n--> ") - 1 for path in paths)
    table = import_picks(real_data / "formats/mtgo")
    assert (table.drafts, table.picks, table.skipped) == (13, arrows, 0)


def test_every_arena_excerpt_reads_without_a_bad_line(real_data):
    found = {path.name[:7]: read(path.read_bytes()) for path in real_data.glob("formats/arena/*/*")}
    assert len(found) == 13
    assert not any(skipped.count for _, skipped in found.values())
    assert len(found["dsk_sea"][0][0].pool) == 84
    assert import_picks(real_data / "formats/arena/excerpts").picks == 12


def test_a_real_log_in_pieces_shows_its_deck_and_record(real_data):
    log = ArenaLog()
    with gzip.open(real_data / "formats/arena/premier.ECL.Player.log.gz") as file:
        while piece := file.read(50_021):
            log.feed(piece)
    (draft,) = log.drafts
    assert (draft.set_code, len(draft.deck), draft.wins, draft.losses) == ("ECL", 40, 1, 3)


def test_the_ratings_table(real_data):
    grades = parse_grades(read_text(real_data / "formats/ratings_table.html"), "table")
    assert (len(grades), grades["Thud"], grades["Zhur-Taa Goblin"]) == (
        77,
        2.25,
        3.5,
    )  # One of 78 is there twice.
