import sqlite3
from contextlib import closing

import pytest

from draftbot.arena import paths
from draftbot.arena.card_database import ArenaDatabase
from draftbot.cards.store import CatalogStore
from draftbot.core.errors import FormatError
from tests.table.arena import write_database

# id, name, cost, type, text, link type, linked ids, is primary, in boosters
ROWS = [
    (1, "Moth Cub", "o1oG", "Creature", "", 2, "2", 1, 1),
    (2, "Moth Lord", "", "Creature", "Flying", 1, "1", 0, 0),
    (3, "Hot /// Cold", "oRo2oU", "Instant", "", 6, "4,5", 1, 1),
    (4, "Hot", "oR", "Instant", "CARDNAME deals 2 damage to any target.", 5, "3", 0, 0),
    (5, "Cold", "o2oU", "Instant", "Draw two cards.", 5, "3", 0, 0),
    (6, "Tall Squire", "o3oW", "Creature", "", 8, "7", 1, 1),
    (7, "Trip", "oB", "Instant — Adventure", "Destroy target creature.", 7, "6", 0, 0),
    (8, "Sudden Bog", "oB", "Sorcery", "", 10, "9", 1, 1),
    (9, "Slow Bog", "", "Land", "{oT}: Add {oB}.", 9, "8", 0, 0),
    (10, "Keen Pupil", "oU", "Creature", "CARDNAME enters prepared.", 99, "11", 1, 1),
    (11, "Cram", "oU", "Sorcery", "Draw a card.", 98, "10", 0, 0),
    (12, "Half a Titan", "o4", "Creature", "", 3, "2", 1, 1),
    (13, "Starter Bear", "o1oG", "Creature", "", 0, "", 1, 0),
]


@pytest.fixture
def database(tmp_path):
    path = write_database(tmp_path / "cards.mtga", [(row[0], "NEW", *row[1:5]) for row in ROWS])
    columns = ("LinkedFaceType", "LinkedFaceGrpIds", "IsPrimaryCard", "DraftContent")
    with closing(sqlite3.connect(path)) as connection, connection:
        for at, column in enumerate(columns, 5):
            connection.execute(f"ALTER TABLE Cards ADD {column}")
            values = [(row[at], row[0]) for row in ROWS]
            connection.executemany(f"UPDATE Cards SET {column} = ? WHERE GrpId = ?", values)
    return ArenaDatabase(path)


def test_a_card_has_all_its_faces(database):
    cards = database.cards_of("NEW")
    assert {card.name: (card.layout, [face.name for face in card.faces]) for card in cards} == {
        "Moth Cub": ("transform", ["Moth Cub", "Moth Lord"]),
        "Hot // Cold": ("split", ["Hot", "Cold"]),
        "Tall Squire": ("adventure", ["Tall Squire", "Trip"]),
        "Sudden Bog": ("modal_dfc", ["Sudden Bog", "Slow Bog"]),
        "Keen Pupil": ("prepare", ["Keen Pupil", "Cram"]),
        "Half a Titan": ("normal", ["Half a Titan"]),
        "Starter Bear": ("normal", ["Starter Bear"]),
    }


def test_a_split_card_costs_either_half_and_not_their_sum(database):
    _, card = database.printings(["3"])["3"]
    assert (card.mana_cost, card.mana_value, card.playable_in("RG")) == ("{R} // {2}{U}", 1, True)
    assert card.faces[0].text == "Hot deals 2 damage to any target."


def test_only_draft_content_is_in_boosters(database):
    left_out = [card.name for card in database.cards_of("NEW") if not card.in_boosters]
    assert left_out == ["Starter Bear"]


def test_an_empty_database_fails_its_check(database, tmp_path):
    database.check()
    with pytest.raises(FormatError, match="no cards"):
        ArenaDatabase(write_database(tmp_path / "empty.mtga", [])).check()


def _install(folder):
    return write_database(folder / "MTGA_Data/Downloads/Raw/Raw_CardDatabase_a.mtga", [])


@pytest.mark.parametrize(
    "place",
    [
        "Program Files/Wizards of the Coast/MTGA",
        "Program Files (x86)/Steam/steamapps/common/MTGA",
        "Program Files/Epic Games/MagicTheGathering",
        "SteamLibrary/steamapps/common/MTGA",
    ],
)
def test_without_a_mono_path_the_usual_windows_folders_are_searched(
    tmp_path, log, monkeypatch, place
):
    monkeypatch.setattr(paths, "windows_drives", lambda: [tmp_path / "C", tmp_path / "D"])
    installed = _install(tmp_path / "D" / place)
    assert paths.find_database(log) == installed


def test_a_steam_library_on_another_drive_is_found(tmp_path, log, monkeypatch):
    monkeypatch.setattr(paths, "windows_drives", lambda: [tmp_path / "C"])
    listing = tmp_path / "C/Program Files (x86)/Steam/steamapps/libraryfolders.vdf"
    listing.parent.mkdir(parents=True)
    library = tmp_path / "Spiele für Zoë"
    escaped = str(library).replace("\\", "\\\\")
    listing.write_text(f'"1"\n{{\n\t"path"\t\t"{escaped}"\n}}', "utf-8")
    installed = _install(library / "steamapps/common/MTGA")
    assert paths.find_database(log) == installed


def test_the_previous_log_may_name_the_folder(tmp_path, log):
    installed = _install(tmp_path / "odd")
    line = f"Mono path[0] = '{(tmp_path / 'odd').as_posix()}/MTGA_Data/Managed'\n"
    log.with_name("Player-prev.log").write_text(line, "utf-8")
    assert paths.find_database(log) == installed


def test_a_cubes_card_that_no_table_has_is_described_by_the_database(run, tmp_path):
    known = [card.name for card in CatalogStore().catalog("BLB") if not card.is_land][:60]
    (tmp_path / "cube.txt").write_text("\n".join([*known, "Odd Kite"]))
    assert run("fetch", "mine", "--list", tmp_path / "cube.txt", "--no-simulate").code == 0
    row = 1, "NEW", "Odd Kite", "o1oU", "Creature", "Flying"
    database = write_database(tmp_path / "cards.mtga", [row])
    record = run("pick", "Odd Kite", "--set", "mine", "--database", database, "--json").record
    assert record["picks"][0]["mana_cost"] == "{1}{U}"
