"""An Arena that writes its log as a test tells it to, and its card database."""

import sqlite3
import time
from contextlib import closing

from tests.datasets import logs

DRAFT = logs.pod(seed=3, size=14)[0]
OPENING = logs.ARENA_START + logs.joined()
LINES = [line for turn in DRAFT.turns for line in logs.people_lines(turn)]
"""For each turn, the line with its pack and the line with its pick."""


def up_to_pack(number):
    """A log in which the pack of this turn, counted from 0, is waiting."""
    return OPENING + "".join(LINES[: 2 * number + 1])


def append(path, text):
    with path.open("a", newline="") as file:
        file.write(text)


def until(live, condition, seconds=120):
    version, deadline = 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        version, view = live.after(version, 1)
        if condition(view):
            return view
    raise AssertionError(f"still {view.state}, pick {view.pick_number}: {view.notices}")


def write_database(path, cards):
    """`cards` are (id, set, name, cost as Arena writes it, type, rules text)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE Localizations_enUS(LocId INT, Formatted INT, Loc TEXT)")
        database.execute(
            "CREATE TABLE Cards(GrpId INT, ExpansionCode TEXT, TitleId INT, OldSchoolManaText TEXT,"
            " TypeTextId INT, AbilityIds TEXT, Rarity INT, Power TEXT, Toughness TEXT)"
        )
        for number, code, name, cost, kind, text in cards:
            ids = [3 * number + at for at in range(3)]
            texts = zip(ids, (f"<nobr>{name}</nobr>", kind, text), strict=True)
            database.executemany("INSERT INTO Localizations_enUS VALUES(?, 1, ?)", texts)
            row = number, code, ids[0], cost, ids[1], f"7:{ids[2]}"
            database.execute("INSERT INTO Cards VALUES(?, ?, ?, ?, ?, ?, 2, '2', '3')", row)
    return path
