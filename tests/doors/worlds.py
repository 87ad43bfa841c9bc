"""The kinds of set that a person may ask about, and the logs that Arena would write of them."""

import json
import random
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import product

from draftbot.cards.mana import BASIC_LANDS, COLORS
from draftbot.cards.store import CatalogStore
from tests import invented
from tests.datasets import logs
from tests.table.arena import write_database

DATABASE = "Library/Application Support/com.wizards.mtga/Downloads/Raw/Raw_CardDatabase_a.mtga"
"""Under the user's folder, where it is found on any system."""
CUBE = "ATTIC"
_KEYWORDS = ("Flying", "Vigilance", "Trample")
_SYLLABLES = [*map("".join, product("bdfgklmnprstvz", "aeiou", "lmnrx"))]


@cache
def arena_cards(code, first_id, count):
    """Rows of Arena's database, with names that no real card has."""
    chance, rows = random.Random(code), []
    for at in range(count):
        name = " ".join("".join(chance.sample(_SYLLABLES, size)).title() for size in (2, 3))
        cost = f"o{1 + at // 5 % 4}o{COLORS[at % 5]}"
        body = ("Instant", "Draw a card.") if at % 7 == 0 else ("Creature", _KEYWORDS[at % 3])
        rows.append((first_id + at, code, name, cost, *body))
    return rows


NEW, BONUS = arena_cards("NEW", 800_000, 130), arena_cards("NWB", 801_000, 12)
OLD = [row for at in range(3) for row in arena_cards(f"QQ{at}", 700_000 + 1000 * at, 110)]
_BASICS = [
    (600_000 + at, "QQB", name, "", f"Basic Land — {name}", "")
    for at, name in enumerate(BASIC_LANDS.values())
]


def install_arena(user, more=()):
    path = write_database(user / DATABASE, [*NEW, *BONUS, *OLD, *_BASICS, *more])
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE Cards SET Rarity = 2 + (GrpId % 3 = 0) + 2 * (GrpId % 9 = 1)")
        for column in (
            "MythicToCommon AS (5 - Rarity)",
            "LandLast AS (0)",
            "ColorOrder AS (GrpId % 5)",
        ):
            database.execute(f"ALTER TABLE Cards ADD Order_{column}")
        database.execute("CREATE INDEX texts ON Localizations_enUS(LocId)")
    return path


def _ids(rows):
    return {name: number for number, _, name, *_ in rows}


def bundled_ids(code):
    cards = CatalogStore().catalog(code)
    return {c.name: max(c.arena_ids) for c in cards if c.arena_ids and not c.is_basic_land}


@dataclass(frozen=True, eq=False)
class World:
    code: str
    event: str
    ids: dict
    """The Arena id of each card that its packs hold."""
    has_files: bool = False

    @property
    def names(self):
        return [*self.ids]

    @property
    def asked(self):
        """What a request says to be about this world."""
        return {"set": self.code, "files": self.has_files}

    def draw(self, count, seed=0):
        chance = random.Random(seed)
        return (chance.sample if count <= 15 else chance.choices)(self.names, k=count)

    def turns(self, seed=0, also=()):
        return logs.pod(seed, size=14, names=[*self.names, *also])[0].turns


def _from_many_sets(each):
    codes = ("BLB", "DSK", "FDN", "LCI", "MKM", "WOE")
    return {name: id for code in codes for name, id in [*bundled_ids(code).items()][3::9][:each]}


WORLDS = {
    "bundled": World("SOS", "PremierDraft_SOS_20260421", bundled_ids("SOS")),
    "card files": World(
        invented.SET,
        f"PremierDraft_{invented.SET}_20260301",
        {name: id for name, id in logs.IDS.items() if name != "Forest"},
        has_files=True,
    ),
    "fetched cube": World(CUBE, "CubeDraft_Attic_20260301", _from_many_sets(25)),
    "arena cube": World(
        "CUSTOM",
        "CubeDraft_Arena_20260301",
        _ids(OLD[::3]) | dict([*_from_many_sets(28).items()][::5]),
    ),
    "arena set": World("NEW", "PremierDraft_NEW_20260901", _ids(NEW)),
}
BUNDLED, FILES, FETCHED_CUBE, ARENA_CUBE, ARENA_SET = WORLDS.values()
_OTHER_IDS = _ids([*BONUS, *_BASICS])


def arena_log(world, turns=(), waiting=None, deck=None, draft="d1"):
    """`turns` were taken, and show their pack if they have one. `deck` ends the draft."""

    def ids(names):
        return [world.ids.get(name) or _OTHER_IDS.get(name) or int(name) for name in names]

    text = logs.ARENA_START + logs.joined(world.event)
    for turn in [*turns, *filter(None, [waiting])]:
        pack, pick = turn.pack_number + 1, turn.pick_number + 1
        if turn.pack:
            shown = {"draftId": draft, "SelfPick": pick, "SelfPack": pack}
            shown["PackCards"] = ",".join(map(str, ids(turn.pack)))
            text += f"{logs.LOGGER}Draft.Notify {json.dumps(shown)}\n"
        if turn is not waiting:
            made = {"DraftId": draft, "GrpIds": ids(turn.taken), "Pack": pack, "Pick": pick}
            text += logs.request("MakePick", made)
    if deck is not None:
        main = [{"cardId": id, "quantity": count} for id, count in Counter(ids(deck)).items()]
        pool = ids(card for turn in turns for card in turn.taken)
        text += logs.course([], world.event, CardPool=pool, CourseDeck={"MainDeck": main})
    return text
