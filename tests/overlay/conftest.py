"""An Arena with the invented set in its database, and a pack of it."""

import sqlite3
from contextlib import closing

import pytest

from draftbot.datasets.logged import Turn
from tests import invented
from tests.datasets import logs
from tests.table.arena import OPENING, write_database

ON_SCREEN = [
    "Misty Colossus", "Mossy Colossus",
    "Gleaming Verdict", "Blazing Verdict",
    "Gleaming Charm", "Gleaming Heron", "Gleaming Pup", "Misty Scout", "Murky Heron", "Murky Pup",
    "Blazing Pup", "Blazing Pup", "Mossy Charm", "Forest",
]  # fmt: skip
IN_THE_LOG = [ON_SCREEN[at] for at in (8, 13, 6, 10, 0, 12, 4, 3, 9, 11, 1, 7, 5, 2)]
GERMAN = {"Gleaming Pup": "Äffchen", "Gleaming Heron": "Reiher", "Gleaming Charm": "Zauber"}


def pack_lines(pack=IN_THE_LOG, pick=0):
    """The pack's line, and that of taking its first card."""
    return logs.people_lines(Turn(0, pick, tuple(pack), (pack[0],)))


def scene(before, after):
    return (
        f'{logs.LOGGER}Client.SceneChange {{"fromSceneName":"{before}","toSceneName":"{after}"}}\n'
    )


def change(database, *statements):
    with closing(sqlite3.connect(database)) as connection, connection:
        for statement, *values in statements:
            connection.execute(statement, values)


def with_order(path, keys):
    """Adds the columns that Arena sorts by. `keys` has their values for each id."""
    columns = "Order_MythicToCommon", "Order_LandLast", "Order_ColorOrder"
    setting = f"UPDATE Cards SET ({', '.join(columns)}) = (?, ?, ?) WHERE GrpId = ?"
    change(
        path,
        *([f"ALTER TABLE Cards ADD {column} INT"] for column in columns),
        *([setting, *values, number] for number, values in keys.items()),
    )
    return path


def invented_database(path):
    rows, keys = [], {}
    for name, card in zip(invented.NAMES, invented.set_cards(), strict=True):
        rows.append((logs.IDS[name], invented.SET, name, "o1", "Creature", ""))
        rarity = 4 if name == "Forest" else ["rare", "uncommon", "common"].index(card["rarity"]) + 1
        color = "WUBRG".index(card.get("color_identity", "U")[0])
        keys[logs.IDS[name]] = rarity, name == "Forest", color
    with_order(write_database(path, rows), keys)
    change(
        path,
        ["CREATE TABLE Localizations_deDE AS SELECT * FROM Localizations_enUS"],
        *(
            ["INSERT INTO Localizations_deDE VALUES(?, 0, ?)", 3 * logs.IDS[name], german]
            for name, german in GERMAN.items()
        ),
    )
    return path


@pytest.fixture(autouse=True)
def _an_english_computer_without_arena(tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path / "user")
    monkeypatch.setattr("draftbot.overlay.order.system_language", lambda: "enUS")


@pytest.fixture
def database(tmp_path):
    return invented_database(tmp_path / "Raw_CardDatabase_a.mtga")


@pytest.fixture
def log(tmp_path):
    (tmp_path / "Player.log").write_text(OPENING + pack_lines()[0], newline="")
    return tmp_path / "Player.log"


@pytest.fixture
def options(log, database, card_file):
    return ["--log", log, "--database", database, "--cards", card_file, "--think", 0, "--games", 0]
